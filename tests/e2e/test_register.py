from decimal import Decimal

import pytest
from playwright.sync_api import expect
from tellerbox.engines import dollars


@pytest.fixture
def app(app):
    app.click("accounts.checking")
    return app


def entries(world):
    return sorted(world.ledger.touching("checking"), key=lambda entry: entry.date)[::-1]


def purchases(world):
    return [e for e in entries(world) if e.kind == "bank" and e.amount < 0]


def amounts(app):
    return [Decimal(t.replace("$", "").replace(",", "")) for t in app.column("register", "amount")]


def test_slash_focuses_the_search_which_narrows_the_register(app):
    payee = app.world.household.payees[purchases(app.world)[0].payee]
    app.press("/")
    app.page.keyboard.type(payee.name.lower())
    app.press("Enter")
    assert set(app.column("register", "payee")) == {payee.name}
    count = sum(entry.payee == payee.id for entry in entries(app.world))
    expect(app["register.count"]).to_have_text(str(count))
    app.click("filter.reset")
    expect(app["register.count"]).to_have_text(str(len(entries(app.world))))


def test_filters_combine_and_a_bad_date_is_marked(app):
    first = app.world.month.first
    app.choose("filter", category="groceries", status="cleared")
    app.fill("filter", start=first.isoformat(), end="soon")
    app.click("filter.apply")
    app.expect_error("filter.end", "Enter a date as MM/DD/YYYY or YYYY-MM-DD.")
    wanted = [
        Decimal(e.amount.plain)
        for e in purchases(app.world)
        if e.date >= first and e.status == "cleared" and e.parts[0].category == "groceries"
    ]
    assert amounts(app) == wanted != []


def test_sorting_runs_both_ways_and_across_pages(app):
    ordered = sorted(Decimal(entry.into("checking").plain) for entry in entries(app.world))
    app.click("register.sort.amount")
    assert amounts(app) == ordered[:50]
    app.click("page.next")
    expect(app["page.number"]).to_contain_text("Page 2 of")
    assert amounts(app) == ordered[50:100]
    app.click("register.sort.amount")
    assert amounts(app) == ordered[::-1][:50]
    expect(app["page.previous"]).to_be_disabled()


def test_a_shift_range_is_categorized_and_cleared_in_bulk(app):
    ids = [e.id for e in purchases(app.world) if e.parts[0].category == "groceries"][:3]
    app.choose("filter", category="groceries")
    app.click(f"register.{ids[0]}.pick")
    app.click(f"register.{ids[2]}.pick", modifiers=["Shift"])
    expect(app["bulk.count"]).to_have_text("3 selected")
    app.click("bulk.clear", *(f"register.{id}.pick" for id in ids))
    app.choose("bulk", category="coffee")
    app.click("bulk.categorize")
    changed = [e for e in entries(app.world) if e != app.start.ledger.entries[e.id]]
    assert [(e.id, e.parts[0].category, e.status) for e in changed] == [
        (id, "coffee", "cleared") for id in ids
    ]


def test_bulk_delete_asks_first_and_refuses_the_banks_rows(app):
    app.click("register.all")
    expect(app["bulk.count"]).to_have_text("50 selected")
    app.click("bulk.delete", "delete.submit")
    expect(app.dialog.get_by_role("alert")).to_contain_text("entered by hand")
    assert app.commands == []


def test_a_transaction_is_added_edited_by_double_click_and_deleted(app):
    app.click("register.add", "transaction.submit")
    app.expect_error("transaction.payee", "This is required.")
    app.fill("transaction", payee="Corner Kiosk", amount="12.30", memo="stamps")
    app.click("transaction.submit")
    added = entries(app.world)[0]
    assert (added.amount, added.memo, added.kind) == (dollars("-12.30"), "stamps", "manual")
    app[f"register.{added.id}"].get_by_text("Corner Kiosk").dblclick()
    app.choose("transaction", direction="in")
    app.click("transaction.submit")
    balance = app.start.ledger.balance("checking") + dollars("12.30")
    expect(app["register.balance"]).to_have_text(str(balance))
    app.click(f"register.{added.id}.edit", "transaction.delete", "delete.submit")
    assert app.world.ledger.entries == app.start.ledger.entries


def test_a_split_must_add_up(app):
    entry = purchases(app.world)[0]
    app.click(f"register.{entry.id}.edit", "transaction.split")
    app.choose("split", category2="coffee")
    app.fill("split", amount2="2")
    app.click("split.submit")
    expect(app.dialog.get_by_role("alert")).to_contain_text("$2.00 over")
    app.fill("split", amount1=(-entry.amount - dollars(2)).plain)
    app.click("split.submit")
    expect(app[f"register.{entry.id}"]).to_contain_text("Split:")
    parts = app.world.ledger.entries[entry.id].parts
    assert [part.amount for part in parts] == [entry.amount + dollars(2), dollars(-2)]


def test_reconciling_locks_rows_until_they_are_unlocked(app):
    entry = next(entry for entry in purchases(app.world) if entry.status == "uncleared")
    app.click("register.reconcile")
    app.fill(
        "reconcile", balance=(app.world.ledger.cleared_balance("checking") + entry.amount).plain
    )
    app.click("reconcile.submit")
    expect(app["reconcile.difference"]).to_have_text(str(entry.amount))
    app.click(f"register.{entry.id}.clear")
    expect(app["reconcile.difference"]).to_have_text("$0.00")
    app.click("reconcile.finish", "finish.submit")
    assert app.world.ledger.entries[entry.id].status == "reconciled"
    app.click(f"register.{entry.id}.unlock", "unlock.submit")
    assert app.world.ledger.entries[entry.id].status == "cleared"


def test_a_reconciliation_that_is_off_can_post_an_adjustment(app):
    app.click("register.reconcile")
    app.fill("reconcile", balance=(app.world.ledger.cleared_balance("checking") + dollars(5)).plain)
    app.click("reconcile.submit", "reconcile.adjust", "finish.submit")
    latest = entries(app.world)[0]
    assert (latest.kind, latest.amount) == ("adjustment", dollars(5))
