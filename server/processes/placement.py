"""The front's record of which worker holds each episode, and its choice of one for the next."""

import zlib
from collections import deque
from collections.abc import Container, Sequence

from cachetools import LRUCache

from ..episodes import REMEMBERED
from ..places import Places


class Placement:
    """The episodes of all workers. A worker is known by its number, as is its replacement."""

    def __init__(self, workers: int, capacity: int) -> None:
        self.capacity = capacity
        self.keys = LRUCache[str, int](REMEMBERED * workers)
        """The worker that has each `Idempotency-Key`."""
        self.arriving = [set[int]() for _ in range(workers)]
        """For each worker, the requests that will open an episode and have no place yet."""
        self._places = [Places(capacity) for _ in range(workers)]
        self._running: dict[str, int] = {}
        self._past = LRUCache[str, int](REMEMBERED * workers)
        self._turns = deque(range(workers))

    @property
    def taken(self) -> int:
        return sum(places.taken for places in self._places)

    def choose(self, up: Container[int]) -> int:
        """Returns the worker with the fewest episodes, of those that are up. Equals take turns."""
        chosen = min(
            self._turns,
            key=lambda n: (n not in up, self._places[n].taken + len(self.arriving[n])),
        )
        self._turns.remove(chosen)
        self._turns.append(chosen)
        return chosen

    def holder(self, id: str) -> int:
        """Returns an episode's worker. Those that an earlier server left are shared out by id."""
        worker = self._running.get(id)
        if worker is None:
            worker = self._past.get(id)
        return zlib.crc32(id.encode()) % len(self._places) if worker is None else worker

    def reserve(self, worker: int, request: int, count: int) -> int:
        """Reserves `count` places if there are so many free, and returns how many were."""
        self.arriving[worker].discard(request)
        if count <= (free := self.capacity - self.taken):
            self._places[worker].reserved += count
        return free

    def fill(self, worker: int, reserved: int, ids: Sequence[str]) -> None:
        self._places[worker].fill(reserved, ids)
        self._running.update(dict.fromkeys(ids, worker))

    def free(self, worker: int, id: str) -> None:
        self._places[worker].free(id)
        self._running.pop(id, None)
        self._past[id] = worker

    def lose(self, worker: int) -> None:
        """Frees a dead worker's places and keys. Its episodes wait for its replacement."""
        for id in list(self._places[worker].running):
            self.free(worker, id)
        self._places[worker].reserved = 0
        for key in [key for key in self.keys if self.keys[key] == worker]:
            del self.keys[key]
