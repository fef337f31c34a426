"""Dialogues: briefs that leave a fact out, follow-ups, and requests that the user changes.

A change comes when a needed figure first comes into view, which is never on the first screen. So a
step always ends between the words and the deed, however many actions it holds.
"""

import re
from collections.abc import Collection
from dataclasses import replace
from operator import attrgetter

from ....engines import AddGoal, GetPortfolio, ListDebts
from ....engines.market.figures import rounded
from ... import Money, Rng, Task, World, dollars, require, template
from ...answers.expected import Near, OneOf
from ...answers.tolerance import near
from ...checks import (
    Answered,
    Asked,
    BeforeAnswering,
    By,
    Check,
    Interruption,
    Paid,
    Revised,
    TradedAtMarket,
    Transferred,
)
from ...composing import Lookup, read
from ...composing.builder import for_today
from ...parts import brokerage, budget, filings
from ...parts.brokerage.history import scatter_holdings
from ...parts.brokerage.setups import hold_at_least, shares_for
from ...parts.budget.values import CHECKING, SAVINGS
from ...parts.filings import viewer
from ...parts.filings.subject import Subject, reading
from ...parts.wording import spellings
from ...solving import Operator, compare, highest, lowest, money, see, work_out

NAMESAKES = {
    "the college fund": ("Maya's College Fund", "Owen's College Fund", "Noor's College Fund"),
    "my trip fund": ("Lisbon Trip Fund", "Kyoto Trip Fund", "Banff Trip Fund"),
    "the repair fund": ("Roof Repair Fund", "Boat Repair Fund", "Porch Repair Fund"),
}


@template("easy", "dialogue judge form", max_steps=40, version=2)
def add_to_a_fund(world: World, rng: Rng) -> Task:
    """Notice that two goals fit the request, and ask which is meant before moving money."""
    loosely, amount = rng.choice(list(NAMESAKES)), rng.dollars(150, 700, step=25)
    names, target = rng.sample(NAMESAKES[loosely], 2), rng.dollars(4000, 9000, step=500)
    for name in names:
        world.apply(AddGoal(name=name, target=target, due=world.month.plus(30)))
    meant = rng.choice([a for a in world.ledger.accounts.values() if a.name in names])

    async def solve(ui: Operator) -> None:
        await ui.click("nav.goals", say=f"Look for {loosely} among the goals.")
        words = loosely.partition(" ")[2]
        rows = [row for row in await ui.read_table("goals") if words in row["name"].lower()]
        names = " or ".join(row.name for row in rows)
        reply = await ui.ask(f"Do you mean {names}?", say="Two goals fit, so I must not guess.")
        await budget.save(next(row.id for row in rows if row.name in reply), amount).do(ui)

    return Task(
        brief=f"Move {amount} from {CHECKING} to {loosely}.",
        phrasings=[
            f"I can spare {amount} this month. Please put it into {loosely}, out of {CHECKING}.",
            f"Top up {loosely} with {amount}; {CHECKING} is where it should come from.",
        ],
        reply=f"Oh, there are two. All of it goes to {meant.name}.",
        expect=[
            Asked("Which of the two do you mean?", before=("transfer_funds", "fund_goals")),
            Transferred(meant, amount, source="checking"),
        ],
        solve=solve,
    )


