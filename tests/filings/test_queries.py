"""Search, SQL, the worksheet and memos."""

from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError
from tellerbox.engines import (
    FindFilers,
    GetStatement,
    HighlightPassage,
    ListFilings,
    Profile,
    QueryFacts,
    ReadFiling,
    Refusal,
    RemoveHighlight,
    SearchFilings,
    SubmitMemo,
    ValueByDcf,
    ValueByMultiple,
    WithdrawMemo,
    World,
    generate,
)
from tellerbox.engines.filings.valuation import discount
from tellerbox.engines.tools import read_as_json


def test_search_stems_words_keeps_phrases_and_ranks_the_closest_first(world):
    assert (
        world.ask(SearchFilings(text="waivers")).total
        == world.ask(SearchFilings(text="waiver")).total
        > 0
    )
    assert world.ask(SearchFilings(text='"covenant meet"')).total == 0
    best = world.ask(SearchFilings(text="intruder")).hits[0]
    assert (best.filing.items, "«intruder»" in best.snippet) == (("1.05",), True)
    company = world.market.listings[0]
    found = world.ask(SearchFilings(text="employees", company=company.symbol, form="10-K"))
    assert {(hit.filing.company, hit.filing.form[:4]) for hit in found.hits} == {
        (company.name, "10-K")
    }


@given(
    st.text(alphabet="ab \"*:^()-+{}'\0é,", min_size=1) | st.sampled_from(["NOT", "a OR", "NEAR("])
)
def test_no_search_text_acts_as_syntax(text):
    with suppress(Refusal):
        assert generate(7, Profile(invests=True)).ask(SearchFilings(text=text)).total >= 0


def test_a_look_up_finds_a_company_and_its_unlisted_namesake(world):
    unlisted = next(one for one in world.ask(FindFilers()) if not one.symbol)
    found = world.ask(FindFilers(text=unlisted.name.split()[0].lower()))
    assert sorted(one.symbol is None for one in found) == [False, True]
    assert {f.company for f in world.ask(ListFilings(company=str(unlisted.cik))).filings} == {
        unlisted.name
    }


def test_a_section_is_read_by_its_item_and_a_wrong_one_lists_the_right(world, restated):
    id = restated[1].id
    assert world.ask(ReadFiling(filing=id)).sections == []
    assert (
        world.ask(ReadFiling(filing=id, section="Item 1a"))
        .sections[0]
        .title.endswith("Risk Factors")
    )
    with pytest.raises(Refusal, match="1, supply, people, 1A, 1B"):
        world.ask(ReadFiling(filing=id, section="99"))


def test_sql_agrees_with_the_statements_and_notes_the_figures_that_it_read(world, restated):
    symbol, year = restated[0].symbol, int(restated[0].period[2:])
    where = f"symbol = '{symbol}' AND line = 'revenue' AND fiscal_year = {year} AND quarter = 0"
    found = world.ask(
        QueryFacts(sql=f"SELECT value / 1e6, form FROM facts WHERE {where} AND latest")
    )
    (figure, *_) = world.ask(GetStatement(symbol=symbol, statement="income", year=year)).figures
    assert found.rows == [[pytest.approx(float(figure.value) / 1e6), "10-K/A"]]
    assert [one.fact for one in found.figures_read] == [figure.fact]
    assert world.ask(QueryFacts(sql=f"SELECT count(*) FROM facts WHERE {where}")).rows == [[2]]


def test_sql_has_nothing_from_the_future_and_reading_everything_notes_nothing(world):
    found = world.ask(QueryFacts(sql="SELECT max(filed), sum(value) FROM facts"))
    assert (found.rows[0][0] <= str(world.today), found.figures_read) == (True, [])


