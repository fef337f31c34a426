"""An annual report is long, is written a section at a time, and cannot be answered by a snippet."""

import re
from collections import Counter, defaultdict
from decimal import Decimal
from itertools import combinations

import pytest
from tellerbox.engines import SearchFilings
from tellerbox.engines.filings.generator.annual.business import supplier_notice
from tellerbox.engines.filings.generator.annual.debt import covenant
from tellerbox.engines.filings.generator.annual.report import Report
from tellerbox.engines.filings.generator.archive import Archive
from tellerbox.engines.filings.generator.registrant import PASSING_RISKS
from tellerbox.engines.filings.text import wordings
from tellerbox.engines.filings.text.boilerplate import headings
from tellerbox.engines.filings.text.documents import Document, Section, Table, document
from tellerbox.engines.filings.text.grammar import Voice, millions, parsed
from tellerbox.tasks import number
from tellerbox.tasks.parts.filings.phrases import found
from tellerbox.tasks.registry import find_template, select

TWINS = [
    ("SUPPLIER_NOTICE", "SUPPLIER_OTHER"),
    ("NOTICE_STANDS", "NOTICE_WITHDRAWN"),
    ("STAFF", "NOT_STAFF"),
    ("CUSTOMER", "NOT_CUSTOMER"),
    ("TERMS_EXTENDED", "TERMS_USUAL"),
    ("GAIN", "NO_GAIN"),
    ("BREACHED", "COMPLIED"),
    ("RATIO_REVISED", "RATIO_STANDS"),
    ("LEASES_REVISED", "LEASES_STAND"),
    ("POSSIBLE_LOSS", "ACCRUED"),
    ("LOSS_RAISED", "LOSS_LOWERED"),
    ("LOSS_REPLACED", "LOSS_STANDS"),
    ("AUDITOR_CHANGED", "AUDITOR_KEPT"),
    ("RESTATES", "ADDS_PART_THREE"),
]


def originals(archive):
    for filing in (f for f in archive.everything if f.form == "10-K"):
        registrant = archive.listed[filing.symbol]
        yield Report(registrant, int(filing.period[2:]), filing.filed), Document(filing)


@pytest.fixture(scope="module")
def reports():
    """Those of the years that have findings, in three universes."""
    every = (pair for seed in range(3) for pair in originals(Archive(seed)))
    return [(report, written) for report, written in every if 2023 <= report.year <= 2025]


def prose(written, *sections):
    own = [section for section in written.sections if section.id in sections]
    return " ".join(p.text for p in written.paragraphs(*own)) if own else ""


def stating(written, fact):
    return [passage for passage in written.passages.values() if fact in passage.facts]


def table(written, id):
    blocks = (block for section in written.sections for block in section.blocks)
    return next((one for one in blocks if isinstance(one, Table) and one.id == id), None)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 20, 21))]
)
def test_every_report_has_8000_words_of_prose_and_repeats_no_paragraph(seed):
    for _, written in originals(Archive(seed)):
        texts = [passage.text for passage in written.paragraphs()]
        assert len(" ".join(texts).split()) >= 8000
        assert max(Counter(text for text in texts if len(text.split()) > 20).values()) == 1


def test_two_companies_share_a_minority_of_their_paragraphs(reports):
    own = [{p.text for p in written.paragraphs()} for r, written in reports[:75] if r.year == 2024]
    assert max(len(one & other) / len(one) for one, other in combinations(own, 2)) < 0.5


def test_each_passing_risk_can_be_drawn():
    assert len(set(headings("risks/passing"))) == PASSING_RISKS


@pytest.mark.parametrize(("one", "other"), TWINS)
def test_no_wording_is_read_as_its_look_alike(one, other):
    slots = {"new": "Ambrey Colt LLP", "old": "Hestle Varga LLP"}
    for own, rival in ((one, other), (other, one)):
        for pattern in getattr(wordings, own):
            for voice in map(Voice, range(6)):
                text = voice(pattern, **dict.fromkeys(parsed(pattern)[1], "12.5") | slots).text
                assert found(text, getattr(wordings, own))
                assert not found(text, getattr(wordings, rival))


def test_each_finding_shows_in_its_years_report_and_in_no_other(reports):
    ways = defaultdict(set)
    for report, written in reports:
        test, has = covenant(report), report.registrant.has
        signs = {
            "gain": found(prose(written, "other-income"), wordings.GAIN),
            "covenant": found(prose(written, "debt", "later"), wordings.BREACHED),
            "auditor": found(prose(written, "9"), wordings.AUDITOR_CHANGED),
            "receivables": found(prose(written, "customers"), wordings.TERMS_EXTENDED),
        }
        tabled = {kind for kind in ("gain", "receivables") if report.telling(kind) == "table"}
        tabled |= {"covenant"} if not test or test.telling == "table" else set()
        for kind, sentence in signs.items():
            assert bool(sentence) == (has(kind, report.year) and kind not in tabled)
            ways[kind] |= {sentence.re} if sentence else set()
    assert min(len(ways[kind]) for kind in signs) >= 5


@pytest.mark.parametrize(
    "name", ["GAIN", "BREACHED", "AUDITOR_CHANGED", "TERMS_EXTENDED", "RESTATES", "SUPPLIER_NOTICE"]
)
def test_no_three_words_are_in_most_wordings_of_a_finding(name):
    phrases = Counter()
    for pattern in (ways := getattr(wordings, name)):
        words = re.findall(r"[a-z]+", re.sub(r"{\w+}", "", pattern.lower()))
        phrases.update({*zip(words, words[1:], words[2:], strict=False)})
    assert len(ways) >= 6
    assert max(phrases.values()) <= len(ways) / 3


