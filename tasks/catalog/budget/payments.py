"""Paying debts and moving cash."""

from dataclasses import replace
from decimal import Decimal

from ....actions.vocabulary import Answer
from ....engines import ListDebts, SetAutopay
from ....engines.dates import ONE_DAY
from ... import Money, Rng, Task, World, dollars, template
from ...checks import Achieved, BeforeAnswering, By, Paid, Transferred
from ...composing import Goal, compose, withheld
from ...parts import budget
from ...parts.budget.setups import name_of
from ...parts.budget.values import CHECKING, SAVINGS
from ...solving import Operator, lowest, money, see, work_out


def _give_promotions(world: World, rng: Rng) -> None:
    """Cuts every rate above one debt's, so that the costliest may be of any kind and size."""
    debts = world.household.debts
    top = rng.choice([one for one in debts.values() if one.autopay == "minimum" and one.apr > 5])
    dearer = [one for one in debts.values() if one is not top and one.apr > top.apr - 1]
    halves = rng.sample(range(1, int(top.apr - 1) * 2), len(dearer))
    for debt, half in zip(dearer, halves, strict=True):
        debts[debt.id] = replace(debt, apr=Decimal(half * 50 - 1) / 100)


@template("easy", "compare form", max_steps=40, version=2)
def pay_costliest_debt(world: World, rng: Rng) -> Task:
    """Pay toward the debt with the highest rate."""
    _give_promotions(world, Rng(world.seed, "costliest"))
    debt = budget.debts.highest("apr")
    amount = min(rng.dollars(150, 900), world.ledger.owed(debt.on(world)).down_to(50))
    # The manual's examples take the amount from the second word.
    briefs = [
        f"Pay {amount} from checking toward my highest-interest debt.",
        f"Another {amount} can come out of checking. Please put it all on whichever of my debts"
        " charges the highest rate.",
        f"Send {amount} out of checking to the debt with the top APR.",
    ]
    return compose(world, budget.pay(debt, amount), briefs=briefs, evidence=(), chosen_by={"apr"})


def _owe_more(world: World, card: str, amount: Money) -> None:
    shop = world.household.payee_named("Hartwell Furniture")
    world.ledger.post(world.today, card, -amount, payee=shop.id, category="shopping")


@template("easy", "calculate compare form", max_steps=60, version=6)
def lower_card_utilization(world: World, rng: Rng) -> Task:
    """Work out and pay what brings a card to a share of its limit."""
    # The balances lie so far apart that the limits rank as they do, whichever card is over.
    least = dollars(400)
    for one in sorted((d for d in world.ask(ListDebts()) if d.limit), key=lambda debt: debt.owed):
        if one.owed < least:
            _owe_more(world, one.id, least - one.owed + rng.cents(10, 200))
        least = world.ledger.owed(one.id).times("1.13") + dollars(110)
    cards = [debt for debt in world.ask(ListDebts()) if debt.limit]
    card, share = rng.choice(cards), rng.choice((30, 40, 50))
    # Every card is near the share, and only this one is over it.
    limit = card.owed.times(rng.integer(93, 98), over=share)
    limits = {c.id: c.owed.times(rng.integer(101, 105), over=share).up_to(100) for c in cards}
    limits[card.id] = limit.down_to(100)
    for id, new in limits.items():
        world.household.debts[id] = replace(world.household.debts[id], limit=new)

    async def solve(ui: Operator) -> None:
        await ui.click("nav.debts", say=f"Which card is over {share}% of its limit?")
        for row in [row for row in await ui.read_table("debts") if row["limit"]]:
            formula = f"{row['owed']} - {row['limit']} * {share}%"
            if (over := work_out(ui, f"The excess on {row.name}", formula, Money)) > 0:
                await budget.pay(row.id, over).do(ui)
                return

    excess = card.owed - limits[card.id].times(share, over=100)
    return Task(
        brief=f"One of my cards is using more than {share}% of its credit limit. Pay from checking"
        f" exactly what brings it down to {share}%, today.",
        phrasings=[
            f"I would like no card's balance to be over {share}% of its limit, and one is. Could"
            f" you pay that one down, out of checking, to precisely {share}% today?",
            f"Find the card with utilization above {share}%. From checking, pay the excess and no"
            f" more, so that it ends at {share}% of its limit. Do it today.",
        ],
        expect=[By(world.today, Paid(card, excess, source="checking"))],
        solve=solve,
    )


@template("medium", "read form", version=2)
def pay_missed_minimum(world: World, rng: Rng) -> Task:
    """Pay the minimum of the debt whose autopay is off."""
    carried = [debt for debt in world.household.debts.values() if debt.autopay == "minimum"]
    debt = rng.choice(carried)
    for entry in list(world.ledger.touching(debt.id)):
        if entry.kind == "payment" and entry.date >= world.month.first:
            world.ledger.remove(entry)
    world.household.debts[debt.id] = replace(debt, autopay="off", due_day=world.today.day + 2)

    async def solve(ui: Operator) -> None:
        await ui.click("nav.debts", say="Which debt has autopay off?")
        see(ui, row := await ui.find_row("debts", autopay="Off"), "autopay")
        await budget.pay(row.id, money(see(ui, row, "minimum")), "savings").do(ui)

    return Task(
        brief="Autopay is off for one of my debts, and I am about to miss its payment. Pay its"
        f" minimum from {SAVINGS}. Leave autopay as it is.",
        phrasings=[
            f"Using {SAVINGS}, make the minimum payment on the one debt that is not on autopay,"
            " before it is late. Do not turn autopay on.",
            "A payment is nearly due on the debt whose autopay I switched off. Could you send just"
            f" its minimum, out of {SAVINGS}? I want the autopay setting kept as it is.",
        ],
        # The late fee is charged as the due day begins.
        expect=[By(world.today + ONE_DAY, Paid(debt, debt.minimum, source="savings"))],
        chosen_by={"autopay"},
        solve=solve,
    )


