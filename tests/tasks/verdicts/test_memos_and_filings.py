"""What a memo's points may say and cite, and the draws that keep a filings question fair."""

from decimal import Decimal

import pytest
from tellerbox.actions.vocabulary import Answer
from tellerbox.engines.filings.library import Library
from tellerbox.tasks.parts.filings.subject import subject_of
from tellerbox.tasks.parts.filings.viewer import amounts


def memo_of(case):
    """The route's memo, its company, and the period of its first figure."""
    memo = case.route[-1]
    period = next(f.split(":")[2] for f in case.task.evidence if f.startswith("figure:"))
    return memo, subject_of(case.world, memo.symbol), period


def with_point(case, topic, **changes):
    *research, memo = case.route
    assert topic in [point.topic for point in memo.points]
    points = [p.model_copy(update=changes) if p.topic == topic else p for p in memo.points]
    played = case.play([*research, memo.model_copy(update={"points": points})])
    assert not played.refused
    return played.report


def sentence(case, filing, section, words):
    """Cites just the sentence that has these words."""
    passages = Library(case.world).document(filing.id).within(section)
    passage = next(one for one in passages if words in one.text)
    start = passage.text.index(words)
    return f"{passage.id}#{start}-{start + len(words)}"


def answering(case, value):
    return case.play([Answer(action="answer", text=str(value))]).report.success


def test_a_restatement_is_right_with_either_sign_or_as_a_percent(case_of):
    case = case_of("filings/restatement-note", 0)
    memo, subject, period = memo_of(case)
    cut = Decimal(memo.points[0].value.split()[0].replace(",", ""))
    percent = cut / subject.amount(int(period[2:]), "net_income") * 100
    for right in (f"(${cut} million)", f"-{cut}", f"{percent:.2f}%"):
        assert with_point(case, "restatement", value=right).success
    for wrong in (f"(${cut * 2} million)", f"{percent * 2:.2f}%", f"${percent:.2f} million"):
        assert not with_point(case, "restatement", value=wrong).success


def test_an_adjustment_does_not_show_the_figure_that_it_leads_to(case_of):
    case = case_of("filings/restatement-note", 0)
    _, subject, period = memo_of(case)
    table = f"{subject.report(int(period[2:])).id}/restatement"
    assert with_point(case, "restatement", sources=[f"{table}/net_income/change"]).success
    report = with_point(case, "eps", sources=[f"{table}/eps/change"])
    assert (report.success, report.progress) == (False, 3.5 / 4)


def test_earnings_per_share_are_shown_by_income_and_shares_together(case_of):
    case = case_of("filings/restatement-note", 0)
    _, subject, period = memo_of(case)
    report = subject.report(int(period[2:])).id
    cells = [f"{report}/income/{line}/{period}" for line in ("net_income", "shares")]
    assert with_point(case, "eps", sources=cells).success
    assert not with_point(case, "eps", sources=cells[:1]).success


def test_the_gain_behind_adjusted_earnings_may_be_cited_from_its_quarter(case_of):
    case = case_of("filings/quality-of-earnings", 0)
    memo, subject, period = memo_of(case)
    quarter = subject.latest("report", f"{period}Q3").id
    gain, eps = f"{quarter}/cash_flow/disposal_gain/{period}Q3", memo.points[1].sources[-1]
    assert with_point(case, "adjusted_eps", sources=[gain, eps]).success
    assert not with_point(case, "adjusted_eps", sources=[gain]).success


def test_a_breach_may_cite_its_waiver_or_the_figures_that_make_its_ratio(case_of):
    cases = (case_of("filings/red-flag-review", seed) for seed in range(30))
    case = next(one for one in cases if one.route[-1].points[0].topic == "covenant")
    memo, subject, period = memo_of(case)
    report, waiver = subject.report(int(period[2:])), subject.latest("1.01")
    told = [sentence(case, waiver, "1.01", words) for words in ("We have signed", "fiscal")]
    assert with_point(case, "covenant", sources=[*memo.points[0].sources, *told]).success
    assert not with_point(case, "covenant", sources=told).success
    ebitda = [f"{report.id}/income/{x}/{period}" for x in ("operating_income", "depreciation")]
    assert with_point(case, "covenant", sources=[f"{report.id}/due/all/due", *ebitda]).success


def test_a_sentence_on_margins_shows_both_years_margins_and_no_revenue(case_of):
    case = case_of("filings/earnings-review", 0)
    _, subject, period = memo_of(case)
    report = subject.latest("report", period)
    margin, revenue = (sentence(case, report, "2", x) for x in ("Gross margin", "Revenue for"))
    assert with_point(case, "revenue", sources=[revenue]).success
    assert not with_point(case, "revenue", sources=[margin]).success
    cases = (case_of("filings/best-in-industry", seed) for seed in range(30))
    case = next(one for one in cases if memo_of(one)[2] == "FY2024")
    later = sentence(case, memo_of(case)[1].report(2025), "7", "Operating margin")
    assert with_point(case, "operating_margin", sources=[later]).success


@pytest.mark.parametrize("seed", range(3))
def test_the_best_offer_may_be_cited_beside_those_that_it_beats(case_of, seed):
    case = case_of("filings/live-takeover", seed)
    wire = case.world.desk.bulletins
    cited = [id for id, b in wire.items() if "an offer of" in b.text or "withdrawn" in b.text]
    assert len(cited) == 4
    assert with_point(case, "offer", sources=[f"{id}/story/1" for id in cited]).success


def test_no_other_days_guidance_is_within_the_tolerance(case_of):
    for seed in range(12):
        case = case_of("filings/guidance-in-force", seed)
        right = case.task.expect[0].expected
        subject = subject_of(case.world, case.route[0].company)
        given = [f.figure.scaleb(-6) for f in subject.filings if f.topic == "results"]
        assert sum(abs(one - right.value) <= right.tolerance for one in given) == 1


def test_headroom_may_be_worked_from_the_ratio_as_the_note_rounds_it(case_of):
    for seed in range(8):
        case = case_of("filings/covenant-headroom", seed)
        _, symbol, period, _ = case.task.evidence[0].split(":")
        subject, year = subject_of(case.world, symbol), int(period[2:])
        limit, ratio, _ = subject.covenant(year)
        note = next(Library(case.world).document(subject.report(year).id).within("debt"))
        assert answering(case, f"{amounts(note.text)[0] * (limit / ratio - 1):.1f}")


def test_the_segment_that_the_discussion_names_is_seldom_the_fastest(case_of):
    named = 0
    for seed in range(20):
        case = case_of("filings/fastest-growing-segment", seed)
        discussion = Library(case.world).document(case.route[1].filing).within("7")
        words = f"The {case.task.expect[0].expected} segment"
        named += any(words in passage.text for passage in discussion)
    assert 0 < named <= 8
