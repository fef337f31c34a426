"""Compositions: their order, their words, their arithmetic, and what the audit makes of them."""

import re
from decimal import Decimal
from types import SimpleNamespace

import pytest
from tellerbox.engines import MakePayment, NextTradingDay, Rng, generate
from tellerbox.rollouts.audit.offline import OfflineTask
from tellerbox.rollouts.audit.undoing import undoing_faults
from tellerbox.tasks import (
    Achieved,
    Money,
    Paid,
    Task,
    Transferred,
    answer,
    compose,
    dollars,
    known,
    registry,
    work_out,
)
from tellerbox.tasks.parts import brokerage, budget
from tellerbox.tasks.redraw import IllPosed
from tellerbox.tasks.registry import INVESTOR


@pytest.fixture
def world():
    return generate(4, INVESTOR)


def offline(world, *goals):
    return OfflineTask(world, compose(world, *goals))


def solved(world, *goals):
    task = offline(world, *goals)
    played = task.play(task.route)
    assert (played.refused, played.report.success, list(undoing_faults(task))) == (None, True, [])
    return played.end


def test_a_goal_is_resolved_on_the_world_that_the_earlier_ones_leave(world):
    end = solved(world, budget.pay("card", dollars(45)), budget.sweep(dollars(1000)))
    assert end.ledger.balance("checking") == dollars(1000)


