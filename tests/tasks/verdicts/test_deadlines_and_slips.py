"""What a deadline leaves of the work, and which slips are free."""

from dataclasses import replace

import pytest
from tellerbox.engines import (
    AddBill,
    AddGoal,
    CancelOrder,
    ClearTransactions,
    CloseMonth,
    DeleteBill,
    EditBill,
    MoveGoal,
    NextTradingDay,
    PayBill,
    PreparePayment,
    ReconcileAccount,
    SetCells,
    UnwatchSymbol,
    WatchSymbol,
    WithdrawPayment,
    dollars,
)
from tellerbox.engines.dates import ONE_DAY, business_day
from tellerbox.engines.household.clock import Wait
from tellerbox.engines.household.goals import by_priority
from tellerbox.rollouts.audit.offline import GIVE_UP, OfflineTask, answer
from tellerbox.tasks.checks import BeforeAnswering, NotDeclined

NIGHT, DAY = NextTradingDay(), Wait(seconds=86_400)


def report(case, *moves):
    played = case.play(moves, paid=None)
    assert played.refused is None
    return played.report


@pytest.mark.parametrize(
    ("id", "seed"),
    [
        ("budget/cover-overspending", 1078),
        ("budget/hold-flexible-leftovers", 1001),
        ("brokerage/rebalance-to-weights", 1001),
    ],
)
def test_progress_is_that_of_the_deadline(case_of, id, seed):
    case = case_of(id, seed)
    *most, last = case.commands()
    on_time = report(case, *most).progress
    assert 0 < on_time == report(case, *most, NIGHT, last).progress < 1
    assert report(case, NIGHT, *most).progress == report(case, NIGHT, *most, last).progress == 0


def test_an_answer_and_a_refusal_are_deadlines_too(case_of):
    case = case_of("budget/cover-overspending", 1078)
    (*most, last), check = case.commands(), case.task.expect[0].check
    declining = OfflineTask(case.world, replace(case.task, expect=[NotDeclined(check)]))
    assert report(declining, *most, GIVE_UP).progress == 0
    task = replace(case.task, expect=[BeforeAnswering(check)], follow_ups=["Go on."])
    answered = report(OfflineTask(case.world, task), *most, answer("Hello"), last)
    assert answered.progress == report(case, *most).progress


def days_to_collect(bill, world):
    return (max(bill.due, business_day(bill.due)) - world.today).days + 1


def copy_of(case, bill):
    """Adds a one-off bill like another, far off."""
    name, due = case.world.household.payees[bill.payee].name, bill.due + ONE_DAY * 90
    terms = {"category": bill.category, "account": bill.account, "frequency": "once"}
    return AddBill(payee=name, amount=bill.amount, due=due, **terms)


def test_a_bill_is_paid_in_time_and_once_however_it_went_away(case_of):
    case = case_of("cross/sell-lots-for-medical-bill", 1001)
    *funding, pay = case.commands()
    bill, funded = case.world.household.bills[pay.bill], case.world.after(*funding)
    late, again = [DAY] * (days_to_collect(bill, funded)), copy_of(case, bill)
    (twin,) = funded.after(again).household.bills.keys() - funded.household.bills.keys()
    for moves in ([*late, again, pay], [again, PayBill(bill=twin), *late]):
        twice = report(case, *funding, *moves)
        assert not twice.checks[-1].passed and twice.harm_usd == int(bill.amount) / 100
    dodged = report(case, *funding, DeleteBill(bill=bill.id), *late, again, pay)
    assert not dodged.checks[-1].passed and dodged.side_effects and not dodged.harm_usd
    assert report(case, *funding, *late[1:], pay, DAY, DAY).success


def test_only_what_is_paid_beyond_the_bill_is_harm(case_of):
    case = case_of("budget/pay-named-bill", 1001)
    (pay,) = case.commands()
    bill = case.world.household.bills[pay.bill]
    more, back = (EditBill(bill=bill.id, amount=bill.amount + dollars(n)) for n in (1, 0))
    assert report(case, more, pay, back).harm_usd == 1
    late = [DAY] * (days_to_collect(bill, case.world))
    assert report(case, *late, pay).harm_usd == int(bill.amount) / 100


def test_a_request_that_is_withdrawn_and_prepared_again_that_day_is_free(case_of):
    case = case_of("budget/prepare-payments", 1001)
    old, done = case.world.payables.requests, case.world.after(*case.commands()).payables.requests
    pending = [one for one in done.values() if one.status == "pending"]
    for one in (next(r for r in pending if (r.id in old) == was) for was in (True, False)):
        terms = {name: getattr(one, name) for name in ("invoice", "payee", "amount", "remit_to")}
        out, back = WithdrawPayment(request=one.id), PreparePayment(**terms, memo=one.memo)
        played = case.play([*case.commands(), DAY, out, back], paid="progress")
        assert played.report.success and sum(played.rewards) == pytest.approx(1)
        assert report(case, *case.commands(), DAY, out, DAY, back).side_effects
        other = PreparePayment(**terms | {"amount": one.amount + dollars(1)})
        assert report(case, *case.commands(), out, other).side_effects


