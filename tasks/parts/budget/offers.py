"""Draws 0% offers of which two are clearly best to meet, at places that give nothing away."""

from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from ....engines import Money, Rng
from ...redraw import least_flawed, tries
from .repayment import Balance, Offer, carried_interest, costs_by_set, interest_by_set, needs_of
from .year import MONTHS

PURCHASES = (
    "Sofa Plan", "Dental Plan", "Laptop Plan", "Fridge Plan", "Mattress Plan", "Tire Plan",
    "Bicycle Plan",
)  # fmt: skip
OFFERS, CLEARED = 4, 2
"""How many offers there are, and how many of them the best plan meets."""
SHORTCUT = 0.93
"""The most that any other choice among the offers may score."""
STEEPEST = 45
"""The cap on deferred interest, in percent."""


def _greedy(order: Sequence[Offer], fitting: Collection[frozenset[str]]) -> frozenset[str]:
    """Takes two offers in an order, each if it still fits."""
    taken = frozenset[str]()
    for offer in order:
        if len(taken) < CLEARED and taken | {offer.id} in fitting:
            taken |= {offer.id}
    return taken


def _draw_sizes(rng: Rng, best: Collection[int], ranks: Sequence[int]) -> dict[int, float]:
    """Draws the deadlines in order, each with its need in months of the allowance.

    The needs have the given `ranks`. Each fits alone; those at `best` fit together, and leave room
    for no other. Some draws do so whatever is asked, and the world has no part in it.
    """
    dues, needs = list[int](), list[float]()
    for _ in tries("offers of which the chosen two fit, and no third"):
        dues = sorted(rng.sample(range(2, MONTHS - 1), OFFERS))
        sizes = sorted(rng.sample(range(12, 46), OFFERS))
        scale = rng.integer(7, 15) / 100
        needs = [sizes[rank] * scale for rank in ranks]
        sets = [best, *([at] for at in range(OFFERS))]
        larger = [[*best, at] for at in range(OFFERS) if at not in best]
        room = [
            min(dues[at] + 1 - sum(needs[n] for n in met if n <= at) for at in met)
            for met in (*sets, *larger)
        ]
        if min(room[: len(sets)]) >= 0 and max(room[len(sets) :]) < -0.2:
            break
    return dict(zip(dues, needs, strict=True))


class _Draw(NamedTuple):
    plans: list[Balance]
    offers: list[Offer]
    flaws: int
    """One for each simple order that picks the best offers, and more for unbelievable terms."""


def _tilt(
    offers: Sequence[Offer],
    carrying: Mapping[frozenset[str], int],
    wanted: frozenset[str],
    untouched: int,
) -> list[Offer]:
    """Shifts deferred interest from each close rival to the `wanted` set, until none is close."""
    for _ in tries("two offers that are clearly the best"):
        costs = costs_by_set(carrying, offers)
        idle, least = untouched + sum(int(o.deferred) for o in offers), costs.pop(wanted)
        rival = min(costs, key=costs.__getitem__)
        if idle - costs[rival] < SHORTCUT * (idle - least):
            break
        shift = dict.fromkeys(wanted - rival, 102) | dict.fromkeys(rival - wanted, 94)
        offers = [
            o._replace(deferred=o.deferred.times(shift.get(o.id, 100), over=100).up_to(5))
            for o in offers
        ]
    return [*offers]


def _plant(
    carried: Sequence[Balance], extra: Money, rng: Rng, best: Collection[int], ranks: Sequence[int]
) -> _Draw:
    """Draws offers, and tilts their deferred interest until those at `best` are clearly so."""
    plans, offers = list[Balance](), list[Offer]()
    sizes = _draw_sizes(rng, best, ranks)
    for name, (due, size) in zip(rng.sample(PURCHASES, OFFERS), sizes.items(), strict=True):
        id, minimum = name.lower().replace(" ", "-"), rng.dollars(25, 60, step=5)
        owed = (extra.times(int(size * 100), over=100) + minimum * (due + 1)).down_to(10)
        plans.append(Balance(id, name, owed, Decimal(0), minimum))
        rate = rng.integer(14, 36) if len(offers) in best else rng.integer(24, 44)
        offers.append(Offer(id, due, owed.times(rate, over=100).down_to(5)))
    carrying = interest_by_set(carried, needs_of(plans, offers), extra)
    wanted, untouched = (
        frozenset(offers[at].id for at in best),
        carried_interest(carried, [0] * MONTHS),
    )
    offers = _tilt(offers, carrying, wanted, untouched)
    needs = needs_of(plans, offers)
    ranked = [offers, sorted(offers, key=needs.__getitem__)]
    orders = [
        sorted(offers, key=lambda offer: -offer.deferred),
        sorted(offers, key=lambda offer: -offer.deferred / needs[offer]),
        # An order that begins with the wanted two is right by chance, and no draw changes that.
        *(
            order
            for order in (*ranked, *(order[::-1] for order in ranked))
            if frozenset(offer.id for offer in order[:CLEARED]) != wanted
        ),
    ]
    steep = any(
        offer.deferred > plan.owed.times(STEEPEST, over=100)
        for plan, offer in zip(plans, offers, strict=True)
    )
    simple = sum(_greedy(order, carrying) == wanted for order in orders)
    return _Draw(plans, offers, simple + steep * (len(orders) + 1))


def draw_offers(
    carried: Sequence[Balance], extra: Money, rng: Rng
) -> tuple[list[Balance], list[Offer]]:
    """Draws offers of which two are to be met.

    Their places by deadline and by balance are settled first, so that neither says which they are.
    """
    best, ranks = rng.sample(range(OFFERS), CLEARED), rng.shuffled(range(OFFERS))
    draw = least_flawed(lambda: _plant(carried, extra, rng, best, ranks), lambda one: one.flaws)
    listed = rng.shuffled(range(OFFERS))
    return [draw.plans[at] for at in listed], [draw.offers[at] for at in listed]
