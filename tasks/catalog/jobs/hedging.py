"""A risk desk's week: each day's book is hedged with the few stocks that offset it cheaply."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta
from functools import partial
from typing import NamedTuple

from ....engines.money import ZERO, Money
from ...checks import Outcome
from ...jobs import Checkpoint, Note, Scene, Work, harmed, job, scope
from ...jobs.trading import CLOSE, FIRM, OPEN, TRADER, open_account, stock_up, trades_in
from ...parts.jobs.hedging import (
    CHARGE,
    FACTORS,
    FINE,
    GUIDE,
    LAST_WORD,
    LIMIT,
    Stock,
    hedge_each_day,
)
from ...redraw import require


class Day(NamedTuple):
    day: date
    book: Sequence[int]
    restricted: Mapping[str, datetime]
    surcharges: Mapping[str, Money]


def _day(scene: Scene, day: date, stocks: Mapping[str, Stock], factors: Sequence[str]) -> Day:
    """Mails a day's book, and any revision or restriction."""
    rng, start = scene.rng, datetime.combine(day, OPEN)
    risk, compliance = (scene.one_colleague(role, FIRM) for role in ("Risk manager", "Compliance"))

    def draw() -> int:
        return rng.integer(20, 100) * (2 + len(factors) // 2) * rng.choice((1, -1))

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
    if scene.level > 1 and scene.plants("restricted", 85):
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
    surcharges: dict[str, Money] = {}
    for symbol, stock in stocks.items():
        if scene.level > 1 and scene.plants("surcharge", 30):
            surcharges[symbol] = more = stock.cost.times(rng.integer(30, 300), over=100).up_to(1)
            texts = (
                f"{symbol} is hard to trade today. Each share costs {more} more than usual.",
                f"Today the broker adds {more} a share to the usual cost of trading {symbol}.",
            )
            scene.caution(f"stock:{symbol}", texts, Note("surcharge", symbol, more), day)
    return Day(day, book, restricted, surcharges)


def _pays(day: Day, stock: Stock) -> bool:
    """Whether a few shares of a stock, bought or sold, save well over what they cost."""
    left = (
        sum(abs(units + shares * one) for units, one in zip(day.book, stock.loadings, strict=True))
        for shares in (5, -5)
    )
    return CHARGE * (sum(map(abs, day.book)) - min(left)) > stock.cost * 6


@job(
    hedge_each_day,
    "calculate form plan",
    catches="revised restricted surcharge",
    profile=TRADER,
    version=5,
)
def hedge_desk(scene: Scene) -> Work:
    """Offset each day's exposures to several factors, with stocks that each carry them all."""
    world, rng = scene.world, scene.rng
    days, symbols = open_account(scene, scene.scale(1, 1, 2, 3, 4), 240)
    factors = FACTORS[: min(scene.scale(1, 2, 3, 6, 10), len(FACTORS))]
    liquid = [symbol for symbol in symbols if world.market.depth(symbol) >= 2 * LIMIT]
    stocks: dict[str, Stock] = {}
    for symbol in sorted(liquid[: min(scene.scale(2, 4, 8, 14, 22), 22)]):
        loadings = [
            rng.integer(1 + 2 * (scene.level < 3), 9) * rng.choice((1, -1)) for _ in factors
        ]
        share = rng.integer(*((20, 60) if scene.level < 3 else (24, 40)))
        stocks[symbol] = Stock(
            loadings, (CHARGE * sum(map(abs, loadings))).times(share, over=1000) * 10
        )
        stock_up(world, symbol, LIMIT * len(days))
    require(len(stocks) > len(factors))
    books = [_day(scene, day, stocks, factors) for day in days]
    require(any(_pays(day, stocks[s]) for day in books for s in stocks if s not in day.restricted))
    scene.chatter(scene.scale(0, 0, 1, 2, 3), FIRM)
    scene.table(
        GUIDE,
        ["Stock"],
        [*factors, "Cost"],
        [
            (symbol, *(f"{one:+}" for one in stock.loadings), stock.cost)
            for symbol, stock in stocks.items()
        ],
        issuer=FIRM,
        book=(
            "The book",
            "Each morning the risk manager mails that day's exposures. Each day stands"
            " alone. Buying a share adds its row above to them, and selling one subtracts it.",
        ),
        charge=(
            "What it costs",
            f"At the close, {CLOSE:%H:%M}, each unit of exposure that is left, long or short,"
            f" costs {CHARGE}. Each share traded usually costs what is shown above; its price does"
            " not count.",
        ),
        rules=(
            "Trading",
            "Use market orders in the terminal, where we hold enough of each to sell. A share"
            f" past the day's {LIMIT}th in a stock, or in one that is not listed here or that"
            f" Compliance has restricted, is fined {FINE}. Orders fill from 09:00. Next day moves"
            " on.",
        ),
        late=(
            "Late news",
            "A book may be revised, or a stock restricted, by mail until"
            f" {datetime.combine(days[0], OPEN) + LAST_WORD:%H:%M}."
            if len(stocks) > 8
            else f"None comes after {OPEN:%H:%M}.",
        ),
    )

    def appraise(outcome: Outcome) -> Iterator[Checkpoint]:
        trades = trades_in(outcome)
        for day, book, restricted, surcharges in books:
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
                if symbol in stocks:
                    net = sum(one.shares for one in made if one.at.time() <= CLOSE)
                    left = [a + net * b for a, b in zip(left, stocks[symbol].loadings, strict=True)]
                    paid += (stocks[symbol].cost + surcharges.get(symbol, ZERO)) * traded
            detail = ", ".join(
                f"{name} {units:+}" for name, units in zip(factors, left, strict=True)
            )
            cost = CHARGE * sum(map(abs, left)) + paid
            flagged = ", ".join(sorted(surcharges.keys() & trades.get(day, {})))
            extra = f", with the surcharges that reviews showed on {flagged}" * bool(flagged)
            detail = f"Trading cost {paid}{extra}, and left {detail}."
            yield Checkpoint(f"The book of {title}", -cost, detail)

    span = f"each day until the close on {days[-1]:%b} {days[-1].day}" if days[1:] else "today"
    return Work(
        [
            f"You run an adviser's risk desk. Hedge the book {span}, so that charges and trading"
            f" cost the least together. The {GUIDE} is in Documents.",
            f"By the {GUIDE}, in Documents, trade in the terminal {span} to offset the exposures"
            " that the risk manager mails you, as cheaply as you can.",
            "Exposure that is left at the close costs us money, and so does trading. Keep their"
            f" sum down {span}. See the {GUIDE}, in Documents.",
        ],
        appraise,
        [partial(scope.order, stocks)],
    )
