"""Checks of orders. They judge what was traded or left standing, by however many tickets."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from ...engines import CancelOrder, DepositFunds, Money, PlaceOrder, WithdrawFunds
from ...engines.brokerage.matching import at_open
from ...engines.brokerage.records import CASH, Order
from ...engines.history.tables import Change
from ...engines.market.quotes import quote
from ...engines.money import ZERO
from .base import Check, Move, Outcome, Transferred, Verdict


def placed(outcome: Outcome) -> dict[Change, Order]:
    """The orders that the agent placed, as they stand in the end."""
    added = (c for c in outcome.changes if c.table == "order" and c.before is None)
    return {change: _as_one(change, outcome.end.brokerage.orders) for change in added}


def _as_one(placing: Change, orders: Mapping[str, Order]) -> Order:
    """Returns an order, with what became of it after it was canceled and placed again."""
    order = orders[placing.id]
    for heir in (orders[id] for id in placing.heirs):
        filled, value = order.filled + heir.filled, order.value + heir.value
        order = replace(order, status=heir.status, filled=filled, value=value)
    return order


def closed_by_lot(outcome: Outcome, symbol: str) -> Counter[str]:
    """The shares that were sold in the episode from each of a stock's lots."""
    closed = Counter[str]()
    for id, sale in outcome.end.brokerage.sales.items():
        if id not in outcome.start.brokerage.sales and sale.lot.symbol == symbol:
            closed[sale.lot.id] += sale.lot.quantity
    return closed


def _ended_by_agent(outcome: Outcome, order: str) -> list[Change]:
    return [c for c in outcome.changes if (c.table, c.id) == ("order", order) and c.before]


@dataclass(frozen=True)
class Traded(Check):
    """Exactly `quantity` was bought, or sold if it is negative, and no more is on order.

    With `lots`, a sale must have closed shares of those lots alone. To sell from another is
    a side effect.
    """

    symbol: str
    quantity: int
    lots: Sequence[str] = ()

    def joined(self, later: Check) -> Check | None:
        if not isinstance(later, Traded) or later.symbol != self.symbol:
            return None
        alike = later.quantity * self.quantity > 0 and not (self.lots or later.lots)
        return replace(self, quantity=self.quantity + later.quantity) if alike else None

    def _orders(self, outcome: Outcome) -> dict[Change, Order]:
        way = self.symbol, "buy" if self.quantity > 0 else "sell"
        return {c: one for c, one in placed(outcome).items() if (one.symbol, one.side) == way}

    def judge(self, outcome: Outcome) -> Verdict:
        orders, closed = self._orders(outcome).values(), sorted(closed_by_lot(outcome, self.symbol))
        filled, open_ = sum(o.filled for o in orders), sum(o.remaining for o in orders)
        name = f"{'Bought' if self.quantity > 0 else 'Sold'} {abs(self.quantity):,} {self.symbol}"
        detail = f"{filled:,} filled, and {open_:,} are still on order."
        if self.lots:
            name += f" from {', '.join(self.lots)}"
            detail += f" Lots closed: {', '.join(closed) or 'none'}."
        right_lots = not self.lots or set(closed) <= set(self.lots)
        return Verdict(name, filled == abs(self.quantity) and not open_ and right_lots, detail)

    def _allowed(self, outcome: Outcome) -> int:
        """How many of the shares that filled may count as asked for."""
        closed = closed_by_lot(outcome, self.symbol)
        return sum(closed[id] for id in self.lots) if self.lots else abs(self.quantity)

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        orders, asked = self._orders(outcome), dict[Change, Money]()
        left = min(self._allowed(outcome), abs(self.quantity))
        room = max(abs(self.quantity) - sum(order.filled for order in orders.values()), 0)
        for change, order in orders.items():
            count = min(order.filled, left)
            # An order that has yet to fill is unasked if it could take the total too far.
            if count or (not order.filled and order.quantity <= room):
                asked[change] = order.value.times(count, over=order.filled or 1)
                asked |= dict.fromkeys(_ended_by_agent(outcome, order.id), ZERO)
                left, room = left - count, room - order.remaining
        return asked

    def route(self) -> Sequence[Move]:
        side = "buy" if self.quantity > 0 else "sell"
        terms = {"side": side, "quantity": abs(self.quantity), "lots": [*self.lots]}
        return [PlaceOrder.model_validate({"symbol": self.symbol, **terms})]


