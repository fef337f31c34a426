"""The kinds of answer that a task can expect, and whether a declared value is the right one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from ...engines import Money, Month
from .declared import Figure, read_figure, read_month, read_names

Unit = Literal["millions", "money", "percent", "periods", "plain"]


@dataclass(frozen=True)
class OneOf:
    """A name, and all the names that it could be mistaken for."""

    right: str
    among: Sequence[str] | Mapping[str, str]
    """As a mapping, from each way of writing a name to the name."""

    def __str__(self) -> str:
        return self.right


@dataclass(frozen=True)
class AllOf:
    """Exactly these names, in any order."""

    right: frozenset[str]
    among: Sequence[str] | Mapping[str, str]

    def __str__(self) -> str:
        return ", ".join(sorted(self.right))


@dataclass(frozen=True)
class Near:
    """A number, within `tolerance` of it. With `millions`, both are in millions of dollars."""

    value: Decimal
    tolerance: Decimal
    unit: Unit

    def __str__(self) -> str:
        forms = {"millions": "{:,.1f} million", "money": "${:,.2f}", "percent": "{:.2f}%"}
        return forms.get(self.unit, "{:,.3f}").format(self.value)


Expected = Money | int | Month | OneOf | AllOf | Near
Declared = Figure | Month | set[str]


def read_value(text: str, expected: Expected, question: str | None = "") -> Declared | None:
    """Returns the value that a text declares, going by the kind of `expected` and not its key."""
    if not isinstance(expected, OneOf | AllOf):
        return (read_month if isinstance(expected, Month) else read_figure)(text, question)
    ways = among if isinstance(among := expected.among, Mapping) else {way: way for way in among}
    names = read_names(text, ways, question)
    return None if isinstance(expected, OneOf) and len(names or ()) > 1 else names


def is_right(text: str, expected: Expected, question: str | None = "") -> bool:
    match expected, read_value(text, expected, question):
        case OneOf(right), value:
            return value == {right}
        case AllOf(right), value:
            return value == set(right)
        case Near(value, tolerance, "millions"), Figure(given, "money" | "", scaled):
            readings = given.scaleb(-6), *([] if scaled else [given])
            return any(abs(reading - value) <= tolerance for reading in readings)
        case Near(value, tolerance, wanted), Figure(given, unit):
            return unit in (wanted, "") and abs(given - value) <= tolerance
        case Money() as amount, Figure(given, unit):
            return unit in ("money", "") and given == Decimal(amount.plain)
        case int(count), Figure(given, unit):
            return unit in ("plain", "periods", "") and given == count
        case _, value:
            return value == expected