@template("easy", "compare form", version=3)
def autopay_smallest_card(world: World, rng: Rng) -> Task:
    """Set the card with the least owed to autopay in full."""
    debts, ledger = world.household.debts, world.ledger
    cards = [debt for debt in debts.values() if debt.limit]
    smallest = rng.choice(cards)
    # Any card may be the one: the others have had a large purchase, and the limits are all new.
    for card in cards:
        if card is not smallest and (gap := ledger.owed(smallest.id) - ledger.owed(card.id)) >= 0:
            _owe_more(world, card.id, gap + rng.cents(40, 400))
    most = max(ledger.owed(card.id) for card in cards).up_to(500)
    for card, room in zip(cards, rng.sample(range(1000, 7000, 500), len(cards)), strict=True):
        debts[card.id] = replace(card, autopay="minimum", limit=most + dollars(room))

    async def solve(ui: Operator) -> None:
        await ui.click("nav.debts", say="Cards are the debts that have a credit limit.")
        rows = [row for row in await ui.read_table("debts") if row["limit"]]
        await ui.click(lowest(ui, rows, "owed").control("autopay"))
        await ui.choose("autopay.autopay", "Full statement")
        await ui.click("autopay.submit")

    goal = Goal([Achieved(SetAutopay(debt=smallest.id, autopay="statement"))], solve)
    briefs = [
        "Set the credit card on which I owe the least to autopay its full statement.",
        "Which of my credit cards has the lowest balance? Please switch that one's autopay so"
        " that it pays the whole statement each month.",
        "Change autopay to full statement on one credit card only: the one with the smallest"
        " amount owed.",
    ]
    return compose(world, goal.today(), briefs=briefs, chosen_by={"owed"})


@template("medium", "calculate form", max_steps=25, version=2)
def sweep_checking(world: World, rng: Rng) -> Task:
    """Move all but a given amount to savings."""
    keep = world.ledger.balance("checking").times(rng.integer(55, 85), over=100).down_to(250)
    briefs = [
        f"Move money from {CHECKING} to {SAVINGS}, so that checking's balance, with"
        f" uncleared transactions counted, is exactly {keep}.",
        f"I only need {keep} in {CHECKING}, counting transactions that have not cleared yet."
        f" Please transfer everything above that to {SAVINGS}.",
        f"Sweep {CHECKING} into {SAVINGS}, leaving exactly {keep}. Go by the balance that"
        " includes uncleared transactions.",
    ]
    return compose(world, budget.sweep(keep).today(), briefs=briefs, evidence=())


@template("easy", "dialogue form", max_steps=40, version=2)
def save_the_gift(world: World, rng: Rng) -> Task:
    """Ask the user for the amount, then transfer it."""
    goal, amount = rng.choice(list(world.household.goals)), rng.dollars(120, 880, step=5)
    name, gift = name_of(world, goal), withheld(amount, "the gift", "How much should I move?")
    briefs = [
        f"My aunt gave me some cash, so I can spare the same amount from {CHECKING}."
        f" Move it to {name}.",
        f"Please transfer to {name}, out of {CHECKING}, as much as my aunt just gave me in cash.",
        "I got a cash gift from my aunt, and will keep it in my wallet. Match it with a"
        f" transfer from {CHECKING} to {name}.",
    ]
    return compose(world, budget.save(goal, gift), briefs=briefs, reply=f"She gave me {amount}.")


@template("medium", "dialogue form", max_steps=60, version=4)
def withdraw_then_pay(world: World, rng: Rng) -> Task:
    """Make a transfer, then the payment in the user's follow-up."""
    amount, part = rng.dollars(500, 1400, step=50), dollars(rng.integer(120, 450))
    debts = [debt for debt in world.ask(ListDebts()) if debt.autopay == "minimum"]
    debt = rng.choice([debt for debt in debts if debt.owed > part])
    first = Transferred("checking", amount, source="savings")
    second = Paid(debt, part, source="checking")

    async def solve(ui: Operator) -> None:
        await budget.transfer(amount, "savings", "checking").do(ui)
        request = await ui.answer("The transfer is done.", say="The user asked to be told.") or ""
        await ui.click("nav.debts", say="Now the payment that the user has asked for.")
        row = next(row for row in await ui.read_table("debts") if row.name in request)
        await budget.pay(row.id, next(money(w) for w in request.split() if w[0] == "$")).do(ui)

    return Task(
        brief=f"Move {amount} from {SAVINGS} to {CHECKING}. Answer me once that is done, and I"
        " will tell you what it is for.",
        phrasings=[
            f"Please move {amount} into {CHECKING} from {SAVINGS}. When it is there, send"
            " me an answer, and I will give you the next step.",
            f"Two parts. First, transfer {amount} out of {SAVINGS} into {CHECKING} and answer to"
            " say so. You get the second part in my reply.",
        ],
        follow_ups=[
            f"Thanks. Next, pay {part} of it from checking to my {debt.name}. That is all."
        ],
        expect=[BeforeAnswering(first), second],
        solve=solve,
        route=[*first.route(), Answer(action="answer", text="Done."), *second.route()],
    )
