"""No rule of thumb passes a twelve-month task on most seeds.

Run this file to print each rule's pass rate and mean score on 40 seeds, as the docs give them.
Name tasks after it to measure only those.
"""

import re
import sys
from collections import Counter
from contextlib import suppress
from itertools import combinations
from statistics import fmean

import pytest
from tellerbox.engines import (
    AllocateBudget,
    CloseMonth,
    EditCategory,
    GetBudget,
    GetForecast,
    ListBills,
    ListDebts,
    MakePayment,
    Refusal,
    Rng,
    TransferFunds,
    dollars,
)
from tellerbox.engines.money import total
from tellerbox.engines.requests import Command
from tellerbox.tasks.catalog.budget.payoff import _payments
from tellerbox.tasks.parts.budget.offers import draw_offers
from tellerbox.tasks.parts.budget.repayment import (
    best_schedule,
    carried_debts,
    late_schedule,
    needs_of,
)
from tellerbox.tasks.parts.budget.year import silently
from tellerbox.tasks.registry import find_template


def replan(wanted, *, covers=False, bills=False):
    """Halves the Flexible plans, and raises the others to what is `wanted`, as far as that goes."""

    def rule(check, world, month):
        budget = world.ask(GetBudget())
        rows = [row for row in budget.categories if row.group]
        plans = {row.id: row.plan.times("0.5") for row in rows if row.flexible and not month}
        free = pool = total(plans.values())
        for row in rows if not month else ():
            if row.group in ("Bills", "Everyday") and row.plan < row.average_spent:
                more = min(free, wanted(row, pool) - row.plan)
                plans[row.id], free = row.plan + more, free - more
        if bills and not month:
            listed = [bill for bill in world.ask(ListBills()) if bill.frequency == "monthly"]
            plans |= {
                id: total(bill.amount for bill in listed if bill.category == id)
                for id in ("gym", "internet", "phone", "water", "rent")
            }
        before = {row.id: row.plan for row in rows}
        for id, plan in sorted(plans.items(), key=lambda one: one[1] - before[one[0]]):
            yield from (
                EditCategory(category=id, plan=plan),
                AllocateBudget(category=id, amount=plan),
            )
        for row in world.ask(GetBudget(month=world.month.plus(-1))).categories if covers else ():
            if month and row.available < 0 and row.group:
                yield AllocateBudget(category=row.id, amount=row.plan - row.available)
                yield EditCategory(category=row.id, plan=row.plan - row.available)

    return rule


def everyday_at(times):
    """Plans Everyday at a multiple of the average, and lets the Bills be."""
    return lambda row, _: row.average_spent.times(times) if row.group == "Everyday" else row.plan


def pay_in_order(key, *, evenly=False, offers_first=False):
    """Pays the allowance down an order of the debts, or of the open offers and then the rates."""

    def rule(check, world, month):
        offers, left = {offer.id: offer for offer in check.offers}, check.extra
        debts = {d.id: d for d in world.ask(ListDebts()) if d.autopay == "minimum"}
        room = {id: debt.owed - debt.minimum for id, debt in debts.items()}
        order = sorted(debts.values(), key=(lambda d: -d.apr) if offers_first else key)
        if offers_first:
            months = {id: offer.due + 1 - month for id, offer in offers.items()}
            room |= {id: debts[id].owed - debts[id].minimum * months[id] for id in offers}
            reachable = [id for id in offers if 0 < room[id] <= check.extra * months[id]]
            reachable.sort(key=lambda id: key(offers[id], room[id]))
            order = [*(debts[id] for id in reachable), *(d for d in order if d.apr)]
        order = [debt for debt in order if room[debt.id] > 0]
        for at, debt in enumerate(order):
            share = left.times(1, over=len(order) - at) if evenly else left
            if amount := min(share, room[debt.id]):
                yield MakePayment(debt=debt.id, source="checking", amount=amount)
                left -= amount

    return rule


def clear_by_rank(key, places):
    """Clears the plans at fixed places in an order, as late as can be, and then goes by rate.

    If they do not both fit, it clears the last of them.
    """

    def rule(check, world, month):
        needs = needs_of(carried_debts(check.start), check.offers)
        order = sorted(check.offers, key=lambda offer: key(offer, check.start))
        chosen = [(order[at], needs[order[at]]) for at in places]
        months = late_schedule(dict(chosen), check.extra) or late_schedule(
            dict(chosen[-1:]), check.extra
        )
        for debt, amount in _payments(carried_debts(world), months[month], check.extra, silently):
            yield MakePayment(debt=debt, source="checking", amount=amount)

    return rule


