"""A table of records whose changes are graded, and the words for such a change."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from datetime import date
from functools import partial
from typing import Any, ClassVar, cast

from pydantic.alias_generators import to_snake

from ..dates import written
from ..money import ZERO, Money
from ..tables import Tables
from ..world import World


@dataclass(frozen=True, eq=False)
class Change:
    """One record added (`before` is None), removed (`after` is None) or edited."""

    table: str
    id: str
    before: Any
    after: Any
    fields: frozenset[str]
    """The fields of an edited record that differ."""
    text: str
    traded: Money = ZERO
    """What a new order has bought or sold, whether at once or on a later day."""
    heirs: tuple[str, ...] = ()
    """The ids under which a new order was canceled and placed again on later days."""

    @property
    def moved(self) -> Money:
        """The money that this change sent. Bookkeeping sends none."""
        if self.table == "transaction" and self.before is None and self.after.is_sent:
            return -self.after.amount
        return ZERO


class Table:
    """One kind of record. A subclass words its changes in its own way."""

    labels: ClassVar[Mapping[str, str]] = {}
    """The words for the fields that do not go by their names."""

    def __init__(self, name: str, records: Callable[[World], Mapping[str, Any]]) -> None:
        self.name, self.records = name, records

    def noun(self, world: World, id: str, record: Any) -> str:
        """Returns what a person would call a record."""
        if not is_dataclass(record):
            return f"{self.name.partition('.')[2].replace('_', ' ')} {id}".strip()
        kind = to_snake(type(record).__name__).replace("_", " ") if "." in self.name else self.name
        return f"the {kind} {getattr(record, 'name', id)}"

    def shown(self, world: World, value: Any) -> str:
        """Returns a field's value in words."""
        match value:
            case Money():
                return world.show(value)
            case date():
                return written(value)
            case bool():
                return "on" if value else "off"
            case [_, *_]:
                return " ".join(self.shown(world, item) for item in cast("list[Any]", value))
            case _:
                return str(value or "none")

    def label(self, field: str) -> str:
        return self.labels.get(field, field.replace("_", " ") if "." in self.name else field)

    def terms(self, world: World, change: Change) -> list[str]:
        """Returns what a change's text leaves out, which by default is a new record's fields."""
        if change.before is not None or not is_dataclass(new := change.after):
            return []
        names = (field.name for field in fields(new) if field.name not in ("id", "name"))
        return [f"{self.label(name)} {self.shown(world, getattr(new, name))}" for name in names]

    def is_incidental(self, before: Any, after: Any) -> bool:
        """Whether a change only follows from another, or came to nothing."""
        return False

    def is_gone(self, before: Any, after: Any) -> bool:
        return after is None

    def contents(self, record: Any) -> Any:
        """Returns what makes a record the same as one that was deleted."""
        return replace(record, id="")

    def identity(self, record: Any) -> str | None:
        """Returns what makes a new record an edit of one that was deleted, if anything does."""
        return None

    def change(self, start: World, end: World, id: str, before: Any, after: Any) -> Change:
        noun, edited = self.noun(*((end, id, after) if before is None else (start, id, before))), []

        def edit(old: Any, new: Any) -> str:
            return f"from {self.shown(start, old)} to {self.shown(end, new)}"

        if before is None or after is None:
            text = f"{'Added' if before is None else 'Deleted'} {noun}"
        elif not is_dataclass(before):
            text = f"Changed {noun} {edit(before, after)}"
        else:
            pairs = {
                f.name: (getattr(before, f.name), getattr(after, f.name)) for f in fields(before)
            }
            edited = [name for name, (old, new) in pairs.items() if old != new]
            edits = (f"{self.label(name)} {edit(*pairs[name])}" for name in edited)
            text = f"Changed {noun}: {', '.join(edits)}"
        return Change(self.name, id, before, after, frozenset(edited), text)


def tables_of(app: str, state: Any, ungraded: Collection[str]) -> list[Table]:
    """Returns a table `<app>.<field>` for each graded field of an app's state."""
    names = [field.name for field in fields(state)] if state else []
    if unknown := sorted({*ungraded} - {*names}):
        raise ValueError(f"The state of {app} has no field {unknown[0]!r} to leave ungraded.")
    graded = (name for name in names if name not in ungraded)
    return [Table(f"{app}.{name}", partial(_records, state, name)) for name in graded]


def _records(state: type[Tables], field: str, world: World) -> Mapping[str, Any]:
    """Returns a field's records. One that holds a single value has it under an empty id."""
    held = getattr(world.state(state), field)
    return cast("dict[str, Any]", held) if isinstance(held, dict) else {"": held}
