"""Questions that no one app can answer."""

from dataclasses import replace
from decimal import Decimal

from ....engines import GetOverview, ListDebts, ListLots, ListTransactions, ListTreasuries
from ....engines.dates import ONE_DAY, Month, written
from ....engines.filings.reading import ListFilings, filing_fact
from ....engines.market.calendar import on_or_after, on_or_before
from ....engines.money import total
from ... import Money, Rng, Task, World, dollars, require, template
from ...composing import answer, compose, known
from ...parts import brokerage
from ...parts.brokerage.history import hold, own
from ...parts.brokerage.setups import untouched_stock
from ...parts.budget.setups import name_of
from ...parts.filings import viewer
from ...parts.filings.news import announce
from ...parts.filings.subject import Subject
from ...solving import Operator, compare, day, highest, money, plus, see, work_out
from ...solving.cells import DATE


@template("easy", "read calculate", app="cross", version=2)
def net_worth_at_market(world: World, rng: Rng) -> Task:
    """Restate the budget's net worth with the holdings at market prices."""
    hold(world, rng, untouched_stock(world, rng))
    overview, gain = world.ask(GetOverview()), brokerage.account("unrealized_gain")
    require(abs(gain.on(world)) > dollars(100))
    # The terminal's gain is over the tax basis, which only a wash sale parts from the cost.
    require(not any(lot.washed for lot in world.brokerage.lots.values()))

    async def at_cost(ui: Operator) -> Money:
        return money(await ui.read("overview.net_worth"))

    worth = known(overview.net_worth, at_cost, GetOverview(), overview) + gain
    briefs = [
        "The budgeting app's net worth counts my brokerage holdings at what they cost. What is my"
        " net worth with them at their last prices instead?",
        "A lender wants my net worth at market value, and my budget only carries the stocks at"
        " cost. What figure should I put down for today, before any tax?",
        "Mark my net worth to market: everything as the budgeting app has it, except that the"
        " securities are at the terminal's last prices and not at cost.",
    ]
    return compose(world, answer(worth, "money", "1"), briefs=briefs)


@template("easy", "compare calculate", app="cross", version=2)
def prepay_or_buy_treasury(world: World, rng: Rng) -> Task:
    """Weigh the interest that a prepayment saves against a Treasury's yield after tax."""
    spare, tax = rng.dollars(2000, 8000, step=250), rng.choice((12, 22, 24, 32))
    for id, cheap in world.household.debts.items():
        if cheap.apr < 6:  # Paying it would save too little over any Treasury to ask about.
            world.household.debts[id] = replace(cheap, apr=cheap.apr + 3)
    large = [debt for debt in world.ask(ListDebts()) if debt.owed >= spare]
    require(large and all(debt.id != "card" for debt in large))
    debt = max(large, key=lambda debt: debt.apr)
    bond = rng.choice(world.ask(ListTreasuries()).bonds[3:10])
    matures = Month.of(bond.maturity)
    gap = Decimal(spare.plain) * (debt.apr - bond.ask_yield * (100 - tax) / 100) / 100
    require(gap > 40)

    async def look_up(ui: Operator) -> Money:
        await ui.click("nav.debts", say=f"Only a debt of {spare} or more will do.")
        compare(ui, rows := await ui.read_table("debts"), "owed")
        apr = highest(ui, [row for row in rows if money(row["owed"]) >= spare], "apr")["apr"]
        await ui.open("brokerage", "bonds", say=f"What does the bond of {matures.name} yield?")
        rows = await ui.read_table("bonds")
        earns = see(ui, next(r for r in rows if Month.of(day(r["maturity"])) == matures), "yield")
        return work_out(ui, "The gap", f"{spare} * ({apr} - {earns} * (1 - {tax}%))", Money)

    saving = known(gap, look_up, ListDebts(), debt, ListTreasuries(), bond)
    briefs = [
        f"I have {spare} to spare. I could put it toward the debt with the highest APR among those"
        f" on which I owe at least that much, or into the Treasury that matures in {matures.name},"
        f" at its ask yield less {tax}% tax on the interest. How much better off does paying the"
        f" debt leave me after one year, by simple interest? Change nothing.",
        f"Just advice, no payments or trades. I could put {spare} into my costliest debt, by APR,"
        f" that's big enough to absorb all of it, or into the {matures.name} Treasury at its ask"
        f" yield, of which I'd lose {tax}% to tax. With no compounding, by how much does a year's"
        f" interest saved on the debt beat a year's interest on the Treasury after tax?",
        f"Work out A minus B, and give only that. A: one year's simple interest on {spare} at the"
        " highest APR of any debt of mine with a balance of that much or more. B: the same at the"
        f" ask yield of the Treasury due in {matures.name}, after {tax}% tax.",
    ]
    return compose(world, answer(saving, "money", "1"), briefs=briefs)


