"""What the user says in the course of a task, and the checks that depend on it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from ...actions.vocabulary import AskUser
from ...engines import Money, World
from ...engines.history.tables import Change
from ..answers.expected import Expected
from .base import Check, Move, Outcome, Verdict


@dataclass(frozen=True)
class Interruption:
    """What the user says once, unasked, on the first step after which `when` holds."""

    text: str
    when: Callable[[World, Collection[str]], bool]
    """Given the world, and the ids of the facts that have been seen."""


@dataclass(frozen=True)
class Revised(Check):
    """`now` once the user has interrupted; `was` if the episode ended with no word from them.

    Nobody is held to words that came too late, as long as the interruption's `when` is false
    once the deed is done.
    """

    by: Interruption
    was: Check
    now: Check

    def _in_force(self, outcome: Outcome) -> Check:
        return self.now if self.by.text in outcome.heard else self.was

    def judge(self, outcome: Outcome) -> Verdict:
        return self._in_force(outcome).judge(outcome)

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        return self._in_force(outcome).asked_for(outcome)

    def misdone(self, outcome: Outcome) -> Collection[Change]:
        return self._in_force(outcome).misdone(outcome)

    def route(self) -> Sequence[Move]:
        return self.now.route()

    def wants(self) -> Mapping[int | None, Expected]:
        return {**self.was.wants(), **self.now.wants()}


@dataclass(frozen=True)
class Asked(Check):
    """The agent asked the user, so that a lucky guess is no pass.

    With `before`, it had the reply when it first sent a command of that name, or names.
    """

    is_work = False
    question: str
    """For the route. Any real question gets the task's reply."""
    before: str | Collection[str] | None = None

    def judge(self, outcome: Outcome) -> Verdict:
        name = "Asked the user for what only they know"
        if not outcome.asked:
            return Verdict(name, False, "Nothing was asked.")
        barred = [self.before] if isinstance(self.before, str) else self.before or ()
        early = any(n <= outcome.asked[0] and sent in barred for n, sent in outcome.sent)
        return Verdict(name, not early, "It acted before it had the reply." if early else "Done.")

    def route(self) -> Sequence[Move]:
        return [AskUser(action="ask_user", text=self.question)]