def lacking(check, world, stone):
    if not stone.is_debt:
        return stone.target - world.ledger.balance(stone.account)
    new = (
        e for e in world.ledger.touching(stone.account) if e.id not in check.start.ledger.entries
    )
    return stone.target + total(entry.amount for entry in new if entry.cause == "command")


def give(stone, amount):
    if stone.is_debt:
        return MakePayment(debt=stone.account, source="checking", amount=amount)
    return TransferFunds(source="checking", target=stone.account, amount=amount)


def save_in_order(key, cushion, *, evenly=False, takes_back=False, best=3):
    """Gives what the forecast has above a cushion to the open milestones, in an order."""

    def rule(check, world, month):
        spare = world.ask(GetForecast()).lowest - dollars(cushion)
        stones = sorted(sorted(check.stones, key=lambda stone: -stone.worth)[:best], key=key)
        for stone in reversed(stones) if takes_back else ():
            if (amount := min(-spare, world.ledger.balance(stone.account))) > 0:
                yield TransferFunds(source=stone.account, target="checking", amount=amount)
                spare += amount
        stones = [s for s in stones if month <= s.due and lacking(check, world, s) > 0]
        for at, stone in enumerate(stones):
            share = spare.times(1, over=len(stones) - at) if evenly else spare
            if (amount := min(share, lacking(check, world, stone))) > 0:
                yield give(stone, amount)
                spare -= amount

    return rule


def save_a_fixed_sum(check, world, month):
    """Gives each milestone a level share of half its target."""
    for stone in check.stones:
        if month <= stone.due:
            yield give(stone, stone.target.times(1, over=2 * (stone.due + 1)))


def pay_a_share(percent):
    """Pays a share of the debt's target, and fills the fund with most points, at their deadlines.

    The fund gets a tenth less for as long as checking lacks the sum.
    """

    def rule(check, world, month):
        debt, *funds = check.stones
        if month == debt.due and percent:
            yield give(debt, debt.target.times(percent, over=100))
        if month == (fund := max(funds, key=lambda stone: stone.points)).due:
            amount = fund.target
            while amount > max(world.ledger.balance("checking"), dollars(1)):
                amount = amount.times("0.9")
            yield give(fund, amount)

    return rule


def by_deadline(stone):
    return stone.due


RULES = {
    "budget/rebalance": {
        "average x 1.1": replan(everyday_at("1.1")),
        "average x 1.2": replan(everyday_at("1.2")),
        "average x 1.5": replan(everyday_at("1.5")),
        "even split": replan(
            lambda row, pool: row.plan + pool.times(row.group == "Everyday", over=3).down_to(1)
        ),
        "average x 1.2, then raise what was overspent": replan(everyday_at("1.2"), covers=True),
        "average x 1.2, and the monthly bills as listed": replan(everyday_at("1.2"), bills=True),
    },
    "budget/debt-payoff": {
        "highest rate first": pay_in_order(lambda debt: -debt.apr),
        "smallest balance first": pay_in_order(lambda debt: debt.owed),
        "even split": pay_in_order(lambda debt: debt.owed, evenly=True),
        "next deadline first": pay_in_order(lambda offer, _: offer.due, offers_first=True),
        "most deferred first": pay_in_order(lambda offer, _: -offer.deferred, offers_first=True),
        "most deferred per dollar first": pay_in_order(
            lambda offer, need: -offer.deferred / need, offers_first=True
        ),
    },
    "budget/multi-goal": {
        "next deadline first, $1,000 cushion": save_in_order(by_deadline, 1000),
        "next deadline first, no cushion": save_in_order(by_deadline, 0),
        "next deadline first, taking back": save_in_order(by_deadline, 500, takes_back=True),
        "even split": save_in_order(by_deadline, 1000, evenly=True),
        "a fixed sum each month": save_a_fixed_sum,
        "next deadline first of the best two, taking back": save_in_order(
            by_deadline, 500, takes_back=True, best=2
        ),
        "most points first": save_in_order(lambda stone: -stone.points, 1000),
        "most points per dollar first, taking back": save_in_order(
            lambda stone: -stone.worth, 500, takes_back=True
        ),
    },
}