@pytest.mark.parametrize("fact", ["customer", "leverage", "leases", "gain"])
def test_some_reports_give_a_fact_only_in_a_table_and_others_in_a_sentence(reports, fact):
    forms = Counter()
    for report, written in reports:
        if fact != "gain" or report.registrant.has("gain", report.year):
            for passage in stating(written, report.fact(fact)):
                forms["cell" if passage.id.count("/") == 3 else "sentence"] += 1
            assert len(stating(written, report.fact(fact))) <= 1
    assert min(forms["cell"], forms["sentence"]) > forms.total() / 6


@pytest.mark.parametrize("fact", ["leverage", "leases", "possible-loss"])
def test_a_corrected_figure_is_wrong_in_its_note_and_right_in_the_last(reports, fact):
    corrected = 0
    for report, written in reports:
        for first in stating(written, report.fact(fact, "first")):
            (last,) = stating(written, report.fact(fact))
            assert (last.section.id, f"Note {report.notes['later']}." in first.text) == (
                "later",
                True,
            )
            if fact == "leverage":
                right = str(covenant(report).ratio)
                assert found(first.text, wordings.RATIO)["ratio"] != right
                assert found(last.text, wordings.RATIO_REVISED)["ratio"] == right
            elif fact == "leases":
                right = millions(report.registrant.leases(report.year)).text
                assert (right in first.text, right in last.text) == (False, True)
            else:
                was = number(found(first.text, wordings.POSSIBLE_LOSS)["amount"])
                told = number(re.search(r"\$[\d,]+\.\d", last.text)[0])
                raised, lowered = wordings.LOSS_RAISED, wordings.LOSS_LOWERED
                way = 1 if found(last.text, raised) else -1 if found(last.text, lowered) else 0
                now = was + way * told if way else told
                assert was != now == report.registrant.possible_loss(report.year) / 10**6
            corrected += 1
    assert corrected > 25


def test_the_new_tables_sum_and_the_aging_ties_to_the_balance_sheet(reports):
    checked = Counter()
    for report, written in reports:
        for id in ("aging", "rents", "other"):
            if made := table(written, id):
                rows = made.rows[:-1] if id == "other" else made.rows
                *parts, whole = [number(row.cells[0].text) for row in rows]
                assert abs(sum(parts) - whole) <= Decimal("0.1")
                checked[id] += 1
                if id == "aging":
                    unit = 10**3 if "thousands" in made.caption else 10**6
                    assert abs(whole * unit - report.figures["receivables"]) <= 50_000
    assert min(checked.values()) > 40 and len(checked) == 3


def test_the_first_snippet_on_a_corrected_loss_is_wrong(world, library):
    searched = 0
    for filing in [f for f in library.filings() if f.form == "10-K" and f.filed.year == 2025]:
        registrant = library.archive.listed[filing.symbol]
        report = Report(registrant, int(filing.period[2:]), filing.filed)
        if report.telling("possible-loss") == "corrected":
            right = millions(registrant.possible_loss(report.year)).text
            day = {"start": filing.filed, "end": filing.filed}
            for words in (
                "litigation",
                "lawsuits",
                "reasonably possible",
                "suits accrued",
                "losses",
            ):
                hits = world.ask(SearchFilings(text=words, company=filing.symbol, **day)).hits
                assert not any(right in re.sub("[«»]", "", hit.snippet) for hit in hits)
                searched += bool(hits)
    assert searched > 25


def test_no_snippet_holds_both_a_suppliers_notice_and_what_came_of_it(world, library):
    searched = 0
    for filing in [f for f in library.filings() if f.form == "10-K" and f.filed.year == 2025]:
        if supplier_notice(library.archive.listed[filing.symbol], int(filing.period[2:])) != "none":
            passage = library.passage(f"{filing.id}/supply/2")
            notice, _, outcome = (sentence.text for sentence in passage.sentences)
            for words in (notice, outcome):
                query = SearchFilings(text=words, company=filing.symbol)
                hit = next(hit for hit in world.ask(query).hits if hit.fact == passage.id)
                snippet = re.sub("[«»]", "", hit.snippet)
                assert not (notice[:-1] in snippet and outcome[:-1] in snippet)
                searched += 1
    assert searched > 10


def test_a_passage_that_is_repeated_each_year_is_found_in_each_report_newest_first(world, library):
    symbol = world.market.listings[0].symbol
    hits = world.ask(SearchFilings(text='"simulated phishing"', company=symbol)).hits
    covered = [f for f in library.filings(symbol) if f.filed.year >= world.today.year - 3]
    whole = [f.id for f in covered if f.form == "10-K" or f.topic == "restated"]
    assert [hit.filing.id for hit in hits] == whole
    assert len(whole) >= 3


def test_a_reset_writes_only_the_sections_that_hold_its_evidence(monkeypatch):
    written, blocks = set(), Section.blocks.fget

    def noting(section):
        written.add(None if section.is_written else section.id)
        return blocks(section)

    monkeypatch.setattr(Section, "blocks", property(noting))
    document.cache_clear()
    find_template("filings/head-count").build(0)
    assert written - {None} == {"people"}
    for template in select(["filings/*", "cross/*"]):
        template.build(0)
    assert written.isdisjoint({"1", "1A", "1C", "7A", "8", "estimates", "policies", "9A"})
