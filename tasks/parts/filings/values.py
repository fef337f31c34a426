"""The values that a company's filings state. A `year` is fiscal, and by default the latest."""

from decimal import Decimal

from ....engines import Money, dollars
from ....engines.filings.generator.annual.business import supplier_notice
from ....engines.filings.generator.annual.customers import overdue
from ....engines.filings.generator.books import FIRST
from ....engines.market.figures import rounded
from ...composing import Given, Lookup, Value, read
from ...redraw import require
from ...solving import Operator
from . import notes, viewer
from .subject import subject_of


def head_count(stock: Given[str], year: int | None = None) -> Value[int]:
    """A company's employees, by its annual report."""

    def truth(look: Lookup) -> int:
        subject = subject_of(look.world, look(stock))
        look.need(subject.disclosure(year or subject.last_year, "employees"))
        return subject.registrant.employees(year or subject.last_year)

    async def reading(ui: Operator) -> int:
        await viewer.open_report(ui, await read(ui, stock), year)
        return await notes.read_staff(ui)

    return Value(
        truth, reading, lambda say: f"the number of employees in {_report(say(stock), year)}"
    )


def earnings_per_share(stock: Given[str], year: int | None = None) -> Value[Money]:
    """A year's earnings per share. A company with a loss, or a split since, is drawn again."""

    def truth(look: Lookup) -> Money:
        subject = subject_of(look.world, look(stock))
        look.need(subject.figure(fiscal := year or subject.last_year, "eps"))
        require((earned := subject.per_share(fiscal, "eps")) > 0)
        return dollars(rounded(earned, 2))

    async def reading(ui: Operator) -> Money:
        await viewer.open_report(ui, await read(ui, stock), year)
        return dollars((await viewer.read_per_share(ui))[0])

    return Value(
        truth, reading, lambda say: f"the earnings per share in {_report(say(stock), year)}"
    )


def customer_share(stock: Given[str], year: int | None = None) -> Value[Decimal]:
    """The percent of a year's revenue that came from the largest customer."""

    def truth(look: Lookup) -> Decimal:
        subject = subject_of(look.world, look(stock))
        look.need(subject.disclosure(year or subject.last_year, "customer"))
        return subject.registrant.customer_share(year or subject.last_year)

    async def reading(ui: Operator) -> Decimal:
        await viewer.open_report(ui, await read(ui, stock), year)
        return await notes.read_customer_share(ui)

    words = "the largest customer's share of revenue, from 0 to 100, in"
    return Value(truth, reading, lambda say: f"{words} {_report(say(stock), year)}")


def past_due(stock: Given[str], days: int, year: int | None = None) -> Value[Decimal]:
    """The receivables more than `days` late at a year's end, in millions and before the allowance.

    `days` is 0, 30, 60 or 90. Only a table has them. A bank is drawn again.
    """
    if days not in (0, 30, 60, 90):
        raise ValueError(f"Receivables are aged at 0, 30, 60 and 90 days, not {days}.")

    def truth(look: Lookup) -> Decimal:
        subject = subject_of(look.world, look(stock))
        report = subject.annual(fiscal := year or subject.last_year)
        require(not report.is_bank)
        late = [band for band in overdue(report, fiscal) if band.after >= days]
        look.need(*(subject.disclosure(fiscal, "overdue", band.after) for band in late))
        return sum((band.dollars for band in late), Decimal(0)).scaleb(-6)

    async def reading(ui: Operator) -> Decimal:
        fiscal, _ = await viewer.open_report(ui, await read(ui, stock), year)
        return await notes.read_past_due(ui, days, fiscal)

    words = f"the millions of dollars of receivables more than {days} days late in"
    return Value(truth, reading, lambda say: f"{words} {_report(say(stock), year)}")


def possible_loss(stock: Given[str], year: int | None = None) -> Value[Decimal]:
    """The most that lawsuits might cost beyond the accrual, in millions, after any correction."""

    def truth(look: Lookup) -> Decimal:
        subject = subject_of(look.world, look(stock))
        last = subject.disclosure(fiscal := year or subject.last_year, "possible-loss")
        look.need(*subject.sources(last.filing, last.fact + FIRST), last)
        return subject.registrant.possible_loss(fiscal).scaleb(-6)

    async def reading(ui: Operator) -> Decimal:
        await viewer.open_report(ui, await read(ui, stock), year)
        return await notes.read_possible_loss(ui)

    words = "the millions of dollars that lawsuits might cost beyond the accrual, as last put in"
    return Value(truth, reading, lambda say: f"{words} {_report(say(stock), year)}")


def losing_supplier(stock: Given[str], year: int | None = None) -> Value[bool]:
    """Whether a principal supplier's notice to quit still stands. A bank is drawn again."""

    def truth(look: Lookup) -> bool:
        subject = subject_of(look.world, look(stock))
        look.need(subject.disclosure(fiscal := year or subject.last_year, "supplier"))
        return supplier_notice(subject.registrant, fiscal) == "stands"

    async def reading(ui: Operator) -> bool:
        await viewer.open_report(ui, await read(ui, stock), year)
        return await notes.read_supplier_lost(ui)

    words = "whether a principal supplier is leaving, by"
    return Value(truth, reading, lambda say: f"{words} {_report(say(stock), year)}")


def _report(stock: str, year: int | None) -> str:
    return f"the {f'fiscal {year}' if year else 'latest'} annual report of {stock}"
