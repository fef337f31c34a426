"""The goals in the budgeting app. A `source` or a `target` is `checking` or `savings`."""

from collections.abc import Callable

from ....engines import AllocateBudget, EditBill, EditCategory, EditGoal, Money, PayBill, World
from ....engines.refusals import find
from ....engines.requests import Command
from ...checks import Achieved, By, Paid, Transferred
from ...composing import Given, Goal, Lookup, Records, read
from ...solving import Operator
from .routines import confirm, send
from .values import CASH_ACCOUNTS, balance, bills, categories, debts, savings_goals


def pay(debt: Given[str], amount: Given[Money], source: str = "checking") -> Goal:
    """Pays an amount toward a debt."""
    account = find(CASH_ACCOUNTS, source, "source")

    async def do(ui: Operator) -> None:
        _, sent = await read(ui, debt), await read(ui, amount)
        row = await debts.row(ui, debt)
        await ui.click(row.control("pay"), say=f"{row.name} is to get {sent} from {account}.")
        await ui.choose("payment.source", account)
        await ui.fill("payment.amount", sent)
        await confirm(ui, "payment")

    return Goal(
        lambda look: [Paid(look(debt), look(amount), source=source)],
        do,
        lambda say: f"pay {say(amount)} from {account} to {say(debt, debts.named)}",
    )


def transfer(amount: Given[Money], source: str, target: str) -> Goal:
    """Moves an amount between checking and savings."""
    giver, taker = (find(CASH_ACCOUNTS, account, "account") for account in (source, target))

    async def do(ui: Operator) -> None:
        await send(ui, await read(ui, amount), giver, taker)

    return Goal(
        lambda look: [Transferred(target, look(amount), source=source)],
        do,
        lambda say: f"transfer {say(amount)} from {giver} to {taker}",
    )


def sweep(keep: Given[Money]) -> Goal:
    """Moves all but an amount from checking to savings."""
    moving = transfer(balance("checking") - keep, "checking", "savings")
    return Goal(
        moving.checks,
        moving.do,
        lambda say: (
            f"move all but {say(keep)} of checking, with uncleared items counted, to savings"
        ),
        keeps=lambda world: world.ledger.balance("checking"),
    )


def save(goal: Given[str], amount: Given[Money], source: str = "checking") -> Goal:
    """Adds an amount to a savings goal."""
    account = find(CASH_ACCOUNTS, source, "source")

    async def do(ui: Operator) -> None:
        _, sent = await read(ui, goal), await read(ui, amount)
        row = await savings_goals.row(ui, goal)
        await ui.click(row.control("contribute"), say=f"{row.name} is to get {sent}.")
        await ui.choose("transfer.source", account)
        await ui.fill("transfer.amount", sent)
        await confirm(ui, "transfer")

    return Goal(
        lambda look: [Transferred(look(goal), look(amount), source=source)],
        do,
        lambda say: f"add {say(amount)} from {account} to {say(goal, savings_goals.named)}",
    )


def pay_bill(bill: Given[str]) -> Goal:
    """Pays a bill's next instalment, from its usual account."""

    async def do(ui: Operator) -> None:
        row = await bills.row(ui, bill)
        await ui.click(row.control("pay"), say=f"{row.name} is to be paid {row['amount']}.")
        await confirm(ui, "billpay")

    return Goal(
        lambda look: [Achieved(PayBill(bill=look(bill)))],
        do,
        lambda say: f"pay the next instalment of {say(bill, bills.named)} from its usual account",
    )


def _edit(
    records: Records, record: Given[str], column: str, amount: Given[Money],
    command: Callable[[str, Money], Command], form: str = "",
) -> Goal:  # fmt: skip
    """Sets one figure of a record: in its cell, or in the dialog `form`."""
    what = records.columns[column].words

    async def do(ui: Operator) -> None:
        _, new = await read(ui, record), await read(ui, amount)
        row = await records.row(ui, record)
        ui.note(f"For {row.name}, the {what} is to be {new}.")
        if form:
            await ui.click(row.control("edit"))
        await ui.fill(f"{form}.{column}" if form else row.control(column), f"{new.plain}\n")

    return Goal(
        lambda look: [Achieved(command(look(record), look(amount)))],
        do,
        lambda say: f"set the {what} of {say(record, records.named)} to {say(amount)}",
    )


def set_plan(category: Given[str], amount: Given[Money]) -> Goal:
    return _edit(
        categories, category, "plan", amount, lambda c, x: EditCategory(category=c, plan=x)
    )


def assign(category: Given[str], amount: Given[Money]) -> Goal:
    return _edit(
        categories, category, "assigned", amount, lambda c, x: AllocateBudget(category=c, amount=x)
    )


def set_bill(bill: Given[str], amount: Given[Money]) -> Goal:
    return _edit(bills, bill, "amount", amount, lambda b, x: EditBill(bill=b, amount=x), "bill")


def set_target(goal: Given[str], amount: Given[Money]) -> Goal:
    return _edit(
        savings_goals, goal, "target", amount, lambda g, x: EditGoal(goal=g, target=x), "goal"
    )


def paid_today(world: World, bill: str) -> By:
    """Returns the check of `pay_bill(bill).today()`, for a task that is not composed."""
    return By(world.today, pay_bill(bill).expect(Lookup(world))[0])
