"""The check of a job, which values each piece of the work in dollars."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...engines import Money, World
from ...engines.history.tables import Change
from ...engines.money import ZERO, total
from .base import Check, Outcome, Verdict

PASS_MARK = 0.9


@dataclass(frozen=True)
class Checkpoint:
    """One piece of a job, and what came of it."""

    name: str
    worth: Money
    detail: str
    harm: Money = ZERO
    """What a wrong deed cost. It is already taken off `worth`."""


def harmed(name: str, cost: Money, detail: str) -> Checkpoint:
    return Checkpoint(name, -cost, detail, cost)


Appraiser = Callable[[Outcome], Iterable[Checkpoint]]


class Appraisal(Check):
    """Scores dollars from 0, for doing nothing, to 1, for those of a reference policy."""

    leeway = "plan"

    def __init__(
        self,
        start: World,
        appraise: Appraiser,
        covers: Sequence[Callable[[Change], bool]],
        reference: Callable[[], Outcome],
    ) -> None:
        self._start, self._appraise = start, appraise
        self._covers, self._reference = covers, reference

    @cached_property
    def _idle(self) -> dict[str, Money]:
        nothing = Outcome.idle("", self._start)
        return {point.name: point.worth for point in self._appraise(nothing)}

    def checkpoints(self, outcome: Outcome) -> dict[str, Checkpoint]:
        """Returns each checkpoint by name, with its worth counted from doing nothing."""
        return {
            point.name: replace(point, worth=point.worth - self._idle.get(point.name, ZERO))
            for point in self._appraise(outcome)
        }

    @cached_property
    def reference(self) -> dict[str, Checkpoint]:
        return self.checkpoints(self._reference())

    def share(self, earned: Money) -> float:
        """Returns dollars as a share of the reference's, which may be below 0 or above 1."""
        return int(earned) / max(int(worth(self.reference)), 1)

    def share_of(self, outcome: Outcome) -> float:
        return self.share(worth(self.checkpoints(outcome)))

    def judge(self, outcome: Outcome) -> Verdict:
        return self.verdict(worth(self.checkpoints(outcome)))

    def verdict(self, earned: Money) -> Verdict:
        share, name = self.share(earned), f"Earned {PASS_MARK:.0%} of the reference's dollars"
        detail = f"The work earned {earned}, and the reference {worth(self.reference)}."
        return Verdict(name, share >= PASS_MARK, detail, min(max(share, 0.0), 1.0), "planning")

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        """The checkpoints put their own price on the changes that the job covers.

        An edit that was made again is judged by its last form, so a corrected slip is free.
        """
        last = {(c.table, c.id, c.fields): c for c in outcome.changes}
        return {
            c: c.moved + c.traded
            for c in outcome.changes
            if any(covers(last[c.table, c.id, c.fields]) for covers in self._covers)
        }


def worth(points: Mapping[str, Checkpoint]) -> Money:
    return total(point.worth for point in points.values())
