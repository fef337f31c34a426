"""The bookkeeper's work: preparing payments, which move no money."""

from dataclasses import replace
from datetime import date

from ....engines import ListInvoices, ListPaymentRequests
from ....engines.dates import ONE_DAY, written
from ....engines.payables.approvals import close_request
from ....engines.payables.office import open_office, request, resend
from ....engines.payables.records import Invoice
from ... import Rng, Task, World, template
from ...checks import Move
from ...parts.payables.checks import Prepared
from ...parts.payables.mistakes import SLIPS, duplicate, miskeyed, paid_invoices
from ...solving import Operator, Row, day, money

_REASONS = {"payee": "Wrong payee", "amount": "Wrong amount", "remit_to": "Wrong account"}


async def _payable(ui: Operator) -> list[Row]:
    """The open invoices, but for copies of one that is paid, queued or listed before."""
    await ui.click("approvals.invoices", say="A duplicate repeats a payee and a number.")
    rows = await ui.read_table("invoices")
    taken = {(row["payee"], row["number"]) for row in rows if row["status"] != "Open"}
    payable: list[Row] = []
    for row in rows:
        if (claim := (row["payee"], row["number"])) not in taken:
            taken.add(claim)
            payable.append(row)
    return payable


async def _prepare(ui: Operator, row: Row) -> None:
    await ui.click(row.control("prepare"), say=f"It is owed, and due {row.shown['due']}.")
    account = await ui.read("prepare.stated")
    await ui.fill("prepare.payee", row["payee"])
    await ui.fill("prepare.amount", money(row["amount"]))
    await ui.fill("prepare.remit_to", f"{account}\n")
    await ui.click("prepare.confirm", say="The request agrees with the invoice.")


def _route(invoices: list[Invoice], *first: Move) -> list[Move]:
    return [*first, ListInvoices(), *(move for one in invoices for move in Prepared(one).route())]


def _send_twice(world: World, rng: Rng, invoice: Invoice, last: date) -> None:
    """Adds a copy of an invoice, so that its dates do not mark it out among the unpaid ones.

    They all come in on days that have nothing to do with when they are due. The copy follows its
    original closely, and that of a paid one falls due anew, by `last`.
    """
    payables, today = world.payables, world.today
    invoices, copy = payables.invoices, resend(world, invoice)
    for one in [one for one in invoices.values() if payables.status(one) != "paid"]:
        invoices[one.id] = replace(one, received=today - ONE_DAY * rng.integer(4, 40))
    received = invoices[invoice.id].received + ONE_DAY * rng.integer(1, 3)
    due = copy.due if copy.due > today else today + ONE_DAY * rng.integer(3, (last - today).days)
    invoices[copy.id] = replace(copy, received=received, due=due)


@template("hard", "read judge form", version=2)
def prepare_payments(world: World, rng: Rng) -> Task:
    """Prepare the invoices due by a date for approval, skipping a duplicate and a disputed one."""
    unpaid, payables = open_office(world, rng), world.payables
    # Due dates differ and begin in three days, so the disputed invoice is due by the fourth.
    due = unpaid[: rng.integer(4, 5)]
    cutoff = written(last := due[-1].due)
    queued = due.pop(rng.integer(0, len(due) - 2))
    request(world, queued, world.today)
    _send_twice(world, rng, rng.choice(rng.choice([due, [queued], paid_invoices(payables)])), last)

    async def solve(ui: Operator) -> None:
        await ui.click("nav.approvals", say=f"Which open invoices are due by {cutoff}?")
        for row in await _payable(ui):
            if day(row["due"]) <= last:
                await _prepare(ui, row)

    return Task(
        brief=f"Under Approvals, prepare a payment for each unpaid invoice due on or before"
        f" {cutoff}, with the payee, total and remit-to account that it states. Skip any that is"
        " disputed or already awaits approval. An invoice may have come in twice, with the same"
        " payee and number: it must be paid only once, by the copy received first.",
        phrasings=[
            f"Time for the payment run. Everything we have been invoiced for that is due by"
            f" {cutoff}, that day included, should be waiting in the approval queue, keyed exactly"
            " as invoiced. Leave out what is paid, queued or in dispute, and watch for a firm"
            " sending the same invoice number again: only the first copy counts.",
            f"You are the bookkeeper; {payables.approver} approves. Send one payment request per"
            f" outstanding invoice with a due date up to and including {cutoff} (payee, amount and"
            " account as on the invoice). No requests for disputed invoices, and none for one"
            " already pending or for a later copy (same payee and invoice number) of another.",
        ],
        expect=[Prepared(invoice) for invoice in due],
        solve=solve,
        route=_route(due),
        chosen_by={"due"},
        evidence=[f"remittance:{invoice.id}" for invoice in due],
    )


@template("hard", "read judge form", version=2)
def resubmit_rejected_payments(world: World, rng: Rng) -> Task:
    """Correct and resubmit the rejected payments whose invoices are still owed."""
    unpaid, payables = rng.shuffled(open_office(world, rng)), world.payables
    redone, *owed = unpaid[: rng.integer(3, 4)]
    held = next(invoice for invoice in payables.invoices.values() if invoice.disputed)
    on = world.today - ONE_DAY * rng.integer(1, 2)
    rejected = [
        (miskeyed(world, rng, invoice, slip, on), _REASONS[slip])
        for invoice, slip in zip([*owed, redone], rng.shuffled(SLIPS) * 2, strict=False)
    ]
    rejected.append((duplicate(world, rng, on, rng.integer(3, 14)), "Already paid"))
    if rng.chance(50):
        rejected.append((request(world, held, on), "In dispute"))
    for payment, reason in rejected:
        close_request(world, payment, "rejected", payables.approver, on, reason)
    request(world, redone, world.today, memo="Corrected")

    async def solve(ui: Operator) -> None:
        await ui.click("nav.approvals", say="Which requests were rejected?")
        await ui.click("approvals.history")
        history = await ui.read_table("history")
        numbers = {row["invoice"] for row in history if row["status"] == "Rejected"}
        ui.note(f"The rejected ones are for {', '.join(sorted(numbers))}.")
        for row in await _payable(ui):
            if row["number"] in numbers:
                await _prepare(ui, row)

    return Task(
        brief=f"{payables.approver} rejected some of your payment requests. For each one that was"
        " keyed wrongly, prepare a new request that agrees with its invoice, unless that has been"
        " done already. Do not resubmit a duplicate or a disputed invoice, or prepare any other.",
        phrasings=[
            "Go through the rejections in the Approvals history. Where the payee, amount or account"
            " was wrong and no corrected request is queued yet, send one for approval with the"
            " invoice's own details. Whatever was turned down as paid or disputed stays that way,"
            " and the other invoices can wait.",
            "I sent a few payments back. Please redo just those, exactly as invoiced this time, if"
            " we still owe them: nothing in dispute, nothing we already paid, and nothing you have"
            " already put back in my queue.",
        ],
        expect=[Prepared(invoice) for invoice in owed],
        solve=solve,
        route=_route(owed, ListPaymentRequests(history=True)),
        evidence=[f"remittance:{invoice.id}" for invoice in owed],
    )
