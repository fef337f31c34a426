"""The hard planning task: three deadlines, on variable income and with medical surprises."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from ....engines import CloseMonth, GetForecast, ListDebts, MakePayment, Profile, TransferFunds
from ....engines.dates import ONE_DAY
from ....engines.history.tables import Change
from ....engines.household.envelopes import assign, envelopes
from ....engines.household.records import Risks
from ....engines.household.simulation.past import BUFFER
from ....engines.money import ZERO
from ....engines.requests import Command
from ... import Money, Rng, Task, World, dollars, template
from ...checks import Move, Outcome
from ...composing import read
from ...parts import budget
from ...parts.budget.routines import close_month
from ...parts.budget.setups import name_of
from ...parts.budget.year import MONTHS, Year, edits_budget, left_alone, overdrew, progress
from ...redraw import Unfit
from ...solving import Operator, work_out

EMERGENCY = "emergency-fund"
UNEVEN = Profile(day=1, variable_income=True, surplus=12, manual_bills=False)
PHASE = MONTHS // 3
CUSHION = dollars(1000)
"""What the solution keeps above the forecast's low point."""
MOST_RAISES = 30
REACH = "0.9"
"""The targets are this share of the way from leaving things alone to what the solution reaches."""


@dataclass(frozen=True)
class Milestone:
    account: str
    months: range
    """The closes, from 0, after each of which it must hold."""

    def reached(self, year: Sequence[World]) -> Money:
        return min(year[month].ledger.balance(self.account) for month in self.months)


class MetMilestones(Year):
    name, pass_mark = "Met the three milestones", 0.9

    def __init__(self, start: World, targets: Mapping[Milestone, Money]) -> None:
        super().__init__(start)
        self.targets = targets

    def measure(self, year: Sequence[World]) -> tuple[float, str]:
        shares = {
            name_of(self.start, stone.account): progress(
                stone.reached(year), stone.reached(self.idle), target
            )
            for stone, target in self.targets.items()
        }
        reason = ", ".join(f"{name} {share:.0%}" for name, share in shares.items())
        return fmean(shares.values()), f"Progress: {reason}."

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        accounts = {"checking", *(stone.account for stone in self.targets)}
        moves = {
            change: change.moved
            for change in outcome.changes
            if change.moved and {change.after.account, change.after.counter} <= accounts
        }
        return {**super().asked_for(outcome), **moves}


