"""The budgeting app's engine. Dismissing an alert counts as reading, and is not graded."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date
from typing import Any, ClassVar

from ..brokerage.books import ENVELOPE, GROUP
from ..brokerage.records import CASH, HOLDINGS
from ..dates import Month, written
from ..history.tables import Change, Table
from ..household.register import other_party
from ..ledger import Part
from ..money import ZERO
from ..requests import requests_in
from ..world import World
from .registry import register_engine


class _Records(Table):
    """A table whose new records are told by the fields in `terms`."""

    labels: ClassVar = {"carry": "rollover"}

    def __init__(
        self, name: str, records: Callable[[World], Mapping[str, Any]], *terms: str
    ) -> None:
        super().__init__(name, records)
        self._terms = terms

    def noun(self, world: World, id: str, record: Any) -> str:
        if self.name == "bill":
            return f"the bill from {world.household.payees[record.payee].name}"
        named = world.ledger.accounts[id] if self.name in ("debt", "goal") else record
        return f"the {self.name} {named.name}"

    def terms(self, world: World, change: Change) -> list[str]:
        named = {"category": world.household.categories, "account": world.ledger.accounts}
        new = {} if change.before else {name: getattr(change.after, name) for name in self._terms}
        return [
            f"{name} {named[name][value].name if name in named else self.shown(world, value)}"
            for name, value in new.items()
        ]

    def identity(self, record: Any) -> str | None:
        return record.payee if self.name == "bill" else None

    def is_incidental(self, before: Any, after: Any) -> bool:
        return before is None and (
            self.name == "payee"  # Merely typing a name adds one.
            or (self.name == "account" and after.kind == "brokerage")
            or (self.name == "category" and (after.name, after.group) == (ENVELOPE, GROUP))
        )


class _Transactions(Table):
    labels: ClassVar = {"parts": "category", "counter_status": "status"}

    def noun(self, world: World, id: str, record: Any) -> str:
        party = other_party(world, record, record.account)
        return f"the transaction of {written(record.date)} ({party}, {world.show(record.amount)})"

    def shown(self, world: World, value: Any) -> str:
        match value:
            case [Part(), *_]:
                return " + ".join(world.household.categories[part.category].name for part in value)
            case _:
                return super().shown(world, value)

    def terms(self, world: World, change: Change) -> list[str]:
        entry, names, new = change.after, world.household.categories, change.before is None
        if not entry or change.moved or not (new or entry.parts[1:]):
            return []
        parts = [f"{world.show(p.amount)} in {names[p.category].name}" for p in entry.parts]
        return parts + [f"memo {entry.memo!r}"] * bool(entry.memo and new)

    def is_incidental(self, before: Any, after: Any) -> bool:
        """A trade's entries are told by its order."""
        return before is None and bool(
            HOLDINGS in (after.account, after.counter) or (after.account == CASH and after.payee)
        )

    def change(self, start: World, end: World, id: str, before: Any, after: Any) -> Change:
        if before is not None or not after.is_sent:
            return super().change(start, end, id, before, after)
        accounts, verb = end.ledger.accounts, "Transferred" if after.kind == "transfer" else "Paid"
        target = accounts[after.counter] if after.counter else end.household.payees[after.payee]
        way = f"from {accounts[after.account].name} to {target.name}"
        text = f"{verb} {end.show(-after.amount)} {way}"
        return Change(self.name, id, None, after, frozenset(), text)


class _Amounts(Table):
    """A table of amounts, in which one that is missing is zero."""

    def noun(self, world: World, id: str, record: Any) -> str:
        month, _, category = id.partition(":")
        if not category:
            return f"the income held in {Month(month).name}"
        name = world.household.categories[category].name
        return f"the amount assigned to {name} in {Month(month).name}"

    def change(self, start: World, end: World, id: str, before: Any, after: Any) -> Change:
        named_in = end if before is None else start
        return super().change(named_in, end, id, before or ZERO, after or ZERO)


class _Requests(Table):
    def noun(self, world: World, id: str, record: Any) -> str:
        number = world.payables.invoices[record.invoice].number
        terms = f"{world.show(record.amount)} to {record.payee}, account {record.remit_to}"
        return f"the payment of invoice {number} ({terms})"

    def terms(self, world: World, change: Change) -> list[str]:
        return []

    def is_incidental(self, before: Any, after: Any) -> bool:
        """An approved request is told by its payment."""
        return bool(after and (after.entry or (before is None and after.status == "withdrawn")))

    def is_gone(self, before: Any, after: Any) -> bool:
        return after is None or (before.status, after.status) == ("pending", "withdrawn")

    def contents(self, record: Any) -> Any:
        return replace(record, id="", prepared_on=date.min)

    def change(self, start: World, end: World, id: str, before: Any, after: Any) -> Change:
        change = super().change(start, end, id, before, after)
        if not after:
            return change
        verb = {"pending": "Prepared", "rejected": "Rejected", "withdrawn": "Withdrew"}
        text = f"{verb[after.status]} {self.noun(end, id, after)}"
        return replace(change, fields=frozenset(["status"] if before else []), text=text)


_BILL = "amount", "frequency", "due", "category", "account", "autopay"
ENGINE = register_engine(
    "budget",
    requests=requests_in("household", "payables", "calculator"),
    tables=[
        _Transactions("transaction", lambda world: world.ledger.entries),
        _Records("account", lambda world: world.ledger.accounts),
        _Records("category", lambda world: world.household.categories, "group", "plan"),
        _Records("payee", lambda world: world.household.payees),
        _Records("bill", lambda world: world.household.bills, *_BILL),
        _Records("debt", lambda world: world.household.debts),
        _Records("goal", lambda world: world.household.goals, "target", "due", "priority"),
        _Amounts("assignment", lambda world: world.household.assigned),
        _Amounts("hold", lambda world: world.household.held),
        _Requests("request", lambda world: world.payables.requests),
    ],
)
