"""Work in the monthly grid."""

from ....engines import AddCategory, AllocateBudget, GetBudget, HoldIncome, MoveBudget
from ....engines.household.envelopes import assign, envelopes
from ....engines.household.records import envelope_id, new_id
from ....engines.household.simulation.catalog import EVERYDAY, FLEXIBLE, RESERVES
from ....engines.household.simulation.past import BUFFER
from ....engines.money import ZERO, total
from ... import Money, Rng, Task, World, require, template
from ...checks import Achieved
from ...composing import Goal, compose, known, read
from ...parts import budget
from ...parts.budget.setups import group
from ...solving import Operator, money, plus, see, work_out

NEW_CATEGORIES = (
    ("Gifts", FLEXIBLE),
    ("Hobbies", FLEXIBLE),
    ("Haircuts", EVERYDAY),
    ("School Supplies", EVERYDAY),
    ("Vet Visits", RESERVES),
    ("Tax Preparation", RESERVES),
)


def _leave_to_budget(world: World, rng: Rng) -> None:
    """See that some hundreds are left to budget, taking them from the buffer if need be."""
    month = envelopes(world)
    if (lacking := rng.cents(600, 1100) - month.to_budget) > 0:
        assign(world, BUFFER, month.of[BUFFER].assigned - lacking)


@template("easy", "grid calculate", version=2)
def assign_more(world: World, rng: Rng) -> Task:
    """Raise a category's assigned amount in the grid."""
    category = rng.choice([*group(world, FLEXIBLE), *group(world, RESERVES)[:2]])
    # Otherwise it would have just its plan, which for a reserve is the same in every household.
    assign(world, category.id, category.plan + rng.dollars(5, 60))
    _leave_to_budget(world, rng)
    more = rng.dollars(25, 240, step=5)
    new = budget.categories.figure(category.id, "assigned") + more
    briefs = [
        f"For this month only, assign {more} more to {category.name}, out of To Budget.",
        f"{category.name} needs another {more} this month, on top of what is assigned to it."
        " Please take that from To Budget, and leave the monthly plan alone.",
        f"Raise this month's assigned amount for {category.name} by {more}, using To Budget."
        " Just this once.",
    ]
    return compose(world, budget.assign(category.id, new), briefs=briefs, evidence=())


@template("hard", "grid read form", version=2)
def cover_overspending(world: World, rng: Rng) -> Task:
    """Bring each overspent category back to zero."""
    household = world.household
    spending = group(world, EVERYDAY, FLEXIBLE)
    used = [one for one in spending if world.ledger.activity(world.month, one.id) < 0]
    for category in rng.sample(used, rng.integer(2, 3)):
        # Its surplus from earlier months is taken away, and it is assigned less than it has spent.
        for month in household.since.through(world.month):
            spent = ZERO - world.ledger.activity(month, category.id)
            cut = rng.integer(20, 45) if month == world.month else 0
            household.assigned[envelope_id(month, category.id)] = spent.times(100 - cut, over=100)
    household.assigned = {id: amount for id, amount in household.assigned.items() if amount}
    if not envelopes(world).deficit:
        assign(world, "rent", -rng.cents(20, 90) - world.ledger.activity(world.month, "rent"))
    budget = envelopes(world)
    assign(world, BUFFER, max(budget.deficit - budget.of[BUFFER].carried, ZERO).up_to(100))
    short = {id: -e.available for id, e in budget.of.items() if e.available < 0}

    async def solve(ui: Operator) -> None:
        await ui.click("nav.budget", say="An overspent category has less than nothing available.")
        rows = await ui.read_table("envelopes")
        for row in reversed([r for r in rows if r["plan"][0] != "$" and money(r["available"]) < 0]):
            await ui.click(row.control("move"), say=f"{row['name']} is at {row['available']}.")
            await ui.choose("move.source", "Cash Buffer")
            await ui.click("move.submit")

    moves = [MoveBudget(source=BUFFER, target=id, amount=amount) for id, amount in short.items()]
    briefs = [
        "Bring every category that is overspent this month back to exactly zero, with money"
        " from the Cash Buffer category.",
        "I have overspent in places this month. Could you move money out of the Cash Buffer"
        " category to cover each such category, so that it has exactly nothing available?",
        "This month's budget: wherever a category's Available is negative, top it up to zero"
        " and no further. Source: the Cash Buffer category.",
    ]
    goal = Goal([Achieved(*moves)], solve).today()
    return compose(world, goal, briefs=briefs, chosen_by={"available", "carried"})


