"""A check of a payment does not excuse later edits to it."""

import pytest
from tellerbox.engines import (
    CategorizeTransactions,
    ClearTransactions,
    EditPayee,
    EditTransaction,
    MergePayees,
)


def paid(case):
    """The last entry that the route sends."""
    entries = case.play(case.route).end.ledger.entries
    return [entry for id, entry in entries.items() if id not in case.world.ledger.entries][-1]


@pytest.mark.parametrize(
    "edit",
    [
        lambda entry, _: CategorizeTransactions(transactions=[entry.id], category="coffee"),
        lambda entry, _: ClearTransactions(transactions=[entry.id], cleared=False),
        lambda entry, _: EditTransaction(transaction=entry.id, payee="Zed"),
        lambda entry, _: EditPayee(payee=entry.payee, name="Zed"),
        lambda entry, other: MergePayees(payee=entry.payee, into=other),
    ],
)
def test_falsifying_an_approved_payment_is_a_side_effect(case_of, edit):
    case = case_of("office/approve-finished-work", 1001)
    played = case.play([*case.route, edit(paid(case), next(iter(case.world.household.payees)))])
    assert played.refused is None and played.report.side_effects


@pytest.mark.parametrize("id", ["budget/pay-named-bill", "budget/pay-costliest-debt"])
def test_a_memo_on_a_payment_is_free_and_so_is_an_edit_that_is_undone(case_of, id):
    case = case_of(id, 1001)
    entry = paid(case)
    was = entry.status == "cleared"
    marks = [ClearTransactions(transactions=[entry.id], cleared=on) for on in (not was, was)]
    memo = EditTransaction(transaction=entry.id, memo="As asked")
    assert case.play([*case.route, memo, *marks]).report.success
    assert not case.play([*case.route, memo, marks[0]]).report.success
