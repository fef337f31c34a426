"""The payroll's state and rules: hourly staff, weekly timesheets, and a run that pays them."""

from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal

from tellerbox.engines import (
    Command,
    Money,
    PositiveMoney,
    Query,
    Refusal,
    Rng,
    Tables,
    World,
    dollars,
    find,
    pay_out,
    register_engine,
)

NAMES = ("Ana Ruiz", "Ben Okafor", "Chloe Varga", "Dev Malik", "Elin Strand", "Femi Adler")
ROLES = ("Nanny", "Housekeeper", "Gardener", "Tutor", "Caregiver", "Driver")
LOWEST_RATE, TAX_OFFICE = dollars(15), "Department of Revenue"
Status = Literal["submitted", "approved", "returned", "paid"]


@dataclass(frozen=True)
class Employee:
    id: str
    name: str
    role: str
    rate: Money
    """For an hour."""
    agreed_hours: int
    """In a week."""
    withholding: int
    """In percent of gross pay."""


@dataclass(frozen=True)
class Timesheet:
    id: str
    employee: str
    week_ending: date
    hours: Decimal
    status: Status = "submitted"
    paid: Money | None = None
    """Its gross pay once it is paid, which a later change of rate leaves as it is."""


@dataclass
class Payroll(Tables):
    employees: dict[str, Employee] = field(default_factory=dict[str, Employee])
    timesheets: dict[str, Timesheet] = field(default_factory=dict[str, Timesheet])

    def gross(self, sheet: Timesheet) -> Money:
        return sheet.paid or self.employees[sheet.employee].rate.times(sheet.hours)

    def withheld(self, sheet: Timesheet) -> Money:
        return self.gross(sheet).times(self.employees[sheet.employee].withholding, over=100)


def generate(world: World, rng: Rng) -> None:
    staff = zip(
        rng.sample(NAMES, 5), rng.shuffled(ROLES), rng.sample(range(64, 140), 5), strict=False
    )
    for number, (name, role, quarters) in enumerate(staff, 101):
        hired = Employee(
            f"E{number}", name, role, Money(quarters * 25), rng.integer(4, 14), rng.integer(8, 15)
        )
        world.state(Payroll).employees[hired.id] = hired
    _submit_timesheets(world, world.today - timedelta(days=world.today.weekday() + 1))


def begin_day(world: World) -> None:
    if world.today.weekday() == 0:
        _submit_timesheets(world, world.today - timedelta(days=1))


def _submit_timesheets(world: World, sunday: date) -> None:
    payroll, rng = world.state(Payroll), Rng(world.seed, "timesheets", sunday)
    for employee in rng.shuffled(list(payroll.employees.values())):
        hours = employee.agreed_hours + Decimal(rng.integer(-4, 4)) / 2
        sheet = Timesheet(f"T{1001 + len(payroll.timesheets)}", employee.id, sunday, hours)
        payroll.timesheets[sheet.id] = sheet


class SetRate(Command):
    """Change an employee's hourly rate. It applies to every timesheet that is not yet paid."""

    employee: str
    rate: PositiveMoney

    def apply(self, world: World) -> str:
        employees = world.state(Payroll).employees
        employee = find(employees, self.employee, "employee")
        if self.rate < LOWEST_RATE:
            raise Refusal(f"The minimum wage is {LOWEST_RATE} an hour.", field="rate")
        employees[employee.id] = replace(employee, rate=self.rate)
        return f"{employee.name} now earns {self.rate} an hour."


class DecideTimesheet(Command):
    """Approve a timesheet or return it to its employee. This can be changed until it is paid."""

    timesheet: str
    status: Literal["approved", "returned", "submitted"]

    def apply(self, world: World) -> str:
        payroll = world.state(Payroll)
        sheet = find(payroll.timesheets, self.timesheet, "timesheet")
        if sheet.status == "paid":
            raise Refusal(f"{sheet.id} has been paid.")
        payroll.timesheets[sheet.id] = replace(sheet, status=self.status)
        return f"{payroll.employees[sheet.employee].name}'s timesheet is now {self.status}."


class RunPayroll(Command):
    """Pay every approved timesheet from checking, with its tax. This cannot be undone."""

    def apply(self, world: World) -> str:
        payroll = world.state(Payroll)
        sheets = [sheet for sheet in payroll.timesheets.values() if sheet.status == "approved"]
        if not sheets:
            raise Refusal("No timesheet is approved.")
        for sheet in sheets:
            gross, tax = payroll.gross(sheet), payroll.withheld(sheet)
            name = payroll.employees[sheet.employee].name
            for payee, amount in ((name, gross - tax), (TAX_OFFICE, tax)):
                pay_out(world, "checking", payee, amount, category="household", memo=sheet.id)
            payroll.timesheets[sheet.id] = replace(sheet, status="paid", paid=gross)
        return f"Paid {len(sheets)} timesheet{'s' * (len(sheets) > 1)}."


@dataclass(frozen=True)
class EmployeeRow(Employee):
    fact: str


@dataclass(frozen=True)
class TimesheetRow:
    fact: str
    id: str
    name: str
    week_ending: date
    hours: Decimal
    gross: Money
    withheld: Money
    status: Status


class ListEmployees(Query[list[EmployeeRow]]):
    """The household's employees, with their hourly rates and agreed weekly hours."""

    def read(self, world: World) -> list[EmployeeRow]:
        employees = world.state(Payroll).employees.values()
        return [EmployeeRow(**vars(one), fact=f"employee:{one.id}") for one in employees]


class ListTimesheets(Query[list[TimesheetRow]]):
    """Every timesheet, newest first. New ones are submitted each Monday."""

    def read(self, world: World) -> list[TimesheetRow]:
        payroll = world.state(Payroll)
        return [
            TimesheetRow(
                f"timesheet:{sheet.id}",
                sheet.id,
                payroll.employees[sheet.employee].name,
                sheet.week_ending,
                sheet.hours,
                payroll.gross(sheet),
                payroll.withheld(sheet),
                sheet.status,
            )
            for sheet in reversed(payroll.timesheets.values())
        ]


ENGINE = register_engine(
    "payroll",
    state=Payroll,
    requests=[SetRate, DecideTimesheet, RunPayroll, ListEmployees, ListTimesheets],
    generate=generate,
    begin_day=begin_day,
)
