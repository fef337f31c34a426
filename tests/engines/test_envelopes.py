import pytest
from tellerbox.engines import (
    AddCategory,
    AllocateBudget,
    CloseMonth,
    DeleteCategory,
    EditCategory,
    GetBudget,
    GetOverview,
    HoldIncome,
    MoveBudget,
    Refusal,
)


def budget(world, **query):
    month = world.ask(GetBudget(**query))
    return {"free": month.to_budget / 100} | {r.id: r.available / 100 for r in month.categories}


@pytest.fixture
def june(world, bank):
    for category, assigned, spent in (("food", 500, 560), ("rent", 1500, 1500), ("fun", 200, 50)):
        world.apply(AllocateBudget(category=category, amount=assigned))
        bank(-spent, category)
    return world


def test_a_surplus_carries_and_overspending_comes_out_of_next_month(june):
    assert budget(june) == {"free": 800, "food": -60, "rent": 0, "fun": 150}
    june.apply(CloseMonth())
    assert budget(june) == {"free": 740, "food": 0, "rent": 0, "fun": 150}
    assert june.ask(GetOverview()).available_cash.plain == "890.00"
    assert budget(june, month="2025-06")["food"] == -60


def test_a_category_set_to_carry_keeps_its_overspending(june):
    july = june.after(EditCategory(category="food", carry=True), CloseMonth())
    assert budget(july) == {"free": 800, "food": -60, "rent": 0, "fun": 150}
    july.apply(EditCategory(category="food", carry=False))
    assert budget(july)["food"] == -60


def test_allocating_sets_the_total_and_does_not_add(june):
    june.apply(AllocateBudget(category="food", amount=1300))
    assert budget(june) == {"free": 0, "food": 740, "rent": 0, "fun": 150}


def test_moving_between_envelopes_leaves_to_budget_alone(june):
    june.apply(MoveBudget(source="fun", target="food", amount=60))
    assert budget(june) == {"free": 800, "food": 0, "rent": 0, "fun": 90}


def test_held_income_returns_next_month(june):
    june.apply(HoldIncome(amount=300))
    assert (budget(june)["free"], budget(june.after(CloseMonth()))["free"]) == (500, 740)


def test_plans_are_funded_from_the_top_until_the_money_runs_out(world):
    plans = [EditCategory(category=id, plan=2000) for id in ("food", "rent", "fun")]
    july = world.after(*plans, CloseMonth())
    assert budget(july) == {"free": 0, "food": 2000, "rent": 1000, "fun": 0}
    assert "$3,000.00 short" in july.ask(GetOverview()).alerts[0].text


def test_a_new_category_joins_its_group_and_can_be_deleted_while_unused(world):
    before = world.digest()
    world.apply(AddCategory(name=" Pet  Care ", group="living", plan=40))
    row = world.ask(GetBudget()).categories[-1]
    assert (row.name, row.group, row.plan.plain) == ("Pet Care", "Living", "40.00")
    assert world.after(DeleteCategory(category=row.id)).digest() == before


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (AllocateBudget(category="food", amount="1300.01"), "Only $800.00 is left"),
        (AllocateBudget(category="fun", amount=-1), "does not hold that much"),
        (AllocateBudget(category="income", amount=1), "no budget category"),
        (MoveBudget(source="fun", target="food", amount="150.01"), "only $150.00"),
        (MoveBudget(source="fun", target="fun", amount=1), "two different"),
        (HoldIncome(amount="800.01"), "At most $800.00"),
        (AddCategory(name="FOOD", group="Other"), "already exists"),
        (EditCategory(category="fun", name="rent"), "already exists"),
        (DeleteCategory(category="food"), "cannot be deleted"),
    ],
)
def test_a_refusal_says_why(june, refused, command, message):
    assert message in refused(command)


@pytest.mark.parametrize("month", ["2025-05", "2025-07"])
def test_a_month_outside_the_records_has_no_budget(world, month):
    with pytest.raises(Refusal, match=month):
        world.ask(GetBudget(month=month))