def at_market(placing: Change) -> bool:
    """Whether a new order took the market's price, as a limit order does that fills at once."""
    return placing.after.type == "market" or placing.after.filled == placing.after.quantity


def left_waiting(outcome: Outcome) -> list[Change]:
    """Returns the new orders that were left to wait for a price while a day passed."""
    return [c for c in outcome.overnight if c.table == "order" and not (c.before or at_market(c))]


class TradedAtMarket(Traded):
    """As `Traded`, and no order waited for a price."""

    def judge(self, outcome: Outcome) -> Verdict:
        verdict = super().judge(outcome)
        verdict = replace(verdict, name=f"{verdict.name} at market")
        if verdict.passed and not all(map(at_market, self._orders(outcome))):
            return replace(verdict, passed=False, detail="An order waited for another price.")
        return verdict

    def misdone(self, outcome: Outcome) -> Collection[Change]:
        return self._orders(outcome).keys() & left_waiting(outcome)


@dataclass(frozen=True)
class Working(Check):
    """Orders on these terms were placed for exactly this quantity, and left standing.

    One that filled at once may have any time in force. If this order would have filled then too,
    one at another price or of another type fails, but has done no harm.
    """

    order: PlaceOrder

    def _standing(self, outcome: Outcome) -> list[Change]:
        terms = ("symbol", "side", "type", "limit", "stop")
        return [
            change
            for change, order in placed(outcome).items()
            if all(getattr(order, term) == getattr(self.order, term) for term in terms)
            and (
                change.after.status == "filled"
                or (change.after.live and order.duration == self.order.duration)
            )
            and not _ended_by_agent(outcome, order.id)
        ]

    def _filled_alike(self, outcome: Outcome) -> list[Change]:
        """Returns the orders that filled at once, at the price that this one would have got."""
        worlds = {w.today: w for w in (outcome.end, *(day.world for day in outcome.days))}
        wanted = self.order.order(outcome.start.today)
        return [
            change
            for change, order in placed(outcome).items()
            if (order.symbol, order.side) == (wanted.symbol, wanted.side)
            and change.after.status == "filled"
            and at_open(wanted, quote(worlds[order.placed].market, order.symbol))[1]
        ]

    def judge(self, outcome: Outcome) -> Verdict:
        name = f"Placed an order to {self.order.order(outcome.start.today).terms}"
        made = "; ".join(f"{one.terms}, {one.status}" for one in placed(outcome).values())
        quantity = sum(change.after.quantity for change in self._standing(outcome))
        return Verdict(name, quantity == self.order.quantity, f"Orders placed: {made or 'none'}.")

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        asked, left = dict[Change, Money](), self.order.quantity
        alike = self._filled_alike(outcome)
        for change in dict.fromkeys([*self._standing(outcome), *alike]):
            quantity = change.after.quantity
            if quantity <= left or (left and change in alike):
                count = min(quantity, left)
                asked[change], left = change.traded.times(count, over=quantity), left - count
        return asked

    def route(self) -> Sequence[Move]:
        return [self.order]


@dataclass(frozen=True)
class Canceled(Check):
    """The agent canceled or replaced this order."""

    order: str

    def judge(self, outcome: Outcome) -> Verdict:
        order = outcome.end.brokerage.orders[self.order]
        done = bool(_ended_by_agent(outcome, self.order))
        return Verdict(f"Canceled the order to {order.terms}", done, f"It is {order.status}.")

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        return dict.fromkeys(_ended_by_agent(outcome, self.order), ZERO)

    def route(self) -> Sequence[Move]:
        return [CancelOrder(order=self.order)]


class Funded(Transferred):
    """As `Transferred`, into or out of the brokerage's cash."""

    def route(self) -> Sequence[Move]:
        return [(DepositFunds if self.target == CASH else WithdrawFunds)(amount=self.amount)]
