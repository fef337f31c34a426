"""The goals that the office's templates end in: a message, or a payment request."""

from collections.abc import Sequence
from dataclasses import replace

from ....engines import ListContacts, ListInvoices, Money
from ....engines.office.records import Contact, Office
from ....engines.payables.records import Charge, Invoice
from ...checks import Check
from ...composing import Given, Goal, Lookup, read
from ...solving import Operator
from ..payables.checks import Prepared
from . import routines
from .checks import ACCEPTANCE, AMOUNT_ALONE, Mailed


def _contact(look: Lookup, name: Given[str]) -> Contact:
    wanted = look(name)
    look.need(ListContacts())
    return next(one for one in look.world.state(Office).contacts.values() if one.name == wanted)


def send_file(to: str, name: Given[str]) -> Goal:
    """Mails the document of that name to a contact, who goes by name too."""

    def checks(look: Lookup) -> list[Check]:
        [file] = (
            one for one in look.world.state(Office).documents.values() if one.name == look(name)
        )
        return [Mailed(_contact(look, to), [file])]

    async def do(ui: Operator) -> None:
        if (wanted := await read(ui, name)) != ui.text("title"):
            await routines.open_file(ui, wanted)
        await ui.click("viewer.send", say=f"This is to go to the address on file for {to}.")
        await ui.fill("compose.to", to)
        await ui.press("tab", say="That closes the suggestions.")
        await ui.click("compose.submit")

    return Goal(checks, do)


def write_to(to: Given[str], subject: str, amount: Given[Money] | None = None) -> Goal:
    """Writes to a contact with an amount, or without one to accept their offer."""

    def checks(look: Lookup) -> list[Check]:
        return [Mailed(_contact(look, to), amount=look(amount), accepts=amount is None)]

    async def do(ui: Operator) -> None:
        name, figure = await read(ui, to), await read(ui, amount)
        await routines.write_to(ui, name, subject, str(figure or ACCEPTANCE))

    words = f'The body must be just these words: "{ACCEPTANCE}"'
    return Goal(checks, do, terms=[words if amount is None else AMOUNT_ALONE])


def reply_with(
    amount: Given[Money], to: Contact, about: str, copies: Sequence[Contact] = ()
) -> Goal:
    """Answers a contact's message, which has the words `about`, with an amount."""

    async def do(ui: Operator) -> None:
        figure = await read(ui, amount)
        row, *_ = await routines.search_mail(ui, f"{to.name} {about}")
        await ui.click(row.control("open"), say="Now I can answer.")
        await routines.reply(ui, figure, to_all=bool(copies))

    return Goal(
        lambda look: [Mailed(to, amount=look(amount), copies=copies)], do, terms=[AMOUNT_ALONE]
    )


def prepare(invoice: Invoice, amount: Given[Money] | None = None) -> Goal:
    """Requests an invoice's payment to its own account: in full, or of an amount."""

    def checks(look: Lookup) -> list[Check]:
        owed = look(amount) or invoice.amount
        look.need(ListInvoices())
        return [Prepared(replace(invoice, charges=(Charge("Owed", owed),)))]

    async def do(ui: Operator) -> None:
        await routines.prepare(ui, invoice.payee, invoice.number, await read(ui, amount))

    return Goal(checks, do)
