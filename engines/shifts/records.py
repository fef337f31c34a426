"""A shift, the records that are still to arrive in it, and its cautions."""

from dataclasses import dataclass
from datetime import datetime

from ..money import ZERO, Money
from ..payables.records import Invoice, PaymentRequest


@dataclass(frozen=True, slots=True)
class Posting:
    """An entry that the bank will post. A payment that its account cannot cover bounces."""

    account: str
    amount: Money
    payee: str
    """Its name."""
    category: str
    memo: str = ""
    charge: Money = ZERO
    """What the payee adds to its next bill if this bounces."""


@dataclass(frozen=True, slots=True)
class Arrival:
    """Something that others do at a set time. Until then nothing shows it."""

    at: datetime
    invoice: Invoice | None = None
    request: PaymentRequest | None = None
    posting: Posting | None = None


@dataclass(frozen=True, slots=True)
class Caution:
    """A warning on the commands that touch something. Only their review shows it."""

    fact: str
    about: str
    """A kind and an id, such as `stock:DRVR`."""
    text: str
    since: datetime
    until: datetime

    def stands(self, at: datetime) -> bool:
        return self.since <= at < self.until


@dataclass(frozen=True, slots=True)
class Shift:
    """A stretch of time that work uses up."""

    ends: datetime
    page: int
    """The seconds that each page or query takes."""
    command: int
    """The seconds that each command takes."""
    arrivals: tuple[Arrival, ...] = ()
    """Those still to come, soonest first."""
    barred: tuple[str, ...] = ()
    """The commands that the person who is signed in may not send."""
    cautions: tuple[Caution, ...] = ()

    def time_of(self, moment: datetime) -> str:
        """Returns a time of day, with its seconds if work can take less than a minute."""
        return moment.strftime("%H:%M:%S" if self.page % 60 else "%H:%M")