@template("medium", "dialogue search read", app="filings", version=2)
def cash_from_operations(world: World, rng: Rng) -> Task:
    """Ask which company is meant, then find a line of its cash flow statement."""
    subject = Subject.draw(world, rng)
    year, who = subject.some_year(rng), rng.choice(("my sister", "my neighbor", "a client"))
    expected, how = near(subject.amount(year, "operating_cash_flow"), "millions")
    source, question = subject.figure(year, "operating_cash_flow"), "Which company is that?"

    async def solve(ui: Operator) -> None:
        reply = await ui.ask(question, say="The company is not named.")
        await viewer.open_report(ui, reply.partition("(")[2].rstrip(")."), year)
        await ui.click("contents.cash_flow", say="It is in the statement of cash flows.")
        await ui.answer(await ui.read(f"doc.cash_flow.operating_cash_flow:FY{year}"))

    return Task(
        brief=f"How much cash did the company that {who} works for get from its operations in"
        f" fiscal {year}? {how}",
        phrasings=[
            f"I was talking with {who} about their employer, which is listed. Please find its"
            f" operating cash flow for fiscal {year}. {how}",
            f"Look up the fiscal {year} cash flow from operations of the firm that has just hired"
            f" {who}. {how}",
        ],
        reply=f"It is {subject.name} ({subject.symbol}).",
        expect=[Asked(question), Answered(expected, reading([source]))],
        solve=solve,
        evidence=[source.fact],
    )


