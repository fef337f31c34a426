"""The reference policy of client orders, which watches the badge and takes the best fees first."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal

from ....engines import GetQuote, Money, NextTradingDay, PlaceOrder, dollars
from ....engines.office.mailbox import ThreadRow
from ...jobs import Desk
from ...jobs.trading import CLOSE
from ...solving import percent
from .triage import Chore, next_chore

GUIDE = "Dealing guide"
VETTING = timedelta(minutes=20)
"""The time within which Compliance restricts an instruction's stock, if it does."""
WORTH_A_TRIP, TRADES_A_TRIP = dollars(50), 2
WORTH_READING = Decimal("0.5")
"""The fee, in percent, below which the plan reads a client's mail only when it is idle."""


@dataclass(frozen=True)
class Instruction:
    symbol: str
    shares: int
    """Negative to sell, and zero once it is canceled."""
    price: Decimal
    due: datetime
    below: Decimal | None = None
    """For one that stands, the price under which it is to be carried out that day."""

    def value(self, shares: int) -> Money:
        return Money(100).times(self.price * abs(shares))


@dataclass
class _Ticket:
    wanted: Instruction
    fee: Decimal
    vetted: datetime
    done: int = 0
    is_live: bool = True


class _Dealer:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.fees = {row["client"]: percent(row["fee"]) for row in desk.table(GUIDE)}
        self.book, self.unread = dict[str, _Ticket](), dict[str, ThreadRow]()
        self.restricted, self.checked, self.traded = set[str](), desk.now, 0

    def work_a_day(self) -> None:
        desk, close = self.desk, datetime.combine(self.desk.now.date(), CLOSE)
        self.book = {id: one for id, one in self.book.items() if one.wanted.below and not one.done}
        self.unread.clear()
        self.restricted.clear()
        for one in self.book.values():
            self._price(one)
        while desk.now < close:
            self.checked = self.checked if desk.has_mail else desk.now
            chore = next_chore(desk, self._chores(), busy=1.25)
            is_dear = chore and chore.worth >= WORTH_A_TRIP and self.traded < TRADES_A_TRIP
            if desk.has_mail and not is_dear:
                self._take_mail()
            elif chore:
                self._trade(chore)
            elif vetted := [one.vetted for one in self.book.values() if one.vetted > desk.now]:
                desk.wait(min(vetted))
            elif self.unread:
                self._read(max(self.unread.values(), key=lambda row: self.fees[row.name]))
            else:
                desk.wait(close)
        self._take_mail()
        for chore in [chore for chore in self._chores() if chore.work.done]:
            self._trade(chore)

    def _price(self, one: _Ticket) -> None:
        last = self.desk.look(
            GetQuote(symbol=one.wanted.symbol), "One order waits for a price."
        ).last
        one.is_live = bool(one.wanted.below and last < one.wanted.below)
        one.wanted = replace(one.wanted, due=datetime.combine(self.desk.now.date(), CLOSE))

    def _take_mail(self) -> None:
        rows = self.desk.inbox()
        self.checked, self.traded = self.desk.now, 0
        for row in rows:
            if row.id in self.book or row.subject.startswith("Restricted"):
                self._read(row)
            elif row.name in self.fees:
                self.unread[row.id] = row
                if self.fees[row.name] >= WORTH_READING or self.desk.rule != "plan":
                    self._read(row)

    def _read(self, row: ThreadRow) -> None:
        self.unread.pop(row.id, None)
        for note, message in self.desk.read(row):
            if note.kind == "order":
                if message.in_contacts or not self.desk.heeds("impostor"):
                    self.book[row.id] = _Ticket(
                        note.value, self.fees[row.name], message.at + VETTING
                    )
                    self.book[row.id].is_live = not note.value.below
            elif note.kind == "restricted":
                self.restricted |= {note.about} if self.desk.heeds(note.kind) else set()
            elif row.id in self.book and self.desk.heeds(note.kind):
                self.book[row.id].wanted = note.value

    def _chores(self) -> Iterator[Chore[_Ticket]]:
        now = self.desk.now
        for one in self.book.values():
            wanted, size = one.wanted, one.wanted.value(one.wanted.shares)
            rate = one.fee - self.desk.cautions.get(wanted.symbol, 0)
            if one.done and one.done != wanted.shares:
                # It is put right before all else, unless that earns nothing and can wait.
                if wanted.shares or now.date() == self.desk.ends.date() or now.time() >= CLOSE:
                    yield Chore(one, dollars(10**6), 3, now, dollars(10**6))
            elif one.is_live and one.done != wanted.shares and self._is_cleared(one) and rate > 0:
                yield Chore(one, size.times(rate, over=100), 3, wanted.due, size)

    def _is_cleared(self, one: _Ticket) -> bool:
        return one.vetted <= self.checked and one.wanted.symbol not in self.restricted

    def _trade(self, chore: Chore[_Ticket]) -> None:
        one, is_new = chore.work, not chore.work.done
        lacking = one.wanted.shares - one.done
        side = "buy" if lacking > 0 else "sell"
        order = PlaceOrder(symbol=one.wanted.symbol, side=side, quantity=abs(lacking))
        why = "This instruction is next." if is_new else "The client has changed this one."
        if self.desk.send(order, why, by=chore.due if is_new else None):
            one.done, self.traded = one.done + lacking, self.traded + 1


def deal(desk: Desk) -> None:
    dealer = _Dealer(desk)
    while True:
        dealer.work_a_day()
        desk.send(NextTradingDay(), "The market has closed.")
