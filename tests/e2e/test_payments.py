import re

from playwright.sync_api import expect
from tellerbox.engines import dollars


def moved(app, account):
    return app.world.ledger.balance(account) - app.start.ledger.balance(account)


def test_a_payment_moves_nothing_until_confirmed_and_then_passes_the_task(app):
    amount = re.search(r"\$[\d,.]+\d", app.episode.observation.instruction)[0]
    debt = max(app.world.household.debts.values(), key=lambda debt: debt.apr)
    app.click("nav.debts", f"debts.{debt.id}.pay")
    app.fill("payment", amount="1", memo="extra")
    app.click("payment.submit", "payment.back")
    expect(app["payment.memo"]).to_have_value("extra")
    app.fill("payment", amount=amount)
    app.click("payment.submit")
    expect(app.dialog).to_contain_text(amount)
    assert app.commands == []
    app["payment.confirm"].dblclick()
    expect(app["notice"]).to_contain_text(amount)
    assert app.commands == ["make_payment"]
    assert app.episode.finish().success


def test_a_refused_payment_keeps_what_was_typed_and_focuses_the_fault(app):
    app.click("nav.debts", "debts.card.pay")
    app.fill("payment", amount="900000", memo="all of it")
    app.click("payment.submit")
    app.expect_error("payment.amount", re.compile("You owe only"))
    expect(app["payment.amount"]).to_be_focused()
    expect(app["payment.memo"]).to_have_value("all of it")
    assert app.commands == []


def test_a_transfer_is_checked_reviewed_and_listed(app):
    app.click("nav.transfers", "transfers.add")
    app.choose("transfer", source="checking", target="checking")
    app.fill("transfer", amount="75.25", memo="rainy day")
    app.click("transfer.submit")
    app.expect_error("transfer.target", "Choose two different accounts.")
    app.choose("transfer", target="savings")
    app.click("transfer.submit", "transfer.confirm")
    assert (moved(app, "checking"), moved(app, "savings")) == (dollars("-75.25"), dollars("75.25"))
    assert app.column("moves", "memo")[0] == "rainy day"


def test_autopay_is_picked_from_a_drop_down(app):
    app.click("nav.debts", "debts.card.autopay", "autopay.autopay")
    app.page.get_by_role("option", name="Off").click()
    app.click("autopay.submit")
    expect(app["debts.card.autopay"]).to_have_text("Off")
    assert app.world.household.debts["card"].autopay == "off"


def test_the_slider_shortens_the_payoff_plan_and_pays_nothing(app):
    app.click("nav.debts")
    months = int(app["plan.months"].inner_text())
    app.click("planner.extra")
    expect(app["planner.amount"]).to_have_text("$750.00")
    app.press("ArrowRight")
    app.choose("planner", strategy="snowball")
    expect(app["planner.amount"]).to_have_text("$775.00")
    assert int(app["plan.months"].inner_text()) < months
    assert app.commands == []


def test_a_bill_is_scheduled_edited_paid_and_deleted(app):
    app.click("nav.bills", "bills.add")
    app.fill("bill", payee="Moss Lawn", amount="45", due=app.world.month.last.isoformat())
    app.choose("bill", category="household")
    app.click("bill.submit", "bills.moss-lawn.edit")
    app.fill("bill", amount="48")
    app.click("bill.submit", "bills.moss-lawn.pay", "billpay.submit", "billpay.confirm")
    assert moved(app, "checking") == dollars(-48)
    app.click("bills.moss-lawn.edit", "bill.delete", "delete.submit")
    expect(app["bills.moss-lawn"]).to_have_count(0)
    assert app.commands == ["add_bill", "edit_bill", "pay_bill", "delete_bill"]
