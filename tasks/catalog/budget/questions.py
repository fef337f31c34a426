"""Questions, whose answers have to be found in the app."""

from datetime import date

from ....engines import GetMonthlyTotals, GetSpending, ListTransactions, PlanPayoff
from ....engines.dates import ONE_DAY, numeric_date, written
from ....engines.household.simulation.catalog import EVERYDAY
from ....engines.money import total
from ... import Money, Rng, Task, World, template
from ...answers.expected import OneOf
from ...composing import answer, compose, known
from ...parts.budget.routines import search
from ...parts.budget.setups import group, name_of, payee_of, purchases
from ...solving import Operator, highest, lowest, money, see, work_out


@template("easy", "read", version=2)
def spending_in_month(world: World, rng: Rng) -> Task:
    """Give a category's spending in a past month."""
    month, category = world.month.plus(-rng.integer(2, 11)), rng.choice(group(world, EVERYDAY))
    spent = -total(
        entry.amount
        for entry in world.ledger.entries.values()
        if month.first <= entry.date <= month.last
        and any(part.category == category.id for part in entry.parts)
    )

    async def look_up(ui: Operator) -> object:
        await ui.click("nav.reports", say=f"I need the spending of {month.name} alone.")
        await ui.choose("period.start", month.name)
        await ui.choose("period.end", month.name)
        return see(ui, await ui.find_row("spending", name=category.name), "spent")

    found = known(spent, look_up, GetSpending(start=month, end=month))
    briefs = [
        f"How much did I spend on {category.name} in {month.name}? Answer with the amount,"
        " to the cent.",
        f"{category.name}, {month.name}: total spent? Give the amount to the cent.",
        f"I am looking back over {month.name}. Could you tell me, in dollars and cents, what"
        f" my {category.name} spending came to that month?",
    ]
    return compose(world, answer(found), briefs=briefs)


@template("easy", "search compare", max_steps=40, version=3)
def largest_card_charge(world: World, rng: Rng) -> Task:
    """Name the payee of a fortnight's largest charge."""
    charges = [entry for entry in world.ledger.touching("card") if entry.payee]
    periods: dict[str, tuple[date, date]] = {}
    for back in rng.shuffled(range(20, 330, 5)):
        first, last = world.today - ONE_DAY * (back + 13), world.today - ONE_DAY * back
        within = [entry for entry in charges if first <= entry.date <= last]
        most = min((entry.amount for entry in within), default=None)
        if len(payees := {payee_of(world, one) for one in within if one.amount == most}) == 1:
            periods[payees.pop()] = first, last
    # The payee is drawn, and not the period, or the garage would be a good guess.
    first, last = periods[largest := rng.choice(list(periods))]
    names = [payee.name for payee in world.household.payees.values()]

    async def look_up(ui: Operator) -> object:
        await ui.click("accounts.card", say="I need the card's charges in those two weeks.")
        await ui.fill("filter.start", f"{numeric_date(first)}\t{numeric_date(last)}\n")
        await ui.click("register.sort.amount", say="The largest charge is the most negative.")
        see(ui, top := await ui.find_row("register"), "amount")
        return top["payee"]

    listed = ListTransactions(
        account="card", start=first, end=last, sort="amount", descending=False
    )
    found = known(OneOf(largest, names), look_up, listed)
    briefs = [
        f"Which payee took the largest single charge on my {name_of(world, 'card')} from"
        f" {written(first)} through {written(last)}? Answer with its name.",
        f"Look at the charges on my {name_of(world, 'card')} from {written(first)} to"
        f" {written(last)}, both included. Who was the biggest one paid to? Just the name, please.",
        f"Name the payee of the biggest individual {name_of(world, 'card')} charge dated"
        f" {written(first)} to {written(last)}, inclusive.",
    ]
    return compose(world, answer(found), briefs=briefs)


