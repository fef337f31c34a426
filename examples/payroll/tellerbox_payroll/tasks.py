"""The payroll's task templates, and the values and goals that they are made of."""

from decimal import Decimal

from tellerbox.tasks import (
    Achieved,
    Column,
    Given,
    Goal,
    Money,
    Operator,
    Records,
    Rng,
    Task,
    World,
    compare,
    compose,
    count,
    each,
    known,
    money,
    number,
    read,
    require,
    template,
)
from tellerbox.tasks.parts import budget

from .engine import DecideTimesheet, ListEmployees, ListTimesheets, RunPayroll, SetRate

employees = Records(
    "payroll",
    "employees",
    "employees",
    ListEmployees(),
    "employee",
    {"rate": Column("hourly rate"), "agreed_hours": Column("agreed weekly hours", count)},
)


def set_rate(employee: Given[str], rate: Given[Money]) -> Goal:
    async def do(ui: Operator) -> None:
        new = await read(ui, rate)
        row = await employees.row(ui, employee)
        await ui.click(row.control("edit"), say=f"{row.name} is to earn {new} an hour.")
        await ui.fill("rate.rate", f"{new.plain}\n")

    return Goal(
        lambda look: [Achieved(SetRate(employee=look(employee), rate=look(rate)))],
        do,
        lambda say: f"set the hourly rate of {say(employee, employees.named)} to {say(rate)}",
    )


def approve(timesheet: str) -> Goal:
    async def do(ui: Operator) -> None:
        await ui.open("payroll", "timesheets")
        await ui.click(f"timesheets.{timesheet}.approved", say="This one is within its hours.")

    return Goal([Achieved(DecideTimesheet(timesheet=timesheet, status="approved"))], do)


def run_payroll() -> Goal:
    async def do(ui: Operator) -> None:
        await ui.open("payroll", "timesheets", say="Now the staff can be paid.")
        await ui.click("timesheets.run")
        await ui.click("run.submit", say="It lists the approved timesheets.")

    return Goal([Achieved(RunPayroll())], do, lambda _: "run the payroll")


@template("easy", "compare calculate form", app="payroll")
def raise_the_lowest_rate(world: World, rng: Rng) -> Task:
    """Give the lowest-paid employee a raise."""
    employee, percent = employees.lowest("rate"), rng.integer(3, 9)
    rate = employees.figure(employee, "rate")
    briefs = [
        f"Give my employee with the lowest hourly rate a {percent}% raise, to the nearest cent.",
        f"Who earns the least an hour? Put their rate up by {percent}%, rounded to the cent.",
    ]
    return compose(world, set_rate(employee, rate + rate * percent / 100), briefs=briefs)


@template("medium", "compare judge", app="payroll")
def approve_agreed_hours(world: World, rng: Rng) -> Task:
    """Approve the timesheets that keep to their agreed hours."""
    agreed = {one.name: one.agreed_hours for one in world.ask(ListEmployees())}
    sheets = world.ask(ListTimesheets())
    within = [sheet.id for sheet in sheets if sheet.hours <= agreed[sheet.name]]
    require(0 < len(within) < len(sheets))

    async def look_up(ui: Operator) -> list[str]:
        compare(ui, staff := await ui.read_table("employees"), "agreed_hours")
        limits: dict[str, Decimal] = {row.name: number(row["agreed_hours"]) for row in staff}
        await ui.open("payroll", "timesheets", say="How many hours has each put in?")
        compare(ui, rows := await ui.read_table("timesheets"), "hours")
        return [row.id for row in rows if number(row["hours"]) <= limits[row.name]]

    briefs = [
        "Approve each timesheet whose hours are no more than its employee's agreed weekly hours."
        " Leave the others as they are, and do not run the payroll.",
        "Some staff worked beyond their agreed week, and I will look at those timesheets myself."
        " Just approve all the rest. Nobody is to be paid yet.",
    ]
    sound = known(within, look_up, ListEmployees(), ListTimesheets(), *sheets)
    return compose(world, each(sound, approve), briefs=briefs)


@template("medium", "read form", app="payroll")
def fund_and_run_payroll(world: World, rng: Rng) -> Task:
    """Move the cost of the approved timesheets out of savings, and pay them."""
    approved = rng.sample(world.ask(ListTimesheets()), rng.integer(2, 4))
    for sheet in approved:
        world.apply(DecideTimesheet(timesheet=sheet.id, status="approved"))

    async def look_up(ui: Operator) -> Money:
        await ui.open("payroll", "timesheets", say="What will the approved timesheets cost?")
        return money(await ui.read("timesheets.approved"))

    cost = known(Money(sum(one.gross for one in approved)), look_up, ListTimesheets(), *approved)
    funding = budget.transfer(cost, "savings", "checking")
    briefs = [
        "Transfer the gross pay of the approved timesheets from savings to checking, and only then"
        " run the payroll. Approve no others.",
        "Savings is to bear this week's wages. Move exactly what the timesheets that I approved"
        " cost before withholding into checking. Once it is there, pay those timesheets alone.",
    ]
    return compose(world, funding, run_payroll().after(funding), briefs=briefs)
