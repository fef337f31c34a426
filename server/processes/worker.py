"""The program of a server's worker process: a sandbox and the application, with no public port."""

import asyncio
import os
import signal
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import ExitStack, closing

from fastapi import FastAPI

from ...apps.hosting import AppServer
from ...sandbox import AsyncSandbox
from ...store.database import StoreError
from ..app import create_app
from ..hosting import GRACE_SECONDS, temporary_files_in
from . import messages
from .relayed import RelayedRequest, SharedPlaces, ToFront


def main() -> None:
    end = socket.socket(fileno=int(sys.argv[1]))
    end.set_inheritable(False)  # A child that kept it open would hide this process's death.
    try:
        asyncio.run(_work(end))
    except (StoreError, OSError) as error:
        sys.exit(f"tellerbox: {error}")


async def _work(end: socket.socket) -> None:
    """Serves until SIGTERM, and then leaves its episodes for its successor."""
    channel = await ToFront.on(end)
    inbox = aiter(channel)
    if not isinstance(setup := await anext(inbox, None), messages.Setup):
        return
    stop = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    with ExitStack() as stack:
        sandbox = AsyncSandbox()
        services = sandbox.services
        if setup.apps_port:  # Its own browser's pages are served here, where its worlds are cached.
            apps = AppServer(services.store, guard=setup.access.guard_apps)
            services.apps_url = stack.enter_context(closing(apps)).url
        places = SharedPlaces(services.settings.max_episodes, channel)
        app = create_app(
            sandbox,
            setup.access,
            openenv=setup.openenv,
            studio=setup.studio,
            apps_port=setup.apps_port,
            places=places,
        )
        stack.enter_context(temporary_files_in(app.state.episodes.reply_cache.scratch))
        requests: dict[int, RelayedRequest] = {}
        async with app.router.lifespan_context(app), asyncio.TaskGroup() as group:
            listening = group.create_task(_listen(inbox, channel, app, places, requests, stop))
            channel.send(messages.Ready())
            await stop.wait()
            if under_way := [request.task for request in requests.values()]:
                await asyncio.wait(under_way, timeout=GRACE_SECONDS)
            for task in listening, *under_way:
                task.cancel()


async def _listen(
    inbox: AsyncIterator[messages.ToWorker],
    channel: ToFront,
    app: FastAPI,
    places: SharedPlaces,
    requests: dict[int, RelayedRequest],
    stop: asyncio.Event,
) -> None:
    async for message in inbox:
        match message:
            # One that comes too late is reported lost when this process has exited.
            case messages.Begin(number) if not stop.is_set():
                requests[number] = request = RelayedRequest(app, message, channel)
                request.task.add_done_callback(lambda _, number=number: requests.pop(number))
            case messages.Received(number, event) if number in requests:
                requests[number].received(event)
            case messages.Sent(number) if number in requests:
                requests[number].sent()
            case messages.Cancel(number) if number in requests:
                requests[number].task.cancel()
            case messages.Room(free):
                places.answer(free)
            case _:
                pass
    # The front was killed. Go at once, so that the next server finds no episode still held.
    # Chromium goes when its pipe closes.
    os._exit(1)


if __name__ == "__main__":
    main()
