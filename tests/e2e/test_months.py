from playwright.sync_api import expect


def test_a_spending_line_agrees_with_the_register_that_it_links_to(app):
    month = app.world.month.plus(-2)
    app.click("nav.reports")
    app.choose("period", start=month, end=month)
    spent = app["spending.groceries"].locator("td").last.inner_text()
    app.click("spending.groceries.transactions")
    expect(app["register.total"]).to_have_text(f"-{spent}")


def test_the_period_is_kept_from_one_report_to_the_next(app):
    month = app.world.month
    app.click("nav.reports")
    app.choose("period", start=month.plus(-1))
    app.click("reports.payee")
    expect(app["period.start"]).to_have_value(month.plus(-1))
    for tab in ("cashflow", "networth"):
        app.click(f"reports.{tab}")
        assert app.column("totals", "month") == [month.name, month.plus(-1).name]
    assert app.column("totals", "net_worth")[0] == str(app.world.ledger.net_worth())


def test_closing_the_month_asks_first_and_moves_the_date(app):
    following = app.world.month.plus(1)
    app.click("nav.close", "close.month")
    assert app.commands == []
    app.click("closing.submit")
    expect(app["close.month"]).to_have_text(f"Close {following.name}")
    assert app.world.today == following.first
