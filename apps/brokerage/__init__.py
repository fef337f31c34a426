"""The brokerage terminal, with one module for each group of pages."""

from typing import Any

from flask import Blueprint

from ...engines.apps.brokerage import ENGINE
from ..forms import Form
from ..registry import register_app
from ..visit import world
from . import account, command_line, instruments, monitor, orders, screener, stocks

blueprint = Blueprint("brokerage", __name__, template_folder="templates", static_folder="static")

for _module in (account, command_line, instruments, monitor, orders, screener, stocks):
    blueprint.register_blueprint(_module.pages)


@blueprint.context_processor
def shell() -> dict[str, Any]:
    companies = [(listing.symbol, listing.name) for listing in world().coverage().listings]
    return {
        "command": Form("command", {}),
        "companies": companies,
        "screens": command_line.SCREENS,
        "stock_pages": command_line.STOCK_PAGES,
    }


APP = register_app(
    ENGINE,
    blueprint,
    title=("Terminal", "Trading", "Brokerage", "Investing"),
    icon="candles",
    assets=("terminal.css", "candles.js"),
)
