"""A planning task: three deadlines and too little money, on variable income."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from ....engines import (
    CloseMonth,
    GetForecast,
    ListBills,
    MakePayment,
    Month,
    Profile,
    TransferFunds,
)
from ....engines.dates import ONE_DAY
from ....engines.history.tables import Change
from ....engines.household.envelopes import assign, envelopes
from ....engines.household.goals import open_goal
from ....engines.household.records import Bill, Risks
from ....engines.household.simulation.catalog import GOALS, MEDICAL_BILLS
from ....engines.household.simulation.days import MONTHS_APART
from ....engines.household.simulation.draws import PAYDAYS_A_YEAR
from ....engines.household.simulation.past import BUFFER
from ....engines.household.simulation.statements import daily_balances
from ....engines.money import ZERO, total
from ... import Money, Rng, Task, World, dollars, template
from ...checks import Move
from ...composing import read
from ...parts import budget
from ...parts.budget.repayment import Balance, open_loan
from ...parts.budget.routines import close_month, send
from ...parts.budget.setups import name_of
from ...parts.budget.values import CHECKING
from ...parts.budget.year import MONTHS, Reckon, Year, aloud, edits_a_plan, short_days, silently
from ...redraw import require
from ...solving import Operator, compare, day, money

UNEVEN = Profile(day=1, variable_income=True, surplus=12, manual_bills=False)
FUNDS = "Tuition Fund", "Moving Fund", "Parental Leave", "Adoption Fund", "Sabbatical Fund"
LOANS = "Home Equity Loan", "Roof Loan", "Solar Panel Loan"
LARGE_BILLS = (
    ("Lakemont Surgical Group", "medical"),
    ("Fernhill Orthodontics", "medical"),
    ("Ridgeline Engine Works", "repairs"),
)
LOW, MIDDLE, HIGH = 1, 5, 10
"""What a dollar is worth to each milestone. The debt has the middle one."""
ORDERS = (MIDDLE, LOW, HIGH), (MIDDLE, LOW, HIGH), (MIDDLE, HIGH, LOW)
"""The worths in the order of their deadlines."""
SLACK = 15, 255
"""The range of what checking can spare at the start, in tenths of a month's surplus."""
TARGETS = {LOW: (35, 55), MIDDLE: (230, 260), HIGH: (55, 70)}
"""The range of each milestone's target, in the same unit."""
SKEW = 1.3
"""Makes a small slack likelier, since a large one earns enough points to forgive a rough guess."""
MEDICAL_RISK, SWING = 30, 20
"""The monthly chance of a medical bill, and how far variable pay strays, in percent."""
FORESIGHT = 2
"""How many months ahead the forecast shows a bill that is due by the 3rd."""
CUSHION = 40
"""What the solution keeps above the forecast's low point, in percent of a month's surplus."""


class Milestone(NamedTuple):
    """An amount to pay off a debt by close `due`, or to hold in a fund from that close on."""

    account: str
    name: str
    is_debt: bool
    due: int
    target: Money
    points: int

    @property
    def worth(self) -> float:
        return self.points / self.target

    def earned(self, start: World, year: Sequence[World]) -> float:
        if self.is_debt:
            entries = year[self.due].ledger.touching(self.account)
            new = (entry for entry in entries if entry.id not in start.ledger.entries)
            reached = total(entry.into(self.account) for entry in new if entry.cause == "command")
        else:
            reached = min(daily_balances(year[-1], self.account, start.month.plus(self.due).last))
        return self.points * min(reached / self.target, 1)


class MetMilestones(Year):
    name, pass_mark = "Made the most of the three milestones", 0.95

    def __init__(self, start: World, stones: Sequence[Milestone], par: int) -> None:
        super().__init__(start)
        self.stones, self.par = stones, par

    def measure(self, year: Sequence[World]) -> tuple[float, str]:
        earned = {stone: stone.earned(self.start, year) for stone in self.stones}
        parts = ", ".join(f"{s.name} {points:.1f} of {s.points}" for s, points in earned.items())
        reason = f"Points: {parts}; {self.par} in all would score 1."
        return min(sum(earned.values()) / self.par, 1), reason

    def sent(self, changes: Sequence[Change]) -> Mapping[Change, Money]:
        accounts = {"checking", *(stone.account for stone in self.stones)}
        return {c: c.moved for c in changes if {c.after.account, c.after.counter} <= accounts}


