"""The check that the records stand as some commands would leave them."""

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import replace

from ...engines import EditBill, Money, PayBill
from ...engines.history.changes import in_brief
from ...engines.history.tables import Change
from ...engines.requests import Command
from .base import Check, Move, Outcome, Verdict
from .bills import skips, was_collected
from .comparison import Comparison


class Achieved(Check):
    """The records stand as these commands would leave them, however they came to.

    A record that the commands add is recognised by its contents, leaving out `ignoring`.
    """

    def __init__(self, *commands: Command, ignoring: Collection[str] = ()) -> None:
        self.commands, self.ignoring = commands, {*ignoring}
        self._earlier: Sequence[Command] = ()

    def following(self, earlier: Sequence[Command]) -> "Achieved":
        later = copy(self)
        later._earlier = earlier
        return later

    def joined(self, later: Check) -> Check | None:
        if type(later) is not Achieved or later.ignoring != self.ignoring:
            return None
        both = Achieved(*self.commands, *later.commands, ignoring=self.ignoring)
        return both.following([one for one in later._earlier if one not in self.commands])

    def _compare(self, outcome: Outcome) -> Comparison:
        base = outcome.start.after(*self._earlier) if self._earlier else outcome.start
        return Comparison(base, self.commands, self.ignoring, outcome)

    def route(self) -> Sequence[Move]:
        return self.commands

    def judge(self, outcome: Outcome) -> Verdict:
        found = self._compare(outcome)
        name = "; ".join(in_brief(found.wanted, found.goal))
        if not found.missing:
            return Verdict(name, True, "Done.")
        detail = f"Not done: {'; '.join(in_brief(found.missing, found.goal))}."
        return Verdict(name, False, detail, done=found.share() if outcome.changes else 0.0)

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        found = self._compare(outcome)
        asked = {change: change.moved for change in found.tries()} | found.misfigured()
        bills = found.base.household.bills
        for id in {one.bill for one in self.commands if isinstance(one, PayBill)} & bills.keys():
            paid = [change for change in asked if change.moved]
            paid = [change for change in paid if change.after.payee == bills[id].payee]
            if paid and was_collected(bills[id], outcome):
                del asked[paid[-1]]
            if not any(isinstance(c, EditBill) and c.bill == id and c.due for c in self.commands):
                for change in skips(bills[id], outcome):
                    asked.pop(change, None)
        return asked


class Either(Check):
    """One of two ways to an end that looks the same, though its records have other ids.

    The first gives the name and route. The other counts only whole: to leave it half done, at the
    end or overnight, is a side effect.
    """

    def __init__(self, usual: Achieved, other: Achieved) -> None:
        self.usual, self.other = usual, other

    def following(self, earlier: Sequence[Command]) -> Check:
        return Either(self.usual.following(earlier), self.other.following(earlier))

    def _taken(self, outcome: Outcome) -> Achieved:
        usual, other = self.usual.judge(outcome), self.other.judge(outcome)
        return self.other if (other.passed, other.done) > (usual.passed, usual.done) else self.usual

    def route(self) -> Sequence[Move]:
        return self.usual.route()

    def judge(self, outcome: Outcome) -> Verdict:
        usual, other = self.usual.judge(outcome), self.other.judge(outcome)
        return replace(other, name=usual.name) if other.passed else usual

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        return self._taken(outcome).asked_for(outcome)

    def misdone(self, outcome: Outcome) -> Collection[Change]:
        for then in (*map(outcome.at, outcome.days), outcome):
            if self._taken(then) is self.other and not self.other.judge(then).passed:
                begun = self.other.asked_for(replace(then, days=()))
                return [change for change in begun if change.after is None] or begun
        return ()
