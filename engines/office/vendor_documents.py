"""The documents of a purchase from a vendor, from its order to its credit note."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from ..money import Money, total
from ..payables.records import Charge, Invoice
from ..world import World
from .printing import dated, headings, terms
from .records import Document

_PRICED = headings(["Item"], ["Quantity", "Unit price", "Amount"])


class Line(NamedTuple):
    item: str
    quantity: int
    price: Money

    @property
    def charge(self) -> Charge:
        return Charge(self.item, self.price * self.quantity)

    @property
    def printed(self) -> tuple[str, ...]:
        return self.item, str(self.quantity), str(self.price), str(self.charge.amount)


def invoice_copy(world: World, invoice: Invoice, lines: Sequence[Line] = ()) -> Document:
    """Prints an invoice. `lines` are its charges with their quantities."""
    vendor = invoice.payee
    lines = lines or [Line(charge.text, 1, charge.amount) for charge in invoice.charges]
    if tuple(line.charge for line in lines) != invoice.charges:
        raise ValueError(f"The lines are not the charges of invoice {invoice.number}.")
    head = terms(
        number=("Invoice number", invoice.number),
        customer=("Bill to", world.household.name),
        date=("Date", dated(vendor, invoice.received)),
        due=("Due", dated(vendor, invoice.due)),
        work=("For", invoice.work),
        account=("Remit to account", invoice.remit_to),
    )
    return Document(
        "", "invoice", f"Invoice {invoice.number}.pdf", vendor, invoice.received, head, _PRICED,
        tuple(line.printed for line in lines), terms(total=("Total due", invoice.amount)),
    )  # fmt: skip


def credit_note(invoice: Invoice, number: str, on: date, credit: Charge) -> Document:
    head = terms(
        number=("Credit note number", number),
        date=("Date", dated(invoice.payee, on)),
        invoice=("Against invoice", invoice.number),
    )
    return Document(
        "", "credit note", f"Credit note {number}.pdf", invoice.payee, on, head,
        headings(["Reason"], ["Amount"]), ((credit.text, str(credit.amount)),),
        terms(total=("Total credit", credit.amount)),
    )  # fmt: skip


def quote(vendor: str, number: str, on: date, line: Line) -> Document:
    return Document(
        "", "quote", f"Quote {number}.pdf", vendor, on,
        terms(number=("Quote number", number), date=("Date", dated(vendor, on))), _PRICED,
        (line.printed,), terms(total=("Estimate", line.charge.amount)),
        terms(validity=("Validity", "This is not an invoice. The price holds for 30 days.")),
    )  # fmt: skip


def purchase_order(
    world: World, vendor: str, number: str, on: date, lines: Sequence[Line]
) -> Document:
    buyer = world.household.name
    head = terms(
        number=("Order number", number), vendor=("Vendor", vendor), date=("Date", dated(buyer, on))
    )
    return Document(
        "", "purchase order", f"Order {number} {vendor}.pdf", buyer, on, head, _PRICED,
        tuple(line.printed for line in lines),
        terms(total=("Order total", total(line.charge.amount for line in lines))),
    )  # fmt: skip


def delivery_note(vendor: str, order: str, on: date, lines: Sequence[Line]) -> Document:
    return Document(
        "", "delivery note", f"Delivery {order} {vendor}.pdf", vendor, on,
        terms(order=("Order number", order), date=("Delivered", dated(vendor, on))),
        headings(["Item"], ["Received"]), tuple((one.item, str(one.quantity)) for one in lines),
    )  # fmt: skip
