"""The dealing account of the jobs in the terminal, and the trades that were made in it."""

from datetime import date, datetime, time
from typing import NamedTuple

from ...engines import Money, PlaceOrder, Profile, World, dollars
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
    """Returns what each order has filled, by the day on which it was sent and by its symbol."""
    times = [at for at, command in outcome.log if isinstance(command, PlaceOrder)]
    old, orders = outcome.start.brokerage.orders, outcome.end.brokerage.orders
    trades: dict[date, dict[str, list[Trade]]] = {}
    for at, order in zip(times, (o for o in orders.values() if o.id not in old), strict=True):
        trade = Trade(at, order.sign * order.filled, order.value)
        trades.setdefault(at.date(), {}).setdefault(order.symbol, []).append(trade)
    return trades
