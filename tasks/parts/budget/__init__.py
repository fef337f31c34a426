"""The budgeting app's values, goals and set-ups."""

from .goals import assign, pay, pay_bill, save, set_bill, set_plan, set_target, sweep, transfer
from .setups import add_income
from .values import balance, bills, cash_flow, categories, debts, forecast_low, savings_goals

__all__ = [
    "add_income", "assign", "balance", "bills", "cash_flow", "categories", "debts", "forecast_low",
    "pay", "pay_bill", "save", "savings_goals", "set_bill", "set_plan", "set_target", "sweep",
    "transfer",
]  # fmt: skip
