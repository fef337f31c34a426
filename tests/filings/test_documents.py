"""What the filings say, against the terminal's figures and the real forms."""

import re
from dataclasses import replace
from datetime import datetime, time, timedelta
from decimal import Decimal

import pytest
from tellerbox.engines import (
    CompareFilings,
    GetFactHistory,
    GetStatement,
    ListFilings,
    ReadFiling,
    Refusal,
    SearchFilings,
    Wait,
)
from tellerbox.engines.filings.generator.archive import Archive
from tellerbox.engines.filings.library import Library
from tellerbox.engines.filings.records import Bulletin
from tellerbox.engines.filings.text.documents import Document, Table
from tellerbox.engines.market.generator.findings import KINDS
from tellerbox.engines.market.generator.universe import universe
from tellerbox.engines.market.lines import LINES
from tellerbox.engines.versions import PART_VERSIONS
from tellerbox.engines.world import digest_of
from tellerbox.tasks import number

ITEMS_OF_A_10K = "1 1A 1B 1C 2 3 4 5 6 7 7A 8 9 9A 9B 9C 10 11 12 13 14 15 16"


def on(world, day):
    return replace(world, now=datetime.combine(day, time(9)))


def text_of(library, filing):
    return " ".join(passage.text for passage in library.document(filing.id).paragraphs())


def tables(library, filing):
    blocks = [block for part in library.document(filing.id).sections for block in part.blocks]
    return {block.id: block for block in blocks if isinstance(block, Table)}


def annual(library):
    return [f for f in library.filings() if f.form == "10-K" and f.filed.year == 2025]


def test_an_annual_report_has_the_real_items(library):
    for filing in annual(library):
        sections = library.document(filing.id).sections
        assert " ".join(one.id for one in sections if not one.inner) == ITEMS_OF_A_10K


def test_no_two_companies_word_their_risks_alike(library):
    risks = [library.document(f.id).within("1A") for f in annual(library)]
    wordings = {next(p.text for p in own if p.heading == "Competition") for own in risks}
    assert len(wordings) > 15


def test_every_figure_in_a_table_is_the_terminals_of_that_day(world, library):
    checked = 0
    for filing in [f for f in library.filings() if f.period and f.filed.year == 2025]:
        periods = on(world, filing.filed).market.periods(filing.symbol)
        for table in tables(library, filing).values():
            for row in (row for row in table.rows if row.id in LINES):
                for column, cell in zip(table.columns, row.cells, strict=True):
                    if column in periods:
                        scale = 1 if LINES[row.id].unit == "usd_per_share" else 10**6
                        assert (
                            abs(number(cell.text) - periods[column].figures[row.id] / scale) <= 0.05
                        )
                        checked += 1
    assert checked > 10_000


def test_the_discussion_follows_the_figures(world, library):
    ways = set()
    for filing in [f for f in library.filings() if f.form == "10-K" and f.filed.year > 2019]:
        periods = on(world, filing.filed).market.periods(filing.symbol)
        now, then = (periods[f"FY{int(filing.period[2:]) - n}"].figures["revenue"] for n in (0, 1))
        text = text_of(library, filing)
        if said := re.search(r"Revenue for fiscal \d+ (rose|fell) ([\d.]+)%", text):
            assert (said[1] == "rose") == (now > then)
            assert abs(Decimal(said[2]) - abs(now / then - 1) * 100) <= Decimal("0.05")
            assert ("The increase" if now > then else "The decrease") in text
            ways.add(said[1])
    assert ways == {"rose", "fell"}


def test_segments_and_maturities_sum_to_their_totals(library):
    for filing in annual(library):
        for id, table in tables(library, filing).items():
            if id.startswith("segment") or id == "due":
                *parts, whole = [number(row.cells[0].text) for row in table.rows]
                assert abs(sum(parts) - whole) <= Decimal("0.2")


@pytest.mark.parametrize("seed", range(20))
def test_every_test_universe_has_each_kind_of_finding(seed):
    kinds = [f.kind for company in universe(seed).companies.values() for f in company.findings]
    assert min(kinds.count(kind) for kind in KINDS) >= 5


