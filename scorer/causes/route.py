"""An agent's commands, set against the task's route through tools.

A command that differs from the route's may be as right, so each is tried in the route's place.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...engines import World
from ...engines.household.clock import ClockCommand
from ...engines.requests import Command
from ...tasks import Task
from ...tasks.checks.base import Move, as_action
from ...trajectories.trajectory import MOST_STEPS
from ..state import EpisodeState, StepInProgress

MOST_TRIALS = 60
"""The limit on plays of a changed route, for one episode."""
_VALUES = {"body", "group", "memo", "name", "range", "reason", "remit_to", "subject", "thesis"}
"""The fields of text that name no record."""


class Sent(NamedTuple):
    step: int
    command: Command


class Mismatch(NamedTuple):
    """A command, the route's nearest of its kind, and the fields that are at fault."""

    sent: Sent
    right: Command
    fields: list[str]

    @property
    def records(self) -> list[str]:
        """Those of the fields that name a record, as against giving a value."""
        return [field for field in self.fields if _names_a_record(self.right, field)]


class Route:
    def __init__(self, task: Task, start: World, sent: Sequence[Sent]) -> None:
        self._task, self._start, self._trials = task, start, 0
        self.moves: list[Move] = []
        with suppress(Exception):  # A user's broken route must not cost an episode its result.
            self.moves = task.moves()
        self.is_plan = any(check.leeway == "plan" for check in task.expect)
        """Whether many plans would do, so that the route is only one of them."""
        self.commands = {
            place: move
            for place, move in enumerate(self.moves)
            if isinstance(move, Command) and not isinstance(move, ClockCommand)
        }
        self.outstanding = dict(self.commands)
        """The route's commands that the agent sent nothing as good as, by their place."""
        self._done_at: dict[int, int] = {}
        unlike = [one for one in sent if not self._takes_equal(one)]
        self.unmatched = [one for one in unlike if not self._takes_as_good(one)]
        self._take_together()

    def mismatches(self) -> Iterator[Mismatch]:
        """Yields the wrong tries that were not put right. Part of the work is no wrong try."""
        for one in self.unmatched:
            place = _nearest(one.command, self.outstanding | self.commands)
            if place is None or self._done_at.get(place, -1) > one.step:
                continue
            if not self._passes(place, self.moves[place], one.command):
                yield self._mismatch(one, place)

    def nearest(self, one: Sent) -> Mismatch | None:
        """Sets a command against the route's nearest, if that has any of its kind."""
        place = _nearest(one.command, self.commands)
        return None if place is None else self._mismatch(one, place)

    def in_place_of(self, command: Command) -> Command | None:
        """Returns a command of another kind that is still wanted for the same record."""
        for field in record_fields(command)[:1]:
            for right in self.outstanding.values():
                same = getattr(right, field, None) == getattr(command, field)
                if same and type(right) is not type(command):
                    return right
        return None

    def _mismatch(self, one: Sent, place: int) -> Mismatch:
        right = self.commands[place]
        fields = _differing(one.command, right)
        at_fault = [
            field
            for field in fields
            if not self._passes(
                place, right.model_copy(update={field: getattr(one.command, field)})
            )
        ]
        return Mismatch(one, right, at_fault or fields)

    def _takes_equal(self, one: Sent) -> bool:
        place = next((at for at, right in self.outstanding.items() if right == one.command), None)
        return place is not None and self._take(place, one)

    def _takes_as_good(self, one: Sent) -> bool:
        place = _nearest(one.command, self.outstanding)
        return place is not None and self._passes(place, one.command) and self._take(place, one)

    def _take(self, place: int, one: Sent) -> bool:
        del self.outstanding[place]
        self._done_at[place] = one.step
        return True

    def _take_together(self) -> None:
        """Matches several commands that do the work of the route's, as instalments do."""
        for kind in dict.fromkeys(map(type, self.outstanding.values())):
            own = [one for one in self.unmatched if type(one.command) is kind]
            first, *rest = (at for at, right in self.outstanding.items() if type(right) is kind)
            if own[1:] and self._passes(first, *(one.command for one in own), without=rest):
                self.unmatched = [one for one in self.unmatched if one not in own]
                for place in (first, *rest):
                    self._take(place, own[-1])

    def _passes(self, place: int, *instead: Move, without: Sequence[int] = ()) -> bool:
        """Whether the route succeeds with other moves in one place."""
        self._trials += 1
        if self.is_plan or self._trials > MOST_TRIALS:
            return False
        later = [move for at, move in enumerate(self.moves) if at > place and at not in without]
        state = EpisodeState(self._task, self._start, MOST_STEPS)
        with suppress(Exception):  # No episode may have led a user's check to such a world.
            for move in (*self.moves[:place], *instead, *later):
                list(state.act([as_action(move)], step := StepInProgress()))
                if step.error and isinstance(move, Command):
                    return False
                if step.error:  # A query named something after the route's own wording.
                    step.seen += self._task.evidence
                state.conclude(step)
            return state.grade().success
        return False


def record_fields(command: Command) -> list[str]:
    return [field for field, _ in command if _names_a_record(command, field)]


def _names_a_record(command: Command, field: str) -> bool:
    ids: list[object] = [str, str | None, list[str]]
    return type(command).model_fields[field].annotation in ids and field not in _VALUES


def _differing(command: Command, right: Command) -> list[str]:
    return [name for name, value in command if value != getattr(right, name)]


def _nearest(command: Command, among: dict[int, Command]) -> int | None:
    """Returns the place of the command of its kind that differs least, in its values first.

    An amount that is just right for another record is seldom chance.
    """

    def distance(place: int) -> tuple[int, int]:
        fields = _differing(command, among[place])
        return len(fields), sum(not _names_a_record(command, field) for field in fields)

    alike = [place for place, right in among.items() if type(right) is type(command)]
    return min(alike, key=distance, default=None)
