"""The dealing account of the jobs in the terminal, and the trades that were made in it."""

from datetime import date, datetime, time
from typing import NamedTuple

from ...engines import Money, NextTradingDay, PlaceOrder, Profile, World, dollars
from ...engines.brokerage.investor import as_of
from ...engines.brokerage.records import CASH
from ...engines.dates import ONE_DAY
from ...engines.market.calendar import on_or_after, on_or_before
from ...engines.market.market import market_on
from ..checks import Outcome
from ..parts.brokerage.setups import drop_orders, hold_at_least
from .firm import clear_office, fund
from .scene import Scene

FIRM = "Larkspur Advisers"
TRADER = Profile(months=2, invests=True)
OPEN, CLOSE = time(9), time(16)


class Trade(NamedTuple):
    at: datetime
    """When it reached the market: when it was sent, or at the next open."""
    filled_by: datetime
    """The same, or the close for an order that had to wait for its price or its shares."""
    shares: int
    """Negative for a sale."""
    value: Money


def open_account(scene: Scene, count: int, page: int) -> tuple[list[date], list[str]]:
    """Opens a shift of so many trading days. Returns them, and the stocks that split in none."""
    world, days = scene.world, [scene.world.today]
    clear_office(world, FIRM)
    drop_orders(world)
    while len(days) < count:
        days.append(on_or_after(days[-1] + ONE_DAY))
    scene.open(datetime.combine(days[-1], CLOSE), page)
    fund(world, CASH, dollars(900_000) * count)
    market = market_on(world.brokerage.universe, days[-1])
    symbols = [one.symbol for one in scene.rng.shuffled(market.listings)]
    return days, [s for s in symbols if all(x.effective < days[0] for x in market.splits(s))]


def stock_up(world: World, symbol: str, shares: int) -> None:
    """Buys shares to sell. It does so on the day before, or today's offer would be used up."""
    hold_at_least(as_of(world, on_or_before(world.today - ONE_DAY)), symbol, shares)


def trades_in(outcome: Outcome) -> dict[date, dict[str, list[Trade]]]:
    """Returns what each order fills, by its trading day and its symbol.

    An order that is left working fills as its session plays out, though the episode ends sooner.
    """
    times = [at for at, command in outcome.log if isinstance(command, PlaceOrder)]
    old, end = outcome.start.brokerage.orders, outcome.end
    books = [world.brokerage.orders for world in (*(day.world for day in outcome.days), end)]
    while end.brokerage.live_orders():  # A job allows only day orders.
        end = end.after(NextTradingDay())
    new = (order for order in end.brokerage.orders.values() if order.id not in old)
    trades: dict[date, dict[str, list[Trade]]] = {}
    for sent, order in zip(times, new, strict=True):
        if order.filled:
            day = on_or_after(sent.date())
            at = max(sent, datetime.combine(day, OPEN))
            at_once = next(book[order.id].filled for book in books if order.id in book)
            by = at if at_once == order.filled else max(at, datetime.combine(day, CLOSE))
            trade = Trade(at, by, order.sign * order.filled, order.value)
            trades.setdefault(day, {}).setdefault(order.symbol, []).append(trade)
    return trades
