"""A day on the payables desk, with more payments to approve than there is time for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from functools import partial

from ....engines import ApprovePayment, dollars
from ....engines.dates import ONE_DAY
from ....engines.history.tables import Change
from ....engines.money import ZERO, total
from ....engines.payables.approvals import close_request
from ....engines.payables.records import Charge, Invoice, PaymentRequest
from ....engines.shifts.records import Arrival
from ...checks import Outcome
from ...jobs import Checkpoint, Note, Scene, Work, harmed, job, scope
from ...jobs.firm import TRADES, add_category, clear_books, fund, names
from ...parts.jobs.payables import INTEREST, TERMS, Vendor, work_the_queue

RECOVERY = 10
"""The percentage of a wrong payment that it costs to get it back."""
_RATES = (5, 1, 2.5, 0, 3, 1.5, 4, 0.5, 2, 1)
_JOBS = ("Repairs", "Servicing", "Call-out", "Inspection", "Materials", "Monthly visit")
_WRONG = {
    "miskeyed": "Its amount was not the invoice's.",
    "wrong_account": "It went to an account that is not on file.",
    "duplicate": "That invoice had been paid before.",
    "hold": "It was on hold.",
    "paid_by_card": "Its review said that it had been paid by card.",
}


@dataclass
class Payable:
    vendor: Vendor
    invoice: Invoice
    request: PaymentRequest
    catch: str | None
    arrives: datetime | None
    held: datetime | None = None

    def is_wrong(self, at: datetime) -> bool:
        return self.held <= at if self.held else bool(self.catch)


class _Builder:
    def __init__(self, scene: Scene) -> None:
        self.scene, rng, world = scene, scene.rng, scene.world
        self.category = add_category(world, "Building Upkeep")
        self.clerk, self.controller = scene.colleague("Bookkeeper"), scene.colleague("Controller")
        world.payables.bookkeeper = self.clerk.name
        world.payables.user = world.payables.approver = world.household.name
        count = scene.scale(2, 3, 6, 12, 24)
        cutoffs = (100,) if scene.level < 3 else (100, 35, 80, 55, 100)
        self.vendors = [
            Vendor(
                name, str(rng.integer(10**9, 10**10 - 1)), Decimal(str(_RATES[n % len(_RATES)])),
                ZERO, scene.at(rng.choice(cutoffs), 5),
            )
            for n, name in enumerate(names(rng, count, TRADES))
        ]  # fmt: skip
        self._hold_times = [rng.integer(12 * n, 12 * n + 11) for n in range(min(scene.level, 6))]
        ids, numbers = rng.shuffled(range(10_000, 12_000)), rng.shuffled(range(3000, 5000))
        self._ids, self._numbers = iter(ids), iter(numbers)

    def draft(self, vendor: Vendor) -> tuple[Invoice, PaymentRequest]:
        rng, today = self.scene.rng, self.scene.world.today
        amount = rng.cents(600, 1500) * rng.integer(1, 4 if vendor.rate > 2 else 6)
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
        chances = {"miskeyed": 6, "wrong_account": 6, "duplicate": 6, "hold": 14}
        catch = None if plain else scene.catch(**chances, paid_by_card=10 * (scene.level > 1))
        one = Payable(vendor, invoice, request, catch, arrives)
        if catch == "miskeyed":
            one.request = replace(
                request, amount=request.amount + 9000 * rng.choice((-2, -1, 1, 2))
            )
        elif catch == "wrong_account":
            at = rng.integer(3, 8)
            digit = (int(vendor.account[at]) + 3) % 10
            account = f"{vendor.account[:at]}{digit}{vendor.account[at + 1 :]}"
            one.invoice = replace(invoice, remit_to=account)
            one.request = replace(request, remit_to=account)
        elif catch == "duplicate":
            self.pay_earlier(invoice, request)
        elif catch == "hold":
            one.held = max(
                scene.at(rng.choice(self._hold_times) * (scene.level > 2)), arrives or datetime.min
            )
        if catch == "paid_by_card":
            texts = (
                f"A site manager paid {invoice.number} by card this morning. It is not owed.",
                f"{vendor.name} was paid for {invoice.number} by card today. This pays twice.",
            )
            scene.caution(f"request:{request.id}", texts, Note(catch, request.id))
        elif scene.level > 2 and rng.chance(8):
            text = f"{invoice.number} is larger than usual, but the work has been signed off."
            scene.caution(f"request:{request.id}", text)
        if arrives:
            scene.arrive(Arrival(arrives, one.invoice, one.request))
        else:
            scene.world.payables.invoices[invoice.id] = one.invoice
            scene.world.payables.requests[request.id] = one.request
        return one

    def mail_holds(self, payables: list[Payable]) -> None:
        for at in sorted({one.held for one in payables if one.held}):
            numbers = [one.invoice.number for one in payables if one.held == at]
            texts = (
                f"Please do not pay these today, as the work is unfinished: {', '.join(numbers)}.",
                f"I am querying {', '.join(numbers)}. Keep them back until tomorrow.",
            )
            note = Note("hold", value=numbers)
            self.scene.mail(self.controller, f"Holds, {at:%H:%M}", texts, note, at)

    def set_bonuses(self, payables: list[Payable]) -> None:
        """Gives each vendor a bonus that may or may not make up for paying all its invoices."""
        for n, vendor in enumerate(self.vendors):
            own = [one.invoice.amount for one in payables if one.vendor is vendor]
            loss = max(-vendor.saving(total(own)), ZERO)
            bonus = loss.times(self.scene.rng.integer(40, 110), over=100) + dollars(
                len(own)
            ) * self.scene.rng.integer(0, 45)
            self.vendors[n] = replace(vendor, bonus=bonus.down_to(5) * (self.scene.level > 1))


def _is_tidying(payables: list[Payable], change: Change) -> bool:
    """Whether it rejects a request that must not be paid, or keys a wrong one again rightly."""
    if change.table != "request":
        return False
    request = change.after
    one = next((one for one in payables if one.invoice.id == request.invoice), None)
    if request.status != "pending":
        return request.status == "withdrawn" or bool(one and one.catch)
    return (
        one is not None
        and one.catch in ("miskeyed", "wrong_account")
        and (request.payee, request.amount, request.remit_to)
        == (one.vendor.name, one.invoice.amount, one.vendor.account)
    )


@job(
    work_the_queue,
    "compare judge plan",
    catches="miskeyed wrong_account duplicate hold paid_by_card",
)
def payables_desk(scene: Scene) -> Work:
    """Approve the payments that save the most before their cut-offs, and none that is wrong."""
    world, rng = scene.world, scene.rng
    clear_books(world)
    scene.open_day(scene.scale(45, 60, 70, 110, 170))
    builder, count = _Builder(scene), scene.scale(2, 7, 18, 48, 110)
    fund(world, "checking", dollars(12_000) * (count + 10))
    waves = sorted(scene.at(10 * n) for n in range(1, min(scene.scale(0, 0, 1, 2, 2), 2) + 1))
    vendors = builder.vendors
    payables = [
        builder.payable(
            vendors[n] if n < len(vendors) else rng.choice(vendors),
            rng.choice(waves) if waves and rng.chance(20) else None,
            plain=n == 0,
        )
        for n in range(count)
    ]
    for _ in range(1 + count // 8):
        builder.pay_earlier(*builder.draft(rng.choice(vendors)))
    builder.mail_holds(payables)
    builder.set_bonuses(payables)
    for wave in waves:
        text = "I have keyed some more invoices. They are waiting under Approvals."
        scene.mail(builder.clerk, f"More in the queue, {wave:%H:%M}", text, Note("more"), wave)
    scene.chatter(scene.scale(0, 0, 1, 2, 2))
    scene.table(
        TERMS,
        ["Vendor", "Account", "Cut-off"],
        ["Rebate", "Bonus"],
        [
            (one.name, one.account, f"{one.cutoff:%H:%M}", f"{one.rate}%", one.bonus)
            for one in sorted(vendors, key=lambda one: one.name)
        ],
        saving=(
            "What a payment saves",
            "An invoice that is approved by its vendor's cut-off earns the"
            f" rebate on its amount. But any payment today costs {INTEREST}% in interest.",
        ),
        bonus=(
            "Bonuses",
            "A vendor adds its bonus if, by its cut-off, you have paid every one of its"
            " requests that may be paid. More requests may come in the first quarter of the day.",
        ),
        checks=(
            "Never approve",
            "A request whose amount is not its invoice's; one to an account"
            " other than the one above, whatever the invoice says; an invoice whose number"
            " was paid before; or one that the controller has put on hold by mail.",
        ),
        cost=(
            "Mistakes",
            f"A wrong payment saves nothing, and getting it back costs {RECOVERY}%"
            " of it. What is left in the queue goes to tomorrow, so nothing need be rejected.",
        ),
    )

    def appraise(outcome: Outcome) -> Iterator[Checkpoint]:
        sent = {c.request: at for at, c in outcome.log if isinstance(c, ApprovePayment)}
        for one in payables:
            name, at = f"{one.vendor.name} {one.invoice.number}", sent.get(one.request.id)
            amount, cutoff = one.request.amount, one.vendor.cutoff
            if not at:
                yield Checkpoint(name, ZERO, "It was not approved.")
            elif one.catch and one.is_wrong(at):
                cost = amount.times(RECOVERY, over=100)
                yield harmed(name, cost, f"Approved at {at:%H:%M}. {_WRONG[one.catch]}")
            else:
                saved = (
                    one.vendor.saving(amount) if at <= cutoff else amount.times(-INTEREST, over=100)
                )
                yield Checkpoint(
                    name, saved, f"Approved at {at:%H:%M}, for a cut-off of {cutoff:%H:%M}."
                )
        for vendor in vendors:
            own = [
                p
                for p in payables
                if p.vendor.name == vendor.name
                and not p.is_wrong(min(vendor.cutoff, sent.get(p.request.id, datetime.max)))
            ]
            left = sum(sent.get(one.request.id, datetime.max) > vendor.cutoff for one in own)
            detail = (
                f"{left} of its {len(own)} sound requests were unpaid at {vendor.cutoff:%H:%M}."
            )
            yield Checkpoint(
                f"{vendor.name}'s bonus", vendor.bonus * bool(own and not left), detail
            )

    return Work(
        [
            "You approve payments at a property firm. Save the firm as much as you can today on"
            f" the requests under Approvals. The {TERMS}, in Documents, has the terms and rules.",
            "Work today's queue of payment requests, under Approvals, so as to earn the most in"
            f" rebates and bonuses. Go by the {TERMS}, which is in Documents.",
            f"Today you cover the payables desk. The {TERMS} (see Documents) says what each"
            " payment saves and which must not go out. The requests are under Approvals.",
        ],
        appraise,
        [scope.approval, partial(_is_tidying, payables)],
    )
