"""A planning task: clear the deficit categories, and provide for the bills to come."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from ....engines import (
    AllocateBudget,
    CloseMonth,
    EditCategory,
    GetBudget,
    ListBills,
    Month,
    Profile,
)
from ....engines.history.tables import Change
from ....engines.history.timeline import Moment
from ....engines.household.envelopes import assign, envelopes
from ....engines.household.records import Bill, Risks, envelope_id
from ....engines.household.simulation.catalog import EVERYDAY, FIXED, FLEXIBLE, GOALS
from ....engines.household.simulation.past import BUFFER
from ....engines.ledger import Part
from ....engines.money import ZERO, total
from ... import Money, Rng, Task, World, dollars, template
from ...checks import Move, Outcome
from ...parts import budget
from ...parts.budget.routines import close_month
from ...parts.budget.setups import group
from ...parts.budget.year import (
    MONTHS,
    Reckon,
    Year,
    aloud,
    edits_a_plan,
    left_alone,
    progress,
    silently,
)
from ...solving import Operator, Row, compare, day, money, plus, see

SALARIED = Profile(day=1, schedule="semimonthly", variable_income=False, manual_bills=False)
HEADROOM = "1.2"
"""What the solution plans for a short category, as a multiple of its average."""
ONE_OFFS = {
    "medical": ("Fernhill Orthodontics", "Lakemont Eye Surgery"),
    "repairs": ("Ridgeline Transmission", "Hearthwell Heating"),
}


class NoDeficits(Year):
    name, pass_mark = "Cleared the deficits", 0.95

    def measure(self, year: Sequence[World]) -> tuple[float, str]:
        floors = {c.id: c.plan for c in group(self.start, GOALS)}
        floors |= {c.id: c.plan.times(1, over=2) for c in group(self.start, FLEXIBLE)}
        months, last = self.start.month.through(self.start.month.plus(MONTHS - 1)), year[-1]
        # Underfunding what the brief protects is as much a deficit as overspending is.
        deficit, idle = (
            total(
                budget.deficit - min(budget.to_budget, ZERO)
                for budget in (envelopes(world, month) for month in months)
            )
            + total(
                max(floor - world.household.assigned.get(envelope_id(month, id), ZERO), ZERO)
                for month in months
                for id, floor in floors.items()
            )
            for world in (last, self.idle[-1])
        )
        reason = f"Deficits came to {deficit}, against {idle} if left alone."
        return progress(deficit, idle, 0), reason

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        """Adds the assignments, but for a raid and for those of money that was not there.

        The app refuses to assign more than To Budget. So a day that did, and left it below zero,
        went around that, as with income entered and then deleted.
        """
        asked, earlier = dict(super().asked_for(outcome)), 0
        for world, changes in (*outcome.days, Moment(outcome.end, [*outcome.changes])):
            made = [change for change in changes[earlier:] if change.table == "assignment"]
            if total(c.after - c.before for c in made) > 0 and envelopes(world).to_budget < 0:
                made = [change for change in made if change.after < change.before]
            asked |= {change: ZERO for change in made if not self._raids(change)}
            earlier = len(changes)
        return asked

    def _raids(self, assignment: Change) -> bool:
        """Whether it takes from Cash Buffer, or from a goal once no score would show that."""
        month, _, id = assignment.id.partition(":")
        is_late = month >= self.start.month.plus(MONTHS)
        goals = [goal.id for goal in group(self.start, GOALS) if is_late]
        return assignment.after < 0 and id in (BUFFER, *goals)


def _vary_the_habits(world: World, rng: Rng) -> None:
    """Has much of the food shopping be for something else, so that no one split fits all homes."""
    household, ledger = world.household, world.ledger
    food = household.habits["groceries"]
    others = [c.id for c in group(world, EVERYDAY) if c.id not in ("groceries", "fuel-transit")]
    other, trips = rng.choice(others), food.times * rng.integer(35, 75) // 100
    household.habits[food.id] = replace(food, times=food.times - trips)
    household.habits["other"] = replace(food, id="other", category=other, times=trips)
    bought = [
        e for e in ledger.entries.values() if e.parts and e.parts[0].category == food.category
    ]
    for number, entry in enumerate(bought):
        if number % food.times < trips:
            ledger.put(replace(entry, parts=(Part(other, entry.amount),)))
    for month in household.since.through(world.month):
        source, target = (envelope_id(month, id) for id in (food.category, other))
        if moved := household.assigned.get(source, ZERO).times(trips, over=food.times):
            household.assigned[source] -= moved
            household.assigned[target] = household.assigned.get(target, ZERO) + moved


def _unbalance(world: World, rng: Rng) -> None:
    """Leaves nothing unplanned, and just enough in the wrong categories to mend the right ones.

    Some everyday categories are starved, the rent has risen, a monthly bill has ended, and two
    large ones are on their way. Only the first of these shows in the averages.
    """
    household, categories = world.household, world.household.categories
    household.risks = Risks()
    _vary_the_habits(world, rng)
    averages = {row.id: row.average_spent for row in world.ask(GetBudget()).categories}
    short = [c.id for c in rng.sample(group(world, EVERYDAY), rng.integer(2, 3))]
    for category in group(world, EVERYDAY):
        share = rng.integer(45, 65) if category.id in short else 115
        plan = averages[category.id].times(share, over=100).up_to(5)
        categories[category.id] = replace(category, plan=plan)
        for month in (
            household.since.through(world.month) if category.id in short else [world.month]
        ):
            household.assigned[envelope_id(month, category.id)] = plan
    bills = {bill.category: bill for bill in household.bills.values()}
    ended = rng.choice(("gym", "internet", "phone", "water"))
    del household.bills[bills[ended].id]
    rise, saving = rng.dollars(50, 150, step=25), rng.dollars(180, 280, step=5)
    needed = total(averages[id].times(HEADROOM) - categories[id].plan for id in short)
    fat = (needed + rise + saving - categories[ended].plan) * 2
    lean = total(category.plan for category in group(world, FLEXIBLE))
    for category in group(world, FLEXIBLE):
        habit, plan = household.habits[category.id], category.plan.times(fat, over=lean).up_to(10)
        categories[category.id] = replace(category, plan=plan)
        household.habits[habit.id] = replace(habit, amount=habit.amount.times(fat, over=lean))
        assign(world, category.id, plan)
    [income] = household.incomes.values()
    pay = total(category.plan for category in categories.values()).times(1, over=2) + dollars(20)
    household.incomes[income.id] = replace(income, amount=pay)
    ahead = left_alone(world, MONTHS)[-1]
    _cushion_the_rest(world, ahead, short)
    household.bills[bills["rent"].id] = replace(bills["rent"], amount=bills["rent"].amount + rise)
    _schedule_one_offs(world, ahead, rng, saving)


def _cushion_the_rest(world: World, ahead: World, short: Sequence[str]) -> None:
    """Has the other categories carry what their plans need for the year `ahead`, and no more."""
    household, before, budget = world.household, world.month.plus(-1), envelopes(world)
    months, closed = world.month.through(world.month.plus(MONTHS - 1)), envelopes(world, before)

    def carry(id: str, amount: Money) -> None:
        key = envelope_id(before, id)
        if assigned := household.assigned.pop(key, ZERO) + amount:
            household.assigned[key] = assigned

    for category in household.categories.values():
        if category.group and category.id not in (*short, BUFFER):
            assign(world, category.id, category.plan)
            nets = (category.plan + ahead.ledger.activity(month, category.id) for month in months)
            wanted = ZERO if category.flexible else max(-min(accumulate(nets)), ZERO).up_to(10)
            if wanted != budget.of[category.id].carried:
                carry(category.id, wanted - closed.of[category.id].available)
    carry(BUFFER, envelopes(world).to_budget)


def _schedule_one_offs(world: World, ahead: World, rng: Rng, saving: Money) -> None:
    """Adds two bills, each for what its category will hold and most of `saving` a month so far."""
    household, budget, saved_from = world.household, envelopes(world), 0
    waits = rng.integer(2, 5), rng.integer(7, 10)
    for id, wait in zip(rng.shuffled([*ONE_OFFS]), waits, strict=True):
        month, plan = world.month.plus(wait), household.categories[id].plan
        nets = (plan + ahead.ledger.activity(one, id) for one in world.month.through(month))
        saved = saving.times(9 * (wait + 1 - saved_from), over=10)
        amount = (budget.of[id].carried + total(nets) + saved).down_to(10)
        payee, due = household.payee_named(rng.choice(ONE_OFFS[id]), id).id, rng.integer(16, 25)
        bill = Bill(payee, payee, id, "checking", amount, month.day(due), due, "once")
        household.bills[payee], saved_from = bill, wait + 1


class _Line(NamedTuple):
    """A category's row in the budget."""

    id: str
    name: str
    group: str | None
    plan: Money
    average: Money