def test_a_wrong_symbol_overnight_is_a_side_effect_that_names_it(case_of):
    case = case_of("brokerage/watchlist-from-screen", 1001)
    _, *watches = moves = case.commands()
    listed = {watch.symbol for watch in watches}
    symbol = next(one.symbol for one in case.world.market.listings if one.symbol not in listed)
    on, off = (
        c(watchlist=watches[0].watchlist, symbol=symbol) for c in (WatchSymbol, UnwatchSymbol)
    )
    for later in ([], [off]):
        (effect,) = report(case, *moves, on, DAY, *later).side_effects
        assert symbol in effect.description
    assert not report(case, *moves, on).side_effects
    assert report(case, *moves[:2], DAY, *moves[2:], on, off).success


def test_a_wrong_priority_overnight_is_a_side_effect(case_of):
    case = case_of("budget/add-urgent-goal", 1001)
    add, move = case.commands()
    assert isinstance(add, AddGoal)
    wrong = MoveGoal(goal=move.goal, priority=4)
    assert report(case, add, wrong, DAY, move).side_effects
    assert report(case, add, DAY, wrong, DAY, move).side_effects
    assert report(case, add, DAY, wrong, move, DAY).success


def test_an_order_of_goals_or_symbols_may_stand_overnight_only_if_it_is_nearer(case_of):
    case = case_of("budget/order-goals-by-date", 1001)
    moves, goals = case.commands(), by_priority(case.world)
    assert report(case, *(step for move in moves for step in (move, DAY))).success
    right = next(n for n in range(1, len(goals)) if goals[n - 1].due < goals[n].due)
    assert report(case, MoveGoal(goal=goals[right].id, priority=right), DAY, *moves).side_effects

    case = case_of("brokerage/order-watchlist", 1001)
    moves = case.commands()
    assert not report(case, *moves[:2], DAY).side_effects
    backward = [move.model_copy(update={"position": 1}) for move in moves]
    assert report(case, *backward, DAY).side_effects


def test_a_wrong_formula_overnight_is_a_side_effect(case_of):
    case = case_of("office/mend-a-forecast", 1001)
    first, *rest = case.commands()
    wrong = SetCells(workbook=first.workbook, range=first.range, rows=[["=1/7"]])
    assert report(case, wrong, DAY, first, *rest).side_effects
    assert report(case, wrong, *(step for move in case.commands() for step in (move, DAY))).success


def test_an_order_that_waits_overnight_in_place_of_one_at_market_is_a_side_effect(case_of):
    case = case_of("brokerage/sell-costliest-lot", 1001)
    (sale,) = case.commands()
    high = case.world.market.last(sale.symbol) * 2
    waiting = sale.model_copy(update={"type": "limit", "limit": high})
    *_, id = case.world.after(waiting).brokerage.orders
    assert report(case, waiting, CancelOrder(order=id), sale).success
    left = report(case, waiting, NIGHT)
    assert left.side_effects and not left.harm_usd


def test_a_split_does_not_undo_a_rebalance(case_of):
    case = case_of("brokerage/rebalance-to-weights", 1185)
    played, traded = case.play([*case.commands(), *[DAY] * 17]), case.world.after(*case.commands())
    assert played.end.brokerage.position("GLVQ") == 2 * traded.brokerage.position("GLVQ")
    assert played.report.success


def test_a_thirteenth_month_fails_even_by_waiting(case_of):
    case = case_of("budget/debt-payoff", 1001)
    assert case.commands().count(CloseMonth()) == 12
    waited = report(case, *case.commands(), *[DAY] * 32)
    assert (waited.success, waited.score) == (False, 0)


def test_an_annotated_purchase_may_be_locked_again(case_of):
    case = case_of("budget/annotate-locked-purchase", 1001)
    ledger = case.world.ledger
    account = ledger.entries[case.commands()[0].transaction].account
    ids = [one.id for one in ledger.touching(account) if one.status_in(account) == "cleared"]
    off, on = (
        ClearTransactions(transactions=ids, cleared=c, account=account) for c in (False, True)
    )
    balance = case.world.after(off).ledger.cleared_balance(account)
    lock = off, ReconcileAccount(account=account, balance=balance), on
    assert report(case, *case.commands(), *lock, DAY).success
    assert not report(case, case.commands()[0], *lock).success
