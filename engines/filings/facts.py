"""Reported figures one by one, each with the filing that gave it and those that it replaced."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from pydantic import Field

from ..market.figures import figure_fact
from ..market.lines import LINES, SECTIONS
from ..market.research import Metric
from ..refusals import Refusal
from ..requests import Query, row_of
from ..world import World
from .generator.books import FIRST, Books
from .generator.splits import PER_SHARE, SPLIT
from .library import Library
from .records import Reported

RATIOS = {line.id for line in SECTIONS["ratios"]}


def reported(world: World, symbol: str, only: str | None = None) -> Iterator[Reported]:
    """Yields a company's facts, or `only` one period's, each as its filing printed it.

    A figure's later value is in force.
    """
    symbol = world.coverage(symbol).listing(symbol).symbol
    if filer := world.filers.get(symbol):
        yield from (fact for fact in filer.facts if only in (None, fact.period))
        return
    # Oldest first, so a report takes the place of the release that came before it.
    library = Library(world)
    filings = library.filings(symbol)[::-1]
    sources = {f.period: f for f in filings if f.topic in ("results", "report")}
    amendments = {f.period: f for f in filings if f.topic == "restated"}
    splits = [f for f in filings if f.topic == SPLIT]
    for period in world.market.periods(symbol).values():
        year = period.id.removesuffix("Q4")
        source = sources.get(year) or sources.get(f"{year}Q4")
        if not source or only not in (None, period.id):
            continue
        amendment, known = amendments.get(year), dict[str, Decimal | None]()
        later = [f for f in (*splits, amendment) if f and f.filed > source.filed]
        for filing in (source, *sorted(later, key=lambda filing: filing.filed)):
            books = Books(library.archive.listed[symbol], filing.filed)
            split_since = any(split.filed > filing.filed for split in splits)
            for line, value in books.periods[period.id].figures.items():
                if value is not None and line not in RATIOS and known.get(line) != value:
                    known[line] = value
                    moved = split_since and line in PER_SHARE
                    before_split = moved and not books.fact(period.id, line).endswith(FIRST)
                    yield Reported(
                        period.id, period.end, line, value, line, filing.form, filing.id,
                        filing.filed, before_split,
                    )  # fmt: skip


def fact_id(symbol: str, fact: Reported, *, latest: bool) -> str:
    return figure_fact(symbol, fact.period, fact.line) + FIRST * (not (latest or fact.before_split))


@dataclass(frozen=True)
class Version:
    fact: str
    value: Decimal
    concept: str
    form: str
    accession: str
    filed: date


@dataclass(frozen=True)
class FactHistory:
    symbol: str
    period: str
    ended: date
    line: str
    versions: list[Version]
    """The reported values, earliest first. The last is in force."""


class GetFactHistory(Query[FactHistory]):
    """Each value that a company has reported for one figure, with the filing that gave it."""

    symbol: str
    period: str = Field(description="Such as FY2024, or FY2024Q3.")
    line: Metric

    def read(self, world: World) -> FactHistory:
        symbol, period = self.symbol.strip().upper(), self.period.replace(" ", "").upper()
        if not re.fullmatch(r"FY\d{4}(Q[1-4])?", period):
            raise Refusal("Write the period as FY2024, or FY2024Q3.", field="period")
        facts = [fact for fact in reported(world, symbol, period) if fact.line == self.line]
        if not facts:
            what = f"{LINES[self.line].label} for {period}"
            raise Refusal(f"No filing of {symbol} reports {what}.", field="period")
        versions = [
            row_of(Version, f, fact=fact_id(symbol, f, latest=f is facts[-1])) for f in facts
        ]
        return FactHistory(symbol, period, facts[0].end, self.line, versions)
