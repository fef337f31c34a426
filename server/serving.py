"""Runs the apps and the API until the process is told to stop."""

import asyncio
import os
import signal
import socket
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from importlib.util import find_spec
from typing import Literal, NamedTuple

from ..apps.hosting import AppServer, listen, local_url
from ..sandbox import AsyncSandbox
from ..sandbox.access import Access, is_loopback
from ..sandbox.settings import Settings
from .app import Mount, create_app
from .guard import Guard
from .hosting import api_server, temporary_files_in
from .processes.front import Front
from .processes.messages import Setup


class Addresses(NamedTuple):
    apps: str | None
    api: str | None
    token: str | None


def serve(
    ready: Callable[[Addresses], None],
    *,
    host: str = "127.0.0.1",
    port: int = 7860,
    apps_port: int = 8000,
    only: Literal["apps", "api"] | None = None,
    public: bool = False,
    openenv: bool = False,
    studio: Mount | None = None,
    processes: int = 1,
) -> None:
    """Blocks until Ctrl-C or SIGTERM. `ready` is called once the ports take connections.

    With several `processes`, the episodes run in that many workers, and `studio` must pickle.
    """
    settings = Settings.read()
    if not (is_loopback(host) or settings.token or public):
        raise ValueError(
            f"Other machines could reach {host!r}. Set TELLERBOX_TOKEN, or pass --public."
        )
    if openenv and only == "apps":
        raise ValueError("--openenv is part of the API, which --only apps leaves out.")
    if openenv and not find_spec("openenv"):
        raise ValueError("--openenv needs the `openenv` extra: pip install 'openenv<0.11'")
    _check_processes(processes, only, settings)
    access = Access.of(settings, host, public)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        for_apps = _listen(host, apps_port, "--apps-port", stack) if only != "api" else None
        for_api = _listen(host, port, "--port", stack) if only != "apps" else None
        sandbox, apps = AsyncSandbox(), None
        services = sandbox.services
        stack.enter_context(closing(services.store))
        if for_apps:
            apps = AppServer(services.store, for_apps, access.guard_apps)
            services.apps_url = stack.enter_context(closing(apps)).url
        addresses = Addresses(apps and apps.url, for_api and local_url(for_api), settings.token)
        shared_port = for_apps.getsockname()[1] if for_apps else None
        if for_api and processes > 1:
            setup = Setup(access, openenv, studio, shared_port)
            front = Front(processes, settings.max_episodes, setup)
            _serve_through(front, access, for_api, lambda: ready(addresses))
        elif for_api:
            app = create_app(sandbox, access, openenv=openenv, studio=studio, apps_port=shared_port)
            stack.enter_context(temporary_files_in(app.state.episodes.reply_cache.scratch))
            ready(addresses)
            api_server(app).run([for_api])
        elif apps:
            ready(addresses)
            apps.wait()


def _serve_through(
    front: Front, access: Access, listener: socket.socket, ready: Callable[[], None]
) -> None:
    server = api_server(Guard(front, access))
    # Each stage is run apart, since the signal that stops one would also cancel what came after it.
    with asyncio.Runner() as runner:
        try:
            runner.run(front.start(lambda: server.should_exit))
            ready()
            runner.run(server.serve([listener]))
        finally:
            runner.run(front.stop())


def _check_processes(processes: int, only: str | None, settings: Settings) -> None:
    if processes < 1:
        raise ValueError(f"--processes is at least 1, not {processes}.")
    if processes > 1 and only == "apps":
        raise ValueError("--processes shares out the API's episodes, which --only apps leaves out.")
    if processes > settings.max_episodes:
        raise ValueError(
            f"--processes {processes} is more than the {settings.max_episodes} episodes that may"
            " run at once. Lower it, or raise TELLERBOX_MAX_EPISODES."
        )
    if processes > 1 and os.name != "posix":
        raise ValueError("--processes above 1 needs Linux or macOS.")


def _listen(host: str, port: int, option: str, stack: ExitStack) -> socket.socket:
    try:
        return stack.enter_context(listen(host, port))
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0]
        raise ValueError(
            f"Cannot listen on {host}, port {port}: {reason}. See --host and {option}."
        ) from None
