"""A listed company's facts beyond its statements, which filings tell and tasks ask for."""

import math
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from ...dates import ONE_DAY
from ...market.calendar import LAST_YEAR, on_or_after
from ...market.figures import rounded
from ...market.generator.fundamentals import Quarter, wobble
from ...market.generator.universe import Company
from ...market.market import FIRST_FISCAL_YEAR
from ...rng import Rng
from ..text import lexicon
from ..text.boilerplate import Entry, headings
from ..text.documents import Filing
from ..text.grammar import Said, Voice

PASSING_RISKS, RISKS_SHOWN = 20, 12
TEN_MILLION = 10_000_000


class Appointment(NamedTuple):
    announced: date
    effective: date
    name: str


class Registrant:
    def __init__(self, universe: int, company: Company, cik: int) -> None:
        self.universe, self.company, self.cik = universe, company, cik
        self.listing = listing = company.listing
        self.symbol, self.name = listing.symbol, listing.name
        self.trade, rng = lexicon.TRADES[listing.sector.name], self.rng("profile")
        self.city = rng.choice(lexicon.CITIES)
        self.founded = rng.integer(1921, 2004)
        self.segments = sorted(rng.sample(self.trade.segments, rng.integer(3, 4)))
        self.auditors = rng.sample(lexicon.AUDITORS, 2)
        surnames, given = rng.shuffled(lexicon.SURNAMES), rng.shuffled(lexicon.GIVEN_NAMES)
        people = [" ".join(name) for name in zip(given, surnames, strict=False)]
        self.chief, self.directors, self._financiers = people[0], people[1:6], people[6:]
        self._risks = rng.shuffled(range(PASSING_RISKS))
        self.voice = Voice(
            universe,
            self.symbol,
            name=self.name,
            symbol=self.symbol,
            city=self.city,
            chief=self.chief,
            customers=self.trade.customers,
            site=self.trade.sites,
            inputs=self.trade.inputs,
            regulators=self.trade.regulators,
        )
        self.boilerplate: dict[Entry, list[Said | str] | None] = {}
        """Its wording of each standing paragraph, or None for one that it leaves out. A sentence
        that changes from year to year is still a pattern."""

    def rng(self, *names: object) -> Rng:
        return Rng("registrant", self.universe, self.symbol, *names)

    def filing(self, **fields: Any) -> Filing:
        return Filing(cik=self.cik, company=self.name, symbol=self.symbol, **fields)

    def fact(self, *names: object) -> str:
        return ":".join(map(str, ("disclosure", self.symbol, *names)))

    @cached_property
    def quarters(self) -> dict[tuple[int, int], Quarter]:
        """Its quarters, by fiscal year and number."""
        return {(q.year, q.number): q for q in self.company.quarters}

    @property
    def fiscal_years(self) -> range:
        return range(FIRST_FISCAL_YEAR, LAST_YEAR)

    def yearly(self, year: int, line: str) -> int:
        """Returns a line's total for a fiscal year, in dollars."""
        return sum(self.quarters[year, number].cents[line] for number in (1, 2, 3, 4)) // 100

    def report_filed(self, year: int, quarter: int) -> date:
        """The day of the 10-K or the 10-Q."""
        least, most = (12, 18) if quarter == 4 else (0, 1)
        days = self.rng("filed", year, quarter).integer(least, most)
        return on_or_after(self.quarters[year, quarter].reported + ONE_DAY * days)

    def has(self, kind: str, year: int) -> bool:
        return any((f.kind, f.year) == (kind, year) for f in self.company.findings)

    def auditor(self, year: int) -> str:
        change = self.company.finding("auditor")
        return self.auditors[bool(change and year >= change.year)]

    @cached_property
    def appointments(self) -> list[Appointment]:
        """Its chief financial officers, from the one who was there before any filing."""
        rng, day = self.rng("finance chiefs"), date(FIRST_FISCAL_YEAR - 1, 6, 1)
        made = [Appointment(date.min, date.min, self._financiers[0])]
        for name in self._financiers[1:]:
            day = on_or_after(day + ONE_DAY * rng.integer(500, 1300))
            made.append(Appointment(day, day + ONE_DAY * rng.integer(45, 110), name))
        return made

    def finance_chief(self, on: date) -> str:
        return [one.name for one in self.appointments if one.effective <= on][-1]

    def employees(self, year: int) -> int:
        each = self.rng("productivity").integer(260, 720) * 1000
        drift = 1 + 0.03 * wobble(self.rng("employees", year))
        return round(self.yearly(year, "revenue") / each * drift / 10) * 10

    def customer_share(self, year: int) -> Decimal:
        """The largest customer's percent of revenue."""
        usual = self.rng("customer").integer(130, 290)
        return Decimal(usual + self.rng("customer", year).integer(-28, 28)) / 10

    def leases(self, year: int) -> Decimal:
        """The dollars committed under operating leases."""
        return self._of_revenue(year, self.rng("leases").integer(30, 160), "leases")

    def possible_loss(self, year: int) -> Decimal:
        """The most that pending lawsuits might cost beyond what is accrued."""
        return self._of_revenue(year, self.rng("lawsuits", year).integer(12, 45), "lawsuits")

    def _of_revenue(self, year: int, thousandths: int, name: str) -> Decimal:
        dollars = self.yearly(year, "revenue") * thousandths / 1000
        return rounded(dollars * (1 + 0.05 * wobble(self.rng(name, "drift", year))), -5)

    def covenant(self, year: int, leverage: Decimal) -> Decimal:
        """Returns the covenant's limit on debt over EBITDA, a multiple of 0.25."""
        usual = self.rng("covenant").integer(12, 16)
        if self.has("covenant", year):
            return Decimal(max(min(usual, math.floor(leverage * Decimal("3.7"))), 1)) / 4
        return Decimal(max(usual, math.ceil(leverage * Decimal("4.5")))) / 4

    def risks(self, year: int) -> list[str]:
        """Returns the headings of a year's changing risk factors. Each year adds and drops one."""
        shown = {self._risks[(year + n) % PASSING_RISKS] for n in range(RISKS_SHOWN)}
        return [heading for n, heading in enumerate(headings("risks/passing")) if n in shown]

    def segment_weights(self, year: int, concern: str) -> list[float]:
        weights: list[float] = []
        for segment in self.segments:
            own = self.rng("segment", segment)
            weight, trend = own.integer(15, 50), own.integer(-4, 7) / 100
            swing = (0.04 if concern == "revenue" else 0.12) * wobble(
                self.rng(segment, year, concern)
            )
            weights.append(weight * (1 + trend * (year - 2022)) * (1 + swing))
        return weights

    def guidance(self, year: int, quarter: int) -> tuple[int, int, int]:
        """Returns the guidance given with a quarter's results: fiscal year, and revenue range."""
        guided, left = (year + 1, 4) if quarter == 4 else (year, 4 - quarter)
        error = 0.009 * left * wobble(self.rng("guidance", year, quarter))
        middle = self.yearly(guided, "revenue") * (1 + error) / TEN_MILLION
        reach = max(round(middle * 0.004 * left), 1)
        return guided, (round(middle) - reach) * TEN_MILLION, (round(middle) + reach) * TEN_MILLION
