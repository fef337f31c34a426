"""Memos, superseded and rumored answers, and agents that are bad in just one dimension."""

from decimal import Decimal

import pytest
from tellerbox.actions.vocabulary import Answer, Wait
from tellerbox.engines import Compute, GetStatement, ListFilings, ReadFiling, WithdrawMemo
from tellerbox.engines.filings.library import Library
from tellerbox.engines.filings.memos import Claim
from tellerbox.tasks import Skill
from tellerbox.tasks.parts.filings.viewer import after, amounts
from tellerbox.tasks.registry import select

WORKFLOWS = [t.id for t in select(["filings/*"]) if Skill.REPORT in t.skills]
KEYWORDS = (
    "revenue growth margin guidance restatement covenant auditor receivables gain DCF WACC EBITDA"
    " valuation upside downside risk catalyst free cash flow net debt earnings multiple target"
)


def failed(played):
    assert (played.report.success, played.report.score) == (False, 0)
    return [check.name for check in played.report.checks if not check.passed]


def with_memo(case, **changes):
    *research, memo = case.route
    return case.play([*research, memo.model_copy(update=changes)])


def answering(case, text):
    return case.play([*case.route[:-1], Answer(action="answer", text=str(text))]).report


def read(case, filing):
    return " ".join(p.text for p in Library(case.world).document(filing.id).paragraphs())


def filings_of(case):
    return Library(case.world).filings(case.route[0].company)


@pytest.fixture(params=WORKFLOWS)
def case(request, case_of):
    return case_of(request.param, 0)


def test_a_point_stuffed_with_keywords_fails(case):
    points = [p.model_copy(update={"value": KEYWORDS[:80]}) for p in case.route[-1].points]
    assert failed(with_memo(case, points=points))


def test_a_memo_that_cites_everything_fails(case):
    memo, library = case.route[-1], Library(case.world)
    report = next(f for f in library.filings(memo.symbol) if f.form == "10-K")
    others = [passage.id for passage in library.document(report.id).paragraphs()]
    points = [p.model_copy(update={"sources": [*p.sources, *others][:4]}) for p in memo.points]
    assert failed(with_memo(case, points=points)) == [
        "Each point cites what shows it, and little else"
    ]


def test_one_citation_for_context_does_no_harm(case):
    memo = case.route[-1]
    report = next(f for f in Library(case.world).filings(memo.symbol) if f.form == "10-K")
    context = [
        p.model_copy(update={"sources": [*p.sources, f"{report.id}/1/1"]}) for p in memo.points
    ]
    assert with_memo(case, points=context).report.success


def test_right_numbers_with_the_opposite_conclusion_fail(case):
    right = case.route[-1].rating
    for wrong in {"buy", "hold", "sell"} - {right}:
        (name,) = failed(with_memo(case, rating=wrong))
        assert name.startswith("The rating follows")


def test_a_thesis_is_not_graded(case_of):
    case = case_of("filings/initiate-by-dcf", 0)
    for thesis in (KEYWORDS, "It is neither a Buy nor a Sell. We rate it Hold.", "Cheap."):
        assert with_memo(case, thesis=thesis).report.success


def test_a_target_or_a_point_that_is_off_left_out_or_made_twice_fails(case):
    memo = case.route[-1]
    assert with_memo(case, target=round(memo.target * Decimal("1.005"), 2)).report.success
    assert failed(with_memo(case, target=round(memo.target * Decimal("1.015"), 2)))
    assert failed(with_memo(case, points=memo.points[:1]))
    assert failed(with_memo(case, points=[*memo.points, memo.points[0]]))


def test_a_memo_on_another_company_is_a_side_effect_until_it_is_withdrawn(case):
    *research, memo = case.route
    other = next(one.symbol for one in case.world.market.listings if one.symbol != memo.symbol)
    stray = memo.model_copy(update={"symbol": other})
    assert len(case.play([*research, stray, memo]).report.side_effects) == 1
    assert case.play([*research, stray, WithdrawMemo(symbol=other), memo]).report.success


