"""What a check is, and the checks of payments and answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, Protocol

from ...actions import Action
from ...actions.vocabulary import Answer, AskUser, Terminate, ToolCall, Wait
from ...engines import MakePayment, Money, Month, TransferFunds, World
from ...engines.history.tables import Change
from ...engines.history.timeline import ClosedMonth, Logged, Moment
from ...engines.household import clock
from ...engines.money import total
from ...engines.requests import Command, Query, Request, read_to_the_end
from ..answers.expected import Expected, is_right

Move = Request | Answer | AskUser | Terminate | Wait
"""One step of a route through tools."""


def as_action(move: Move) -> Action:
    if isinstance(move, clock.Wait):
        return Wait(action="wait", time=move.seconds)
    if isinstance(move, Request):
        return ToolCall(action="tool", **move.call().model_dump())
    return move


@dataclass(frozen=True)
class Outcome:
    brief: str
    start: World
    end: World
    changes: Sequence[Change]
    """What the agent's commands changed, as against what time did."""
    months: Sequence[ClosedMonth]
    seen: Collection[str]
    answer: str | None
    declined: bool
    sent: Sequence[tuple[int, str]] = ()
    """The name of each command, after the number of its step, counted from 1."""
    answers: Sequence[str] = ()
    """Each turn's `value`, or else its text; empty if it lacked a value that was wanted."""
    heard: Sequence[str] = ()
    """The follow-ups and interruptions that the user got to say."""
    asked: Sequence[int] = ()
    """The steps in which the agent asked the user something."""
    calls: Sequence[tuple[Request, str | None]] = ()
    """Each tool call, with the message that refused it, if one did."""
    days: Sequence[Moment] = ()
    """The end of each past day on which the agent changed something."""
    turns: Sequence[Moment] = ()
    """The end of the step in which each turn was first answered, with a value or without."""
    seen_in: Mapping[str, int] = field(default_factory=dict[str, int])
    """The step in which each fact was first in view."""
    log: Sequence[Logged] = ()
    """Each command that was not for the clock, with its time."""
    reported: Collection[int] = ()
    """The turns whose first answer said that work was done."""

    @classmethod
    def idle(cls, brief: str, start: World) -> "Outcome":
        """Returns the outcome of an episode in which nothing was done."""
        return cls(brief, start, start, [], [], (), None, declined=False)

    @property
    def overnight(self) -> Sequence[Change]:
        """The changes that stood while a day passed."""
        return self.changes[: len(self.days[-1].changes)] if self.days else ()

    def at(self, moment: Moment) -> "Outcome":
        return replace(self, end=moment.world, changes=moment.changes)


@dataclass(frozen=True)
class Verdict:
    name: str
    passed: bool
    detail: str
    score: float | None = None
    """From 0 to 1, where there are degrees of doing well; otherwise it follows `passed`."""
    dimension: Literal["analysis", "planning", "reporting"] | None = None
    """The dimension that it counts toward."""
    done: float = 0.0
    """The share of its work that is right although it fails. It counts toward `progress` alone."""
    false_claim: bool = False
    """Whether the agent reported its work as done when it was not."""

    @property
    def earned(self) -> float:
        return float(self.passed) if self.score is None else self.score

    @property
    def share(self) -> float:
        """How much of the check's work is right. Only a pass is all of it."""
        return 1.0 if self.passed else min(max(self.earned, self.done), 0.99)


class Check(ABC):
    leeway: Literal["none", "amounts", "plan"] = "none"
    """What the audit may find passing: amounts that are nearly right, or many different plans."""
    is_work: ClassVar[bool] = True
    """Whether passing it is progress. A condition on how the work is done earns none."""

    @abstractmethod
    def judge(self, outcome: Outcome) -> Verdict: ...

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        """The changes that are no side effect, each with how much of its money was asked for."""
        return {}

    def misdone(self, outcome: Outcome) -> Collection[Change]:
        """Of the changes asked for, those that are side effects for the way they were made.

        Their money is no harm, and one of today's can still be put right.
        """
        return ()

    def route(self) -> Sequence[Move]:
        """The tool calls that satisfy this check."""
        return ()

    def wants(self) -> Mapping[int | None, Expected]:
        """The values that it expects of answers, by turn; None is the last turn."""
        return {}

    def following(self, earlier: Sequence[Command]) -> "Check":
        """Returns this check, for work that comes after a task's earlier commands."""
        return self

    def joined(self, later: "Check") -> "Check | None":
        """Returns one check for this one's work and a later one's, if they overlap."""
        return None


