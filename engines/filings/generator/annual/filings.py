"""A year's annual filings: the report, and either of the two kinds of amendment to it."""

from collections.abc import Iterator
from datetime import date
from functools import partial

from ....dates import ONE_DAY
from ....market.calendar import on_or_after
from ....market.figures import printed
from ....market.generator.misstatement import AMENDED_AFTER
from ...text import wordings
from ...text.documents import Filing, Row, Section, Table, paragraph
from ...text.grammar import Said, Voice, listed
from ..books import IN_MILLIONS, Books
from ..registrant import Registrant
from .outline import sections

RESTATED = ("revenue", "operating_income", "tax", "net_income", "eps", "receivables", "equity")


def annual_reports(registrant: Registrant, year: int) -> Iterator[Filing]:
    filed, error = registrant.report_filed(year, 4), registrant.company.misstatement
    filing = partial(registrant.filing, period=f"FY{year}")
    write = partial(sections, registrant, year, filed)
    yield filing(form="10-K", filed=filed, title="Annual report", write=write, topic="report")
    amended = partial(filing, form="10-K/A", title="Amendment No. 1 to annual report")
    if error and error.year == year:
        write = partial(_restated, registrant, year, filed, error.amended)
        yield amended(filed=error.amended, write=write, topic="restated")
    elif registrant.rng("part III", year).chance(22):
        day = on_or_after(registrant.quarters[year, 4].end + ONE_DAY * AMENDED_AFTER)
        yield amended(filed=day, write=partial(_part_three, registrant, year, filed, day))


def _item(say: Voice, item: str, title: str, *patterns: str) -> Section:
    return Section(item, f"Item {item}. {title}", [paragraph(*map(say, patterns))])


def _restated(registrant: Registrant, year: int, first: date, filed: date) -> list[Section]:
    period, was, now = f"FY{year}", Books(registrant, first), Books(registrant, filed)
    say = registrant.voice.varied(year, year=year, first=first)
    rows: list[Row] = []
    for line in RESTATED:
        if not all(books.figures(period).get(line) for books in (was, now)):
            continue  # A table leaves out a line that is nil.
        old, new = (books.table("", [period], [line]).rows[0] for books in (was, now))
        change = now.figures(period)[line] - was.figures(period)[line]
        text = printed(change, "usd_per_share" if line == "eps" else "usd")
        cells = [*old.cells, Said(text, old.cells[0].facts + new.cells[0].facts), *new.cells]
        rows.append(old._replace(cells=cells))
    columns = {"first": "As reported", "change": "Adjustment", "restated": "As restated"}
    note = paragraph(
        say.one_of(wordings.RESTATES),
        say("In the fourth quarter we recorded revenue on [orders that had not been"
            " accepted|contracts that side letters allowed customers to cancel]."),
        say("The correction does not change our cash, and the table shows its other effects."),
    )  # fmt: skip
    table = Table("restatement", IN_MILLIONS, columns, rows)
    return [Section("note", "Explanatory Note", [note, table]), *sections(registrant, year, filed)]


def _part_three(registrant: Registrant, year: int, first: date, filed: date) -> list[Section]:
    rng = registrant.rng("pay", year)
    say = registrant.voice.varied(
        year=year,
        first=first,
        finance=registrant.finance_chief(filed),
        directors=listed(registrant.directors),
        pay=f"${rng.integer(3000, 19000) * 1000:,}",
        fees=f"${rng.integer(1500, 9000) * 1000:,}",
        auditor=registrant.auditor(year),
    )
    note = paragraph(
        say.varied(year).one_of(wordings.ADDS_PART_THREE),
        say("It [does not change|neither restates nor repeats] any financial statement."),
    )  # fmt: skip
    brief = partial(_item, say)
    return [
        Section("note", "Explanatory Note", [note]),
        brief(
            "10", "Directors and Executive Officers",
            "Our directors are {directors}.",
            "{chief} is our chief executive officer, and {finance} our chief financial officer.",
        ),
        brief("11", "Executive Compensation", "{chief} was paid {pay} for the year in all."),
        brief("14", "Principal Accountant Fees", "We paid {auditor} {fees} for its audit."),
    ]  # fmt: skip
