"""Narrated arithmetic. The formula that a solution tells is the very one that it evaluates."""

from collections.abc import Iterable
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from typing import TypeVar

from ...engines import Money
from ...engines.calculator import evaluate
from .operator import Operator

N = TypeVar("N", Money, int, Decimal)
Multiple = int | str | None
SIGNS = str.maketrans("*/", "\N{MULTIPLICATION SIGN}\N{DIVISION SIGN}")


def settled(exact: Decimal, kind: type[N], down: Multiple = None, up: Multiple = None) -> N:
    """Rounds to a multiple of `down` or `up`; or else money to the cent, and a count down."""
    if step := down or up or ("0.01" if kind is Money else 1 if kind is int else None):
        way = ROUND_CEILING if up else ROUND_FLOOR if down or kind is int else ROUND_HALF_UP
        exact = (exact / Decimal(step)).to_integral_value(way) * Decimal(step)
    return kind(exact * 100 if kind is Money else exact)


def work_out(
    ui: Operator,
    what: str,
    formula: str,
    kind: type[N],
    *,
    down: Multiple = None,
    up: Multiple = None,
) -> N:
    """Evaluates a formula such as `$1,200.00 * (1 + 4%)` as `kind`, and narrates it.

    It is rounded as `settled` does, and any other `Decimal` to four places.
    """
    exact = evaluate(formula)
    near = Decimal(f"{round(exact, 4).normalize():f}")
    result = settled(near if kind is Decimal and not (down or up) else exact, kind, down, up)
    told = f"{result}"
    if (down or up or kind is int) and evaluate(told) != exact:
        told = f"{near:,}, rounded {'up' if up else 'down'} to {result}"
    ui.note(f"{what}: {formula.translate(SIGNS)} = {told}.")
    return result


def plus(terms: Iterable[object]) -> str:
    """Returns the formula of a sum."""
    return " + ".join(map(str, terms))
