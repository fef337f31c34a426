"""The filings viewer, with one module for each group of pages."""

from typing import Any

from flask import Blueprint

from ...engines import FindFilers
from ...engines.apps.filings import ENGINE
from ...engines.filings.generator.events import ITEMS
from ..forms import Form
from ..registry import register_app
from ..visit import world
from . import figures, index, memos, reader, worksheet

blueprint = Blueprint("filings", __name__, template_folder="templates", static_folder="static")

for _module in (figures, index, memos, reader, worksheet):
    blueprint.register_blueprint(_module.pages)


@blueprint.context_processor
def shell() -> dict[str, Any]:
    filers = world().ask(FindFilers())
    return {
        "lookup": Form("lookup", {}),
        "filers": [(one.symbol or str(one.cik), one.name) for one in filers],
        "sectors": sorted({(one.sector.name,) * 2 for one in world().market.listings}),
        "items": [(number, f"{number} {title}") for number, title in ITEMS.items()],
    }


APP = register_app(
    ENGINE,
    blueprint,
    title=("Filings", "Filings", "Company Filings", "Disclosures"),
    icon="page",
    assets=("filings.css", "reader.js"),
)
