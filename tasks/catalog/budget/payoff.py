"""The medium planning task: a year of extra debt payments, with more offers than can be met."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import combinations, groupby
from typing import NamedTuple

from ....engines import CloseMonth, ListDebts, MakePayment, Month
from ....engines.history.tables import Change
from ....engines.household.budget import add_category
from ....engines.household.goals import open_account
from ....engines.household.records import INCOME, Debt
from ....engines.household.simulation.catalog import DEBTS
from ....engines.household.simulation.draws import PAYDAYS_A_YEAR
from ....engines.money import total
from ... import Money, Rng, Task, World, template
from ...checks import Move
from ...checks.base import within
from ...parts import budget
from ...parts.budget.routines import close_month
from ...parts.budget.year import (
    MONTHS,
    STEADY,
    Reckon,
    Year,
    aloud,
    edits_budget,
    progress,
    silently,
)
from ...solving import Operator, compare, money, percent

PURCHASES = (
    "Sofa Plan", "Dental Plan", "Laptop Plan", "Fridge Plan", "Mattress Plan", "Tire Plan",
    "Bicycle Plan",
)  # fmt: skip
OFFERS, CLEARED = 4, 2
"""How many offers there are, and how many of them the best plan meets."""
SHORTCUT = 0.93
"""The most that any other choice among the offers may score."""
DRAWS, STEEPEST = 40, 45
"""How often a flawed draw is made again, and the cap on deferred interest, in percent."""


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


def _balances(world: World) -> list[Balance]:
    debts = (debt for debt in world.ask(ListDebts()) if debt.autopay == "minimum")
    return [Balance(d.id, d.name, d.owed, d.apr, d.minimum) for d in debts]


def _schedule(needs: Mapping[Offer, Money], extra: Money) -> Schedule | None:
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


def _interest(balances: Sequence[Balance], spare: Sequence[int]) -> int:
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


def _needs(balances: Sequence[Balance], offers: Sequence[Offer]) -> dict[Offer, Money]:
    """What autopay will leave of each offer's balance on its deadline."""
    debts = {debt.id: debt for debt in balances}
    return {o: debts[o.id].owed - debts[o.id].minimum * (o.due + 1) for o in offers}


def _carrying(
    balances: Sequence[Balance], needs: Mapping[Offer, Money], extra: Money
) -> dict[frozenset[str], int]:
    """Estimates the interest on the balances, by the ids of each set of offers that can be met."""
    interest = dict[frozenset[str], int]()
    for count in range(len(needs) + 1):
        for met in combinations(needs, count):
            if schedule := _schedule({offer: needs[offer] for offer in met}, extra):
                spare = [int(extra) - sum(map(int, month.values())) for month in schedule]
                interest[frozenset(offer.id for offer in met)] = _interest(balances, spare)
    return interest


def _costs(
    carrying: Mapping[frozenset[str], int], offers: Sequence[Offer]
) -> dict[frozenset[str], int]:
    """Adds to each set's interest that of the offers which it misses."""
    return {
        met: interest + sum(int(offer.deferred) for offer in offers if offer.id not in met)
        for met, interest in carrying.items()
    }


def _best_schedule(balances: Sequence[Balance], offers: Sequence[Offer], extra: Money) -> Schedule:
    needs = _needs(balances, offers)
    costs = _costs(_carrying(balances, needs, extra), offers)
    met = min(costs, key=costs.__getitem__)
    return _schedule({offer: needs[offer] for offer in offers if offer.id in met}, extra) or []


def _payments(
    balances: Sequence[Balance], offered: Mapping[str, Money], extra: Money, reckon: Reckon
) -> Iterator[tuple[str, Money]]:
    """Yields a month's payments: those for the offers, and the rest to the highest rates."""
    left = extra
    for debt in sorted(balances, key=lambda debt: (debt.id not in offered, -debt.apr)):
        if left and debt.id in offered:
            amount = offered[debt.id]
        elif left and debt.apr and debt.owed > debt.minimum:
            amount = min(left, reckon(f"{debt.name} can take", f"{debt.owed} - {debt.minimum}"))
        else:
            continue
        yield debt.id, amount
        left = reckon("Left this month", f"{left} - {amount}")


