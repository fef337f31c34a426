"""A company's figures as they were known on the day of a filing, ready to be written out."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import cast

from ...dates import written
from ...market.figures import figure_fact, printed, rounded
from ...market.lines import LINES, SECTIONS, Section
from ...market.market import Market
from ..text.documents import Row, Table
from ..text.grammar import Said, millions, percent
from .registrant import Registrant

FIRST = ":first"
"""The suffix on the id of a figure that a later amendment corrected."""
IN_MILLIONS = "In millions of dollars or shares, except per share. Totals may differ by rounding."
TITLES: dict[Section, str] = {
    "income": "Statements of Income",
    "balance": "Balance Sheets",
    "cash_flow": "Statements of Cash Flows",
}


class Books:
    def __init__(self, registrant: Registrant, on: date) -> None:
        self.registrant, self.market = registrant, Market(registrant.universe, on)
        self.periods = self.market.periods(registrant.symbol)
        self._corrected = self.periods
        if (error := registrant.company.misstatement) and on < error.amended:
            self._corrected = Market(registrant.universe, error.amended).periods(registrant.symbol)

    def figures(self, period: str) -> dict[str, Decimal]:
        return cast("dict[str, Decimal]", self.periods[period].figures)

    def reported(self, *periods: str) -> list[str]:
        return [period for period in periods if period in self.periods]

    def fact(self, period: str, line: str) -> str:
        wrong = self.periods[period].figures[line] != self._corrected[period].figures[line]
        return figure_fact(self.registrant.symbol, period, line) + FIRST * wrong

    def said(self, period: str, line: str) -> Said:
        value, fact = self.figures(period)[line], self.fact(period, line)
        match LINES[line].unit:
            case "usd_per_share":
                return Said(f"${abs(value)}", (fact,))
            case "percent":
                return percent(value, fact)
            case "shares":
                return Said(f"{rounded(value.scaleb(-6), 1):,} million", (fact,))
            case _:
                return millions(value, fact)

    def moved(self, period: str, before: str, line: str) -> Said:
        """Describes a change: `rose 4.2% to $90.0 million from $86.4 million`. It names losses."""
        now, then = (self.figures(one)[line] for one in (period, before))
        new, old = self.said(period, line), self.said(before, line)
        if min(now, then) <= 0:
            ends = [("negative " if v < 0 else "") + s.text for v, s in ((now, new), (then, old))]
            text = f"was {ends[0]}, against {ends[1]}"
        elif size := abs(rounded((now / then - 1) * 100, 1)):
            text = f"{'rose' if now > then else 'fell'} {size}% to {new.text} from {old.text}"
        else:
            text = f"was {new.text}, level with {old.text}"
        return Said(text, new.facts + old.facts)

    def table(self, id: str, periods: Sequence[str], lines: Sequence[str]) -> Table:
        def cell(period: str, line: str) -> Said:
            text = printed(self.figures(period)[line], LINES[line].unit)
            return Said(text, (self.fact(period, line),))

        shown = self.reported(*periods)
        rows = [
            Row(line, LINES[line].label, [cell(one, line) for one in shown], LINES[line].total)
            for line in lines
            if any(self.figures(period).get(line) for period in shown)
        ]
        columns = {one: written(self.periods[one].end) for one in shown}
        span = "For the three months to each date. " * ("Q" in periods[0] and id != "balance")
        return Table(id, span + IN_MILLIONS, columns, rows)

    def statement(self, section: Section, periods: Sequence[str]) -> Table:
        return self.table(section, periods, [line.id for line in SECTIONS[section]])

    def debt(self, period: str) -> Said:
        lines = [x for x in ("short_term_debt", "long_term_debt") if x in self.figures(period)]
        total = sum(self.figures(period)[line] for line in lines)
        return millions(total, *(self.fact(period, line) for line in lines))

    def segments(self, year: int, line: str) -> dict[str, Decimal]:
        """Revenue or income by segment, in dollars. With `Other`, they sum to the total."""
        registrant, figures = self.registrant, self.figures(f"FY{year}")
        other = -figures["revenue"] * registrant.rng("other", line).integer(8, 22) / 1000
        weights = registrant.segment_weights(year, line)
        shares = {
            segment: rounded((figures[line] - other) * Decimal(weight / sum(weights)), -5)
            for segment, weight in zip(registrant.segments, weights, strict=True)
        }
        return shares | {"Other": figures[line] - sum(shares.values())}
