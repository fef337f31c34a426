"""The trades that a set-up plants in an account's past."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import date

from ....engines import Money, Rng, World
from ....engines.brokerage.books import earn, note
from ....engines.brokerage.investor import as_of, give_portfolio, trade
from ....engines.brokerage.records import CASH, Brokerage, Lot, Receivable
from ....engines.dates import ONE_DAY
from ....engines.household.records import INCOME
from ....engines.market.calendar import on_or_before
from ....engines.market.quotes import quote
from ...redraw import require
from .setups import drop_orders, held, shares_for


def days_ago(world: World, days: int) -> date:
    """A trading day."""
    return on_or_before(world.today - ONE_DAY * days)


def unsplit(world: World, symbol: str, since: date) -> bool:
    """Whether a share then is a share now, and no split is on its way."""
    return all(split.effective < since for split in world.market.splits(symbol))


def own(world: World, symbol: str, dollars: int, since: date, until: date | None = None) -> int:
    """Have bought shares with outside money, drawn their dividends, and perhaps sold them."""
    require(unsplit(world, symbol, since))
    then, brokerage = as_of(world, since), world.brokerage
    shares, price = shares_for(then, symbol, dollars), quote(then.market, symbol)
    cost, payee = price.worth(shares, price.ask), world.household.payee_named("Starting Balance")
    world.ledger.post(since, CASH, cost, payee=payee.id, category=INCOME, kind="opening")
    note(then, "deposit", None, cost)
    trade(then, symbol, "buy", shares)
    for dividend in world.market.dividends(symbol):
        if since < dividend.ex_date <= (until or world.today):
            amount = Money(dividend.cents * shares)
            if dividend.paid > world.today:
                brokerage.receivables += (Receivable(symbol, dividend.paid, amount),)
            else:
                earn(as_of(world, dividend.paid), amount, f"Dividend on {symbol}")
                note(as_of(world, dividend.paid), "dividend", symbol, amount)
    if until:
        trade(as_of(world, until), symbol, "sell", shares)
    brokerage.activity = dict(sorted(brokerage.activity.items(), key=lambda item: item[1].date))
    brokerage.sales = dict(sorted(brokerage.sales.items(), key=lambda item: item[1].date))
    return shares


def own_worth(world: World, symbol: str, dollars: int, since: date) -> int:
    """As `own`, but sized at today's price, so that a lot's shares say nothing of its cost."""
    change = as_of(world, since).market.last(symbol) / world.market.last(symbol)
    return own(world, symbol, int(dollars * change), since)


def renumber(world: World, rng: Rng) -> None:
    """Deals the account's ids out again by date, so that what was planted does not come last."""
    brokerage = world.brokerage

    def by_date(days: Mapping[str, date]) -> dict[str, str]:
        dated = sorted(rng.shuffled(list(days)), key=days.__getitem__)
        return dict(zip(dated, sorted(days), strict=True))

    lots = [*brokerage.lots.values(), *(sale.lot for sale in brokerage.sales.values())]
    ids = by_date({lot.id: lot.acquired for lot in lots})
    ids |= by_date({id: order.placed for id, order in brokerage.orders.items()})
    ids |= by_date({id: activity.date for id, activity in brokerage.activity.items()})

    def moved(lot: Lot) -> Lot:
        return replace(lot, id=ids[lot.id], purchase=ids.get(lot.purchase, lot.purchase))

    orders = {ids[id]: replace(one, id=ids[id]) for id, one in brokerage.orders.items()}
    activity = {ids[id]: replace(one, id=ids[id]) for id, one in brokerage.activity.items()}
    brokerage.orders = dict(sorted(orders.items()))
    brokerage.activity = dict(sorted(activity.items()))
    brokerage.lots = dict(sorted((ids[id], moved(lot)) for id, lot in brokerage.lots.items()))
    brokerage.sales = {id: replace(s, lot=moved(s.lot)) for id, s in brokerage.sales.items()}


def hold(world: World, rng: Rng, symbol: str) -> int:
    """See that the account has a position in a stock, and return its size.

    A new one stands out, as a single lot. Use `hold_among` where the agent must pick the stock.
    """
    if not world.brokerage.position(symbol):
        drop_orders(world, symbol)
        own(world, symbol, rng.integer(7000, 16_000), days_ago(world, rng.integer(200, 420)))
    return world.brokerage.position(symbol)


def hold_among(
    world: World, rng: Rng, symbols: Iterable[str], bought_on: Mapping[str, date] | None = None
) -> None:
    """Deals the account again with these stocks too, so that nothing tells them from the rest.

    It comes before any other set-up of the account, which it would undo. `bought_on` gives the day
    of one purchase of a stock.
    """
    stocks = rng.shuffled(sorted({*world.brokerage.symbols(), *symbols}))
    for entry in list(world.ledger.touching(CASH)):
        world.ledger.remove(entry)
    world.brokerage = Brokerage(world.brokerage.universe)
    give_portfolio(world, stocks, bought_on)


def scatter_holdings(world: World, rng: Rng, merit: Callable[[float, float], float]) -> None:
    """Have sold a part of each stock, so that neither its value nor its cost says how it has done.

    The position of most `merit`, given its value and its cost basis, is left at a random rank by
    both, or as near to that as the prices allow. To even out either would rank them by the other.
    """
    drop_orders(world)  # They may be for more shares than are left.
    prices = {one.symbol: float(world.market.last(one.symbol)) for one in held(world)}
    costs = {  # Of each share, from the last that a sale would take.
        symbol: [
            int(lot.basis) / lot.quantity / 100
            for lot in reversed(world.brokerage.lots_of(symbol))
            for _ in range(lot.quantity)
        ]
        for symbol in prices
    }
    least, wanted = min(len(costs[s]) * prices[s] for s in prices), rng.integer(0, len(prices) - 1)

    def draw() -> dict[str, int]:
        worth = {symbol: least * 2 ** (rng.integer(-300, 0) / 100) for symbol in prices}
        return {s: min(max(int(worth[s] / prices[s]), 4), len(costs[s])) for s in prices}

    def miss(kept: Mapping[str, int]) -> int:
        sizes = [(shares * prices[s], sum(costs[s][:shares])) for s, shares in kept.items()]
        best = max(sizes, key=lambda size: merit(*size))
        return sum(abs(sum(size[by] < best[by] for size in sizes) - wanted) for by in (0, 1))

    for symbol, shares in min((draw() for _ in range(200)), key=miss).items():
        if sold := len(costs[symbol]) - shares:
            trade(world, symbol, "sell", sold)


def trim_holdings(world: World, rng: Rng, floor: int) -> None:
    """Have sold a part of each stock, to leave `floor` percent to all of the smallest's value."""
    drop_orders(world)  # They may be for more shares than are left.
    owned = {one.symbol: world.brokerage.position(one.symbol) for one in held(world)}
    least = int(min(shares * world.market.last(symbol) for symbol, shares in owned.items()))
    for symbol, shares in owned.items():
        kept = max(shares_for(world, symbol, rng.integer(least * floor // 100, least)), 4)
        if shares > kept:
            trade(world, symbol, "sell", shares - kept)
