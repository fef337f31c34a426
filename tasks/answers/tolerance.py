"""How near a figure must be, and the sentence of a brief that says so."""

from decimal import Decimal

from ..redraw import require
from .expected import Near, Unit

_REACH = {"money": "0.01", "percent": "0.1"}


def near(value: Decimal, unit: Unit, within: str | None = None) -> tuple[Near, str]:
    """Returns what is expected, and how to give it. One too near zero has its task drawn again."""
    reach = abs(value) / 200 if unit == "millions" else Decimal(within or _REACH.get(unit, "0.02"))
    # One decimal of millions on screen must be enough, and "about zero" must never be right.
    require(abs(value) >= (40 if unit == "millions" else 4 * reach), "The answer is too near zero.")
    return Near(value, reach, unit), how_to_answer(unit, within)


def how_to_answer(unit: Unit, within: str | None = None) -> str:
    if unit == "millions":
        return "Answer in millions of dollars, or name the unit; within 0.5% is right."
    how = {"money": "in dollars, within ${}", "percent": "in percent, within {} points"}
    reach = within or _REACH.get(unit, "0.02")
    return f"Answer {how.get(unit, 'with the number, within {}').format(reach)}."