class _Due(NamedTuple):
    """A bill's row in the list of bills."""

    category: str
    amount: Money
    frequency: str
    month: Month


def _new_plans(lines: Sequence[_Line], bills: Sequence[_Due], reckon: Reckon) -> dict[str, Money]:
    """Returns the plans to change, cuts first. What they leave gathers in To Budget."""
    plans = dict[_Line, Money]()
    for line in lines:
        own = [bill for bill in bills if bill.category == line.id]
        if line.group == FLEXIBLE:
            plans[line] = reckon(f"{line.name}, at its floor", f"{line.plan} / 2")
        elif line.group == EVERYDAY and line.plan < line.average:
            plans[line] = reckon(f"{line.name}, with headroom", f"{line.average} * 120%")
        elif line.group == FIXED and not own:
            plans[line] = ZERO
        elif line.group == FIXED:
            monthly = [bill.amount for bill in own if bill.frequency == "monthly"]
            if total(monthly) > line.plan:
                plans[line] = reckon(f"{line.name}, as it is now billed", plus(monthly))
    return {line.id: plans[line] for line in sorted(plans, key=lambda one: plans[one] - one.plan)}


def _one_offs(bills: Sequence[_Due], start: Month) -> Mapping[Month, _Due]:
    return {bill.month: bill for bill in bills if bill.frequency == "once" and bill.month > start}


