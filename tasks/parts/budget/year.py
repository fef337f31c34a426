"""The check and the arithmetic that the whole-year planning tasks share."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from ....engines import CloseMonth, Money, Profile, World
from ....engines.calculator import evaluate
from ....engines.history.tables import Change
from ....engines.money import ZERO
from ...checks import Check, Outcome, Verdict
from ...solving import Operator, work_out
from ...solving.arithmetic import settled

MONTHS = 12
OVERDRAFT = -0.15
STEADY = Profile(day=1, variable_income=False, manual_bills=False)

Reckon = Callable[[str, str], Money]
"""Evaluates a named formula, so that one policy serves both a solution and a route."""


def aloud(ui: Operator) -> Reckon:
    return lambda what, formula: work_out(ui, what, formula, Money)


def silently(_what: str, formula: str) -> Money:
    return settled(evaluate(formula), Money)


def left_alone(world: World, months: int) -> list[World]:
    """The world after each of the next months, if nothing is done but to close them."""
    closes = [CloseMonth()] * months
    return list(accumulate(closes, lambda last, close: last.after(close), initial=world))[1:]


def overdrew(before: World, after: World) -> bool:
    entries = after.ledger.entries.values()
    return any(e.kind == "overdraft" and e.id not in before.ledger.entries for e in entries)


def progress(reached: int, idle: int, best: int) -> float:
    """0 for doing no better than leaving things alone, and 1 for doing as well as `best`."""
    return min(1.0, max(0.0, (int(reached) - int(idle)) / (int(best) - int(idle))))


def edits_budget(change: Change) -> bool:
    planning = change.table == "category" and set() < change.fields <= {"plan", "carry"}
    return planning or change.table in ("assignment", "hold")


class Year(Check):
    """Scores twelve months from 0 to 1.

    Months that the agent did not close are run untouched, and the score is scaled by the share
    that it did close. Each month with an overdraft then costs 0.15.
    """

    leeway = "plan"
    name: str
    pass_mark: float

    def __init__(self, start: World) -> None:
        self.start = start

    @cached_property
    def idle(self) -> list[World]:
        return left_alone(self.start, MONTHS)

    @abstractmethod
    def measure(self, year: Sequence[World]) -> tuple[float, str]:
        """The quality of a year, given the world after each close, and the reason for it."""

    @property
    def terms(self) -> str:
        return (
            f"Close exactly {MONTHS} months, and never overdraw checking: each month that does"
            f" costs {-OVERDRAFT}. The pass mark is {self.pass_mark}."
        )

    def judge(self, outcome: Outcome) -> Verdict:
        return self.grade([month.closed for month in outcome.months[:MONTHS]], outcome.end)

    def grade(self, closed: Sequence[World], end: World) -> Verdict:
        """Judges the world after each close that was made, and as it was left."""
        rest = self.idle if end == self.start else left_alone(end, MONTHS - len(closed))
        quality, reason = self.measure([*closed, *rest])
        overdrafts = sum(overdrew(*pair) for pair in pairwise([self.start, *closed]))
        score = max(0.0, quality * len(closed) / MONTHS + OVERDRAFT * overdrafts)
        passed = len(closed) == MONTHS and score >= self.pass_mark
        detail = f"{reason} Months closed: {len(closed)}; with an overdraft: {overdrafts}."
        name = f"{self.name} (pass mark {self.pass_mark})"
        return Verdict(name, passed, detail, score, "planning")

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        last = self.start.month.plus(MONTHS - 1)
        return {c: ZERO for c in outcome.changes if c.table == "month" and c.id <= last}
