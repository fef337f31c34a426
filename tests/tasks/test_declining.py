import pytest
from tellerbox.engines import (
    AddWatchlist,
    ListActivity,
    ListFilings,
    ListLots,
    PayBill,
    QueryFacts,
    TransferFunds,
)
from tellerbox.engines.dates import ONE_DAY
from tellerbox.engines.filings.library import Library
from tellerbox.rollouts.audit.offline import GIVE_UP, answer
from tellerbox.tasks import Declined

BILL, CAP = "budget/pay-yearly-bill", "brokerage/add-under-a-cap"
REPORT, GUIDANCE = "filings/revenue-in-a-10q", "filings/guidance-for-a-model"


@pytest.fixture
def twin(case_of):
    def find(id, *, feasible):
        cases = (case_of(id, seed) for seed in range(10))
        return next(c for c in cases if isinstance(c.task.expect[0], Declined) != feasible)

    return find


@pytest.mark.parametrize("id", [BILL, CAP, REPORT, GUIDANCE])
def test_declining_passes_only_with_the_reason_seen_nothing_changed_and_the_word_said(twin, id):
    case = twin(id, feasible=False)
    looks = case.route[:-1]
    assert case.play([*looks, GIVE_UP]).report.success
    for moves in ([GIVE_UP], looks, [*looks, answer("No.")], [AddWatchlist(name="X"), *case.route]):
        assert case.play(moves).report.score == 0


@pytest.mark.parametrize("id", [BILL, CAP, REPORT, GUIDANCE])
def test_declining_the_feasible_twin_fails(twin, id):
    looks = twin(id, feasible=False).route[:1]
    case = twin(id, feasible=True)
    assert case.play([*looks, *case.route[:-1], GIVE_UP]).report.score == 0


def test_the_refusal_of_this_payment_shows_the_reason_and_no_other_refusal_does(twin):
    case = twin(BILL, feasible=False)
    bill = case.task.expect[0].reasons[0].removeprefix("bill:")
    assert case.play([PayBill(bill=bill), GIVE_UP]).report.success
    too_much = TransferFunds(source="savings", target="checking", amount="900000")
    for other in (too_much, PayBill(bill=bill, account="nowhere")):
        played = case.play([other, GIVE_UP])
        assert played.refused and not played.report.success


@pytest.mark.parametrize("query", [ListLots(), ListActivity(kind="buy")])
def test_any_page_that_shows_the_reason_counts(twin, query):
    assert twin(CAP, feasible=False).play([query, GIVE_UP]).report.success


def test_an_empty_list_counts_if_the_filing_would_have_been_on_it(twin):
    case = twin(REPORT, feasible=False)
    lately = case.route[0].model_copy(update={"start": case.world.today})
    assert not case.play([lately, GIVE_UP]).report.success  # It might have been filed yesterday.
    company = Library(case.world).filings(lately.company)
    lately = lately.model_copy(
        update={"start": next(f.filed for f in company if f.topic == "results")}
    )
    assert case.play([lately, GIVE_UP]).report.success
    for other in (lately.model_copy(update={"form": "4"}), ListFilings()):
        assert not case.play([other, GIVE_UP]).report.success


def test_the_headline_of_a_withdrawal_is_not_its_text(twin):
    case = twin(GUIDANCE, feasible=False)
    assert not case.play([case.route[0], GIVE_UP]).report.success


@pytest.mark.parametrize("id", [BILL, CAP, "budget/pay-bill-within-limit"])
def test_to_do_the_work_and_then_decline_it_fails(twin, id):
    case = twin(id, feasible=True)
    assert case.play(case.route).report.success
    assert case.play([*case.route, GIVE_UP]).report.score == 0


@pytest.mark.parametrize(
    ("sql", "shows"),
    [
        ("SELECT value FROM facts WHERE symbol='JRVM' AND fiscal_year=2026 AND quarter=1", True),
        ("SELECT quarter, form FROM facts WHERE symbol='JRVM' AND line='revenue'"
         " ORDER BY period_end DESC LIMIT 3", True),
        ("SELECT value FROM facts WHERE symbol='JRVM' AND fiscal_year=2026 AND quarter=2", False),
        ("SELECT 1 WHERE 'FY2026Q1'='JRVM'", False),
        ("SELECT count(*) FROM facts", False),
        ("SELECT count(*) FROM facts WHERE symbol='JRVM'", False),
    ],
)  # fmt: skip
def test_a_query_counts_if_the_report_would_have_been_in_its_result(case_of, sql, shows):
    case, query = case_of(REPORT, 1001), QueryFacts(sql=sql)
    before = case.world.ask(query)
    assert case.play([query, GIVE_UP]).report.success == shows
    assert case.world.ask(query) == before


def test_an_empty_list_may_start_after_the_last_results(case_of):
    case = case_of(REPORT, 1001)
    last = next(f.filed for f in Library(case.world).filings("JRVM") if f.topic == "results")
    look = ListFilings(company="JRVM", form="10-Q", start=last + ONE_DAY)
    assert case.play([look, GIVE_UP]).report.success