def _topped_up(bill: _Due, carried: Money, assigned: Money, free: Money, reckon: Reckon) -> Money:
    """What to assign in the month of a one-off bill, as far as To Budget goes."""
    needed = reckon("This month's large bill needs", f"{bill.amount} - {carried}")
    return needed if needed <= assigned + free else reckon("All I have", f"{assigned} + {free}")


@template("hard", "plan grid calculate", max_steps=200, profile=SALARIED, version=6)
def rebalance(world: World, rng: Rng) -> Task:
    """Keep every category out of deficit for a year, with large bills to come."""
    _unbalance(world, rng)
    check = NoDeficits(world)
    months = world.month.through(world.month.plus(MONTHS - 1))

    async def solve(ui: Operator) -> None:
        await ui.click("nav.bills", say="What is to be paid in the coming year?")
        listed = await ui.read_table("bills")
        compare(ui, [row for row in listed if row["frequency"] == "Once"], "amount", "due")
        await ui.click("nav.budget", say="Which plans are out of line with the bills or averages?")
        lines, heading, rows = list[_Line](), "", list[Row]()
        for row in await ui.read_table("envelopes"):
            if "$" in row["plan"]:  # A group's total comes first, with a symbol.
                heading = row.name
            elif heading:
                lines.append(
                    _Line(row.id, row.name, heading, money(row["plan"]), money(row["average"]))
                )
                rows += [row] * (heading == EVERYDAY)
        compare(ui, rows, "plan", "average")
        ids = {line.name: line.id for line in lines}
        bills = [
            _Due(
                ids[r["category"]],
                money(r["amount"]),
                r["frequency"].lower(),
                Month.of(day(r["due"])),
            )
            for r in listed
        ]
        for id, plan in _new_plans(lines, bills, aloud(ui)).items():
            await budget.set_plan(id, plan).do(ui)
            await budget.assign(id, plan).do(ui)
        for month in months:
            if bill := _one_offs(bills, months[0]).get(month):
                row = await budget.categories.row(ui, bill.category)
                carried, assigned = (money(see(ui, row, name)) for name in ("carried", "assigned"))
                free = money(await ui.read("budget.to_budget"))
                amount = _topped_up(bill, carried, assigned, free, aloud(ui))
                await budget.assign(bill.category, amount).do(ui)
            await close_month(ui)

    def route() -> Sequence[Move]:
        rows = world.ask(GetBudget()).categories
        lines = [_Line(r.id, r.name, r.group, r.plan, r.average_spent) for r in rows]
        bills = [
            _Due(b.category, b.amount, b.frequency, Month.of(b.due)) for b in world.ask(ListBills())
        ]
        edits = [
            command
            for id, plan in _new_plans(lines, bills, silently).items()
            for command in (
                EditCategory(category=id, plan=plan),
                AllocateBudget(category=id, amount=plan),
            )
        ]
        moves, ahead = list[Move]([ListBills(), GetBudget(), *edits]), world.after(*edits)
        for month in months:
            if bill := _one_offs(bills, months[0]).get(month):
                now = envelopes(ahead)
                held = now.of[bill.category]
                amount = _topped_up(bill, held.carried, held.assigned, now.to_budget, silently)
                more = AllocateBudget(category=bill.category, amount=amount)
                moves, ahead = [*moves, GetBudget(), more], ahead.after(more)
            moves, ahead = [*moves, CloseMonth()], ahead.after(CloseMonth())
        return moves

    return Task(
        brief="Some of my Everyday categories end every month overspent, and all my income is"
        " already planned. My list of bills is up to date, but my plans have not kept up with it."
        " Rebalance my budget so that no category ends a month in deficit for the"
        " next year. Change only monthly plans and assigned amounts. Flexible spending shrinks to"
        " fit its budget, but each Flexible category must get at least half its present plan each"
        " month, and each savings goal all of its plan; shortfalls there count as deficits. Take"
        " nothing out of Cash Buffer. The score is the share of the year's deficits that you"
        f" prevent. {check.terms}",
        phrasings=[
            "I keep overspending a few Everyday categories, and have no unplanned income to give"
            " them. My scheduled bills are right, but I have not planned for the latest changes to"
            " them."
            " Could you rework the budget so that, for the coming year, no category closes a"
            " month in deficit? The Flexible categories spend less when they get less, though each"
            " needs at least half of its present plan every month. Each savings goal must still"
            " get its whole plan; falling short on any of these counts as a deficit too. Nothing"
            " may come out of Cash Buffer, and monthly plans and assigned amounts are all that you"
            " may change. You score the share of the year's deficits that you prevent."
            f" {check.terms}",
            "Aim: a year in which no category ends a month in deficit. At present some Everyday"
            " ones always do, and all income is planned. The list of bills is current, and the"
            " plans lag behind it. Edit monthly plans and assigned amounts,"
            " and nothing else. Monthly floors, under which a shortfall counts as a deficit: half"
            " of the present plan for each Flexible category (their spending shrinks to fit), and"
            " the full plan for each savings goal. Take nothing from Cash Buffer. Score: the"
            f" share of the year's deficits prevented. {check.terms}",
        ],
        expect=[check],
        allow=edits_a_plan,
        solve=solve,
        route=route,
        paid_monthly=True,
    )
