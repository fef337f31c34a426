"""The program of a server's worker process: a sandbox and the application, with no public port."""

import asyncio
import os
import signal
import socket
import sys
from contextlib import ExitStack, closing

from ...apps.hosting import AppServer
from ...sandbox import AsyncSandbox
from ...sandbox.settings import Settings
from ...store.database import StoreError
from ..app import create_app
from ..hosting import temporary_files_in
from .relayed import FrontLink


def main() -> None:
    end = socket.socket(fileno=int(sys.argv[1]))
    end.set_inheritable(False)  # A child that kept it open would hide this process's death.
    try:
        asyncio.run(_work(end))
    except (StoreError, OSError) as error:
        sys.exit(f"tellerbox: {error}")


async def _work(end: socket.socket) -> None:
    front = FrontLink(Settings.read().max_episodes)
    await front.channel.connect(end)
    watching = asyncio.create_task(_exit_with(front))
    try:
        await _serve(front)
    finally:
        watching.cancel()


async def _exit_with(front: FrontLink) -> None:
    """Exits at once if the front is killed, so that the next server finds no episode still held."""
    await front.channel.closed.wait()
    os._exit(1)  # Chromium goes when its pipe closes.


async def _serve(front: FrontLink) -> None:
    """Serves until SIGTERM, and then leaves its episodes for its successor."""
    setup, stop = await front.setup, asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    with ExitStack() as stack:
        sandbox = AsyncSandbox()
        services = sandbox.services
        if setup.apps_port:  # Its own browser's pages are served here, where its worlds are cached.
            apps = AppServer(services.store, guard=setup.access.guard_apps)
            services.apps_url = stack.enter_context(closing(apps)).url
        app = create_app(
            sandbox,
            None,
            openenv=setup.openenv,
            studio=setup.studio,
            apps_port=setup.apps_port,
            places=front.places,
        )
        stack.enter_context(temporary_files_in(app.state.episodes.reply_cache.scratch))
        async with app.router.lifespan_context(app):
            await front.serve(app, until=stop)


if __name__ == "__main__":
    main()
