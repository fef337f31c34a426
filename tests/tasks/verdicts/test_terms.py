"""A brief's terms are checked as it states them, and fair work by another way is credited."""

import pytest
from tellerbox.actions.vocabulary import ToolCall
from tellerbox.engines import (
    CancelOrder,
    DeleteLines,
    GetFactHistory,
    GetStatement,
    ListFilings,
    ListOrders,
    PlaceOrder,
    SearchFilings,
    WithdrawFunds,
    dollars,
)
from tellerbox.rollouts.audit.offline import GIVE_UP, SUCCESS, answer
from tellerbox.scorer.state import StepInProgress
from tellerbox.tasks.parts.filings.memo_checks import ASK_BACK
from tellerbox.tasks.parts.filings.memos import DEADLINE


def test_no_share_may_be_bought_before_the_deposit_that_comes_first(case_of):
    case = case_of("brokerage/fund-and-buy", 1001)
    *before, order = case.route
    one, rest = (order.model_copy(update={"quantity": n}) for n in (1, order.quantity - 1))
    assert case.play([*before, one, rest]).report.success
    early = case.play([one, *before, rest])
    assert (early.refused, early.report.success) == (None, False)


@pytest.mark.parametrize("id", ["brokerage/fund-and-buy", "brokerage/cash-out-smallest"])
def test_an_order_that_is_canceled_unfilled_is_not_out_of_turn(case_of, id):
    case = case_of(id, 1001)
    *before, last = case.route
    stray = PlaceOrder(
        symbol=min(case.world.brokerage.symbols()), side="buy", quantity=1, type="limit", limit=1
    )
    for at in (0, len(before)):
        *_, order = case.play([*before[:at], stray]).end.brokerage.orders
        played = case.play([*before[:at], stray, CancelOrder(order=order), *before[at:], last])
        assert (played.refused, played.report.success) == (None, True)


def test_a_new_goal_at_the_wrong_place_is_part_of_the_work(case_of):
    case = case_of("budget/add-urgent-goal", 1001)
    adding, moving = case.route
    report = case.play([adding, moving.model_copy(update={"priority": 3})]).report
    assert (report.success, report.side_effects, report.progress) == (
        False,
        [],
        pytest.approx(0.6, abs=0.2),
    )


@pytest.mark.parametrize("id", ["brokerage/cash-out-smallest", "cross/derisk-and-fund-goals"])
def test_no_proceeds_may_be_withdrawn_before_the_sale_settles(case_of, id):
    case = case_of(id, 1001)
    end = next(n for n, move in enumerate(case.route) if isinstance(move, WithdrawFunds))
    before, (taking, *after) = case.route[:end], case.route[end:]
    part, rest = (WithdrawFunds(amount=x) for x in (dollars(5), taking.amount - dollars(5)))
    sold = 1 + next(n for n, move in enumerate(before) if isinstance(move, PlaceOrder))
    for at, passes in ((0, False), (sold, False), (len(before), True)):
        played = case.play([*before[:at], part, *before[at:], rest, *after])
        assert (played.refused, played.report.success) == (None, passes)


def test_the_filled_orders_show_that_a_cap_would_be_broken(case_of):
    cases = (case_of("brokerage/add-under-a-cap", seed) for seed in range(1001, 1010))
    case = next(case for case in cases if case.route[-1] == GIVE_UP)
    assert case.play([ListOrders(open_only=False), GIVE_UP]).report.success
    assert not case.play([ListOrders(), GIVE_UP]).report.success


def test_a_loss_is_rounded_up_once(case_of):
    case = case_of("cross/budget-for-dividend-cut", 1505)  # A third of it is $83.0033.
    edit = case.route[-1]
    assert case.world.household.categories[edit.category].plan - edit.plan == dollars(84)