def test_the_terminal_shows_a_misstatement_until_its_amendment_is_filed(world, restated):
    amendment, original = restated
    year = int(amendment.period[2:])

    def figures(day, statement):
        query = GetStatement(symbol=amendment.symbol, statement=statement, year=year)
        return {figure.id: figure.value for figure in on(world, day).ask(query).figures}

    eve = amendment.filed - timedelta(1)
    first, last = (figures(day, "income")["revenue"] for day in (eve, amendment.filed))
    assert first > last * Decimal("1.01")
    sheet = figures(eve, "balance")
    assert sheet["total_assets"] == sheet["total_liabilities"] + sheet["equity"]
    history = GetFactHistory(symbol=amendment.symbol, period=amendment.period, line="revenue")
    assert [(v.accession, v.value) for v in world.ask(history).versions] == [
        (original.id, first),
        (amendment.id, last),
    ]
    assert [v.value for v in on(world, eve).ask(history).versions] == [first]


def test_each_value_in_a_figures_history_is_what_its_filing_prints_across_splits(world, library):
    adjusted = 0
    for company in world.market.listings:
        splits = [s for s in world.market.splits(company.symbol) if s.declared.year > 2017]
        announced = world.ask(ListFilings(company=company.symbol, item="8.01")).filings
        assert {split.declared for split in splits} <= {filing.filed for filing in announced}
        for period in world.market.years(company.symbol) if splits else ():
            query = GetFactHistory(symbol=company.symbol, period=period.id, line="eps")
            versions = world.ask(query).versions
            assert versions[-1].value == period.figures["eps"]
            for version in versions:
                passages = library.document(version.accession).passages.values()
                printed = [p.text for p in passages if version.fact in p.facts and ": " in p.text]
                assert version.value in [number(text.rpartition(": ")[2]) for text in printed]
            adjusted += len(versions) > 1
    assert adjusted


def test_nothing_filed_after_the_clock_can_be_listed_read_or_found(world, library):
    later = next(f for f in library.archive.everything if f.filed > world.today)
    assert max(row.filed for row in world.ask(ListFilings()).filings) <= world.today
    assert not world.ask(ListFilings(start=world.today + timedelta(1))).total
    assert not world.ask(SearchFilings(text="revenue", start=world.today + timedelta(1))).total
    with pytest.raises(Refusal, match="no filing"):
        world.ask(ReadFiling(filing=later.id))
    assert on(world, later.filed).ask(ReadFiling(filing=later.id)).filing.id == later.id


def test_a_bulletin_appears_at_its_minute(world):
    symbol, at = world.market.listings[0].symbol, world.now + timedelta(minutes=5)
    world.desk.bulletins["wire-1"] = Bulletin(at, symbol, "Wire", "Flash", "Something happened.")
    world.apply(Wait(seconds=299))
    assert world.ask(ListFilings()).filings[0].id != "wire-1"
    assert Library(world).passage("wire-1/story/1") is None
    world.apply(Wait(seconds=1))
    assert world.ask(ListFilings(company=symbol)).filings[0].id == "wire-1"
    assert (
        world.ask(ReadFiling(filing="wire-1")).sections[0].blocks[0].text == "Something happened."
    )


def test_the_redline_shows_one_risk_added_and_one_dropped(world, library):
    redline = world.ask(CompareFilings(filing=annual(library)[0].id))
    changed = sorted(p.status for p in redline.paragraphs if p.status != "unchanged")
    assert changed == ["added", "removed"]
    revenue = next(
        p
        for p in world.ask(CompareFilings(filing=annual(library)[0].id, section="7")).paragraphs
        if p.heading == "Revenue"
    )
    kept = " ".join(run.text for run in revenue.runs if run.edit != "removed")
    assert kept == library.passage(revenue.fact).text


def test_text_is_written_only_when_read_and_the_same_in_any_order(monkeypatch):
    def texts(filings):
        return {f.id: [p.text for p in Document(f).passages.values()] for f in filings}

    with monkeypatch.context() as patch:
        patch.setattr("tellerbox.engines.filings.generator.books.Books.__init__", None)
        listed = Archive(1).everything
    assert texts(listed[::97]) == texts(Archive(1).everything[::97][::-1])


@pytest.mark.slow
def test_every_document_of_a_universe_can_be_written_and_is_pinned():
    texts = [p.text for f in Archive(2).everything for p in Document(f).passages.values()]
    assert not [text for text in texts if re.search(r"[][{}|]|None%|  ", text)]
    pinned = {4: "ca9b3df8bc1916c09d40822b2d04268c"}
    assert digest_of("\n".join(texts).encode()) == pinned[PART_VERSIONS["filings"]]
