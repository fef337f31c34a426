"""What the filings templates draw from: companies, their reports, and where a fact is stated."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from ....engines import ListFilings, ReadFiling, Rng, World
from ....engines.filings.generator.annual.debt import Covenant, covenant
from ....engines.filings.generator.annual.report import Report
from ....engines.filings.generator.books import Books
from ....engines.filings.generator.events import pay_vote
from ....engines.filings.generator.registrant import Registrant
from ....engines.filings.library import Library
from ....engines.filings.text.documents import Filing, Passage
from ....engines.market.figures import figure_fact
from ....engines.market.generator.findings import Kind
from ....engines.requests import Query
from ...answers.expected import OneOf
from ...redraw import IllPosed, require
from ..wording import named, spellings

STATEMENTS = ("7", "income", "balance", "cash_flow", "note")
HOMES = {
    "employees": ("people",),
    "supplier": ("supply",),
    "auditor": ("9",),
    **dict.fromkeys(("customer", "receivables", "overdue"), ("customers",)),
    **dict.fromkeys(("gain", "disposal_gain"), ("other-income",)),
    **dict.fromkeys(("due", "limit", "leverage"), ("debt", "later")),
    **dict.fromkeys(("leases", "possible-loss"), ("commitments", "later")),
}
"""The sections of an annual report in which to look for each kind of fact, so that a reset writes
no others. Any other figure is in `STATEMENTS`, and any other disclosure in the note on segments."""


class Source(NamedTuple):
    """A fact, and the passage in which the route through tools reads it."""

    fact: str
    filing: Filing
    passage: Passage

    @property
    def queries(self) -> list[Query[Any]]:
        listing = {"company": self.filing.symbol, "form": self.filing.form.removesuffix("/A")}
        section = ReadFiling(filing=self.filing.id, section=self.passage.section.id)
        return [ListFilings.model_validate(listing), section]


def reading(sources: Iterable[Source]) -> list[Query[Any]]:
    return list(dict.fromkeys(query for source in sources for query in source.queries))


class Subject:
    """One listed company, as today's library has it."""

    def __init__(self, world: World, registrant: Registrant) -> None:
        self.world, self.registrant, self.symbol = world, registrant, registrant.symbol
        self.name, self.sector = registrant.name, registrant.listing.sector.name
        self.filings = Library(world).filings(self.symbol)

    @staticmethod
    def every(world: World, sector: str | None = None) -> list["Subject"]:
        listed = Library(world).archive.listed.values()
        return [Subject(world, r) for r in listed if sector in (None, r.listing.sector.name)]

    @staticmethod
    def draw(world: World, rng: Rng) -> "Subject":
        """One that is no bank."""
        listed = Library(world).archive.listed.values()
        return Subject(world, rng.choice([one for one in listed if not one.listing.is_bank]))

    @staticmethod
    def with_year(world: World, rng: Rng) -> tuple["Subject", int]:
        return (subject := Subject.draw(world, rng)), subject.some_year(rng)

    @staticmethod
    def with_finding(world: World, rng: Rng, kind: Kind) -> tuple["Subject", int]:
        listed = Library(world).archive.listed.values()
        found = [(one, finding) for one in listed if (finding := one.company.finding(kind))]
        registrant, finding = rng.choice(found)
        return Subject(world, registrant), finding.year

    def named(self, rng: Rng) -> str:
        return named(self.registrant.listing, rng)

    def latest(self, topic: str, period: str | None = None) -> Filing:
        for filing in self.filings:
            if filing.topic == topic and period in (None, filing.period):
                return filing
        raise IllPosed

    @property
    def last_year(self) -> int:
        """The latest with an annual report."""
        return next(int(str(f.period)[2:]) for f in self.filings if f.form == "10-K")

    def some_year(self, rng: Rng) -> int:
        return self.last_year - rng.integer(0, 4)

    def report(self, year: int) -> Filing:
        """The annual report in force. One that is yet to be restated is never asked about."""
        restated = self.registrant.has("restatement", year)
        return self.latest("restated" if restated else "report", f"FY{year}")

    def books(self, year: int) -> Books:
        return Books(self.registrant, self.report(year).filed)

    def annual(self, year: int) -> Report:
        """What the report in force is written from."""
        return Report(self.registrant, year, self.report(year).filed)

    def covenant(self, year: int) -> Covenant:
        if not (test := covenant(self.annual(year))):
            raise IllPosed
        return test

    def amount(self, year: int, line: str) -> Decimal:
        """In millions, as the report in force has it."""
        return self.books(year).figures(f"FY{year}")[line].scaleb(-6)

    def per_share(self, year: int, line: str) -> Decimal:
        """Earnings, or shares in millions, of a year since which there has been no split."""
        company = self.registrant.company
        require(company.factor(self.report(year).filed) == company.factor(self.world.today))
        return self.amount(year, line).scaleb(6 if line == "eps" else 0)

    def sources(self, filing: Filing, fact: str) -> Iterator[Source]:
        document = Library(self.world).document(filing.id)
        if any(section.id == "1A" for section in document.sections):
            family, _, _, kind, *_ = fact.split(":")
            others = STATEMENTS if family == "figure" else ("segments",)
            passages = document.within(*HOMES.get(kind, others))
        else:
            passages = document.passages.values()
        return (Source(fact, filing, passage) for passage in passages if fact in passage.facts)

    def source(self, filing: Filing, fact: str) -> Source:
        if not (found := next(self.sources(filing, fact), None)):
            raise IllPosed
        return found

    def opening(self, filing: Filing, section: str) -> Source:
        """A section's first paragraph, as a fact in its own right."""
        passage = next(Library(self.world).document(filing.id).within(section))
        return Source(passage.id, filing, passage)

    def figure(self, year: int, line: str) -> Source:
        return self.source(self.report(year), figure_fact(self.symbol, f"FY{year}", line))

    def facts(self, period: str, *lines: str) -> list[str]:
        """The ids of a period's figures, wherever they are stated."""
        return [figure_fact(self.symbol, period, line) for line in lines]

    def disclosure(self, year: int, *names: object) -> Source:
        return self.source(self.report(year), self.registrant.fact(f"FY{year}", *names))

    def guidance(self, release: Filing) -> Source:
        return self.source(release, self.registrant.fact(release.period, "guidance"))

    def pay_support(self, year: int) -> Decimal:
        """In percent of the votes for and against, at the meeting held in this fiscal year."""
        votes = pay_vote(self.registrant, year)
        return Decimal(votes["for"]) * 100 / (votes["for"] + votes["against"])

    def pay_votes(self, meeting: Filing, year: int) -> list[Source]:
        facts = (self.registrant.fact(f"FY{year}", "vote", "pay", w) for w in ("for", "against"))
        return [self.source(meeting, fact) for fact in facts]

    def as_answer(self) -> OneOf:
        """Its unlisted namesake is a rival, and no spelling of it."""
        filers = Library(self.world).archive.filers.values()
        namesakes = {one.name: one.name for one in filers if not one.symbol}
        return OneOf(self.symbol, spellings(self.world.market) | namesakes)


def subject_of(world: World, symbol: str) -> Subject:
    return Subject(world, Library(world).archive.listed[symbol])