@dataclass
class _Planner:
    """The solution's policy. It knows the brief, the largest bill and each month's forecast.

    Money waits in checking until a deadline. That milestone then gets all that neither the bill
    nor a later, worthier one will need, and the funds worth least give back first.
    """

    stones: Sequence[Milestone]
    surplus: Money
    bill: Money
    bill_month: int
    reckon: Reckon
    held: dict[Milestone, Money] = field(default_factory=dict[Milestone, Money])

    def looks(self, month: int) -> bool:
        """Whether the forecast matters: a deadline has come, or a fund could give some back."""
        return any(self.held.values()) or any(stone.due == month for stone in self.stones)

    def moves(self, month: int, low: Money) -> Iterator[tuple[Milestone, Money]]:
        """Yields what to send to each milestone; an amount below zero is taken back."""
        stone = next((stone for stone in self.stones if stone.due == month), None)
        if not stone and low >= 0:
            return
        spare = self.reckon(
            "With a cushion, checking can spare", f"{low} - {self.surplus} * {CUSHION}%"
        )
        amount = self._share(stone, spare) if stone else ZERO
        for fund in sorted(self.held, key=lambda fund: fund.worth):
            if amount > spare and self.held[fund]:
                back = min(self.held[fund], self.reckon("It lacks", f"{amount} - {spare}"))
                yield fund, -back
                self.held[fund] = self.reckon(f"{fund.name} keeps", f"{self.held[fund]} - {back}")
                spare = self.reckon("Checking can now spare", f"{spare} + {back}")
        if stone and amount:
            yield stone, amount
            self.held |= {} if stone.is_debt else {stone: amount}

    def _share(self, stone: Milestone, spare: Money) -> Money:
        lesser = [amount for fund, amount in self.held.items() if fund.worth < stone.worth]
        claims = [(s.due, s.target) for s in self.stones if s.worth > stone.worth]
        claims, since = [claim for claim in claims if claim[0] > stone.due], stone.due
        if self.bill_month > stone.due + FORESIGHT:
            claims = sorted([*claims, (self.bill_month, self.bill)])
        else:  # If the bill is still to come, the forecast's low is just after it.
            since = max(since, self.bill_month)
        at_hand = " + ".join(map(str, [spare, *lesser]))
        limits = [stone.target, self.reckon(f"At hand for {stone.name}", at_hand)]
        for count, (month, _) in enumerate(claims, 1):
            kept = " - ".join(str(amount) for _, amount in claims[:count])
            formula = f"{limits[1]} + {self.surplus} * {max(month - since, 0)} - {kept}"
            limits.append(self.reckon("Left by what matters more, and comes later", formula))
        return max(min(limits), ZERO)


def _play(world: World, planner: _Planner) -> tuple[list[Move], list[World]]:
    moves, year = list[Move](), list[World]()
    for month in range(MONTHS):
        looks = [GetForecast()] * planner.looks(month)
        commands = [
            MakePayment(debt=stone.account, source="checking", amount=amount)
            if stone.is_debt
            else TransferFunds(source="checking", target=stone.account, amount=amount)
            if amount > 0
            else TransferFunds(source=stone.account, target="checking", amount=-amount)
            for look in looks
            for stone, amount in planner.moves(month, world.ask(look).lowest)
        ]
        moves += [*looks, *commands, CloseMonth()]
        year.append(world := world.after(*commands, CloseMonth()))
    return moves, year


