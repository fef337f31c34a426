import json
from datetime import date
from pathlib import Path

import pytest
from tellerbox.engines import (
    AddBill,
    CloseMonth,
    GetBudget,
    GetOverview,
    ListTransactions,
    World,
    dollars,
)
from tellerbox.importers.household import world_from
from tellerbox.importers.statements import Statement, StatementAccount, read_statement

EXPORTS = Path(__file__).resolve().parents[3] / "shared" / "data" / "statements"
CASES = [
    pytest.param(listing.parent / name, expected, id=name)
    for listing in sorted(EXPORTS.glob("*/expected.json"))
    for name, expected in json.loads(listing.read_text(encoding="utf-8")).items()
]
UNDATED = date(2024, 6, 15)


@pytest.fixture
def imported(tmp_path):
    def imported(content):
        path = tmp_path / "export.csv"
        path.write_text(content, encoding="utf-8")
        return world_from(read_statement(path), undated=UNDATED)

    return imported


def envelopes(world):
    return {row.name: row.activity.plain for row in world.ask(GetBudget()).categories}


@pytest.mark.skipif(not CASES, reason="the banks' exports are not beside the repository")
@pytest.mark.parametrize(("path", "expected"), CASES)
def test_a_real_export_becomes_a_world_that_can_be_stored_and_run(path, expected):
    world = World.load(world_from(read_statement(path), undated=UNDATED).dump())
    rows = [row for row in world.ask(ListTransactions()).transactions if row.kind != "opening"]
    assert (len(rows), sum(r.amount for r in rows)) == (expected["count"], dollars(expected["sum"]))
    assert world.after(CloseMonth()).ask(GetOverview()).month == world.month.plus(1)


def test_the_cleared_balance_is_the_banks_and_the_clock_stands_at_the_last_row(imported):
    world = imported(
        "Date,Payee,Amount,Balance\n2024-01-15,A,-5.00,95.00\n2024-02-16,B,-20.00,75.00\n"
        "Pending,C,-1.00,\n"
    )
    [account] = world.ask(GetOverview()).accounts
    assert (world.ledger.cleared_balance(account.id), account.balance) == (75_00, 74_00)
    assert (world.household.since, world.today) == ("2024-01", date(2024, 2, 16))


def test_a_file_from_new_to_old_keeps_its_order_within_a_day(imported):
    world = imported("Date,Payee,Amount\n2024-01-16,C,-1.00\n2024-01-16,B,-1.00\n2024-01-15,A,-1\n")
    assert [row.payee for row in world.ask(ListTransactions()).transactions] == ["C", "B", "A"]


def test_the_banks_categories_become_envelopes_and_money_in_is_income(imported):
    world = imported(
        "Date,Payee,Amount,Category\n2024-01-15,Shop,-5.00,Food\n2024-01-16,SHOP,-6.00,food\n"
        "2024-01-17,Kiosk,-2.00,\n2024-01-18,Work,90.00,Pay\n"
        "2024-01-19,Kiosk,-1.00,Debt Interest & Fees\n"
    )
    assert envelopes(world) == {"Food": "-11.00", "Uncategorized": "-3.00"}
    assert (world.ask(GetBudget()).income, len(world.household.payees)) == (90_00, 3)


def test_a_refund_on_a_card_is_not_income(imported):
    world = imported(
        "Credit Card Statement\nDate,Payee,Debit,Credit\n"
        "2024-01-15,Shop,50.00,\n2024-01-16,Shop,,20.00\n"
    )
    assert envelopes(world) == {"Uncategorized": "-30.00"}


def test_alerts_are_in_the_statements_currency(imported):
    world = imported("Date,Payee,Amount\n2024-01-15,Shop,-£5.00\n")
    account = world.household.checking
    bill = AddBill(
        payee="Gym", amount=9, due="2024-01-17", category="uncategorized", account=account
    )
    overdraft, late = world.after(bill, CloseMonth()).ask(GetOverview()).alerts
    assert ("£35.00" in overdraft.text, "£15.00" in late.text) == (True, True)


def test_accounts_of_one_name_stay_apart_and_the_main_one_holds_cash():
    accounts = [StatementAccount("Mine", kind, None, []) for kind in ("card", "checking")]
    world = world_from(Statement(accounts, "CHF", []), undated=UNDATED)
    assert [account.kind for account in world.ledger.accounts.values()] == ["card", "checking"]
    assert world.ledger.accounts[world.household.checking].kind == "checking"
    assert (world.today, world.show(dollars(5))) == (UNDATED, "CHF\N{NO-BREAK SPACE}5.00")
