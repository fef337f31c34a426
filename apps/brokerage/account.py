"""The account's pages: positions, lots, realized gains, activity and funding."""

from typing import get_args

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from ...engines import DepositFunds, GetPortfolio, ListActivity, ListGains, ListLots, WithdrawFunds
from ...engines.brokerage.records import ActivityKind
from ..forms import EITHER, ask, dialog
from ..visit import world

pages = Blueprint("account", __name__)


@pages.get("/positions")
def positions() -> ResponseReturnValue:
    return render_template("brokerage/positions.html", portfolio=world().ask(GetPortfolio()))


@pages.get("/lots")
def lots() -> ResponseReturnValue:
    return render_template("brokerage/lots.html", lots=world().ask(ListLots()))


@pages.get("/gains")
def gains() -> ResponseReturnValue:
    form, realized = ask(ListGains, "gains")
    form.values["year"] = realized.year
    years = {
        world().today.year,
        realized.year,
        *(s.date.year for s in world().brokerage.sales.values()),
    }
    return render_template(
        "brokerage/gains.html",
        form=form,
        gains=realized,
        years=[(y, y) for y in sorted(years)[::-1]],
    )


@pages.get("/activity")
def activity() -> ResponseReturnValue:
    form, rows = ask(ListActivity, "filter")
    kinds = [(kind, kind.title()) for kind in get_args(ActivityKind)]
    return render_template("brokerage/activity.html", form=form, rows=rows, kinds=kinds)


@pages.route("/funding/<any(deposit, withdraw):way>", methods=EITHER)
def fund(way: str) -> ResponseReturnValue:
    kind = DepositFunds if way == "deposit" else WithdrawFunds
    portfolio = world().ask(GetPortfolio())
    return dialog(
        kind, "brokerage/funding.html", "funding", confirm=True, way=way, portfolio=portfolio
    )
