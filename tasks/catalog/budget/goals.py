"""Savings goals."""

from dataclasses import replace

from ....engines import AddGoal, MoveGoal
from ....engines.household.goals import by_priority
from ....engines.household.records import new_id
from ... import Rng, Task, World, template
from ...checks import Achieved
from ...composing import compose
from ...parts import budget
from ...parts.budget.values import SAVINGS, month_in
from ...solving import Operator, lowest

NEW_GOALS = ("Canoe", "Piano", "Solar Panels", "Family Reunion", "Eye Surgery")


@template("easy", "drag compare", max_steps=40, version=2)
def order_goals_by_date(world: World, rng: Rng) -> Task:
    """Drag the goals into date order."""
    goals = by_priority(world)
    ahead = rng.sample(range(8, 44), len(goals))
    if ahead == sorted(ahead):
        ahead.reverse()
    for goal, months in zip(goals, ahead, strict=True):
        world.household.goals[goal.id] = replace(goal, due=world.month.plus(months))
    wanted = sorted(world.household.goals.values(), key=lambda goal: goal.due)

    async def solve(ui: Operator) -> None:
        await ui.click("nav.goals", say="When is each goal due?")
        for place in range(len(goals) - 1):
            rows = (await ui.read_table("goals"))[place:]
            if (soonest := lowest(ui, rows, "due", month_in)) is not rows[0]:
                say = f"It belongs at priority {place + 1}."
                await ui.drag(soonest.control("grip"), rows[0].control("grip"), say=say)

    return Task(
        brief="Put my goals in order of their target month, with the soonest as priority 1.",
        phrasings=[
            "Whichever goal is due first should be priority 1, and so on down to the one due last."
            " Could you rearrange my goals that way?",
            "Re-rank the savings goals by target month: earliest at priority 1, latest at the"
            " bottom.",
        ],
        expect=[Achieved(*(MoveGoal(goal=g.id, priority=n) for n, g in enumerate(wanted, 1)))],
        solve=solve,
    )


@template("easy", "form drag", max_steps=40, version=2)
def add_urgent_goal(world: World, rng: Rng) -> Task:
    """Add a goal, and drag it to a given priority."""
    name, target = rng.choice(NEW_GOALS), rng.dollars(900, 6400, step=50)
    due, place = world.month.plus(rng.integer(4, 26)), rng.integer(1, 2)

    async def solve(ui: Operator) -> None:
        await ui.click("nav.goals", say="First add the goal, and then move it.")
        await ui.click("goals.add")
        await ui.fill("goal.name", f"{name}\t{target.plain}")
        await ui.choose("goal.due", due.name)
        await ui.click("goal.submit")
        rows = await ui.read_table("goals")
        ui.note(f"It starts last, and belongs at priority {place}.")
        await ui.drag(rows[-1].control("grip"), rows[place - 1].control("grip"))

    return Task(
        brief=f'Add a goal "{name}" of {target} by {due.name}, and make it priority {place}. The'
        " other goals keep their order.",
        phrasings=[
            f"I want to have {target} saved by {due.name} for something new. Please set it up as a"
            f' goal called "{name}" and move it to priority {place}, without reordering the others'
            " among themselves.",
            f'New goal at priority {place}. Name: "{name}". Target: {target}. Due: {due.name}.'
            " Keep the existing goals in the same relative order.",
        ],
        expect=[
            Achieved(
                AddGoal(name=name, target=target, due=due),
                MoveGoal(goal=new_id(name, ()), priority=place),
            )
        ],
        solve=solve,
    )


@template("medium", "compare form", version=3)
def finish_nearest_goal(world: World, rng: Rng) -> Task:
    """Top up the goal with the least left to save."""
    for goal, gap in zip(rng.shuffled(by_priority(world)), (150, 250, 350, 450), strict=True):
        # The gaps are small beside the balances, so that the size of a target says little.
        target = (world.ledger.balance(goal.id) + rng.dollars(gap, gap + 40)).up_to(50)
        world.household.goals[goal.id] = replace(goal, target=target)
    nearest = budget.savings_goals.lowest("remaining")
    lacking = budget.savings_goals.figure(nearest, "remaining")
    briefs = [
        f"Finish the goal that has the fewest dollars left to save, exactly, from {SAVINGS}.",
        "One of my goals is closer to its target, in dollars, than any other. Please move just"
        f" enough from {SAVINGS} to complete it, and not a cent more.",
        f"From {SAVINGS}, contribute the exact remaining amount to whichever goal has the"
        " smallest amount remaining.",
    ]
    saving = budget.save(nearest, lacking, "savings").today()
    return compose(
        world,
        saving,
        briefs=briefs,
        evidence=(),
        chosen_by={"remaining", "needed_monthly"},
    )
