from datetime import date

import pytest
from tellerbox.engines import (
    AddBill,
    AddTransaction,
    DeleteBill,
    EditBill,
    EditPayee,
    ListBills,
    ListPayees,
    MergePayees,
    PayBill,
)


@pytest.fixture(autouse=True)
def gym(world, borrow):
    borrow("loan", 500)
    world.apply(
        AddBill(payee="Gym", amount=40, due="2025-06-20", category="fun", account="checking")
    )


@pytest.mark.parametrize(
    ("frequency", "following"),
    [("monthly", ["2025-07-20"]), ("quarterly", ["2025-09-20"]), ("yearly", ["2026-06-20"]),
     ("once", [])],
)  # fmt: skip
def test_paying_a_bill_moves_its_due_date_on(world, posted, frequency, following):
    world.apply(EditBill(bill="gym", frequency=frequency))
    world.apply(PayBill(bill="gym"))
    assert posted("bill") == [("06-01", "-40.00")]
    assert [str(bill.due) for bill in world.ask(ListBills())] == following


def test_a_bill_cannot_be_paid_ahead_past_the_end_of_the_calendar(world, refused):
    world.apply(EditBill(bill="gym", due="2199-12-01"))
    world.apply(PayBill(bill="gym"))
    assert "2199" in refused(PayBill(bill="gym"))


def test_an_edit_keeps_what_it_leaves_out(world):
    [bill] = world.after(EditBill(bill="gym", amount=45)).ask(ListBills())
    assert (bill.amount, bill.due, bill.autopay) == (45_00, date(2025, 6, 20), False)


def test_deleting_a_bill_keeps_its_payments(world, posted):
    world.apply(PayBill(bill="gym"))
    world.apply(DeleteBill(bill="gym"))
    assert (world.ask(ListBills()), len(posted("bill"))) == ([], 1)


def test_merging_hands_over_transactions_and_bills(world, bank):
    bank(-5, payee="The Gym Co")
    merged = world.after(PayBill(bill="gym"), MergePayees(payee="gym", into="the-gym-co"))
    [payee] = merged.ask(ListPayees(search="GYM"))
    assert (payee.name, payee.transactions, payee.total) == ("The Gym Co", 2, -45_00)
    assert merged.ask(ListBills())[0].payee == "The Gym Co"


def test_a_payees_default_category_files_its_new_transactions(world):
    world.apply(EditPayee(payee="gym", name="Pool", category="food"))
    world.apply(AddTransaction(account="checking", date=world.today, payee="pool", amount=-3))
    entry = list(world.ledger.entries.values())[-1]
    assert (entry.payee, entry.parts[0].category) == ("gym", "food")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (EditBill(bill="gym", due="2025-06-01"), "after today"),
        (EditBill(bill="gym", account="loan"), "not a budget account"),
        (EditBill(bill="gym", category="loan"), "no such category"),
        (PayBill(bill="gym", account="savings"), "Insufficient funds"),
        (DeleteBill(bill="pool"), "no such bill"),
        (EditPayee(payee="gym", name="EMPLOYER"), "Merge the two"),
        (MergePayees(payee="gym", into="gym"), "another payee"),
    ],
)
def test_a_refusal_says_why(refused, command, message):
    assert message in refused(command)
