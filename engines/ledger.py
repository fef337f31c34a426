"""The double-entry ledger: every entry takes from one party exactly what it gives the other."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from .dates import Month
from .money import ZERO, Money, total
from .tables import Tables

AccountKind = Literal["checking", "savings", "card", "loan", "brokerage"]
Status = Literal["uncleared", "cleared", "reconciled"]
EntryKind = Literal[
    "opening", "bank", "manual", "adjustment", "transfer", "payment", "bill", "interest", "fee",
    "overdraft", "late",
]  # fmt: skip
Cause = Literal["command", "time"]


@dataclass(frozen=True, slots=True)
class Account:
    id: str
    name: str
    kind: AccountKind
    bank: str = ""
    number: str = ""
    envelope: str | None = None
    """The category charged when money leaves the budget for this account; None on budget."""

    @property
    def on_budget(self) -> bool:
        return self.envelope is None

    @property
    def holds_cash(self) -> bool:
        return self.kind in ("checking", "savings")

    @property
    def is_debt(self) -> bool:
        return self.kind in ("card", "loan")


@dataclass(frozen=True, slots=True)
class Part:
    category: str
    amount: Money


@dataclass(frozen=True, slots=True)
class Entry:
    """A transaction: `amount` goes into `account` and comes out of `payee` or `counter`."""

    id: str
    date: date
    account: str
    amount: Money
    kind: EntryKind
    cause: Cause
    payee: str | None = None
    counter: str | None = None
    """The household's other account, for a transfer or a payment."""
    parts: tuple[Part, ...] = ()
    """The categories; they sum to `amount`. Empty when money stays on one side of the budget."""
    memo: str = ""
    status: Status = "cleared"
    counter_status: Status = "cleared"

    @property
    def is_sent(self) -> bool:
        """Whether it sent money, as against only recording some."""
        return self.kind in ("transfer", "payment", "bill")

    def into(self, account: str) -> Money:
        return self.amount if account == self.account else -self.amount

    def status_in(self, account: str) -> Status:
        return self.status if account == self.account else self.counter_status


@dataclass
class Ledger(Tables):
    accounts: dict[str, Account] = field(default_factory=dict[str, Account])
    entries: dict[str, Entry] = field(default_factory=dict[str, Entry])
    issued: int = 0
    """How many entry ids were ever given out; a deleted entry's id is not used again."""

    def __post_init__(self) -> None:
        self._balances: dict[str, int] = {}
        self._activity: dict[tuple[Month, str], int] = {}
        for entry in self.entries.values():
            self._count(entry, 1)

    def post(
        self,
        on: date,
        account: str,
        amount: Money,
        *,
        payee: str,
        category: str,
        kind: EntryKind = "bank",
        cause: Cause = "time",
        memo: str = "",
        status: Status = "cleared",
    ) -> Entry:
        """Record money received from a payee, or paid to one if `amount` is negative."""
        parts = (Part(category, amount),)
        entry = Entry(
            self._id(), on, account, amount, kind, cause, payee, None, parts, memo, status
        )
        return self.put(entry)

    def move(
        self, on: date, amount: Money, source: str, target: str, *, cause: Cause, memo: str = ""
    ) -> Entry:
        """Record money moved between two of the household's accounts."""
        giver, taker = self.accounts[source], self.accounts[target]
        envelope = giver.envelope or taker.envelope
        crosses = giver.on_budget != taker.on_budget
        parts = (Part(envelope, -amount),) if envelope and crosses else ()
        kind = "payment" if taker.is_debt else "transfer"
        return self.put(
            Entry(self._id(), on, source, -amount, kind, cause, None, target, parts, memo)
        )

    def put(self, entry: Entry) -> Entry:
        """Add an entry, or replace the one with its id."""
        if entry.id in self.entries:
            self._count(self.entries[entry.id], -1)
        self.entries[entry.id] = entry
        self._count(entry, 1)
        return entry

    def remove(self, entry: Entry) -> None:
        self._count(self.entries.pop(entry.id), -1)

    def balance(self, account: str) -> Money:
        return Money(self._balances.get(account, 0))

    def owed(self, account: str) -> Money:
        return max(-self.balance(account), ZERO)

    def cleared_balance(self, account: str) -> Money:
        return total(
            entry.into(account)
            for entry in self.touching(account)
            if entry.status_in(account) != "uncleared"
        )

    def net_worth(self) -> Money:
        return Money(sum(self._balances.values()))

    def activity(self, month: Month, category: str) -> int:
        """The cents that a month's entries put into an envelope; spending is negative."""
        return self._activity.get((month, category), 0)

    def touching(self, account: str) -> Iterator[Entry]:
        return (e for e in self.entries.values() if e.account == account or e.counter == account)

    def _id(self) -> str:
        self.issued += 1
        return f"t{self.issued}"

    def _count(self, entry: Entry, sign: int) -> None:
        balances, cents = self._balances, sign * int(entry.amount)
        balances[entry.account] = balances.get(entry.account, 0) + cents
        if entry.counter:
            balances[entry.counter] = balances.get(entry.counter, 0) - cents
        if not self.accounts[entry.account].on_budget:
            if not entry.counter:
                return
            sign = -sign  # The budget's side of this move is the counter account.
        month = Month.of(entry.date)
        for part in entry.parts:
            key = month, part.category
            self._activity[key] = self._activity.get(key, 0) + sign * int(part.amount)