@template("easy", "search read", max_steps=40, version=2)
def count_large_purchases(world: World, rng: Rng) -> Task:
    """Count purchases by payee, date and size."""
    entry = rng.choice(purchases(world, "groceries"))
    payee, since = payee_of(world, entry), world.today - ONE_DAY * rng.integer(200, 340)
    entries = world.ledger.entries.values()
    costs = [-one.amount for one in entries if one.payee == entry.payee and one.date >= since]
    bar = sorted(costs)[len(costs) * rng.integer(15, 60) // 100].down_to(5)

    async def look_up(ui: Operator) -> object:
        await search(ui, payee)
        await ui.fill("filter.start", f"{numeric_date(since)}\n", say="Earlier ones do not count.")
        over = [r["amount"] for r in await ui.read_table("register") if -money(r["amount"]) > bar]
        ui.note(f"Those over {bar} are {', '.join(over) or 'none'}, which makes {len(over)}.")
        return len(over)

    found = known(sum(c > bar for c in costs), look_up, ListTransactions(search=payee, start=since))
    briefs = [
        f"How many purchases of more than {bar} have I made at {payee} on or after"
        f" {written(since)}? Answer with the number.",
        f"Counting from {written(since)}, that day included, how many times has a purchase at"
        f" {payee} cost me over {bar}? Just the count, please.",
        f"Count my {payee} purchases that are above {bar} and dated {written(since)} or later,"
        " and reply with the number.",
    ]
    return compose(world, answer(found), briefs=briefs)


@template("easy", "read compare", version=2)
def costliest_month(world: World, rng: Rng) -> Task:
    """Name the month with the highest or lowest expenses."""
    closed = GetMonthlyTotals(start=world.month.plus(-11), end=world.month.plus(-1))
    ranked = sorted(world.ask(closed), key=lambda row: row.expenses)
    most = rng.chance(50)

    async def look_up(ui: Operator) -> object:
        await ui.click("nav.reports", say="I need each month's expenses.")
        await ui.click("reports.cashflow")
        ui.note("The first row is this month, which is still open.")
        rows = (await ui.read_table("totals"))[1:]
        return (highest if most else lowest)(ui, rows, "expenses").name

    found = known(ranked[-1 if most else 0].month, look_up, closed)
    briefs = [
        f"In which of the last eleven closed months were my expenses"
        f" {'highest' if most else 'lowest'}? Answer with the month and year.",
        "Leaving out the current month, look at the eleven before it. Which had the"
        f" {'largest' if most else 'smallest'} total expenses? Give its month and year.",
        "Name the month, with its year, in which my expenses came to the"
        f" {'most' if most else 'least'}. Only the last eleven closed months count.",
    ]
    return compose(world, answer(found), briefs=briefs, chosen_by={"expenses", "net"})


@template("easy", "drag read", max_steps=40, version=2)
def debt_free_date(world: World, rng: Rng) -> Task:
    """Set the payoff planner and read its date."""
    extra = rng.dollars(125, 1100, step=25)
    plan = PlanPayoff(extra=extra, strategy="snowball")

    async def look_up(ui: Operator) -> object:
        await ui.click("nav.debts", say="The payoff planner is beside the debts.")
        await ui.choose("planner.strategy", "Snowball", say="That is smallest balance first.")
        await ui.slide("planner.extra", int(extra) // 100)
        return await ui.read("plan.free")

    found = known(world.ask(plan).debt_free or world.month, look_up, plan)
    briefs = [
        f"By the payoff planner, when would I be debt-free if I paid {extra} extra each"
        " month, smallest balance first? Answer with the month and year.",
        f"I am thinking of putting an extra {extra} a month toward my debts, starting with the"
        " smallest balance. In what month and year does the payoff planner say that the last"
        " one would be gone?",
        f"Payoff planner, snowball order, {extra} extra a month: report the debt-free month"
        " and year.",
    ]
    return compose(world, answer(found), briefs=briefs)


@template("easy", "drag calculate", max_steps=60, version=2)
def interest_saved(world: World, rng: Rng) -> Task:
    """Compare two settings of the payoff planner."""
    less = rng.dollars(50, 300, step=25)
    more = less + rng.dollars(100, 700, step=25)
    plans = PlanPayoff(extra=less), PlanPayoff(extra=more)

    async def look_up(ui: Operator) -> object:
        await ui.click("nav.debts", say="The payoff planner is beside the debts.")
        await ui.slide("planner.extra", int(less) // 100)
        before = await ui.read("plan.interest")
        await ui.slide("planner.extra", int(more) // 100, say="Now the larger payment.")
        return work_out(ui, "The saving", f"{before} - {await ui.read('plan.interest')}", Money)

    saved = world.ask(plans[0]).interest - world.ask(plans[1]).interest
    briefs = [
        f"By the payoff planner, highest rate first, how much interest would I save in all"
        f" by paying {more} extra each month and not {less}? Answer with the saving alone, to the"
        " cent.",
        f"I cannot decide between {less} and {more} as my extra monthly debt payment. With the"
        " payoff planner on highest rate first, how much less total interest does the larger"
        " one cost? Give only the difference, to the cent.",
        f"Run the payoff planner in avalanche order twice, with {less} extra a month and with"
        f" {more}. Report just the drop in total interest, as a positive amount in dollars and"
        " cents.",
    ]
    return compose(world, answer(known(saved, look_up, *plans)), briefs=briefs)
