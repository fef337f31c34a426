"""The values that the terminal shows."""

from operator import attrgetter
from typing import Literal

from ....engines import GetPortfolio, GetQuote, Money, dollars, find
from ...composing import Column, Given, Lookup, Records, Value, read
from ...solving import Operator, count, money, number
from .routines import open_quote

positions = Records("brokerage", "positions", "positions", GetPortfolio(), "position", {
    "quantity": Column("number of shares", count), "last": Column("last price"),
    "value": Column("market value"), "basis": Column("cost basis"),
    "gain": Column("unrealized gain in dollars"),
    "percent": Column("unrealized gain in percent", number, "gain_percent"),
}, attrgetter("positions"), id_field="symbol")  # fmt: skip
_FIGURES = {
    "cash": ("cash", "my brokerage cash"),
    "buying_power": ("power", "my buying power"),
    "withdrawable": ("withdrawable", "the cash that can be withdrawn from the brokerage"),
    "unrealized_gain": ("gain", "the unrealized gain on all my positions"),
}


def price(stock: Given[str], which: Literal["ask", "bid", "last"] = "ask") -> Value[Money]:
    """A stock's quoted price."""

    def truth(look: Lookup) -> Money:
        look.need(quoted := look.ask(GetQuote(symbol=look(stock))))
        return dollars(getattr(quoted, which))

    async def reading(ui: Operator) -> Money:
        await open_quote(ui, await read(ui, stock))
        return money(await ui.read(f"quote.{which}"))

    return Value(truth, reading, lambda say: f"the {which} price of {say(stock)}")


def account(figure: str) -> Value[Money]:
    """The account's `cash`, `buying_power`, `withdrawable` or `unrealized_gain`."""
    key, words = find(_FIGURES, figure, "figure")

    def truth(look: Lookup) -> Money:
        look.need(portfolio := look.ask(GetPortfolio()))
        return getattr(portfolio, figure)

    async def reading(ui: Operator) -> Money:
        await ui.open("brokerage", "positions", say=f"I need {words.replace('my ', 'the ')}.")
        return money(await ui.read(f"account.{key}"))

    return Value(truth, reading, lambda _: words)
