"""Placing, replacing and canceling orders."""

from dataclasses import replace
from decimal import Decimal

from ....engines import GetQuote, ReplaceOrder
from ....engines.brokerage.investor import rest_order
from ....engines.brokerage.matching import fill
from ....engines.market.figures import rounded
from ....engines.market.quotes import quote
from ... import Money, Rng, Task, World, dollars, template
from ...checks import Canceled
from ...composing import Lookup, compose, each, known
from ...parts import brokerage
from ...parts.brokerage.history import renumber, scatter_holdings
from ...parts.brokerage.routines import open_quote
from ...parts.brokerage.setups import drop_orders, shares_for, untouched, untouched_stock
from ...solving import Operator, money, see, work_out


@template("easy", "calculate form", app="brokerage", version=4)
def buy_within_budget(world: World, rng: Rng) -> Task:
    """Buy as many shares as a sum pays for."""
    company, budget = rng.choice(untouched(world)), rng.dollars(2000, 9000, step=250)
    shares = budget // brokerage.price(company.symbol)
    briefs = [
        f"Buy, at market, as many whole shares of {company.name} as {budget} pays for at the ask.",
        f"I have {budget} to put into {company.name}. Going by the ask, please buy the most"
        " whole shares that fit in that sum, with a market order.",
        f"Market buy, {company.name}. Quantity: {budget} divided by the ask, rounded down.",
    ]
    goal = brokerage.buy(company.symbol, shares).today()
    return compose(world, goal, briefs=briefs, evidence=())


@template("medium", "calculate form", app="brokerage", max_steps=25, version=2)
def bid_below_market(world: World, rng: Rng) -> Task:
    """Place a limit order a percentage under the market."""
    symbol, below = untouched_stock(world, rng), rng.integer(3, 12)
    shares = shares_for(world, symbol, rng.integer(1500, 8000))
    limit = ((last := brokerage.price(symbol, "last")) - last * below / 100).down_to("0.01")
    briefs = [
        f"Place a good-till-canceled limit order to buy {shares} {symbol} at {below}% below"
        " its last price, rounded down to the cent.",
        f"I would take {shares} shares of {symbol} if it got {below}% cheaper than its last"
        " price. Please enter a limit buy there, rounding down to the cent, and let it stand"
        " until I cancel it.",
        f"Buy {shares} {symbol}, limit, good till canceled. Limit price: last less {below}%,"
        " rounded down to the cent.",
    ]
    bid = brokerage.buy(symbol, shares, limit=limit).today()
    return compose(world, bid, briefs=briefs, evidence=())