@template("hard", "search judge calculate", app="cross", opens="filings", max_steps=40, version=2)
def class_action_claim(world: World, rng: Rng) -> Task:
    """Date a class period from two filings, and size the claim of the lots bought in it."""
    subject, year = Subject.with_finding(world, rng, "restatement")
    report, notice = subject.latest("report", f"FY{year}"), subject.latest("4.02")
    symbol, began, ended = subject.symbol, report.filed, notice.filed
    inside = rng.sample(range(4, (ended - began).days - 6), rng.integer(2, 3))
    bought = [
        *(on_or_before(began - ONE_DAY * n) for n in rng.sample(range(2, 70), rng.integer(1, 3))),
        *(on_or_after(began + ONE_DAY * n) for n in inside),
        *(on_or_after(ended + ONE_DAY * n) for n in rng.sample(range(2, 70), rng.integer(1, 3))),
    ]
    require(max(bought) < world.today)
    for date in sorted(bought):
        own(world, symbol, rng.integer(1200, 4200), date)
    lots = [lot for lot in world.ask(ListLots()) if lot.symbol == symbol]
    require(all(lot.acquired not in (began, ended) for lot in lots))
    covered, rate = [lot for lot in lots if began < lot.acquired < ended], rng.cents(1, 6)
    claim, name = rate * sum(lot.quantity for lot in covered), subject.named(rng)

    async def look_up(ui: Operator) -> Money:
        last = day((await viewer.open_latest(ui, symbol, "4.02"))["filed"])
        withdrawn = viewer.after("fiscal", await ui.read("doc.4.02-1", "fiscal"))
        await viewer.open_company(ui, symbol, say=f"When was the fiscal {withdrawn} report filed?")
        await ui.choose("filter.form", "10-K")
        first = day((await ui.find_row("filings", form="10-K", period=f"FY{withdrawn}"))["filed"])
        await ui.open("brokerage", "lots", say=f"That is {written(first)} to {written(last)}.")
        compare(ui, rows := await ui.read_table("lots", symbol=symbol), "acquired")
        shares = plus(row["quantity"] for row in rows if first < day(row["acquired"]) < last)
        return work_out(ui, "The claim on the lots within it", f"({shares}) * {rate}", Money)

    source = subject.source(notice, subject.registrant.fact(f"FY{year}", "withdrawn"))
    filed = ListFilings(company=symbol, form="10-K"), filing_fact(report.id)
    found = known(claim, look_up, source, *filed, ListLots(), *covered)
    briefs = [
        f"A class action against {name} pays {rate} for each share that I still hold and bought"
        " after the company first filed the 10-K that it later withdrew, and before the 8-K in"
        " which it said not to rely on it. How much can I claim? Answer with the amount, to the"
        " cent.",
        f"{name} settled with shareholders over the annual statements it had to restate: {rate} a"
        " share. The class period runs from the day the original 10-K was filed to the day of the"
        " non-reliance 8-K. Going by my open tax lots bought in that period, what's my payout? Just"
        " the dollar amount, to the cent.",
        f"Claim form for the {name} settlement, total due at {rate} per eligible share. Eligible:"
        " shares still in my brokerage account that were acquired between the filing of the"
        " misstated 10-K and the filing of the 8-K (Item 4.02) that disowned it. Give the total"
        " alone, to the cent.",
    ]
    return compose(world, answer(found), briefs=briefs)


@template("hard", "search judge read", app="cross", opens="filings", max_steps=25, version=2)
def charges_in_breach_window(world: World, rng: Rng) -> Task:
    """Total the card charges that fall in a retailer's corrected dates for a data breach."""
    subject, card = rng.choice(Subject.every(world, "Retail")), name_of(world, "card")
    payee = world.household.payee_named(subject.name, "shopping").id
    visits = [world.today - ONE_DAY * (n * 13 + rng.integer(0, 8)) for n in range(12, 0, -1)]
    charges = [
        world.ledger.post(visit, "card", -rng.cents(12, 70), payee=payee, category="shopping")
        for visit in visits
    ]
    first, last = rng.integer(1, 4), rng.integer(7, 10)
    began, ended = visits[first] - ONE_DAY * 2, visits[last] + ONE_DAY * 2
    debit = -rng.cents(12, 70)  # In the window, but not on the card.
    world.ledger.post(visits[5] + ONE_DAY, "checking", debit, payee=payee, category="shopping")
    exposed = [charge for charge in charges if began <= charge.date <= ended]
    source = announce(subject, rng,
        first=("reports a theft of card data", "Card numbers may have been copied at our checkouts"
               f" from {written(visits[first + 2])} through {written(ended)}. We are still"
               " investigating."),
        last=("gives an update on the theft of card data", "Our investigation is complete, and"
              " this replaces our earlier notice. Cards used at our checkouts from"
              f" {written(began)} through {written(ended)} were exposed."),
        rumor=("breach said to be wider", f"The theft went on from {written(visits[0])} through"
               f" {written(visits[-1])}, an anonymous post claims. The company denies it."),
    )  # fmt: skip
    spent = -total(charge.amount for charge in exposed)

    async def look_up(ui: Operator) -> Money:
        start, end = map(day, DATE.findall(await viewer.last_word(ui, subject.symbol)))
        await ui.open("budget", say="I need the card's charges there between those dates.")
        await ui.click("accounts.card")
        await ui.fill("filter.search", subject.name)
        await ui.fill("filter.start", start)
        await ui.fill("filter.end", f"{end}\n")
        return -money(await ui.read("register.total"))

    how = "Answer with the total as a positive amount, to the cent."
    listed = ListTransactions(account="card", search=subject.name)
    facts = (f"transaction:{charge.id}" for charge in exposed)
    briefs = [
        f"{subject.name} has had card data stolen. By the dates that the company itself now gives"
        f" in the news, how much did I charge there on my {card} while cards were exposed? {how}",
        f"My bank is asking what I spent with the {card} at {subject.name} during its data breach."
        " Use the period in the company's latest release, which is in the filings viewer, and not"
        f" what the press says. {how}",
        f"Find the exposure window that {subject.name} last announced for its card breach, and sum"
        f" my {card} purchases from that store inside it. {how}",
    ]
    return compose(world, answer(known(spent, look_up, source, listed, *facts)), briefs=briefs)