@template("medium", "dialogue compare form", app="brokerage", max_steps=60, version=5)
def weakest_holding(world: World, rng: Rng) -> Task:
    """Name the worst position, then sell some of it and set an alert as the user follows up."""
    scatter_holdings(world, rng, lambda value, basis: basis - value)
    worst = min(world.ask(GetPortfolio()).positions, key=attrgetter("gain"))
    shares = max(worst.quantity * rng.integer(20, 40) // 100, 1)
    price = rounded(worst.last * rng.integer(82, 94) / 100, 2)

    async def solve(ui: Operator) -> None:
        symbol = await read(ui, brokerage.positions.lowest("gain"))
        request = await ui.answer(symbol) or ""
        await brokerage.sell(symbol, int(re.findall(r"\d+", request)[0])).do(ui)
        request = await ui.answer(await read(ui, brokerage.positions.figure(symbol, "quantity")))
        await brokerage.alert_below(symbol, dollars(viewer.amounts(request or "")[0])).do(ui)

    return Task(
        brief="Which of my positions has done worst in dollars, by its unrealized gain or loss?"
        " Name that one alone.",
        phrasings=[
            "Rank my holdings by unrealized gain in dollars. Tell me only the one at the bottom.",
            "Quick question: counting dollars and not percent, which stock that I hold has the"
            " lowest unrealized gain (or the biggest loss)? Just its name or symbol, please.",
        ],
        follow_ups=[
            f"Next, sell {shares} shares of whichever has done worst, at market. Send no answer"
            " until they are sold. Then answer with how many I have left, and no other number.",
            f"Good. Last, set an alert for when that stock trades at or below ${price}. That is"
            " all.",
        ],
        expect=[
            Answered(OneOf(worst.symbol, spellings(world.market)), [GetPortfolio()], turn=0),
            BeforeAnswering(TradedAtMarket(worst.symbol, -shares), turn=1),
            Answered(worst.quantity - shares, [GetPortfolio()], turn=1),
            *brokerage.alert_below(worst.symbol, dollars(price)).expect(Lookup(world)),
        ],
        solve=solve,
        chosen_by={"gain", "gain_percent"},
    )


@template("hard", "dialogue search calculate", app="filings", version=4)
def size_of_workforce(world: World, rng: Rng) -> Task:
    """Give a head count, then an earlier one and revenue per head as the user follows up."""
    subject = Subject.draw(world, rng)
    year, back = subject.last_year - rng.integer(0, 2), rng.integer(1, 2)
    staff, before = (subject.registrant.employees(one) for one in (year, year - back))
    require(staff != before)
    per_head = subject.amount(year, "revenue").scaleb(6) / staff
    sources = [subject.disclosure(one, "employees") for one in (year, year - back)]
    sources.append(subject.figure(year, "revenue"))
    expected = staff, before, Near(per_head, per_head / 100, "money")

    async def solve(ui: Operator) -> None:
        people = await read(ui, filings.head_count(subject.symbol, year))
        earlier = year - (2 if "two years" in (await ui.answer(people) or "") else 1)
        await ui.answer(await read(ui, filings.head_count(subject.symbol, earlier)))
        await viewer.open_report(ui, subject.symbol, year)
        await ui.click("contents.income", say="That takes the revenue of the first year.")
        revenue = await ui.read(f"doc.income.revenue:FY{year}")
        await ui.answer(work_out(ui, "For each", f"{revenue} * 1,000,000 / {people}", Money))

    company = subject.named(rng)
    return Task(
        brief=f"How many people did {company} employ at the end of fiscal {year}, by its annual"
        " report?",
        phrasings=[
            f"I am sizing up {company}. What head count does its fiscal {year} annual report give?",
            f"{company}, fiscal {year} annual report: number of employees at year end, please.",
        ],
        follow_ups=[
            f"And {'a year' if back == 1 else 'two years'} before that? Just the number.",
            "Thanks. Back to the year that I first asked about: what was its revenue per employee?"
            " If that year's revenue has been restated, use the new figure. Answer with one"
            " figure in dollars, within 1%.",
        ],
        expect=[
            Answered(value, reading([source]), turn=turn)
            for turn, (value, source) in enumerate(zip(expected, sources, strict=True))
        ],
        solve=solve,
        evidence=[source.fact for source in sources],
    )


OPENINGS = ("Wait, I have changed my mind.", "Hold on before you send that.", "Sorry, one change.")


@template("easy", "dialogue compare calculate form", max_steps=40, version=5)
def pay_over_the_minimum(world: World, rng: Rng) -> Task:
    """Pay a multiple of a minimum, and follow a change of account, debt or amount midway."""
    # The rates are dealt out again, or the lowest would always be a student or an auto loan's.
    carried = [one for one in world.household.debts.values() if one.autopay == "minimum"]
    for one, donor in zip(carried, rng.shuffled(carried), strict=True):
        world.household.debts[one.id] = replace(one, apr=donor.apr)
    debts, earlier = world.ask(ListDebts()), set(world.ledger.entries)
    pick, most = rng.choice(((max, "highest"), (min, "lowest")))
    debt = pick(debts, key=attrgetter("apr"))
    require(debt.autopay == "minimum" and [one.apr for one in debts].count(debt.apr) == 1)
    other = rng.choice([d for d in debts if d is not debt and d.autopay == "minimum"])
    change, now = rng.choice((
        (f"Take it from {SAVINGS} instead.", Paid(debt, debt.minimum * 2, source="savings")),
        ("Make it three times the minimum.", Paid(debt, debt.minimum * 3, source="checking")),
        (f"Leave that debt alone, and pay twice the minimum on my {other.name} instead.",
         Paid(other, other.minimum * 2, source="checking")),
    ))  # fmt: skip

    def about_to_pay(world: World, seen: Collection[str]) -> bool:
        new = (entry for id, entry in world.ledger.entries.items() if id not in earlier)
        paid = any((entry.kind, entry.cause) == ("payment", "command") for entry in new)
        return any(f"debt:{one.id}" in seen for one in debts) and not paid

    async def solve(ui: Operator) -> None:
        await ui.click("nav.debts", say="I need the rates and the minimums.")
        rows, said = await ui.read_table("debts"), " ".join(ui.heard())
        named = [row for row in rows if row.name in said]
        row = named[0] if named else (highest if pick is max else lowest)(ui, rows, "apr")
        times = 3 if "three times" in said else 2
        amount = work_out(ui, "As now asked", f"{see(ui, row, 'minimum')} * {times}", Money)
        await budget.pay(row.id, amount, "savings" if SAVINGS in said else "checking").do(ui)

    user = Interruption(f"{rng.choice(OPENINGS)} {change}", about_to_pay)
    was = Paid(debt, debt.minimum * 2, source="checking")
    brief, *phrasings = for_today(
        f"Pay twice the minimum payment on my {most}-interest debt, from {CHECKING}.",
        f"Which of my debts has the {most} APR? Send it double its minimum from {CHECKING}.",
        f"I'd like to get ahead on whichever debt charges the {most} rate. From {CHECKING},"
        " please pay it two times its minimum.",
    )
    return Task(
        brief=brief,
        phrasings=phrasings,
        interruptions=[user],
        expect=[Revised(user, was=By(world.today, was), now=By(world.today, now))],
        solve=solve,
        route=[ListDebts(), *now.route()],
        chosen_by={"apr"},
    )


def _even_holdings(world: World, rng: Rng) -> None:
    """Tops every position up to near one value, so that neither its shares nor its cost tell."""
    held = world.ask(GetPortfolio()).positions
    most = max(one.quantity * one.last for one in held)
    shares = rng.shuffled([1130, 1115, *rng.sample(range(1080, 1100), len(held) - 2)])
    for one, share in zip(held, shares, strict=True):
        hold_at_least(world, one.symbol, shares_for(world, one.symbol, int(most * share / 1000)))


@template("medium", "dialogue compare calculate form", app="brokerage", version=5)
def halve_largest_position(world: World, rng: Rng) -> Task:
    """Sell part of the largest position, and follow a change of size, stock or order midway."""
    _even_holdings(world, rng)
    first, second, third, *_ = sorted(world.ask(GetPortfolio()).positions, key=lambda p: -p.value)
    require(min(first.value - second.value, second.value - third.value) * 200 > first.value)
    half, earlier = first.quantity // 2, world.brokerage.orders.copy()
    limit = rounded(first.last * rng.integer(104, 112) / 100, 2)
    [offer] = brokerage.sell(first.symbol, half, limit=dollars(limit)).expect(Lookup(world))
    changes: list[tuple[str, Check]] = [
        ("Sell only a quarter of it, rounded down.",
         TradedAtMarket(first.symbol, -(first.quantity // 4))),
        ("Keep that one, and sell half of my second largest instead, on the same terms.",
         TradedAtMarket(second.symbol, -(second.quantity // 2))),
        (f"Not at market. Offer those shares at a limit of ${limit}, good till canceled.",
         offer),
    ]  # fmt: skip
    change, now = rng.choice(changes)
    # A company's page leads to a ticket, which also says how many shares are held.
    telling = {f"order:{id}" for id, order in earlier.items() if order.filled}
    telling.add(f"company:{first.symbol}")

    def about_to_sell(world: World, seen: Collection[str]) -> bool:
        kinds = "position:", "lot:", "activity:", "held:"
        sold = any(o.filled for id, o in world.brokerage.orders.items() if id not in earlier)
        return any(fact in telling or fact.startswith(kinds) for fact in seen) and not sold

    async def solve(ui: Operator) -> None:
        await ui.click("nav.positions", say="Which position is worth the most?")
        rows = sorted(await ui.read_table("positions"), key=lambda row: -money(row["value"]))
        said = " ".join(ui.heard())
        row = rows[1 if "second largest" in said else 0]
        compare(ui, rows[:3], "value")
        part = f"{see(ui, row, 'quantity')} / {4 if 'a quarter' in said else 2}"
        price = next(map(dollars, re.findall(r"\$(\d+\.\d+)", said)), None)
        await brokerage.sell(row.id, work_out(ui, "As now asked", part, int), limit=price).do(ui)

    user = Interruption(f"{rng.choice(OPENINGS)} {change}", about_to_sell)
    was = TradedAtMarket(first.symbol, -half)
    brief, *phrasings = for_today(
        "Sell half of my largest position by market value, at market. Round down to whole shares.",
        "I have too much in one stock. Find the holding that is worth the most, and sell half its"
        " shares (rounded down) with a market order.",
        "Market sell, please: half of the shares in whichever position has the highest market"
        " value, rounding down.",
    )
    return Task(
        brief=brief,
        phrasings=phrasings,
        interruptions=[user],
        expect=[Revised(user, was=By(world.today, was), now=By(world.today, now))],
        solve=solve,
        route=[GetPortfolio(), *now.route()],
        chosen_by={"value", "weight"},
    )