def test_sql_stops_at_its_row_limit(world):
    found = world.ask(QueryFacts(sql="SELECT symbol FROM facts"))
    assert (len(found.rows), found.truncated) == (200, True)


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM companies",
        "UPDATE filed SET latest = 0",
        "DROP VIEW facts",
        "CREATE TEMP TABLE t AS SELECT 1",
        "PRAGMA query_only = OFF",
        "ATTACH '{file}' AS other",
        "VACUUM INTO '{file}'",
        "SELECT 1; DELETE FROM companies",
        "SELECT load_extension('{file}')",
        "SELECT random()",
        "SELECT date('now')",
        "SELECT CURRENT_TIMESTAMP",
        "SELECT * FROM pragma_database_list",
        "SELECT group_concat(accession) FROM facts",
        "SELECT noted(-99999999)",
        "SELECT count(*) FROM facts a, facts b",
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n",
        "SELECT '\0'",
    ],
)
def test_sql_cannot_write_reach_out_vary_or_run_on(world, tmp_path, sql):
    with pytest.raises(Refusal):
        world.ask(QueryFacts(sql=sql.format(file=tmp_path / "out.db")))
    assert list(tmp_path.iterdir()) == []
    assert world.ask(QueryFacts(sql="SELECT count(*) FROM companies")).rows == [[25]]


@pytest.mark.parametrize("sql", ["SELECT x'ff00'", "SELECT 1e999", "-- nothing"])
def test_any_sql_result_is_json(world, sql):
    assert read_as_json(world, QueryFacts(sql=sql))["truncated"] is False


def test_the_dcf_matches_a_worked_example():
    flows = [Decimal(flow) for flow in (100, 110, 120, 130, 140)]
    value = discount(flows, Decimal(10), Decimal(2), Decimal(200), Decimal(50))
    assert [str(x) for x in (value.present_value, value.terminal_value)] == ["447.70", "1785.00"]
    assert [str(x) for x in (value.enterprise_value, value.per_share)] == ["1556.04", "27.12"]


def test_the_worksheet_takes_figures_as_statements_print_them(world):
    inputs = {"cash_flow": "$1,000.0", "growth": "0%", "net_debt": "(500)", "shares": "100"}
    # A level perpetuity at 10% is worth ten years' flows.
    value = world.ask(ValueByDcf(**inputs, discount_rate="10 %", terminal_growth=0))
    assert (value.enterprise_value, value.per_share) == (10_000, 105)
    with pytest.raises(Refusal, match="below the discount rate"):
        world.ask(ValueByDcf(**inputs, discount_rate=3, terminal_growth=3))
    with pytest.raises(ValidationError):
        ValueByDcf(**inputs, discount_rate="NaN", terminal_growth=3)


@pytest.mark.parametrize(("basis", "per_share"), [("net_income", 100), ("ebitda", 80)])
def test_only_an_enterprise_multiple_takes_net_debt_off(world, basis, per_share):
    query = ValueByMultiple(basis=basis, figure=100, multiple="10x", net_debt=200, shares=10)
    assert world.ask(query).per_share == per_share


def test_a_memo_keeps_its_words_when_the_highlight_goes_and_is_replaced_by_a_revision(
    world, restated
):
    symbol, passage = restated[0].symbol, f"{restated[0].id}/note/1"
    with pytest.raises(Refusal, match="not in that passage"):
        world.apply(HighlightPassage(passage=passage, quote="never said"))
    for _ in range(2):
        assert "H1" in world.apply(HighlightPassage(passage=passage, quote="recorded  revenue"))
    point = {"topic": "restatement", "value": "$5 million", "sources": ["h1"]}
    memo = SubmitMemo(
        symbol=symbol, rating="sell", target=5, confidence=0.5, thesis="No.", points=[point]
    )
    world.apply(memo)
    world.apply(memo.model_copy(update={"rating": "hold"}))
    world.apply(RemoveHighlight(highlight="H1"))
    (kept,) = World.load(world.dump()).desk.memos.values()
    assert (kept.rating, kept.points[0].citations[0].quote) == ("hold", "recorded revenue")
    with pytest.raises(Refusal, match="no highlight or passage"):
        world.apply(memo)
    world.apply(WithdrawMemo(symbol=symbol))
    assert not world.desk.memos


def test_curly_quotes_make_a_phrase(world):
    straight, curly, loose = (
        world.ask(SearchFilings(text=f"{left}total debt{right}")).total
        for left, right in ('""', "\u201c\u201d", "  ")
    )
    assert 0 < straight == curly < loose


def test_search_finds_a_figure_that_stands_only_in_a_table(world, library, restated):
    cell = library.passage(f"{restated[1].id}/due/y6/due")
    query = SearchFilings(text=f"thereafter {cell.text.split()[-1]}", company=restated[1].symbol)
    assert cell.id in [hit.fact for hit in world.ask(query).hits]
