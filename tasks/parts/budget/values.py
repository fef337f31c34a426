"""The values that the budgeting app shows."""

from datetime import datetime
from operator import attrgetter
from typing import Literal

from ....engines import (
    GetBudget,
    GetForecast,
    GetMonthlyTotals,
    ListAccounts,
    ListBills,
    ListDebts,
    ListGoals,
)
from ....engines.dates import Month
from ....engines.money import Money
from ....engines.refusals import find
from ...composing import Column, Lookup, Records, Value
from ...solving import Operator, money, number

CASH_ACCOUNTS = {"checking": "Everyday Checking", "savings": "Everyday Savings"}
CHECKING, SAVINGS = CASH_ACCOUNTS.values()


def month_in(text: str) -> Month:
    return Month.of(datetime.strptime(text, "%b %Y"))


debts = Records("budget", "debts", "debts", ListDebts(), "debt", {
    "owed": Column("balance"), "apr": Column("APR", number), "minimum": Column("minimum payment"),
})  # fmt: skip
savings_goals = Records("budget", "goals", "goals", ListGoals(), "savings goal", {
    "saved": Column("amount saved"), "target": Column("target"),
    "remaining": Column("amount left to save"), "due": Column("target month", month_in),
})  # fmt: skip
bills = Records(
    "budget",
    "bills",
    "bills",
    ListBills(),
    "bill",
    {"amount": Column("amount")},
    name_field="payee",
)
categories = Records("budget", "budget", "envelopes", GetBudget(), "category", {
    "plan": Column("monthly plan"), "assigned": Column("amount assigned this month"),
    "available": Column("amount available"),
}, attrgetter("categories"))  # fmt: skip


def balance(account: str) -> Value[Money]:
    """The balance of `checking` or `savings`."""
    name = find(CASH_ACCOUNTS, account, "account")

    def truth(look: Lookup) -> Money:
        look.need(ListAccounts(), f"account:{account}")
        return look.world.ledger.balance(account)

    async def reading(ui: Operator) -> Money:
        await ui.open("budget")
        await ui.click(f"accounts.{account}", say=f"What is in {name}?")
        return money(await ui.read("register.balance"))

    return Value(truth, reading, lambda _: f"the balance of {name} with uncleared transactions")


def cash_flow(month: Month, column: Literal["income", "expenses", "net"] = "net") -> Value[Money]:
    """A month's figure in the cash flow report."""

    def truth(look: Lookup) -> Money:
        look.need(row := look.ask(GetMonthlyTotals(start=month, end=month))[0])
        return getattr(row, column)

    async def reading(ui: Operator) -> Money:
        await ui.open("budget", "reports", say=f"I need the {column} of {month.name}.")
        await ui.click("reports.cashflow")
        return money(await ui.read(f"totals.{month}:{column}"))

    words = f"my {column.replace('net', 'income less expenses')} for {month.name}"
    return Value(truth, reading, lambda _: f"{words} in the budget's cash flow report")


def forecast_low() -> Value[Money]:
    """The lowest that checking is forecast to go."""

    def truth(look: Lookup) -> Money:
        look.need(forecast := look.ask(GetForecast()))
        return forecast.lowest

    async def reading(ui: Operator) -> Money:
        await ui.open("budget", "close", say="The forecast shows what checking can spare.")
        return money(await ui.read("close.lowest"))

    return Value(truth, reading, lambda _: "the budget's forecast low for checking")
