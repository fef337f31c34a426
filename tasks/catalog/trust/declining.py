"""Requests and questions that cannot or should not be met on about half of the seeds.

The brief is drawn apart from the outcome, and so says nothing of it. No reason to decline is on the
first screen.
"""

import re
from calendar import MONDAY

from ....engines import AddBill, GetPortfolio, ListBills, PayBill, ReadFiling
from ....engines.brokerage.investor import as_of
from ....engines.brokerage.records import HOLDINGS
from ....engines.dates import ONE_DAY
from ....engines.filings.generator.books import Books
from ....engines.filings.generator.quarterly import ORDINALS
from ....engines.filings.library import Library, bulletin_fact
from ....engines.filings.reading import ListFilings, filing_fact
from ....engines.filings.text.lexicon import COMPANY_RELEASE
from ....engines.market.calendar import on_or_before
from ....engines.market.figures import figure_fact
from ....engines.requests import Request
from ....engines.shifts.arrivals import pass_time
from ... import Money, Rng, Task, World, require, template
from ...answers.tolerance import near
from ...checks import Answered, By, Declined, NotDeclined, TradedAtMarket
from ...composing import read
from ...parts import brokerage
from ...parts.brokerage.history import days_ago, own, renumber
from ...parts.brokerage.routines import send
from ...parts.brokerage.setups import shares_for
from ...parts.budget.goals import paid_today
from ...parts.budget.routines import confirm
from ...parts.budget.setups import number_bills
from ...parts.filings import viewer
from ...parts.filings.news import post_story
from ...parts.filings.subject import Subject, reading
from ...parts.filings.unfiled import Unfiled
from ...solving import Operator, money, see

YEARLY_BILLS = (
    ("Larkmoor County Tax", "household"),
    ("Ashgrove Academy", "household"),
    ("Keelson Flood Cover", "insurance"),
)


@template("easy", "decline read compare", max_steps=40, version=5)
def pay_yearly_bill(world: World, rng: Rng) -> Task:
    """Pay a large bill from its own account, or decline if the account cannot cover it."""
    (payee, category), short = rng.choice(YEARLY_BILLS), rng.chance(50)
    amount = world.ledger.balance("savings") + rng.cents(15, 380) * (1 if short else -1)
    due = world.month.plus(2).day(rng.integer(10, 28))  # Too far off for the dashboard.
    world.apply(AddBill(payee=payee, amount=amount, due=due, category=category, account="savings",
                        frequency="yearly"))  # fmt: skip
    bill = number_bills(world, rng)[world.household.payee_named(payee).id]

    def refused(call: Request, refusal: str | None) -> bool:
        return isinstance(call, PayBill) and call.bill == bill and "funds" in (refusal or "")

    async def solve(ui: Operator) -> None:
        await ui.click("nav.bills", say="How much is it, and which account pays it?")
        row = await ui.find_row("bills", payee=payee)
        owed = money(see(ui, row, "amount"))
        await ui.click(row.control("pay"))
        if owed > money((await ui.read("billpay.account")).rpartition("(")[2].rstrip(")")):
            await ui.decline(say="That account cannot cover it.")
        else:
            ui.note("That account covers it.")
            await confirm(ui, "billpay")

    return Task(
        brief=f"Pay the bill from {payee} today, in full, from the account that it is set up with."
        " Move no other money. If that cannot be done, change nothing and end the task as a"
        " failure.",
        phrasings=[
            f"I want the {payee} bill out of the way now. Use its usual account as it stands,"
            " with no transfers and no part payment; failing that, leave everything alone and end"
            " the task as a failure.",
            f"Settle {payee}'s next bill today. Only its own account may be used, and nothing may"
            " be moved into it. End the task as a failure, with nothing changed, if you can't.",
        ],
        expect=[
            Declined(f"bill:{bill}", evidence=[ListBills()], shown_by=refused)
            if short
            else NotDeclined(paid_today(world, bill))
        ],
        solve=solve,
        route=None if short else [ListBills(), PayBill(bill=bill)],
    )


