"""Lots, taxes, weights and cash."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from math import prod
from operator import attrgetter
from statistics import fmean

from ....engines import GetPortfolio, ListLots
from ....engines.brokerage.investor import LAST_PURCHASE, as_of, trade
from ....engines.dates import ONE_DAY
from ....engines.history.tables import Change
from ....engines.money import total
from ... import Money, Rng, Task, World, dollars, require, template
from ...checks import Check, Move, Outcome, Traded, TradedAtMarket, Verdict
from ...checks.trading import at_market, left_waiting, placed
from ...composing import Goal, compose
from ...parts import brokerage
from ...parts.brokerage.goals import once_settled
from ...parts.brokerage.history import days_ago, hold_among, own_worth, renumber, trim_holdings
from ...parts.brokerage.routines import send
from ...parts.brokerage.setups import leave_cash, shares_for, untouched
from ...solving import Operator, compare, day, lowest, money, plus, see, work_out

LOTS = 5


@template("easy", "compare form", app="brokerage", max_steps=40, version=3)
def sell_costliest_lot(world: World, rng: Rng) -> Task:
    """Sell from the lot with the highest basis."""
    symbol = brokerage.untouched_stock(world, rng)
    for days in rng.sample(range(50, 720, 10), LOTS):
        own_worth(world, symbol, rng.integer(2500, 9000), days_ago(world, days))
    renumber(world, rng)
    lots = [lot for lot in world.ask(ListLots()) if lot.symbol == symbol]
    lot, second, *_ = sorted(lots, key=lambda lot: -lot.unit_basis)
    # Prices mostly rise. So its place is drawn apart, and stays the same from draw to draw.
    require(lot is Rng(world.seed, "costliest lot").choice(lots))
    require(lot.unit_basis > second.unit_basis)
    shares = max(min(one.quantity for one in lots) * rng.integer(40, 90) // 100, 1)

    async def solve(ui: Operator) -> None:
        await ui.click("nav.lots", say="The lot that cost the most per share gains the least.")
        rows = await ui.read_table("lots", symbol=symbol)
        row = max(rows, key=lambda row: money(row["unit"]))
        ui.note(f"Of {', '.join(one['unit'] for one in rows)}, the highest is {row['unit']}.")
        await send(ui, row.control("sell"), shares)

    goal = Goal([TradedAtMarket(lot.symbol, -shares, lots=[lot.id])], solve)
    briefs = [
        f"Sell {shares} {lot.symbol} at market, from the lot that makes my gain as small, or"
        " my loss as large, as it can be.",
        f"I want to sell {shares} {lot.symbol} and realize as little gain as possible. Please"
        " use a market order, and take the shares from the lot that cost the most per share.",
        f"Market sell, {shares} {lot.symbol}, specific lot: the one with the highest basis per"
        " share.",
    ]
    return compose(world, goal, briefs=briefs, chosen_by={"unit_basis", "gain"})


@template("easy", "compare judge form", app="brokerage", max_steps=60, version=4)
def harvest_a_loss(world: World, rng: Rng) -> Task:
    """Sell the largest loss that is no wash sale."""
    market, by_gain = world.market, attrgetter("gain")

    def split_days(symbol: str) -> list[date]:
        return [one.effective for one in market.splits(symbol) if one.effective <= world.today]

    def peak(symbol: str) -> tuple[Decimal, date]:
        """The best day, long enough ago, on which to have bought at a loss."""
        start = max([world.today - ONE_DAY * 700, *split_days(symbol)])
        bars = market.bars(symbol, start, world.today - ONE_DAY * LAST_PURCHASE)
        if not (top := max(bars, key=lambda bar: bar.open, default=None)):
            return Decimal(0), world.today
        return 1 - market.last(symbol) / top.open, top.date

    # Some of the largest losses are in stocks that were also bought lately, as is a small one.
    fallen = sorted((one.symbol for one in untouched(world)), key=lambda s: -peak(s)[0])[:4]
    hold_among(world, rng, fallen, {symbol: peak(symbol)[1] for symbol in fallen})
    ranked = [*dict.fromkeys(lot.symbol for lot in sorted(world.ask(ListLots()), key=by_gain))]
    barred = [*ranked[: rng.integer(0, 3)], rng.choice(ranked[4:])]
    for symbol in barred:
        lately = as_of(world, max([days_ago(world, rng.integer(6, 24)), *split_days(symbol)]))
        trade(lately, symbol, "buy", shares_for(lately, symbol, 1200))
    renumber(world, rng)
    lots = world.ask(ListLots())
    # Shares that already replace those of an earlier sale would wash no other.
    require(not any(lot.wash_sale for lot in lots))
    # A new lot is not washed by its own purchase, so it must not be the largest loss left.
    recent = [lot for lot in lots if (world.today - lot.acquired).days <= 30]
    washed = {lot.symbol for lot in recent}
    lot, rival, *_ = sorted((x for x in lots if x in recent or x.symbol not in washed), key=by_gain)
    require(lot not in recent and lot.gain < min(rival.gain, 0))

    async def solve(ui: Operator) -> None:
        await ui.click("nav.lots", say="A purchase in the last 30 days would make a wash sale.")
        rows = await ui.read_table("lots")
        recent = [row for row in rows if (world.today - day(row["acquired"])).days <= 30]
        compare(ui, recent, "acquired")
        rest = [row for row in rows if row.name not in {one.name for one in recent}]
        ui.note("Those stocks are out. Of the other lots, these are the largest losses.")
        losses = sorted(rest, key=lambda row: money(row["gain"]))[:3]
        await send(ui, lowest(ui, losses, "gain").control("sell"))

    goal = Goal([TradedAtMarket(lot.symbol, -lot.quantity, lots=[lot.id])], solve)
    briefs = [
        "Harvest a tax loss: sell one whole lot at market, and nothing else. Of the lots"
        " whose sale would not be a wash sale even in part, choose the one with the largest"
        " dollar loss.",
        "I could use a tax loss. Rule out every lot whose sale would be a wash sale, wholly or"
        " partly. Of the rest, please sell all of the one that is down the most dollars, with"
        " a market order. Make no other trade.",
        "Sell one entire lot at market: the biggest loss in dollars that the wash-sale rule"
        " would not disallow any part of. Nothing else.",
    ]
    return compose(world, goal.today(), briefs=briefs, chosen_by={"gain", "gain_percent"})


@dataclass(frozen=True)
class Weighted(Check):
    """Each stock is near its share of what they were worth together, at the start's prices."""

    leeway = "amounts"
    targets: Mapping[str, Money]
    start: World
    slack: Money

    def _split(self, symbol: str, world: World, day: date) -> int:
        """Returns the shares that one of the start's had become by a day."""
        splits = world.market.splits(symbol)
        return prod(one.ratio for one in splits if self.start.today < one.effective <= day)

    def _gaps(self, world: World) -> dict[str, Money]:
        last, held = self.start.market.last, world.brokerage.position
        return {
            symbol: worth
            - dollars(held(symbol) * last(symbol) / self._split(symbol, world, world.today))
            for symbol, worth in self.targets.items()
        }

    def judge(self, outcome: Outcome) -> Verdict:
        off = {symbol: abs(gap) for symbol, gap in self._gaps(outcome.end).items()}
        settled = all(at_market(c) and not order.live for c, order in placed(outcome).items())
        detail = ", ".join(f"{symbol} is {amount} off" for symbol, amount in off.items())
        detail += "" if settled else "; an order waited for another price"
        reached = [amount <= self.slack for amount in off.values()]
        name, done = "Reached the target weights at market", fmean(reached) * settled
        return Verdict(name, settled and all(reached), f"{detail}.", done=done)

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        asked: dict[Change, Money] = {}
        for symbol, gap in self._gaps(self.start).items():
            days = (order.placed for order in placed(outcome).values() if order.symbol == symbol)
            split = self._split(symbol, outcome.end, min(days, default=self.start.today))
            most = (abs(gap) + self.slack) * split // dollars(self.start.market.last(symbol))
            asked |= Traded(symbol, most if gap > 0 else -most).asked_for(outcome)
        return asked

    def misdone(self, outcome: Outcome) -> Collection[Change]:
        return [change for change in left_waiting(outcome) if change.after.symbol in self.targets]

    def route(self) -> Sequence[Move]:
        last = self.start.market.last
        gaps = sorted(self._gaps(self.start).items(), key=lambda gap: gap[1])
        trades = [Traded(s, round(Decimal(gap.plain) / last(s))) for s, gap in gaps]
        return [move for trade in trades if trade.quantity for move in trade.route()]


