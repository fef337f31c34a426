"""Research questions on the statements."""

from collections.abc import Sequence
from decimal import Decimal

from ....engines.dates import MONTH_NAMES
from ....engines.market.coverage import Coverage
from ....engines.market.lines import LINES, SECTIONS
from ... import Rng, Task, World, require, template
from ...composing import compose
from ...parts.brokerage.screening import passing
from ...parts.brokerage.statements import LAST_YEAR, Need, derived
from ...parts.wording import label, named
from ...solving import Operator, plus

_EARNINGS = ("revenue", "gross_profit", "operating_income", "net_income")
FLOWS = (*_EARNINGS, "operating_cash_flow", "free_cash_flow")
_ASSETS = ("cash", "inventory", "receivables", "total_assets")
STOCKS = (*_ASSETS, "long_term_debt", "equity", "deposits", "loans")
COSTS = ("research", "selling", "cost_of_revenue", "depreciation", "provision", "tax")
RATIOS = tuple(line.id for line in SECTIONS["ratios"])


def _span(market: Coverage, rng: Rng, least: int, most: int) -> range:
    length, years = rng.integer(least, most), market.fiscal_years
    first = rng.integer(years[0], years[-1] - length + 1)
    return range(first, first + length)


@template("easy", "read", app="brokerage", any_world=True, version=2)
def annual_figure(world: World, rng: Rng) -> Task:
    """Look up one line of an annual statement."""
    market = world.coverage()
    company, year = rng.choice(market.listings), _span(market, rng, 1, 1)[0]
    line = rng.choice(FLOWS + STOCKS + COSTS)
    when = "at the end of" if line in STOCKS else "for"
    who = named(company, rng)
    asks = [
        f"What did {who} report as {label(line)} {when} fiscal {year}?",
        f"Look up {label(line)} {when} fiscal {year} in the statements of {who}.",
        f"I am filling in a spreadsheet on {who}, and still lack its {label(line)} {when} fiscal"
        f" {year}. Could you find it?",
    ]
    needs = [Need(company.symbol, year, line)]
    return compose(world, derived(market, needs, "millions"), briefs=asks)


@template("easy", "read", app="brokerage", version=2)
def quarterly_eps(world: World, rng: Rng) -> Task:
    """Find a quarter's EPS by its calendar date."""
    # The quarter is named by its last month, which a fiscal calendar makes less than obvious.
    market = world.market
    company, year = rng.choice(market.listings), rng.integer(2020, LAST_YEAR)
    need = Need(company.symbol, year, "eps", rng.integer(1, 4))
    need.value(market)
    end = market.periods(company.symbol)[need.period].end
    who = named(company, rng)
    asks = [
        f"What were the earnings per share of {who}, restated for splits, in the quarter that"
        f" ended in {MONTH_NAMES[end.month - 1]} {end.year}?",
        f"{who} had a quarter that ended in {MONTH_NAMES[end.month - 1]} {end.year}. How much did"
        " it earn per share in it, adjusted for splits?",
        f"Split-adjusted EPS, please, for {who}: the quarter ended {MONTH_NAMES[end.month - 1]}"
        f" {end.year}.",
    ]
    return compose(world, derived(market, [need], "money"), briefs=asks)


@template("easy", "read", app="brokerage", any_world=True, version=2)
def listed_ratio(world: World, rng: Rng) -> Task:
    """Look up one ratio."""
    market = world.coverage()
    company, year = rng.choice(market.listings), _span(market, rng, 1, 1)[0]
    line = rng.choice(RATIOS)
    who = named(company, rng)
    asks = [
        f"What does the terminal give as the {label(line)} of {who} for fiscal {year}?",
        f"Look up the fiscal {year} {label(line)} that the terminal lists for {who}.",
        f"I am checking my own figures on {who} against the terminal's. For fiscal {year}, what"
        f" {label(line)} does it show?",
    ]
    unit = "percent" if LINES[line].unit == "percent" else "plain"
    needs = [Need(company.symbol, year, line)]
    return compose(world, derived(market, needs, unit), briefs=asks)