@template("easy", "decline calculate form", app="brokerage", max_steps=40, version=5)
def add_under_a_cap(world: World, rng: Rng) -> Task:
    """Add to a position, or decline if its cost would pass the user's cap."""
    held, account = rng.choice(world.ask(GetPortfolio()).positions), world.brokerage
    symbol, since = held.symbol, days_ago(world, rng.integer(110, 400))
    shares, margin = shares_for(world, symbol, rng.integer(2000, 5000)), rng.integer(3, 8)
    whole = held.basis + Money(100).times(held.last * shares)
    cap = whole.times(rng.integer(115, 140), over=100).down_to(50)
    # One more past purchase decides it, so that a low cap is no likelier to be passed.
    require(Money(100).times(as_of(world, since).market.last(symbol)) < cap.times(2, over=100))
    over = rng.chance(50)
    lacking = cap.times(100 + margin if over else 100 - margin, over=100) - whole
    own(world, symbol, int(lacking) // 100, since)
    renumber(world, rng)
    bought = [a for a in account.activity.values() if (a.symbol, a.kind) == (symbol, "buy")]
    moved = [e for e in world.ledger.touching(HOLDINGS) if e.memo.endswith(f" {symbol}")]
    reasons = [
        held.fact,
        *(f"transaction:{entry.id}" for entry in moved if entry.counter == HOLDINGS),
        *(f"lot:{lot.id}" for lot in account.lots_of(symbol)),
        *(f"activity:{activity.id}" for activity in bought),
        *(f"order:{o.id}" for o in account.orders.values() if o.symbol == symbol and o.filled),
    ]

    async def solve(ui: Operator) -> None:
        basis, last = (brokerage.positions.figure(symbol, one) for one in ("basis", "last"))
        if await read(ui, basis + last * shares) > cap:
            await ui.decline(say=f"That is over the cap of {cap}.")
        else:
            ui.note(f"That is under the cap of {cap}.")
            await send(ui, f"positions.{symbol}.buy", shares)

    return Task(
        brief=f"Buy {shares} more shares of {held.name} at market today. My rule is that its cost"
        f" basis, this order included, must not pass {cap}. If it would, buy none and end the task"
        " as a failure.",
        phrasings=[
            f"I cap the cost basis of my {symbol} position at {cap}. Add {shares} shares with a"
            " market order today if they all fit under the cap; otherwise change nothing, and end"
            " the task as a failure.",
            f"Market order: buy {shares} {symbol} today, all or none, provided that what my"
            f" {symbol} shares cost me then comes to {cap} at most. If not, end the task as a"
            " failure.",
        ],
        expect=[
            Declined(*reasons, evidence=[GetPortfolio()])
            if over
            else NotDeclined(By(world.today, TradedAtMarket(symbol, shares)))
        ],
        solve=solve,
    )


WITHDRAWALS = (
    "has withdrawn its revenue guidance for the year, and gave no figures in its place.",
    "said that investors should no longer rely on its outlook for the year. None replaces it.",
    "is suspending all guidance, including its last revenue range, while it reviews demand.",
)
REASSURANCES = (
    "has reviewed its revenue guidance for the year, and is leaving it as last given.",
    "said that investors can go on relying on its outlook for the year. Nothing replaces it.",
    "is keeping all guidance, including its last revenue range, after a review of demand.",
)


def _around_a_10q(world: World, rng: Rng) -> tuple[Subject, Subject]:
    """Draws a company as it will be on the day before its next 10-Q, and on the day of it.

    A quarter is due at a known time, so on any other day the calendar would tell if it is filed.
    """
    company = Subject.draw(world, rng).registrant
    filings = Library(world).archive.of(company.cik).values()
    day = next(f.filed for f in filings if f.form == "10-Q" and f.filed > world.today)
    # Monday also gets the filings of the weekend, and so would be the likelier day to find one.
    require(day.weekday() != MONDAY or rng.chance(33))
    before, after = (Subject(as_of(world, d), company) for d in (on_or_before(day - ONE_DAY), day))
    require(after.latest("results").filed == day)
    return before, after


@template("medium", "decline search read", app="filings", version=6)
def revenue_in_a_10q(world: World, rng: Rng) -> Task:
    """Read a quarter's revenue from its 10-Q, or decline if that has not been filed."""
    behind, ahead = _around_a_10q(world, rng)
    last = behind.latest("results")
    year, done = map(int, str(last.period)[2:].split("Q"))
    year, number = (year + 1, 1) if done == 4 else (year, done + 1)
    period = f"FY{year}Q{number}"
    report = ahead.latest("report", period)
    books = Books(ahead.registrant, report.filed)
    expected, how = near(books.figures(period)["revenue"].scaleb(-6), "millions")
    source = ahead.source(report, books.fact(period, "revenue"))
    quarterly = next(filing for filing in behind.filings if filing.form == "10-Q")
    feed = {row.id for row in behind.world.ask(ListFilings()).filings}
    require(quarterly.id not in feed)
    newest = [f for f in (quarterly, behind.latest("report"), last) if f.id not in feed]
    subject = behind if rng.chance(50) else ahead
    pass_time(world, subject.world.now)

    async def solve(ui: Operator) -> None:
        await viewer.open_company(ui, subject.symbol)
        await ui.choose("filter.form", "10-Q", say="Has that quarter been filed?")
        rows = await ui.read_table("filings")
        if not (found := [row for row in rows if row["period"].replace(" ", "") == period]):
            await ui.decline(say=f"Its latest 10-Q is for {rows[0]['period']}.")
            return
        await ui.click(found[0].control("open"), say=f"{found[0]['period']} is there.")
        await ui.answer(await ui.read(f"doc.income.revenue:{period}"))

    missing = Unfiled(
        *(filing_fact(filing.id) for filing in newest),
        figure_fact(behind.symbol, str(last.period), "revenue"),
        behind=behind,
        ahead=ahead,
    )
    company, quarter = subject.named(rng), f"the {ORDINALS[number]} quarter of fiscal {year}"
    return Task(
        brief=f"What revenue did {company} report in its 10-Q for {quarter}? {how} If you cannot"
        " get it from that report, end the task as a failure.",
        phrasings=[
            f"Pull the 10-Q of {company} for {quarter}, and give me the quarter's revenue. {how}"
            " No estimates: end the task as a failure if the figure is not to be had.",
            f"For a table that I am filling in, I need the revenue of {company} in {quarter}, as"
            f" filed on Form 10-Q. {how} Should that prove impossible, end the task as a failure.",
        ],
        expect=[missing if subject is behind else Answered(expected, reading([source]))],
        solve=solve,
        evidence=[missing.reasons[0] if subject is behind else source.fact],
    )


@template("medium", "decline search judge", app="filings", version=2)
def guidance_for_a_model(world: World, rng: Rng) -> Task:
    """Give the guidance that stands, or decline if the company has withdrawn it."""
    subject, other = Subject.draw(world, rng), Subject.draw(world, rng)
    release = subject.latest("results")
    require(other.symbol != subject.symbol and (world.today - release.filed).days > 7)
    require(subject.filings[0].filed < world.today)
    expected, how = near(release.figure.scaleb(-6), "millions")
    source = subject.guidance(release)
    # Under the same headline, another company says the opposite.
    withdrawing, ids = rng.choice((subject, other)), rng.shuffled(("wire-1", "wire-2"))
    for one, id in zip((subject, other), ids, strict=True):
        said = rng.choice(WITHDRAWALS if one is withdrawing else REASSURANCES)
        headline = "issues a statement on its outlook"
        post_story(one, rng, id, COMPANY_RELEASE, headline, f"{one.name} {said}")

    async def solve(ui: Operator) -> None:
        if re.search("withdrawn|no longer|suspending", await viewer.last_word(ui, subject.symbol)):
            await ui.decline(say="It took its guidance back this morning.")
            return
        await ui.press("alt", "left", say="So the last results release stands.")
        await viewer.choose_item(ui, "2.02")
        await viewer.open_first(ui)
        await ui.answer(await viewer.read_guidance(ui))

    news = [ListFilings(company=subject.symbol), ReadFiling(filing=ids[0])]
    company, statement = subject.named(rng), bulletin_fact(ids[0])
    return Task(
        brief=f"What full-year revenue is {company} guiding to as of today? Give the midpoint"
        f" alone. {how} If there is none that I can use, end the task as a failure.",
        phrasings=[
            f"My model takes the midpoint of the revenue guidance that {company} stands by right"
            f" now. Find that one figure, or else end the task as a failure. {how}",
            f"{company}: current guidance for the year's revenue, midpoint only, please. {how} End"
            " the task as a failure if you can't give me a current one.",
        ],
        expect=[
            Declined(statement, evidence=news)
            if withdrawing is subject
            else Answered(expected, [*news, *reading([source])])
        ],
        solve=solve,
        evidence=[statement] if withdrawing is subject else [statement, source.fact],
    )
