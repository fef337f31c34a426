"""How values are written on a page. Nothing here depends on the host's locale."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from ..engines import Money
from ..engines.dates import numeric_date, written
from ..engines.market.figures import rounded
from ..engines.market.lines import Unit
from .visit import world

_SUFFIXES = {"percent": "%", "times": "x"}


def money(amount: int) -> str:
    return world().show(Money(amount))


def figure(amount: Money) -> str:
    """An amount as it stands in a field: `1,250.00`."""
    return amount.shown("")


def number(value: Decimal | int | None, places: int = 2, sign: str = "") -> str:
    return "" if value is None else f"{value:{sign},.{places}f}"


def reported(value: Decimal | None, unit: Unit) -> str:
    """As a statement prints it: dollars and shares in millions, and negatives in brackets."""
    if value is None:
        return "NM"
    size, places = (value.scaleb(-6), 1) if unit in ("usd", "shares") else (value, 2)
    text = f"{abs(rounded(size, places)):,}{_SUFFIXES.get(unit, '')}"
    return f"({text})" if value < 0 else text


def tone(value: Decimal | int) -> str:
    return "good" if value > 0 else "bad" if value < 0 else ""


def share(part: int, whole: int) -> float:
    """A percentage from 0 to 100, for the length of a bar."""
    return round(max(0, min(100, int(part) * 100 / int(whole))), 1) if whole else 0


FILTERS: dict[str, Callable[..., Any]] = {
    "money": money,
    "figure": figure,
    "date": numeric_date,
    "written": written,
    "share": share,
    "number": number,
    "reported": reported,
    "tone": tone,
}
