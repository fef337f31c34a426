"""Figures of the terminal's statements, and the goal of answering with a formula of them."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from ....engines import GetRatios, GetStatement
from ....engines.calculator import evaluate
from ....engines.market.coverage import Coverage
from ....engines.market.figures import figure_fact, rounded
from ....engines.market.lines import LINES, SECTION_OF
from ....engines.market.market import FIRST_FISCAL_YEAR, LAST_FULL_YEAR
from ....engines.requests import Query
from ...answers.expected import Unit
from ...answers.tolerance import near
from ...composing import Goal, answer, known
from ...redraw import IllPosed, require
from ...solving import Operator, number, plus, work_out
from ..wording import label
from .routines import go

FIRST_YEAR, LAST_YEAR = FIRST_FISCAL_YEAR, LAST_FULL_YEAR


class Need(NamedTuple):
    """One figure of one company for one period."""

    symbol: str
    year: int
    line: str
    quarter: int | None = None

    @property
    def period(self) -> str:
        return f"FY{self.year}Q{self.quarter}" if self.quarter else f"FY{self.year}"

    @property
    def section(self) -> Any:
        return SECTION_OF[self.line]

    def value(self, market: Coverage) -> Decimal:
        """In millions, where the screen shows it so."""
        period = market.periods(self.symbol).get(self.period)
        if period is None or (value := period.figures.get(self.line)) is None:
            raise IllPosed
        return value.scaleb(-6) if LINES[self.line].unit in ("usd", "shares") else value

    def query(self) -> Query[Any]:
        if self.section == "ratios":
            return GetRatios(symbol=self.symbol, year=self.year)
        return GetStatement(
            symbol=self.symbol, statement=self.section, year=self.year, quarter=self.quarter
        )


async def _read_figures(ui: Operator, needs: Iterable[Need]) -> list[Decimal]:
    values, page = list[Decimal](), None
    for need in needs:
        code = "RAT" if need.section == "ratios" else "FA"
        if page != (page := (need.symbol, code, bool(need.quarter))):
            await go(ui, f"{need.symbol} {code}", say=f"I need {need.symbol}'s {label(need.line)}.")
            if need.quarter:
                await ui.click("periods.quarters", say="It must be by quarter.")
        values.append(number(await ui.read(f"figures.{need.section}.{need.line}:{need.period}")))
    return values


def derived(
    market: Coverage,
    needs: Sequence[Need],
    unit: Unit,
    formula: Callable[[Sequence[Decimal]], str] = plus,
    within: str | None = None,
    find: Callable[[Operator], Awaitable[list[Need]]] | None = None,
) -> Goal:
    """The goal of answering with a formula of some figures; by default, their sum.

    Where the brief does not name the companies, `find` looks the needs up on screen.
    """
    exact = [need.value(market) for need in needs]
    places = (1 if LINES[need.line].unit in ("usd", "shares") else 2 for need in needs)
    try:
        truth, shown = (evaluate(formula(v)) for v in (exact, [*map(rounded, exact, places)]))
    except ArithmeticError:
        raise IllPosed from None
    # The screen's rounding must not use up too much of the tolerance.
    require(abs(shown - truth) <= near(truth, unit, within)[0].tolerance / 3)

    async def reading(ui: Operator) -> Decimal:
        values = await _read_figures(ui, await find(ui) if find else needs)
        return work_out(ui, "That makes", formula(values), Decimal) if values[1:] else values[0]

    facts = (figure_fact(need.symbol, need.period, need.line) for need in needs)
    return answer(known(truth, reading, *(need.query() for need in needs), *facts), unit, within)
