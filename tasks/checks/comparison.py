"""The comparison of the changes that a task wants with those that the agent made."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from functools import cached_property
from itertools import accumulate, chain, combinations, pairwise
from statistics import fmean
from typing import Any

from ...engines import Money, MoveGoal, World
from ...engines.brokerage.records import Watchlist
from ...engines.history.changes import changes_between
from ...engines.history.tables import Change
from ...engines.household.goals import by_priority
from ...engines.ledger import Entry
from ...engines.money import ZERO
from ...engines.requests import Command
from .base import Outcome, within

_REFERENCES = {
    "payee": "payee", "category": "category", "envelope": "category", "account": "account",
    "counter": "account",
}  # fmt: skip
"""The fields that hold another record's id, with that record's table."""


def folded(text: str) -> str:
    """Returns typed text without what a reader would not count: letter case and spacing."""
    return " ".join(text.casefold().split())


class _Contents:
    """Reads a world's records, with a new record's name in place of its id.

    An id is made from a name's first spelling, and so would outlast a slip that was corrected.
    """

    def __init__(self, start: World, end: World) -> None:
        old, new = (
            {"payee": w.household.payees, "category": w.household.categories,
             "account": w.ledger.accounts}
            for w in (start, end)
        )  # fmt: skip
        self._names = {
            (table, id): f"new {folded(records[id].name)}"
            for table, records in new.items()
            for id in records.keys() - old[table].keys()
        }

    def _reference(self, table: str, id: str) -> str:
        return self._names.get((table, id), id)

    def ranking(self, world: World) -> list[str]:
        return [self._reference("account", goal.id) for goal in by_priority(world)]

    def key(self, change: Change) -> str:
        if change.table != "assignment":
            return change.id
        month, category = change.id.split(":")
        return f"{month}:{self._reference('category', category)}"

    def value(self, record: Any, name: str) -> Any:
        value = getattr(record, name)
        if isinstance(record, Entry) and name == "parts":
            shares: dict[str, Money] = {}  # A split is the same in any order.
            for part in value:
                category = self._reference("category", part.category)
                shares[category] = shares.get(category, ZERO) + part.amount
            return shares
        if isinstance(record, Watchlist) and name == "symbols":
            return set(value)
        if not isinstance(value, str):
            return value
        if name in _REFERENCES:
            return self._reference(_REFERENCES[name], value)
        return folded(value) if name in ("name", "memo", "group") else value


def _edits_members(change: Change) -> bool:
    return change.table == "watchlist" and "symbols" in change.fields


def _is_try(wanted: Change, made: Change) -> bool:
    """Whether a change touches only what was to change, down to the members of a watchlist.

    Money that is taken out of an envelope, beyond any that was to be, was not to change.
    """
    if not made.fields <= wanted.fields or (made.after is None) != (wanted.after is None):
        return False
    if isinstance(made.after, Money):
        return made.after >= min(wanted.before, wanted.after)
    if _edits_members(made):
        old, new = {*wanted.before.symbols}, {*wanted.after.symbols}
        return old & new <= {*made.after.symbols} <= old | new
    return True


def _share_in_order(was: Sequence[str], wanted: Sequence[str], now: Sequence[str]) -> float:
    """Returns the share by which a list's pairs that are out of order have fallen."""
    pairs = {*combinations(wanted, 2)}
    were, are = (len(pairs - {*combinations(one, 2)}) for one in (was, now))
    return max(1 - are / were, 0) if were else float(not are)


def _reorders(change: Change) -> bool:
    return _edits_members(change) and {*change.before.symbols} == {*change.after.symbols}


def _ranks(change: Change) -> bool:
    return change.table == "goal" and (change.before is None or "priority" in change.fields)


