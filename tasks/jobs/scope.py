"""The kinds of change that a job can cover. Any other is a side effect."""

from ...engines.history.tables import Change


def mail(change: Change) -> bool:
    return change.table == "office.sent"


def approval(change: Change) -> bool:
    return change.table == "request" or (change.moved > 0 and change.after.kind == "bill")


def transfer(change: Change) -> bool:
    return change.moved > 0 and change.after.kind == "transfer"


def debt_payment(change: Change) -> bool:
    return change.moved > 0 and change.after.kind == "payment"


def order(change: Change) -> bool:
    return change.table == "order" and not change.before


def filing(change: Change) -> bool:
    return change.table == "transaction" and change.fields == frozenset(["parts"])


def clearing(change: Change) -> bool:
    return change.table == "transaction" and change.fields == frozenset(["status"])


def closing(change: Change) -> bool:
    return change.table == "month"
