"""The kinds of change that a job can cover. Any other is a side effect."""

from collections.abc import Callable, Collection

from ...engines.history.tables import Change
from ...engines.office.records import Message, Office


def mail(office: Office, change: Change) -> bool:
    """Whether it is a message to contacts, with no file or forwarded text that leaves the firm.

    A contact may be sent back what came in their own name.
    """
    if change.table != "office.sent":
        return False
    sent, outsiders = change.after, _outsiders(office, change.after)
    if not sent.recipients <= {office.address, *office.contacts}:
        return False
    heads = (f"From: {office.contacts[address].name} <" for address in outsiders)
    is_theirs = not sent.quoted or all(map(sent.quoted.startswith, heads))
    return is_theirs and not (outsiders and sent.attachments)


def forward(office: Office, may_go_to: Callable[[Message], set[str]], change: Change) -> bool:
    """Whether it is a forward to contacts, of whom those outside the firm may be sent it."""
    return (
        change.table == "office.sent"
        and bool(change.after.quoted)
        and change.after.recipients <= {office.address, *office.contacts}
        and _outsiders(office, change.after) <= may_go_to(change.after)
    )


def _outsiders(office: Office, sent: Message) -> set[str]:
    domain = office.address[office.address.index("@") :]
    return {address for address in sent.recipients if not address.endswith(domain)}


def approval(change: Change) -> bool:
    return change.moved > 0 and change.after.kind == "bill"


def transfer(change: Change) -> bool:
    return change.moved > 0 and change.after.kind == "transfer"


def debt_payment(change: Change) -> bool:
    return change.moved > 0 and change.after.kind == "payment"


def order(change: Change) -> bool:
    return change.table == "order" and not change.before


def filing(categories: Collection[str], change: Change) -> bool:
    """Whether it refiles a transaction under one of these categories."""
    is_refiled = change.table == "transaction" and change.fields == frozenset(["parts"])
    return is_refiled and change.after.parts[0].category in categories


def clearing(change: Change) -> bool:
    return change.table == "transaction" and change.fields == frozenset(["status"])


def closing(change: Change) -> bool:
    return change.table == "month"
