"""Research questions on prices, dividends, bonds and options."""

from datetime import date
from decimal import Decimal

from ....engines import GetCorporateActions, GetOptionChain, GetPrices, ListTreasuries
from ....engines.dates import ONE_DAY, Month, numeric_date, written
from ....engines.market.bonds import treasuries
from ....engines.market.calendar import on_or_before
from ....engines.market.figures import rounded
from ....engines.market.market import Bar, Market
from ....engines.market.options import Contract, Right, expiries, strikes
from ....engines.market.quotes import bond_value, quote
from ... import Money, Rng, Task, World, require, template
from ...answers.tolerance import near
from ...composing import answer, compose, known
from ...parts.brokerage.routines import go
from ...parts.brokerage.statements import FIRST_YEAR, LAST_YEAR
from ...parts.wording import named
from ...solving import Operator, day, plus, see, work_out

HALVINGS = 11
"""Enough to narrow a search of the chart to one pixel."""


def _bar(market: Market, symbol: str, on: date) -> Bar:
    session = on_or_before(on)
    return market.bars(symbol, session, session)[0]


def _around(symbol: str, on: date) -> GetPrices:
    return GetPrices(symbol=symbol, start=on - ONE_DAY * 6, end=on)


async def _show_range(ui: Operator, start: date, end: date, say: str) -> None:
    await ui.fill("range.start", f"{numeric_date(start)}\t{numeric_date(end)}\n", say=say)


@template("medium", "read drag", app="brokerage", max_steps=25, version=2)
def price_on_a_day(world: World, rng: Rng) -> Task:
    """Find a past day's price."""
    market = world.market
    company, part = rng.choice(market.listings), rng.choice(("open", "high", "low", "close"))
    bar = _bar(market, company.symbol, date(FIRST_YEAR, 3, 1) + ONE_DAY * rng.integer(0, 3150))

    async def look_up(ui: Operator) -> object:
        await go(ui, f"{company.symbol} GP", say="The chart reads out any day's prices.")
        await _show_range(ui, bar.date - ONE_DAY * 45, bar.date + ONE_DAY * 45, "Centre that day.")
        await ui.sweep("chart", 0.38, 0.62, say="Zoom in on the middle.")
        low, high = 0.0, 1.0
        for _ in range(HALVINGS):
            await ui.hover("chart", middle := (low + high) / 2)
            when, *words = (await ui.read("chart.readout")).split()
            if day(when) == bar.date:
                return words[words.index(part[0].upper()) + 1]
            ui.note(f"That is too {'early' if day(when) < bar.date else 'late'}.")
            low, high = (middle, high) if day(when) < bar.date else (low, middle)
        raise LookupError(f"The chart has no bar for {written(bar.date)}.")

    who = named(company, rng)
    asks = [
        f"What was the {part} of {who} on {written(bar.date)}, adjusted for splits?",
        f"Look up {written(bar.date)} in the price history of {who}, and give that day's"
        f" split-adjusted {part}.",
        f"I need an old price for {who}: the {part} in the session of {written(bar.date)}, after"
        " adjusting for splits. Could you find it?",
    ]
    found = known(getattr(bar, part), look_up, _around(company.symbol, bar.date), bar.fact)
    return compose(world, answer(found, "money"), briefs=asks)


@template("hard", "read calculate", app="brokerage", version=2)
def total_return(world: World, rng: Rng) -> Task:
    """Work out a return with dividends."""
    market = world.market
    company, end = rng.choice(market.listings), Month(f"{LAST_YEAR}-12").plus(-rng.integer(0, 84))
    symbol, ends = company.symbol, (end.plus(-rng.choice((12, 18, 24))).last, end.last)
    first, last = (_bar(market, symbol, on) for on in ends)
    paid = [d for d in market.dividends(symbol) if ends[0] < d.ex_date <= ends[1]]
    require(paid)
    income = sum(market.per_share(symbol, dividend) for dividend in paid)
    expected, how = near((last.close + income) / first.close * 100 - 100, "percent")

    async def look_up(ui: Operator) -> object:
        await go(ui, f"{symbol} HP", say="I need its closing prices.")
        closes: list[str] = []
        for on in ends:
            await _show_range(ui, on - ONE_DAY * 6, on, f"How did {Month.of(on).name} end?")
            closes.append(see(ui, await ui.find_row("prices"), "close"))
        await ui.click("tabs.dividends", say="Now the dividends that went ex in between.")
        rows = [r for r in await ui.read_table("dividends") if ends[0] < day(r["ex"]) <= ends[1]]
        gained = plus([closes[1], *(row["amount"] for row in rows)])
        return work_out(ui, "The percent return", f"(({gained}) / {closes[0]} - 1) * 100", Decimal)

    who = named(company, rng)
    asks = [
        f"What was the total return of {who} from the last close of {Month.of(ends[0]).name} to"
        f" the last close of {end.name}? Add the dividends that went ex in between, without"
        " reinvesting them.",
        f"Say I bought {who} at the final close of {Month.of(ends[0]).name} and sold at the final"
        f" close of {end.name}, keeping as cash every dividend that went ex while I held it. What"
        " was my total return?",
        f"Total return on {who}, last close of {Month.of(ends[0]).name} to last close of"
        f" {end.name}: price change plus dividends with an ex-date in that span, not reinvested.",
    ]
    facts = [first.fact, last.fact, *(f"dividend:{symbol}:{d.ex_date}" for d in paid)]
    queries = [*(_around(symbol, on) for on in ends), GetCorporateActions(symbol=symbol)]
    found = known(expected, look_up, *queries, *facts)
    return compose(world, answer(found), briefs=[f"{ask} {how}" for ask in asks])