class Comparison:
    """The changes that some commands would make, each set against the agent's to that record."""

    def __init__(
        self, base: World, commands: Sequence[Command], ignoring: Collection[str], outcome: Outcome
    ) -> None:
        self._commands, self._ignoring, self._outcome = commands, ignoring, outcome
        self.base, self.goal = base, base.after(*commands)
        self._ours = _Contents(outcome.start, self.goal)
        self._theirs = _Contents(outcome.start, outcome.end)
        self._made: dict[Change, list[Change]] = {}
        for wanted in changes_between(base, self.goal):
            self._made[wanted] = self._counterparts(wanted)
        self.wanted = list(self._made)
        self.missing = [wanted for wanted in self.wanted if not self._stands(wanted, wanted)]

    def tries(self) -> Iterator[Change]:
        """Yields the agent's changes that are no side effect.

        A wrong try is none, unless it stood overnight, whether or not it was then put right.
        """
        overnight, misranked = {*self._outcome.overnight}, self._misranked()
        for wanted, made in self._made.items():
            for change in (change for change in made if change not in misranked):
                is_fresh_try = change not in overnight and _is_try(wanted, change)
                if is_fresh_try or self._is_on_the_way(wanted, change):
                    yield change
        if any(wanted.table == "goal" and "priority" in wanted.fields for wanted in self.wanted):
            # To move one goal displaces others, which is harmless unless the work ends with it.
            ours, theirs = self.goal.household.goals, self._outcome.end.household.goals
            for change in (change for change in self._outcome.changes if change not in misranked):
                if (change.table, {*change.fields}) == ("goal", {"priority"}) and (
                    self.missing or ours.get(change.id) == theirs.get(change.id)
                ):
                    yield change

    def misfigured(self) -> dict[Change, Money]:
        """Returns the payments that are wrong only in amount, with how much of each was wanted."""
        taken, shares = {*chain(*self._made.values())}, dict[Change, Money]()
        for wanted in (one for one in self.wanted if one.moved and not self._made[one]):
            terms = self._compared(wanted) - {"amount", "parts"}
            filed = self._ours.value(wanted.after, "parts").keys()
            sent = [
                change
                for change in self._outcome.changes
                if change.moved and change not in taken and change not in shares
                if self._alike(wanted, change, terms)
                and self._theirs.value(change.after, "parts").keys() == filed
            ]
            shares |= within(sent, wanted.moved)
        return shares

    def _misranked(self) -> set[Change]:
        """Returns the moves of goals on each day that ended with them in a wrong order.

        An order is not wrong if it only has new goals at its end, if the commands pass through it,
        or if several moves are wanted and it is nearer than at the start.
        """
        days, wrong, earlier = self._outcome.days, set[Change](), 0
        if not days or not any(map(_ranks, self.wanted)):
            return wrong
        worlds = accumulate(self._commands, World.after, initial=self.base)
        orders = [*map(self._ours.ranking, worlds)]
        several = sum(isinstance(command, MoveGoal) for command in self._commands) > 1
        for day in days:
            now = _Contents(self._outcome.start, day.world).ranking(day.world)
            kept = [goal for goal in orders[0] if goal in now]
            is_nearer = several and _share_in_order(orders[0], orders[-1], now)
            if not (now[: len(kept)] == kept or now in orders or is_nearer):
                wrong.update(filter(_ranks, day.changes[earlier:]))
            earlier = len(day.changes)
        return wrong

    def share(self) -> float:
        """Returns the share of the commands whose effects stand.

        One that edits many records of a kind counts in part. Any other counts whole or not at all,
        since to move a bill's due date is not half of paying it.
        """
        only, *others = self.wanted
        if not others and _reorders(only):
            now = [only.before, *(change.after for change in self._made[only])][-1]
            return _share_in_order(
                only.before.symbols, only.after.symbols, now.symbols if now else ()
            )
        wanted = {_record(change): change for change in self.wanted}
        last = {_record(effect): effect for step in self._steps for effect in step}
        shares: list[float] = []
        for step in self._steps:
            lasting = [effect for effect in step if _record(effect) in wanted]
            # A record that several commands edit tells of the last, if the others have their own.
            if effects := [e for e in lasting if last[_record(e)] is e] or lasting:
                pairs = ((wanted[_record(effect)], effect) for effect in effects)
                stand = [w not in self.missing or self._has(w, effect) for w, effect in pairs]
                in_bulk = len({effect.table for effect in effects}) == 1
                shares.append(fmean(stand) if in_bulk else all(stand))
        return fmean(shares)

    @cached_property
    def _steps(self) -> list[list[Change]]:
        """What each command changes, in turn."""
        worlds = accumulate(self._commands, World.after, initial=self.base)
        return [changes_between(before, after) for before, after in pairwise(worlds)]

    def _stages(self, wanted: Change) -> Iterator[Change]:
        """Yields a wanted change, and the like for each state that its record passes through."""
        yield wanted
        for effect in chain(*self._steps) if self._commands[1:] else ():
            if _record(effect) == _record(wanted):
                yield replace(wanted, after=effect.after)

    def _counterparts(self, wanted: Change) -> list[Change]:
        """Returns the agent's changes to the record, which if new is known by its contents."""
        table = [change for change in self._outcome.changes if change.table == wanted.table]
        key = self._ours.key(wanted)
        if wanted.before is None and hasattr(wanted.after, "id"):
            taken = {_record(change) for made in self._made.values() for change in made}
            new = {c.id for c in table if c.before is None and _record(c) not in taken}
            free = [change for change in table if change.id in new]
            stages = self._stages(wanted) if free else ()
            alike = (c.id for stage in stages for c in free if self._alike(stage, c))
            key = next(chain(alike, (c.id for c in free if self._is_begun(wanted, c))), None)
        return [change for change in table if self._theirs.key(change) == key]

    def _stands(self, wanted: Change, stage: Change) -> bool:
        return any(self._alike(stage, last) for last in self._made[wanted][-1:])

    def _has(self, wanted: Change, effect: Change) -> bool:
        """Whether the agent has left a record with one command's effect on it."""
        if not _edits_members(effect) or not (made := self._made[wanted]):
            return self._stands(wanted, replace(wanted, after=effect.after))
        moved = {*effect.before.symbols} ^ {*effect.after.symbols}
        now = made[-1].after.symbols if made[-1].after else effect.before.symbols
        return bool(moved) and moved.isdisjoint({*now} ^ {*effect.after.symbols})

    def _is_on_the_way(self, wanted: Change, made: Change) -> bool:
        """Whether a change is part of the work, so that it may stand overnight."""
        if wanted.before is not None and not _is_try(wanted, made):
            return False
        if isinstance(wanted.before, Money):
            low, high = sorted((wanted.before, wanted.after))
            return low <= made.after <= high
        stages = (self._alike(stage, made, made.fields) for stage in self._stages(wanted))
        if wanted.before and _reorders(wanted) and _edits_members(made):
            lists = wanted.before.symbols, wanted.after.symbols, made.after.symbols
            is_nearer = bool(self._commands[1:] and _share_in_order(*lists))
            return is_nearer or made.after.symbols == wanted.before.symbols or any(stages)
        return _edits_members(made) or any(stages) or self._is_begun(wanted, made)

    def _is_begun(self, wanted: Change, made: Change) -> bool:
        """Whether a new record is right but for its rank, and for fields that are still blank."""
        if wanted.before is not None or not is_dataclass(made.after):
            return False
        filled = {f.name for f in fields(made.after) if not _is_blank(getattr(made.after, f.name))}
        filled |= made.fields  # What was rubbed out is not still blank.
        return self._alike(wanted, made, filled & self._compared(wanted) - {"priority"})

    def _compared(self, new: Change) -> set[str]:
        """Returns the fields that a new record is known by.

        Sent money may be of any day, and have any memo if none is wanted.
        """
        drawn = {"id", "number" if new.table == "account" else ""}
        if new.moved:
            drawn |= {"date", "" if any(getattr(c, "memo", "") for c in self._commands) else "memo"}
        return {field.name for field in fields(new.after)}.difference(drawn, self._ignoring)

    def _alike(self, wanted: Change, made: Change, only: Collection[str] = ()) -> bool:
        if wanted.after is None or made.after is None or not is_dataclass(wanted.after):
            return wanted.after == made.after
        names = wanted.fields or self._compared(wanted)
        ours, theirs = self._ours.value, self._theirs.value
        return all(
            # Where the letter case or the order is all that was to change, it counts.
            getattr(wanted.after, name) == getattr(made.after, name)
            if wanted.fields and ours(wanted.before, name) == ours(wanted.after, name)
            else ours(wanted.after, name) == theirs(made.after, name)
            for name in only or names
        )


def _is_blank(value: Any) -> bool:
    """Whether a field has yet to be filled in. A switch that is off is set, and time acts on it."""
    return not value and value is not False


def _record(change: Change) -> tuple[str, str]:
    return change.table, change.id
