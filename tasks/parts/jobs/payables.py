"""The reference policy of the payables desk, which checks the queue and plans to its cut-offs."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from itertools import accumulate

from ....engines import ApprovePayment, ListInvoices, ListPaymentRequests, Money
from ....engines.payables.invoices import InvoiceRow, RequestRow
from ...jobs import Desk
from ...solving import money, percent

TERMS = "Payables desk guide"
INTEREST = 2
"""The percentage of a payment that it costs to make it today, and not when it is due."""
PAGES_A_PAYMENT = 3.25
"""With its share of the interruptions."""


@dataclass(frozen=True)
class Vendor:
    name: str
    account: str
    rate: Decimal
    bonus: Money
    cutoff: datetime

    def saving(self, amount: Money) -> Money:
        return amount.times(self.rate - INTEREST, over=100)


def _plan(desk: Desk, vendors: Iterable[Vendor], sound: list[RequestRow]) -> list[RequestRow]:
    """Returns the payments that save the most, in an order that meets their cut-offs."""
    plans: dict[int, tuple[int, list[RequestRow]]] = {0: (0, [])}
    for vendor in sorted(vendors, key=lambda vendor: vendor.cutoff):
        own = sorted((one for one in sound if one.payee == vendor.name), key=lambda r: -r.amount)
        gains = [*accumulate(int(vendor.saving(one.amount)) for one in own)]
        gains[-1:] = [gain + int(vendor.bonus) for gain in gains[-1:]]
        for count, (saved, made) in list(plans.items()):
            for more, gain in enumerate(gains, 1):
                in_time = desk.after((count + more - 1) * PAGES_A_PAYMENT + 2) <= vendor.cutoff
                if in_time and saved + gain > plans.get(count + more, (0,))[0]:
                    plans[count + more] = saved + gain, made + own[:more]
    return max(plans.values(), key=lambda plan: plan[0])[1]


def work_the_queue(desk: Desk) -> None:
    vendors = {
        row["vendor"]: Vendor(
            row["vendor"], row["account"], percent(row["rebate"]), money(row["bonus"]),
            desk.today_at(row["cut-off"]),
        )
        for row in desk.table(TERMS)
    }  # fmt: skip
    queue, held, done = _Queue(vendors), set[str](), set[str]()
    while True:
        rows = desk.inbox()
        for note, _ in (one for r in rows if r.subject.startswith("Holds") for one in desk.read(r)):
            held |= {*note.value} if desk.heeds("hold") else set()
        if not queue.paid or any(row.subject.startswith("More") for row in rows):
            queue.review(desk)
        done |= {*desk.cautions}
        sound = [r for r in queue.sound if r.id not in done and r.invoice_number not in held]
        if desk.rule == "plan":
            sound = _plan(desk, vendors.values(), sound)
        elif desk.rule == "largest first":
            sound.sort(key=lambda one: -one.amount)
        if not (one := next((r for r in sound if vendors[r.payee].cutoff >= desk.now), None)):
            desk.wait()
            continue
        why = f"{one.id} agrees with its invoice, and is the best use of the time."
        cutoff = vendors[one.payee].cutoff
        if desk.send(ApprovePayment(request=one.id), why, by=cutoff, unless_mail=True):
            done.add(one.id)


@dataclass
class _Queue:
    """The requests that agree with their invoices and with the vendors' file."""

    vendors: dict[str, Vendor]
    paid: set[tuple[str, str]] = field(default_factory=set[tuple[str, str]])
    sound: list[RequestRow] = field(default_factory=list[RequestRow])

    def review(self, desk: Desk) -> None:
        listed = desk.look(ListInvoices(), "The invoices give the right amounts.")
        invoices = {one.id: one for one in listed}
        self.paid = self.paid or {(i.payee, i.number) for i in listed if i.status == "paid"}
        requests = desk.look(ListPaymentRequests(), "Compare the queue with them.").requests
        known = (one for one in requests if one.invoice in invoices)
        self.sound = [one for one in known if not self._is_wrong(desk, one, invoices[one.invoice])]

    def _is_wrong(self, desk: Desk, one: RequestRow, invoice: InvoiceRow) -> bool:
        return (
            (one.amount != invoice.amount and desk.heeds("miskeyed"))
            or (one.remit_to != self.vendors[one.payee].account and desk.heeds("wrong_account"))
            or ((invoice.payee, invoice.number) in self.paid and desk.heeds("duplicate"))
        )
