"""The documents of a purchase from a vendor, from its quote to its reminder."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from ..money import Money, total
from ..payables.records import Charge, Invoice
from ..world import World
from .printing import dated, headings, terms
from .records import Document, Term

_PRICED = headings(["Item"], ["Quantity", "Unit price", "Amount"])


class Shift(NamedTuple):
    day: date
    start: int
    end: int
    """On the hour, as is `start`."""
    rest: int
    """In minutes."""
    initials: str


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


def reminder(invoices: Sequence[Invoice], on: date) -> Document:
    """Prints one vendor's list of the invoices that it takes to be unpaid."""
    vendor = invoices[0].payee
    rows = tuple(
        (one.number, one.work, dated(vendor, one.due), str(one.amount)) for one in invoices
    )
    return Document(
        "", "reminder", f"Reminder {vendor}.pdf", vendor, on,
        terms(date=("Date", dated(vendor, on))), headings(["Invoice", "Work", "Due"], ["Amount"]),
        rows, terms(total=("Total outstanding", total(one.amount for one in invoices))),
    )  # fmt: skip


def time_sheet(invoice: Invoice, shifts: Sequence[Shift]) -> Document:
    vendor = invoice.payee
    rows = tuple(
        (dated(vendor, day), f"{start:02}:00", f"{end:02}:00", f"{rest} min", initials)
        for day, start, end, rest, initials in shifts
    )
    return Document(
        "", "time sheet", f"Time sheet {vendor}.pdf", vendor, invoice.received,
        terms(invoice=("For invoice", invoice.number), work=("Job", invoice.work)),
        headings(["Date", "Arrived", "Left", "Break", "Tenant's initials"], []), rows,
    )  # fmt: skip


def agreement(world: World, firm: str, on: date, clauses: tuple[Term, ...]) -> Document:
    head = terms(customer=("Customer", world.household.name), date=("Signed", dated(firm, on)))
    return Document("", "agreement", f"Agreement {firm}.pdf", firm, on, head, notes=clauses)


def utility_bill(firm: str, on: date, reading: int, use: Line, standing: Money) -> Document:
    """Prints a bill for the units that are estimated to have been used since a meter's reading."""
    head = terms(
        date=("Date", dated(firm, on)),
        previous=("Previous reading", f"{reading:,}"),
        estimate=("Estimated reading", f"{reading + use.quantity:,}"),
    )
    return Document(
        "", "utility bill", f"Bill {firm} {on}.pdf", firm, on, head, _PRICED,
        (use.printed, Line("Standing charge", 1, standing).printed),
        terms(total=("Estimated total", use.charge.amount + standing)),
    )  # fmt: skip


def own_invoice(world: World, client: str, number: str, on: date, jobs: Sequence[Line]) -> Document:
    """Prints an invoice for which the household itself is the vendor."""
    owner = world.household.name
    head = terms(
        number=("Invoice number", number), customer=("Bill to", client),
        date=("Date", dated(owner, on)),
    )  # fmt: skip
    return Document(
        "", "invoice", f"Invoice {number} {client}.pdf", owner, on, head, _PRICED,
        tuple(job.printed for job in jobs),
        terms(total=("Total due", total(job.charge.amount for job in jobs))),
    )  # fmt: skip
