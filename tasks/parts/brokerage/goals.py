"""The goals in the terminal. A stock goes by its symbol."""

from dataclasses import replace
from decimal import Decimal

from ....engines import AddPriceAlert, Money, NextTradingDay, PlaceOrder, WithdrawFunds, dollars
from ....engines.brokerage.funds import withdrawable
from ....engines.brokerage.records import CASH, ActivityKind
from ...checks import Achieved, Canceled, Check, Funded, Move, TradedAtMarket, Working
from ...checks.timing import OnceSettled
from ...composing import Given, Goal, Lookup, Wording, read
from ...redraw import require
from ...solving import Operator, money
from .routines import open_quote, send
from .setups import NO_ACCOUNT
from .values import positions

Price = Given[Money] | None
MOST_DAYS = 2
"""The trading days that a sale takes to settle, when a bank holiday falls between."""


def buy(stock: Given[str], shares: Given[int], *, limit: Price = None, stop: Price = None) -> Goal:
    """Buys at market, or with a `limit` or a `stop` places an order that stands until canceled."""
    return _order("buy", stock, shares, limit, stop)


def sell(stock: Given[str], shares: Given[int], *, limit: Price = None, stop: Price = None) -> Goal:
    return _order("sell", stock, shares, limit, stop)


def _order(side: str, stock: Given[str], shares: Given[int], limit: Price, stop: Price) -> Goal:
    prices = {name: at for name, at in (("stop", stop), ("limit", limit)) if at is not None}

    def checks(look: Lookup) -> list[Check]:
        symbol, quantity = look(stock), look(shares)
        if type(quantity) is not int:
            raise TypeError(f"Shares are a whole number, as // gives; not {quantity!r}.")
        require(quantity > 0, f"There are no shares to {side}.")
        if not prices:
            return [TradedAtMarket(symbol, quantity if side == "buy" else -quantity)]
        terms = {"side": side, "type": "_".join(prices), "duration": "gtc"}
        terms |= {name: dollars(look(at)).plain for name, at in prices.items()}
        return [
            Working(PlaceOrder.model_validate({"symbol": symbol, "quantity": quantity, **terms}))
        ]

    async def do(ui: Operator) -> None:
        symbol, quantity = await read(ui, stock), await read(ui, shares)
        shown = {name: await read(ui, at) for name, at in prices.items()}
        if side == "sell":
            opener = (await positions.row(ui, symbol)).control("sell")
        elif symbol.isalpha():
            await open_quote(ui, symbol)
            opener = "stock.buy"
        else:
            await ui.open("brokerage", "bonds")
            opener = (await ui.find_row("bonds", symbol)).control("buy")
        ui.note(f"I am to {side} {quantity} {symbol if symbol.isalpha() else 'of these bonds'}.")
        await send(ui, opener, quantity, **shown)

    def words(say: Wording) -> str:
        kind = "good till canceled" if prices else "at market"
        order = f"{side} {say(shares)} shares of {say(stock)}, {kind}"
        return ", ".join([order, *(f"with a {name} of {say(at)}" for name, at in prices.items())])

    return Goal(checks, do, words)


def deposit(amount: Given[Money]) -> Goal:
    """Moves an amount from checking into the brokerage."""

    def checks(look: Lookup) -> list[Check]:
        require(CASH in look.world.ledger.accounts, NO_ACCOUNT)
        return [Funded(CASH, look(amount), source="checking")]

    return Goal(
        checks,
        lambda ui: _move_cash(ui, "deposit", amount),
        lambda say: f"deposit {say(amount)} from checking into the brokerage",
    )


def withdraw(amount: Given[Money]) -> Goal:
    """Moves an amount to checking, after as many days as earlier sales take to settle."""

    def route(look: Lookup) -> list[Move]:
        days = list[Move]()
        ahead = look.world
        while withdrawable(ahead) < look(amount) and len(days) < MOST_DAYS:
            ahead, days = ahead.after(NextTradingDay()), [*days, NextTradingDay()]
        return [*days, WithdrawFunds(amount=look(amount))]

    return Goal(
        lambda look: [Funded("checking", look(amount), source=CASH)],
        lambda ui: _move_cash(ui, "withdraw", amount),
        lambda say: f"withdraw {say(amount)} from the brokerage, once any sale has settled",
        route,
    )


def once_settled(first: ActivityKind, then: ActivityKind, goal: Goal) -> Goal:
    """Returns a goal of the activity `then`, no part of which may come before `first` settles."""

    def checks(look: Lookup) -> list[Check]:
        return [OnceSettled(one, first, then) for one in goal.expect(look)]

    return replace(goal, checks=checks)


async def _move_cash(ui: Operator, way: str, amount: Given[Money]) -> None:
    moved = await read(ui, amount)
    await ui.open("brokerage", "positions", say=f"I am to {way} {moved}.")
    while way == "withdraw" and money(await ui.read("account.withdrawable")) < moved:
        await ui.click(
            "session.advance", say=f"That is less than {moved}, so it must settle first."
        )
        await ui.click("advance.submit")
    await ui.click(f"funding.{way}")
    await ui.fill("funding.amount", f"{moved.plain}\n")
    await ui.click("funding.confirm", say="The review agrees with what I entered.")


def cancel(order: Given[str]) -> Goal:
    """Cancels an open order, by its id."""

    async def do(ui: Operator) -> None:
        id = await read(ui, order)
        await ui.open("brokerage", "orders")
        row = await ui.find_row("orders", id)
        await ui.click(row.control("cancel"), say=f"The order on {row.name} is to go.")
        await ui.click("cancel.submit")

    return Goal(
        lambda look: [Canceled(look(order))], do, lambda say: f"cancel the order {say(order)}"
    )


def alert_below(stock: Given[str], level: Given[Money]) -> Goal:
    """Sets an alert for when a stock trades at or below a price."""

    def checks(look: Lookup) -> list[Check]:
        at = Decimal(look(level).plain)
        return [Achieved(AddPriceAlert(symbol=look(stock), test="below", price=at))]

    async def do(ui: Operator) -> None:
        symbol, at = await read(ui, stock), await read(ui, level)
        await ui.open("brokerage", "alerts", say=f"{symbol} needs an alert at {at}.")
        await ui.click("alerts.add")
        await ui.fill("alert.symbol", f"{symbol}\t")
        await ui.choose("alert.test", "At or below")
        await ui.fill("alert.price", f"{at.plain}\n")

    return Goal(checks, do, lambda say: f"set an alert for {say(stock)} at or below {say(level)}")
