import pytest
from tellerbox.engines import (
    AddGoal,
    FundGoals,
    GetBudget,
    MakePayment,
    SetAutopay,
    TransferFunds,
)


@pytest.fixture(autouse=True)
def debts_and_goals(world, borrow):
    borrow("card", 1000)
    borrow("loan", 5000)
    world.apply(AddGoal(name="Boat", target=300, due="2026-01"))
    world.apply(AddGoal(name="Trip", target=500, due="2026-01"))


def balances(world, *accounts):
    return [world.ledger.balance(account) / 100 for account in accounts]


def activity(world):
    return {r.id: r.activity / 100 for r in world.ask(GetBudget()).categories if r.activity}


def test_a_transfer_within_the_budget_touches_no_envelope(world):
    receipt = world.apply(TransferFunds(source="checking", target="savings", amount=3000))
    assert receipt == "Transferred $3,000.00 from Checking to Savings."
    assert (balances(world, "checking", "savings"), activity(world)) == ([0, 3000], {})


def test_a_payment_is_charged_to_the_debts_envelope(world):
    world.apply(MakePayment(debt="card", source="checking", amount=1000))
    assert (balances(world, "checking", "card"), activity(world)) == ([2000, 0], {"card": -1000})


def test_money_taken_back_from_a_goal_returns_to_its_envelope(world):
    world.apply(TransferFunds(source="checking", target="boat", amount=200))
    world.apply(TransferFunds(source="boat", target="checking", amount=50))
    assert activity(world) == {"boat": -150}


def test_goals_are_filled_in_order_of_priority(world):
    world.apply(FundGoals(source="checking", amount=450))
    assert balances(world, "checking", "boat", "trip") == [2550, 300, 150]


def test_autopay_can_be_changed(world):
    world.apply(SetAutopay(debt="card", autopay="off"))
    assert world.household.debts["card"].autopay == "off"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (TransferFunds(source="checking", target="savings", amount="3000.01"), "Insufficient"),
        (TransferFunds(source="checking", target="checking", amount=1), "two different"),
        (TransferFunds(source="card", target="checking", amount=1), "not a checking or savings"),
        (TransferFunds(source="checking", target="moon", amount=1), "no such target"),
        (MakePayment(debt="card", source="checking", amount="1000.01"), "owe only $1,000.00"),
        (MakePayment(debt="loan", source="checking", amount=4000), "has $3,000.00 available"),
        (MakePayment(debt="loan", source="card", amount=1), "not a checking or savings"),
        (MakePayment(debt="savings", source="checking", amount=1), "no such debt"),
        (FundGoals(source="checking", amount="800.01"), "need only $800.00"),
        (FundGoals(source="boat", amount=1), "not a goal"),
        (SetAutopay(debt="loan", autopay="statement"), "Only a card"),
    ],
)
def test_a_refusal_says_why(refused, command, message):
    assert message in refused(command)
