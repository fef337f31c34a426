"""Money on its way between the household's accounts and the brokerage."""

from dataclasses import replace
from decimal import Decimal

from ....engines import ListActivity, ListDebts, ListTreasuries, Month
from ....engines.brokerage.funds import buying_power, withdrawable
from ....engines.brokerage.investor import trade
from ....engines.household.goals import by_priority
from ....engines.market.bonds import FACE
from ....engines.money import total
from ... import Money, Rng, Task, World, dollars, require, template
from ...composing import compose, each, known, read
from ...parts import brokerage, budget
from ...parts.brokerage.history import days_ago, own
from ...parts.brokerage.setups import held_stock, leave_cash, untouched, untouched_stock
from ...parts.budget.setups import add_income, name_of
from ...parts.wording import named
from ...solving import Operator, compare, day, money, percent, plus, see, work_out


@template("hard", "read calculate form", app="cross", max_steps=40, version=4)
def invest_the_surplus(world: World, rng: Rng) -> Task:
    """Find last month's surplus, fund the brokerage with it and invest it."""
    month, company = world.month.plus(-1), rng.choice(untouched(world))
    surplus = budget.cash_flow(month)
    add_income(world, rng.cents(1100, 2400) - surplus.on(world), on=month.day(20))
    add_income(world, surplus.on(world) + dollars(1500) - world.ledger.balance("checking"))
    shares, name = surplus // brokerage.price(company.symbol), named(company, rng)
    require(shares.on(world) > 5)
    leave_cash(world, rng.cents(5, 60))
    briefs = [
        "Invest last month's surplus, which is its income less its expenses in my budget's cash"
        " flow report. Deposit exactly that from checking into the brokerage, and buy at market as"
        f" many whole shares of {name} as the deposit alone pays for at the ask.",
        "By the cash flow report in my budget, how much more came in than went out in"
        f" {month.name}? Don't tell me, just move that very amount from checking to my brokerage"
        f" account. Then put it, and no other cash, into {name}: a market order for all the whole"
        " shares it covers at the ask.",
        f"Monthly sweep for {month.name}. 1) Take the net of income and expenses from the budget's"
        " cash flow report. 2) Fund the brokerage with it from checking, to the cent. 3) Buy"
        f" {name} at market: that net divided by the ask, rounded down to whole shares.",
    ]
    goals = brokerage.deposit(surplus).today(), brokerage.buy(company.symbol, shares).today()
    return compose(world, *goals, briefs=briefs)


@template("hard", "read calculate form", app="cross", opens="brokerage", max_steps=40, version=3)
def dividends_into_goal(world: World, rng: Rng) -> Task:
    """Withdraw a quarter's dividends, and save them toward the goal that is due first."""
    own(world, untouched_stock(world, rng), 12_000, days_ago(world, rng.integer(300, 400)))
    last = world.month.plus(-1 - world.month.ordinal % 3)
    first, income = last.plus(-2), ListActivity(kind="dividend")
    paid = [row for row in world.ask(income) if first <= Month.of(row.date) <= last]
    amount, goals = total(row.amount for row in paid), by_priority(world)
    require(len(paid) > 1)
    # What is left to save differs more than the time left, so that the monthly need does not tell.
    terms = rng.sample(range(16, 28), len(goals))
    for rank, (goal, months) in enumerate(zip(rng.shuffled(goals), terms, strict=True)):
        target = (world.ledger.balance(goal.id) + rng.dollars(1400, 1600) * 2**rank).up_to(100)
        world.household.goals[goal.id] = replace(goal, due=world.month.plus(months), target=target)
    soonest = budget.savings_goals.lowest("due")
    require(budget.savings_goals.figure(soonest, "remaining").on(world) > amount)

    async def add_up(ui: Operator) -> Money:
        await ui.click("nav.activity", say="Each dividend is listed on the day that it was paid.")
        await ui.choose("filter.kind", "Dividend")
        rows = await ui.read_table("activity")
        got = [row["amount"] for row in rows if first <= Month.of(day(row["date"])) <= last]
        return work_out(ui, f"Those paid from {span}", plus(got), Money)

    span = f"{first.name} through {last.name}"
    dividends = known(amount, add_up, income, *paid)
    briefs = [
        f"Add up the dividends that were paid into my brokerage account from {span}. Withdraw"
        " exactly that to checking, and transfer it from there to the savings goal with the"
        " earliest target month.",
        "I save my dividends toward whichever goal in my budget has the nearest target month. Could"
        f" you do that for the ones I was paid from {span}? Take their total out of the brokerage,"
        " and pass it on from checking to that goal.",
        f"Dividend sweep, {span}, by pay date: the total goes from the brokerage to checking, and"
        " from checking into the savings goal whose target month comes first.",
    ]
    work = brokerage.withdraw(dividends), budget.save(soonest, dividends)
    return compose(world, *work, briefs=briefs)