def _tell(ui: Operator, schedule: Schedule, debt: Balance, offer: Offer, extra: Money) -> None:
    """Narrates how an offer's payments follow from its balance, from its deadline back."""
    reckon = aloud(ui)
    need = reckon(f"{debt.name} needs", f"{debt.owed} - {debt.minimum} * {offer.due + 1}")
    parts = [month for month in reversed(schedule) if offer.id in month]
    for month in parts[:-1]:
        if others := [amount for id, amount in month.items() if id != offer.id]:
            reckon("A shared month has room for", " - ".join(map(str, [extra, *others])))
    if later := [month[offer.id] for month in parts[:-1]]:
        reckon("Paid as late as can be, it begins with", " - ".join(map(str, [need, *later])))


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
    while True:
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
    while True:
        costs = _costs(carrying, offers)
        idle, least = untouched + sum(int(o.deferred) for o in offers), costs.pop(wanted)
        rival = min(costs, key=costs.__getitem__)
        if idle - costs[rival] < SHORTCUT * (idle - least):
            return [*offers]
        shift = dict.fromkeys(wanted - rival, 102) | dict.fromkeys(rival - wanted, 94)
        offers = [
            o._replace(deferred=o.deferred.times(shift.get(o.id, 100), over=100).up_to(5))
            for o in offers
        ]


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
    carrying = _carrying(carried, _needs(plans, offers), extra)
    wanted, untouched = frozenset(offers[at].id for at in best), _interest(carried, [0] * MONTHS)
    offers = _tilt(offers, carrying, wanted, untouched)
    needs = _needs(plans, offers)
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


def _draw_offers(
    carried: Sequence[Balance], extra: Money, rng: Rng
) -> tuple[list[Balance], list[Offer]]:
    """Draws offers of which two are to be met.

    Their places by deadline and by balance are settled first, so that neither says which they are.
    """
    best, ranks = rng.sample(range(OFFERS), CLEARED), rng.shuffled(range(OFFERS))
    draw = _plant(carried, extra, rng, best, ranks)
    for _ in range(DRAWS):
        if draw.flaws:
            draw = min(draw, _plant(carried, extra, rng, best, ranks), key=lambda one: one.flaws)
    listed = rng.shuffled(range(OFFERS))
    return [draw.plans[at] for at in listed], [draw.offers[at] for at in listed]


def _open_plan(world: World, plan: Balance, rng: Rng) -> None:
    id = add_category(world, plan.name, DEBTS, plan.minimum).id
    open_account(world, id, plan.name, "loan", "Tallis Retail Credit", envelope=id)
    payee, opened = world.household.payee_named("Starting Balance").id, world.month.plus(-1).last
    world.ledger.post(opened, id, -plan.owed, payee=payee, category=INCOME, kind="opening")
    world.household.debts[id] = Debt(
        id, plan.apr, rng.integer(8, 27), "minimum", plan.minimum, None, plan.owed, plan.minimum
    )


class LeastInterest(Year):
    name, pass_mark = "Paid the least interest", 0.95

    def __init__(self, start: World, extra: Money, offers: Sequence[Offer]) -> None:
        super().__init__(start)
        self.extra, self.offers = extra, offers

    def cost(self, year: Sequence[World]) -> Money:
        """The interest and late fees on debts since the start, and those of missed offers."""
        deferred = total(o.deferred for o in self.offers if year[o.due].ledger.owed(o.id))
        return deferred - total(
            entry.amount
            for entry in year[-1].ledger.entries.values()
            if entry.kind in ("interest", "late")
            and entry.account in self.start.household.debts
            and entry.id not in self.start.ledger.entries
        )

    @cached_property
    def best(self) -> tuple[list[Move], Money]:
        """The moves and the cost of the best plan."""
        world, moves, year = self.start, list[Move](), list[World]()
        for offered in _best_schedule(_balances(world), self.offers, self.extra):
            payments = [
                MakePayment(debt=debt, source="checking", amount=amount)
                for debt, amount in _payments(_balances(world), offered, self.extra, silently)
            ]
            moves += [ListDebts(), *payments, CloseMonth()]
            year.append(world := world.after(*payments, CloseMonth()))
        return moves, self.cost(year)

    def measure(self, year: Sequence[World]) -> tuple[float, str]:
        cost, idle = self.cost(year), self.cost(self.idle)
        if cost >= idle:
            return 0.0, f"Interest came to {cost}, against {idle} if left alone."
        _, best = self.best
        reason = f"Interest came to {cost}, against {idle} if left alone and {best} at best."
        return progress(cost, idle, best), reason

    def sent(self, changes: Sequence[Change]) -> Mapping[Change, Money]:
        cash = {"checking", "savings"}
        asked = {c: c.moved for c in changes if {c.after.account, c.after.counter} == cash}
        paid = (c for c in changes if (c.after.kind, c.after.account) == ("payment", "checking"))
        for _, made in groupby(paid, lambda change: Month.of(change.after.date)):
            asked |= within(list(made), self.extra)
        return asked


