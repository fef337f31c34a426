"""The check and the arithmetic that the whole-year planning tasks share."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from itertools import accumulate

from ....engines import CloseMonth, Money, Month, Profile, World
from ....engines.calculator import evaluate
from ....engines.dates import ONE_DAY
from ....engines.history.tables import Change
from ....engines.household.records import Debt
from ....engines.household.simulation.statements import daily_balances
from ....engines.money import ZERO, total
from ...checks import Check, Outcome, Verdict
from ...solving import Operator, work_out
from ...solving.arithmetic import settled

MONTHS = 12
SHORTFALL = 0.15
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


def short_days(start: World, end: World) -> list[date]:
    """The days, in order, on which checking was overdrawn or lacked a debt's minimum.

    Autopay never overdraws. So the second shows as a payment that it did not make, for which
    there is a late fee only if the minimum was not paid by hand.
    """
    new = (e for e in end.ledger.entries.values() if e.id not in start.ledger.entries)
    autopaid = {debt.id for debt in end.household.debts.values() if debt.autopay != "off"}
    fees = {
        e.date for e in new if e.kind == "overdraft" or (e.kind == "late" and e.account in autopaid)
    }
    debts = (debt for debt in start.household.debts.values() if debt.id in autopaid)
    missed = {day for debt in debts for day in _missed_autopays(debt, start, end)}
    balances = enumerate(daily_balances(end, "checking", start.today))
    overdrawn = {start.today + ONE_DAY * n for n, balance in balances if balance < 0}
    return sorted(fees | missed | overdrawn)


def _missed_autopays(debt: Debt, start: World, end: World) -> Iterator[date]:
    """Yields a debt's due days on which autopay had something to take, and took nothing."""
    if debt.autopay == "off":
        return
    new = [e for e in end.ledger.touching(debt.id) if e.id not in start.ledger.entries]
    taken = {e.date for e in new if (e.cause, e.counter) == ("time", debt.id)}

    def owed_before(day: date) -> Money:
        moved = total(e.into(debt.id) for e in new if e.date < day)
        return -start.ledger.balance(debt.id) - moved

    for month in start.month.through(end.month):
        day = month.day(debt.due_day)
        if day in taken or not start.today < day <= end.today:
            continue
        due = debt.statement if month == start.month else owed_before(month.first)
        if debt.autopay == "statement":
            paid = (e for e in end.ledger.touching(debt.id) if e.counter == debt.id)
            due -= total(e.into(debt.id) for e in paid if month.first <= e.date < day)
        if min(due, owed_before(day)) > 0:
            yield day


def _months_of(days: Iterable[date]) -> int:
    return len(set(map(Month.of, days)))


def progress(reached: int, idle: int, best: int) -> float:
    """0 for doing no better than leaving things alone, and 1 for doing as well as `best`."""
    return min(1.0, max(0.0, (int(reached) - int(idle)) / (int(best) - int(idle))))


def edits_a_plan(change: Change) -> bool:
    return change.table == "category" and set(change.fields) == {"plan"}


class Year(Check):
    """Scores twelve months from 0 to 1.

    Months that the agent did not close are run untouched, and the score is scaled by the share
    that it did close. Each calendar month in which checking runs short costs 0.15, closed or not.
    To let a thirteenth month end, even by waiting, scores 0.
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

    def sent(self, changes: Sequence[Change]) -> Mapping[Change, Money]:
        """Of the year's payments and transfers, those that were asked for, with how much."""
        return {}

    @property
    def terms(self) -> str:
        return (
            f"Close exactly {MONTHS} months, and never overdraw checking or leave it short of a"
            f" debt's minimum: each month that does costs {SHORTFALL}. The pass mark is"
            f" {self.pass_mark}."
        )

    def judge(self, outcome: Outcome) -> Verdict:
        verdict = self.grade(_closed(outcome), outcome.end)
        if len(outcome.months) <= MONTHS:
            return verdict
        detail = f"Months closed: {len(outcome.months)}, and not {MONTHS}."
        return replace(verdict, passed=False, score=0.0, detail=detail)

    def grade(self, closed: Sequence[World], end: World) -> Verdict:
        """Judges the world after each close that was made, and as it was left."""
        earned, reason, year = self._earned(closed, end)
        short = _months_of(short_days(self.start, end if len(closed) == MONTHS else year[-1]))
        score = max(0.0, earned - SHORTFALL * short)
        passed = len(closed) == MONTHS and score >= self.pass_mark
        detail = f"{reason} Months closed: {len(closed)}; in which checking runs short: {short}."
        name = f"{self.name} (pass mark {self.pass_mark})"
        return Verdict(name, passed, detail, score, "planning")

    def _earned(self, closed: Sequence[World], end: World) -> tuple[float, str, list[World]]:
        """Returns the score before any shortfall, its reason, and the world after every close."""
        rest = self.idle if end == self.start else left_alone(end, MONTHS - len(closed))
        quality, reason = self.measure(year := [*closed, *rest])
        return quality * len(closed) / MONTHS, reason, year

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        """The twelve closes, and what was sent before the last.

        A score stops at 0. So if the shortfalls so far, in a month closed or not, have cost more
        than the year has earned, the largest sum to leave checking by the first was not asked for.
        """
        last, closed = self.start.month.plus(MONTHS - 1), _closed(outcome)
        moves = [c for c in outcome.changes if c.moved and c.after.date <= last.last]
        asked = {c: ZERO for c in outcome.changes if c.table == "month" and c.id <= last}
        asked |= self.sent(moves)
        short = short_days(self.start, closed[-1] if len(closed) == MONTHS else outcome.end)
        earlier = (change for change in moves if short and change.after.date <= short[0])
        out = [change for change in earlier if change.after.account == "checking"]
        if out and SHORTFALL * _months_of(short) > self._earned(closed, outcome.end)[0]:
            asked.pop(max(out, key=lambda change: change.moved), None)
        return asked


def _closed(outcome: Outcome) -> list[World]:
    return [month.closed for month in outcome.months[:MONTHS]]
