"""A year's debts, and the arithmetic of extra payments: which 0% offers fit, and at what cost."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from ....engines import ListDebts, Money, Rng, World
from ....engines.household.budget import add_category
from ....engines.household.goals import open_account
from ....engines.household.records import INCOME, Debt
from ....engines.household.simulation.catalog import DEBTS
from .year import MONTHS


class Balance(NamedTuple):
    """A carried debt's row in the list of debts."""

    id: str
    name: str
    owed: Money
    apr: Decimal
    minimum: Money


class Offer(NamedTuple):
    """A purchase at 0%, which brings `deferred` interest unless it is cleared by close `due`."""

    id: str
    due: int
    deferred: Money


Schedule = list[dict[str, Money]]
"""What each month pays toward the offers."""


def carried_debts(world: World) -> list[Balance]:
    debts = (debt for debt in world.ask(ListDebts()) if debt.autopay == "minimum")
    return [Balance(d.id, d.name, d.owed, d.apr, d.minimum) for d in debts]


def open_loan(world: World, loan: Balance, lender: str, rng: Rng) -> None:
    """Adds a loan that was taken out as last month ended, with its minimum on autopay."""
    id = add_category(world, loan.name, DEBTS, loan.minimum).id
    open_account(world, id, loan.name, "loan", lender, envelope=id)
    payee, opened = world.household.payee_named("Starting Balance").id, world.month.plus(-1).last
    world.ledger.post(opened, id, -loan.owed, payee=payee, category=INCOME, kind="opening")
    world.household.debts[id] = Debt(
        id, loan.apr, rng.integer(8, 27), "minimum", loan.minimum, None, loan.owed, loan.minimum
    )


def late_schedule(needs: Mapping[Offer, Money], extra: Money) -> Schedule | None:
    """Meets each need as late as `extra` a month allows, or returns None if they do not all fit."""
    months, room = [dict[str, Money]() for _ in range(MONTHS)], [int(extra)] * MONTHS
    for offer in sorted(needs, key=lambda offer: -offer.due):
        need = int(needs[offer])
        for month in range(offer.due, -1, -1):
            if amount := min(need, room[month]):
                months[month][offer.id] = Money(amount)
                need, room[month] = need - amount, room[month] - amount
        if need:
            return None
    return months


def carried_interest(balances: Sequence[Balance], spare: Sequence[int]) -> int:
    """Estimates a year's interest in cents, if each month's `spare` goes to the highest rates."""
    left, interest = [*spare], 0
    for debt in sorted((debt for debt in balances if debt.apr), key=lambda debt: -debt.apr):
        owed, rate, minimum = int(debt.owed), int(debt.apr * 100), int(debt.minimum)
        for month in range(MONTHS):
            if (owed := owed - minimum) <= 0:
                break
            if paid := left[month] and min(left[month], owed):
                left[month], owed = left[month] - paid, owed - paid
            charged = owed * rate // 120_000
            owed, interest = owed + charged, interest + charged
    return interest


def needs_of(balances: Sequence[Balance], offers: Sequence[Offer]) -> dict[Offer, Money]:
    """What autopay will leave of each offer's balance on its deadline."""
    debts = {debt.id: debt for debt in balances}
    return {o: debts[o.id].owed - debts[o.id].minimum * (o.due + 1) for o in offers}


def interest_by_set(
    balances: Sequence[Balance], needs: Mapping[Offer, Money], extra: Money
) -> dict[frozenset[str], int]:
    """Estimates the interest on the balances, by the ids of each set of offers that can be met."""
    interest = dict[frozenset[str], int]()
    for count in range(len(needs) + 1):
        for met in combinations(needs, count):
            if schedule := late_schedule({offer: needs[offer] for offer in met}, extra):
                spare = [int(extra) - sum(map(int, month.values())) for month in schedule]
                interest[frozenset(offer.id for offer in met)] = carried_interest(balances, spare)
    return interest


def costs_by_set(
    carrying: Mapping[frozenset[str], int], offers: Sequence[Offer]
) -> dict[frozenset[str], int]:
    """Adds to each set's interest that of the offers which it misses."""
    return {
        met: interest + sum(int(offer.deferred) for offer in offers if offer.id not in met)
        for met, interest in carrying.items()
    }


def best_schedule(balances: Sequence[Balance], offers: Sequence[Offer], extra: Money) -> Schedule:
    needs = needs_of(balances, offers)
    costs = costs_by_set(interest_by_set(balances, needs, extra), offers)
    met = min(costs, key=costs.__getitem__)
    return late_schedule({offer: needs[offer] for offer in offers if offer.id in met}, extra) or []
