"""The front's ASGI application, which picks the worker for each request."""

import asyncio
import itertools
import re
from collections.abc import Callable
from contextlib import suppress

from starlette.datastructures import Headers, QueryParams
from starlette.responses import JSONResponse
from starlette.status import WS_1012_SERVICE_RESTART
from starlette.types import Message, Receive, Scope, Send

from ...sandbox.access import HEALTH
from ..app import Health
from ..episodes import KEY_REUSED
from ..problems import RETRY_SECONDS, problem
from ..routes import LONGEST_KEY
from .messages import Begin, Setup
from .placement import Placement
from .supervisor import Supervisor

REPLACEMENT_SECONDS = 45
"""How long a request waits for a dead worker's replacement."""

_EPISODES = "/v1/episodes"
_EPISODE = re.compile(rf"{_EPISODES}/(?P<id>[^/]+)(?P<forks>/forks?$)?")
_LOST = "The episode's process was lost, and is being replaced. Send the request again."


class Front:
    """An application that relays every request but `/health` to one of its workers."""

    def __init__(self, processes: int, capacity: int, setup: Setup) -> None:
        self._placement = Placement(processes, capacity)
        self._workers = [Supervisor(n, setup, self._placement) for n in range(processes)]
        self._numbers = itertools.count()

    async def start(self, draining: Callable[[], bool]) -> None:
        await asyncio.gather(*(worker.start(draining) for worker in self._workers))

    async def stop(self) -> None:
        await asyncio.gather(*(worker.stop() for worker in self._workers))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return
        placement, path, method = self._placement, scope["path"], scope.get("method")
        if (method, path) == ("GET", HEALTH):
            health = Health(episodes=placement.taken, capacity=placement.capacity)
            await JSONResponse(health.model_dump())(scope, receive, send)
            return
        begin = Begin(next(self._numbers), scope, await receive())
        episode = _EPISODE.match(path)
        takes_key = method == "POST" and (episode["forks"] if episode else path == _EPISODES)
        key = _key_in(scope) if takes_key else None
        if episode:
            worker = placement.holder(episode["id"])
        elif key and key in placement.keys:
            worker = placement.keys[key]
        elif _opens_episodes(scope):
            worker = placement.choose([n for n, w in enumerate(self._workers) if w.up.is_set()])
            placement.arriving[worker].add(begin.request)
        else:  # The studio's recordings and OpenEnv's named sessions live in one process's memory.
            worker = 0
        try:
            if key:
                await self._relay_with_key(key, worker, begin, receive, send)
            else:
                await self._relay(worker, begin, receive, send)
        finally:
            placement.arriving[worker].discard(begin.request)

    async def _relay_with_key(
        self, key: str, worker: int, begin: Begin, receive: Receive, send: Send
    ) -> None:
        """Relays a request, and keeps its `Idempotency-Key` to that worker unless it fails."""
        keys = self._placement.keys
        first = key not in keys
        if keys.setdefault(key, worker) != worker:
            await problem(422, KEY_REUSED, code="malformed")(begin.scope, receive, send)
        elif await self._relay(worker, begin, receive, send) == 201:
            keys[key] = worker
        elif first and keys.get(key) == worker:
            del keys[key]

    async def _relay(self, worker: int, begin: Begin, receive: Receive, send: Send) -> int | None:
        """Relays a request, or tells its client to try again. Returns the worker's HTTP status."""
        supervisor, status = self._workers[worker], None

        async def watched(event: Message) -> None:
            nonlocal status
            status = event.get("status", status)
            await send(event)

        if not supervisor.up.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(supervisor.up.wait(), REPLACEMENT_SECONDS)
        if supervisor.up.is_set() and await supervisor.relay(begin, receive, watched):
            return status
        if begin.scope["type"] == "websocket":
            with suppress(OSError, RuntimeError):  # It may be closed already.
                await send({"type": "websocket.close", "code": WS_1012_SERVICE_RESTART})
        elif status is None:
            headers = {"Retry-After": str(RETRY_SECONDS)}
            lost = problem(503, _LOST, headers, code="fault", error_kind="sandbox")
            await lost(begin.scope, receive, send)
        return None


def _key_in(scope: Scope) -> str | None:
    key = Headers(scope=scope).get("idempotency-key", "")
    return key if 0 < len(key) <= LONGEST_KEY else None


def _opens_episodes(scope: Scope) -> bool:
    """Whether it is the API's or OpenEnv's way to a new episode."""
    if scope["type"] == "websocket":
        return scope["path"] == "/ws" and not QueryParams(scope["query_string"]).get("session_id")
    return scope["method"] == "POST" and scope["path"] in (_EPISODES, "/reset")
