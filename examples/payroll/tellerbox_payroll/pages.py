"""The payroll's pages. Each handler names a query or a command, and knows no rule."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from tellerbox.apps import EITHER, act, dialog, register_app, world
from tellerbox.engines import find

from .engine import (
    ENGINE,
    DecideTimesheet,
    ListEmployees,
    ListTimesheets,
    Payroll,
    RunPayroll,
    SetRate,
)

pages = Blueprint("payroll", __name__, template_folder="templates")


@pages.get("/")
def employees() -> str:
    return render_template("payroll/employees.html", employees=world().ask(ListEmployees()))


@pages.route("/employees/<id>/rate", methods=EITHER)
def set_rate(id: str) -> ResponseReturnValue:
    employee = find(world().state(Payroll).employees, id, "employee")
    fixed, initial = {"employee": id}, {"rate": employee.rate.plain}
    return dialog(
        SetRate, "payroll/rate.html", "rate", fixed=fixed, initial=initial, employee=employee
    )


@pages.get("/timesheets")
def timesheets() -> str:
    return render_template("payroll/timesheets.html", sheets=world().ask(ListTimesheets()))


@pages.post("/timesheets/<id>")
def decide(id: str) -> ResponseReturnValue:
    return act(DecideTimesheet, timesheet=id, status=request.form["status"])


@pages.route("/run", methods=EITHER)
def run() -> ResponseReturnValue:
    approved = [sheet for sheet in world().ask(ListTimesheets()) if sheet.status == "approved"]
    return dialog(RunPayroll, "payroll/run.html", "run", sheets=approved)


register_app(
    ENGINE,
    pages,
    title=("Payroll", "People", "Payroll Admin", "Wages"),
    icon="person",
    labels={
        "Employees": ("Team", "Employee Master", "Household staff"),
        "Timesheets": ("Hours", "Time Entry", "Weekly hours"),
        "Run payroll": ("Pay team", "Process Payroll", "Pay wages"),
        "Hourly rate": ("Rate", "Pay Rate", ""),
    },
)
