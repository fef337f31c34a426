"""The list of workbooks, a workbook's page, and the JSON that its grid is drawn from."""

import json
from typing import Any

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic_core import to_json

from ...engines import (
    CreateWorkbook,
    DeleteWorkbook,
    ListWorkbooks,
    OpenReport,
    RenameWorkbook,
    UndoEdit,
    World,
)
from ...engines.dates import numeric_date
from ...engines.office.records import Office
from ...engines.office.sheets.calculation import Calculation, Result, calculated
from ...engines.office.sheets.commands.history import Edit, workbook
from ...engines.office.sheets.commands.workbooks import row_fact
from ...engines.office.sheets.functions import GROUPS, LONGEST_TEXT
from ...engines.office.sheets.records import BLANK, Workbook
from ...engines.requests import Call, Command
from ..forms import EITHER, Form, ask_first, attempt, dialog
from ..visit import commit, latest_world, world

pages = Blueprint("sheets", __name__, url_prefix="/sheets")


@pages.get("/")
def index() -> str:
    return render_template("office/workbooks.html", books=world().ask(ListWorkbooks()))


def _open(command: Command) -> ResponseReturnValue:
    """Carries out a command that makes a workbook, and goes to that."""
    *_, id = world().after(command).state(Office).workbooks
    commit(command)
    return redirect(url_for(".view", id=id), 303)


def _posted_json(name: str, default: str) -> Any:
    try:
        return json.loads(request.form.get(name, default))
    except ValueError:
        abort(400)


@pages.post("/new")
def new() -> ResponseReturnValue:
    name, rows = request.form.get("name", "Book"), _posted_json("rows", "[]")
    return attempt(lambda: _open(CreateWorkbook(name=name, rows=rows)))


@pages.post("/reports/<query>")
def report(query: str) -> ResponseReturnValue:
    given = {"query": query, "arguments": {k: v for k, v in request.args.items() if v}}
    return attempt(lambda: _open(OpenReport.model_validate(given)))


@pages.route("/<id>/rename", methods=EITHER)
def rename(id: str) -> ResponseReturnValue:
    initial = {"name": workbook(world(), id).name}
    return dialog(
        RenameWorkbook, "office/rename.html", "rename", fixed={"workbook": id}, initial=initial
    )


@pages.route("/<id>/delete", methods=EITHER)
def delete(id: str) -> ResponseReturnValue:
    title, text = f"Delete {workbook(world(), id).name}?", "This cannot be undone."
    return ask_first(DeleteWorkbook(workbook=id), "delete", title, text, "Delete")


@pages.get("/<id>")
def view(id: str) -> str:
    book = workbook(world(), id)
    return render_template("office/workbook.html", book=book, groups=GROUPS, most=LONGEST_TEXT)


def _cell(values: Calculation, result: Result) -> tuple[object, ...] | None:
    """Returns a cell as `grid.js` reads it."""
    cell, value, kind = result
    if cell == BLANK and value == "":
        return None
    fault = values.translate(cell.formula).fault if kind == "error" and cell.formula else ""
    number = value if kind == "number" else None
    return result.shown, result.content, kind, cell.format, cell.bold, number, fault


def _drawn(now: World, book: Workbook) -> dict[str, object]:
    values, sheets = calculated(book.sheets, now.today), list[object]()
    for index, sheet in enumerate(book.sheets):
        rows: list[list[object]] = []
        for (row, column), result in values.results(index):
            rows += ([] for _ in range(row - len(rows)))
            rows[-1] += [*[None] * (column - 1 - len(rows[-1])), _cell(values, result)]
        parts = {name: getattr(sheet, name) for name in ("name", "columns", "filter", "frozen")}
        sheets.append({**parts, "rows": rows, "fact": row_fact(book.id, sheet.name, "")})
    undoable = {"undo": bool(book.undo), "redo": bool(book.redo)}
    return {"sheets": sheets, "today": numeric_date(now.today), **undoable}


@pages.route("/<id>/cells", methods=EITHER)
def cells(id: str) -> Response:
    """Returns a workbook, after the edit that is posted, if any."""
    form, reply = Form("", {}), dict[str, object]()
    with form.catching():
        if request.method == "POST":
            command = Command.from_call(Call.model_validate(_posted_json("call", "{}")))
            if not isinstance(command, Edit | UndoEdit) or command.workbook != id:
                abort(400)
            [reply["receipt"]] = commit(command)
    with form.catching():
        now = latest_world()
        reply["book"] = _drawn(now, workbook(now, id))
    reply["error"] = " ".join(form.errors.values())
    return Response(to_json(reply), mimetype="application/json")
