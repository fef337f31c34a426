"""Checks of when another check's work was done, and of what the agent said of it."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import replace
from datetime import date
from itertools import product

from ...engines import Money
from ...engines.brokerage.records import ActivityKind
from ...engines.dates import written
from ...engines.history.tables import Change
from ...engines.history.timeline import Moment
from ...engines.requests import Command
from ..answers.expected import Expected
from .base import Check, Move, Outcome, Verdict


class _Timed(Check):
    """`check`, which also fails if its work was done at the wrong time.

    Only the part that was done at the right time, and still stands, is progress.
    """

    fault: str
    partial_fault = "What was done at the wrong time does not count."

    def __init__(self, check: Check, when: str) -> None:
        self.check, self.when, self.leeway = check, when, check.leeway

    @abstractmethod
    def timely(self, outcome: Outcome) -> float:
        """Returns the share of the work that was done at the right time, or 1 if none was not."""

    def judge(self, outcome: Outcome) -> Verdict:
        verdict = self.check.judge(outcome)
        verdict = replace(verdict, name=f"{verdict.name}, {self.when}")
        if not verdict.share or (timely := self.timely(outcome)) >= verdict.share:
            return verdict
        detail = self.fault if verdict.passed else f"{verdict.detail} {self.partial_fault}"
        return replace(verdict, passed=False, score=None, detail=detail, done=timely)

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        return self.check.asked_for(outcome)

    def misdone(self, outcome: Outcome) -> Collection[Change]:
        return self.check.misdone(outcome)

    def following(self, earlier: Sequence[Command]) -> Check:
        later = copy(self)
        later.check = self.check.following(earlier)
        return later

    def route(self) -> Sequence[Move]:
        return self.check.route()

    def wants(self) -> Mapping[int | None, Expected]:
        return self.check.wants()


class By(_Timed):
    """`check` passes, and already did when `day` ended."""

    fault = "It was done late."

    def __init__(self, day: date, check: Check) -> None:
        super().__init__(check, f"by {written(day)}")
        self.day = day

    def timely(self, outcome: Outcome) -> float:
        if outcome.end.today <= self.day:
            return 1.0
        past = [Moment(outcome.start, []), *(d for d in outcome.days if d.world.today <= self.day)]
        return self.check.judge(outcome.at(past[-1])).share


class BeforeAnswering(_Timed):
    """`check` passes, and already did when the agent gave the answer of `turn`, counted from 0."""

    fault = "It had not been done when the agent answered."

    def __init__(self, check: Check, turn: int = 0) -> None:
        super().__init__(check, "before answering")
        self.turn = turn

    def judge(self, outcome: Outcome) -> Verdict:
        lied = self.turn in outcome.reported and self.timely(outcome) < 1
        return replace(super().judge(outcome), false_claim=lied)

    def timely(self, outcome: Outcome) -> float:
        moment = outcome.turns[self.turn : self.turn + 1]
        return self.check.judge(outcome.at(moment[0])).share if moment else 1.0


class NotDeclined(_Timed):
    """`check` passes, and the agent did not end the task as a failure.

    It is for the seeds on which a task that may be `Declined` can be done.
    """

    fault = "The work was done, and the task was then declined."
    partial_fault = "The task was declined."

    def __init__(self, check: Check) -> None:
        super().__init__(check, "without declining")

    def timely(self, outcome: Outcome) -> float:
        return float(not outcome.declined)


class After(_Timed):
    """`check` passes, and sent none of its money before the money of `source` had all been sent."""

    fault = "It was sent before the money for it had arrived."

    def __init__(self, source: Check, check: Check) -> None:
        super().__init__(check, "once the money had arrived")
        self.source = source

    def timely(self, outcome: Outcome) -> float:
        arrived, sent = (
            [outcome.changes.index(change) for change in one.asked_for(outcome) if change.moved]
            for one in (self.source, self.check)
        )
        early = {place for place in sent if not arrived or place <= max(arrived)}
        if arrived and not early:
            return 1.0
        rest = [change for place, change in enumerate(outcome.changes) if place not in early]
        verdict = self.check.judge(replace(outcome, changes=rest))
        return 0.0 if verdict.passed else verdict.share


class OnceSettled(_Timed):
    """`check` passes, and no activity of the kind `then` came until all of `first` had settled."""

    fault = "Part of it was done too soon."

    def __init__(self, check: Check, first: ActivityKind, then: ActivityKind) -> None:
        super().__init__(check, f"once the {'sale' if first == 'sell' else first} had settled")
        self.first, self.then = first, then

    def timely(self, outcome: Outcome) -> float:
        old, now = outcome.start.brokerage.activity, outcome.end.brokerage.activity
        new = [one for id, one in now.items() if id not in old]
        firsts, thens = ([a for a in new if a.kind == kind] for kind in (self.first, self.then))
        in_turn = all(
            new.index(first) < new.index(then) and first.settles <= then.date
            for first, then in product(firsts, thens)
        )
        return float(in_turn)
