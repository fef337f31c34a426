"""Checks of orders. They judge what was traded or left standing, by however many tickets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ...engines import CancelOrder, DepositFunds, Money, PlaceOrder, WithdrawFunds
from ...engines.brokerage.records import CASH, Order
from ...engines.history.tables import Change
from ...engines.money import ZERO
from .base import Check, Move, Outcome, Transferred, Verdict


def placed(outcome: Outcome) -> dict[Change, Order]:
    """The orders that the agent placed, as they stand in the end."""
    added = (c for c in outcome.changes if c.table == "order" and c.before is None)
    return {change: outcome.end.brokerage.orders[change.id] for change in added}


def _ended_by_agent(outcome: Outcome, order: str) -> list[Change]:
    return [c for c in outcome.changes if (c.table, c.id) == ("order", order) and c.before]


@dataclass(frozen=True)
class Traded(Check):
    """Exactly `quantity` was bought, or sold if it is negative, and no more is on order.

    With `lots`, a sale must have closed shares of those lots alone.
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
        orders, earlier = self._orders(outcome).values(), outcome.start.brokerage.sales
        filled, open_ = sum(o.filled for o in orders), sum(o.remaining for o in orders)
        sales = [sale for id, sale in outcome.end.brokerage.sales.items() if id not in earlier]
        closed = sorted({sale.lot.id for sale in sales if sale.lot.symbol == self.symbol})
        name = f"{'Bought' if self.quantity > 0 else 'Sold'} {abs(self.quantity):,} {self.symbol}"
        detail = f"{filled:,} filled, and {open_:,} are still on order."
        if self.lots:
            name += f" from {', '.join(self.lots)}"
            detail += f" Lots closed: {', '.join(closed) or 'none'}."
        right_lots = not self.lots or set(closed) <= set(self.lots)
        return Verdict(name, filled == abs(self.quantity) and not open_ and right_lots, detail)

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        asked, left = dict[Change, Money](), abs(self.quantity)
        for change, order in self._orders(outcome).items():
            if left:
                count = min(order.filled, left)
                asked[change], left = order.value.times(count, over=order.filled or 1), left - count
                asked |= dict.fromkeys(_ended_by_agent(outcome, order.id), ZERO)
        return asked

    def route(self) -> Sequence[Move]:
        side = "buy" if self.quantity > 0 else "sell"
        terms = {"side": side, "quantity": abs(self.quantity), "lots": [*self.lots]}
        return [PlaceOrder.model_validate({"symbol": self.symbol, **terms})]


def at_market(placing: Change) -> bool:
    """Whether a new order took the market's price, as a limit order does that fills at once."""
    return placing.after.type == "market" or placing.after.filled == placing.after.quantity


class TradedAtMarket(Traded):
    """As `Traded`, and no order waited for a price."""

    def judge(self, outcome: Outcome) -> Verdict:
        verdict = super().judge(outcome)
        verdict = replace(verdict, name=f"{verdict.name} at market")
        if verdict.passed and not all(map(at_market, self._orders(outcome))):
            return replace(verdict, passed=False, detail="An order waited for another price.")
        return verdict


@dataclass(frozen=True)
class Working(Check):
    """An order with these terms was placed, and the agent left it standing."""

    order: PlaceOrder

    def _match(self, outcome: Outcome) -> Change | None:
        terms = ("symbol", "side", "quantity", "type", "limit", "stop", "duration")
        for change, order in placed(outcome).items():
            same = all(getattr(order, term) == getattr(self.order, term) for term in terms)
            if same and not _ended_by_agent(outcome, order.id):
                return change
        return None

    def judge(self, outcome: Outcome) -> Verdict:
        name = f"Placed an order to {self.order.order(outcome.start.today).terms}"
        made = "; ".join(order.terms for order in placed(outcome).values()) or "none"
        return Verdict(name, self._match(outcome) is not None, f"Orders placed: {made}.")

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        return {change: change.traded} if (change := self._match(outcome)) else {}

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