@template("hard", "plan compare form", max_steps=250, profile=STEADY, version=4)
def debt_payoff(world: World, rng: Rng) -> Task:
    """Share a year of extra payments between costly debts and 0% offers that run out."""
    extra, carried = rng.dollars(450, 800, step=25), _balances(world)
    plans, offers = _draw_offers(carried, extra, rng)
    for plan in plans:
        _open_plan(world, plan, rng)
    [income] = world.household.incomes.values()
    more = (extra + total(plan.minimum for plan in plans)) * 12
    world.household.incomes[income.id] = replace(
        income, amount=income.amount + more.times(1, over=PAYDAYS_A_YEAR[income.schedule])
    )
    check = LeastInterest(world, extra, offers)

    async def solve(ui: Operator) -> None:
        schedule: Schedule = []
        for month in range(MONTHS):
            await ui.click("nav.debts", say="What do I owe now, and at what rates?")
            rows = await ui.read_table("debts", autopay="Minimum")
            compare(ui, rows, "apr")
            debts = {
                r.id: Balance(
                    r.id, r.name, money(r["owed"]), percent(r["apr"]), money(r["minimum"])
                )
                for r in rows
            }
            if not month:
                schedule = _best_schedule([*debts.values()], offers, extra)
                met = [offer for offer in offers if any(offer.id in one for one in schedule)]
                ui.note(
                    "I cannot clear every plan in time, and what goes to one is kept from the"
                    " highest rate. Of the sets that fit, the least interest comes of clearing"
                    f" {' and '.join(debts[offer.id].name for offer in met)}."
                )
                for offer in sorted(met, key=lambda offer: -offer.due):
                    _tell(ui, schedule, debts[offer.id], offer, extra)
            for debt, amount in _payments([*debts.values()], schedule[month], extra, aloud(ui)):
                await budget.pay(debt, amount).do(ui)
            await close_month(ui)

    terms = "; ".join(
        f"{plan.name}, {offer.deferred} unless paid off when"
        f" {world.month.plus(offer.due).name} closes"
        for plan, offer in zip(plans, offers, strict=True)
    )
    rules = f"You may edit the budget, and move money between checking and savings. {check.terms}"
    return Task(
        brief=f"A raise leaves me {extra} a month for my debts, on top of what autopay takes. For"
        f" the next year, pay at most {extra} in each calendar month from checking, so that I pay"
        " as little interest as possible in that year. Leave autopay as it is. My four 0% plans"
        f" have deferred interest, which the app does not show but which counts: {terms}. The score"
        " runs from 0, for the interest that I would pay without your help, to 1, for the best"
        f" plan. {rules}",
        phrasings=[
            "Could you keep the interest on my debts as low as it can be over the coming year?"
            f" Besides what autopay takes, which must stay as it is, you may pay up to {extra}"
            " from checking in each calendar month. Count the deferred interest on my four 0% plans"
            f" too, though the app knows nothing of it: {terms}. Matching the best plan scores 1,"
            f" and saving me no interest scores 0. {rules}",
            f"Aim: the least interest on my debts over the next year. Budget: no more than {extra}"
            " of extra payments per calendar month, from checking, on top of autopay. Do not"
            " change autopay. Deferred interest on the 0% plans counts, and is not in the app:"
            f" {terms}. Score: 0 for the interest if nothing is done, up to 1 for the best"
            f" plan. {rules}",
        ],
        expect=[check],
        allow=edits_budget,
        solve=solve,
        route=lambda: check.best[0],
        paid_monthly=True,
        chosen_by={"autopay"},  # A card that is paid in full costs no interest.
    )
