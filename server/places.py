"""The count of a server's running episodes, which `TELLERBOX_MAX_EPISODES` limits."""

from collections.abc import Sequence

from ..sandbox.errors import ServerFull


class Places:
    """The places that one process has taken: reserved for episodes that are opening, or filled."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.reserved = 0
        self.running = set[str]()

    @property
    def taken(self) -> int:
        return self.reserved + len(self.running)

    async def reserve(self, count: int) -> None:
        """Reserves `count` places, or raises `ServerFull`. The caller must then `fill` them."""
        if count > (room := await self._room_for(count)):
            raise ServerFull(
                f"The server has room for {max(room, 0)} more of its {self.capacity} episodes"
                f" (TELLERBOX_MAX_EPISODES), and this needs {count}."
            )
        self.reserved += count

    def fill(self, reserved: int, ids: Sequence[str]) -> None:
        """Trades reserved places for the episodes that opened. A resumed one reserves none."""
        self.reserved -= reserved
        self.running.update(ids)

    def free(self, id: str) -> None:
        self.running.discard(id)

    async def _room_for(self, count: int) -> int:
        return self.capacity - self.taken
