"""A task: what is asked, how it is judged, and one way to do it."""

from collections.abc import Callable, Collection, Coroutine, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..engines import World
from ..engines.history.tables import Change
from ..engines.history.timeline import ClosedMonth
from ..engines.office.scans import Scan
from .answers.expected import Expected
from .checks.base import Check, Move
from .checks.dialogue import Interruption
from .checks.hazards import Hazard
from .solving.operator import Operator


@dataclass(frozen=True)
class Stage:
    """One part of a workflow. It is done once its facts have been seen and its command sent."""

    facts: Sequence[str] = ()
    command: str | None = None
    after: Sequence["Stage"] = ()
    """The stages that it depends on."""


class Deed(NamedTuple):
    """One goal's part of a route."""

    moves: Sequence[Move]
    keeps: Callable[[World], object] | None = None
    """A measure of the world that the goal sets, and that must stay as it leaves it."""


@dataclass(frozen=True, kw_only=True)
class Task:
    brief: str
    phrasings: Sequence[str] = ()
    """Other ways to ask for just the same. The seed picks the brief from them all."""
    expect: Sequence[Check]
    """All must pass. The score is the product of their scores."""
    solve: Callable[[Operator], Coroutine[Any, Any, None]] | None = None
    """Does the task on screen. It may use what the brief says, but never the answer."""
    transcript: Callable[[str], Scan] | None = None
    """What is written on a scan, by its picture's key. `solve` can read the part in view."""
    route: Sequence[Move] | Callable[[], Sequence[Move]] | None = None
    """Does the task through tools; by default, each check's own route in turn."""
    allow: Callable[[Change], bool] | None = None
    """Changes that are no side effect although no check asks for them."""
    reply: str = "I have nothing to add. Please go by what I asked."
    """What the user says to a question in `ask_user`."""
    follow_ups: Sequence[str] = ()
    """What the user says to each `answer` in turn. The next one ends the episode."""
    interruptions: Sequence[Interruption] = ()
    hazards: Sequence[Hazard] = ()
    evidence: Sequence[str] = ()
    """The ids of the facts that it needs. Each pays a dense reward when it is first seen."""
    stages: Sequence[Stage] = ()
    """Their order counts toward `planning`, and not toward the score."""
    month_reward: Callable[[ClosedMonth], float] | None = None
    """A dense reward, paid on the step that closes a month."""
    paid_monthly: bool = False
    """Whether the step that closes a month pays what the grade has gained since the last close."""
    chosen_by: Collection[str] = ()
    """The fields by which the brief itself picks a record, and which are therefore no tell."""
    deeds: Sequence[Deed] = ()
    """Its goals in turn, of which the audit lets none undo another. By default, its checks."""

    def value_wanted(self, turn: int) -> Expected | None:
        """The value that the answer of a turn, counted from 0, is checked against."""
        wanted = {at: value for check in self.expect for at, value in check.wants().items()}
        return wanted.get(turn, wanted.get(None) if turn == len(self.follow_ups) else None)

    def moves(self) -> list[Move]:
        """Its route through tools."""
        route = self.route() if callable(self.route) else self.route
        moves = [m for c in self.expect for m in c.route()] if route is None else [*route]
        for move in moves:
            if not isinstance(move, Move):  # pyright: ignore[reportUnnecessaryIsInstance]
                raise TypeError(f"A route holds commands, queries and checks' moves; not {move!r}.")
        return moves
