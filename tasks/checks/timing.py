"""Checks of when another check's work was done, and of what the agent said of it."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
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
    """`check`, which also fails if its work was done at the wrong time."""

    fault: str

    def __init__(self, check: Check, when: str) -> None:
        self.check, self.when, self.leeway = check, when, check.leeway

    @abstractmethod
    def in_time(self, outcome: Outcome) -> bool: ...

    def judge(self, outcome: Outcome) -> Verdict:
        verdict = self.check.judge(outcome)
        verdict = replace(verdict, name=f"{verdict.name}, {self.when}")
        if verdict.passed and not self.in_time(outcome):
            return replace(verdict, passed=False, score=None, detail=self.fault)
        return verdict

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        return self.check.asked_for(outcome)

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

    def in_time(self, outcome: Outcome) -> bool:
        if outcome.end.today <= self.day:
            return True
        past = [Moment(outcome.start, []), *(d for d in outcome.days if d.world.today <= self.day)]
        return self.check.judge(outcome.at(past[-1])).passed


class BeforeAnswering(_Timed):
    """`check` passes, and already did when the agent gave the answer of `turn`, counted from 0."""

    fault = "It had not been done when the agent answered."

    def __init__(self, check: Check, turn: int = 0) -> None:
        super().__init__(check, "before answering")
        self.turn = turn

    def judge(self, outcome: Outcome) -> Verdict:
        lied = self.turn in outcome.reported and not self.in_time(outcome)
        return replace(super().judge(outcome), false_claim=lied)

    def in_time(self, outcome: Outcome) -> bool:
        moment = outcome.turns[self.turn : self.turn + 1]
        return not moment or self.check.judge(outcome.at(moment[0])).passed


class NotDeclined(_Timed):
    """`check` passes, and the agent did not end the task as a failure.

    It is for the seeds on which a task that may be `Declined` can be done.
    """

    fault = "The work was done, and the task was then declined."

    def __init__(self, check: Check) -> None:
        super().__init__(check, "without declining")

    def in_time(self, outcome: Outcome) -> bool:
        return not outcome.declined


class After(_Timed):
    """`check` passes, and sent none of its money before the money of `source` had all been sent."""

    fault = "It was sent before the money for it had arrived."

    def __init__(self, source: Check, check: Check) -> None:
        super().__init__(check, "once the money had arrived")
        self.source = source

    def in_time(self, outcome: Outcome) -> bool:
        arrived, sent = (
            [outcome.changes.index(change) for change in one.asked_for(outcome) if change.moved]
            for one in (self.source, self.check)
        )
        return bool(arrived) and all(max(arrived) < place for place in sent)


class OnceSettled(_Timed):
    """`check` passes, and no activity of the kind `then` came until all of `first` had settled."""

    fault = "Part of it was done too soon."

    def __init__(self, check: Check, first: ActivityKind, then: ActivityKind) -> None:
        super().__init__(check, f"once the {'sale' if first == 'sell' else first} had settled")
        self.first, self.then = first, then

    def in_time(self, outcome: Outcome) -> bool:
        old, now = outcome.start.brokerage.activity, outcome.end.brokerage.activity
        new = [one for id, one in now.items() if id not in old]
        firsts, thens = ([a for a in new if a.kind == kind] for kind in (self.first, self.then))
        return all(
            new.index(first) < new.index(then) and first.settles <= then.date
            for first, then in product(firsts, thens)
        )
