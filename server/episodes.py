"""The episodes that a server holds: how many may run, and for how long they may lie idle."""

import asyncio
from collections.abc import Awaitable, Callable, Generator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from cachetools import LRUCache

from ..sandbox import AsyncEpisode, AsyncSandbox, SandboxError
from ..sandbox.errors import ServerFull
from ..sandbox.wire import NewEpisode
from .hosted import Hosted
from .problems import Expired, UnknownEpisode

MOST_ENDED = 1000
"""Ended episodes hold no page and take no place, but wait for their clients up to this number."""
MOST_KEPT = 256
"""The same, for the trajectories of deleted episodes."""
_REMEMBERED = 50_000


class _Request(NamedTuple):
    fingerprint: int
    ids: asyncio.Task[list[str]]


class Episodes:
    def __init__(self, sandbox: AsyncSandbox, capacity: int, idle_seconds: float) -> None:
        self.capacity, self.idle_seconds = capacity, idle_seconds
        self._sandbox = sandbox
        self._hosted: dict[str, Hosted] = {}
        self._kept = LRUCache[str, Hosted](MOST_KEPT)
        self._expired = LRUCache[str, None](_REMEMBERED)
        self._requests = LRUCache[str, _Request](_REMEMBERED)
        self._reserved = 0

    @property
    def running(self) -> int:
        return self._reserved + sum(hosted.episode.running for hosted in self._hosted.values())

    def __contains__(self, id: str | None) -> bool:
        return id in self._hosted

    def find(self, id: str, *, or_kept: bool = False) -> Hosted:
        if hosted := self._hosted.get(id) or (self._kept.get(id) if or_kept else None):
            return hosted
        if id in self._expired:
            raise Expired(
                f"Episode {id} expired. One is kept for {self.idle_seconds:g} idle seconds"
                " (TELLERBOX_IDLE_SECONDS)."
            )
        raise UnknownEpisode(f"There is no episode {id!r}.")

    async def open(self, asked: NewEpisode, key: str | None = None) -> Hosted:
        async def make() -> list[AsyncEpisode]:
            return [await self._sandbox.episode(**dict(asked))]

        return (await self._once(key, repr(asked), 1, make))[0]

    async def fork(self, id: str, count: int, key: str | None = None) -> list[Hosted]:
        async def make() -> list[AsyncEpisode]:
            async with self.find(id).in_use() as parent:
                return await parent.forks(count)

        if key not in self._requests:
            self.find(id)
        return await self._once(key, f"{id} {count}", count, make)

    async def delete(self, id: str, *, keep_trajectory: bool = False) -> None:
        hosted = self.find(id)
        del self._hosted[id]
        if keep_trajectory:
            self._kept[id] = hosted
        await hosted.close()

    async def expire(self) -> None:
        """Runs until it is cancelled."""
        while True:
            await asyncio.sleep(min(self.idle_seconds / 10, 1))
            ended = [hosted for hosted in self._hosted.values() if not hosted.episode.running]
            surplus = sorted(ended, key=lambda hosted: hosted.idle_seconds)[MOST_ENDED:]
            for hosted in [*self._hosted.values(), *self._kept.values()]:
                if hosted.idle_seconds > self.idle_seconds or hosted in surplus:
                    self._hosted.pop(hosted.id, None)
                    self._kept.pop(hosted.id, None)
                    self._expired[hosted.id] = None
                    with suppress(SandboxError, OSError):  # The store prunes what is left.
                        await hosted.close()

    async def _once(
        self,
        key: str | None,
        asked: str,
        count: int,
        make: Callable[[], Awaitable[list[AsyncEpisode]]],
    ) -> list[Hosted]:
        """A request that repeats an `Idempotency-Key` shares the outcome, unless that failed."""

        async def admit() -> list[str]:
            try:
                with self._places(count):
                    made = {episode.id: Hosted(episode) for episode in await make()}
            except BaseException:
                self._requests.pop(key or "", None)
                raise
            self._hosted.update(made)
            return list(made)

        request = self._requests.get(key or "")
        if request is None:
            request = _Request(hash(asked), asyncio.create_task(admit()))
            if key:
                self._requests[key] = request
        elif request.fingerprint != hash(asked):
            raise ValueError("This Idempotency-Key was first sent with another request.")
        return [self.find(id) for id in await asyncio.shield(request.ids)]

    @contextmanager
    def _places(self, count: int) -> Generator[None]:
        if count > (free := self.capacity - self.running):
            raise ServerFull(
                f"The server has room for {free} more of its {self.capacity} episodes"
                f" (TELLERBOX_MAX_EPISODES), and this needs {count}."
            )
        self._reserved += count
        try:
            yield
        finally:
            self._reserved -= count
