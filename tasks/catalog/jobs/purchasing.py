"""A buyer's morning: requisitions are steered among suppliers, to reach their volume rebates."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from ....engines import Money, dollars
from ....engines.money import ZERO, total
from ....engines.office.filing import add_contact
from ....engines.office.records import Contact, Message, Office
from ...checks import Outcome
from ...jobs import Checkpoint, Note, Scene, Work, harmed, job, scope
from ...jobs.firm import clear_books, names
from ...jobs.scene import sent_mail
from ...parts.jobs.purchasing import (
    GUIDE,
    PRICES,
    Prices,
    Terms,
    best_steering,
    cheapest,
    steer_the_orders,
)
from ...parts.jobs.search import Option
from ...redraw import require

RETURN = 15
"""The percentage of an order that it costs to send it back."""
LAST_CHANGE = 20
"""How far through the day, in percent, a requisition or a target may still change."""
_GOODS = (
    ("Filters", 14), ("Lamps", 9), ("Paint", 38), ("Valves", 27), ("Locks", 45), ("Mats", 22),
    ("Alarms", 31), ("Taps", 52), ("Tiles", 18), ("Blinds", 60), ("Hinges", 7), ("Fans", 74),
)  # fmt: skip
_MATCHING = (
    " They must match those that we have, so only {} Supply will do.",
    " The warranty requires that they come from {} Supply, and from nobody else.",
    " No substitutes this time, please: {} Supply only.",
)
_ASIDES = (
    "", "", " Any make will do.", " Last time they came from {} Supply, but I do not mind.",
    " Have them left with the porter.",
)  # fmt: skip


@dataclass
class Requisition:
    message: Message
    good: str
    quantity: int
    catch: str | None
    canceled: datetime | None = None


@dataclass
class _Market:
    prices: Prices
    suppliers: dict[str, Contact]
    next_day: list[str]
    terms: dict[str, Terms] = field(default_factory=dict[str, Terms])


def _open_market(scene: Scene) -> _Market:
    rng, count = scene.rng, min(scene.scale(2, 3, 4, 6, 8), 8)
    stems = [name.split()[0] for name in names(rng, count, ("Supply",))]
    contacts = {
        s: add_contact(scene.world, f"{s} Supply", "Supplier", f"{s} Supply", "orders")
        for s in stems
    }
    prices: Prices = {}
    for n, (good, base) in enumerate(rng.sample(_GOODS, min(scene.scale(2, 4, 6, 10, 12), 12))):
        first = stems[n % count]
        rivals = rng.sample([stem for stem in stems if stem != first], 2)
        prices[good] = {first: Money(base * 100)}
        prices[good] |= {stem: Money(base * rng.integer(102, 109)) for stem in rivals}
    return _Market(prices, contacts, rng.sample(stems, (count + 1) // 2))


def _requisitions(scene: Scene, market: _Market) -> list[Requisition]:
    rng, goods, made = scene.rng, list(market.prices), list[Requisition]()
    senders = [scene.colleague("Site manager") for _ in range(3)]
    for n, number in enumerate(rng.sample(range(100, 1000), scene.scale(2, 7, 18, 48, 110))):
        good, sender = goods[n % len(goods)], rng.choice(senders)
        usual = cheapest(market.prices, good)
        quantity = max(rng.integer(30_000, 190_000) // market.prices[good][usual], 2)
        chances = {"canceled": 7, "urgent": 35 * (usual in market.next_day), "matching": 20}
        catch = scene.catch(**chances) if n > 1 else None
        subject = f"Req {number}: {quantity} {good}{' (urgent)' * (catch == 'urgent')}"
        text = f"Please order {quantity} {good.lower()} for my buildings."
        text += rng.choice(_MATCHING if catch == "matching" else _ASIDES).format(usual)
        note = Note("matching" if catch == "matching" else "wanted")
        one = Requisition(scene.mail(sender, subject, text, note), good, quantity, catch)
        if catch == "canceled":
            one.canceled = scene.at(rng.integer(1, LAST_CHANGE) * (scene.level > 2))
            texts = "Cancel this, please: we found some in the store.", "No longer needed. Sorry!"
            scene.mail(sender, f"Re: {subject}", texts, Note("canceled"), one.canceled)
        made.append(one)
    return made


def _set_targets(scene: Scene, market: _Market, wanted: list[Requisition]) -> None:
    """Sets each target near what one way of steering the orders would bring."""
    rng, loads, usual = (
        scene.rng,
        dict.fromkeys(market.suppliers, ZERO),
        dict.fromkeys(market.suppliers, ZERO),
    )
    items: list[tuple[str, dict[str, Option]]] = []
    premium, favoured = ZERO, rng.sample([*loads], (len(loads) + 1) // 2)
    for one in (one for one in wanted if not one.canceled):
        prices, home = market.prices[one.good], cheapest(market.prices, one.good)
        able = [name for name in prices if not _unsuited(one, name, market)]
        costs = {name: int(prices[name] * one.quantity) for name in able}
        items.append((home, {name: Option(cost, -cost) for name, cost in costs.items()}))
        keen = [name for name in able if name in favoured and home not in favoured]
        name = rng.choice(keen) if keen and rng.chance(75) else home
        loads[name] += prices[name] * one.quantity
        usual[home] += prices[home] * one.quantity
        premium += (prices[name] - prices[home]) * one.quantity
    for name, load in loads.items():
        target = max(
            load.times(rng.integer(92, 115) if scene.level > 2 else 99, over=100).down_to(10),
            Money(50_000),
        )
        rebate = target.times(rng.integer(30, 55) * (1 + (scene.level < 3)), over=1000).up_to(5)
        market.terms[name] = Terms(target, rebate, name in market.next_day)
    gained = (
        t.rebate * ((loads[n] >= t.target) - (usual[n] >= t.target))
        for n, t in market.terms.items()
    )
    short = [n for n, t in market.terms.items() if usual[n] < t.target]
    within = [n for n in short if loads[n] >= market.terms[n].target]
    require(
        total(gained) > premium * 2 if scene.level < 3 else within and len(short) * 3 > len(loads)
    )
    if 2 < scene.level < 5:  # With few orders, no steering may reach a target at a profit.
        require(best_steering(items, market.terms, len(items) // 4, 40)[1] > dollars(100))


def _unsuited(one: Requisition, supplier: str, market: _Market) -> str | None:
    """Returns why a supplier cannot meet a requisition's needs, if it cannot."""
    if one.catch == "matching" and supplier != (usual := cheapest(market.prices, one.good)):
        return f"Its sender wrote that it must come from {usual}."
    return "It was urgent." if one.catch == "urgent" and supplier not in market.next_day else None


