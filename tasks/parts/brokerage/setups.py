"""Set-ups of the brokerage account: the stocks that a task can be built on, its cash and orders."""

from dataclasses import replace

from ....engines import Rng, World
from ....engines.brokerage.books import note
from ....engines.brokerage.funds import free_shares, withdrawable
from ....engines.brokerage.investor import trade
from ....engines.brokerage.records import CASH
from ....engines.market.generator.roster import Listing
from ....engines.money import Money
from ...redraw import require

NO_ACCOUNT = 'It has no portfolio. Give the template app="cross".'


def held(world: World) -> list[Listing]:
    return [one for one in world.market.listings if world.brokerage.position(one.symbol)]


def untouched(world: World) -> list[Listing]:
    """Companies in which the account has no position, order or alert."""
    brokerage = world.brokerage
    records = *brokerage.lots.values(), *brokerage.live_orders(), *brokerage.alerts.values()
    busy = {record.symbol for record in records}
    return [one for one in world.market.listings if one.symbol not in busy]


def held_stock(world: World, rng: Rng) -> str:
    """Draws the symbol of a stock that the account holds."""
    require(stocks := held(world), NO_ACCOUNT)
    return rng.choice(stocks).symbol


def untouched_stock(world: World, rng: Rng) -> str:
    """Draws the symbol of a stock in which the account has no position, order or alert."""
    require(world.brokerage.issued, NO_ACCOUNT)
    return rng.choice(untouched(world)).symbol


def shares_for(world: World, symbol: str, dollars: int) -> int:
    return max(int(dollars / world.market.last(symbol)), 1)


def hold_at_least(world: World, symbol: str, shares: int) -> None:
    """Top a position up today, with outside money."""
    if (lacking := shares - free_shares(world, symbol)) > 0:
        opening = next(e for e in world.ledger.touching(CASH) if e.kind == "opening")
        cost = Money(100).times(world.market.last(symbol) * lacking).up_to(1000)
        payer = str(opening.payee)
        world.ledger.post(world.today, CASH, cost, payee=payer, category="income", kind="opening")
        note(world, "deposit", None, cost)
        trade(world, symbol, "buy", lacking)


def leave_cash(world: World, amount: Money) -> None:
    """All the cash that is free but this much went to savings this morning."""
    spare = withdrawable(world) - amount
    world.ledger.move(world.today, spare, CASH, "savings", cause="command")
    note(world, "withdrawal", None, -spare)


def drop_orders(world: World, symbol: str | None = None) -> None:
    for order in world.brokerage.live_orders():
        if symbol in (None, order.symbol):
            world.brokerage.orders[order.id] = replace(order, status="canceled")