@template("medium", "calculate form", app="brokerage", max_steps=60, version=4)
def rebalance_to_weights(world: World, rng: Rng) -> Task:
    """Trade three holdings to target weights."""
    positions = [p for p in world.ask(GetPortfolio()).positions if p.last < 400]
    chosen = rng.sample(positions, 3)
    weights = rng.choice(((50, 30, 20), (45, 35, 20), (60, 25, 15)))
    whole = total(p.value for p in chosen)
    require(len(chosen) == 3)
    shares = {p.symbol: weight for p, weight in zip(chosen, weights, strict=True)}
    for position in chosen:
        gap = position.value - whole.times(shares[position.symbol], over=100)
        require(abs(gap) > whole.times("0.04") and dollars(position.last) < whole.times("0.018"))

    async def solve(ui: Operator) -> None:
        await ui.click("nav.positions", say="What are the three worth together?")
        rows = [row for row in await ui.read_table("positions") if row.name in shares]
        worth = work_out(ui, "Together", plus(see(ui, row, "value") for row in rows), Money)
        gaps: dict[str, int] = {}
        for row in rows:
            gap = f"({worth} * {shares[row.name]}% - {row['value']}) / {row['last']}"
            gaps[row.key] = round(work_out(ui, f"Shares of {row.name} to add", gap, Decimal))
        for key, gap in sorted(gaps.items(), key=lambda item: item[1]):
            ui.note("I trade the nearest whole number of shares, sales first.")
            await send(ui, f"{key}.{'buy' if gap > 0 else 'sell'}", abs(gap))

    split = ", ".join(f"{weight}% in {symbol}" for symbol, weight in shares.items())
    targets = {symbol: whole.times(weight, over=100) for symbol, weight in shares.items()}
    goal = Goal([Weighted(targets, world, whole.times("0.01"))], solve)
    briefs = [
        f"Take what I hold in {', '.join(shares)} together, at last prices, and trade at"
        f" market so that this sum is split {split}. Each may be off by 1% of the sum. Trade"
        " nothing else, and each stock one way only.",
        f"Please rebalance {', '.join(shares)} among themselves to {split}, as shares of their"
        " combined value at last prices before you trade. Within 1% of that value is close enough"
        " for each. Use market orders, never both buy and sell the same stock, and leave my other"
        " holdings alone.",
        f"Target weights: {split}. Base: what those three positions are worth together at last"
        " prices, before any trade. Tolerance: 1% of the base for each. Market orders in those"
        " stocks only, one direction for each.",
    ]
    return compose(world, goal.today(), briefs=briefs)


