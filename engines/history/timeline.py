"""A world followed through its journal, keeping apart what commands did and what time did."""

from copy import copy
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain
from typing import NamedTuple

from ..household.clock import ClockCommand, CloseMonth
from ..money import total
from ..requests import Command
from ..sending import Sending
from ..world import World
from .changes import changes_between, edits_to_sent, entered_again
from .tables import Change


@dataclass(frozen=True)
class ClosedMonth:
    opened: World
    """The world as the month began, or as the episode did."""
    closed: World
    """The world on the first day of the next month."""


class Moment(NamedTuple):
    """The world at some point, and what the commands had changed by then."""

    world: World
    changes: list[Change]


class Logged(NamedTuple):
    """A command, and the time at which it was sent."""

    at: datetime
    command: Command


class Timeline:
    def __init__(self, start: World) -> None:
        self.start = self.world = start
        self.months: list[ClosedMonth] = []
        self.days: list[Moment] = []
        """The end of each past day, or stretch between arrivals, in which a command did work."""
        self.log: list[Logged] = []
        """Every command that was not for the clock."""
        self._day_began = self._month_began = start
        self._earlier_days: list[Change] = []
        self._first_ids: dict[tuple[str, str], str] = {}
        """The first id of each record that a past day made again, by its table and present id."""
        self._sent: tuple[tuple[World, World], ...] = ()
        """The world before and after each of the day's payments."""
        self._edited = 0
        """The number of those that another kind of command has followed."""

    def __deepcopy__(self, _memo: object) -> "Timeline":
        """Shares the worlds and the changes, which are never altered."""
        twin = copy(self)
        twin.months, twin.days, twin.log = [*self.months], [*self.days], [*self.log]
        twin._earlier_days = [*self._earlier_days]
        return twin

    def apply(self, command: Command) -> str:
        """Applies a command to a copy of the world, so that those handed out before stay valid."""
        before, after = self.world, self.world.copy()
        receipt = command.apply(after)
        self.world = after
        if not isinstance(command, ClockCommand):
            self.log.append(Logged(before.now, command))
            if isinstance(command, Sending):
                self._sent += ((before, after),)
            else:
                self._edited = len(self._sent)
        elif after.today != before.today or after.shift is not before.shift:  # Something arrived.
            if made := self._changed_today(before):
                self._earlier_days += made
                self.days.append(Moment(before, [*self._earlier_days]))
            if self.log and self.log[-1].at >= self._day_began.now:
                self._follow_ids(before, made)
            self._day_began, self._sent, self._edited = after, (), 0
        if isinstance(command, CloseMonth):
            text = f"Closed {before.month.name}"
            self._earlier_days.append(Change("month", before.month, None, None, frozenset(), text))
        if after.month != before.month:
            self.months.append(ClosedMonth(self._month_began, after))
            self._month_began = after
        return receipt

    def changes(self) -> list[Change]:
        """What the commands changed.

        An edit undone the same day leaves no trace. One that stood while a day passed does, since
        time may have acted on it. Sent money always does, since its entry cannot be deleted.
        """
        return [
            self._with_fills(c) if c.table == "order" and not c.before else c
            for c in self._earlier_days + self._changed_today(self.world)
        ]

    def _with_fills(self, placing: Change) -> Change:
        again = self._first_ids.items()
        heirs = tuple(id for (table, id), first in again if (table, first) == ("order", placing.id))
        traded = total(self.world.brokerage.orders[id].value for id in (placing.id, *heirs))
        return replace(placing, traded=traded, heirs=heirs)

    def _changed_today(self, end: World) -> list[Change]:
        """An edit to the day's own payment is a change apart, or its check would excuse it."""
        edits = (edits_to_sent(*worlds, end) for worlds in self._sent[: self._edited])
        made = changes_between(self._day_began, end) + list(chain(*edits))
        return [
            replace(c, id=first)
            if c.before and (first := self._first_ids.get((c.table, c.id)))
            else c
            for c in made
        ]

    def _follow_ids(self, end: World, made: list[Change]) -> None:
        """Notes the day's records that were made again, so that later changes are to the first."""
        known, added = self._first_ids, {(c.table, c.id) for c in made if c.before is None}
        self._first_ids = {key: id for key, id in known.items() if key not in added} | {
            (table, heir): known.get((table, id), id)
            for (table, heir), id in entered_again(self._day_began, end).items()
        }