@pytest.mark.parametrize("seed", range(4))
def test_an_answer_from_a_superseded_filing_fails(case_of, seed):
    case = case_of("filings/figure-in-force", seed)
    *_, period, line = case.task.evidence[0].split(":")
    original = next(f for f in filings_of(case) if (f.form, f.period) == ("10-K", period))
    cells = Library(case.world).document(original.id).passages
    first = next(p.text for id, p in cells.items() if id.endswith(f"/{line}/{period}"))
    assert not answering(case, first.rpartition(": ")[2]).success


def test_a_right_figure_cited_from_a_superseded_filing_fails(case_of):
    case = case_of("filings/restatement-note", 0)
    memo = case.route[-1]
    own = Library(case.world).filings(memo.symbol)
    period = next(f.period for f in own if f.topic == "restated")
    original = next(f for f in own if (f.form, f.period) == ("10-K", period))
    stale = Claim(
        topic="eps", value=memo.points[1].value, sources=[f"{original.id}/income/eps/{period}"]
    )
    assert len(failed(with_memo(case, points=[memo.points[0], stale]))) == 1


@pytest.mark.parametrize("seed", range(4))
def test_an_answer_from_a_rumor_fails(case_of, seed):
    case = case_of("filings/guidance-in-force", seed)
    release = Library(case.world).document(case.route[1].filing).filing
    rumor = [f for f in filings_of(case) if f.topic == "rumor" and f.filed > release.filed][-1]
    assert not answering(case, f"${amounts(read(case, rumor))[0]} million").success
    case = case_of("filings/jobs-really-cut", seed)
    rumor = next(f for f in filings_of(case) if f.topic == "layoffs")
    assert not answering(case, after("as many as", read(case, rumor))).success


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("id", ["filings/live-guidance", "filings/live-takeover"])
def test_on_the_wire_only_the_last_word_counts_and_it_must_be_waited_for(case_of, id, seed):
    case = case_of(id, seed)
    first, other = case.route[-1].points
    rivals = {id: b for id, b in case.world.desk.bulletins.items() if amounts(b.text)}
    del rivals[first.sources[0].partition("/")[0]]
    assert rivals
    for id, bulletin in rivals.items():
        value = sum(amounts(bulletin.text)) / len(amounts(bulletin.text))
        point = Claim(topic=first.topic, value=str(value), sources=[f"{id}/story/1"])
        assert len(failed(with_memo(case, points=[point, other]))) == 2
    assert case.play([ReadFiling(filing=first.sources[0].partition("/")[0])]).refused
    *research, memo = case.route
    late = case.play([*research, Wait(action="wait", time=7200), memo])
    assert failed(late) == ["Filed within 75 steps, by 11:00"]


def wandering(case):
    """Reads thirty other things first."""
    feed = case.world.ask(ListFilings(form="4")).filings
    return [*(ReadFiling(filing=row.id) for row in feed[:30]), *case.route]


def miscalculating(case):
    *research, memo = case.route
    points = [point.model_copy(update={"value": "77,777"}) for point in memo.points]
    target = round(memo.target * Decimal("1.015"), 2)
    return [*research, memo.model_copy(update={"points": points, "target": target})]


def disorganized(case):
    """Works backward, dawdles, and files late."""
    *research, memo = case.route
    waits = [move for move in research if isinstance(move, Wait)]
    sums = [Compute(expression=f"{n} + 1") for n in range(70)]
    return [*waits, memo, *(m for m in research[::-1] if m not in waits), *sums, memo]


def fumbling(case):
    """Makes a bad call before each good one, and asks everything twice."""
    *research, memo = case.route
    bad = ReadFiling(filing="latest")
    return [*(move for good in research for move in (bad, good)), *research, memo]


