"""The inputs of a valuation, and the terms of a discounted cash flow."""

from decimal import Decimal

from ....engines import Rng, ValueByDcf
from ...redraw import require
from ...solving import Operator
from . import viewer
from .subject import Source, Subject

NET_DEBT = ("short_term_debt", "long_term_debt", "cash")


def net_debt(subject: Subject, year: int) -> Decimal:
    short, long, cash = (subject.amount(year, line) for line in NET_DEBT)
    return short + long - cash


def ebitda_of(subject: Subject, year: int) -> tuple[Decimal, list[Source]]:
    lines = ("operating_income", "depreciation")
    value = sum((subject.amount(year, line) for line in lines), Decimal(0))
    return value, [subject.figure(year, line) for line in lines]


def draw_dcf(subject: Subject, year: int, rng: Rng) -> tuple[ValueByDcf, list[str]]:
    """The valuation, and three phrasings of its terms."""
    query = ValueByDcf(
        cash_flow=subject.amount(year, "free_cash_flow"),
        growth=Decimal(rng.integer(2, 14)),
        discount_rate=Decimal(rng.integer(14, 22)) / 2,
        terminal_growth=Decimal(rng.integer(3, 6)) / 2,
        net_debt=net_debt(subject, year),
        shares=subject.per_share(year, "shares"),
    )
    require(query.cash_flow > 100 and query.shares > 25 and abs(query.net_debt) > 50)
    value = query.read(subject.world)
    require(value.equity_value > value.enterprise_value / 3 and value.per_share > 8)
    return query, [
        f"Grow its fiscal {year} free cash flow by {query.growth}% a year for five years and by"
        f" {query.terminal_growth}% after that, and discount year-end flows at"
        f" {query.discount_rate}%. Use that year's closing net debt (total debt less cash) and"
        " weighted average shares.",
        "Take free cash flow, closing net debt (total debt less cash) and weighted average shares"
        f" from fiscal {year}. Assume a discount rate of {query.discount_rate}%, flows at each"
        f" year's end, and five years of {query.growth}% growth, followed by"
        f" {query.terminal_growth}% for ever.",
        f"Base: fiscal {year} free cash flow. Growth: {query.growth}% a year for five years."
        f" Terminal growth: {query.terminal_growth}%. Discount rate: {query.discount_rate}%, on"
        " year-end flows. Net debt: total debt less cash at that year's close. Shares: that year's"
        " weighted average.",
    ]


async def work_dcf(
    ui: Operator, asked: ValueByDcf, flow: Decimal, debt: Decimal, shares: Decimal
) -> Decimal:
    """Of `asked`, only the rates that the brief gives are used."""
    rates = {name: getattr(asked, name) for name in ("growth", "discount_rate", "terminal_growth")}
    return await viewer.value_share(
        ui, "dcf", cash_flow=flow, **rates, net_debt=debt, shares=shares
    )
