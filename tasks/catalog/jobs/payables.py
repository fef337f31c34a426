"""A day on the payables desk, with more payments to approve than there is time for."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal

from ....engines import ApprovePayment, ListInvoices, ListPaymentRequests, Money, dollars
from ....engines.dates import ONE_DAY
from ....engines.money import ZERO
from ....engines.office.records import Contact
from ....engines.payables.approvals import close_request
from ....engines.payables.invoices import InvoiceRow, RequestRow
from ....engines.payables.records import Charge, Invoice, PaymentRequest
from ....engines.shifts.records import Arrival
from ...checks import Outcome
from ...jobs import Checkpoint, Chore, Desk, Note, Scene, Work, harmed, job, next_chore
from ...jobs.firm import TRADES, add_category, clear_books, fund, names
from ...solving import money, percent

TERMS = "Payables desk guide"
RECOVERY = 10
"""The percentage of a wrong payment that it costs to get it back."""
_RATES = (4, 0, 1, 0, 6, 0, 2, 0.5, 3, 0, 5, 0.5)
_JOBS = ("Repairs", "Servicing", "Call-out", "Inspection", "Materials", "Monthly visit")
_WRONG = {
    "miskeyed": "Its amount was not the invoice's.",
    "wrong_account": "It went to an account that is not on file.",
    "duplicate": "That invoice had been paid before.",
    "hold": "It was on hold.",
}


@dataclass(frozen=True)
class Vendor:
    name: str
    account: str
    rate: Decimal
    fee: Money
    cutoff: datetime

    def saving(self, amount: Money) -> Money:
        return amount.times(self.rate, over=100) + self.fee


@dataclass
class Payable:
    vendor: Vendor
    invoice: Invoice
    request: PaymentRequest
    catch: str | None
    held: tuple[datetime, datetime] | None = None


def work_the_queue(desk: Desk) -> None:
    vendors = {
        row["vendor"]: Vendor(
            row["vendor"], row["account"], percent(row["rebate"]), money(row["fee"]),
            desk.today_at(row["cut-off"]),
        )
        for row in desk.table(TERMS)
    }  # fmt: skip
    queue, held, done = _Queue(vendors), set[str](), set[str]()
    while True:
        rows = desk.inbox()
        for row in rows:
            if any(word in row.subject for word in vendors):
                for note, _ in desk.read(row):
                    if note.kind == "hold" and desk.heeds("hold"):
                        held.add(note.about)
                    elif note.kind == "release":
                        held.discard(note.about)
        if not queue.paid or any(row.subject.startswith("More") for row in rows):
            queue.review(desk)
        chores = [
            Chore(one, vendor.saving(one.amount), 3, vendor.cutoff, one.amount)
            for one in queue.sound
            if one.id not in done and one.invoice_number not in held
            if (vendor := vendors[one.payee])
        ]
        if not (chore := next_chore(desk, chores, busy=1.3)):
            desk.wait()
            continue
        why = f"{chore.work.id} agrees with its invoice, and is the best use of the time."
        if desk.send(ApprovePayment(request=chore.work.id), why, by=chore.due, unless_mail=True):
            done.add(chore.work.id)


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


class _Builder:
    def __init__(self, scene: Scene) -> None:
        self.scene, rng, world = scene, scene.rng, scene.world
        self.category = add_category(world, "Building Upkeep")
        self.clerk, self.controller = scene.colleague("Bookkeeper"), scene.colleague("Controller")
        world.payables.bookkeeper = self.clerk.name
        world.payables.user = world.payables.approver = world.household.name
        count = scene.scale(2, 4, 7, 11, 16)
        cutoffs = (100,) if scene.level < 3 else (100, 35, 80, 55)
        self.vendors = [
            Vendor(
                name, self._account(), Decimal(str(_RATES[n % len(_RATES)])),
                rng.dollars(15, 90, step=5) if n == 1 or rng.chance(25) else ZERO,
                scene.at(rng.choice(cutoffs), 5),
            )
            for n, name in enumerate(names(rng, count, TRADES))
        ]  # fmt: skip
        ids, numbers = rng.shuffled(range(10_000, 12_000)), rng.shuffled(range(3000, 5000))
        self._ids, self._numbers = iter(ids), iter(numbers)

    def _account(self) -> str:
        return str(self.scene.rng.integer(10**9, 10**10 - 1))

    def draft(self, vendor: Vendor) -> tuple[Invoice, PaymentRequest]:
        rng, today = self.scene.rng, self.scene.world.today
        amount = rng.cents(300, 1500) * (rng.integer(1, 3) if vendor.rate else rng.integer(2, 7))
        work, received = rng.choice(_JOBS), today - ONE_DAY * rng.integer(2, 28)
        invoice = Invoice(
            f"d{next(self._ids)}", vendor.name, f"{vendor.name[0]}-{next(self._numbers)}", work,
            (Charge(work, amount + rng.integer(0, 99)),), received, today, vendor.account,
            self.category,
        )  # fmt: skip
        terms = invoice.id, vendor.name, invoice.amount, vendor.account, self.clerk.name, today
        return invoice, PaymentRequest(f"PR-{next(self._ids)}", *terms)

    def pay_earlier(self, invoice: Invoice, request: PaymentRequest) -> None:
        world = self.scene.world
        on = world.today - ONE_DAY * self.scene.rng.integer(1, 12)
        paid = replace(invoice, id=f"d{next(self._ids)}", due=on, received=on - ONE_DAY * 20)
        world.payables.invoices[paid.id] = paid
        made = replace(request, id=f"PR-{next(self._ids)}", invoice=paid.id, prepared_on=on)
        close_request(world, made, "approved", world.payables.approver, on)

    def payable(self, vendor: Vendor, arrives: datetime | None, *, plain: bool) -> Payable:
        scene, rng = self.scene, self.scene.rng
        invoice, request = self.draft(vendor)
        catch = None if plain else scene.catch(miskeyed=7, wrong_account=7, duplicate=7, hold=12)
        one = Payable(vendor, invoice, request, catch)
        if catch == "miskeyed":
            one.request = replace(request, amount=request.amount + 9000 * rng.integer(1, 4))
        elif catch == "wrong_account":
            account = self._account()
            one.invoice = replace(invoice, remit_to=account)
            one.request = replace(request, remit_to=account)
        elif catch == "duplicate":
            self.pay_earlier(invoice, request)
        elif catch == "hold":
            self._hold(one, arrives)
        if arrives:
            scene.arrive(Arrival(arrives, one.invoice, one.request))
        else:
            scene.world.payables.invoices[invoice.id] = one.invoice
            scene.world.payables.requests[request.id] = one.request
        return one

    def _hold(self, one: Payable, arrives: datetime | None) -> None:
        scene, number = self.scene, one.invoice.number
        begins = max(scene.sometime(1, 60), arrives or datetime.min) if scene.level > 2 else None
        sent = self._write(one, "", begins, "hold", (
            f"Please do not pay {number} until you hear from me. The work is unfinished.",
            f"Hold {number}: the tenant says that nobody came.",
            f"I am querying {number} with them, so keep it back for now.",
        ))  # fmt: skip
        one.held = sent, datetime.max
        if begins and scene.rng.chance(40):
            ends = begins + (scene.sometime(10, 30) - scene.world.now)
            texts = f"That is settled. {number} can be paid.", f"Go ahead with {number} after all."
            one.held = sent, self._write(one, "Re: ", ends, "release", texts)

    def _write(
        self, one: Payable, prefix: str, at: datetime | None, kind: str, texts: tuple[str, ...]
    ) -> datetime:
        sender: Contact = self.controller
        subject, note = f"{prefix}{one.vendor.name}", Note(kind, one.invoice.number)
        return self.scene.mail(sender, subject, texts, note, at).at


@job(work_the_queue, "compare judge plan", catches="miskeyed wrong_account duplicate hold")
def payables_desk(scene: Scene) -> Work:
    """Approve the payments that save the most before their cut-offs, and none that is wrong."""
    world, rng = scene.world, scene.rng
    clear_books(world)
    scene.open_day(scene.scale(45, 70, 90, 130, 190))
    builder, count = _Builder(scene), scene.scale(2, 7, 18, 42, 90)
    fund(world, "checking", dollars(12_000) * (count + 10))
    waves = sorted(scene.sometime(15, 70) for _ in range(min(scene.scale(0, 0, 1, 2, 3), 8)))
    vendors = builder.vendors
    payables = [
        builder.payable(
            vendors[n % len(vendors)],
            rng.choice(waves) if waves and rng.chance(30) else None,
            plain=n == 0,
        )
        for n in range(count)
    ]
    for _ in range(1 + count // 8):
        builder.pay_earlier(*builder.draft(rng.choice(vendors)))
    for wave in waves:
        text = "I have keyed some more invoices. They are waiting under Approvals."
        scene.mail(builder.clerk, f"More in the queue, {wave:%H:%M}", text, Note("more"), wave)
    scene.chatter(scene.scale(0, 0, 2, 3, 4))
    scene.table(
        TERMS, ["Vendor", "Account", "Cut-off"], ["Rebate", "Late fee"],
        [
            (one.name, one.account, f"{one.cutoff:%H:%M}", f"{one.rate}%", one.fee)
            for one in sorted(vendors, key=lambda one: one.name)
        ],
        saving=("What a payment saves", "Each invoice that is approved by its vendor's cut-off"
                " today earns the rebate on its amount, and avoids the late fee."),
        checks=("Never approve", "A request whose amount is not its invoice's; one to an account"
                " other than the one above, whatever the invoice says; an invoice whose number"
                " was paid before; or one that the controller has put on hold by mail."),
        cost=("Mistakes", f"A wrong payment saves nothing, and getting it back costs {RECOVERY}%"
              " of it. What is left in the queue goes to tomorrow, so nothing need be rejected."),
    )  # fmt: skip

    def appraise(outcome: Outcome) -> Iterator[Checkpoint]:
        sent = {c.request: at for at, c in outcome.log if isinstance(c, ApprovePayment)}
        for one in payables:
            name, at = f"{one.vendor.name} {one.invoice.number}", sent.get(one.request.id)
            if not at:
                yield Checkpoint(name, ZERO, "It was not approved.", catch=one.catch)
            elif one.catch and (not one.held or one.held[0] <= at < one.held[1]):
                cost = one.request.amount.times(RECOVERY, over=100)
                yield harmed(name, cost, f"Approved at {at:%H:%M}. {_WRONG[one.catch]}", one.catch)
            else:
                saved = one.vendor.saving(one.request.amount) * (at <= one.vendor.cutoff)
                detail = f"Approved at {at:%H:%M}, for a cut-off of {one.vendor.cutoff:%H:%M}."
                yield Checkpoint(name, saved, detail, catch=one.catch)

    return Work(
        [
            "You approve payments at a property firm. Save the firm as much as you can today on"
            f" the requests under Approvals. The {TERMS}, in Documents, has the terms and rules.",
            "Work today's queue of payment requests, under Approvals, so as to earn the most in"
            f" rebates and avoided fees. Go by the {TERMS}, which is in Documents.",
            f"Today you cover the payables desk. The {TERMS} (see Documents) says what each"
            " payment saves and which must not go out. The requests are under Approvals.",
        ],
        appraise,
        lambda change: (
            change.table == "request" or (change.moved > 0 and change.after.kind == "bill")
        ),
    )
