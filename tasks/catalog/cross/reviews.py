"""Long pieces of work: a list of companies is checked one by one, and all three apps are used."""

from dataclasses import replace
from decimal import Decimal

from ....engines import FundGoals, GetPortfolio, ListGoals, ListWatchlists, UnwatchSymbol
from ....engines.household.goals import by_priority
from ....engines.market.quotes import quote
from ....engines.money import ZERO, total
from ... import Money, Rng, Task, World, require, template
from ...checks import Achieved, By, Check, Transferred
from ...composing import Goal, Lookup, compose, each, known, read
from ...parts import brokerage, budget
from ...parts.brokerage.goals import once_settled
from ...parts.brokerage.history import hold_among
from ...parts.brokerage.setups import drop_orders, held, leave_cash, untouched
from ...parts.budget.routines import confirm
from ...parts.budget.setups import add_income
from ...parts.budget.values import CHECKING
from ...parts.filings import notes, viewer
from ...parts.filings.subject import Source, Subject, subject_of
from ...solving import Operator


def _discloses_customer(subject: Subject) -> bool:
    return subject.sector != "Retail" and not subject.registrant.listing.is_bank


def _customer(subject: Subject) -> Source:
    period = f"FY{subject.last_year}"
    fact = subject.registrant.fact(period, "customer")
    return subject.source(subject.latest("report", period), fact)