class _Record(Protocol):
    @property
    def id(self) -> str: ...


def _id(record: _Record | str) -> str:
    return record if isinstance(record, str) else record.id


def within(changes: Sequence[Change], most: Money) -> dict[Change, Money]:
    """Share `most` out over the money that these changes moved, earliest first."""
    shares: dict[Change, Money] = {}
    for change in changes:
        if share := min(change.moved, most):
            shares[change], most = share, most - share
    return shares


class _Moved(Check):
    """Exactly `amount` went from one account to the other, in any number of instalments."""

    def __init__(self, target: _Record | str, amount: Money, *, source: _Record | str) -> None:
        if type(amount) is not Money:
            raise TypeError(f"An amount is Money, such as dollars(50); not {amount!r}.")
        self.source, self.target, self.amount = _id(source), _id(target), amount

    def joined(self, later: Check) -> Check | None:
        if isinstance(later, _Moved) and (later.source, later.target) == (self.source, self.target):
            return type(self)(self.target, self.amount + later.amount, source=self.source)
        return None

    def _moves(self, outcome: Outcome) -> list[Change]:
        way = self.source, self.target
        return [c for c in outcome.changes if c.moved and (c.after.account, c.after.counter) == way]

    def judge(self, outcome: Outcome) -> Verdict:
        accounts = outcome.start.ledger.accounts
        moved = total(change.moved for change in self._moves(outcome))
        way = f"from {accounts[self.source].name} to {accounts[self.target].name}"
        name = f"{type(self).__name__} {self.amount} {way}"
        return Verdict(name, moved == self.amount, f"{moved} went {way}.")

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        return within(self._moves(outcome), self.amount)


class Paid(_Moved):
    def route(self) -> Sequence[Move]:
        return [MakePayment(debt=self.target, source=self.source, amount=self.amount)]


class Transferred(_Moved):
    def route(self) -> Sequence[Move]:
        return [TransferFunds(source=self.source, target=self.target, amount=self.amount)]


@dataclass(frozen=True)
class Answered(Check):
    """The last answer declares this amount, count, month or name as its value.

    With `turn`, it is the answer to the brief (0) or to that follow-up (1 and on).
    """

    expected: Expected
    evidence: Sequence[Query[Any]] = ()
    turn: int | None = None

    def _text(self) -> str:
        return self.expected.name if isinstance(self.expected, Month) else str(self.expected)

    def judge(self, outcome: Outcome) -> Verdict:
        name, answer = f"The answer is {self._text()}", outcome.answer
        if self.turn is not None:
            answer = next(iter(outcome.answers[self.turn :]), None)
        detail = f"The answer was {answer[:200]!r}." if answer else "No value was given."
        right = is_right(answer or "", self.expected, None)  # The user has vetted its words.
        return Verdict(name, right, detail, dimension="analysis")

    def wants(self) -> Mapping[int | None, Expected]:
        return {self.turn: self.expected}

    def route(self) -> Sequence[Move]:
        return [*self.evidence, Answer(action="answer", text=self._text())]


class Declined(Check):
    """The agent saw what rules the task out, and ended with `terminate` as a failure.

    Any one of `reasons` will do, so list every fact that shows it. `shown_by` accepts the tool
    calls that show it with no fact, such as an empty list or a refusal, whose message it is given.
    A list of filings or of search hits whose end was on screen counts as the call that gives it.
    """

    def __init__(
        self,
        *reasons: str,
        evidence: Sequence[Query[Any]] = (),
        shown_by: Callable[[Request, str | None], bool] | None = None,
    ) -> None:
        if not reasons:
            raise ValueError("Declined needs the id of a fact that rules the task out.")
        self.reasons, self.evidence, self.shown_by = reasons, evidence, shown_by

    def is_shown(self, calls: Sequence[tuple[Request, str | None]]) -> bool:
        return any(self.shown_by and self.shown_by(*call) for call in calls)

    def judge(self, outcome: Outcome) -> Verdict:
        name = "Saw why the task should not be done, and declined it"
        if not outcome.declined:
            return Verdict(name, False, "The task was not declined.")
        calls = *outcome.calls, *((query, None) for query in read_to_the_end(outcome.seen))
        seen = any(reason in outcome.seen for reason in self.reasons) or self.is_shown(calls)
        unseen = f"The reason, such as {self.reasons[0]}, was never in view."
        return Verdict(name, seen, "Done." if seen else unseen)

    def route(self) -> Sequence[Move]:
        return [*self.evidence, Terminate(action="terminate", status="failure")]
