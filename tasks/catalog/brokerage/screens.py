"""Research questions that range over a sector or the whole market."""

from decimal import Decimal
from statistics import median

from ....engines import ComparePeers, ScreenStocks
from ....engines.market.figures import figure_fact
from ....engines.market.lines import LINES
from ....engines.market.market import Market
from ....engines.market.research import Criterion
from ... import Rng, Task, World, require, template
from ...answers.expected import AllOf, OneOf
from ...answers.tolerance import near
from ...composing import answer, compose, known
from ...parts.brokerage.routines import go
from ...parts.brokerage.screening import cut_between, passing, screen
from ...parts.brokerage.statements import FIRST_YEAR, LAST_YEAR
from ...parts.wording import label, named, spellings
from ...redraw import IllPosed
from ...solving import Operator, number, work_out

_MARGINS = ("net_margin", "operating_margin", "gross_margin", "fcf_margin")
RETURNS = ("roe", "roa", *_MARGINS, "revenue_growth")
MULTIPLES = ("pe", "pb", "ev_ebitda", "debt_to_equity", "current_ratio")


def _values(market: Market, year: int, line: str) -> dict[str, Decimal]:
    """For each company that has a meaningful one, highest first."""
    periods = {one.symbol: market.periods(one.symbol)[f"FY{year}"] for one in market.listings}
    found = {s: v for s, period in periods.items() if (v := period.figures.get(line)) is not None}
    return dict(sorted(found.items(), key=lambda item: -item[1]))


def _written(line: str, value: Decimal) -> str:
    return f"{value}%" if LINES[line].unit == "percent" else str(value)


@template("easy", "compare calculate", app="brokerage", max_steps=40, version=3)
def gap_to_sector(world: World, rng: Rng) -> Task:
    """Set a ratio against the sector median."""
    market = world.market
    company, year = rng.choice(market.listings), rng.integer(FIRST_YEAR, LAST_YEAR)
    line, sector = rng.choice(RETURNS + MULTIPLES), company.sector
    values = _values(market, year, line)
    peers = [one.symbol for one in market.listings if one.sector is sector]
    require(set(peers) <= values.keys())
    unit = "percent" if line in RETURNS else "plain"
    expected, how = near(values[company.symbol] - median(values[peer] for peer in peers), unit)

    async def look_up(ui: Operator) -> object:
        await go(ui, f"{company.symbol} RV", say="I need it beside its peers.")
        await ui.choose("peers.year", f"FY{year}")
        both = [number(await ui.read(f"peers.{line}:{c}")) for c in (company.symbol, "median")]
        return work_out(ui, "The gap", f"{both[0]} - {both[1]}", Decimal)

    who = named(company, rng)
    asks = [
        f"In fiscal {year}, how far was the {label(line)} of {who} above the median of its sector,"
        " itself included? Give the plain difference; below the median is negative.",
        f"Take the fiscal {year} {label(line)} of {who}, and subtract the median for all the"
        " companies in its sector, itself among them. What is left, with its sign?",
        f"How did {who} compare with its peers on {label(line)} in fiscal {year}? Give its own"
        " figure minus the sector median, which counts it too; negative if it was lower.",
    ]
    facts = [figure_fact(who, f"FY{year}", line) for who in (company.symbol, sector.name)]
    queries = [ComparePeers(symbol=company.symbol, year=year, metric=line)]
    found = known(expected, look_up, *queries, *facts)
    return compose(world, answer(found), briefs=[f"{ask} {how}" for ask in asks])


