"""The episodes that a server holds: how many may run, and for how long they may lie idle."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, NamedTuple

from cachetools import LRUCache

from ..sandbox import AsyncSandbox, SandboxError
from ..sandbox.episode.local import LocalEpisode
from ..sandbox.episode.resume import resume
from ..sandbox.options import NewEpisode
from .places import Places
from .problems import BeyondCapacity, Expired, UnknownEpisode
from .replies import ReplyCache
from .served_episode import ServedEpisode

MOST_ENDED = 1000
"""The number of ended episodes, which hold no page or place, that wait for their clients."""
MOST_KEPT = 256
"""The number of deleted episodes whose trajectories are kept."""
REMEMBERED = 50_000
"""The number of past episodes, and of `Idempotency-Key`s, that are still recognised."""
KEY_REUSED = "This Idempotency-Key was first sent with another request."


class _Request(NamedTuple):
    fingerprint: int
    ids: asyncio.Task[list[str]]


class Episodes:
    def __init__(self, sandbox: AsyncSandbox, places: Places, idle_seconds: float) -> None:
        self.capacity, self.idle_seconds = places.capacity, idle_seconds
        self._sandbox, self._places = sandbox, places
        self._served: dict[str, ServedEpisode] = {}
        self._kept = LRUCache[str, ServedEpisode](MOST_KEPT)
        self._expired = LRUCache[str, None](REMEMBERED)
        self._requests = LRUCache[str, _Request](REMEMBERED)
        self._deleted = LRUCache[str, None](REMEMBERED)
        self._resuming: dict[str, asyncio.Task[None]] = {}
        self.reply_cache = ReplyCache()
        self._admitting: set[asyncio.Task[list[str]]] = set()

    def __contains__(self, id: str | None) -> bool:
        return id in self._served

    def find(self, id: str, *, or_kept: bool = False) -> ServedEpisode:
        if served := self._served.get(id) or (self._kept.get(id) if or_kept else None):
            return served
        if id in self._expired:
            raise Expired(
                f"Episode {id} expired. One is kept for {self.idle_seconds:g} idle seconds"
                " (TELLERBOX_IDLE_SECONDS)."
            )
        raise UnknownEpisode(f"There is no episode {id!r}.")

    async def get(self, id: str, *, or_kept: bool = False) -> ServedEpisode:
        """Finds an episode, and resumes one that an earlier server left in the database."""
        if id not in self._resuming and self._may_be_orphaned(id):
            self._resuming[id] = asyncio.create_task(self._resume(id))
        if resuming := self._resuming.get(id):
            await asyncio.shield(resuming)
        return self.find(id, or_kept=or_kept)

    async def open(self, asked: NewEpisode, key: str | None = None) -> ServedEpisode:
        async def make() -> list[LocalEpisode]:
            return [await self._sandbox.episode(**dict(asked))]

        return (await self._once(key, repr(asked), 1, make))[0]

    async def fork(self, id: str, count: int, key: str | None = None) -> list[ServedEpisode]:
        async def make() -> list[LocalEpisode]:
            async with self.find(id).in_use() as parent:
                return await parent.forks(count)

        if key not in self._requests:
            await self.get(id)
        if count >= self.capacity and self.find(id).episode.running:
            raise BeyondCapacity(
                f"The server holds {self.capacity} episodes (TELLERBOX_MAX_EPISODES), so one can"
                f" have at most {self.capacity - 1} forks, not {count}."
            )
        return await self._once(key, f"{id} {count}", count, make)

    async def delete(self, id: str, *, keep_trajectory: bool = False) -> None:
        served = await self.get(id)
        del self._served[id]
        self._deleted[id] = None
        self._places.free(id)
        if keep_trajectory:
            self._kept[id] = served
        await served.close()

    async def expire(self) -> None:
        """Closes idle episodes, until it is cancelled."""
        began = time.monotonic()
        while True:
            await asyncio.sleep(min(self.idle_seconds / 10, 1))
            if time.monotonic() - began > self.idle_seconds:
                self.reply_cache.sweep()
            ended = [served for served in self._served.values() if not served.episode.running]
            surplus = sorted(ended, key=lambda served: served.idle_seconds)[MOST_ENDED:]
            for served in [*self._served.values(), *self._kept.values()]:
                if served.idle_seconds > self.idle_seconds or served in surplus:
                    self._served.pop(served.id, None)
                    self._kept.pop(served.id, None)
                    self._expired[served.id] = None
                    self._places.free(served.id)
                    with suppress(SandboxError, OSError):  # The store prunes what is left.
                        await served.close()

    async def suspend(self) -> None:
        """Lets go of every episode, and leaves it for the next server on this database."""
        under_way: list[asyncio.Task[Any]] = [*self._admitting, *self._resuming.values()]
        for task in under_way:
            task.cancel()
        await asyncio.gather(*under_way, return_exceptions=True)
        suspending = (served.episode.suspend() for served in self._served.values())
        await asyncio.gather(*suspending, return_exceptions=True)

    def _may_be_orphaned(self, id: str) -> bool:
        if any(id in known for known in (self._served, self._deleted, self._expired)):
            return False
        # The studio's episodes are open in this sandbox too.
        open_here = (getattr(episode, "id", None) for episode in self._sandbox.services.episodes)
        plausible = re.fullmatch(r"[a-z0-9]{1,64}", id) and id not in open_here
        return bool(plausible) and not self.reply_cache.held_elsewhere(id)

    async def _resume(self, id: str) -> None:
        """Resumes an episode, even if the server is full, since it had a place on the last one."""
        try:
            if episode := await resume(self._sandbox.services, id):
                replies = self.reply_cache.inherit(id)
                self._served[id] = served = ServedEpisode(episode, replies, self._places)
                self._places.fill(0, [id])
                await served.catch_up()
        finally:
            del self._resuming[id]

    async def _once(
        self,
        key: str | None,
        asked: str,
        count: int,
        make: Callable[[], Awaitable[list[LocalEpisode]]],
    ) -> list[ServedEpisode]:
        """Opens episodes once for an `Idempotency-Key`. A repeat shares a successful outcome."""

        async def admit() -> list[str]:
            made: dict[str, ServedEpisode] = {}
            try:
                await self._places.reserve(count)
                try:
                    made = {
                        e.id: ServedEpisode(e, self.reply_cache.replies(e.id), self._places)
                        for e in await make()
                    }
                finally:
                    self._places.fill(count, list(made))
            except BaseException:
                self._requests.pop(key or "", None)
                raise
            self._served.update(made)
            return list(made)

        request = self._requests.get(key or "")
        if request is None:
            request = _Request(hash(asked), asyncio.create_task(admit()))
            self._admitting.add(request.ids)
            request.ids.add_done_callback(self._admitting.discard)
            if key:
                self._requests[key] = request
        elif request.fingerprint != hash(asked):
            raise ValueError(KEY_REUSED)
        return [self.find(id) for id in await asyncio.shield(request.ids)]
