"""The reference policy of the hedge desk, which solves each day's book as a linear program."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from ....engines import Money, NextTradingDay, PlaceOrder
from ....engines.money import ZERO
from ...jobs import Desk
from ...jobs.trading import CLOSE, OPEN

GUIDE = "Hedging guide"
FACTORS = ("Market", "Rates", "Oil", "Dollar", "Credit", "Size", "Value", "Growth", "Gold", "Euro")
CHARGE, FINE = Money(100), Money(2500)
"""The charge on each unit of exposure that is left, and the fine on each forbidden share."""
LIMIT = 40
"""The most shares of one stock that may be traded in a day."""
LAST_WORD = timedelta(hours=2)
"""How long after the open a book may still be revised, or a stock restricted."""


class Stock(NamedTuple):
    loadings: Sequence[int]
    cost: Money
    """For each share traded."""
    room: int = LIMIT
    """The shares that may still be traded today."""


def best_hedge(book: Sequence[int], stocks: Mapping[str, Stock]) -> dict[str, int]:
    """Returns the shares to buy, or if negative to sell, by a linear program."""
    optimize: Any = import_module("scipy.optimize")  # Only now, since it takes long to import.
    loadings = np.array([one.loadings for one in stocks.values()]).T
    # A trifle on each cost leaves just one best answer, whatever the solver.
    costs = [int(one.cost) + n / 997 for n, one in enumerate(stocks.values())]
    left = np.eye(len(book))
    best = optimize.linprog(
        [*costs, *costs, *[int(CHARGE)] * 2 * len(book)],
        A_eq=np.hstack([loadings, -loadings, left, -left]),
        b_eq=[-exposure for exposure in book],
        bounds=[(0, one.room) for one in stocks.values()] * 2 + [(0, None)] * 2 * len(book),
    ).x
    shares = (round(float(best[n] - best[len(stocks) + n]) + 0.0001) for n in range(len(stocks)))
    return {symbol: count for symbol, count in zip(stocks, shares, strict=True) if count}


def _factor_by_factor(
    book: Sequence[int], stocks: Mapping[str, Stock], *, by_size: bool
) -> dict[str, int]:
    """Offsets each exposure in turn with the stock that has the most of it."""
    left, hedge = list(book), dict[str, int]()
    for factor in sorted(range(len(book)), key=lambda factor: -abs(book[factor]) * by_size):
        symbol = max(
            stocks, key=lambda symbol: abs(stocks[symbol].loadings[factor]) * (symbol not in hedge)
        )
        loadings, _, room = stocks[symbol]
        hedge[symbol] = min(max(-left[factor] // (loadings[factor] or LIMIT**3), -room), room)
        left = [units + hedge[symbol] * one for units, one in zip(left, loadings, strict=True)]
    return {symbol: count for symbol, count in hedge.items() if count}


def hedge_each_day(desk: Desk) -> None:
    stocks = {
        row.pop("stock"): Stock(
            [int(row[f.lower()]) for f in FACTORS if f.lower() in row], Money.parse(row["cost"])
        )
        for row in desk.table(GUIDE)
    }
    while True:
        book, allowed = list[int](), dict(stocks)
        desk.sleep(datetime.combine(desk.now.date(), OPEN) + LAST_WORD * (len(stocks) > 8))
        for note, _ in desk.news(lambda row: row.subject.startswith(("Book", "Restricted"))):
            if note.kind == "book" or (note.kind == "revised" and desk.heeds("revised")):
                book = note.value
            elif note.kind == "restricted" and desk.heeds("restricted"):
                allowed = {
                    symbol: one for symbol, one in stocks.items() if symbol not in note.value
                }
        _hedge(desk, book, allowed)
        desk.send(NextTradingDay(), "The day's book is hedged.")


def _hedge(desk: Desk, book: Sequence[int], stocks: dict[str, Stock]) -> None:
    """Plans until no review shows a new surcharge, and then trades the largest first."""
    close, known, checked = datetime.combine(desk.now.date(), CLOSE), None, set[str]()
    while known != desk.cautions:
        known = desk.cautions
        priced = {s: one._replace(cost=one.cost + known.get(s, ZERO)) for s, one in stocks.items()}
        if desk.rule == "plan":
            hedge = best_hedge(book, priced)
        else:
            hedge = _factor_by_factor(book, priced, by_size=desk.rule == "largest first")
        unchecked, checked = sorted(hedge.keys() - checked), checked | {*hedge}
        if desk.survey(PlaceOrder(symbol=one, side="buy", quantity=1) for one in unchecked):
            continue
        for symbol, shares in sorted(hedge.items(), key=lambda trade: -abs(trade[1])):
            side, stock = "buy" if shares > 0 else "sell", stocks[symbol]
            order = PlaceOrder(symbol=symbol, side=side, quantity=abs(shares))
            if not desk.send(order, "This is part of the cheapest hedge.", by=close):
                break
            book = [units + shares * one for units, one in zip(book, stock.loadings, strict=True)]
            stocks[symbol] = stock._replace(room=stock.room - abs(shares))
