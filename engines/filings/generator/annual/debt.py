"""The note on debt: its maturities and its covenant, and what the last note says of that."""

from decimal import Decimal
from typing import NamedTuple

from ....market.figures import rounded, total_debt
from ...text import wordings
from ...text.documents import Blocks, Paragraph, Row, Table, paragraph
from ...text.grammar import Said
from ..books import FIRST, IN_MILLIONS, Books
from .report import Report, Telling, cell

MATURITY_YEARS = 5
LEAST_CORRECTED = Decimal("0.5")
"""A lower ratio is never misstated, since the error would vanish in rounding."""


class Covenant(NamedTuple):
    """A year's test of debt over EBITDA."""

    limit: Decimal
    ratio: Decimal
    telling: Telling

    @property
    def is_broken(self) -> bool:
        return self.ratio > self.limit


def leverage(books: Books, year: int) -> Decimal | None:
    """Total debt over EBITDA, which is operating income before depreciation."""
    figures = books.figures(f"FY{year}")
    ebitda = figures["operating_income"] + figures["depreciation"]
    return rounded(total_debt(figures) / ebitda, 2) if ebitda > 0 else None


def maturities(books: Books, year: int) -> list[Decimal]:
    """What falls due in each of the next five years, and after them."""
    figures, rng = books.figures(f"FY{year}"), books.registrant.rng("maturities", year)
    first = [] if books.registrant.listing.is_bank else [figures["short_term_debt"]]
    weights = [rng.integer(5, 30) for _ in range(MATURITY_YEARS - len(first))]
    whole = sum(weights) + rng.integer(15, 50)
    due = first + [rounded(figures["long_term_debt"] * weight / whole, -5) for weight in weights]
    return [*due, total_debt(figures) - sum(due)]


def covenant(report: Report) -> Covenant | None:
    """Returns the year's test. A bank has none, nor has a company without positive EBITDA."""
    if report.is_bank or (ratio := leverage(report.books, report.year)) is None:
        return None
    telling = report.telling("leverage")
    if telling == "corrected" and ratio < LEAST_CORRECTED:
        telling = "prose"
    return Covenant(report.registrant.covenant(report.year, ratio), ratio, telling)


def debt(report: Report) -> Blocks:
    books, say, year = report.books, report.say, report.year
    labels = [*(f"Fiscal {year + n + 1}" for n in range(MATURITY_YEARS)), "Thereafter"]
    rows = [
        Row(f"y{n}", label, [cell(due, report.fact("due", n))])
        for n, (label, due) in enumerate(zip(labels, maturities(books, year), strict=True), 1)
    ]
    owed = books.debt(report.period)
    total = Row("all", "Total", [cell(total_debt(report.figures), *owed.facts)], True)
    return [
        paragraph(
            say("Total debt at {end} was {debt}.", debt=owed),
            say("It is [unsecured|senior and unsecured], and falls due as follows."),
        ),
        Table("due", IN_MILLIONS, {"due": "Principal"}, [*rows, total]),
        *([] if report.is_bank else _covenant(report)),
        *report.prose("notes/borrowings"),
    ]


def _covenant(report: Report) -> Blocks:
    say = report.anew
    if not (test := covenant(report)):
        text = "Our lenders agreed in advance to suspend the leverage covenant for fiscal {year}."
        return [paragraph(say(text), heading="Covenant")]
    limit = Said(f"{test.limit:.2f}", (report.fact("limit"),))
    ratio = Said(str(test.ratio), (report.fact("leverage"),))
    defined = report.say(
        "EBITDA [is defined for this purpose as|here means] operating income before depreciation."
    )
    if test.telling == "table":
        rows = [
            Row("limit", say.pick(wordings.LIMIT_LABELS), [limit]),
            Row("ratio", say.pick(wordings.RATIO_LABELS), [ratio]),
        ]
        lead = say.one_of(wordings.COVENANT_TABLE)
        return [
            paragraph(lead, defined, report.see_last_note(), heading="Covenant"),
            Table("covenant", "Total debt over EBITDA.", {"times": "Times"}, rows),
        ]
    verdict = wordings.BREACHED if test.is_broken else wordings.COMPLIED
    if test.telling == "corrected":
        share = report.registrant.rng("first ratio", report.year).integer(84, 96)
        first = rounded(min(test.ratio, test.limit) * share / 100, 2)
        ratio, verdict = Said(str(first), (report.fact("leverage") + FIRST,)), wordings.COMPLIED
    return [
        paragraph(
            say.one_of(wordings.LIMIT, limit=limit),
            defined,
            say.one_of(wordings.RATIO, ratio=ratio),
            say.one_of(verdict),
            report.see_last_note(),
            heading="Covenant",
        )
    ]


def later_on_covenant(report: Report) -> Paragraph | None:
    if not (test := covenant(report)):
        return None
    say = report.anew.varied("later", note=report.notes["debt"])
    if test.telling != "corrected":
        return paragraph(say.one_of(wordings.RATIO_STANDS))
    return paragraph(
        say.one_of(wordings.RATIO_REVISED, report.fact("leverage"), ratio=str(test.ratio)),
        say.one_of(wordings.BREACHED if test.is_broken else wordings.COMPLIED),
    )