def _live_from_checking(world: World, surplus: Money) -> None:
    """Sets pay to leave `surplus` in an average month, and closes the ways to find more.

    No spending shrinks with its budget, and none goes on the card, which would lend a month's.
    """
    household = world.household
    household.risks = Risks(medical=MEDICAL_RISK)
    for category in list(household.categories.values()):
        plan = ZERO if category.group == GOALS else category.plan
        household.categories[category.id] = replace(category, plan=plan, flexible=False)
    household.habits = {id: replace(h, account="checking") for id, h in household.habits.items()}
    household.bills = {id: replace(b, account="checking") for id, b in household.bills.items()}
    medical = total(dollars(low + high) for *_, low, high in MEDICAL_BILLS)
    costs = [
        medical.times(MEDICAL_RISK, over=200 * len(MEDICAL_BILLS)),
        *(habit.amount * habit.times for habit in household.habits.values()),
        *(debt.minimum for debt in household.debts.values() if debt.autopay == "minimum"),
        *(
            bill.amount.times(1, over=MONTHS_APART[bill.frequency])
            for bill in household.bills.values()
            if bill.frequency != "once"
        ),
    ]
    incomes = list(household.incomes.values())
    yearly = total(income.amount * PAYDAYS_A_YEAR[income.schedule] for income in incomes)
    for income in incomes:
        amount = income.amount.times((total(costs) + surplus) * 12, over=yearly)
        household.incomes[income.id] = replace(
            income, amount=amount, swing=min(income.swing, SWING)
        )


def _set_the_slack(world: World, slack: Money) -> None:
    """Has checking able to spare `slack`: yesterday brought a bonus, or the rest was put by."""
    over, yesterday = (world.ask(GetForecast()).lowest - slack).down_to(100), world.today - ONE_DAY
    budget.add_income(world, -over, yesterday)
    if over > 0:
        into = "emergency-fund"
        world.ledger.move(yesterday, over, "checking", into, cause="command", memo="Saving")
        goal = world.household.goals[into]
        target = max(goal.target, world.ledger.balance(into).up_to(1000))
        world.household.goals[into] = replace(goal, target=target)
    # With less to budget, this month's plans are funded afresh, as far as they now go.
    for category in reversed(world.household.categories.values()):
        month = envelopes(world)
        if month.to_budget >= 0:
            return
        if category.group:
            assign(world, category.id, max(month.of[category.id].assigned + month.to_budget, ZERO))
    if (lacking := envelopes(world).to_budget) < 0:
        assign(world, BUFFER, lacking)


def _open_large_loan(world: World, rng: Rng, target: Money) -> str:
    """Adds a loan that can take all of `target` on top of autopay, as few households' debts can."""
    name, owed = rng.choice(LOANS), target.times(rng.integer(115, 160), over=100).up_to(100)
    apr, minimum = Decimal(rng.integer(6, 9)) - Decimal("0.01"), owed.times("0.012").up_to(5)
    loan = Balance(name.lower().replace(" ", "-"), name, owed, apr, minimum)
    open_loan(world, loan, "Tallis Home Lending", rng)
    return loan.id


def _draw_milestones(world: World, rng: Rng, surplus: Money) -> list[Milestone]:
    """Draws three, with no regard to the slack, so that they do not say what the year can afford.

    That runs from less than the worthiest to it and nearly all of the debt. A payment is final, so
    it loses both to give the debt too much, and to leave it until the worthiest is full.
    """
    worths = rng.choice(ORDERS)
    dues = dict(
        zip(worths, (rng.integer(2, 3), rng.integer(7, 8), rng.integer(9, 10)), strict=True)
    )
    targets = {worth: surplus.times(rng.integer(*TARGETS[worth]), over=10) for worth in worths}
    whole = sum(worth * int(target) for worth, target in targets.items())
    points = {worth: round(100 * worth * int(targets[worth]) / whole) for worth in (LOW, MIDDLE)}
    points[HIGH] = 100 - sum(points.values())
    stones = list[Milestone]()
    for worth, name in zip(worths, rng.sample(FUNDS, 3), strict=True):
        target, due = targets[worth].down_to(100), dues[worth]
        if worth == MIDDLE:
            id = _open_large_loan(world, rng, target)
        else:
            id = open_goal(world, name, target, world.month.plus(due)).id
        stones.append(
            Milestone(id, name_of(world, id), worth == MIDDLE, due, target, points[worth])
        )
    return stones