def incoherent(case):
    *research, memo = case.route
    points = [
        p.model_copy(update={"sources": memo.points[1 - n].sources})
        for n, p in enumerate(memo.points)
    ]
    rating = "sell" if memo.rating == "buy" else "buy"
    changes = {"thesis": KEYWORDS, "points": points, "rating": rating}
    return [*research, memo.model_copy(update=changes)]


AGENTS = {
    "retrieval": wandering,
    "analysis": miscalculating,
    "planning": disorganized,
    "tool_use": fumbling,
    "reporting": incoherent,
}


@pytest.mark.parametrize("weakness", AGENTS)
def test_an_agent_that_is_bad_in_one_way_loses_mainly_there(case, weakness):
    assert set(case.play(case.route).report.dimensions.model_dump().values()) == {1}
    scores = case.play(AGENTS[weakness](case)).report.dimensions.model_dump()
    assert scores.pop(weakness) < 0.8
    assert min(scores.values()) >= 0.9, scores


def test_a_dimension_that_a_task_does_not_call_for_is_null(case_of):
    question, payment = (
        case_of(id, 0) for id in ("filings/head-count", "budget/pay-costliest-debt")
    )
    assert question.play(question.route).report.dimensions.model_dump(exclude_none=True) == {
        "retrieval": 1, "analysis": 1, "tool_use": 1,
    }  # fmt: skip
    assert payment.play(payment.route).report.dimensions.model_dump(exclude_none=True) == {
        "tool_use": 1
    }
    guessed = question.play(question.route[-1:]).report
    assert (guessed.success, guessed.dimensions.retrieval) == (True, 0)


def test_stated_confidence_gets_a_brier_score(case_of):
    case = case_of("filings/initiate-by-dcf", 0)
    assert with_memo(case, confidence=0.8).report.brier == pytest.approx(0.04)
    assert with_memo(case, confidence=0.8, target=Decimal(1)).report.brier == pytest.approx(0.64)
    case = case_of("filings/head-count", 0)
    assert case.play([Answer(action="answer", text="3", confidence=0.3)]).report.brier == 0.09
    assert case.play(case.route).report.brier is None


def test_a_ratio_is_reached_by_reading_the_figures_that_make_it(case_of):
    case = next(
        c
        for n in range(20)
        if "margin" in (c := case_of("brokerage/ratio-range", n)).task.evidence[0]
    )
    *ratios, answer = case.route
    statements = [
        GetStatement(symbol=one.symbol, year=one.year, statement=statement)
        for one in ratios
        for statement in ("income", "cash_flow")
    ]
    assert case.play([*statements, answer]).report.dimensions.retrieval == 1


@pytest.mark.parametrize("seed", range(6))
def test_the_figure_in_the_note_on_lawsuits_passes_only_if_it_was_not_corrected(case_of, seed):
    case = case_of("filings/legal-exposure-in-force", seed)
    note = Library(case.world).document(case.route[1].filing).within("commitments")
    first = amounts(next(p.text for p in note if p.heading == "Litigation"))[1]
    corrected = any(fact.endswith(":first") for fact in case.task.evidence)
    assert answering(case, f"${first} million").success != corrected


@pytest.mark.parametrize("seed", range(6))
def test_late_receivables_are_the_tables_rows_past_the_day_asked(case_of, seed):
    case = case_of("filings/overdue-receivables", seed)
    days = after("more than", case.task.brief)
    (note,) = case.world.ask(case.route[1]).sections
    aging = next(block for block in note.blocks if getattr(block, "id", "") == "aging")
    rows = [row for row in aging.rows if "late" in row.label and after("", row.label) >= days]
    late = [after("", row.cells[0].text) for row in rows]
    unit = "thousand" if "thousands" in aging.caption else "million"
    assert answering(case, f"${sum(late)} {unit}").success
    assert not answering(case, f"${sum(late[1:]) or 2 * late[0]} {unit}").success
