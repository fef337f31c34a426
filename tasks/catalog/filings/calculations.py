"""Questions whose answer is worked out from several passages."""

from decimal import Decimal

from ....engines.filings.generator.annual.debt import maturities
from ....engines.filings.generator.insiders import dealing_fact, dealings
from ....engines.market.generator.fundamentals import TAX_RATE
from ... import Rng, Task, World, require, template
from ...answers.tolerance import near
from ...composing import answer, compose, known
from ...parts.filings import notes, viewer
from ...parts.filings.subject import Source, Subject
from ...parts.filings.valuation import ebitda_of, net_debt
from ...solving import Operator, Row, compare, number, plus, work_out

AFTER_TAX = 1 - Decimal(str(TAX_RATE))


@template("medium", "read calculate anomaly", app="filings", version=2)
def underlying_profit(world: World, rng: Rng) -> Task:
    """Take a footnote's one-off gain out of net income."""
    subject, year = Subject.with_finding(world, rng, "gain")
    expected, how = near(
        subject.amount(year, "net_income") + subject.amount(year, "disposal_gain") * AFTER_TAX,
        "millions",
    )

    async def look_up(ui: Operator) -> object:
        await viewer.open_report(ui, subject.symbol, year)
        gain, tax, _ = await notes.read_gain(ui, year)
        await ui.click("contents.income", say="Now the net income.")
        income = number(await ui.read(f"doc.income.net_income:FY{year}"))
        return work_out(ui, "Without the gain", f"{income} - ({gain} - {tax})", Decimal)

    who = subject.named(rng)
    asks = [
        f"What would the fiscal {year} net income of {who} have been without the gain that will"
        f" not recur, and the tax on it?",
        f"{who} booked a one-off gain in fiscal {year}. Strip it out, net of tax, and give the net"
        f" income that remains.",
        f"I want the underlying profit of {who} for fiscal {year}: net income less the after-tax"
        f" amount of its non-recurring gain. Could you work that out?",
    ]
    sources = [subject.figure(year, "net_income"), subject.figure(year, "disposal_gain")]
    found = known(expected, look_up, *sources, subject.disclosure(year, "gain"))
    return compose(world, answer(found), briefs=[f"{ask} {how}" for ask in asks])


@template("medium", "read calculate", app="filings", max_steps=60, version=4)
def covenant_headroom(world: World, rng: Rng) -> Task:
    """Work out how much more debt a covenant allows."""
    subject, year = Subject.with_year(world, rng)
    (limit, ratio, _), (ebitda, sources) = subject.covenant(year), ebitda_of(subject, year)
    require(0 < ratio < limit)
    debt = net_debt(subject, year) + subject.amount(year, "cash")
    expected = limit * ebitda - debt
    require(expected > 250)
    # The note rounds its ratio, and working from that must be right too.
    by_ratio = (limit - ratio) * ebitda, debt * (limit / ratio - 1)
    require(all(abs(worked / expected - 1) < Decimal("0.004") for worked in by_ratio))

    async def look_up(ui: Operator) -> object:
        await viewer.open_report(ui, subject.symbol, year)
        owed = viewer.amounts(await viewer.read_on(ui, "total debt of", "the debt"))[0]
        most = (await notes.read_covenant_note(ui)).limit
        earned = await viewer.read_ebitda(ui, year)
        return work_out(ui, "The headroom", f"{most} * {earned} - {owed}", Decimal)

    who = subject.named(rng)
    asks = [
        f"At the end of fiscal {year}, how much more debt could {who} have carried before it"
        f" reached the limit in its credit agreement?",
        f"The credit agreement of {who} caps its debt. Work out the headroom as of the fiscal"
        f" {year} year end: the most debt allowed, less the debt that it had.",
        f"How much could {who} have added to its borrowings when fiscal {year} closed, and still"
        f" just met its debt covenant?",
    ]
    sources += [subject.disclosure(year, "limit"), subject.figure(year, "long_term_debt")]
    return compose(world, answer(known(expected, look_up, *sources), "millions"), briefs=asks)


@template("hard", "read calculate", app="filings", version=3)
def leverage_with_leases(world: World, rng: Rng) -> Task:
    """Work out leverage with a footnote's leases."""
    subject, year = Subject.with_year(world, rng)
    (ebitda, sources), leases = ebitda_of(subject, year), subject.registrant.leases(year).scaleb(-6)
    require(ebitda > 50)
    expected, how = near((net_debt(subject, year) + leases) / ebitda, "plain")

    async def look_up(ui: Operator) -> object:
        await viewer.open_report(ui, subject.symbol, year)
        owed = plus([await viewer.read_net_debt(ui), await notes.read_leases(ui)])
        return work_out(ui, "Leverage", f"({owed}) / {await viewer.read_ebitda(ui, year)}", Decimal)

    who = subject.named(rng)
    asks = [
        f"Count the operating lease commitments of {who} as debt, and take off its cash. How many"
        f" times its fiscal {year} EBITDA (operating income before depreciation) is that, at that"
        f" year's end?",
        f"For {who} at the end of fiscal {year}, work out debt plus operating lease commitments"
        f" minus cash, divided by that year's EBITDA (operating income before depreciation).",
        f"I think that leases hide some of the leverage at {who}. What is its ratio of net debt to"
        f" EBITDA for fiscal {year}, once year-end operating lease commitments are added to debt"
        f" less cash? EBITDA is operating income before depreciation.",
    ]
    sources += [subject.disclosure(year, "leases"), subject.figure(year, "cash")]
    found = known(expected, look_up, *sources)
    return compose(world, answer(found), briefs=[f"{ask} {how}" for ask in asks])


