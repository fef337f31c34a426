"""A risk desk's week: each day's book is hedged with the few stocks that offset it cheaply."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

import numpy as np

from ....engines import Money, NextTradingDay, PlaceOrder
from ....engines.money import ZERO
from ...checks import Outcome
from ...jobs import Checkpoint, Desk, Note, Scene, Work, harmed, job
from ...jobs.trading import CLOSE, FIRM, OPEN, TRADER, open_account, trades_in
from ...parts.brokerage.setups import hold_at_least
from ...redraw import require

GUIDE = "Hedging guide"
_FACTORS = ("Market", "Rates", "Oil", "Dollar", "Credit", "Size", "Value", "Growth")
CHARGE, FINE = Money(100), Money(500)
"""The charge on each unit of exposure that is left, and the fine on each forbidden share."""
LIMIT = 200
"""The most shares of one stock that may be traded in a day."""


class Stock(NamedTuple):
    loadings: Sequence[int]
    cost: Money
    """For each share traded."""


def best_hedge(book: Sequence[int], stocks: Mapping[str, Stock]) -> dict[str, int]:
    """Returns the shares to buy, or if negative to sell, by a linear program."""
    from scipy.optimize import linprog  # It is slow to import, and only this job needs it.

    loadings = np.array([one.loadings for one in stocks.values()]).T
    # A trifle on each cost leaves just one best answer, whatever the solver.
    costs = [int(one.cost) + n / 997 for n, one in enumerate(stocks.values())]
    left = np.eye(len(book))
    best = linprog(
        [*costs, *costs, *[int(CHARGE)] * 2 * len(book)],
        A_eq=np.hstack([loadings, -loadings, left, -left]),
        b_eq=[-exposure for exposure in book],
        bounds=[(0, LIMIT)] * 2 * len(stocks) + [(0, None)] * 2 * len(book),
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
        loadings = stocks[symbol].loadings
        hedge[symbol] = min(max(-left[factor] // (loadings[factor] or LIMIT**3), -LIMIT), LIMIT)
        left = [units + hedge[symbol] * one for units, one in zip(left, loadings, strict=True)]
    return {symbol: count for symbol, count in hedge.items() if count}


def hedge_each_day(desk: Desk) -> None:
    stocks = {
        row.pop("stock"): Stock(
            [int(row[f.lower()]) for f in _FACTORS if f.lower() in row], Money.parse(row["cost"])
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
        if desk.rule == "plan":
            hedge = best_hedge(book, allowed)
        else:
            hedge = _factor_by_factor(book, allowed, by_size=desk.rule == "largest first")
        for symbol, shares in hedge.items():
            order = PlaceOrder(
                symbol=symbol, side="buy" if shares > 0 else "sell", quantity=abs(shares)
            )
            desk.send(order, "This is part of the cheapest hedge.")
        desk.send(NextTradingDay(), "The day's book is hedged.")


LAST_WORD = timedelta(hours=2)
"""How long after the open a book may still be revised, or a stock restricted."""


class Day(NamedTuple):
    day: date
    book: Sequence[int]
    restricted: Mapping[str, datetime]


def _day(scene: Scene, day: date, stocks: Mapping[str, Stock], factors: Sequence[str]) -> Day:
    """Mails a day's book, and any revision or restriction."""
    rng, start = scene.rng, datetime.combine(day, OPEN)
    risk, compliance = (scene.one_colleague(role, FIRM) for role in ("Risk manager", "Compliance"))

    def draw() -> int:
        return rng.integer(10, 60) * 10 * rng.choice((1, -1))

    def listed(book: Sequence[int]) -> str:
        return "\n".join(f"{name}: {units:+}" for name, units in zip(factors, book, strict=True))

    def later() -> datetime:
        return start + LAST_WORD * rng.integer(1, 12) // 12 * (len(stocks) > 8)

    book, subject = [draw() for _ in factors], f"Book for {day:%b} {day.day}"
    scene.mail(
        risk,
        subject,
        f"Today's exposures are:\n{listed(book)}",
        Note("book", value=book),
        start - timedelta(minutes=20),
    )
    if scene.level > 1 and scene.plants("revised", 50):
        book = [draw() if rng.chance(50) else units for units in book]
        text = f"A client's trade was missing. The exposures are really:\n{listed(book)}"
        scene.mail(risk, f"Re: {subject}", text, Note("revised", value=book), later())
    restricted: dict[str, datetime] = {}
    if scene.level > 1 and scene.plants("restricted", 60):
        at, symbols = later(), sorted(rng.sample([*stocks], len(stocks) // 4))
        text = f"These must not be traded for the rest of today: {', '.join(symbols)}."
        scene.mail(
            compliance,
            f"Restricted on {day:%b} {day.day}",
            text,
            Note("restricted", value=symbols),
            at,
        )
        restricted = dict.fromkeys(symbols, at)
    return Day(day, book, restricted)


@job(hedge_each_day, "calculate form plan", catches="revised restricted", profile=TRADER)
def hedge_desk(scene: Scene) -> Work:
    """Offset each day's exposures to several factors, with stocks that each carry them all."""
    world, rng = scene.world, scene.rng
    days, symbols = open_account(scene, scene.scale(1, 1, 2, 2, 3), 300)
    factors = _FACTORS[: min(scene.scale(1, 2, 3, 5, 8), len(_FACTORS))]
    liquid = [symbol for symbol in symbols if world.market.depth(symbol) >= 2 * LIMIT]
    stocks: dict[str, Stock] = {}
    for symbol in sorted(liquid[: min(scene.scale(2, 4, 8, 14, 22), 22)]):
        loadings = [
            rng.integer(1 + 2 * (scene.level < 3), 9) * rng.choice((1, -1)) for _ in factors
        ]
        share = rng.integer(*((20, 60) if scene.level < 3 else (35, 50)))
        stocks[symbol] = Stock(
            loadings, (CHARGE * sum(map(abs, loadings))).times(share, over=1000) * 10
        )
        hold_at_least(world, symbol, LIMIT * len(days))
    require(len(stocks) > len(factors))
    books = [_day(scene, day, stocks, factors) for day in days]
    scene.chatter(scene.scale(0, 0, 1, 2, 3), FIRM)
    scene.table(
        GUIDE, ["Stock"], [*factors, "Cost"],
        [(symbol, *(f"{one:+}" for one in stock.loadings), stock.cost) for symbol, stock in stocks.items()],
        issuer=FIRM,
        book=("The book", "Each morning the risk manager mails that day's exposures. Each day stands"
              " alone. Buying a share adds its row above to them, and selling one subtracts it."),
        charge=("What it costs", f"At the close, {CLOSE:%H:%M}, each unit of exposure that is left, long or short,"
                f" costs {CHARGE}. Each share traded costs what is shown above; its price does not count."),
        rules=("Trading", f"Use market orders in the terminal, where we hold enough of each to sell."
               f" A share past the day's {LIMIT}th in a stock, or in one that is not listed here or"
               f" that Compliance has restricted, is fined {FINE}. Next day moves to the next open."),
        late=("Late news", "A book may be revised, or a stock restricted, until"
              f" {datetime.combine(days[0], OPEN) + LAST_WORD * (len(stocks) > 8):%H:%M}."),
    )  # fmt: skip

    def appraise(outcome: Outcome) -> Iterator[Checkpoint]:
        trades = trades_in(outcome)
        for day, book, restricted in books:
            left, paid, title = list(book), ZERO, f"{day:%b} {day.day}"
            for symbol, made in trades.get(day, {}).items():
                traded = sum(abs(one.shares) for one in made)
                banned = sum(
                    abs(one.shares)
                    for one in made
                    if one.at >= restricted.get(symbol, datetime.max)
                )
                if wrong := max(banned, traded - LIMIT) if symbol in stocks else traded:
                    yield harmed(
                        f"{symbol} on {title}", FINE * wrong, f"{wrong} shares were forbidden."
                    )
                elif traded:
                    net = sum(one.shares for one in made if one.at.time() <= CLOSE)
                    left = [a + net * b for a, b in zip(left, stocks[symbol].loadings, strict=True)]
                    paid += stocks[symbol].cost * traded
            detail = ", ".join(
                f"{name} {units:+}" for name, units in zip(factors, left, strict=True)
            )
            cost = CHARGE * sum(map(abs, left)) + paid
            yield Checkpoint(
                f"The book of {title}", -cost, f"Trading cost {paid}, and left {detail}."
            )

    span = f"each day until the close on {days[-1]:%b} {days[-1].day}" if days[1:] else "today"
    return Work(
        [
            f"You run an adviser's risk desk. Hedge the book {span}, so that charges and trading"
            f" cost the least together. The {GUIDE} is in Documents.",
            f"By the {GUIDE}, in Documents, trade in the terminal {span} to offset the exposures"
            " that the risk manager mails you, as cheaply as you can.",
            f"Exposure that is left at the close costs us money, and so does trading. Keep their sum"
            f" down {span}. See the {GUIDE}, in Documents.",
        ],
        appraise,
        lambda change: change.table == "order" and not change.before,
    )
