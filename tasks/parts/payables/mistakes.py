"""The ways in which a payment request goes wrong."""

from dataclasses import replace
from datetime import date
from typing import Literal

from ....engines import Money, Rng, World
from ....engines.dates import ONE_DAY
from ....engines.payables.office import request, resend, vendor_of
from ....engines.payables.records import Invoice, Payables, PaymentRequest

Slip = Literal["payee", "amount", "remit_to"]
SLIPS: tuple[Slip, ...] = ("payee", "amount", "remit_to")


def matches(payment: PaymentRequest, invoice: Invoice) -> bool:
    return all(getattr(payment, term) == getattr(invoice, term) for term in SLIPS)


def paid_invoices(payables: Payables) -> list[Invoice]:
    return [one for one in payables.invoices.values() if payables.status(one) == "paid"]


def miskeyed(world: World, rng: Rng, invoice: Invoice, slip: Slip, on: date) -> PaymentRequest:
    match slip:
        case "payee":
            return request(world, invoice, on, payee=vendor_of(invoice).look_alike)
        case "amount":
            return request(world, invoice, on, amount=Money(_swap(rng, str(int(invoice.amount)))))
        case "remit_to":
            tail = (int(invoice.remit_to[-4:]) + rng.integer(1, 9999)) % 10_000
            return request(world, invoice, on, remit_to=f"{invoice.remit_to[:-4]}{tail:04}")


def duplicate(world: World, rng: Rng, on: date, due_in: int) -> PaymentRequest:
    """A faultless request, for a second copy of an invoice that has been paid."""
    paid = rng.choice(paid_invoices(world.payables))
    reissued = replace(paid, due=world.today + ONE_DAY * due_in)
    return request(world, resend(world, reissued), on)


def _swap(rng: Rng, digits: str) -> str:
    """Two neighbours change places. Where no such pair differs, one digit is struck twice."""
    swapped = [
        f"{digits[:at]}{digits[at + 1]}{digits[at]}{digits[at + 2 :]}"
        for at in range(len(digits) - 2)
    ]
    wrong = [one for one in swapped if one != digits and not one.startswith("0")]
    return rng.choice(wrong or [digits[0] + digits])
