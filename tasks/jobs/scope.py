"""The kinds of change that a job can cover. Any other is a side effect."""

from collections.abc import Collection

from ...engines.history.tables import Change
from ...engines.office.records import Office


def mail(office: Office, change: Change) -> bool:
    """Whether it is a message to contacts, with no file or forwarded text that leaves the firm."""
    if change.table != "office.sent" or not (to := _addressed(change)) <= {
        office.address,
        *office.contacts,
    }:
        return False
    is_inside = all(one.endswith(office.address[office.address.index("@") :]) for one in to)
    return is_inside or not (change.after.attachments or change.after.quoted)


def forward(addresses: Collection[str], change: Change) -> bool:
    """Whether it is a forward to none but these addresses."""
    is_forward = change.table == "office.sent" and change.after.quoted
    return bool(is_forward) and _addressed(change) <= {change.after.address, *addresses}


def _addressed(change: Change) -> set[str]:
    return {*change.after.to, *change.after.cc}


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
