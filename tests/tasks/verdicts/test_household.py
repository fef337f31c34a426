"""The household's templates: guessed ids, figures that go stale, and picks that need no look."""

import pytest
from tellerbox.engines import GetPortfolio, ListDebts, NextTradingDay, PayBill, ReconcileAccount
from tellerbox.tasks import Declined

SEED = 1001


@pytest.mark.parametrize("id", ["budget/pay-yearly-bill", "budget/pay-bill-within-limit"])
def test_a_bill_to_be_judged_cannot_be_paid_by_its_name(case_of, id):
    cases = (case_of(id, seed) for seed in range(10))
    case = next(one for one in cases if not isinstance(one.task.expect[0], Declined))
    payee = case.world.household.bills[case.route[-1].bill].payee
    assert case.play(case.route).report.success
    assert case.play([PayBill(bill=payee)]).refused


@pytest.mark.parametrize(
    "id",
    [
        "budget/autopay-smallest-card", "budget/cover-overspending", "budget/finish-nearest-goal",
        "budget/hold-flexible-leftovers", "budget/pay-over-the-minimum", "budget/plan-for-the-peak",
        "brokerage/halve-largest-position",
    ],
)  # fmt: skip
def test_work_on_a_figure_that_time_moves_is_asked_for_today(case_of, id):
    case = case_of(id, SEED)
    assert all("today" in brief for brief in (case.task.brief, *case.task.phrasings))
    assert case.play([*case.route, NextTradingDay()]).report.success
    assert not case.play([NextTradingDay(), *case.route]).report.success


def test_reconciling_at_another_balance_is_no_progress(case_of):
    case = case_of("budget/reconcile-checking", SEED)
    wrong = ReconcileAccount(
        account="checking", balance=case.world.ledger.cleared_balance("checking")
    )
    assert case.play([wrong]).report.progress == 0
    assert case.play(case.route[:1]).report.progress == 0.5
    assert case.play([wrong, *case.route]).report.success


def test_what_is_assigned_cannot_be_taken_for_the_plan(case_of):
    case = case_of("budget/assign-more", SEED)
    category = case.world.household.categories[case.route[-1].category]
    assert case.world.household.assigned[f"{case.world.month}:{category.id}"] != category.plan


def test_the_card_to_change_owes_less_than_any_other(case_of):
    for seed in range(3):
        case = case_of("budget/autopay-smallest-card", seed)
        first, second, *_ = sorted((d.owed, d.id) for d in case.world.ask(ListDebts()) if d.limit)
        assert first[1] == case.route[-1].debt and first[0] < second[0]


def test_the_positions_are_too_close_in_value_for_their_shares_to_tell(case_of):
    world = case_of("brokerage/halve-largest-position", SEED).world
    values = [int(position.value) for position in world.ask(GetPortfolio()).positions]
    assert min(values) > 0.7 * max(values)
    topped_up = {lot.symbol for lot in world.brokerage.lots.values() if lot.acquired == world.today}
    assert topped_up == {*world.brokerage.symbols()}
