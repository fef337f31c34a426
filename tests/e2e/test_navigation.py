import re

from playwright.sync_api import expect

TITLES = {
    "budget": "Budget", "transactions": "All Transactions", "transfers": "Transfers",
    "bills": "Bills", "payees": "Payees", "debts": "Debts", "goals": "Goals", "reports": "Reports",
    "close": "Close Month", "dashboard": "Dashboard",
}  # fmt: skip


def test_every_page_swaps_in_without_a_new_document_and_changes_nothing(app):
    app.page.evaluate("window.first = true")
    for key, title in TITLES.items():
        app.click(f"nav.{key}")
        expect(app["title"]).to_have_text(title)
        expect(app[f"nav.{key}"]).to_have_attribute("aria-current", "page")
        assert app.page.title() == f"{title} · Tellerbox"
    assert app.page.evaluate("window.first")
    assert app.commands == []


def test_back_and_forward_restore_the_page_and_its_scroll_position(app):
    app.click("nav.transactions")
    app["register:pane"].evaluate("pane => pane.scrollTop = 400")
    app.click("nav.goals")
    app.page.go_back()
    expect(app["title"]).to_have_text("All Transactions")
    assert app["register:pane"].evaluate("pane => pane.scrollTop") == 400
    app.page.go_forward()
    expect(app["title"]).to_have_text("Goals")


def test_going_back_after_a_post_does_not_send_it_again(app):
    app.click("nav.budget", "envelopes.coffee.rollover")
    app.page.go_back()
    expect(app["title"]).to_have_text("Dashboard")
    app.page.go_forward()
    expect(app["envelopes.coffee.rollover"]).to_have_attribute("aria-pressed", "true")
    assert app.commands == ["edit_category"]


def test_escape_and_cancel_close_a_dialog_and_save_nothing(app):
    app.click("nav.goals", "goals.add")
    app.fill("goal", name="Boat")
    app.press("Escape")
    expect(app.dialog).to_be_hidden()
    app.click("goals.add")
    expect(app["goal.name"]).to_have_value("")
    app.click("goal.cancel")
    expect(app.dialog).to_be_hidden()
    assert app.commands == []


def test_the_dashboard_shows_net_worth_and_a_chart_gives_figures_on_hover(app):
    worth = str(app.world.ledger.net_worth())
    expect(app["overview.net_worth"]).to_have_text(worth)
    app["chart.networth"].locator(".band").last.hover()
    expect(app.page.get_by_role("tooltip")).to_have_text(re.compile(re.escape(worth)))


def test_a_dismissed_alert_leaves_the_dashboard(app):
    alert = next(a for a in app.world.household.alerts.values() if not a.dismissed)
    app.click(f"alerts.{alert.id}.dismiss")
    expect(app[f"alerts.{alert.id}"]).to_have_count(0)
    assert app.world.household.alerts[alert.id].dismissed