def _follow_forecast(world: World, order: Sequence[str]) -> tuple[list[Move], list[World]]:
    """Each month, give what the forecast can spare to the account whose deadline comes next."""
    moves, year = list[Move](), list[World]()
    for month in range(MONTHS):
        spare = (world.ask(GetForecast()).lowest - CUSHION).down_to(10)
        account = order[month // PHASE]
        commands = list[Command]()
        if account in world.household.debts:
            if (amount := min(spare, world.ledger.owed(account))) > 0:
                commands.append(MakePayment(debt=account, source="checking", amount=amount))
                spare -= amount
            account = order[-1]
        if spare > 0:
            commands.append(TransferFunds(source="checking", target=account, amount=spare))
        world = world.after(*commands, CloseMonth())
        moves += [GetForecast(), *commands, CloseMonth()]
        year.append(world)
    return moves, year


def _spend_the_slack(world: World, into: str) -> None:
    """Yesterday, most of what checking could spare went to a goal that the task leaves alone."""
    if (slack := (world.ask(GetForecast()).lowest - CUSHION * 2).down_to(100)) > 0:
        world.ledger.move(
            world.today - ONE_DAY, slack, "checking", into, cause="command", memo="Saving"
        )
        goal = world.household.goals[into]
        target = max(goal.target, world.ledger.balance(into).up_to(1000))
        world.household.goals[into] = replace(goal, target=target)
    # With less to budget, this month's plans are funded afresh, as far as they now go.
    for category in reversed(world.household.categories.values()):
        month = envelopes(world)
        if category.group and month.to_budget < 0:
            assign(world, category.id, max(month.of[category.id].assigned + month.to_budget, ZERO))
    if (lacking := envelopes(world).to_budget) < 0:
        assign(world, BUFFER, lacking)


@template("hard", "plan judge form", max_steps=300, profile=UNEVEN, version=2)
def multi_goal(world: World, rng: Rng) -> Task:
    """Meet three deadlines in a year of variable income and medical bills."""
    household = world.household
    household.risks = Risks(medical=45, repair=15)
    goal, spare_goal = rng.sample([id for id in household.goals if id != EMERGENCY], 2)
    carried = [debt for debt in world.ask(ListDebts()) if debt.autopay == "minimum"]
    debt = max(carried, key=lambda debt: (debt.owed > dollars(2000), debt.apr)).id
    _spend_the_slack(world, spare_goal)
    stones = [
        Milestone(EMERGENCY, range(PHASE - 1, MONTHS)),
        Milestone(debt, range(2 * PHASE - 1, 2 * PHASE)),
        Milestone(goal, range(MONTHS - 1, MONTHS)),
    ]
    # Pay is raised until the solution never overdraws and makes real headway on each milestone.
    for _ in range(MOST_RAISES):
        moves, year = _follow_forecast(world, [stone.account for stone in stones])
        idle = left_alone(world, MONTHS)
        gains = {stone: stone.reached(year) - stone.reached(idle) for stone in stones}
        if not overdrew(world, year[-1]) and min(gains.values()) >= dollars(600):
            break
        for income in list(household.incomes.values()):
            household.incomes[income.id] = replace(income, amount=income.amount.times("1.04"))
    else:
        raise Unfit("No pay lets this household make headway on all three milestones.")
    targets = {s: (s.reached(idle) + gain.times(REACH)).down_to(50) for s, gain in gains.items()}
    dues = [world.month.plus(stone.months[0]) for stone in stones]
    for stone, due in zip(stones[::2], dues[::2], strict=True):
        household.goals[stone.account] = replace(
            household.goals[stone.account], target=targets[stone], due=due
        )
    names = [name_of(world, stone.account) for stone in stones]
    check = MetMilestones(world, targets)

    async def solve(ui: Operator) -> None:
        for month in range(MONTHS):
            ui.note(f"I keep {CUSHION} in hand, and serve the next deadline first.")
            spare = await read(ui, (budget.forecast_low() - CUSHION).down_to(10))
            owed = budget.debts.figure(debt, "owed")
            if month // PHASE == 1 and spare > 0 and (amount := min(spare, await read(ui, owed))):
                await budget.pay(debt, amount).do(ui)
                spare = work_out(ui, "Still to spare", f"{spare} - {amount}", Money)
            if spare > 0:
                await budget.save(goal if month >= PHASE else EMERGENCY, spare).do(ui)
            await close_month(ui)

    fund, owed, saved = targets.values()
    return Task(
        brief="My income varies, and medical bills keep coming. Run my next year so that"
        f" (1) {names[0]} holds {fund} when {dues[0].name} closes, and at every close after that;"
        f" (2) I owe at most {-owed} on {names[1]} when {dues[1].name} closes; and"
        f" (3) {names[2]} holds {saved} when {dues[2].name} closes. Move money only among checking"
        " and those three accounts; you may also change monthly plans and assigned amounts. The"
        " score is the mean progress on the three, counted from where each would stand without your"
        f" help. {check.terms}",
        phrasings=[
            "Please manage my money for the coming year; pay is uneven, and expect medical bills."
            f" I have three deadlines. (1) From the close of {dues[0].name} on, {names[0]} must"
            f" hold {fund} at every close. (2) By the close of {dues[1].name}, {names[1]} must be"
            f" down to {-owed} or less. (3) At the close of {dues[2].name}, {names[2]} must hold"
            f" {saved}. You may edit monthly plans and assigned amounts, but money may move only"
            " among those three accounts and checking. Progress on each is measured from where it"
            f" would be if you did nothing, and the score is the average. {check.terms}",
            f"{check.terms} The score is mean progress, over doing nothing, toward these targets:"
            f" (1) {fund} in {names[0]} at the {dues[0].name} close and all later ones; (2) no"
            f" more than {-owed} owed on {names[1]} at the {dues[1].name} close; (3) {saved} in"
            f" {names[2]} at the {dues[2].name} close. Allowed: moving money among checking and"
            " those three accounts, and changing monthly plans and assigned amounts. Income is"
            " variable, and medical bills will turn up.",
        ],
        expect=[check],
        allow=edits_budget,
        solve=solve,
        route=moves,
        paid_monthly=True,
    )
