"""Trading options and Treasuries."""

from decimal import Decimal

from ....engines import GetOptionChain, ListTreasuries
from ....engines.dates import Month, written
from ....engines.market.options import SHARES, expiries
from ... import Rng, Task, World, require, template
from ...checks import TradedAtMarket
from ...composing import Goal, compose
from ...parts.brokerage.routines import go, send
from ...parts.brokerage.setups import held, held_stock, hold_at_least
from ...solving import Operator, day, highest, number, see, work_out


@template("medium", "calculate read form", app="brokerage", max_steps=60, version=3)
def write_covered_calls(world: World, rng: Rng) -> Task:
    """Write as many covered calls as the shares allow."""
    company, expiry = rng.choice(held(world)), rng.choice(expiries(world.today)[1:4])
    hold_at_least(world, company.symbol, rng.integer(115, 285))
    chain = world.ask(GetOptionChain(symbol=company.symbol, expiry=expiry))
    strikes = [contract.strike for contract in chain.contracts]
    above = rng.choice([n for n in range(4, 11) if chain.last * (100 + n) / 100 not in strikes])
    call = next(c for c in chain.contracts if c.strike > chain.last * (100 + above) / 100)

    async def solve(ui: Operator) -> None:
        await ui.click("nav.positions", say="How many shares do I hold?")
        shares = see(ui, await ui.find_row("positions", name=company.name), "quantity")
        contracts = work_out(ui, "Contracts covered", f"{shares} / {SHARES}", int)
        await go(ui, f"{company.symbol} OMON", say="Now its option chain.")
        await ui.click(f"expiries.{expiry}")
        last = await ui.read("quote.last")
        floor = work_out(ui, "The strike must be over", f"{last} * (1 + {above}%)", Decimal)
        row = next(row for row in await ui.read_table("chain") if number(row["strike"]) > floor)
        ui.note(f"The first such strike is {row['strike']}.")
        await send(ui, row.control("sell"), contracts)

    briefs = [
        f"Write, at market, as many covered calls on {company.name} as my shares allow. Use the"
        f" {written(expiry)} expiry, and the lowest strike that is more than {above}% above the"
        " last price.",
        f"I would like some income from my {company.name} shares. Please sell, with a market"
        f" order, the most calls that they fully cover, expiring {written(expiry)}, at the first"
        f" strike over {above}% above the last price.",
        f"Covered calls on {company.name}, at market. Expiry: {written(expiry)}. Strike: the"
        f" lowest that exceeds the last price by more than {above}%. Contracts: all that my"
        " shares cover.",
    ]
    sold = TradedAtMarket(call.symbol, -(world.brokerage.position(company.symbol) // SHARES))
    return compose(world, Goal([sold], solve).today(), briefs=briefs)


@template("medium", "compare form", app="brokerage", version=3)
def buy_put_by_delta(world: World, rng: Rng) -> Task:
    """Buy the put nearest a given delta."""
    symbol, expiry = held_stock(world, rng), rng.choice(expiries(world.today)[1:])
    delta, count = Decimal(-rng.integer(4, 9) * 5) / 100, rng.integer(1, 3)
    chain = world.ask(GetOptionChain(symbol=symbol, expiry=expiry, right="put"))
    best, second = sorted(chain.contracts, key=lambda put: abs(put.delta - delta))[:2]
    require(abs(second.delta - delta) - abs(best.delta - delta) > Decimal("0.004"))

    async def solve(ui: Operator) -> None:
        await go(ui, f"{symbol} OMON", say="I need its puts of that expiry.")
        await ui.click("rights.put")
        await ui.click(f"expiries.{expiry}")
        row = min(await ui.read_table("chain"), key=lambda row: abs(number(row["delta"]) - delta))
        ui.note(f"The strike {row['strike']} has the nearest delta, {row['delta']}.")
        await send(ui, row.control("buy"), count)

    briefs = [
        f"Hedge my {symbol}: buy at market {count} of the puts expiring in"
        f" {Month.of(expiry).name}, at the strike whose delta is nearest {delta:.2f}.",
        f"I am nervous about {symbol}. Among its {Month.of(expiry).name} puts, find the one"
        f" with a delta closest to {delta:.2f}, and please buy {count} of those with a market"
        " order.",
        f"Market buy of {symbol} puts, {count} in all. Expiry: {Month.of(expiry).name}. Strike:"
        f" delta nearest {delta:.2f}.",
    ]
    goal = Goal([TradedAtMarket(best.symbol, count)], solve).today()
    return compose(world, goal, briefs=briefs)


@template("medium", "compare form", app="brokerage", max_steps=60, version=3)
def build_bond_ladder(world: World, rng: Rng) -> Task:
    """Buy one Treasury for each of several years."""
    bonds, count = world.ask(ListTreasuries()).bonds, rng.integer(2, 4)
    first = rng.integer(2027, 2033)
    years = range(first, first + rng.integer(3, 4))
    pairs = [[bond for bond in bonds if bond.maturity.year == year] for year in years]
    require(all(one.coupon != other.coupon for one, other in pairs))

    async def solve(ui: Operator) -> None:
        await ui.click("nav.bonds", say=f"At $1,000 of face each, a year takes {count} bonds.")
        rows = await ui.read_table("bonds")
        for year in years:
            rung = [row for row in rows if day(row["maturity"]).year == year]
            await send(ui, highest(ui, rung, "coupon").control("buy"), count)

    return Task(
        brief=f"Build a Treasury ladder: for each year from {years[0]} to {years[-1]}, buy at"
        f" market ${count},000 of face value of the issue maturing in that year with the higher"
        " coupon.",
        phrasings=[
            f"I want Treasuries coming due in every year from {years[0]} through {years[-1]},"
            f" ${count},000 face for each year. Two issues mature in each; please buy the one that"
            " pays the larger coupon, at market.",
            f"Market buys, ${count},000 face apiece: the highest-coupon Treasury of each maturity"
            f" year, {years[0]} to {years[-1]} inclusive.",
        ],
        expect=[
            TradedAtMarket(max(pair, key=lambda bond: bond.coupon).symbol, count) for pair in pairs
        ],
        solve=solve,
    )