@template("easy", "read calculate", app="brokerage", any_world=True, max_steps=40, version=2)
def growth_between_years(world: World, rng: Rng) -> Task:
    """Work out a line's change between two years."""
    market = world.coverage()
    company, years = rng.choice(market.listings), _span(market, rng, 3, 7)
    line = rng.choice(FLOWS + STOCKS)
    who = named(company, rng)
    asks = [
        f"By what percent did {label(line)} at {who} change from fiscal {years[0]} to fiscal"
        f" {years[-1]}? A fall is negative.",
        f"Compare the {label(line)} of {who} in fiscal {years[-1]} with that in fiscal {years[0]}."
        " What is the total percent change since the earlier year, negative if it went down?",
        f"{who}, {label(line)}, fiscal {years[0]} to fiscal {years[-1]}: give the cumulative"
        " percent change, with its sign.",
    ]
    needs = [Need(company.symbol, year, line) for year in (years[-1], years[0])]
    require(needs[1].value(market) > 0)
    growth = derived(market, needs, "percent", lambda v: f"({v[0]} / {v[1]} - 1) * 100")
    return compose(world, growth, briefs=asks)


@template("easy", "read calculate", app="brokerage", any_world=True, max_steps=40, version=2)
def working_capital_days(world: World, rng: Rng) -> Task:
    """Work out days of receivables, inventory or payables."""
    market = world.coverage()
    company, year = rng.choice(market.listings), _span(market, rng, 1, 1)[0]
    balance = rng.choice(("receivables", "inventory", "payables"))
    flow = "revenue" if balance == "receivables" else "cost_of_revenue"
    who = named(company, rng)
    asks = [
        f"For {who} in fiscal {year}, how many days of {label(flow)} did closing {label(balance)}"
        " stand for, on a 365-day year?",
        f"Express the {label(balance)} of {who} at the end of fiscal {year} in days of that year's"
        f" {label(flow)}. Take a year as 365 days.",
        f"I am studying working capital at {who}. With fiscal {year} {label(flow)} spread evenly"
        f" over 365 days, how many days' worth was the year-end balance of {label(balance)}?",
    ]
    needs = [Need(company.symbol, year, line) for line in (flow, balance)]
    require(needs[0].value(market) > 0)
    days = derived(market, needs, "plain", lambda v: f"{v[1]} / {v[0]} * 365", "0.2")
    return compose(world, days, briefs=asks)


@template("medium", "read compare", app="brokerage", any_world=True, version=2)
def ratio_range(world: World, rng: Rng) -> Task:
    """Find a ratio's range over several years."""
    market = world.coverage()
    company, years = rng.choice(market.listings), _span(market, rng, 4, 7)
    line = rng.choice([id for id in RATIOS if LINES[id].unit == "percent" and id != "payout"])
    who = named(company, rng)
    asks = [
        f"From fiscal {years[0]} through fiscal {years[-1]}, how many percentage points lay"
        f" between the highest and the lowest {label(line)} of {who}?",
        f"Take the yearly {label(line)} of {who} for fiscal {years[0]} to fiscal {years[-1]}, both"
        " included. What is the highest less the lowest, in percentage points?",
        f"How widely has {label(line)} swung at {who}? I want the gap in percentage points between"
        f" its top and bottom years, from fiscal {years[0]} through fiscal {years[-1]}.",
    ]
    needs = [Need(company.symbol, year, line) for year in years[::-1]]
    spread = derived(market, needs, "percent", lambda v: f"{max(v)} - {min(v)}")
    return compose(world, spread, briefs=asks)


@template("medium", "read calculate", app="brokerage", any_world=True, max_steps=60, version=2)
def calendar_year_total(world: World, rng: Rng) -> Task:
    """Sum four quarters across two fiscal years."""
    market = world.coverage()
    company, last = rng.choice(market.listings), market.fiscal_years[-1]
    year, line = rng.integer(last - 5, last), rng.choice(FLOWS)
    quarters = [
        p.id for p in market.periods(company.symbol).values() if "Q" in p.id and p.end.year == year
    ]
    require(len(quarters) == 4 and company.year_end != 12)
    who = named(company, rng)
    asks = [
        f"The fiscal year of {who} is not the calendar year. What was its {label(line)} over the"
        f" four quarters that ended in calendar {year}?",
        f"Add up the {label(line)} of {who} for the four quarters whose last day fell in calendar"
        f" {year}. Mind that its fiscal year runs differently.",
        f"I need {label(line)} for {who} on a calendar basis, not by its fiscal year. What do the"
        f" four quarters ending within {year} come to?",
    ]
    needs = [Need(company.symbol, int(id[2:6]), line, int(id[-1])) for id in reversed(quarters)]
    return compose(world, derived(market, needs, "millions"), briefs=asks)


