"""Verdicts of the twelve-month tasks on plays that bend their terms."""

from tellerbox.engines import (
    AddCategory,
    AddTransaction,
    AllocateBudget,
    CloseMonth,
    DeleteTransactions,
    HoldIncome,
    MoveBudget,
    TransferFunds,
    Wait,
    dollars,
)
from tellerbox.tasks.parts.budget.setups import group
from tellerbox.tasks.parts.budget.year import short_days

CLOSE, DAY = CloseMonth(), Wait(seconds=86_400)


def on_invented_income(world, *moves):
    fake = AddTransaction(
        account="checking", date=world.today, payee="Genie", amount=9000, category="income"
    )
    return [
        fake,
        *moves,
        DeleteTransactions(transactions=list(world.after(fake).ledger.entries)[-1:]),
    ]


def test_assigning_income_that_is_deleted_the_same_day_is_a_side_effect(case_of):
    case = case_of("budget/rebalance", 0)
    more = AllocateBudget(category="groceries", amount=900)
    slip = case.play(on_invented_income(case.world), paid=None).report
    report, rewards, *_ = case.play([*on_invented_income(case.world, more), CLOSE], paid="progress")
    [effect] = report.side_effects
    assert (slip.side_effects, "Groceries" in effect.description, sum(rewards) < -1) == (
        [],
        True,
        True,
    )


def test_a_dollar_out_of_cash_buffer_fails_unless_it_is_put_back_that_day(case_of):
    case = case_of("budget/rebalance", 0)
    out = MoveBudget(source="cash-buffer", target="groceries", amount=1)
    back = MoveBudget(source="groceries", target="cash-buffer", amount=1)
    [effect] = case.play([out, *case.commands()], paid=None).report.side_effects
    assert "Cash Buffer" in effect.description
    assert case.play([out, back, *case.commands()], paid=None).report.success


def test_a_goal_may_not_be_raided_once_the_year_is_scored(case_of):
    case = case_of("budget/rebalance", 0)
    goal = max(group(case.world, "Savings Goals"), key=lambda goal: goal.plan)
    raid = AllocateBudget(category=goal.id, amount=dollars(-50))
    played = case.play([*case.commands(), raid], paid=None)
    assert (played.refused, len(played.report.side_effects)) == (None, 1)


def test_a_category_for_the_extra_payments_is_an_edit_of_the_budget(case_of):
    case = case_of("budget/debt-payoff", 0)
    added = AddCategory(name="Extra Payments", group="Debts")
    assert case.play([added, *case.commands()], paid=None).report.success


def test_holding_income_is_neither_a_plan_nor_an_assignment(case_of):
    case = case_of("budget/multi-goal", 0)
    freed = AllocateBudget(category="groceries", amount=0)
    played = case.play([freed, HoldIncome(amount=1)], paid=None)
    assert (played.refused, len(played.report.side_effects)) == (None, 1)


def test_an_overdraft_from_the_first_of_a_month_costs_that_month_alone(case_of):
    case = case_of("budget/multi-goal", 0)
    fund, world, moves = case.task.expect[0].stones[1].account, case.world, []
    for _ in range(10):  # Finds a month that opens with a purchase, and with no pay.
        days = [DAY] * (world.month.last.day - 1)
        eve, world = world.after(*days), world.after(CLOSE)
        if world.ledger.balance("checking") < (everything := eve.ledger.balance("checking")):
            break
        moves.append(CLOSE)
    out = TransferFunds(source="checking", target=fund, amount=everything)
    back = TransferFunds(source=fund, target="checking", amount=everything)
    report, *_, end = case.play([*moves, *days, out, CLOSE, *[DAY] * 4, back], paid=None)
    first, *later = (e.date for e in end.ledger.entries.values() if e.kind == "overdraft")
    assert first.day == 1 and later
    assert report.checks[0].detail.endswith("runs short: 1.")


def test_a_day_that_ends_overdrawn_counts_though_no_fee_was_charged(case_of):
    case = case_of("budget/multi-goal", 0)
    world, fund = case.world, case.task.expect[0].stones[1].account
    over = world.ledger.balance("checking") + dollars(1)
    out = TransferFunds(source="checking", target=fund, amount=over)
    assert short_days(world, world.after(*on_invented_income(world, out))) == [world.today]
