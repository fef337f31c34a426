"""A company's news, carried through to the household's budget."""

from decimal import Decimal
from math import ceil

from ....engines import GetCorporateActions, GetPortfolio, ListBills, ListTransactions
from ....engines.history.tables import Change
from ....engines.household.records import envelope_id, new_id
from ....engines.household.simulation.catalog import EMERGENCY_FUND, FLEXIBLE
from ....engines.market.figures import rounded
from ... import Money, Rng, Task, World, dollars, require, template
from ...composing import compose, known, read
from ...parts import brokerage, budget, filings
from ...parts.brokerage.history import days_ago, own
from ...parts.brokerage.routines import go
from ...parts.brokerage.setups import untouched_stock
from ...parts.budget.routines import search
from ...parts.budget.setups import employer, group, rename
from ...parts.filings import viewer
from ...parts.filings.news import announce
from ...parts.filings.subject import Subject, subject_of
from ...solving import Operator, see, work_out

PAY = "Direct deposit"


@template("hard", "search judge calculate form", app="cross", version=2)
def emergency_fund_after_layoffs(world: World, rng: Rng) -> Task:
    """Size the emergency fund by the share of its staff that the employer is letting go."""
    plans = [(s, f) for s in Subject.every(world) for f in s.filings[:60] if f.topic == "2.05"]
    subject, _ = rng.choice(sorted(plans, key=lambda pair: pair[1].filed)[-4:])
    plan, year, month = subject.latest("2.05"), subject.last_year, world.month.plus(-1)
    rename(world, employer(world), subject.name)
    expenses, base = budget.cash_flow(month, "expenses"), rng.integer(2, 4)
    employees = subject.registrant.employees(year)
    require(plan.figure * 1000 / employees % 1 != Decimal("0.5"))
    goal, share = world.household.goals[new_id(EMERGENCY_FUND, ())], plan.figure * 100 / employees

    async def months(ui: Operator) -> Decimal:
        await search(ui, PAY)
        company = (await ui.find_row("register"))["payee"]
        ui.note(f"The pay comes from {company}.")
        await viewer.open_latest(ui, company, "2.05")
        jobs = viewer.after("eliminate", await ui.read("doc.2.05-1", "eliminate"))
        staff = await read(ui, filings.head_count(company))
        share = work_out(ui, "The percent to go", f"{jobs} * 100 / {staff}", Decimal)
        return work_out(ui, "Months of expenses", f"{base} + {rounded(share, 1)}", Decimal)

    sources = subject.opening(plan, "2.05"), subject.disclosure(year, "employees")
    cover = known(base + rounded(share, 1), months, ListTransactions(search=PAY), *sources)
    require((target := (expenses * cover).up_to(100)).on(world) > goal.target)
    briefs = [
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
    ]
    return compose(world, budget.set_target(goal.id, target), briefs=briefs)


@template("hard", "search judge calculate grid", app="cross", max_steps=40, version=4)
def pass_on_price_rise(world: World, rng: Rng) -> Task:
    """Carry a provider's corrected price rise into its bill and the monthly plan."""
    subject = rng.choice(Subject.every(world, "Technology"))
    require("Semiconductor" not in subject.name)
    bill = next(bill for bill in world.household.bills.values() if bill.category == "internet")
    rename(world, bill.payee, subject.name)
    rise, misprint, business, rumored = (Decimal(n) / 10 for n in rng.sample(range(41, 180), 4))
    amount = bill.amount.times(100 + rise, over=100)
    require(int(bill.amount) * rise % 100 != 50 and abs(rise - misprint) > 1)
    require(world.household.categories[bill.category].plan != amount.up_to(1))
    source = announce(subject, rng,
        first=("to raise internet prices", f"From the next bill, home plans go up by {misprint}%"
               f" and business plans by {business}%."),
        last=("corrects its notice of new prices", "Our earlier notice had an error. Business plans"
              f" go up by {business}% as stated, but home plans go up by {rise}%, and not by"
              f" {misprint}%."),
        rumor=("customers brace for higher bills", f"Households could end up paying {rumored}%"
               " more, one analyst guessed."))  # fmt: skip

    async def look_up(ui: Operator) -> Money:
        await ui.click("nav.bills", say="Who bills for Internet, and how much?")
        row = await ui.find_row("bills", category="Internet")
        old = see(ui, row, "amount")
        more = viewer.after("home plans go up by", await viewer.last_word(ui, row.name))
        return work_out(ui, "The new bill", f"{old} * (1 + {more}%)", Money)

    def funds_the_rise(change: Change) -> bool:
        """This month may get the new price or the rise, to the next dollar, and no more."""
        if change.id != envelope_id(world.month, bill.category):
            return False
        most = max(amount, change.before + amount - bill.amount).up_to(1)
        return min(change.before, amount) <= change.after <= most

    price = known(amount, look_up, ListBills(), f"bill:{bill.id}", source)
    plan = budget.set_plan(bill.category, price.up_to(1))
    edits = budget.set_bill(bill.id, price).today(), plan.today()
    briefs = [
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
    ]
    return compose(world, *edits, briefs=briefs, allow=funds_the_rise)


@template("hard", "search calculate grid", app="cross", opens="filings", max_steps=40, version=3)
def budget_for_dividend_cut(world: World, rng: Rng) -> Task:
    """Lower a monthly plan by the income that a holding's dividend cut takes away."""
    symbol = untouched_stock(world, rng)
    actions = GetCorporateActions(symbol=symbol)
    require(declared := world.ask(actions).dividends)
    latest = max(declared, key=lambda dividend: dividend.paid)
    require(latest.paid > days_ago(world, 95) and latest.amount >= Decimal("0.2"))
    shares = own(world, symbol, rng.integer(30_000, 60_000), days_ago(world, rng.integer(200, 400)))
    cut_to = rounded(latest.amount * rng.integer(15, 60) / 100, 2)
    category, subject = rng.choice(group(world, FLEXIBLE)), subject_of(world, symbol)
    less = dollars(ceil(shares * (latest.amount - cut_to) / 3))
    require(dollars(25) < less < category.plan - dollars(20))
    planned, rumored = (rounded(latest.amount * share / 100, 2) for share in (75, 5))
    source = announce(subject, rng,
        first=("to review its dividend", "The board is considering a quarterly dividend of about"
               f" ${planned} a share, but has not decided."),
        last=("cuts its dividend", f"The board has set the quarterly dividend at ${cut_to} a share,"
              " from the next one that it declares."),
        rumor=("dividend may fall further", f"It could go as low as ${rumored} a share next year,"
               " one fund manager said."))  # fmt: skip

    async def look_up(ui: Operator) -> Money:
        new = viewer.amounts(await viewer.last_word(ui, symbol))[0]
        held = await read(ui, brokerage.positions.figure(symbol, "quantity"))
        await go(ui, f"{symbol} DVD", say="What did it pay before?")
        old = see(ui, await ui.find_row("dividends"), "amount")
        return work_out(ui, "The loss a month", f"{held} * ({old} - {new}) / 3", Money, up=1)

    name = subject.named(rng)
    loss = known(less, look_up, source, GetPortfolio(), f"position:{symbol}", actions, latest)
    plan = budget.categories.figure(category.id, "plan") - loss
    briefs = [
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
    ]
    return compose(world, budget.set_plan(category.id, plan), briefs=briefs)
