"""What the templates that operate the account share: their profile, set-ups and ticket routine."""

from collections.abc import Callable
from decimal import Decimal

from ...engines import Profile, World
from ...engines.brokerage.books import note
from ...engines.brokerage.funds import free_shares, withdrawable
from ...engines.brokerage.investor import trade
from ...engines.brokerage.records import CASH
from ...engines.market.roster import Listing
from ...engines.money import Money
from ..operator import Operator
from ..registry import Difficulty, Skill, Template, Writer, template

INVESTOR = Profile(invests=True, months=6)


def on_desk(difficulty: Difficulty, *skills: Skill) -> Callable[[Writer], Template]:
    return template(difficulty, skills=skills, app="brokerage", profile=INVESTOR)


def held(world: World) -> list[Listing]:
    return [one for one in world.market.listings if world.brokerage.position(one.symbol)]


def untouched(world: World) -> list[Listing]:
    """Companies in which the account has no position, order or alert."""
    brokerage = world.brokerage
    busy = {
        r.symbol
        for r in (*brokerage.lots.values(), *brokerage.live_orders(), *brokerage.alerts.values())
    }
    return [one for one in world.market.listings if one.symbol not in busy]


def shares_for(world: World, symbol: str, dollars: int) -> int:
    return max(int(dollars / world.market.last(symbol)), 1)


def hold_at_least(world: World, symbol: str, shares: int) -> None:
    """Top a position up today, with outside money."""
    if (lacking := shares - free_shares(world, symbol)) > 0:
        opening = next(e for e in world.ledger.touching(CASH) if e.kind == "opening")
        cost = Money(100).times(world.market.last(symbol) * lacking).up_to(1000)
        world.ledger.post(
            world.today, CASH, cost, payee=str(opening.payee), category="income", kind="opening"
        )
        note(world, "deposit", None, cost)
        trade(world, symbol, "buy", lacking)


def leave_cash(world: World, amount: Money) -> None:
    """All the cash that is free but this much went to savings this morning."""
    spare = withdrawable(world) - amount
    world.ledger.move(world.today, spare, CASH, "savings", cause="command")
    note(world, "withdrawal", None, -spare)


async def go(ui: Operator, line: str, *, say: str | None = None) -> None:
    await ui.fill("command.line", f"{line}\n", say=say)


async def send(
    ui: Operator,
    opener: str,
    quantity: int | None = None,
    *,
    stop: Decimal | None = None,
    limit: Decimal | None = None,
    gtc: bool = False,
    say: str | None = None,
) -> None:
    """Open a ticket with its Buy or Sell button, fill it in, preview it and send it."""
    await ui.click(opener, say=say)
    if quantity:
        await ui.fill("ticket.quantity", quantity)
    if stop or limit:
        await ui.choose(
            "ticket.type", "Stop limit" if stop and limit else "Stop" if stop else "Limit"
        )
    for key, price in (("ticket.stop", stop), ("ticket.limit", limit)):
        if price:
            await ui.fill(key, price)
    if gtc:
        await ui.choose("ticket.duration", "Good till canceled")
    await ui.click("ticket.submit")
    await ui.click("ticket.confirm", say="The preview is as intended.")


async def move_cash(ui: Operator, way: str, amount: Money) -> None:
    await ui.click(f"funding.{way}", say=f"{way.title()} {amount}.")
    await ui.fill("funding.amount", f"{amount.plain}\n")
    await ui.click("funding.confirm")
