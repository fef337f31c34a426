"""Builds the FastAPI application: the sandbox API, and beside it the studio and OpenEnv."""

import asyncio
from collections.abc import Callable
from typing import Any, Literal

from fastapi import FastAPI
from fastapi.responses import RedirectResponse
from fastapi_offline import FastAPIOffline
from pydantic import BaseModel
from starlette.datastructures import URL
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from ..sandbox import AsyncSandbox
from ..sandbox.access import HEALTH, Access
from ..sandbox.remote.wire import LARGEST_REQUEST
from ..trajectories.trajectory import VERSION
from .episodes import Episodes
from .guard import Guard
from .places import Places
from .problems import HANDLERS
from .routes import router

Mount = Callable[[FastAPI, AsyncSandbox], Any]


class Health(BaseModel):
    status: Literal["healthy"] = "healthy"
    version: str = VERSION
    episodes: int
    capacity: int


def create_app(
    sandbox: AsyncSandbox,
    access: Access | None,
    *,
    openenv: bool = False,
    studio: Mount | None = None,
    apps_port: int | None = None,
    places: Places | None = None,
) -> FastAPI:
    """Builds the application, which suspends its episodes and closes `sandbox` at shutdown.

    `apps_port` is given where the apps listen on the API's own address. A worker process has no
    `access`, since its front checks every request, and `places` that the front grants.
    """
    services, settings = sandbox.services, sandbox.services.settings
    app = FastAPIOffline(
        title="Tellerbox",
        summary="Episodes in which GUI agents operate finance software.",
        version="1.0",
        redoc_url=None,
        exception_handlers=HANDLERS,
    )

    def apps_url(api: URL) -> str:
        """Returns the apps' address for a client that reached the API at this one."""
        if settings.public_apps_url:
            return settings.public_apps_url.rstrip("/")
        return f"http://{api.replace(port=apps_port).netloc}" if apps_port else services.apps_url

    app.state.apps_url = apps_url
    places = places or Places(settings.max_episodes)
    app.state.episodes = episodes = Episodes(sandbox, places, settings.idle_seconds)
    app.add_middleware(RequestBodyLimitMiddleware, LARGEST_REQUEST)  # For bodies sent in chunks.
    if access:
        app.add_middleware(Guard, access)

    @app.get("/", include_in_schema=False)
    async def home() -> RedirectResponse:
        return RedirectResponse("docs")

    @app.get(HEALTH, tags=["Sandbox"])
    async def health() -> Health:
        """How many episodes are running, and how many may. It needs no token."""
        return Health(episodes=places.taken, capacity=places.capacity)

    app.include_router(router)
    if studio:
        studio(app, sandbox)
    if openenv:  # Last, since some of its routes begin with a wildcard.
        from .environment import mount_openenv

        mount_openenv(app, episodes)

    async def start() -> None:
        app.state.expiring = asyncio.create_task(episodes.expire())

    async def stop() -> None:
        app.state.expiring.cancel()
        try:
            await episodes.suspend()
            await sandbox.close()
        finally:
            episodes.reply_cache.close()

    app.router.on_startup.append(start)
    app.router.on_shutdown.append(stop)
    return app