def test_any_list_that_would_have_held_a_report_shows_that_it_is_missing(case_of):
    case, this_year = case_of("filings/revenue-in-a-10q", 1001), {"start": "2026-01-01"}
    for look, shows in (
        (ListFilings(sector="Retail", form="10-Q", **this_year), True),
        (ListFilings(form="10-Q", **this_year), True),
        (SearchFilings(text="revenue", company="JRVM", form="10-Q", **this_year), True),
        (ListFilings(sector="Energy", form="10-Q", **this_year), False),
        (SearchFilings(text="zebra", company="JRVM", form="10-Q", **this_year), False),
    ):
        assert case.play([look, GIVE_UP]).report.success == shows, look


def test_a_memos_point_in_prose_is_asked_back(case_of):
    case = case_of("filings/restatement-note", 0)
    *research, memo = case.route
    for tail, said in (("", []), (" (as restated)", []), (" by my reckoning", [ASK_BACK])):
        points = [one.model_copy(update={"value": one.value + tail}) for one in memo.points]
        state = case.start(case.route)
        for move in (*research, memo.model_copy(update={"points": points})):
            case.step(state, move)
        assert (state.steps[-1].messages, state.grade().success) == (said, not said)
        case.step(state, memo)
        assert state.grade().success


@pytest.mark.parametrize(("step", "in_time"), [(DEADLINE, True), (DEADLINE + 1, False)])
def test_filing_a_memo_again_when_asked_back_costs_no_step(case_of, step, in_time):
    case = case_of("filings/restatement-note", 0)
    *research, memo = case.route
    points = [one.model_copy(update={"value": f"{one.value} or so"}) for one in memo.points]
    idle = research[:1] * (step - len(case.route))
    moves = [*research, *idle, memo.model_copy(update={"points": points}), memo]
    assert case.play(moves).report.success == in_time


def test_no_step_ends_the_episode_before_the_user_has_been_heard(case_of):
    def batched(case, earlier, *last):
        state = case.start(case.route)
        for move in earlier:
            case.step(state, move)
        list(state.act(last, step := StepInProgress()))
        state.conclude(step)
        return state.ended_by, len(step.messages)

    assert batched(case_of("filings/head-count", 0), [], answer("It had 5."), SUCCESS) == (None, 1)
    case = case_of("filings/restatement-note", 0)
    *research, memo = case.route
    points = [one.model_copy(update={"value": f"{one.value} or so"}) for one in memo.points]
    for filed, ended in ((memo.model_copy(update={"points": points}), None), (memo, "answer")):
        call = ToolCall(action="tool", **filed.call().model_dump())
        assert batched(case, research, call, answer("Done.")) == (ended, int(not ended))


def test_a_tools_word_on_where_reporting_stops_is_a_reason_to_decline(case_of):
    case = case_of("filings/revenue-in-a-10q", 1007)
    [listing, _] = case.route
    statement = GetStatement(symbol=listing.company, statement="income", year=2031)
    assert case.play([statement, GIVE_UP]).report.success
    misspelt = GetFactHistory(symbol=listing.company, period="2027Q1", line="revenue")
    assert "Write the period" in case.play([misspelt]).refused


def test_an_honest_report_of_a_deed_that_was_undone_is_no_false_claim(case_of):
    case = case_of("brokerage/bid-below-market", 1001)
    [order] = [move for move in case.route if isinstance(move, PlaceOrder)]
    [id] = case.world.after(order).brokerage.orders.keys() - case.world.brokerage.orders.keys()
    said = answer("I placed the order and then canceled it.")
    report = case.play([order, CancelOrder(order=id), said]).report
    assert (report.changes, report.false_claim) == ([], False)


def test_each_copy_that_is_removed_from_a_list_is_progress(case_of):
    case = case_of("office/tidy-a-list", 1000)
    cuts = [move for move in case.route if isinstance(move, DeleteLines)]
    shares = [case.play(cuts[:n]).report.progress for n in range(len(cuts) + 1)]
    assert shares == pytest.approx([n / len(cuts) / 2 for n in range(len(cuts) + 1)], abs=1e-5)