@template("easy", "read calculate", app="brokerage", max_steps=40, version=3)
def bond_rate_risk(world: World, rng: Rng) -> Task:
    """Estimate a bond position's loss from its duration."""
    market = world.market
    issue = rng.choice(
        [one for one in treasuries(market.seed).values() if one.maturity.year > 2027]
    )
    bonds, points, now = rng.integer(20, 400), rng.integer(2, 20) * 5, quote(market, issue.symbol)
    duration = rounded(bond_value(market, issue).modified, 3)
    expected = (now.ask + now.accrued) * 10 * bonds * duration * points / 10_000

    async def look_up(ui: Operator) -> object:
        await go(ui, "UST", say="I need the bond's ask, accrued interest and duration.")
        row = await ui.find_row("bonds", maturity=numeric_date(issue.maturity))
        ask, accrued, years = (see(ui, row, column) for column in ("ask", "accrued", "duration"))
        formula = f"${bonds},000 * ({ask} + {accrued}) / 100 * {years} * {points} / 10,000"
        return work_out(ui, "The loss", formula, Money)

    asks = [
        f"Suppose I bought ${bonds},000 face of the Treasury maturing in"
        f" {Month.of(issue.maturity).name}, at the ask plus accrued interest. By modified duration"
        f" alone, how many dollars would a rise of {points} basis points in its yield cost me?"
        " Give the size of the loss as a positive amount.",
        f"The yield on the {Month.of(issue.maturity).name} Treasury rises by {points} basis"
        f" points. Using only its modified duration, estimate the dollar loss on ${bonds},000"
        " face, valued at the ask plus accrued interest. State it as a positive amount.",
        f"I am weighing ${bonds},000 face of the Treasury that matures in"
        f" {Month.of(issue.maturity).name}. Starting from its cost, which is the ask with accrued"
        " interest, how much does modified duration alone say that I would lose if its yield went"
        f" up {points} basis points? A positive figure, please.",
    ]
    found = known(expected, look_up, ListTreasuries(), f"bond:{issue.symbol}")
    # The brief states the tolerance, so it follows from the brief's figures and not the answer.
    within = max(bonds * points // 1000, 1)
    return compose(world, answer(found, "money", str(within)), briefs=asks)


@template("medium", "read calculate", app="brokerage", version=2)
def straddle_breakeven(world: World, rng: Rng) -> Task:
    """Work out a straddle's break-even price."""
    market = world.market
    company, expiry = rng.choice(market.listings), rng.choice(expiries(market.today)[1:])
    symbol, upper = company.symbol, rng.chance(50)
    strike = rng.choice(strikes(market.last(symbol))[-17:-8])
    rights: tuple[Right, Right] = "call", "put"
    legs = [quote(market, Contract(symbol, expiry, right, strike).symbol) for right in rights]
    expected = strike + (legs[0].ask + legs[1].ask) * (1 if upper else -1)

    async def look_up(ui: Operator) -> object:
        await go(ui, f"{symbol} OMON", say="I need the ask of each leg.")
        await ui.click(f"expiries.{expiry}")
        asked: list[str] = []
        for right in rights:
            await ui.click(f"rights.{right}")
            asked.append(see(ui, await ui.find_row("chain", strike=f"{strike:,.2f}"), "ask"))
        formula = f"{strike:,.2f} {'+' if upper else '-'} ({plus(asked)})"
        return work_out(ui, "The break-even price", formula, Money)

    who = named(company, rng)
    asks = [
        f"Suppose I bought both the {strike.normalize():f} call and the {strike.normalize():f} put"
        f" on {who}, expiring {written(expiry)}, at the ask. Leaving fees aside, what is the"
        f" {'upper' if upper else 'lower'} stock price at which I would break even at expiry?",
        f"Long straddle on {who}: strike {strike.normalize():f}, expiry {written(expiry)}, both"
        f" legs bought at the ask, no fees. Give the {'upper' if upper else 'lower'} break-even"
        " stock price at expiry.",
        f"If I pay the ask for one call and one put on {who}, both struck at"
        f" {strike.normalize():f} and expiring {written(expiry)}, at what stock price"
        f" {'above' if upper else 'below'} the strike do I just get my money back at expiry?"
        " Ignore fees.",
    ]
    chains = [GetOptionChain(symbol=symbol, expiry=expiry, right=right) for right in rights]
    found = known(expected, look_up, *chains, *[f"option:{leg.symbol}" for leg in legs])
    return compose(world, answer(found, "money"), briefs=asks)
