import pytest
from playwright.sync_api import expect
from tellerbox.engines import dollars


@pytest.fixture
def app(app):
    app.click("nav.goals")
    return app


def order(world):
    return [goal.id for goal in sorted(world.household.goals.values(), key=lambda g: g.priority)]


def test_goals_are_ordered_by_drag_and_by_arrow_keys(app):
    first, second, third, *rest = order(app.world)
    app[f"goals.{first}.grip"].drag_to(app[f"goals.{third}.grip"])
    app.settle()
    assert order(app.world) == [second, third, first, *rest]
    app[f"goals.{first}.grip"].focus()
    app.press("ArrowUp", "ArrowUp", "ArrowUp")
    assert order(app.world) == order(app.start)
    assert app.commands == ["move_goal"] * 3


def test_a_goal_is_added_edited_and_deleted(app):
    app.click("goals.add")
    app.fill("goal", name="Boat", target="9000")
    app.choose("goal", due=app.world.month.plus(6))
    app.click("goal.submit", "goals.boat.edit")
    app.fill("goal", target="9500")
    app.click("goal.submit")
    expect(app["goals.boat"]).to_contain_text("$9,500.00")
    app.click("goals.boat.edit", "goal.delete", "delete.submit")
    assert order(app.world) == order(app.start)


def test_money_reaches_one_goal_directly_and_the_first_by_priority(app):
    first, *_, last = order(app.world)
    app.click(f"goals.{last}.contribute")
    app.fill("transfer", amount="30")
    app.click("transfer.submit", "transfer.confirm", "goals.fund")
    app.fill("fund", amount="20")
    app.click("fund.submit", "fund.confirm")
    for id, amount in [(last, 30), (first, 20)]:
        assert app.world.ledger.balance(id) - app.start.ledger.balance(id) == dollars(amount)
