"""A world: one household and its accounts, a market with its filings, and a clock."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Protocol, TypeVar

from pydantic import TypeAdapter, ValidationError

from .apps.states import States, UnknownApp
from .brokerage.records import Brokerage
from .dates import Month
from .filings.imported import Imported
from .filings.records import Desk, Filer
from .household.records import Household
from .ledger import Ledger
from .market.coverage import Coverage
from .market.market import Market, market_on
from .money import Money
from .payables.records import Payables
from .refusals import Refusal
from .shifts.records import Shift
from .tables import Tables

T = TypeVar("T", covariant=True)
S = TypeVar("S", bound=Tables)


class _Command(Protocol):
    def apply(self, world: World) -> str: ...


class _Query(Protocol[T]):
    def read(self, world: World) -> T: ...


@dataclass
class World:
    """The whole simulated state. Only its tables are mutable, not records, so a copy is cheap."""

    seed: int
    now: datetime
    ledger: Ledger
    household: Household
    symbol: str = "$"
    brokerage: Brokerage = field(default_factory=Brokerage)
    desk: Desk = field(default_factory=Desk)
    filers: dict[str, Filer] = field(default_factory=dict[str, Filer])
    """Imported companies, by symbol. No command changes them."""
    tick: int = 0
    """The seconds that pass before each step, in a task where time does not wait."""
    loses_reply: bool = False
    """Whether the next payment, transfer or order goes through but returns an error as receipt."""
    payables: Payables = field(default_factory=Payables)
    apps: States = field(default_factory=dict[str, Tables])
    """The state of each app that was added to the three that every world has."""
    versions: dict[str, int] = field(default_factory=dict[str, int])
    """The version of each such app's engine when it was added."""
    shift: Shift | None = None
    """A job's working hours, in which each page, query and command takes time."""

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    def month(self) -> Month:
        return Month.of(self.now)

    @property
    def market(self) -> Market:
        return market_on(self.brokerage.universe, self.today)

    def coverage(self, symbol: str | None = None) -> Coverage:
        """Returns the companies whose statements are shown: the imported ones, if there are any."""
        if self.filers and (symbol is None or symbol.strip().upper() in self.filers):
            return Imported(self.filers)
        return self.market

    def state(self, kind: type[S]) -> S:
        """Returns an added app's state, by its class."""
        for state in self.apps.values():
            if isinstance(state, kind):
                return state
        raise Refusal(f"This world has no {kind.__name__}. Its profile must name that app.")

    def show(self, amount: Money) -> str:
        return amount.shown(self.symbol)

    def copy(self) -> World:
        return replace(
            self,
            ledger=self.ledger.copy(),
            household=self.household.copy(),
            brokerage=self.brokerage.copy(),
            desk=self.desk.copy(),
            payables=self.payables.copy(),
            apps={name: state.copy() for name, state in self.apps.items()},
            versions={**self.versions},
        )

    def apply(self, command: _Command) -> str:
        """Carry out a command and return its receipt, or raise `Refusal` and change nothing."""
        draft = self.copy()
        receipt = command.apply(draft)
        vars(self).update(vars(draft))
        return receipt

    def after(self, *commands: _Command) -> World:
        """The world as these commands would leave it; this one stays as it is."""
        draft = self.copy()
        for command in commands:
            command.apply(draft)
        return draft

    def ask(self, query: _Query[T]) -> T:
        return query.read(self)

    def dump(self) -> bytes:
        # Defaults are left out, so that a field added later moves no digest.
        return _JSON.dump_json(self, exclude_defaults=True)

    @staticmethod
    def load(data: bytes) -> World:
        try:
            return _JSON.validate_json(data)
        except ValidationError as error:
            if isinstance(cause := error.errors()[0].get("ctx", {}).get("error"), UnknownApp):
                raise cause from None
            raise

    def digest(self) -> str:
        return digest_of(self.dump())


def digest_of(dumped: bytes) -> str:
    return hashlib.sha256(dumped).hexdigest()[:32]


_JSON = TypeAdapter(World)
