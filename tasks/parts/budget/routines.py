"""Runs of clicks in the budgeting app that several solutions share."""

from ....engines import Money
from ....engines.dates import numeric_date
from ....engines.ledger import Entry
from ...solving import Operator, Row


async def confirm(ui: Operator, form: str) -> None:
    await ui.click(f"{form}.submit")
    await ui.click(f"{form}.confirm", say="The review agrees with what I entered.")


async def send(ui: Operator, amount: Money, giver: str, taker: str) -> None:
    """Transfers an amount between two cash accounts, which go by their names."""
    await ui.open("budget", "transfers", say=f"{amount} is to go from {giver} to {taker}.")
    await ui.click("transfers.add")
    await ui.choose("transfer.source", giver)
    await ui.choose("transfer.target", taker)
    await ui.fill("transfer.amount", amount)
    await confirm(ui, "transfer")


async def search(ui: Operator, words: str) -> None:
    await ui.open("budget")
    await ui.click("nav.transactions", say=f"Look for {words} in every account.")
    await ui.fill("filter.search", f"{words}\n")


async def find_purchase(ui: Operator, payee: str, entry: Entry) -> Row:
    """Returns the row of a purchase whose payee, date and amount the brief gives."""
    await search(ui, payee)
    row = await ui.find_row("register", date=numeric_date(entry.date), amount=entry.amount)
    ui.note(f"Here is the one of {row.shown['date']}, for {row['amount']}.")
    return row


async def close_month(ui: Operator) -> None:
    await ui.open("budget", "close")
    await ui.click("close.month", say="There is nothing more to do this month.")
    await ui.click("closing.submit")
