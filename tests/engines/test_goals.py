import pytest
from tellerbox.engines import (
    AddGoal,
    DeleteCategory,
    DeleteGoal,
    EditGoal,
    ListGoals,
    MoveGoal,
    TransferFunds,
)


@pytest.fixture(autouse=True)
def goals(world):
    for name in ("Boat", "Trip", "Roof"):
        world.apply(AddGoal(name=name, target=1000, due="2025-10"))
    world.apply(TransferFunds(source="checking", target="roof", amount=200))


def order(world):
    return [(goal.priority, goal.name) for goal in world.ask(ListGoals())]


def test_a_goal_says_what_each_month_must_bring(world):
    roof = world.ask(ListGoals())[-1]
    assert (roof.saved, roof.remaining, roof.needed_monthly) == (200_00, 800_00, 200_00)


def test_moving_a_goal_keeps_the_order_of_the_others(world):
    world.apply(MoveGoal(goal="roof", priority=1))
    assert order(world) == [(1, "Roof"), (2, "Boat"), (3, "Trip")]


def test_deleting_a_goal_closes_its_account_and_the_gap(world):
    world.apply(DeleteGoal(goal="boat"))
    assert order(world) == [(1, "Trip"), (2, "Roof")]
    assert "boat" not in world.ledger.accounts | world.household.categories


def test_renaming_a_goal_renames_its_envelope(world):
    world.apply(EditGoal(goal="boat", name="Yacht", target=9000))
    goal = world.ask(ListGoals())[0]
    assert (goal.name, goal.target, goal.due) == ("Yacht", 9000_00, "2025-10")
    assert world.household.categories["boat"].name == "Yacht"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (AddGoal(name="Car", target=1, due="2025-05"), "already passed"),
        (AddGoal(name="food", target=1, due="2026-05"), "already exists"),
        (EditGoal(goal="boat", name="Trip"), "already exists"),
        (EditGoal(goal="boat", due="2025-05"), "already passed"),
        (MoveGoal(goal="boat", priority=4), "only 3 goals"),
        (DeleteGoal(goal="roof"), "has transactions"),
        (DeleteCategory(category="boat"), "belongs to an account"),
    ],
)
def test_a_refusal_says_why(refused, command, message):
    assert message in refused(command)