@template("medium", "grid compare read", max_steps=60, version=2)
def plan_for_the_peak(world: World, rng: Rng) -> Task:
    """Set a plan from three closed months' spending."""
    months = [world.month.plus(-back) for back in (1, 2, 3)]
    peaks = {
        category: (ZERO - min(world.ledger.activity(m, category.id) for m in months)).up_to(10)
        for category in group(world, EVERYDAY)
    }
    category = rng.choice([category for category, peak in peaks.items() if peak != category.plan])

    async def look_up(ui: Operator) -> Money:
        await ui.click("nav.budget", say="I need the last three months' spending.")
        spent = [ZERO]
        for _ in months:
            await ui.click("month.previous")
            row = await ui.find_row("envelopes", name=category.name)
            spent.append(-money(see(ui, row, "activity")))
        await ui.click("nav.budget", say=f"The most spent in a month was {max(spent)}.")
        return max(spent)

    peak = known(peaks[category], look_up).up_to(10)
    briefs = [
        f"Set the monthly plan for {category.name} to the most that I spent on it in any of"
        " the last three closed months, rounded up to a multiple of $10. Leave this month's"
        " assigned amount as it is.",
        f"I want my monthly plan for {category.name} to cover a bad month. Take the highest of"
        " its spending in the three months before this one, round up to a multiple of $10, and"
        " make that the plan. What is assigned this month should not change.",
        f"Without changing this month's assigned amount, update the {category.name} monthly"
        " plan. New plan: its peak monthly spending over the last three closed months, rounded"
        " up to a multiple of $10.",
    ]
    return compose(world, budget.set_plan(category.id, peak).today(), briefs=briefs)


@template("medium", "form grid", version=2)
def start_category(world: World, rng: Rng) -> Task:
    """Add a category and fund it."""
    _leave_to_budget(world, rng)
    name, home = rng.choice(NEW_CATEGORIES)
    plan = rng.dollars(30, 120, step=5)
    first = plan + rng.dollars(20, 150, step=10)

    async def solve(ui: Operator) -> None:
        await ui.click("nav.budget", say="The category has to exist before it can be given money.")
        await ui.click("budget.add")
        await ui.fill("category.name", f"{name}\t{home}\t{plan.plain}\n")
        await budget.assign(new_id(name, ()), first).do(ui)

    return Task(
        brief=f'Add a category "{name}" to the {home} group, with a monthly plan of {plan}, and'
        f" assign it {first} for this month.",
        phrasings=[
            f'I would like to start budgeting for "{name}". Please create it as a category under'
            f" {home} and give it {first} this month, although its regular monthly plan should be"
            f" {plan}.",
            f'New category: "{name}". Group: {home}. Monthly plan: {plan}. Assigned this month:'
            f" {first}.",
        ],
        expect=[
            Achieved(
                AddCategory(name=name, group=home, plan=plan),
                AllocateBudget(category=new_id(name, ()), amount=first),
            )
        ],
        solve=solve,
    )


@template("medium", "grid calculate", max_steps=60, version=2)
def hold_flexible_leftovers(world: World, rng: Rng) -> Task:
    """Empty two categories, and hold the sum for next month."""
    _leave_to_budget(world, rng)
    rows = [row for row in world.ask(GetBudget()).categories if row.flexible]
    chosen = rng.sample([row for row in rows if row.available > 0], 2)
    require(len(chosen) == 2)
    freed = total(row.available for row in chosen)

    async def solve(ui: Operator) -> None:
        taken: list[Money] = []
        for row in chosen:
            given, has = (budget.categories.figure(row.id, c) for c in ("assigned", "available"))
            await budget.assign(row.id, given - has).do(ui)
            taken.append(await read(ui, has))
        amount = work_out(ui, "The money freed", plus(taken), Money)
        await ui.click("budget.hold")
        await ui.fill("hold.amount", f"{amount.plain}\n")

    emptied = [AllocateBudget(category=r.id, amount=r.assigned - r.available) for r in chosen]
    goal = Goal([Achieved(*emptied, HoldIncome(amount=freed))], solve)
    briefs = [
        f"I am done with {' and '.join(row.name for row in chosen)} for this month. Lower"
        " what is assigned until nothing is available there, even if that makes it negative, and"
        " hold exactly the money freed for next month.",
        f"Whatever is still available in {' and '.join(row.name for row in chosen)} should"
        " wait for next month. Take it out of this month's assigned amounts, which may go"
        " below zero, so that each has nothing available. Then hold that total, and no more,"
        " for next month.",
        f"Zero out Available for {' and '.join(row.name for row in chosen)} by cutting this"
        " month's assigned amounts (negative is fine). Hold for next month exactly the sum"
        " that this releases.",
    ]
    return compose(world, goal.today(), briefs=briefs)
