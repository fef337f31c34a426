"""The note on customers: what they owe, how late they are, and how much the largest buys."""

from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from ....dates import written
from ....market.figures import rounded
from ...text import wordings
from ...text.documents import Blocks, Paragraph, Row, Table, paragraph
from ...text.grammar import Said, percent
from ..books import FIRST
from .report import Report, cell

_SMALL = 5_000_000_000
"""A company with less revenue than this always ages its receivables in thousands."""


class Band(NamedTuple):
    """The receivables that are late by more than `after` days, up to the next band."""

    after: int
    label: str
    dollars: Decimal


def _in_thousands(report: Report) -> bool:
    registrant = report.registrant
    few = registrant.listing.sector.name == "Retail" or registrant.yearly(2022, "revenue") < _SMALL
    return few or registrant.rng("aging unit").chance(35)


def overdue(report: Report, year: int) -> list[Band]:
    """Returns the receivables past due at the end of the report's year, or of the one before."""
    registrant, places = report.registrant, -3 if _in_thousands(report) else -5
    rng, owed = registrant.rng("aging", year), report.books.figures(f"FY{year}")["receivables"]
    edges = registrant.rng("bands").choice(
        ((0, 30, 60, 90), (0, 30, 60, 90, 180), (0, 15, 30, 60, 90), (0, 30, 45, 60, 90, 120))
    )
    labels = [f"{low + 1} to {high} days late" for low, high in pairwise(edges)]
    labels.append(f"Over {edges[-1]} days late")
    part = owed * rng.integer(70, 120) / (650 if registrant.has("receivables", year) else 1000)
    bands: list[Band] = []
    for after, label in zip(edges, labels, strict=True):
        bands.append(Band(after, label, rounded(part, places)))
        part = part * rng.integer(40, 75) / 100
    return bands


def customers(report: Report) -> Blocks:
    return [
        _receivables(report),
        *_concentration(report),
        _aging(report),
        *report.prose("notes/credit"),
    ]


def _receivables(report: Report) -> Paragraph:
    books, say, before = report.books, report.anew, f"FY{report.year - 1}"
    pointer = report.say(
        "The last table in this note [ages|analyzes] our receivables, in {unit} of dollars.",
        unit="thousands" if _in_thousands(report) else "millions",
    )
    if report.telling("receivables") == "table" or before not in books.periods:
        carried = say("We carry what customers owe at the amount that we expect to collect.")
        return paragraph(carried, pointer, heading="Receivables")
    extended = report.registrant.has("receivables", report.year)
    return paragraph(
        say.one_of(wordings.RECEIVABLES, moved=books.moved(report.period, before, "receivables")),
        say.one_of(wordings.TERMS_EXTENDED if extended else wordings.TERMS_USUAL),
        pointer,
        heading="Receivables",
    )


def _concentration(report: Report) -> Blocks:
    registrant, say, heading = report.registrant, report.anew, "Concentrations"
    if registrant.listing.sector.name == "Retail":
        none = say("No single customer provides a material share of revenue.")
        return [paragraph(none, heading=heading)]
    rng, share = (
        registrant.rng("other customers", report.year),
        registrant.customer_share(report.year),
    )
    largest = percent(share, report.fact("customer"))

    def times(low: int, high: int) -> Said:
        return percent(share * rng.integer(low, high) / 100)

    if report.telling("customer") == "prose":
        stated = say.one_of(wordings.CUSTOMER, share=largest)
        beside = say.one_of(wordings.NOT_CUSTOMER, others=times(170, 240), owed=times(108, 140))
        return [paragraph(*rng.shuffled([stated, beside]), heading=heading)]
    sales = rng.shuffled([largest, times(62, 90), times(35, 58)])
    rows = [
        Row(letter.lower(), f"Customer {letter}", [sold, times(45, 100)])
        for letter, sold in zip("ABC", sales, strict=True)
    ]
    columns = {"sales": "Revenue", "owed": "Receivables"}
    return [
        paragraph(say.one_of(wordings.CUSTOMER_TABLE), heading=heading),
        Table("concentration", f"Share of the total for fiscal {report.year}.", columns, rows),
    ]


def _aging(report: Report) -> Table:
    books, thousands = report.books, _in_thousands(report)
    periods = books.reported(report.period, f"FY{report.year - 1}")

    def figure(dollars: Decimal, *facts: str) -> Said:
        if not thousands:
            return cell(dollars, *facts)
        text = f"{abs(dollars) / 1000:,.0f}"
        return Said(f"({text})" if dollars < 0 else text, facts)

    def column(period: str) -> dict[tuple[str, str], Said]:
        bands, places = overdue(report, int(period[2:])), -3 if thousands else -5
        net, fact = books.figures(period)["receivables"], books.fact(period, "receivables")
        allowance = rounded((bands[-1].dollars + bands[-2].dollars) * 6 / 10, places)
        current = rounded(net, places) + allowance - sum(band.dollars for band in bands)
        first = FIRST * fact.endswith(FIRST)
        late = {
            (f"d{after}", label): figure(
                dollars, report.registrant.fact(period, "overdue", after) + first
            )
            for after, label, dollars in bands
        }
        return {
            ("current", "Not yet due"): figure(current),
            **late,
            ("allowance", "Allowance for losses"): figure(-allowance),
            ("net", "Accounts receivable, net"): figure(rounded(net, places), fact),
        }

    columns = [column(period) for period in periods]
    rows = [
        Row(id, label, [one[id, label] for one in columns], id == "net") for id, label in columns[0]
    ]
    caption = f"Receivables by age, in {'thousands' if thousands else 'millions'} of dollars."
    return Table("aging", caption, {one: written(books.periods[one].end) for one in periods}, rows)
