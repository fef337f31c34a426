"""The command line: a screen's code, or a company followed by the code of one of its pages."""

from typing import NamedTuple

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ..visit import Notice, go_back, world

pages = Blueprint("command_line", __name__)


class Screen(NamedTuple):
    key: str
    label: str
    endpoint: str
    icon: str = ""


SCREENS = {
    "MON": Screen("monitor", "Monitor", "monitor.index", "home"),
    "EQS": Screen("screener", "Screener", "screener.index", "filter"),
    "UST": Screen("bonds", "Treasuries", "instruments.bonds", "bars"),
    "PORT": Screen("positions", "Positions", "account.positions", "wallet"),
    "LOTS": Screen("lots", "Tax Lots", "account.lots", "list"),
    "GAIN": Screen("gains", "Realized Gains", "account.gains", "flag"),
    "ORD": Screen("orders", "Orders", "orders.index", "swap"),
    "ACT": Screen("activity", "Activity", "account.activity", "calendar"),
    "ALRT": Screen("alerts", "Price Alerts", "monitor.alerts", "bell"),
    "CALC": Screen("calculator", "Calculator", "instruments.calculator", "calculator"),
}
STOCK_PAGES = {
    "GP": Screen("chart", "Chart", "stocks.chart"),
    "FA": Screen("financials", "Financials", "stocks.financials"),
    "RAT": Screen("ratios", "Ratios", "stocks.ratios"),
    "RV": Screen("peers", "Peers", "stocks.peers"),
    "HP": Screen("history", "Prices", "stocks.history"),
    "DVD": Screen("dividends", "Dividends", "stocks.dividends"),
    "OMON": Screen("options", "Options", "instruments.options"),
}
UNPRICED = ("FA", "RAT", "RV")
"""The pages that an imported company has."""


@pages.get("/go")
def go() -> ResponseReturnValue:
    words = request.args.get("line", "").upper().split()
    if len(words) == 1 and words[0] in SCREENS:
        return redirect(url_for(f"brokerage.{SCREENS[words[0]].endpoint}"))
    code = words.pop() if words and words[-1] in STOCK_PAGES else "GP"
    wanted = " ".join(words)
    listings = dict.fromkeys([*world().coverage().listings, *world().market.listings])
    found = [one for one in listings if one.symbol == wanted] or [
        one for one in listings if wanted and wanted in one.name.upper()
    ]
    if len(found) == 1:
        code = "FA" if found[0].symbol in world().filers and code not in UNPRICED else code
        return redirect(url_for(f"brokerage.{STOCK_PAGES[code].endpoint}", symbol=found[0].symbol))
    if found:
        problem = f"{wanted} could be {', '.join(one.symbol for one in found[:6])}."
    else:
        problem = f"Type a symbol or a name, then one of {', '.join(STOCK_PAGES)}."
    return go_back(
        Notice("error", problem), None if request.referrer else url_for("brokerage.monitor.index")
    )
