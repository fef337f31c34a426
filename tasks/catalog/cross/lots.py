"""Tax lots against the household's needs: a bill to be met, and the tax on gains."""

from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import permutations

from ....engines import GetQuote, ListGains, ListLots
from ....engines.dates import ONE_DAY
from ....engines.household.budget import add_category
from ....engines.household.envelopes import assign, envelopes
from ....engines.household.records import Bill, envelope_id, new_id
from ....engines.household.simulation.catalog import CLINICS, RESERVES
from ....engines.market.calendar import on_or_before
from ....engines.money import ZERO
from ... import Money, Rng, Task, World, dollars, require, template
from ...checks import Check, Outcome, TradedAtMarket, Verdict
from ...checks.bills import PaidOff
from ...checks.trading import closed_by_lot
from ...composing import Goal, Lookup, compose, known, read
from ...parts import brokerage, budget
from ...parts.brokerage.history import days_ago, own, own_worth, unsplit
from ...parts.brokerage.routines import send
from ...parts.brokerage.setups import drop_orders, leave_cash, untouched
from ...parts.budget.setups import add_income
from ...redraw import IllPosed
from ...solving import Operator, count, money, work_out

HOSPITAL, TAXES = CLINICS[0], "Capital Gains Tax"


class SoldInOrder(TradedAtMarket):
    """As `Traded`, and each lot was used up before the last was drawn on."""

    def judge(self, outcome: Outcome) -> Verdict:
        verdict = super().judge(outcome)
        verdict = replace(verdict, name=f"{verdict.name}, using up each lot in turn")
        left = [id for id in self.lots[:-1] if id in outcome.end.brokerage.lots]
        detail = f"{verdict.detail} Not used up: {', '.join(left)}."
        return replace(verdict, passed=False, detail=detail) if left else verdict

    def _allowed(self, outcome: Outcome) -> int:
        closed, (*whole, last) = closed_by_lot(outcome, self.symbol), self.lots
        rest = abs(self.quantity) - sum(outcome.start.brokerage.lots[id].quantity for id in whole)
        return sum(closed[id] for id in whole) + min(closed[last], rest)


def _bill(world: World, payee: str, amount: Money, days: int) -> Bill:
    """The payee's only bill."""
    household, due = world.household, world.today + ONE_DAY * days
    id = household.payee_named(payee, "medical").id
    household.bills = {key: bill for key, bill in household.bills.items() if bill.payee != id}
    bill = Bill(new_id(id, household.bills), id, "medical", "checking", amount, due, due.day)
    household.bills[bill.id] = replace(bill, frequency="once", autopay=False)
    return household.bills[bill.id]


@template("hard", "compare calculate judge form", app="cross", version=6)
def sell_lots_for_medical_bill(world: World, rng: Rng) -> Task:
    """Sell the costliest lots to meet a medical bill, and pay it once the cash settles."""
    company = rng.choice(untouched(world))
    symbol, price = company.symbol, GetQuote(symbol=company.symbol)
    bid = dollars(world.ask(price).bid)
    require(bid < dollars(200))
    for days, worth in zip((500, 330, 90), rng.shuffled((1000, 2000, 4000)), strict=True):
        # Far apart at today's price, so that neither a lot's shares nor its whole cost tells.
        day = days_ago(world, days + rng.integer(0, 140))
        own_worth(world, symbol, worth + rng.integer(0, 200), day)
    lots = [lot for lot in world.ask(ListLots()) if lot.symbol == symbol]
    first, second, third = sorted(lots, key=lambda lot: -lot.unit_basis)
    # Prices mostly rise, so the seed picks the order: any but oldest first, which is the default.
    _, *orders = permutations(lots)
    require((first, second, third) == Rng(world.seed, "order of lots").choice(orders))
    require(first.unit_basis > second.unit_basis > third.unit_basis)
    shares = first.quantity + second.quantity * rng.integer(25, 75) // 100
    require(shares > first.quantity)
    amount = bid * shares - bid.times(rng.integer(15, 85), over=100)
    _bill(world, "Lakemont Medical Supply", rng.cents(180, 900), rng.integer(8, 20))
    bill = _bill(world, HOSPITAL, amount, rng.integer(12, 26))
    drop_orders(world)  # So that no fill overnight takes the cash.
    leave_cash(world, ZERO)

    async def sell(ui: Operator) -> None:
        left = await read(ui, (owed / brokerage.price(symbol, "bid")).up_to(1))
        await ui.click("nav.lots", say="The lot with the highest cost per share goes first.")
        rows = await ui.read_table("lots", symbol=symbol)
        for row in sorted(rows, key=lambda row: -money(row["unit"])):
            if part := min(left, count(row["quantity"])):
                ui.note(f"Next is the lot at {row['unit']}, which has {row['quantity']} shares.")
                await send(ui, row.control("sell"), part)
                left = work_out(ui, "Shares still to sell", f"{left} - {part}", int)

    def sold(look: Lookup) -> list[Check]:
        look(owed)
        look.need(price, f"quote:{symbol}", ListLots(), first, second)
        return [SoldInOrder(symbol, -shares, lots=[first.id, second.id])]

    withdrawal = brokerage.withdraw(owed := budget.bills.figure(bill.id, "amount"))
    payment = Goal([PaidOff(bill)], budget.pay_bill(bill.id).do).after(withdrawal)
    briefs = [
        f"I have a bill from {HOSPITAL} to meet out of my {company.name} shares. Today, sell at"
        " market the fewest whole shares that cover it at the bid, using up the lot with the"
        " highest cost per share before the next highest. Once the cash has settled, withdraw"
        " exactly the bill's amount, and only then pay the bill from checking, before it is late."
        " You may advance the day.",
        f"Checking is spoken for, so {symbol} has to pay what I owe {HOSPITAL} (it's under Bills)."
        " Today, sell no more whole shares than that takes at the bid, at market, and keep the tax"
        " down by going through my lots from the dearest per share to the cheapest. Move the day on"
        " until you can withdraw the amount of the bill, no more. When it has reached checking, and"
        " not before, pay the bill from there. Don't let it be late.",
        f"Settle the scheduled {HOSPITAL} bill, in this order. 1) Today, sell {symbol} at market:"
        " the bill divided by the bid, rounded up to whole shares, highest unit basis first. 2)"
        " Advance until the sale settles. 3) Withdraw the bill's exact amount. 4) Pay the bill from"
        " checking, before it is late.",
    ]
    return compose(
        world,
        Goal(sold, sell).today(),
        withdrawal,
        payment,
        briefs=briefs,
        chosen_by={"unit_basis", "gain"},
    )