@template("medium", "compare calculate form", app="brokerage", version=4)
def protect_best_gain(world: World, rng: Rng) -> Task:
    """Put a stop under the best position."""
    scatter_holdings(world, rng, lambda value, basis: value / basis)
    best = brokerage.positions.highest("percent")
    last, shares = (brokerage.positions.figure(best, column) for column in ("last", "quantity"))
    below = min(rng.integer(2, 5), last.on(world) // dollars(2)) or 1
    stop = brokerage.sell(best, shares, stop=last - dollars(below))
    briefs = [
        "Protect the position that has done best in percent: place a good-till-canceled stop"
        f" order to sell all of it at ${below}.00 below its last price.",
        "Which of my positions shows the largest percent gain? Please put a sell stop on the"
        f" whole of it, ${below}.00 under the last price, to stand until I cancel it.",
        f"Stop order, good till canceled, stop at last price minus ${below}.00: sell every"
        " share of the holding with the highest percent gain.",
    ]
    return compose(
        world,
        stop.today(),
        briefs=briefs,
        evidence=(),
        chosen_by={"gain_percent", "gain"},
    )


@template("medium", "read calculate form", app="brokerage", version=2)
def buy_the_breakout(world: World, rng: Rng) -> Task:
    """Place a stop-limit order at the 52-week high."""
    quotes = [world.ask(GetQuote(symbol=one.symbol)) for one in untouched(world)]
    stock, room = rng.choice([q for q in quotes if q.last < q.year_high]), rng.cents(1, 3)
    shares = max(int(rng.integer(2000, 8000) / stock.year_high), 1)

    async def look_up(ui: Operator) -> Money:
        await open_quote(ui, stock.symbol)
        return money(await ui.read("quote.high"))

    high = known(dollars(stock.year_high), look_up)
    order = brokerage.buy(stock.symbol, shares, stop=high, limit=high + room)
    briefs = [
        f"I want {shares} shares of {stock.name}, but only once it gets back to its 52-week"
        f" high, and for no more than {room} above that high. Place an order that does this, and"
        " stands until I cancel it.",
        f"Enter a good-till-canceled stop-limit order to buy {shares} shares of {stock.name}."
        f" Stop: its 52-week high. Limit: that high plus {room}.",
        f"If {stock.name} climbs to its 52-week high again, I would like to buy {shares}"
        f" shares, paying at most {room} a share over the high. Could you set that up as an"
        " order that does not expire?",
    ]
    return compose(world, order.today(), briefs=briefs)


@template("easy", "read calculate form", app="brokerage", max_steps=40, version=4)
def replace_partial_fill(world: World, rng: Rng) -> Task:
    """Reprice what is left of a partly filled order."""
    drop_orders(world)
    for away in (rng.integer(1, 5), rng.integer(1, 5), 0):  # All three are alike in size.
        symbol = untouched_stock(world, rng)
        shares = shares_for(world, symbol, rng.integer(2000, 5000)) + 10
        rest_order(world, rng, symbol, "buy", shares, away)
    order = world.brokerage.live_orders()[-1]
    symbol, shares, now = order.symbol, order.quantity, quote(world.market, order.symbol)
    fill(world, order, now, shares * rng.integer(20, 70) // 100, order.limit or now.bid, "time")
    renumber(world, rng)
    order = next(order for order in world.brokerage.live_orders() if order.filled)
    limit = rounded((order.limit or now.bid) * rng.integer(94, 98) / 100, 2)

    async def solve(ui: Operator) -> None:
        await ui.click("nav.orders", say="Which order is partly filled?")
        see(ui, row := await ui.find_row("orders", status="Partly filled"), "status")
        await ui.click(row.control("replace"))
        await ui.fill("replace.limit", f"{limit}\n", say="The quantity is already what is left.")
        await ui.click("replace.confirm")

    rest = brokerage.buy(symbol, order.remaining, limit=dollars(limit)).expect(Lookup(world))
    return Task(
        brief="One of my orders has only partly filled. Move what is left of it to a limit of"
        f" ${limit}, and keep its other terms.",
        phrasings=[
            "Find my partly filled order and replace it, changing only the limit price, to"
            f" ${limit}, for the shares still unfilled.",
            f"I would now like a limit of ${limit} on the remainder of the order that was filled"
            " in part. Could you reprice it? Everything else about it stays the same.",
        ],
        expect=[Canceled(order.id), *rest],
        solve=solve,
        route=[ReplaceOrder(order=order.id, limit=limit)],
        chosen_by={"status", "filled"},
    )


@template("easy", "calculate judge", app="brokerage", max_steps=40, version=3)
def cancel_distant_bids(world: World, rng: Rng) -> Task:
    """Cancel the bids that lie far from the market."""
    bar, account = rng.choice((12, 15, 20)), world.brokerage
    far = rng.integer(2, 4)
    drop_orders(world)  # The account's own bids are always near, and on a watchlist.
    for n, company in enumerate(rng.sample(untouched(world), 7)):
        shares = shares_for(world, company.symbol, rng.integer(1500, 2500))
        away = bar + rng.integer(3, 7) * (1 if n < far else -1)
        rest_order(world, rng, company.symbol, "buy", shares, away)
    seller = rng.choice(account.symbols())  # As far from the market, but not a bid.
    rest_order(world, rng, seller, "sell", account.position(seller) // 2 or 1, bar + 6)
    renumber(world, rng)
    distant: list[str] = []
    for order in [one for one in account.live_orders() if one.side == "buy" and one.limit]:
        last = world.market.last(order.symbol)
        away = 100 - (order.limit or last) * 100 / last
        if abs(away - bar) < 1:  # None may be a matter of rounding.
            account.orders[order.id] = replace(order, limit=rounded(last * (97 - bar) / 100, 2))
        if away > bar - 1:
            distant.append(order.id)

    async def look_up(ui: Operator) -> list[str]:
        await ui.click("nav.orders", say=f"Which bids are over {bar}% below the last price?")
        bids = await ui.read_table("orders", side="Buy")
        away = {row.id: f"(1 - {row['limit']} / {row['last']}) * 100" for row in bids}
        return [row.id for row in bids if work_out(ui, row.name, away[row.id], Decimal) > bar]

    briefs = [
        f"Cancel each open buy order whose limit is more than {bar}% below the stock's last price.",
        "Some of my bids are too far from the market ever to fill. Wherever an open buy order"
        f" has its limit over {bar}% under the last price, please cancel it, and leave the"
        " rest.",
        "Open orders, buy side only: compare limit with last price, and cancel all that are"
        f" lower by more than {bar}%.",
    ]
    cancels = each(known(distant, look_up), brokerage.cancel).today()
    return compose(world, cancels, briefs=briefs)