@template("medium", "read calculate", app="brokerage", any_world=True, max_steps=60, version=2)
def cash_returned(world: World, rng: Rng) -> Task:
    """Set several years' dividends and buybacks against cash flow."""
    market = world.coverage()
    company, years = rng.choice(market.listings), _span(market, rng, 3, 4)
    base = rng.choice(("free_cash_flow", "operating_cash_flow"))
    who = named(company, rng)
    asks = [
        f"Over fiscal {years[0]} through {years[-1]} together, what percent of its {label(base)}"
        f" did {who} hand to shareholders in dividends and share repurchases?",
        f"Sum the dividends and share repurchases of {who} for fiscal {years[0]} through"
        f" {years[-1]}. What percent is that of its total {label(base)} in the same years?",
        f"How generous has {who} been to its owners? Taking fiscal {years[0]} to {years[-1]}"
        " inclusive as one period, give the cash paid in dividends plus buybacks as a percent of"
        f" {label(base)}.",
    ]
    lines = base, "dividends_paid", "buybacks"
    needs = [Need(company.symbol, year, line) for year in years[::-1] for line in lines]
    require(sum(need.value(market) for need in needs[::3]) > 0)

    def share(figures: Sequence[Decimal]) -> str:
        return f"-({plus([*figures[1::3], *figures[2::3]])}) / ({plus(figures[::3])}) * 100"

    return compose(world, derived(market, needs, "percent", share), briefs=asks)


@template(
    "medium", "read calculate compare", app="brokerage", any_world=True, max_steps=60, version=2
)
def growth_rate_gap(world: World, rng: Rng) -> Task:
    """Compare two companies' compound growth rates."""
    market = world.coverage()
    pair, years = rng.sample(market.listings, 2), _span(market, rng, 4, 8)
    require(len(pair) == 2)
    line = rng.choice(
        ("revenue", "gross_profit", "total_assets", "net_income", "operating_cash_flow")
    )
    who, rival = (named(one, rng) for one in pair)
    asks = [
        f"Work out the compound annual growth rate of {label(line)} from fiscal {years[0]} to"
        f" fiscal {years[-1]} for {who}, and take away that of {rival}. What is the difference,"
        " with its sign?",
        f"Between fiscal {years[0]} and fiscal {years[-1]}, by how many percentage points a year"
        f" did {label(line)} compound faster at {who} than at {rival}? If it was slower, the"
        " answer is negative.",
        f"CAGR of {label(line)}, fiscal {years[0]} to fiscal {years[-1]}: give that of {who} minus"
        f" that of {rival}, signed.",
    ]
    needs = [Need(one.symbol, year, line) for one in pair for year in (years[-1], years[0])]
    require(min(need.value(market) for need in needs) > 0)
    gap = "(({0} / {1}) ^ (1 / {n}) - ({2} / {3}) ^ (1 / {n})) * 100"
    goal = derived(market, needs, "percent", lambda v: gap.format(*v, n=len(years) - 1))
    return compose(world, goal, briefs=asks)


@template("hard", "search read calculate", app="brokerage", version=2)
def sector_margin(world: World, rng: Rng) -> Task:
    """Work out a whole sector's margin."""
    market = world.market
    sector, year = rng.choice(market.listings).sector, _span(market, rng, 1, 1)[0]
    line = rng.choice(("net_income", "operating_income", "research", "selling", "gross_profit"))
    peers = [one.symbol for one in market.listings if one.sector is sector]
    asks = [
        f"Treat all the {sector.name} companies as one, each with its own fiscal {year}. What was"
        f" their {label(line)} as a percent of their revenue?",
        f"Add up fiscal {year} {label(line)} across every company in the {sector.name} sector, and"
        " do the same for revenue. What percent of the second total is the first?",
        f"For the {sector.name} sector as a whole, I need combined {label(line)} over combined"
        f" revenue, as a percent. Use each company's own fiscal {year}.",
    ]

    def margin(figures: Sequence[Decimal]) -> str:
        return f"({plus(figures[1::2])}) / ({plus(figures[::2])}) * 100"

    async def find(ui: Operator) -> list[Need]:
        await ui.click("nav.screener", say=f"First, which companies are in {sector.name}?")
        await ui.choose("screen.sector", sector.name)
        return needs_of([row.name for row in await passing(ui)])

    def needs_of(symbols: list[str]) -> list[Need]:
        return [Need(symbol, year, id) for symbol in symbols for id in ("revenue", line)]

    ratio = derived(market, needs_of(peers), "percent", margin, find=find)
    return compose(world, ratio, briefs=asks)
