"""Gives a household a brokerage account with two years of trading behind it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal

from ..dates import ONE_DAY
from ..household.records import INCOME
from ..market.calendar import on_or_after, on_or_before
from ..market.figures import rounded
from ..market.quotes import quote
from ..money import dollars
from ..rng import Rng
from ..world import World
from .books import note, open_accounts
from .funds import free_shares
from .matching import fill
from .records import CASH, Order, PriceAlert, Side, Watchlist
from .sessions import begin_day

HISTORY_DAYS = 760
QUIET_DAYS = 45
"""The days before today with no trade, so no sale is a wash sale unless a task makes it one."""
LAST_PURCHASE = QUIET_DAYS + 60
"""How many days before today the investor stopped buying."""


def as_of(world: World, day: date) -> World:
    """Returns the same ledger and account as of an earlier day."""
    return replace(world, now=datetime.combine(day, world.now.time()))


def trade(world: World, symbol: str, side: Side, quantity: int) -> None:
    """Records a market order, filled in full on the world's day."""
    now = quote(world.market, symbol)
    order = Order(world.brokerage.new_id("O"), world.today, symbol, side, quantity)
    fill(world, order, now, quantity, now.ask if side == "buy" else now.bid, "command")


def rest_order(world: World, rng: Rng, symbol: str, side: Side, quantity: int, away: int) -> Order:
    """Adds a recent limit order that is still open, `away` percent beyond every price since."""
    market, placed = world.market, on_or_before(world.today - ONE_DAY * rng.integer(1, 9))
    bars = market.bars(symbol, placed, world.today)
    prices = [market.last(symbol), *(bar.low if side == "buy" else bar.high for bar in bars)]
    limit = min(prices) * (100 - away) if side == "buy" else max(prices) * (100 + away)
    id = world.brokerage.new_id("O")
    order = Order(
        id, placed, symbol, side, quantity, "limit", rounded(limit / 100, 2), duration="gtc"
    )
    world.brokerage.orders[id] = order
    return order


def give_portfolio(
    world: World, held: Sequence[str] = (), bought_on: Mapping[str, date] | None = None
) -> None:
    """Trades in the stocks `held`, or in seven of the seed's. `bought_on` dates one buy of each."""
    rng, market = Rng(world.seed, "portfolio"), world.market
    symbols = rng.shuffled([listing.symbol for listing in market.listings])
    held = held or symbols[:7]
    others, fixed = [symbol for symbol in symbols if symbol not in held], dict(bought_on or {})
    opened = on_or_after(world.today - ONE_DAY * HISTORY_DAYS)
    trades: dict[date, list[tuple[str, int]]] = {}
    for symbol in held:
        for _ in range(rng.integer(2, 3)):
            day = on_or_after(opened + ONE_DAY * rng.integer(1, HISTORY_DAYS - LAST_PURCHASE))
            trades.setdefault(fixed.pop(symbol, day), []).append((symbol, rng.integer(2500, 9000)))
    for symbol in held[:2]:
        day = on_or_before(world.today - ONE_DAY * rng.integer(QUIET_DAYS, QUIET_DAYS + 20))
        trades.setdefault(day, []).append((symbol, 0))

    open_accounts(world)
    stake = dollars(sum(spend for made in trades.values() for _, spend in made)) + rng.dollars(
        24_000, 42_000
    )
    payee = world.household.payee_named("Starting Balance").id
    world.ledger.post(opened, CASH, stake, payee=payee, category=INCOME, kind="opening")
    note(as_of(world, opened), "deposit", None, stake)
    # Only the days on which something happens are lived through.
    eventful = {*trades}
    for symbol in held:
        eventful |= {day for d in market.dividends(symbol) for day in (d.ex_date, d.paid)}
        eventful |= {split.effective for split in market.splits(symbol)}
    for day in sorted(day for day in eventful if opened < day <= world.today):
        then = as_of(world, day)
        begin_day(then)
        for symbol, spend in trades.get(day, ()):
            if spend:
                trade(then, symbol, "buy", max(int(spend / then.market.last(symbol)) // 5 * 5, 5))
            else:
                trade(then, symbol, "sell", max(free_shares(then, symbol) // 5, 1))
    _watch(world, rng, held, others)


def _watch(world: World, rng: Rng, held: Sequence[str], others: list[str]) -> None:
    brokerage, last = world.brokerage, world.market.last
    brokerage.watchlists["ideas"] = Watchlist("ideas", "Ideas", tuple(others[:6]))
    brokerage.watchlists["core"] = Watchlist("core", "Core", tuple(sorted(held)))
    for symbol in others[:2]:
        rest_order(world, rng, symbol, "buy", max(int(2000 / last(symbol)), 1), rng.integer(3, 9))
    for symbol, test, share in ((others[2], "below", "0.9"), (held[0], "above", "1.15")):
        id, price = brokerage.new_id("P"), rounded(last(symbol) * Decimal(share), 0)
        brokerage.alerts[id] = PriceAlert(
            id, symbol, "above" if test == "above" else "below", rounded(price, 2)
        )