def test_a_value_keeps_the_truth_that_its_first_goal_found(world):
    half, before = (budget.balance("checking") / 2).down_to(1), world.ledger.balance("checking")
    end = solved(world, brokerage.deposit(half), budget.set_plan("rent", half))
    assert end.household.categories["rent"].plan == dollars(before // 200)


def stock(world):
    return brokerage.untouched_stock(world, Rng(1))


def test_goals_on_the_same_records_share_a_check(world):
    pay, buy = budget.pay("card", dollars(10)), brokerage.buy(stock(world), 1)
    end = solved(world, pay, buy, budget.pay("card", dollars(5)), brokerage.buy(stock(world), 2))
    assert world.ledger.owed("card") - end.ledger.owed("card") == dollars(15)
    assert end.brokerage.position(stock(world)) == 3


def test_a_bill_that_only_an_earlier_goal_makes_payable_is_graded(world):
    rent = next(bill for bill in world.household.bills.values() if bill.category == "rent")
    spare = world.ledger.balance("checking") - dollars(1)
    world.ledger.move(world.today, spare, "checking", "savings", cause="time")
    with pytest.raises(IllPosed, match="Goal 1 is refused: Insufficient funds"):
        compose(world, budget.pay_bill(rent.id))
    solved(
        world, budget.transfer(rent.amount, "savings", "checking"), budget.pay_bill(rent.id).today()
    )


def test_a_withdrawal_waits_for_a_sale_to_settle(world):
    brokerage.drop_orders(world)
    brokerage.leave_cash(world, dollars(0))
    held = brokerage.positions.highest("value")
    assert (
        solved(world, brokerage.sell(held, 2), brokerage.withdraw(dollars(5))).today > world.today
    )


@pytest.mark.parametrize(
    ("goals", "why"),
    [
        (
            lambda _: [budget.sweep(dollars(1000)), budget.pay("card", dollars(45))],
            r"\$1,000.00, not \$955.00",
        ),
        (
            lambda _: [brokerage.deposit(dollars(50)), brokerage.withdraw(dollars(20))],
            "Goal 2 undoes goal 1",
        ),
        (
            lambda s: [brokerage.buy(s, 2), budget.pay("card", dollars(1)), brokerage.sell(s, 2)],
            "Goal 3 undoes goal 1",
        ),
        (lambda _: [budget.set_plan("rent", dollars(n)) for n in (5, 9)], "Goal 2 undoes goal 1"),
        (lambda _: [budget.assign("rent", dollars(n)) for n in (5, 9)], "Goal 2 undoes goal 1"),
    ],
)
def test_the_audit_finds_a_goal_that_undoes_an_earlier_one(world, goals, why):
    [fault] = undoing_faults(offline(world, *goals(stock(world))))
    assert re.search(why, fault)


@pytest.mark.parametrize("step", [1, -1])
def test_the_audit_finds_two_plain_tasks_that_were_joined_naively(world, step):
    excess = world.ledger.balance("checking") - dollars(1000)
    checks = [
        Transferred("savings", excess, source="checking"),
        Paid("card", dollars(45), source="checking"),
    ]
    task = Task(brief="Leave exactly $1,000.00 in checking, and pay $45.00.", expect=checks[::step])
    [fault] = undoing_faults(OfflineTask(world, task))
    assert "Everyday Checking at $1,000.00, not $955.00" in fault


def test_the_joined_brief_defines_each_value_once(world):
    debt = budget.debts.highest("apr")
    task = compose(world, budget.pay(debt, (budget.debts.figure(debt, "minimum") * 3 / 2).up_to(5)))
    assert task.brief == (
        "Pay C from Everyday Checking to A. C is B × 3 ÷ 2, rounded up to a multiple of $5."
        " B is the minimum payment of A. A is the debt with the highest APR."
        " Take each figure as it stands now."
    )


TEN, SEVEN = known(dollars(10), None), known(7, None)


@pytest.mark.parametrize(
    ("value", "truth"),
    [
        (TEN / 3, dollars("3.33")),
        (TEN / 3 * 3, dollars(10)),
        (TEN // dollars(3), 3),
        (TEN / dollars(4), Decimal("2.5")),
        (dollars(25) - TEN, dollars(15)),
        (dollars(2) * SEVEN + TEN, dollars(24)),
        (dollars(25) // TEN, 2),
        ((TEN * SEVEN / 9).up_to(5), dollars(10)),
        ((TEN * 2 / 3).down_to("0.01"), dollars("6.66")),
        (SEVEN // 2, 3),
        (1 - SEVEN, -6),
    ],
)
def test_arithmetic_keeps_units_and_rounds_once(world, value, truth):
    assert (found := value.on(world), type(found)) == (truth, type(truth))


@pytest.mark.parametrize(
    ("goals", "why"),
    [
        (lambda: [budget.pay("card", TEN + 5)], "no amount of money"),
        (lambda: [budget.pay("card", TEN * TEN)], "no amount of money"),
        (lambda: [budget.pay("card", SEVEN)], "An amount is Money"),
        (lambda: [brokerage.buy("X", SEVEN / 2)], "Shares are a whole number"),
        (lambda: [answer(SEVEN / 2)], "give its `unit`"),
        (lambda: [answer(TEN), budget.pay("card", TEN)], "must be the last goal"),
        (lambda: [budget.pay("card", TEN)], "give `compose` the briefs"),
        (lambda: [budget.pay("card", budget.debts.figure("card", "rate"))], "A debt has owed, apr"),
        (lambda: [f"Pay {TEN}"], "A value has no text"),
        (lambda: [Rng(1)], "compose takes a world and then goals"),
    ],
)
def test_a_mistake_is_named(world, goals, why):
    with pytest.raises((TypeError, ValueError), match=why):
        compose(world, *goals())


def test_a_route_may_be_a_list():
    payment = MakePayment(debt="card", source="checking", amount=dollars(5))
    assert Task(brief="Pay.", expect=[], route=[payment]).moves() == [payment]


@pytest.mark.parametrize(
    ("formula", "kind", "rounding", "result", "said"),
    [
        ("$1,770.65 / $125.17", int, {}, 14, "$1,770.65 ÷ $125.17 = 14.146, rounded down to 14"),
        ("$80.00 * (1 + 2.5%)", Money, {}, dollars(82), "$80.00 × (1 + 2.5%) = $82.00"),
        ("$10.00 / 3", Money, {"up": 5}, dollars(5), "$10.00 ÷ 3 = 3.3333, rounded up to $5.00"),
        ("2 / 3", Decimal, {}, Decimal("0.6667"), "2 ÷ 3 = 0.6667"),
    ],
)
def test_a_sum_is_told_as_it_is_worked_out(formula, kind, rounding, result, said):
    notes = []
    assert work_out(SimpleNamespace(note=notes.append), "It", formula, kind, **rounding) == result
    assert notes == [f"It: {said}."]


def test_goals_that_build_on_each_other_undo_nothing(world):
    bill, symbol = next(iter(world.household.bills)), stock(world)
    solved(world, budget.set_bill(bill, dollars(77)), budget.pay_bill(bill), budget.pay_bill(bill))
    stop = (brokerage.price(symbol) * 9 / 10).down_to(dollars(1))
    solved(world, brokerage.buy(symbol, 2), brokerage.sell(symbol, 2, stop=stop))


def test_an_order_of_goals_is_checked_or_refused(world):
    funding, pay = (
        budget.transfer(dollars(5), "savings", "checking"),
        budget.pay("card", dollars(5)),
    )
    task = offline(world, funding.today(), pay.after(funding))
    assert "only once step 1 is done" in task.task.brief
    assert [task.play(task.route[::way]).report.success for way in (1, -1)] == [True, False]
    plan, buy = budget.set_plan("rent", dollars(5)), brokerage.buy(stock(world), 1)
    for goals in ([funding, buy.after(funding)], [plan, pay.after(plan)], [pay.after(funding)]):
        with pytest.raises(ValueError, match="two goals of one task that both move money"):
            compose(world, *goals)


def test_today_never_means_a_later_day(world):
    brokerage.drop_orders(world)
    brokerage.leave_cash(world, dollars(0))
    sale = brokerage.sell(brokerage.positions.highest("value"), 1), brokerage.withdraw(dollars(5))
    with pytest.raises(IllPosed, match="follows one that waits"):
        compose(world, *sale, budget.pay("card", dollars(5)).today())


def test_money_that_a_command_sends_may_go_on_a_later_day(world):
    payment = MakePayment(debt="card", source="checking", amount=dollars(5))
    task = OfflineTask(world, Task(brief="Pay.", expect=[Achieved(payment)]))
    assert task.play([NextTradingDay(), payment]).report.success


def test_a_world_with_no_portfolio_says_so():
    with pytest.raises(IllPosed, match='app="cross"'):
        compose(generate(4), brokerage.deposit(dollars(5)))


def test_a_file_gives_the_templates_that_it_makes_in_a_loop(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "_templates", {one.id: one for one in registry.select()})
    (file := tmp_path / "loop.py").write_text(
        "from tellerbox.tasks import template\n"
        "for app in 'ab': template('easy', '', app=app)(lambda world, rng: None)"
    )
    assert registry.load_templates(file) == ["a/<lambda>", "b/<lambda>"]


def test_a_brief_by_hand_gets_the_deadline_that_all_its_goals_have():
    pay, move = budget.pay("card", dollars(5)), budget.transfer(dollars(5), "savings", "checking")
    for goals, brief in (
        ([move.today(), pay.today()], "Pay. Do it today."),
        ([move.today(), pay], "Pay."),
        ([pay.today(stated=True)], "Pay."),
    ):
        assert compose(generate(0), *goals, briefs=["Pay."]).brief == brief
