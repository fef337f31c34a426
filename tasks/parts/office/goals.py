"""The goals that the office's templates end in: a message, or a payment request."""

from collections.abc import Mapping
from dataclasses import replace

from ....engines import ListContacts, ListInvoices, Money
from ....engines.office.records import Contact, Message, Office
from ....engines.payables.records import Charge, Invoice
from ...checks import Check
from ...composing import Given, Goal, Lookup, read
from ...solving import Operator
from ..payables.checks import Prepared
from . import routines
from .checks import FILE_FORM, Mailed, text_form

ACCEPTANCE = "I accept your quote."


def _contact(look: Lookup, name: Given[str]) -> Contact:
    wanted = look(name)
    look.need(ListContacts())
    return next(one for one in look.world.state(Office).contacts.values() if one.name == wanted)


def send_file(to: str, name: Given[str], request: Message) -> Goal:
    """Mails the document of that name to a contact, who goes by name too, as `request` asks."""

    def checks(look: Lookup) -> list[Check]:
        [file] = (
            one for one in look.world.state(Office).documents.values() if one.name == look(name)
        )
        return [Mailed(_contact(look, to), request.topic, file=file)]

    async def do(ui: Operator) -> None:
        if (wanted := await read(ui, name)) != ui.text("title"):
            await routines.open_file(ui, wanted)
        await ui.click("viewer.send", say=f"This is to go to the address on file for {to}.")
        await ui.fill("compose.to", to)
        await ui.press("tab", say="That closes the suggestions.")
        await ui.click("compose.submit")

    return Goal(checks, do, terms=[FILE_FORM])


def write_to(to: Given[str], subject: str, amount: Given[Money]) -> Goal:
    """Writes an amount to a contact, under a subject that the brief gives."""

    async def do(ui: Operator) -> None:
        name, figure = await read(ui, to), await read(ui, amount)
        await routines.write_to(ui, name, subject, str(figure))

    return Goal(
        lambda look: [Mailed(_contact(look, to), subject, look(amount))], do,
        terms=[text_form(subject=subject)],
    )  # fmt: skip


def reply_with(amount: Given[Money], mail: Message) -> Goal:
    """Answers a message with an amount, to all who were on it."""

    def checks(look: Lookup) -> list[Check]:
        to, *copies = (look.world.state(Office).contacts[a] for a in (mail.address, *mail.cc))
        return [Mailed(to, mail.topic, look(amount), copies=copies)]

    async def do(ui: Operator) -> None:
        figure = await read(ui, amount)
        row, *_ = await routines.search_mail(ui, f"{mail.name} {mail.topic}")
        await ui.click(row.control("open"), say="Now I can answer.")
        await routines.reply(ui, figure, to_all=bool(mail.cc))

    return Goal(checks, do, terms=[text_form()])


def accept(firm: Given[str], quotes: Mapping[str, Message]) -> Goal:
    """Accepts a firm's quote by reply. `quotes` has each firm's message."""

    async def do(ui: Operator) -> None:
        row, *_ = await routines.search_mail(ui, await read(ui, firm))
        await ui.click(row.control("open"), say="Now I can accept.")
        await routines.reply(ui, ACCEPTANCE)

    return Goal(
        lambda look: [Mailed(_contact(look, firm), quotes[look(firm)].topic, ACCEPTANCE)], do,
        terms=[text_form(words=ACCEPTANCE)],
    )  # fmt: skip


def prepare(invoice: Invoice, amount: Given[Money] | None = None) -> Goal:
    """Requests an invoice's payment to its own account: in full, or of an amount."""

    def checks(look: Lookup) -> list[Check]:
        owed = look(amount) or invoice.amount
        look.need(ListInvoices())
        return [Prepared(replace(invoice, charges=(Charge("Owed", owed),)))]

    async def do(ui: Operator) -> None:
        await routines.prepare(ui, invoice.payee, invoice.number, await read(ui, amount))

    return Goal(checks, do)