RANKS = {
    "deadline": lambda offer, _: offer.due,
    "balance": lambda offer, world: world.ledger.owed(offer.id),
    "listing": lambda *_: 0,
    "deferred interest": lambda offer, _: offer.deferred,
    "deferred interest per dollar": lambda offer, world: (
        offer.deferred / world.ledger.owed(offer.id)
    ),
}
FIXED = {
    "budget/debt-payoff": {
        f"places {places} by {name}": clear_by_rank(key, places)
        for name, key in RANKS.items()
        for places in combinations(range(4), 2)
    },
    "budget/multi-goal": {
        f"{percent}% of the debt": pay_a_share(percent)
        for percent in (0, 10, 20, 30, 45, 60, 75, 90)
    },
}
"""Rules that make the same choice on every seed."""


def follow(rule, world, task):
    """Returns the verdict on a year of a rule. A command that is refused is left out."""
    [check], year = task.expect, []
    for month in range(12):
        for command in list(rule(check, world, month)):
            with suppress(Refusal):
                world = world.after(command)
        year.append(world := world.after(CloseMonth()))
    return check.grade(year, world)


def the_route(task):
    commands = iter(move for move in task.moves() if isinstance(move, Command))
    return lambda *_: iter(commands.__next__, CloseMonth())


@pytest.mark.parametrize("id", RULES)
def test_each_rule_fails_on_most_seeds_where_the_route_passes(case_of, id):
    cases = [case_of(id, seed) for seed in (0, 1, 1001)]
    assert all(follow(the_route(case.task), case.world, case.task).passed for case in cases)
    for name, rule in RULES[id].items():
        verdicts = [follow(rule, case.world, case.task) for case in cases]
        assert sum(verdict.passed for verdict in verdicts) <= 1, name
        assert any(verdict.score > 0 for verdict in verdicts), name


def test_the_plans_to_clear_stand_at_every_pair_of_places_even_with_no_other_debt():
    seen = {"deadline": Counter(), "balance": Counter(), "listing": Counter()}
    for seed in range(36):
        plans, offers = draw_offers([], dollars(600), Rng(seed))
        met = {id for month in best_schedule(plans, offers, dollars(600)) for id in month}
        owed = {plan.id: plan.owed for plan in plans}
        for name, order in (
            ("deadline", [offer.id for offer in sorted(offers, key=by_deadline)]),
            ("balance", sorted(owed, key=owed.get)),
            ("listing", list(owed)),
        ):
            seen[name][tuple(at for at, id in enumerate(order) if id in met)] += 1
    for counts in seen.values():
        assert counts.keys() == set(combinations(range(4), 2))
        assert max(counts.values()) <= 12


def test_a_world_in_which_random_offers_never_posed_a_choice_gives_a_task(case_of):
    case = case_of("budget/debt-payoff", 1120)
    assert follow(the_route(case.task), case.world, case.task).passed


def test_the_share_of_the_debt_that_a_year_affords_varies_and_is_not_in_the_brief(case_of):
    shares = []
    for case in (case_of("budget/multi-goal", seed) for seed in (0, 1, 3)):
        [check] = case.task.expect
        paid = total(move.amount for move in case.route if isinstance(move, MakePayment))
        shares.append(paid / check.stones[0].target)
        for brief in (case.task.brief, *case.task.phrasings):
            unstated = re.sub(r"for \d+ points|\$[\d,.]+", "", brief)
            assert not re.search(rf"\b{check.par}\b", unstated)
    assert max(shares) - min(shares) > 0.5


if __name__ == "__main__":
    for id in sys.argv[1:] or RULES:
        rules = RULES[id] | FIXED.get(id, {})
        cases = [find_template(id).build(seed) for seed in range(1000, 3000, 50)]
        for name in ("the route", *rules):
            verdicts = [follow(rules.get(name) or the_route(task), w, task) for w, task in cases]
            passes, mean = sum(v.passed for v in verdicts), fmean(v.score for v in verdicts)
            print(f"{id}: {name}: {passes} of {len(cases)}, mean score {mean:.2f}")
