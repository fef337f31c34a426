"""The dashboard."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from ...engines import (
    DismissAlert,
    GetBudget,
    GetMonthlyTotals,
    GetOverview,
    GetSpending,
    ListBills,
)
from ..forms import act
from ..visit import world

pages = Blueprint("dashboard", __name__)


@pages.get("/")
def index() -> ResponseReturnValue:
    ask = world().ask
    return render_template(
        "budget/dashboard.html",
        overview=ask(GetOverview()),
        budget=ask(GetBudget()),
        totals=ask(GetMonthlyTotals()),
        spending=ask(GetSpending(start=world().month)),
        bills=ask(ListBills()),
    )


@pages.post("/alerts/<alert>/dismiss")
def dismiss(alert: str) -> ResponseReturnValue:
    return act(DismissAlert, alert=alert)
