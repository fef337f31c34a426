"""The easy planning task: clear the deficit categories."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from ....engines import AllocateBudget, CloseMonth, EditCategory, GetBudget, Profile
from ....engines.household.envelopes import assign, envelopes
from ....engines.household.records import Risks, envelope_id
from ....engines.household.simulation.catalog import EVERYDAY, FLEXIBLE, GOALS
from ....engines.household.simulation.past import BUFFER
from ....engines.ledger import Part
from ....engines.money import ZERO, total
from ... import Money, Rng, Task, World, dollars, template
from ...checks import Move
from ...parts import budget
from ...parts.budget.routines import close_month
from ...parts.budget.setups import group
from ...parts.budget.year import MONTHS, Year, left_alone, progress
from ...solving import Operator, Row, compare, money, plus, see, work_out

SALARIED = Profile(day=1, schedule="semimonthly", variable_income=False, manual_bills=False)
HEADROOM = "1.2"
"""What the solution plans for a short category, as a multiple of its average."""


class NoDeficits(Year):
    name, pass_mark = "Cleared the deficits", 0.9

    def measure(self, year: Sequence[World]) -> tuple[float, str]:
        floors = {c.id: c.plan for c in group(self.start, GOALS)} | {BUFFER: ZERO}
        floors |= {c.id: c.plan.times(1, over=2) for c in group(self.start, FLEXIBLE)}
        months, last = self.start.month.through(self.start.month.plus(MONTHS - 1)), year[-1]
        # Underfunding what the brief protects is as much a deficit as overspending is. So is
        # assigning money that never came, as with income entered and deleted on the same day.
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
    """Starve three everyday categories, fatten the flexible ones, and leave nothing spare."""
    household, categories = world.household, world.household.categories
    household.risks = Risks()
    _vary_the_habits(world, rng)
    averages = {row.id: row.average_spent for row in world.ask(GetBudget()).categories}
    short = [c.id for c in rng.sample(group(world, EVERYDAY), 3)]
    for category in group(world, EVERYDAY):
        share = rng.integer(45, 65) if category.id in short else 115
        plan = averages[category.id].times(share, over=100).up_to(5)
        categories[category.id] = replace(category, plan=plan)
        for month in (
            household.since.through(world.month) if category.id in short else [world.month]
        ):
            household.assigned[envelope_id(month, category.id)] = plan
    needed = total(averages[id].times(HEADROOM) - categories[id].plan for id in short)
    lean = total(category.plan for category in group(world, FLEXIBLE))
    fat = needed.times("2.15") + dollars(40)  # Half of it is little more than is needed.
    for category in group(world, FLEXIBLE):
        habit, plan = household.habits[category.id], category.plan.times(fat, over=lean).up_to(5)
        categories[category.id] = replace(category, plan=plan)
        household.habits[habit.id] = replace(habit, amount=habit.amount.times(fat, over=lean))
        assign(world, category.id, plan)
    [income] = household.incomes.values()
    pay = total(category.plan for category in categories.values()).times(1, over=2) + dollars(20)
    household.incomes[income.id] = replace(income, amount=pay)
    _cushion_the_rest(world, short)


def _cushion_the_rest(world: World, short: Sequence[str]) -> None:
    """Give the other categories enough carried money that their plans see them through the year."""
    household, before = world.household, world.month.plus(-1)
    ahead, budget = left_alone(world, MONTHS)[-1].ledger, envelopes(world)
    months = world.month.through(world.month.plus(MONTHS - 1))

    def carry(id: str, amount: Money) -> None:
        key = envelope_id(before, id)
        household.assigned[key] = household.assigned.get(key, ZERO) + amount

    for category in household.categories.values():
        if category.group and not category.flexible and category.id not in short:
            assign(world, category.id, category.plan)
            nets = (category.plan + ahead.activity(month, category.id) for month in months)
            if (lacking := -min(accumulate(nets)) - budget.of[category.id].carried) > 0:
                overspent = min(envelopes(world, before).of[category.id].available, ZERO)
                carry(category.id, lacking.up_to(10) - overspent)
    carry(BUFFER, envelopes(world).to_budget)


@template("easy", "plan grid calculate", max_steps=200, profile=SALARIED, version=2)
def rebalance(world: World, rng: Rng) -> Task:
    """Clear the deficit categories for a year."""
    _unbalance(world, rng)
    check = NoDeficits(world)

    async def solve(ui: Operator) -> None:
        await ui.click("nav.budget", say="Which plans are below the average spent?")
        groups: dict[str, list[Row]] = {}
        for row in await ui.read_table("envelopes"):  # A group's total comes first, with a symbol.
            groups.setdefault(row.name if "$" in row["plan"] else [*groups][-1], []).append(row)
        short = [row for row in groups[EVERYDAY][1:] if money(row["plan"]) < money(row["average"])]
        compare(ui, short, "plan", "average")
        raised = {
            r.id: work_out(ui, f"{r.name}, with headroom", f"{r['average']} * 120%", Money, up=5)
            for r in short
        }
        more = f"{plus(raised.values())} - ({plus(row['plan'] for row in short)})"
        needed, (whole, *flexible) = work_out(ui, "That takes", more, Money), groups[FLEXIBLE]
        share = f" * (1 - {needed} / {see(ui, whole, 'plan')})"
        cut = {r.id: work_out(ui, r.name, r["plan"] + share, Money, down=1) for r in flexible}
        for id, plan in (cut | raised).items():
            await budget.set_plan(id, plan).do(ui)
            await budget.assign(id, plan).do(ui)
        for _ in range(MONTHS):
            await close_month(ui)

    def route() -> Sequence[Move]:
        rows = world.ask(GetBudget()).categories
        short = [row for row in rows if row.group == EVERYDAY and row.plan < row.average_spent]
        raised = {row.id: row.average_spent.times(HEADROOM).up_to(5) for row in short}
        needed = total(raised[row.id] - row.plan for row in short)
        flexible = [row for row in rows if row.flexible]
        room, moves = total(row.plan for row in flexible), list[Move]([GetBudget()])
        cut = {r.id: (r.plan - r.plan.times(needed, over=room)).down_to(1) for r in flexible}
        for id, plan in (cut | raised).items():
            moves += EditCategory(category=id, plan=plan), AllocateBudget(category=id, amount=plan)
        return [*moves, *[CloseMonth()] * MONTHS]

    return Task(
        brief="Some of my Everyday categories end every month overspent, and all my income is"
        " already planned. Rebalance my budget so that no category ends a month in deficit for the"
        " next year. Change only monthly plans and assigned amounts. Flexible spending shrinks to"
        " fit its budget, but each Flexible category must get at least half its present plan each"
        " month, and each savings goal all of its plan; take nothing out of Cash Buffer. Shortfalls"
        " there count as deficits. The score is the share of the year's deficits that you prevent."
        f" {check.terms}",
        phrasings=[
            "I keep overspending a few Everyday categories, and have no unplanned income to give"
            " them. Could you rework the budget so that, for the coming year, no category closes a"
            " month in deficit? The Flexible categories spend less when they get less, though each"
            " needs at least half of its present plan every month. Each savings goal must still"
            " get its whole plan, and nothing may come out of Cash Buffer; falling short on any of"
            " these counts as a deficit too. Monthly plans and assigned amounts are all that you"
            " may change. You score the share of the year's deficits that you prevent."
            f" {check.terms}",
            "Aim: a year in which no category ends a month in deficit. At present some Everyday"
            " ones always do, and all income is planned. Edit monthly plans and assigned amounts,"
            " and nothing else. Monthly floors, under which a shortfall counts as a deficit: half"
            " of the present plan for each Flexible category (their spending shrinks to fit), the"
            " full plan for each savings goal, and nothing taken from Cash Buffer. Score: the"
            f" share of the year's deficits prevented. {check.terms}",
        ],
        expect=[check],
        allow=lambda change: change.table == "assignment" or set(change.fields) == {"plan"},
        solve=solve,
        route=route,
        paid_monthly=True,
    )
