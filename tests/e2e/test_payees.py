from playwright.sync_api import expect


def test_a_payee_is_renamed_found_and_merged_with_its_transactions(app):
    gone, kept = list(app.world.household.payees)[-2:]
    app.click("nav.payees", f"payees.{gone}.edit")
    app.fill("payee", name=app.world.household.payees[kept].name)
    app.click("payee.submit")
    expect(app.dialog.get_by_role("alert")).to_contain_text("Merge the two payees instead.")
    app.fill("payee", name="Zebra Stores")
    app.click("payee.submit")
    app.fill("filter", search="zebra")
    app.click("filter.apply")
    assert app.column("payees", "name") == ["Zebra Stores"]

    app.click(f"payees.{gone}.merge")
    app.choose("merge", into=kept)
    app.click("merge.submit", "merge.confirm")
    expect(app["payees"]).to_contain_text("No payees match.")
    theirs = [e.id for e in app.start.ledger.entries.values() if e.payee == gone]
    assert {app.world.ledger.entries[id].payee for id in theirs} == {kept}
