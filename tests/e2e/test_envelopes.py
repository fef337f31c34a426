import pytest
from playwright.sync_api import expect
from tellerbox.engines import GetBudget, dollars

GROCERIES, NEXT = "envelopes.groceries.assigned", "envelopes.fuel-transit.assigned"


@pytest.fixture
def app(app):
    app.click("nav.budget")
    return app


def line(world, id):
    return next(line for line in world.ask(GetBudget()).categories if line.id == id)


def retype(app, key, text):
    app.click(key)
    app.page.keyboard.type(text)


def test_enter_saves_a_cell_and_selects_the_one_below(app):
    retype(app, GROCERIES, "1200.5")
    app.press("Enter")
    expect(app[GROCERIES]).to_have_value("1,200.50")
    expect(app[NEXT]).to_be_focused()
    app.page.keyboard.type("300")
    app.press("Enter")
    assert line(app.world, "groceries").assigned == dollars("1200.50")
    assert line(app.world, "fuel-transit").assigned == dollars(300)
    expect(app["budget.to_budget"]).to_have_text(str(app.world.ask(GetBudget()).to_budget))
    assert app.commands == ["allocate_budget"] * 2


def test_tab_saves_a_cell_and_moves_along_the_row(app):
    retype(app, "envelopes.groceries.plan", "615")
    app.press("Tab")
    expect(app[GROCERIES]).to_be_focused()
    assert app.world.household.categories["groceries"].plan == dollars(615)


def test_escape_puts_a_cell_back_and_saves_nothing(app):
    before = app[GROCERIES].input_value()
    retype(app, GROCERIES, "999")
    app.press("Escape")
    expect(app[GROCERIES]).to_have_value(before)
    app.click("title")
    assert app.commands == []


def test_clicking_away_saves_the_cell_and_the_click_still_lands(app):
    retype(app, GROCERIES, "700")
    app.click("nav.goals")
    expect(app["title"]).to_have_text("Goals")
    assert line(app.world, "groceries").assigned == dollars(700)


def test_a_refused_cell_says_why_and_shows_its_old_amount(app):
    before = app[GROCERIES].input_value()
    for text, reason in [("9999999", "is left to budget"), ("lots", "amount")]:
        retype(app, GROCERIES, text)
        app.press("Enter")
        expect(app.page.locator(".notice.error")).to_contain_text(reason)
        expect(app[GROCERIES]).to_have_value(before)
    assert app.commands == []


def test_rollover_toggles_on_and_off(app):
    for carry in (True, False):
        app.click("envelopes.coffee.rollover")
        expect(app["envelopes.coffee.rollover"]).to_have_attribute(
            "aria-pressed", str(carry).lower()
        )
        assert app.world.household.categories["coffee"].carry is carry


def test_money_moves_from_the_envelope_that_was_clicked(app):
    app.click("envelopes.groceries.move")
    expect(app["move.source"]).to_have_value("groceries")
    app.fill("move", amount="25")
    app.click("move.submit")
    app.expect_error("move.target", "This is required.")
    app.choose("move", target="coffee")
    app.click("move.submit")
    for id, change in [("groceries", -25), ("coffee", 25)]:
        assert line(app.world, id).available - line(app.start, id).available == dollars(change)


def test_held_income_leaves_to_budget(app):
    app.click("budget.hold")
    app.page.keyboard.type("100")
    app.press("Enter")
    expect(app["budget.held"]).to_have_text("$100.00")
    left = app.start.ask(GetBudget()).to_budget - dollars(100)
    expect(app["budget.to_budget"]).to_have_text(str(left))


def test_a_category_is_added_edited_and_deleted(app):
    app.click("budget.add")
    app.fill("category", name="Garden", group="Flex")
    app.press("ArrowDown", "Enter")
    expect(app["category.group"]).to_have_value("Flexible")
    app.click("category.submit", "envelopes.garden.edit")
    app.fill("category", name="Allotment", plan="40")
    app.click("category.carry", "category.submit")
    saved = app.world.household.categories["garden"]
    assert (saved.name, saved.group, saved.plan, saved.carry) == (
        "Allotment", "Flexible", dollars(40), True,
    )  # fmt: skip
    app.click("envelopes.garden.edit", "category.delete", "delete.submit")
    expect(app["envelopes.garden"]).to_have_count(0)
    assert "garden" not in app.world.household.categories


def test_a_closed_month_can_be_read_but_not_edited(app):
    app.click("month.previous")
    expect(app["month"]).to_have_text(app.world.month.plus(-1).name)
    expect(app.page.locator("input.cell")).to_have_count(0)
    app.click("month.next")
    expect(app[GROCERIES]).to_be_editable()
