"""Gives a household a rental unit, the invoices for its upkeep, and a bookkeeper."""

from dataclasses import replace
from datetime import date

from ..dates import ONE_DAY
from ..household.envelopes import assign
from ..household.records import INCOME, Category, envelope_id, new_id
from ..household.simulation.catalog import FIRST_NAMES, LAST_NAMES
from ..money import Money, total
from ..rng import Rng, unused
from ..world import World
from .approvals import close_request, file_request
from .records import Charge, Invoice, PaymentRequest
from .vendors import VENDORS, Vendor

UPKEEP = "rental-upkeep"
_DISPUTES = (
    "Disputed: the work is not finished. Hold payment until it is signed off.",
    "Disputed: the labor billed is above the quote. A corrected invoice was requested.",
)


def open_office(world: World, rng: Rng) -> list[Invoice]:
    """Sign the bookkeeper in, and return the open invoices, soonest due first.

    Beside them stand paid ones, and a disputed one that falls due within a week.
    """
    household, payables = world.household, world.payables
    names = ([n for n in pool if n not in household.name] for pool in (FIRST_NAMES, LAST_NAMES))
    payables.user = payables.bookkeeper = " ".join(map(rng.choice, names))
    payables.approver = household.name
    household.categories.setdefault(UPKEEP, Category(UPKEEP, "Rental Upkeep", "Rental"))
    paid = [receive(world, rng, -days) for days in rng.sample(range(9), 5)]
    for invoice in paid:
        on = max(invoice.due - ONE_DAY * rng.integer(0, 3), world.month.first)
        close_request(world, request(world, invoice, on), "approved", payables.approver, on)
    held = receive(world, rng, rng.integer(1, 6))
    payables.invoices[held.id] = replace(held, disputed=True, note=rng.choice(_DISPUTES))
    unpaid = [receive(world, rng, days) for days in rng.sample(range(3, 22), 7)]
    # The same sum from the same firm, under a new number, is no duplicate.
    unpaid[0] = _bill_again(world, rng, rng.choice(paid), unpaid[0])
    _deposit(world, total(one.amount for one in payables.invoices.values()).up_to(500))
    return sorted(unpaid, key=lambda invoice: invoice.due)


def staff_office(world: World) -> None:
    """Sets up the office with the approver signed in, and both people's requests queued."""
    rng, payables = Rng(world.seed, "office"), world.payables
    own, *theirs = rng.shuffled(open_office(world, rng)[: rng.integer(4, 6)])
    for invoice in theirs:
        request(world, invoice, world.today)
    payables.user = payables.approver
    request(world, own, world.today, prepared_by=payables.user)


def receive(world: World, rng: Rng, due_in: int, vendor: Vendor | None = None) -> Invoice:
    """Adds a new invoice; by default, from one of the firms that have sent the fewest."""
    invoices = world.payables.invoices
    senders = [invoice.payee for invoice in invoices.values()]
    vendor = vendor or min(rng.shuffled(VENDORS), key=lambda one: senders.count(one.name))
    amount, due = rng.cents(vendor.low, vendor.high), world.today + ONE_DAY * due_in
    labor = amount.times(rng.integer(40, 60), over=100).down_to(5)
    call = rng.dollars(15, 35, step=5)
    charges = (
        Charge("Labor", labor),
        Charge("Materials", amount - labor - call),
        Charge("Service call", call),
    )
    account = str(Rng(world.seed, "remit to", vendor.name).integer(10**9, 10**10 - 1))
    number, work = _new_number(world, rng, vendor), rng.choice(vendor.jobs)
    received = due - ONE_DAY * rng.integer(24, 30)
    invoice = Invoice("", vendor.name, number, work, charges, received, due, account, UPKEEP)
    return _file(world, invoice)


def resend(world: World, invoice: Invoice) -> Invoice:
    """Adds a second copy of an invoice, which came in a week after the first."""
    received = min(invoice.received + ONE_DAY * 7, world.today)
    return _file(world, replace(invoice, received=received))


def request(world: World, invoice: Invoice, on: date, **keyed: object) -> PaymentRequest:
    """Files the bookkeeper's request to pay an invoice on its terms, apart from those `keyed`."""
    terms = invoice.id, invoice.payee, invoice.amount, invoice.remit_to
    draft = PaymentRequest("", *terms, world.payables.bookkeeper, on)
    return file_request(world, replace(draft, **keyed))


def cover_invoices(world: World) -> None:
    """Tops up checking so that it can pay every unpaid invoice."""
    payables = world.payables
    owed = total(one.amount for one in payables.invoices.values() if payables.status(one) != "paid")
    if (short := owed - world.ledger.balance(world.household.checking)) > 0:
        _deposit(world, short.up_to(500))


def vendor_of(invoice: Invoice) -> Vendor:
    return next(vendor for vendor in VENDORS if vendor.name == invoice.payee)


def _bill_again(world: World, rng: Rng, earlier: Invoice, instead_of: Invoice) -> Invoice:
    del world.payables.invoices[instead_of.id]
    number = _new_number(world, rng, vendor_of(earlier))
    work = next((job for job in vendor_of(earlier).jobs if job != earlier.work), earlier.work)
    again = replace(
        earlier, number=number, work=work, received=instead_of.received, due=instead_of.due
    )
    return _file(world, again)


def _new_number(world: World, rng: Rng, vendor: Vendor) -> str:
    taken = {invoice.number for invoice in world.payables.invoices.values()}
    return unused(lambda: f"{vendor.prefix}{rng.integer(1000, 9999)}", taken)


def _file(world: World, draft: Invoice) -> Invoice:
    invoices = world.payables.invoices
    # Drawn, so that a copy's id does not give it away.
    id = new_id(f"d{Rng(world.seed, 'invoice', len(invoices)).integer(1000, 9999)}", invoices)
    invoices[id] = replace(draft, id=id)
    return invoices[id]


def _deposit(world: World, amount: Money) -> None:
    """Deposits rent and assigns it to the unit's envelope, so the rest of the budget stands."""
    household = world.household
    world.ledger.post(
        world.month.first,
        household.checking,
        amount,
        payee=household.payee_named("Doorstep Rentals").id,
        category=INCOME,
        memo="Rent collected",
    )
    if UPKEEP in household.categories:
        assign(world, UPKEEP, amount + household.assigned.get(envelope_id(world.month, UPKEEP), 0))
