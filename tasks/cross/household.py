"""A company's news, carried through to the household's budget."""

from decimal import Decimal

from ...engines import (
    EditBill,
    EditCategory,
    EditGoal,
    GetBudget,
    GetCorporateActions,
    GetMonthlyTotals,
    GetPortfolio,
    ListBills,
    ListTransactions,
    Money,
    Rng,
    World,
    dollars,
)
from ...engines.history.tables import Change
from ...engines.household.records import envelope_id, new_id
from ...engines.household.simulation.catalog import EMERGENCY_FUND, FLEXIBLE
from ...engines.market.figures import rounded
from ..brokerage.desk import untouched
from ..brokerage.history import days_ago, own
from ..brokerage.routines import go, shares_in
from ..budget.picks import group
from ..budget.routines import edit_cell, search
from ..checks.achieved import Achieved
from ..filings import viewer
from ..filings.shelf import Subject
from ..operator import Operator, money, number
from ..redraw import require
from ..registry import Difficulty, Skill
from ..task import Task
from .errand import across, errand
from .routines import cash_flow, last_word, switch
from .setups import announce, employer, rename, subject_of

PAY = "Direct deposit"


@across("budget", Difficulty.HARD, Skill.SEARCH, Skill.JUDGE, Skill.CALCULATE, Skill.FORM)
def emergency_fund_after_layoffs(world: World, rng: Rng) -> Task:
    """Size the emergency fund by the share of its staff that the employer is letting go."""
    plans = [(s, f) for s in Subject.every(world) for f in s.filings[:60] if f.topic == "2.05"]
    subject, _ = rng.choice(sorted(plans, key=lambda pair: pair[1].filed)[-4:])
    plan, year, month = subject.latest("2.05"), subject.last_year, world.month.plus(-1)
    rename(world, employer(world), subject.name)
    report, base = GetMonthlyTotals(start=month, end=month), rng.integer(2, 4)

    def target(expenses: Money, jobs: Decimal, staff: Decimal | int) -> Money:
        return expenses.times(base + rounded(jobs * 100 / staff, 1)).up_to(100)

    employees = subject.registrant.employees(year)
    require(plan.figure * 1000 / employees % 1 != Decimal("0.5"))
    wanted = target(world.ask(report)[0].expenses, plan.figure, employees)
    goal = world.household.goals[new_id(EMERGENCY_FUND, ())]
    require(wanted > goal.target)

    async def solve(ui: Operator) -> None:
        spent = await cash_flow(ui, month, "expenses")
        await search(ui, PAY)
        company = (await ui.find_row("register"))["payee"]
        await switch(ui, "filings", say=f"The pay comes from {company}.")
        await viewer.open_latest(ui, company, "2.05")
        jobs = viewer.after("eliminate", await ui.read("doc.2.05-1"))
        staff = await viewer.read_head_count(ui, company)
        await switch(ui, "budget", "goals", say=f"{jobs} of {staff} jobs are to go.")
        await ui.click((await ui.find_row("goals", name=EMERGENCY_FUND)).control("edit"))
        await ui.fill("goal.target", f"{target(spent, jobs, staff).plain}\n")

    return errand(
        "My employer, whose direct deposits are in my budget, is cutting jobs. Take the number in"
        " its latest 8-K on job cuts as a percent of the employees in its latest 10-K, to one"
        f" decimal. Set the target of my {EMERGENCY_FUND} goal to {base} months of expenses plus"
        f" one month for each percent, pro rata, at the expenses of {month.name} in the cash flow"
        " report. Round it up to a multiple of $100, and move no money.",
        "Layoffs at work have me worried (the company is the one that pays me by direct deposit)."
        " Ignore the press: what percent of its staff, by the head count in its newest 10-K, is"
        " going under the last plan it filed an 8-K for? Round that to one decimal and add"
        f" {base}. That's how many months of expenses I want as my {EMERGENCY_FUND} target, at what"
        f" the cash flow report shows for {month.name}, rounded up to the next $100. Only change"
        " the target.",
        f"Edit the goal {EMERGENCY_FUND}. New target: E x ({base} + P), rounded up to $100. E is my"
        f" expenses for {month.name} in the cash flow report. P is 100 x the positions eliminated"
        " in my employer's most recent Item 2.05 filing / the employees in its most recent 10-K,"
        " rounded to one decimal. My employer is the payer of my direct deposits.",
        expect=[Achieved(EditGoal(goal=goal.id, target=wanted))],
        solve=solve,
        reads=[report, ListTransactions(search=PAY)],
        facts=[f"totals:{month}"],
        sources=[subject.opening(plan, "2.05"), subject.disclosure(year, "employees")],
    )


