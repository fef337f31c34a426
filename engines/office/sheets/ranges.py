"""A rectangle of cells, and its address in A1 notation."""

import re
from collections.abc import Iterator
from string import ascii_uppercase as LETTERS
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field

LAST_ROW, LAST_COLUMN = 2000, len(LETTERS)
Place = tuple[int, int]
"""A row and a column, each counted from 1."""
_ADDRESS = re.compile(
    r"([A-Z])(\d+)(?::([A-Z])(\d+))?|([A-Z])()(?::([A-Z])())?|()(\d+)(?::()(\d+))?", re.ASCII
)


class Range(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    @staticmethod
    def of(address: str) -> "Range":
        """Reads `B2`, `B2:D9`, `B:D` or `2:9`."""
        if not (found := _ADDRESS.fullmatch(address.strip().upper().replace("$", ""))):
            raise ValueError(f"Give cells as B2, B2:D9, B:D or 2:9, up to Z{LAST_ROW}.")
        parts = [part for part in found.groups() if part is not None]
        columns = [LETTERS.index(part) + 1 for part in parts[::2] if part] or [1, LAST_COLUMN]
        rows = [int(part) for part in parts[1::2] if part] or [1, LAST_ROW]
        if not 0 < min(rows) <= max(rows) <= LAST_ROW:
            raise ValueError(f"A sheet has rows 1 to {LAST_ROW}.")
        return Range(min(rows), min(columns), max(rows), max(columns))

    def __str__(self) -> str:
        first, last = name_of((self.top, self.left)), name_of((self.bottom, self.right))
        return first if first == last else f"{first}:{last}"

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom + 1)

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)

    def places(self) -> Iterator[Place]:
        return ((row, column) for row in self.rows for column in self.columns)

    def holds(self, other: "Range") -> bool:
        rows = self.top <= other.top and other.bottom <= self.bottom
        return rows and self.left <= other.left and other.right <= self.right

    def moved(self, down: int, across: int) -> "Range":
        return Range(self.top + down, self.left + across, self.bottom + down, self.right + across)


WHOLE = Range(1, 1, LAST_ROW, LAST_COLUMN)


def name_of(place: Place) -> str:
    return f"{LETTERS[place[1] - 1]}{place[0]}"


def _checked(address: str) -> str:
    Range.of(address)
    return address


Address = Annotated[
    str,
    Field(max_length=24, description="Such as B2, B2:D9, B:D or 2:9."),
    AfterValidator(_checked),
]