@template("medium", "search compare", app="brokerage", version=2)
def best_in_screen(world: World, rng: Rng) -> Task:
    """Name the cheapest company that passes a screen."""
    market = world.market
    year = rng.integer(FIRST_YEAR + 1, LAST_YEAR)
    test, pick = rng.choice(RETURNS), rng.choice(MULTIPLES)
    tested, count = list(_values(market, year, test).items()), rng.integer(6, 14)
    bar = cut_between(tested[count][1], tested[count - 1][1])
    multiples = _values(market, year, pick)
    passing = [symbol for symbol, _ in tested[:count]]
    if bar is None or not set(passing) <= multiples.keys():
        raise IllPosed
    best, second = sorted(passing, key=multiples.__getitem__)[:2]
    require(multiples[best] != multiples[second])

    async def look_up(ui: Operator) -> str:
        await screen(ui, year, test, bar)
        await ui.click(f"screen.sort.{pick}", say=f"Sort by {label(pick)}, lowest first.")
        first = await ui.find_row("screen")
        await ui.read(first.cell(pick))
        return first["symbol"]

    asks = [
        f"Of the companies whose {label(test)} was above {_written(test, bar)} in fiscal {year},"
        f" which had the lowest {label(pick)} in that year? Name that company alone, by its name"
        " or its symbol.",
        f"Screen fiscal {year} for {label(test)} above {_written(test, bar)}, and rank the results"
        f" by {label(pick)}. Reply with only the name or symbol of the lowest.",
        f"I am looking for the lowest {label(pick)} of fiscal {year}, but only among companies"
        f" with {label(test)} over {_written(test, bar)} that year. Which is it? Mention just that"
        " one, by name or symbol.",
    ]
    criteria = [Criterion(metric=test, test="above", value=bar)]
    query = ScreenStocks(year=year, criteria=criteria, sort=pick, descending=False)
    facts = [figure_fact(best, f"FY{year}", line) for line in (test, pick)]
    found = known(OneOf(best, spellings(market)), look_up, query, *facts)
    return compose(world, answer(found), briefs=asks)


@template("hard", "search compare", app="brokerage", version=2)
def consistent_performers(world: World, rng: Rng) -> Task:
    """Name all that pass a screen three years running."""
    market = world.market
    first, line = rng.integer(FIRST_YEAR + 1, LAST_YEAR - 2), rng.choice(RETURNS)
    years = {year: _values(market, year, line) for year in range(first, first + 3)}
    always = [s for s in years[first] if all(s in found for found in years.values())]
    worst = sorted(((min(found[s] for found in years.values()), s) for s in always), reverse=True)
    count = rng.integer(2, 5)
    bar, steady = cut_between(worst[count][0], worst[count - 1][0]), [s for _, s in worst[:count]]
    # No single year may give the answer away.
    if bar is None or any(
        sum(v > bar for v in found.values()) == count for found in years.values()
    ):
        raise IllPosed

    async def look_up(ui: Operator) -> object:
        left = {row.name for row in await screen(ui, first, line, bar)}
        for year in list(years)[1:]:
            await ui.choose("screen.year", f"FY{year}", say="Now the next year.")
            left &= {row.name for row in await passing(ui)}
        ui.note("I name those that are on all three lists.")
        return ", ".join(sorted(left))

    asks = [
        f"Which companies had {label(line)} above {_written(line, bar)} in every one of fiscal"
        f" {first}, {first + 1} and {first + 2}? Name all of them and no other, by name or by"
        " symbol.",
        f"Screen for {label(line)} above {_written(line, bar)} in fiscal {first}, again in"
        f" {first + 1} and again in {first + 2}. List just the companies that pass each time, by"
        " name or symbol.",
        f"I value consistency. Who kept {label(line)} over {_written(line, bar)} through fiscal"
        f" {first}, {first + 1} and {first + 2} without a miss? Give the complete list, as names"
        " or symbols, and mention nobody else.",
    ]
    criteria = [Criterion(metric=line, test="above", value=bar)]
    facts = [figure_fact(symbol, f"FY{year}", line) for symbol in steady for year in years]
    queries = [ScreenStocks(year=year, criteria=criteria) for year in years]
    found = known(AllOf(frozenset(steady), spellings(market)), look_up, *queries, *facts)
    return compose(world, answer(found), briefs=asks)