@template("medium", "calculate form", app="brokerage", max_steps=60, version=5)
def fund_and_buy(world: World, rng: Rng) -> Task:
    """Deposit the exact shortfall, then buy."""
    company = rng.choice(untouched(world))
    leave_cash(world, rng.cents(300, 1500))
    shares = shares_for(world, company.symbol, rng.integer(2600, 4200)) + 1
    shortfall = brokerage.price(company.symbol) * shares - brokerage.account("buying_power")
    buying = brokerage.buy(company.symbol, shares).today()
    goals = brokerage.deposit(shortfall).today(), once_settled("deposit", "buy", buying)
    briefs = [
        f"Buy {shares} shares of {company.name} at market. My buying power falls short, so"
        " first deposit exactly the shortfall, at the ask, from checking. Leave my open orders"
        " alone.",
        f"I would like {shares} shares of {company.name}, but lack the buying power. Work out"
        " how much is missing at the ask, bring in just that from checking, and then buy them"
        " with a market order. Do not touch my open orders.",
        "First deposit from checking the exact gap between my buying power and the cost of"
        f" {shares} shares of {company.name} at the ask. Then buy those shares at market. Open"
        " orders stay as they are.",
    ]
    return compose(world, *goals, briefs=briefs, evidence=())


@template("medium", "compare judge calculate form", app="brokerage", max_steps=60, version=3)
def cash_out_smallest(world: World, rng: Rng) -> Task:
    """Sell, wait for settlement, and withdraw the proceeds."""
    # Near in value, so that cost does not rank them. No order is left to take the cash overnight.
    trim_holdings(world, rng, floor=88)
    leave_cash(world, rng.cents(20, 90))
    smallest = brokerage.positions.lowest("value")
    # The seed picks its rank by shares. Left to the draw, it would often have the fewest.
    by_shares = sorted(world.brokerage.symbols(), key=world.brokerage.position)
    require(smallest.on(world) == Rng(world.seed, "smallest position").choice(by_shares))
    shares = brokerage.positions.figure(smallest, "quantity")
    proceeds = shares * brokerage.price(smallest, "bid")
    taking = once_settled("sell", "withdrawal", brokerage.withdraw(proceeds))
    goals = brokerage.sell(smallest, shares).today(), taking
    briefs = [
        "Sell all of my smallest position by value today, at market. Once the sale has"
        " settled, withdraw exactly its proceeds to checking. You may advance the day.",
        "Which of my holdings is worth the least right now? Please close it today with a"
        " market order, and send the proceeds, no more and no less, to checking when they have"
        " settled. Advance the day as you need to.",
        "Today: market-sell the whole of the position with the lowest value. Then advance the"
        " day until the sale settles, and withdraw its exact proceeds to checking.",
    ]
    return compose(world, *goals, briefs=briefs, evidence=(), chosen_by={"value", "weight"})
