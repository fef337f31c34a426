"""The choice of what to do next, when there is more work than time."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

from ....engines import Money
from ...jobs import Desk

T = TypeVar("T")


class Chore(NamedTuple, Generic[T]):
    work: T
    worth: Money
    pages: float
    """The time that it takes, in pages. A command takes as long as three."""
    due: datetime
    size: Money
    """The sum that catches the eye, such as an invoice's amount."""


def next_chore(desk: Desk, chores: Iterable[Chore[T]], *, busy: float = 1) -> Chore[T] | None:
    """Returns the next by the desk's rule, from chores in the order in which they came.

    The plan takes the most worth for its time that can all be in time, and starts with the most
    urgent. It allows `busy` times as long for each, for the sake of interruptions.
    """
    live = [chore for chore in chores if desk.now <= chore.due]
    if desk.rule == "largest first":
        return max(live, key=lambda chore: chore.size, default=None)
    if desk.rule != "plan":
        return next(iter(live), None)
    plan: list[Chore[T]] = []
    for chore in sorted(live, key=lambda chore: -int(chore.worth) / chore.pages):
        wider = sorted([*plan, chore], key=lambda chore: chore.due)
        if chore.worth > 0 and _fits(desk, wider, busy):
            plan = wider
    return next(iter(plan), None)


def _fits(desk: Desk, plan: Sequence[Chore[T]], busy: float) -> bool:
    starts = accumulate((chore.pages * busy for chore in plan), initial=0.0)
    return all(desk.after(start) <= chore.due for start, chore in zip(starts, plan, strict=False))
