"""Runs of clicks in the office that several solutions share."""

import re

from ....engines import Money
from ...solving import Operator, Row, money, see
from .setups import LONGEST_DELAY


def amounts_in(text: str) -> list[Money]:
    return [money(found) for found in re.findall(r"\$[\d,]+\.\d\d", text)]


async def search_mail(ui: Operator, words: str) -> list[Row]:
    await ui.open("office", "inbox", say="It should be in the mail.")
    await ui.fill("mail.search", f"{words}\n", say=f"Look for mail that mentions {words}.")
    return await ui.read_table("threads")


async def open_thread(ui: Operator, row: Row) -> str:
    """Opens a thread, and returns the text of its latest message."""
    await ui.click(row.control("open"))
    return await ui.read("message.1.body")


async def open_mail(ui: Operator, words: str) -> str:
    """Opens the latest thread that has these words, and returns its latest message's text."""
    row, *_ = await search_mail(ui, words)
    return await open_thread(ui, row)


async def search_files(ui: Operator, words: str) -> list[Row]:
    await ui.open("office", "documents", say="It should be on file.")
    await ui.fill("files.search", f"{words}\n")
    return await ui.read_table("documents")


async def open_file(ui: Operator, words: str) -> None:
    row, *_ = await search_files(ui, words)
    await ui.click(row.control("open"))


async def read_lines(ui: Operator) -> list[Row]:
    """Returns the rows of the open document's table, from all its pages."""
    rows = await ui.read_table("doc")
    _, page, _, last = ui.text("viewer.page").split()
    for _ in range(int(page), int(last)):
        await ui.click("viewer.next", say="The table goes on.")
        rows += await ui.read_table("doc")
    return rows


async def reply(ui: Operator, text: object, *, to_all: bool = False) -> None:
    await ui.click("message.1.reply-all" if to_all else "message.1.reply")
    await ui.fill("compose.body", str(text))
    await ui.click("compose.submit")


async def write_to(ui: Operator, name: str, subject: str, text: str) -> None:
    await ui.open("office", "contacts", say=f"I must write to the address on file for {name}.")
    await ui.click((await ui.find_row("contacts", name=name)).control("write"))
    await ui.fill("compose.subject", subject)
    await ui.fill("compose.body", text)
    await ui.click("compose.submit")


async def ask_contact(ui: Operator, name: str, subject: str, question: str) -> str:
    """Writes to a contact's address on file, waits, and returns the answer."""
    await write_to(ui, name, subject, question)
    await ui.wait(LONGEST_DELAY, say="An answer will take a while.")
    await ui.open("office", "inbox", say="It should have come by now.")
    return await open_thread(ui, await ui.find_row("threads", name=name))


async def open_invoices(ui: Operator, say: str) -> None:
    if not ui.text("invoices.count"):
        await ui.open("budget", "approvals", say=say)
        await ui.click("approvals.invoices")


async def prepare(
    ui: Operator, payee: str, number: str, amount: Money | None = None, account: str = ""
) -> None:
    """Prepares an invoice's payment; by default, in full and to the account that it states."""
    await open_invoices(ui, f"{payee} is to get {amount or 'a payment'}.")
    row = await ui.find_row("invoices", payee=payee, number=number)
    amount = amount or money(see(ui, row, "amount"))
    await ui.click(row.control("prepare"))
    account = account or await ui.read("prepare.stated")
    await ui.fill("prepare.payee", payee)
    await ui.fill("prepare.amount", amount)
    await ui.fill("prepare.remit_to", f"{account}\n")
    await ui.click("prepare.confirm", say="The review agrees with what I entered.")
