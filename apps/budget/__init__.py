"""The budgeting app, with one module for each group of pages."""

from typing import Any

from flask import Blueprint

from ...engines import ListAccounts
from ...engines.apps.budget import ENGINE
from ..registry import register_app
from ..visit import world
from . import (
    approvals,
    bills,
    choices,
    closing,
    dashboard,
    debts,
    envelopes,
    goals,
    payees,
    register,
    reports,
    transactions,
    transfers,
)

blueprint = Blueprint("budget", __name__, template_folder="templates")

for _module in (
    approvals, bills, closing, dashboard, debts, envelopes, goals, payees, register, reports,
    transactions, transfers,
):  # fmt: skip
    blueprint.register_blueprint(_module.pages)


@blueprint.context_processor
def shell() -> dict[str, Any]:
    return {"accounts": world().ask(ListAccounts()), "choices": choices}


APP = register_app(
    ENGINE, blueprint, title=("Budget", "Money", "Budgeting", "Household"), icon="wallet"
)
