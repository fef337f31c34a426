"""What a solution can do at the screen, and readers for what it finds there."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Protocol

from pydantic import TypeAdapter

from ..engines import Money
from ..engines.dates import TypedDate

DATE = re.compile(
    r"\b(?:\d\d/\d\d/\d{4}|\d{4}-\d\d-\d\d|\d\d[- ][A-Za-z]{3}[- ]\d{4}"
    r"|[A-Z][a-z]{2,8} \d\d?, \d{4})\b"
)
"""A date in the format of any skin, or as a sentence has it."""
_TYPED = TypeAdapter[date](TypedDate)


@dataclass(frozen=True)
class Row:
    """A column goes by the end of its cells' keys, since each skin has its own headings."""

    key: str
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        if column not in self.cells:
            raise KeyError(f"{self.key} has no column {column}, only {', '.join(self.cells)}.")
        return self.cells[column]

    def control(self, name: str) -> str:
        """The key of a control in this row."""
        return f"{self.key}.{name}"

    def cell(self, column: str) -> str:
        """The key of one of this row's cells."""
        return f"{self.key}:{column}"


class Operator(Protocol):
    """Controls go by key. One that is out of view is first scrolled to, with the wheel.

    `say` is the step's narration. A date that begins a cell or a text is read as `03/14/2026`,
    whatever the skin.
    """

    async def click(self, key: str, *, say: str | None = None) -> None: ...

    async def double_click(self, key: str, *, say: str | None = None) -> None: ...

    async def fill(self, key: str, value: object, *, say: str | None = None) -> None:
        """Replace a field's text. A trailing newline presses Enter."""

    async def choose(self, key: str, label: str, *, say: str | None = None) -> None:
        """Pick the option of a drop-down that has this label, with or without a figure after it."""

    async def type(self, text: object, *, say: str | None = None) -> None: ...

    async def press(self, *keys: str, say: str | None = None) -> None: ...

    async def drag(self, key: str, onto: str, *, say: str | None = None) -> None: ...

    async def slide(self, key: str, value: int, *, say: str | None = None) -> None:
        """Drag a slider to about `value`, then nudge it there with the arrow keys."""

    async def hover(self, key: str, along: float, *, say: str | None = None) -> None:
        """Point at a spot `along` the element's width, from 0 to 1."""

    async def sweep(self, key: str, start: float, end: float, *, say: str | None = None) -> None:
        """Drag between two spots along the element's width."""

    async def read(self, key: str) -> str: ...

    async def read_table(self, key: str) -> list[Row]:
        """Every row, scrolling through the table from top to bottom."""
        ...

    async def find_row(self, key: str, **cells: object) -> Row:
        """The first row that has these texts or dates, scrolling no further than it must."""
        ...

    async def wait(self, seconds: int, *, say: str | None = None) -> None: ...

    async def ask(self, question: str) -> str: ...

    def heard(self) -> list[str]:
        """All that the user has said since the brief, asked or not."""
        ...

    async def answer(self, text: object, *, say: str | None = None) -> str | None:
        """Returns the user's follow-up, if there is one."""

    async def decline(self, *, say: str) -> None:
        """End the episode, saying that the task cannot or should not be done."""


def money(text: str) -> Money:
    return Money.parse(text.removeprefix("about "))


def number(text: str) -> Decimal:
    """A figure with its commas, and its brackets if it is negative, but without its unit."""
    size = Decimal(text.strip("()%x$+").replace(",", ""))
    return -size if text.startswith("(") else size


def percent(text: str) -> Decimal:
    return Decimal(text.rstrip("%"))


def day(text: str) -> date:
    """The first date in a text, however the skin writes it."""
    if not (found := DATE.search(text)):
        raise ValueError(f"There is no date in {text!r}.")
    return _TYPED.validate_python(found[0])