@template(
    "hard",
    "search read judge calculate form",
    app="cross",
    opens="brokerage",
    max_steps=130,
    version=3,
)
def derisk_and_fund_goals(world: World, rng: Rng) -> Task:
    """Trim each holding that leans on one customer, and fund the goals once the cash settles."""
    others = [subject_of(world, one.symbol) for one in untouched(world)]
    lacking = 5 - sum(_discloses_customer(subject_of(world, one.symbol)) for one in held(world))
    disclosing = [one.symbol for one in others if _discloses_customer(one)]
    hold_among(world, rng, rng.sample(disclosing, max(lacking, 2)))
    positions = world.ask(GetPortfolio()).positions
    told = [s for p in positions if _discloses_customer(s := subject_of(world, p.symbol))]
    shares = {one.symbol: one.registrant.customer_share(one.last_year) for one in told}
    bars = [
        bar
        for bar in (Decimal(n) / 10 for n in range(100, 320))
        if sum(share > bar for share in shares.values()) in (3, 4) and bar not in shares.values()
    ]
    require(bars)
    bar, part = rng.choice(bars), rng.choice((20, 25, 30, 40))
    sold = {p.symbol: p.quantity * part // 100 for p in positions if shares.get(p.symbol, 0) > bar}
    require(all(sold.values()))
    quotes = [quote(world.market, symbol) for symbol in sold]
    proceeds = total(now.worth(sold[now.symbol], now.bid) for now in quotes)
    first, second, *_ = by_priority(world)
    for goal, share in ((first, rng.integer(20, 60)), (second, rng.integer(100, 140))):
        target = (world.ledger.balance(goal.id) + proceeds.times(share, over=100)).up_to(100)
        world.household.goals[goal.id] = replace(goal, target=target)
    filled = world.ask(ListGoals())[0].remaining
    drop_orders(world)  # So that no fill overnight takes the cash.
    leave_cash(world, rng.cents(20, 90))

    async def leaning(ui: Operator) -> list[str]:
        await ui.click("nav.positions", say="Which stocks do I hold, and how much cash is there?")
        await read(ui, cash)
        found: list[str] = []
        for row in await ui.read_table("positions"):
            await viewer.open_company(ui, row.name)
            await ui.choose("filter.form", "10-K")
            await viewer.open_first(ui, form="10-K")
            over = await notes.read_customer_share(ui) > bar
            ui.note(f"So {row.name} is {'' if over else 'not '}over {bar}%.")
            found += [row.name] * over
        return found

    def trim(symbol: str) -> Goal:
        return brokerage.sell(symbol, brokerage.positions.figure(symbol, "quantity") * part // 100)

    async def cash_raised(ui: Operator) -> Money:
        return await read(ui, brokerage.account("cash") - cash)

    async def fund(ui: Operator) -> None:
        await ui.open("budget", "goals", say="The app can share it out by priority.")
        await ui.click("goals.fund")
        await ui.choose("fund.source", CHECKING)
        await ui.fill("fund.amount", await read(ui, raised))
        await confirm(ui, "fund")

    def funded(look: Lookup) -> list[Check]:
        look.need(ListGoals(), f"goal:{first.id}")
        parts = (first, filled), (second, proceeds - filled)
        sent = (Transferred(goal, amount, source="checking") for goal, amount in parts)
        return [By(world.month.last, one) for one in sent]  # Interest then changes what they lack.

    cash, raised = brokerage.account("cash"), known(proceeds, cash_raised)
    sales = each(known([*sold], leaning, GetPortfolio(), *map(_customer, told)), trim).today()
    funding = Goal(funded, fund, route=lambda _: [FundGoals(source="checking", amount=proceeds)])
    withdrawal = once_settled("sell", "withdrawal", brokerage.withdraw(raised))
    briefs = [
        "Check the latest 10-K of each stock that I hold for the share of revenue that came from"
        f" its largest customer. Where that is above {bar}%, sell {part}% of my shares today at"
        " market, rounded down. Once the sales have settled, withdraw exactly their proceeds, and"
        " only then transfer that sum from checking to my savings goals in order of priority,"
        " filling each to its target before the next. You may advance the day.",
        "I'm uneasy owning companies that lean on a single buyer. Go through all my positions, and"
        f" wherever the newest 10-K says that one customer made up more than {bar}% of revenue,"
        f" sell {part}% of the position (round down, market order, today). Move the day on until"
        " the money can come out, and bring just what those sales raised to checking. Only then"
        " does it all go to my savings goals: the top priority until it's full, then the next.",
        f"1) List my holdings whose most recent 10-K puts the largest customer above {bar}% of"
        f" revenue. 2) Today, sell {part}% of each at market, rounded down to whole shares. 3)"
        " Advance to settlement, and withdraw the total proceeds, to the cent. 4) Only then, fund"
        " the savings goals by priority with that amount, from checking, none past its target.",
    ]
    briefs = [f"{brief} Finish within this month." for brief in briefs]
    return compose(world, sales, withdrawal, funding.after(withdrawal), briefs=briefs)


def _meeting_year(subject: Subject) -> int:
    """The fiscal year in which its latest annual meeting was held."""
    held, quarters = subject.latest("5.07").filed, subject.registrant.quarters
    return next(y for y in subject.registrant.fiscal_years if held <= quarters[y, 4].end)


def _votes(subject: Subject) -> list[Source]:
    return subject.pay_votes(subject.latest("5.07"), _meeting_year(subject))


@template("hard", "search calculate judge form", app="cross", max_steps=130, version=4)
def fund_a_screened_basket(world: World, rng: Rng) -> Task:
    """Screen a watchlist by its pay votes, and split checking's spare cash over those that pass."""
    bar, cushion = rng.integer(65, 93), rng.dollars(1000, 2500, step=250)
    cheap = [one for one in untouched(world) if world.market.last(one.symbol) < 400]
    stocks = [subject_of(world, one.symbol) for one in rng.shuffled(cheap)]
    support = {subject: subject.pay_support(_meeting_year(subject)) for subject in stocks}
    passing = [s for s in stocks if support[s] > bar + 1][:4]
    failing = [s for s in stocks if support[s] < bar - 1][:6]
    require(len(passing) > 2 and len(passing) + len(failing) > 8)
    listed = rng.shuffled([*passing, *failing])
    ideas = world.brokerage.watchlists["ideas"]
    world.brokerage.watchlists["ideas"] = replace(ideas, symbols=tuple(s.symbol for s in listed))
    leave_cash(world, ZERO)
    low = budget.forecast_low()
    add_income(world, cushion + rng.cents(4000, 8000) - low.on(world))
    spare = (low - cushion).down_to(100)

    async def voted_down(ui: Operator) -> list[str]:
        await read(ui, spare)
        await ui.open("brokerage", say="Which stocks are on the watchlist?")
        found: list[str] = []
        for row in await ui.read_table("watchlist"):
            await viewer.open_latest(ui, row.name, "5.07")
            under = await viewer.read_pay_support(ui) < bar
            ui.note(f"So {row.name} {'is under' if under else 'reaches'} {bar}%.")
            found += [row.name] * under
        return found

    async def unwatch(ui: Operator) -> None:
        for symbol in await read(ui, weak):
            await ui.open("brokerage", "monitor")
            await ui.click(f"watchlist.{symbol}.remove", say=f"{symbol} fell short.")

    def unwatched(look: Lookup) -> list[Check]:
        return [Achieved(*(UnwatchSymbol(watchlist="ideas", symbol=s) for s in look(weak)))]

    async def still_listed(ui: Operator) -> list[str]:
        await ui.open("brokerage", "monitor", say="Which stocks are left?")
        ui.note(f"There are {len(rows := await ui.read_table('watchlist'))} left.")
        return [row.name for row in rows]

    def buy(symbol: str) -> Goal:
        return brokerage.buy(symbol, spare / len(passing) // brokerage.price(symbol))

    votes = (source for subject in listed for source in _votes(subject))
    weak = known([s.symbol for s in failing], voted_down, ListWatchlists(), *votes)
    buys = each(known([s.symbol for s in passing], still_listed), buy).today()
    briefs = [
        "For each stock on my Ideas watchlist, read how shareholders voted on executive pay at the"
        f" latest annual meeting. Take it off the list if under {bar}% were in favor, leaving"
        " abstentions out. Then take the forecast low for checking, as the budget's Close Month"
        f" page shows it now, less {cushion}, rounded down to a multiple of $100. Deposit that in"
        " the brokerage, divide it equally among the stocks still on the list, and buy at market as"
        " many whole shares of each as its part pays for at the ask. Do not close the month.",
        "Time to put my spare cash to work. Spare means the forecast low under Close Month in my"
        f" budget (just look, before moving anything), minus a cushion of {cushion}, rounded down"
        " to the hundred. Move that from checking to the brokerage. I only want the names on my"
        f" Ideas watchlist whose last say-on-pay vote won at least {bar}% of the votes for and"
        " against; remove the others from the list. Give each keeper the same number of dollars,"
        " and buy at market all the whole shares that covers at the ask.",
        "1) Ideas watchlist: remove each company whose most recent Item 5.07 filing shows for /"
        f" (for + against) below {bar}% on executive pay. 2) Deposit from checking to the"
        f" brokerage: the present forecast low on the budget's Close Month page minus {cushion},"
        " rounded down to $100. The month stays open. 3) Buy each remaining stock at market:"
        " deposit / number of stocks / ask, rounded down to whole shares.",
    ]
    goals = Goal(unwatched, unwatch).today(), brokerage.deposit(spare).today(), buys
    return compose(world, *goals, briefs=briefs)
