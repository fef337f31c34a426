"""A table's row as the screen shows it, and readers for the text of its cells."""

import re
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from pydantic import TypeAdapter

from ...engines import Money
from ...engines.dates import TypedDate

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
    headings: dict[str, str] = field(default_factory=dict[str, str])
    shown: dict[str, str] = field(default_factory=dict[str, str])
    """Its cells with their dates as the skin writes them, for narration."""

    @property
    def id(self) -> str:
        """The id of its record."""
        return self.key.partition(".")[2]

    @property
    def name(self) -> str:
        """What a person would call it."""
        named = map(self.shown.get, ("symbol", "name", "payee", "company"))
        return next(filter(None, [*named, *self.shown.values()]), "this row")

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


def money(text: str) -> Money:
    return Money.parse(text.removeprefix("about "))


def number(text: str) -> Decimal:
    """A figure with its commas, and its brackets if it is negative, but without its unit."""
    size = Decimal(text.strip("()%x+").replace("$", "").replace(",", ""))
    return -size if text.startswith("(") else size


def percent(text: str) -> Decimal:
    return Decimal(text.rstrip("%"))


def day(text: str) -> date:
    """The first date in a text, however the skin writes it."""
    if not (found := DATE.search(text)):
        raise ValueError(f"There is no date in {text!r}.")
    return _TYPED.validate_python(found[0])


def count(text: str) -> int:
    return int(number(text))