def _round_trip(world: World, rng: Rng, days: int, gain: Money) -> None:
    """Have sold this year, after about `days`, a stock that made about this gain or loss."""
    market, new_year = world.market, date(world.today.year, 1, 6)
    sold = days_ago(world, rng.integer(5, (world.today - new_year).days))
    bought = on_or_before(sold - ONE_DAY * days)
    traded = {sale.lot.symbol for sale in world.brokerage.sales.values()}
    for symbol in (one.symbol for one in rng.shuffled(untouched(world))):
        then, now = (market.bars(symbol, day, day)[0].open for day in (bought, sold))
        stake = int(Decimal(gain.plain) * then / (now - then)) if now != then else 0
        if 800 < stake < 45_000 and symbol not in traded and unsplit(world, symbol, bought):
            own(world, symbol, stake, bought, sold)
            return
    raise IllPosed


def _realize_gains(world: World, rng: Rng) -> None:
    """A loss to be netted, and a gain of each term that outweighs all the year's losses."""
    _round_trip(world, rng, rng.integer(60, 300), -rng.dollars(150, 500))
    so_far = world.ask(ListGains())
    for days, net in (((60, 300), so_far.short_term), ((400, 640), so_far.long_term)):
        _round_trip(world, rng, rng.integer(*days), rng.dollars(700, 2600) - min(net, ZERO))


@template("medium", "read calculate grid", app="cross", opens="brokerage", max_steps=25, version=2)
def set_aside_gains_tax(world: World, rng: Rng) -> Task:
    """Bring an envelope up to the tax on this year's short-term and long-term gains."""
    _realize_gains(world, rng)
    gains, short, long = world.ask(ListGains()), rng.choice((22, 24, 32)), rng.choice((15, 20))
    require(min(gains.short_term, gains.long_term) > dollars(300))
    due = (gains.short_term * short + gains.long_term * long).times(1, over=100).up_to(1)
    # A cent's rounding in either product must not decide the dollar.
    require(300 < (gains.short_term * short + gains.long_term * long) % 10_000 < 9700)
    envelope = add_category(world, TAXES, RESERVES).id
    carried, assigned = (due.times(rng.integer(12, 30), over=100).up_to(5) for _ in range(2))
    world.household.assigned[envelope_id(world.month.plus(-1), envelope)] = carried
    assign(world, envelope, assigned)
    add_income(world, due + rng.cents(100, 600) - envelopes(world).to_budget)

    async def look_up(ui: Operator) -> Money:
        await ui.click("nav.gains", say="I need this year's net gain of each term.")
        quick, slow = await ui.read("gains.short"), await ui.read("gains.long")
        return work_out(ui, "The tax", f"{quick} * {short}% + {slow} * {long}%", Money, up=1)

    tax = known(due, look_up, ListGains(), gains)
    has, given = (budget.categories.figure(envelope, one) for one in ("available", "assigned"))
    briefs = [
        f"Estimate the tax on the net gains that I have realized in {gains.year}, at {short}% of"
        f" the short-term and {long}% of the long-term ones, and round the sum up to a whole"
        " dollar. Assign enough from To Budget this month that exactly this is available in"
        f" {TAXES}.",
        f"I don't want a surprise in April. My {TAXES} category should have available just what I"
        f" owe so far on this year's stock sales, net of losses: {long}% on long-term gains plus"
        f" {short}% on short-term, with the total rounded up to the dollar. There's some in it"
        " already, so top it up out of To Budget.",
        f"Budget category {TAXES}: raise this month's assigned amount until Available equals"
        f" {short}% of the brokerage's net short-term realized gain for {gains.year} plus {long}%"
        " of its net long-term one (total rounded up to whole dollars). Change nothing else.",
    ]
    return compose(world, budget.assign(envelope, tax - has + given), briefs=briefs)
