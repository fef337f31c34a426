import pytest
from tellerbox.engines import (
    AddTransaction,
    CategorizeTransactions,
    ClearTransactions,
    DeleteTransactions,
    EditTransaction,
    GetBudget,
    ReconcileAccount,
    SplitTransaction,
    TransferFunds,
    UnlockTransaction,
)

BANKS, MINE, TRANSFER = "t2", "t3", "t4"


def entered(**changes):
    usual = {"account": "checking", "date": "2025-06-01", "payee": "Stall", "amount": -20}
    return AddTransaction(**usual | changes)


def split(transaction, **shares):
    parts = [{"category": category, "amount": amount} for category, amount in shares.items()]
    return SplitTransaction(transaction=transaction, parts=parts)


def spent(world):
    return {r.id: -r.activity / 100 for r in world.ask(GetBudget()).categories if r.activity}


@pytest.fixture(autouse=True)
def rows(world, bank):
    bank(-100)
    world.apply(entered())
    world.apply(TransferFunds(source="checking", target="savings", amount=500))


def test_an_entered_row_counts_at_once_but_has_not_cleared(world):
    ledger = world.ledger
    assert (ledger.balance("checking"), ledger.cleared_balance("checking")) == (2380_00, 2400_00)
    assert spent(world) == {"food": 100, "uncategorized": 20}


def test_an_edit_moves_the_balance_and_the_envelope(world):
    world.apply(EditTransaction(transaction=MINE, amount=-25, category="fun", memo="Kite"))
    assert (world.ledger.balance("checking"), spent(world)) == (2375_00, {"food": 100, "fun": 25})
    assert world.ledger.entries[MINE].memo == "Kite"


def test_a_split_shares_a_row_out_to_the_cent(world):
    world.apply(split(BANKS, food="33.34", rent="33.33", fun="33.33"))
    assert spent(world) == {"food": 33.34, "rent": 33.33, "fun": 33.33, "uncategorized": 20}


def test_a_splits_amount_cannot_change_under_it(world, refused):
    world.apply(split(MINE, food=5, fun=15))
    assert "one category" in refused(EditTransaction(transaction=MINE, amount=-30))


def test_several_rows_are_filed_at_once(world):
    world.apply(CategorizeTransactions(transactions=[BANKS, MINE], category="fun"))
    assert spent(world) == {"fun": 120}


def test_a_deleted_row_gives_its_money_back_and_its_id_is_not_reused(world):
    world.apply(DeleteTransactions(transactions=[MINE, MINE]))
    assert world.ledger.balance("checking") == 2400_00
    assert MINE not in world.after(entered()).ledger.entries


def test_each_side_of_a_transfer_clears_by_itself(world):
    world.apply(ClearTransactions(transactions=[TRANSFER], cleared=False, account="savings"))
    assert [world.ledger.cleared_balance(id) for id in ("checking", "savings")] == [2400_00, 0]


def test_reconciling_locks_the_cleared_rows_until_they_are_unlocked(world, refused):
    world.apply(ReconcileAccount(account="checking", balance=2400))
    assert world.ledger.entries[MINE].status == "uncleared"
    edit = EditTransaction(transaction=BANKS, memo="Party")
    assert "Unlock it first" in refused(edit)
    assert "Unlock it first" in refused(ClearTransactions(transactions=[BANKS], cleared=False))
    entry = world.after(UnlockTransaction(transaction=BANKS), edit).ledger.entries[BANKS]
    assert (entry.status, entry.memo) == ("cleared", "Party")


def test_an_adjustment_closes_the_gap_to_the_bank(world, posted):
    world.apply(ReconcileAccount(account="checking", balance=2390, adjust=True))
    assert posted("adjustment") == [("06-01", "-10.00")]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (entered(date="2025-06-02"), "to today"),
        (entered(date="2025-05-31"), "from Jun 1, 2025"),
        (entered(amount=0), "other than zero"),
        (entered(payee="Somebody New", category="debt-costs"), "no such category"),
        (EditTransaction(transaction=BANKS, amount=-1), "cannot be changed"),
        (EditTransaction(transaction=TRANSFER, payee="Stall"), "has no payee"),
        (split(BANKS, food=50, fun="49.99"), "$0.01 short of $100.00"),
        (split(BANKS, food=110, fun=-10), "each above zero"),
        (CategorizeTransactions(transactions=[MINE, TRANSFER], category="fun"), "keep their"),
        (DeleteTransactions(transactions=[MINE, BANKS]), "entered by hand"),
        (DeleteTransactions(transactions=[TRANSFER]), "entered by hand"),
        (ClearTransactions(transactions=[MINE], account="savings"), "not in that account"),
        (UnlockTransaction(transaction=BANKS), "not locked"),
        (ReconcileAccount(account="checking", balance=2380), "$20.00 off"),
    ],
)
def test_a_refusal_says_why(refused, command, message):
    assert message in refused(command)