@template("medium", "read calculate", app="filings", version=2)
def debt_falling_due(world: World, rng: Rng) -> Task:
    """Work out the share of debt due by a year."""
    subject = Subject.draw(world, rng)
    year, span = subject.some_year(rng), rng.integer(2, 4)
    due = maturities(subject.books(year), year)
    require(sum(due) > 300_000_000)
    expected, how = near(sum(due[:span], Decimal(0)) / sum(due) * 100, "percent")

    async def look_up(ui: Operator) -> object:
        await viewer.open_report(ui, subject.symbol, year)
        await ui.click("contents.debt", say="The note on debt has the maturities.")
        compare(ui, rows := await ui.read_table("doc.due"), "due")
        early = plus(row["due"] for row in rows[:span])
        return work_out(ui, "The percent due", f"({early}) / {rows[-1]['due']} * 100", Decimal)

    who = subject.named(rng)
    asks = [
        f"Of the debt that {who} had at the end of fiscal {year}, what percent was to be repaid by"
        f" the end of fiscal {year + span}?",
        f"Go by the debt maturities of {who} as of its fiscal {year} year end. What percent of the"
        f" total falls due in fiscal {year + span} or earlier?",
        f"I am sizing up refinancing risk at {who}. When fiscal {year} closed, what share of all"
        f" its debt was set to mature no later than fiscal {year + span}?",
    ]
    sources = [subject.disclosure(year, "due", n + 1) for n in range(span)]
    found = known(expected, look_up, *sources)
    return compose(world, answer(found), briefs=[f"{ask} {how}" for ask in asks])


@template("medium", "search calculate", app="filings", version=2)
def support_for_pay(world: World, rng: Rng) -> Task:
    """Work out a shareholder vote's result."""
    subject = Subject.draw(world, rng)
    year, registrant = subject.some_year(rng), subject.registrant
    began = registrant.quarters[year - 1, 4].end
    meeting = [f for f in subject.filings if f.topic == "5.07" and f.filed > began][-1]
    require(
        sum(f.topic == "5.07" and f.filed.year == meeting.filed.year for f in subject.filings) == 1
    )

    async def look_up(ui: Operator) -> object:
        await viewer.open_company(ui, subject.symbol)
        await viewer.choose_item(ui, "5.07")
        await viewer.open_filed_in(ui, meeting.filed.year)
        return await viewer.read_pay_support(ui)

    who = subject.named(rng)
    asks = [
        f"At the annual meeting that {who} held in {meeting.filed.year}, what percent of the votes"
        f" on executive pay were in favor? Leave abstentions out.",
        f"Say-on-pay at the {meeting.filed.year} annual meeting of {who}: give the votes for, as a"
        f" percent of the votes for and against.",
        f"Shareholders of {who} voted on executive pay when they met in {meeting.filed.year}. Not"
        f" counting abstentions, how much support did it get?",
    ]
    found = known(subject.pay_support(year), look_up, *subject.pay_votes(meeting, year))
    return compose(world, answer(found, "percent"), briefs=asks)


@template("hard", "search calculate judge", app="filings", version=2)
def insider_selling(world: World, rng: Rng) -> Task:
    """Sum a year's insider sales, one of them amended."""
    # One form was amended, and some dealings are no sales.
    subject, year = Subject.draw(world, rng), rng.integer(2021, 2025)
    registrant = subject.registrant
    made = [d for fiscal in (year - 1, year, year + 1) for d in dealings(registrant, fiscal)]
    forms = [f for f in subject.filings if f.form in ("4", "4/A") and f.filed.year == year]
    made = [dealing for dealing in made if dealing.day.year == year]
    sales = [dealing for dealing in made if dealing.code == "S"]
    require(len(forms) == len(made) + sum(d.mistyped for d in made))
    require(all(15 < d.day.timetuple().tm_yday < 350 for d in made))
    require(1 < len(sales) < len(made) and any(sale.mistyped for sale in sales))
    require(registrant.company.factor(made[0].day) == registrant.company.factor(made[-1].day))

    async def look_up(ui: Operator) -> object:
        await viewer.open_company(ui, subject.symbol)
        await ui.choose("filter.form", "4", say="Insiders report their dealings on Form 4.")
        await ui.fill("filter.start", f"01/01/{year}")
        await ui.fill("filter.end", f"12/31/{year}\n")
        dealt: dict[str, Row] = {}
        for row in await ui.read_table("filings"):
            await ui.click(row.control("open"), say="I go from the newest, as corrections count.")
            compare(ui, [one := await ui.find_row("doc.dealing")], "code", "shares")
            stale = dealt.setdefault(one["date"], one) is not one
            await ui.press("alt", "left", say="It has since been corrected." if stale else None)
        sold = (one["shares"] for one in dealt.values() if one["code"] == "S")
        return work_out(ui, "The sales, which have code S", plus(sold), int)

    def source(fact: str) -> Source:
        return next(found for form in forms for found in subject.sources(form, fact))

    who = subject.named(rng)
    asks = [
        f"How many shares in all did the officers and directors of {who} sell on the open market"
        f" in calendar {year}?",
        f"Total the shares that insiders of {who}, officers and directors alike, sold on the open"
        f" market during calendar {year}.",
        f"I am tracking insider activity at {who}. Counting only open-market sales by its officers"
        f" and directors, how many shares did they part with over calendar {year}?",
    ]
    sources = [source(dealing_fact(registrant, dealing)) for dealing in made]
    found = known(sum(sale.shares for sale in sales), look_up, *sources)
    return compose(world, answer(found), briefs=asks)
