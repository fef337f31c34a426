"""The index pages: the announcements feed, company look-up, a company's filings, and search."""

import re
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ...engines import FindFilers, GetQuote, ListFilings, SearchFilings
from ...engines.filings.reading import filer_row
from ...engines.filings.search import MARKS, first_day
from ...engines.requests import end_fact
from ..forms import ask, work_out
from ..visit import world

pages = Blueprint("index", __name__)


def render_company(template: str, company: str, **context: Any) -> str:
    """Renders a page under the company's details and tabs."""
    filer = filer_row(world(), company)
    traded = filer.symbol not in world().filers and filer.symbol
    quote = world().ask(GetQuote(symbol=traded)) if traded else None
    return render_template(f"filings/{template}.html", filer=filer, quote=quote, **context)


def _listing(**fixed: str) -> dict[str, Any]:
    """Returns the filter, the filings that pass it, and the fact at their end."""
    form, found = ask(ListFilings, "filter", **fixed)
    end = None
    if not form.errors:
        asked, context = form.values | fixed, {"today": world().today}
        end = end_fact(ListFilings.model_validate(asked, context=context))
    return {"form": form, "found": found, "end": end}


@pages.get("/")
def feed() -> str:
    return render_template("filings/feed.html", **_listing())


@pages.get("/companies")
def companies() -> ResponseReturnValue:
    form, found = ask(FindFilers, "companies")
    typed = request.args.get("text", "").strip().upper()
    named = [one for one in found if typed in (one.symbol, str(one.cik), one.name.upper())]
    if len(named) == 1:
        return redirect(url_for(".company", company=named[0].symbol or named[0].cik))
    return render_template("filings/companies.html", form=form, found=found)


@pages.get("/companies/<company>")
def company(company: str) -> ResponseReturnValue:
    if (symbol := filer_row(world(), company).symbol) in world().filers:
        return redirect(url_for("filings.figures.facts", symbol=symbol))
    return render_company("company", company, **_listing(company=company))


@pages.get("/search")
def search() -> str:
    form, query, found = work_out(SearchFilings, "search")
    return render_template(
        "filings/search.html",
        form=form,
        found=found,
        end=query and end_fact(query),
        since=first_day(world().today),
        split=re.compile(f"[{MARKS}]").split,
    )
