"""Set-ups that several of the office's templates share, and the queries that read them."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import Any

from ....actions.vocabulary import Wait
from ....engines import Money, Month, Profile, Query, ReadDocument, ReadMail, Rng, World
from ....engines.dates import ONE_DAY
from ....engines.household.simulation.catalog import FIRST_NAMES, LAST_NAMES
from ....engines.ledger import Entry
from ....engines.office.filing import add_contact, deliver, file
from ....engines.office.generate import letter
from ....engines.office.ledger_documents import statement
from ....engines.office.mailbox import message_fact
from ....engines.office.printing import pages_of, terms
from ....engines.office.records import Contact, Document, Message, Office
from ....engines.office.scans import Scan, scan_of
from ....engines.office.vendor_documents import invoice_copy
from ....engines.office.viewer import page_fact
from ....engines.payables.office import open_office
from ....engines.payables.records import Invoice
from ...checks import Move
from .checks import Mailed

HOME = Profile(months=4)
LONGEST_DELAY = 7200
"""The seconds within which a scripted contact answers."""


def write(
    world: World, sender: Contact, days_ago: int, subject: str, text: str, *files: Document
) -> Message:
    on = world.today - ONE_DAY * days_ago
    return deliver(world, sender, on, subject, letter(world, sender, text), files)


def stranger(like: Contact, rng: Rng) -> Contact:
    """Returns a sender with a contact's name, at an address that is nearly theirs."""
    suffix = rng.choice(("-mail", "-office", "-online", "s-inc"))
    return replace(like, address=like.address.replace(".example", f"{suffix}.example"))


def meet(world: World, rng: Rng, role: str, firm: str) -> Contact:
    """Adds a person to the contacts, who shares neither name with anyone there."""
    known = [world.household.name, *(one.name for one in world.state(Office).contacts.values())]
    taken = " ".join([*known, world.payables.bookkeeper])
    names = ([name for name in pool if name not in taken] for pool in (FIRST_NAMES, LAST_NAMES))
    return add_contact(world, " ".join(map(rng.choice, names)), role, firm)


def amend(world: World, message: Message, **fields: Any) -> Message:
    """Changes a message that has been delivered, such as to give it copies or a later time."""
    amended = world.state(Office).received[message.id] = replace(message, **fields)
    return amended


def post(
    world: World, on: date, account: str, amount: Money, payee: str, category: str, memo: str = ""
) -> Entry:
    """Posts an entry, and prints again the statements that it alters."""
    id, documents = world.household.payee_named(payee).id, world.state(Office).documents
    entry = world.ledger.post(on, account, amount, payee=id, category=category, memo=memo)
    for month in Month.of(on).through(world.month)[:-1]:
        old = statement_of(world, account, month.name)
        documents[old.id] = replace(
            statement(world, world.ledger.accounts[account], month), id=old.id
        )
    return entry


def vendor(world: World, invoice: Invoice) -> Contact:
    return add_contact(world, invoice.payee, "Vendor", invoice.payee, "accounts")


def mail_invoice(world: World, invoice: Invoice, copy: Document | None = None) -> Message:
    sender, text = vendor(world, invoice), f"Our invoice for {invoice.work.lower()} is attached."
    printed, age = file(world, copy or invoice_copy(world, invoice)), world.today - invoice.received
    return write(world, sender, age.days, f"Invoice {invoice.number}", text, printed)


def open_invoice(world: World, rng: Rng) -> Invoice:
    """Opens the payables, mails three other vendors' invoices, and returns one more."""
    by_vendor = {one.payee: one for one in open_office(world, rng)}
    aged = [one for one in by_vendor.values() if (world.today - one.received).days > 4]
    invoice = rng.choice(aged)
    for other in rng.sample([one for one in by_vendor.values() if one is not invoice], 3):
        mail_invoice(world, other)
    return invoice


def add_policy(world: World, name: str, issuer: str, **clauses: tuple[str, str]) -> Document:
    on = world.household.since.first
    return file(world, Document("", "policy", f"{name}.pdf", issuer, on, notes=terms(**clauses)))


def statement_of(world: World, account: str, month_name: str) -> Document:
    name = f"{world.ledger.accounts[account].name} {month_name}.pdf"
    return next(one for one in world.state(Office).documents.values() if one.name == name)


def file_scan(world: World, draft: Document, name: str = "") -> Document:
    return file(world, replace(draft, name=name or draft.name, scanned=True))


def transcript(world: World) -> Callable[[str], Scan]:
    """Returns the `transcript` of a task whose solution reads scans."""

    def scan_at(key: str) -> Scan:
        _, id, number = key.split(":")
        return scan_of(world.state(Office).documents[id], int(number))

    return scan_at


def reading(*records: Message | Document) -> list[Query[Any]]:
    """Returns the queries that read these messages and documents in full."""
    queries: list[Query[Any]] = []
    for one in records:
        if isinstance(one, Message):
            queries.append(ReadMail(thread=one.thread))
        else:
            queries += (
                ReadDocument(document=one.id, page=n + 1) for n in range(len(pages_of(one)))
            )
    return queries


def evidence(*records: Message | Document) -> list[Query[Any] | str]:
    """Returns the queries and the facts of these messages and documents, for `known`."""
    facts = (message_fact(r.id) if isinstance(r, Message) else page_fact(r) for r in records)
    return [*reading(*records), *facts]


def asking(world: World, question: Mailed) -> list[Move]:
    """Returns the moves that mail a question, wait for its answer, and read that."""
    thread = Message("", world.now, "", "", (), question.subject, "").thread
    return [*question.route(), Wait(action="wait", time=LONGEST_DELAY), ReadMail(thread=thread)]
