"""The check that no goal of a task undoes an earlier one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from ...engines import Command, Money, Refusal, World
from ...engines.history.changes import changes_between
from ...engines.history.tables import Change
from ...engines.household.clock import ClockCommand
from ...tasks.composing.builder import commands_in
from ...tasks.task import Deed
from .offline import OfflineTask


class _Done(NamedTuple):
    number: int
    deed: Deed
    changes: list[Change]
    began: World
    world: World


def undoing_faults(offline: OfflineTask) -> Iterator[str]:
    task, done = offline.task, list[_Done]()
    deeds = task.deeds or [Deed(check.route()) for check in task.expect]
    with suppress(Refusal):  # A check's own route may need what only the task's has.
        for number, deed in enumerate(deeds if deeds[1:] else (), 1):
            done.append(_do(number, deed, done[-1].world if done else offline.world))
    for first, later in combinations(done, 2):
        alone = list[Change]()
        with suppress(Refusal):
            alone = _do(later.number, later.deed, first.began).changes
        undone = [(a, b) for a in first.changes for b in later.changes if _undoes(a, b, alone)]
        for a, b in undone[:1]:
            yield f"Goal {later.number} undoes goal {first.number}: {a.text}; then {b.text}."
    for first in done[:-1]:
        for what, was, now in _promises(offline, first, done[-1].world):
            if was != now:
                yield f"A later goal undoes goal {first.number}: {what} at {was}, not {now}."
    for last in done[-1:] if not task.deeds else ():
        yield from _joined_naively(offline, last)


def _do(number: int, deed: Deed, world: World) -> _Done:
    changes, began = list[Change](), world
    for command in commands_in(deed.moves):
        before, world = world, world.after(command)
        if not isinstance(command, ClockCommand):
            changes += changes_between(before, world)
    return _Done(number, deed, changes, began, world)


def _undoes(first: Change, later: Change, alone: Sequence[Change]) -> bool:
    """Whether money or shares go back the way they came, or an edit comes to nothing.

    `alone` is what the later goal would have changed without the first.
    """
    if first.moved and later.moved:
        way, back = first.after, later.after
        return (way.account, way.counter) == (back.counter, back.account)
    if first.table == later.table == "order" and first.before is later.before is None:
        opposed = first.after.symbol == later.after.symbol and first.after.side != later.after.side
        return opposed and bool(later.after.filled)  # A standing order may only protect it.
    if (first.table, first.id) != (later.table, later.id):
        return False
    if later.after is None or later.table == "order":
        return True
    # It ends as it began, or as it would have without the first goal.
    same = (one.after for one in alone if (one.table, one.id) == (first.table, first.id))
    moot = [record for record in (first.before, *same) if record is not None]
    if not later.fields:
        return later.after in moot
    edited = first.fields & later.fields
    return any(getattr(later.after, name) == getattr(one, name) for name in edited for one in moot)


def _promises(
    offline: OfflineTask, done: _Done, end: World
) -> Iterator[tuple[str, object, object]]:
    """Yields what a goal was to leave, as it left it and as it ends."""
    if keeps := done.deed.keeps:
        yield "what it sets was", keeps(done.world), keeps(end)
    else:
        for id in _stated_balances(offline, done.deed, done.world):
            name = end.ledger.accounts[id].name
            yield f"it left {name}", done.world.ledger.balance(id), end.ledger.balance(id)


def _joined_naively(offline: OfflineTask, last: _Done) -> Iterator[str]:
    """Yields a fault where the last goal was worked out as if the earlier ones were not there."""
    with suppress(Refusal):
        alone = _do(last.number, last.deed, offline.world)
        for what, was, now in _promises(offline, alone, last.world):
            if was != now:
                yield f"Goal {last.number} is undone: alone {what} at {was}, not {now}."


def _stated_balances(offline: OfflineTask, deed: Deed, world: World) -> Iterator[str]:
    """Yields the accounts that a goal brings to an amount which the brief states."""
    sent = _amounts(commands_in(offline.route))
    for id in offline.world.ledger.accounts.keys() & world.ledger.accounts.keys():
        balance = world.ledger.balance(id)
        moved = balance != offline.world.ledger.balance(id) and commands_in(deed.moves)
        if moved and abs(balance) not in sent and str(abs(balance)) in offline.task.brief:
            yield id


def _amounts(commands: Sequence[Command]) -> set[Money]:
    return {value for command in commands for _, value in command if isinstance(value, Money)}