@template(
    "hard", "compare judge calculate form", app="cross", opens="brokerage", max_steps=40, version=3
)
def idle_cash_to_debts(world: World, rng: Rng) -> Task:
    """Withdraw what is settled and free, and pay debts with it from the highest rate down."""
    # Some rates are promotional, so that no kind of debt always leads.
    for debt in [debt for debt in world.household.debts.values() if debt.id != "card"]:
        if debt.apr > 12 and rng.chance(50):
            world.household.debts[debt.id] = replace(debt, apr=rng.integer(1, 7) + Decimal("0.9"))
    carried = [debt for debt in world.ask(ListDebts()) if debt.id != "card"]
    first, second, *_ = sorted(carried, key=lambda debt: -debt.apr)
    require(len({debt.apr for debt in carried}) == len(carried))
    rest = min(second.owed.times(rng.integer(15, 70), over=100), rng.cents(900, 2600))
    sold = held_stock(world, rng)  # This morning, so its proceeds have not settled.
    trade(world, sold, "sell", max(world.brokerage.position(sold) // rng.integer(2, 4), 1))
    amount, card = first.owed + rest, name_of(world, "card")
    require(withdrawable(world) > amount)
    leave_cash(world, amount)

    async def share_out(ui: Operator) -> list[tuple[str, Money]]:
        left, parts = await read(ui, cash), list[tuple[str, Money]]()
        await ui.open("budget", "debts", say="The highest rate is to be paid first.")
        compare(ui, rows := [r for r in await ui.read_table("debts") if r.name != card], "apr")
        for row in sorted(rows, key=lambda row: -percent(row["apr"])):
            if left:
                parts.append((row.id, min(left, money(see(ui, row, "owed")))))
                left = work_out(ui, "Left after that one", f"{left} - {parts[-1][1]}", Money)
        return parts

    cash, parts = brokerage.account("withdrawable"), [(first.id, first.owed), (second.id, rest)]
    payments = each(known(parts, share_out, ListDebts(), first, second), lambda p: budget.pay(*p))
    briefs = [
        "Withdraw all the cash that my brokerage account lets me take out, without selling or"
        " canceling anything. Pay exactly that sum from checking toward my debts: clear the one"
        " with the highest APR, and put what is left toward the next highest, and so on. Skip my"
        f" {card}, which I pay in full anyway.",
        "Cash at the broker earns nothing while my debts cost plenty. Pull out to checking"
        " as much as can be withdrawn as things stand (leave positions and orders alone)."
        " Spend just that money on my debts from checking: enough to bring the highest rate to"
        f" zero, and the rest on the next rate down. The {card} doesn't count.",
        f"Debt avalanche, leaving out the {card}. The budget for it is the most that can be"
        " withdrawn from the brokerage right now, with no trades or cancellations. Withdraw that,"
        " and pay all of it out of checking, shared out by falling APR, up to each whole balance.",
    ]
    goals = brokerage.withdraw(cash).today(), payments.today()
    return compose(world, *goals, briefs=briefs, chosen_by={"apr"})


@template("medium", "read compare form", app="cross", max_steps=25, version=3)
def treasury_for_goal(world: World, rng: Rng) -> Task:
    """Cover what a goal lacks with the last Treasury that matures before it is due."""
    goal, due = rng.choice(by_priority(world)), world.month.plus(rng.integer(8, 112))
    target = (world.ledger.balance(goal.id) + rng.dollars(2100, 16_000)).up_to(100)
    world.household.goals[goal.id] = replace(goal, target=target, due=due)
    lacking, name = target - world.ledger.balance(goal.id), name_of(world, goal.id)
    bonds = [bond for bond in world.ask(ListTreasuries()).bonds if bond.maturity <= due.last]
    bond = max(bonds, key=lambda bond: bond.maturity)
    require(bond.maturity < due.first and lacking.up_to(FACE).times("1.15") < buying_power(world))

    async def last_in_time(ui: Operator) -> str:
        start = (await read(ui, budget.savings_goals.figure(goal.id, "due"))).first
        await read(ui, bonds_needed)
        await ui.open("brokerage", "bonds", say="The bond must mature before that month.")
        in_time = [one for one in await ui.read_table("bonds") if day(one["maturity"]) < start]
        latest = max(in_time, key=lambda one: day(one["maturity"]))
        ui.note(f"The last that does is due on {latest.shown['maturity']}.")
        return latest.id

    bonds_needed = (budget.savings_goals.figure(goal.id, "remaining") / dollars(FACE)).up_to(1)
    issue = known(bond.symbol, last_in_time, ListTreasuries(), bond)
    briefs = [
        f"Lock in my {name} goal with Treasuries. With the cash already in the brokerage, buy at"
        " market the last issue that matures before the goal's target month: the fewest bonds whose"
        " face value covers what remains to be saved.",
        f"See in my budget how much the {name} goal still needs, and by when. I'd like bonds to pay"
        " that back in time, so buy just enough face value (round up to whole bonds, and ignore"
        " coupons) of the Treasury that matures closest to that month without running past it."
        " Market order, from my brokerage cash.",
        f"Match a Treasury to the savings goal {name}. Maturity: the latest before its target"
        " month. Face value: its remaining amount, rounded up to a multiple of $1,000. Buy at"
        " market, and move no money between accounts.",
    ]
    return compose(world, brokerage.buy(issue, bonds_needed).today(), briefs=briefs)
