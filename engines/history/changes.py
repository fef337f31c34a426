"""What differs between two states of a world, record by record and in words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..apps.registry import engines_in
from ..world import World
from .tables import Change, Table


def _tables(world: World) -> dict[str, Table]:
    return {table.name: table for engine in engines_in(world) for table in engine.tables}


def changes_between(start: World, end: World) -> list[Change]:
    """Returns the changes to the graded tables of a world's apps.

    A record that was deleted and entered again is the same record, under its first id.
    """
    changes: list[Change] = []
    for table in _tables(start).values():
        old, new = table.records(start), table.records(end)
        if old == new:
            continue
        heirs = _heirs(table, old, new)
        for id in {**old, **new}:
            before, after = old.get(id), new.get(id)
            if id in heirs:
                after = replace(new[heirs[id]], id=id)
                same = table.contents(before) == table.contents(after)
            else:
                same = before is after or id in heirs.values() or before == after
            if not (same or table.is_incidental(before, after)):
                changes.append(table.change(start, end, id, before, after))
    return changes


def edits_to_sent(before: World, sent: World, end: World) -> list[Change]:
    """Returns the edits since, but for memos, to the entries and payees that a payment added."""
    changes: list[Change] = []
    for table in map(_tables(sent).__getitem__, ("transaction", "payee")):
        added, now = table.records(sent), table.records(end)
        for id in sorted(added.keys() - table.records(before).keys()):
            if added[id] != now.get(id) and not table.is_incidental(added[id], now.get(id)):
                changes.append(table.change(sent, end, id, added[id], now.get(id)))
    return [change for change in changes if change.fields - {"memo"} or not change.after]


def entered_again(start: World, end: World) -> dict[tuple[str, str], str]:
    """Returns the former id of each record that was made again, by its table and its new id."""
    return {
        (table.name, heir): id
        for table in _tables(start).values()
        for id, heir in _heirs(table, table.records(start), table.records(end)).items()
    }


def _heirs(table: Table, old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, str]:
    """Returns the new id of each record that was deleted or canceled, and made again.

    Those that are as they were pair off first, and then those with the same identity.
    """
    heirs: dict[str, str] = {}
    added = [id for id in new if id not in old and hasattr(new[id], "id")]
    gone = [id for id in old if table.is_gone(old[id], new.get(id))] if added else []
    for mark in (table.contents, table.identity):
        for id in gone:
            was = None if id in heirs else mark(old[id])
            if was and (twin := next((one for one in added if mark(new[one]) == was), None)):
                heirs[id] = twin
                added.remove(twin)
    return heirs


def terms_of(change: Change, world: World) -> str:
    """Returns what a change's text leaves out, such as a new record's fields."""
    return ", ".join(_tables(world)[change.table].terms(world, change))


def in_brief(changes: Sequence[Change], world: World) -> list[str]:
    """Returns the changes' texts, with one for all that edit the same fields of many records."""
    texts: list[str] = []
    for name, edited in dict.fromkeys((change.table, change.fields) for change in changes):
        alike = [change for change in changes if (change.table, change.fields) == (name, edited)]
        table, edits = _tables(world)[name], list[str]()
        if len(alike) <= 3 or not edited:
            terms = (terms_of(change, world) for change in alike)
            texts += [c.text + (t and f" ({t})") for c, t in zip(alike, terms, strict=True)]
            continue
        for field in sorted(edited):
            first, *others = {table.shown(world, getattr(c.after, field)) for c in alike}
            edits.append(table.label(field) + ("" if others else f" to {first}"))
        texts.append(f"Changed {len(alike)} {name} records: {', '.join(edits)}")
    return texts