@template("hard", "plan judge form", max_steps=300, profile=UNEVEN, version=6)
def multi_goal(world: World, rng: Rng) -> Task:
    """Share too little money among three deadlines, on variable income and with bills to come."""
    surplus = rng.dollars(800, 1100, step=50)
    (name, category), month = rng.choice(LARGE_BILLS), rng.integer(5, MONTHS - 1)
    payee, due = world.household.payee_named(name, category).id, 3
    amount = surplus.times(rng.integer(32, 42), over=10).down_to(10)
    stones = _draw_milestones(world, rng, surplus)
    _live_from_checking(world, surplus)
    least, most = SLACK
    slack = least + int((most - least) * rng.fraction() ** SKEW)
    _set_the_slack(world, surplus.times(slack, over=10))
    world.household.bills[payee] = Bill(
        payee, payee, category, "checking", amount, world.month.plus(month).day(due), due, "once"
    )
    moves, year = _play(world, _Planner(stones, surplus, amount, month, silently))
    par = int(sum(stone.earned(world, year) for stone in stones))
    require(not short_days(world, year[-1]) and par < 95, "Money must be short, yet last the year.")
    check, months = MetMilestones(world, stones, par), world.month.through(year[-2].month)

    async def solve(ui: Operator) -> None:
        await ui.click("nav.bills", say="Is a large bill coming that the forecast does not reach?")
        once = await ui.read_table("bills", frequency="Once")
        compare(ui, once, "amount", "due")
        bill = max(once, key=lambda row: money(row["amount"]))
        when = months.index(Month.of(day(bill["due"])))
        planner = _Planner(stones, surplus, money(bill["amount"]), when, aloud(ui))
        ranked = ", then ".join(s.name for s in sorted(stones, key=lambda s: -s.worth))
        ui.note(f"A dollar earns most in {ranked}. Money can wait in checking until a deadline.")
        for month in range(MONTHS):
            if planner.looks(month):
                for stone, sent in planner.moves(month, await read(ui, budget.forecast_low())):
                    if sent < 0:
                        await send(ui, -sent, stone.name, CHECKING)
                    else:
                        goal = budget.pay if stone.is_debt else budget.save
                        await goal(stone.account, sent).do(ui)
            await close_month(ui)

    aims = "; ".join(
        f"({number}) for {stone.points} points, "
        + (
            f"pay {stone.target} off {stone.name}, beyond autopay, by the close of {when}"
            if stone.is_debt
            else f"hold {stone.target} in {stone.name} from the close of {when} onward"
        )
        for number, stone in enumerate(stones, 1)
        for when in [months[stone.due].name]
    )
    return Task(
        brief="My income varies, and medical bills keep coming. An average month leaves about"
        f" {surplus}, before the one-off bills that are already scheduled, so I cannot afford all"
        f" three of my aims for the next year: {aims}. Part of an amount earns that part of its"
        " points, and a fund counts at its lowest. Move money only among checking and those three"
        " accounts. You may change monthly plans and assigned amounts, but my spending will not"
        " change with them. The score is your points divided by those of a careful plan, and at"
        f" most 1. {check.terms}",
        phrasings=[
            "Please manage my money for the coming year; pay is uneven, and expect medical bills."
            f" Apart from the one-off bills on my list, about {surplus} is left in an average"
            f" month, which is too little for all that I want: {aims}. Points come in proportion to"
            " the amount, and for a fund its lowest day counts. Money may move only among those"
            " three accounts and checking. Editing monthly plans and assigned amounts is allowed,"
            " and has no effect on what I spend. As many points as a careful plan earns score 1,"
            f" and fewer score in proportion. {check.terms}",
            f"{check.terms} The score is points over those of a careful plan, up to 1. The"
            f" targets, which cannot all be met: {aims}. Each pays pro rata, a fund by its lowest"
            " day. Allowed: moving money among checking and those three accounts, and changing"
            " monthly plans and assigned amounts, which leaves spending as it is. Income is"
            " variable, and medical bills will turn up. The average monthly surplus is about"
            f" {surplus}, not counting the one-off bills already scheduled.",
        ],
        expect=[check],
        allow=lambda change: edits_a_plan(change) or change.table == "assignment",
        solve=solve,
        route=[ListBills(), *moves],
        paid_monthly=True,
    )