@across(
    "budget", Difficulty.MEDIUM, Skill.SEARCH, Skill.JUDGE, Skill.CALCULATE, Skill.GRID, version=2
)
def pass_on_price_rise(world: World, rng: Rng) -> Task:
    """Carry a provider's corrected price rise into its bill and the monthly plan."""
    subject = rng.choice(Subject.every(world, "Technology"))
    require("Semiconductor" not in subject.name)
    bill = next(bill for bill in world.household.bills.values() if bill.category == "internet")
    rename(world, bill.payee, subject.name)
    rise, misprint, business, rumored = (Decimal(n) / 10 for n in rng.sample(range(41, 180), 4))
    amount = bill.amount.times(100 + rise, over=100)
    require(int(bill.amount) * rise % 100 != 50 and abs(rise - misprint) > 1)
    source = announce(
        subject,
        rng,
        first=("to raise internet prices", f"From the next bill, home plans go up by {misprint}%"
               f" and business plans by {business}%."),
        last=("corrects its notice of new prices", "Our earlier notice had an error. Business plans"
              f" go up by {business}% as stated, but home plans go up by {rise}%, and not by"
              f" {misprint}%."),
        rumor=("customers brace for higher bills", f"Households could end up paying {rumored}%"
               " more, one analyst guessed."),
    )  # fmt: skip

    async def solve(ui: Operator) -> None:
        await ui.click("nav.bills")
        row = await ui.find_row("bills", category="Internet")
        await switch(ui, "filings", say=f"The provider is {row['payee']}.")
        more = viewer.after("home plans go up by", await last_word(ui, row["payee"]))
        price = money(row["amount"]).times(100 + more, over=100)
        await switch(ui, "budget", "bills", say=f"At {more}% more, the bill is {price}.")
        await ui.click(row.control("edit"))
        await ui.fill("bill.amount", f"{price.plain}\n")
        await ui.click("nav.budget")
        await edit_cell(ui, await ui.find_row("envelopes", name="Internet"), "plan", price.up_to(1))

    def funds_the_rise(change: Change) -> bool:
        this_month = (change.table, change.id) == (
            "assignment",
            envelope_id(world.month, bill.category),
        )
        return this_month and change.after >= min(change.before, amount)

    return errand(
        "The company that bills me for Internet has announced a price rise, which is in the filings"
        " viewer's news. I am on a home plan. Raise the scheduled bill by the percent that the"
        " company now gives, to the nearest cent, and set the Internet category's monthly plan to"
        " the new bill rounded up to a whole dollar.",
        "I hear my home internet is going up. Look up what the provider itself last said about it"
        " (it's a listed company, and its name is on the bill), and put the new price on my"
        " scheduled bill, to the nearest cent. The monthly plan for Internet should follow, rounded"
        " up to the dollar.",
        "Two edits in my budget, from my Internet provider's latest release on home plan prices."
        " Bill amount: the present one plus the announced percent, rounded to the cent. Monthly"
        " plan of the Internet category: that amount, rounded up to whole dollars.",
        expect=[
            Achieved(
                EditBill(bill=bill.id, amount=amount),
                EditCategory(category=bill.category, plan=amount.up_to(1)),
            )
        ],
        solve=solve,
        reads=[ListBills()],
        facts=[f"bill:{bill.id}"],
        sources=[source],
        allow=funds_the_rise,
    )


@across("filings", Difficulty.MEDIUM, Skill.SEARCH, Skill.CALCULATE, Skill.GRID, version=2)
def budget_for_dividend_cut(world: World, rng: Rng) -> Task:
    """Lower a monthly plan by the income that a holding's dividend cut takes away."""
    symbol = rng.choice(untouched(world)).symbol
    actions = GetCorporateActions(symbol=symbol)
    require(declared := world.ask(actions).dividends)
    latest = max(declared, key=lambda dividend: dividend.paid)
    require(latest.paid > days_ago(world, 95) and latest.amount >= Decimal("0.2"))
    shares = own(world, symbol, rng.integer(30_000, 60_000), days_ago(world, rng.integer(200, 400)))
    cut_to = rounded(latest.amount * rng.integer(15, 60) / 100, 2)
    category, subject = rng.choice(group(world, FLEXIBLE)), subject_of(world, symbol)

    def lost(count: int, old: Decimal, new: Decimal) -> Money:
        return Money(100).times(count * (old - new), over=3).up_to(1)

    less = lost(shares, latest.amount, cut_to)
    require(dollars(25) < less < category.plan - dollars(20))
    planned, rumored = (rounded(latest.amount * share / 100, 2) for share in (75, 5))
    source = announce(
        subject,
        rng,
        first=("to review its dividend", "The board is considering a quarterly dividend of about"
               f" ${planned} a share, but has not decided."),
        last=("cuts its dividend", f"The board has set the quarterly dividend at ${cut_to} a share,"
              " from the next one that it declares."),
        rumor=("dividend may fall further", f"It could go as low as ${rumored} a share next year,"
               " one fund manager said."),
    )  # fmt: skip

    async def solve(ui: Operator) -> None:
        new = viewer.amounts(await last_word(ui, symbol))[0]
        await switch(ui, "brokerage", "positions", say=f"It will pay ${new} a share.")
        count = shares_in(await ui.find_row("positions", symbol=symbol))
        await go(ui, f"{symbol} DVD")
        gap = lost(count, number((await ui.find_row("dividends"))["amount"]), new)
        await switch(ui, "budget", "budget", say=f"That is {gap} less a month.")
        row = await ui.find_row("envelopes", name=category.name)
        await edit_cell(ui, row, "plan", money(row["plan"]) - gap)

    name = subject.named(rng)
    return errand(
        f"{name} has just announced a smaller quarterly dividend. Against the newest one that the"
        " terminal lists for it, work out how much less my shares will bring in a month (a third of"
        " a quarter), rounded up to a whole dollar. Lower the monthly plan for"
        f" {category.name} in my budget by that much, and leave this month's assigned amount.",
        f"My dividends from {name} pay for {category.name}, and the news says the board has cut"
        " them. Compare the new rate with the last quarterly dividend it declared before the cut,"
        " for all the shares I own, and spread the loss over three months. Take that, rounded up"
        " to the dollar, off the category's monthly plan. Nothing else should change.",
        f"Reduce the monthly plan of the budget category {category.name} by: my shares of {name} x"
        " (its latest dividend per share in the terminal - the new one that its board has set, see"
        " the news) / 3, rounded up to whole dollars. This month's assigned amount stays.",
        expect=[Achieved(EditCategory(category=category.id, plan=category.plan - less))],
        solve=solve,
        reads=[GetPortfolio(), actions, GetBudget()],
        facts=[
            f"position:{symbol}",
            latest.fact,
            f"envelope:{envelope_id(world.month, category.id)}",
        ],
        sources=[source],
    )