def _fault(one: Requisition, at: datetime, supplier: str, market: _Market) -> str | None:
    is_canceled = one.canceled and one.canceled <= at
    return "It had been canceled." if is_canceled else _unsuited(one, supplier, market)


def _orders(one: Requisition, thread: list[Message], market: _Market) -> list[tuple[datetime, str]]:
    """Returns the time and the supplier of each forward of a requisition. No note is an order."""
    return [
        (sent.at, name)
        for sent in thread
        for name in market.prices[one.good]
        if market.suppliers[name].address in sent.recipients and one.message.body in sent.quoted
    ]


@job(steer_the_orders, "calculate compare plan", catches="canceled urgent matching new_target")
def purchasing_desk(scene: Scene) -> Work:
    """Steer requisitions among suppliers, so that rebates outweigh the dearer prices."""
    clear_books(scene.world)
    scene.open_day(scene.scale(45, 60, 80, 125, 190))
    market = _open_market(scene)
    wanted, prices = _requisitions(scene, market), market.prices
    _set_targets(scene, market, wanted)
    printed = dict(market.terms)
    for name, terms in market.terms.items():
        if scene.level > 1 and scene.plants("new_target", 25):
            printed[name] = terms._replace(target=terms.target.times(85, over=100).down_to(10))
            text = f"Our letter had the wrong figure: the target for today is {terms.target}."
            at, note = scene.at(5 * (scene.level > 2)), Note("new_target", name, terms.target)
            scene.mail(market.suppliers[name], f"Rebate target at {name}", text, note, at)
    scene.chatter(scene.scale(0, 0, 1, 2, 2))
    rows = [
        (good, *(offers.get(name, "") for name in sorted(printed)))
        for good, offers in prices.items()
    ]
    scene.table(PRICES, ["Item"], sorted(printed), sorted(rows), "quote")
    scene.table(
        GUIDE,
        ["Supplier", "Delivery"],
        ["Target", "Rebate"],
        sorted(
            (n, "Next day" if t.next_day else "One week", t.target, t.rebate)
            for n, t in printed.items()
        ),
        usual=(
            "If you do nothing",
            f"When your day ends, each requisition in the inbox goes to the"
            f" cheapest supplier on the {PRICES}. Its subject gives the goods and the quantity.",
        ),
        steering=(
            "Steering",
            "To buy one from another supplier who has a price for it, forward it to them (they"
            " are in Contacts). That order stands, and counts, even if it is canceled later.",
        ),
        rebates=(
            "Rebates",
            "A supplier pays its rebate if today's orders with it, steered or not,"
            " come to its target. You earn the rebates that you add, less the higher prices.",
        ),
        changes=(
            "Changes",
            f"Requisitions may be canceled, and targets corrected, until"
            f" {scene.at(LAST_CHANGE):%H:%M}."
            if scene.level > 2
            else "No more will come today.",
        ),
        returns=(
            "Mistakes",
            f"Sending an order back costs {RETURN}% of it: one that was canceled"
            " before you forwarded it, a second one, or one that is not what its sender needs."
            " An urgent one must come next day.",
        ),
    )

    def appraise(outcome: Outcome) -> Iterator[Checkpoint]:
        spent, threads = dict.fromkeys(market.terms, ZERO), dict[str, list[Message]]()
        for sent in sent_mail(outcome.end):
            threads.setdefault(sent.thread, []).append(sent)
        for one in wanted:
            orders = _orders(one, threads.get(one.message.thread, []), market)
            title, costs = (
                one.message.subject,
                {n: p * one.quantity for n, p in prices[one.good].items()},
            )
            usual, kept = cheapest(prices, one.good), ""
            for number, (at, name) in enumerate(orders, 1):
                if why := "It was ordered twice." if kept else _fault(one, at, name, market):
                    yield harmed(
                        f"{title}, order {number}", costs[name].times(RETURN, over=100), why
                    )
                else:
                    kept = name
            if name := kept or usual * (not one.canceled):
                spent[name] += costs[name]
                yield Checkpoint(title, costs[usual] - costs[name], f"It went to {name}.")
        for name, terms in market.terms.items():
            detail = f"Its orders came to {spent[name]}, for a target of {terms.target}."
            yield Checkpoint(
                f"{name}'s rebate", terms.rebate * (spent[name] >= terms.target), detail
            )

    def sellers(sent: Message) -> set[str]:
        goods = (one.good for one in wanted if one.message.thread == sent.thread)
        return {market.suppliers[name].address for good in goods for name in prices[good]}

    return Work(
        [
            "You buy for a property firm. Steer today's requisitions, which are in the inbox, so"
            f" that they cost the least after rebates. The {GUIDE} and {PRICES} are in Documents.",
            f"By the {GUIDE} and the {PRICES}, in Documents, place the requisitions in your inbox"
            " with the suppliers that make today's bill lowest, rebates included.",
            "Suppliers pay rebates on volume. Save what you can on the requisitions in the inbox,"
            f" by choosing who gets which. See the {GUIDE} and the {PRICES} in Documents.",
        ],
        appraise,
        [partial(scope.forward, scene.world.state(Office), sellers)],
        rule="Only a forward of a requisition is an order.",
    )
