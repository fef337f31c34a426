"""The notes to a year's statements. Some facts stand here and nowhere else."""

from collections.abc import Callable
from functools import partial

from ...text.documents import Blocks, Row, Section, Table, paragraph
from ...text.grammar import Said, listed
from ..books import FIRST
from .commitments import commitments, later_on_lawsuits, later_on_leases
from .customers import customers
from .debt import debt, later_on_covenant
from .other_income import other_income
from .report import NOTES, Report, cell


def notes(report: Report) -> list[Section]:
    return [
        Section(id, f"Note {number}. {NOTES[id]}", partial(_write, report, id), inner=True)
        for id, number in report.notes.items()
    ]


def _write(report: Report, id: str) -> Blocks:
    if id in _WRITERS:
        return _WRITERS[id](report)
    return report.prose(f"notes/{id}", oldest=report.year - 3)


def _segments(report: Report) -> Blocks:
    books, say, year = report.books, report.say, report.year
    registrant, periods = books.registrant, books.reported(f"FY{year}", f"FY{year - 1}")
    profit = "pretax_income" if registrant.listing.is_bank else "operating_income"

    def table(line: str, what: str, other: str) -> Table:
        def figure(period: str, segment: str) -> Said:
            value, fact = split[period][segment], registrant.fact(period, line, segment)
            wrong = books.fact(period, line).endswith(FIRST)
            return cell(value, fact + FIRST * wrong)

        split = {period: books.segments(int(period[2:]), line) for period in periods}
        rows = [
            Row(f"s{n}", other if name == "Other" else name, [figure(p, name) for p in periods])
            for n, name in enumerate(split[periods[0]], 1)
        ]
        whole = books.table(f"segment-{line}", periods, [line])
        caption = f"{what} by segment, in millions of dollars."
        return whole._replace(caption=caption, rows=[*rows, *whole.rows])

    return [
        paragraph(
            say("We report {count} segments: {names}.", count=len(registrant.segments),
                names=listed(registrant.segments)),
            say("Sales between them are made at [market prices|cost plus a margin]."),
        ),
        table("revenue", "Revenue", "Eliminations"),
        table(profit, "Income", "Corporate costs"),
        *report.prose("notes/segments"),
    ]  # fmt: skip


def _equity(report: Report) -> Blocks:
    lines = ("net_income", "dividends_paid", "buybacks", "retained_earnings")
    table = report.books.table("equity", [report.period, f"FY{report.year - 1}"], lines)
    return [*report.prose("notes/equity"), table]


def _quarters(report: Report) -> Blocks:
    quarters = [f"{report.period}Q{number}" for number in (1, 2, 3, 4)]
    return [
        paragraph(Said("These figures are unaudited. Those per share need not sum to the year's.")),
        report.books.table("quarters", quarters, ("revenue", "pretax_income", "net_income", "eps")),
    ]


def _later(report: Report) -> Blocks:
    """The last note. It has a paragraph on each matter that it could correct, in any order."""
    lead = report.say(
        "We have [evaluated|considered] what happened, and what came to light, between the closing"
        " of our books and the issue of these statements."
    )
    matters = [later_on_lawsuits(report), later_on_leases(report), later_on_covenant(report)]
    shuffled = report.registrant.rng("later", report.year).shuffled(matters)
    return [paragraph(lead), *(matter for matter in shuffled if matter)]


_WRITERS: dict[str, Callable[[Report], Blocks]] = {
    "segments": _segments,
    "customers": customers,
    "other-income": other_income,
    "debt": debt,
    "commitments": commitments,
    "equity": _equity,
    "quarters": _quarters,
    "later": _later,
}
