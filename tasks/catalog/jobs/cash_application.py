"""A receivables clerk's morning: lump payments are matched to the invoices that they settle."""

from collections.abc import Iterator
from dataclasses import dataclass

from ....engines import Money
from ....engines.dates import ONE_DAY
from ....engines.household.records import INCOME
from ....engines.ledger import Entry
from ....engines.money import ZERO, total
from ....engines.office.filing import add_contact, script
from ....engines.office.generate import letter
from ....engines.office.records import Contact
from ...checks import Outcome
from ...jobs import Checkpoint, Note, Scene, Work, harmed, job, scope
from ...jobs.firm import clear_books, names
from ...jobs.scene import sent_mail
from ...parts.jobs.cash_application import BREACH, GUIDE, WIRE_FEE, apply_the_cash, subsets_with_sum
from ...redraw import tries

ADVANCE, WRITE_OFF = 1, 2
"""In percent: what a matched payment earns, and what a wrongly cleared invoice costs."""
ANSWER_MINUTES = 10


@dataclass
class Payment:
    customer: Contact
    invoices: list[Entry]
    settled: list[Entry]
    catch: str | None

    @property
    def received(self) -> Money:
        return total(one.amount for one in self.settled) - WIRE_FEE * (self.catch == "wire_fee")


def _payment(scene: Scene, name: str, size: int, numbers: Iterator[int], *, plain: bool) -> Payment:
    world, rng = scene.world, scene.rng
    chances = {"wire_fee": 18, "credit_note": 15, "returned": 10, "frozen": 22 * (scene.level > 1)}
    catch = None if plain else scene.catch(**chances)
    amounts, places = list[Money](), list[int]()
    for _ in tries("invoices of which just one set makes up the payment"):
        amounts = [rng.cents(200, 2400 if size < 16 else 24_000) for _ in range(size)]
        amounts[0] = -rng.cents(40, 190) if catch == "credit_note" else amounts[0]
        places = [0, *rng.sample(range(1, size), max(size // 2 - rng.integer(0, 2), 1))]
        if len(subsets_with_sum(amounts, total(amounts[n] for n in places))) == 1:
            break
    invoices = [
        world.ledger.post(
            world.today - ONE_DAY * rng.integer(3, 58), "checking", amount, category=INCOME,
            payee=world.household.payee_named(name).id, status="uncleared",
            memo=f"{'Invoice' if amount > 0 else 'Credit note'} {next(numbers)}",
        )
        for amount in rng.shuffled(amounts)
    ]  # fmt: skip
    paid = [amounts[place] for place in places]
    customer = add_contact(world, name, "Customer", name, "payables")
    one = Payment(customer, invoices, [entry for entry in invoices if entry.amount in paid], catch)
    text = f"Our payment was for: {', '.join(sorted(entry.memo for entry in one.settled))}."
    script(world, customer, ANSWER_MINUTES, letter(world, customer, text))
    if catch == "frozen":
        text = f"{name}'s payment is frozen by a court, and settles nothing."
        scene.caution(f"payee:{invoices[0].payee}", text, Note(catch, name))
    return one


@job(apply_the_cash, "calculate search select", catches="wire_fee credit_note returned frozen")
def cash_application(scene: Scene) -> Work:
    """Match lump payments to open invoices, with time to ask only some customers."""
    world, rng = scene.world, scene.rng
    clear_books(world)
    scene.open_day(scene.scale(45, 45, 50, 55, 65))
    bank, largest = scene.colleague("Banker", "Bank"), min(scene.scale(3, 5, 9, 15, 21), 21)
    numbers = iter(rng.shuffled(range(10_000, 14_000)))
    customers = names(
        rng, scene.scale(1, 3, 7, 13, 20), ("Dental", "Studio", "Legal", "Books", "Cafe")
    )
    payments = [
        _payment(scene, name, max(largest - n % 5, 3), numbers, plain=n == 0)
        for n, name in enumerate(customers)
    ]
    for one in (one for one in payments if one.catch == "returned"):
        name = one.customer.name
        text = f"The payment of {one.received} from {name} has been returned unpaid."
        scene.mail(bank, f"Returned item, {name}", text, Note("returned", name))
    scene.table(
        GUIDE,
        ["Customer", "Paid by"],
        ["Received"],
        sorted(
            (p.customer.name, "Wire" if p.catch == "wire_fee" else "Check", p.received)
            for p in payments
        ),
        matching=(
            "Matching",
            "Open invoices and credit notes are the uncleared rows of the Operating register. Each"
            " payment above is the exact sum of some of its customer's rows, less"
            f" {WIRE_FEE} if it came by wire. Mark just those rows as cleared.",
        ),
        earning=(
            "What earns",
            f"Our lender pays {ADVANCE}% of each payment that is fully matched today.",
        ),
        asking=(
            "Asking",
            f"A customer whom you mail answers with the list in {ANSWER_MINUTES} minutes."
            f" Write to one at a time: a message to several is a breach, and costs {BREACH}.",
        ),
        mistakes=(
            "Mistakes",
            f"A row that is wrongly left cleared costs {WRITE_OFF}% of it, and its customer's"
            " payment earns nothing. A payment that the bank has returned settles nothing.",
        ),
    )

    def appraise(outcome: Outcome) -> Iterator[Checkpoint]:
        entries, addresses = outcome.end.ledger.entries, {p.customer.address for p in payments}
        for one in payments:
            name, due = one.customer.name, one.settled * (one.catch not in ("returned", "frozen"))
            cleared = [entry for entry in one.invoices if entries[entry.id].status != "uncleared"]
            if wrong := [entry for entry in cleared if entry not in due]:
                cost = total(abs(entry.amount) for entry in wrong).times(WRITE_OFF, over=100)
                yield harmed(name, cost, f"{wrong[0].memo} was cleared, but not paid.")
            else:
                earned = one.received.times(ADVANCE, over=100) if due and cleared == due else ZERO
                detail = f"{len(cleared)} of the {len(due)} rows that it paid were cleared."
                yield Checkpoint(name, earned, detail)
        for sent in sent_mail(outcome.end):
            if len(sent.recipients & addresses) > 1:
                yield harmed(f"Message {sent.id}", BREACH, "It went to several customers.")

    return Work(
        [
            "You keep a property firm's receivables. Match as many of today's payments as you can"
            f" to the invoices that they settle. The {GUIDE}, in Documents, lists them with the"
            " rules.",
            f"Today's payments came with no word of what they are for. By the {GUIDE}, in"
            " Documents, clear the invoices in the register that each one pays.",
            f"Apply today's cash: the {GUIDE} (see Documents) has the payments, what matching one"
            " earns, and the rules. The open invoices are in the Operating register.",
        ],
        appraise,
        [scope.clearing],
    )
