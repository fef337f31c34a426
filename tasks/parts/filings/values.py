"""The values that a company's filings state. A `year` is fiscal, and by default the latest."""

from decimal import Decimal

from ....engines import Money, dollars
from ....engines.market.figures import rounded
from ...composing import Given, Lookup, Value, read
from ...redraw import require
from ...solving import Operator
from . import viewer
from .subject import subject_of


def head_count(stock: Given[str], year: int | None = None) -> Value[int]:
    """A company's employees, by its annual report."""

    def truth(look: Lookup) -> int:
        subject = subject_of(look.world, look(stock))
        look.need(subject.disclosure(year or subject.last_year, "employees"))
        return subject.registrant.employees(year or subject.last_year)

    async def reading(ui: Operator) -> int:
        await viewer.open_report(ui, await read(ui, stock), year)
        return int(viewer.after(" we had ", str(await viewer.find(ui, "employees.", "the staff"))))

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
        return viewer.after("customer", await viewer.read_on(ui, "largest customer", "its buyers"))

    words = "the largest customer's share of revenue, from 0 to 100, in"
    return Value(truth, reading, lambda say: f"{words} {_report(say(stock), year)}")


def _report(stock: str, year: int | None) -> str:
    return f"the {f'fiscal {year}' if year else 'latest'} annual report of {stock}"
