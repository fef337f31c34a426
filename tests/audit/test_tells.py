"""The audit finds each kind of tell by itself, and none in a pick that is left to chance."""

import re
from dataclasses import replace
from datetime import timedelta

import pytest
from tellerbox.engines import (
    CancelOrder,
    DeleteBill,
    GetPortfolio,
    ListBills,
    ListDebts,
    PlaceOrder,
    Profile,
    Rng,
    dollars,
    generate,
)
from tellerbox.engines.brokerage.investor import rest_order
from tellerbox.rollouts.audit.choices import choices
from tellerbox.rollouts.audit.offline import OfflineTask
from tellerbox.rollouts.audit.plans import blind_plans
from tellerbox.rollouts.audit.tells import tells
from tellerbox.tasks import Achieved, Paid, Task
from tellerbox.tasks.catalog.budget import rebalance
from tellerbox.tasks.registry import Template

SEEDS = range(40)


def found(pick, **fields):
    """The tells of a task that sends the commands that `pick` draws, over many seeds."""
    made = []
    for seed in SEEDS:
        world, rng = replace(generate(0, Profile(invests=True, months=6)), seed=seed), Rng(seed)
        for id, bill in world.household.bills.items():
            due = world.today + timedelta(rng.integer(1, 60))
            world.household.bills[id] = replace(bill, due=due, autopay=True)
        task = Task(brief="Do it.", expect=[Achieved(*pick(world, rng))], **fields)
        made += choices(OfflineTask(world, task))
    return " ".join(tells(made))


def any_bill(world, rng):
    return [DeleteBill(bill=rng.choice(list(world.household.bills)))]


def mostly_one_bill(world, rng):
    first = [DeleteBill(bill=next(iter(world.household.bills)))]
    return first if rng.chance(50) else any_bill(world, rng)


def second_bill(world, rng):
    return [DeleteBill(bill=world.ask(ListBills())[1].id)]


def changed_bill(change):
    def pick(world, rng):
        [command] = any_bill(world, rng)
        bills = world.household.bills
        bills[command.bill] = replace(bills[command.bill], **change(world, rng))
        return [command]

    return pick


manual_bill = changed_bill(lambda *_: {"autopay": False})
month_end_bill = changed_bill(lambda world, _: {"due": world.month.plus(1).day(30)})


def largest_bill(world, rng):
    bills = world.household.bills
    for id, bill in bills.items():
        bills[id] = replace(bill, amount=rng.cents(10, 900))
    return [DeleteBill(bill=max(bills, key=lambda id: bills[id].amount))]


def costliest_stock(world, rng):
    lots = world.brokerage.lots
    for id, lot in lots.items():
        lots[id] = replace(lot, cost=rng.cents(1000, 9000))
    costliest = max(world.ask(GetPortfolio()).positions, key=lambda one: one.basis)
    return [PlaceOrder(symbol=costliest.symbol, side="sell", quantity=1)]


def manual_and_yearly_bill(world, rng):
    """Half of the others are manual, and the other half yearly."""
    bills = world.household.bills
    right, *others = rng.shuffled(list(bills))
    bills[right] = replace(bills[right], autopay=False, frequency="yearly")
    for place, id in enumerate(others):
        frequency = "yearly" if place % 2 else "monthly"
        bills[id] = replace(bills[id], autopay=bool(place % 2), frequency=frequency)
    return [DeleteBill(bill=right)]


def first_and_third_planted(world, rng):
    symbols = [listing.symbol for listing in rng.sample(world.market.listings, 4)]
    ids = [rest_order(world, rng, symbol, "buy", 1, 9).id for symbol in symbols]
    return [CancelOrder(order=id) for id in ids[::2]]


@pytest.mark.parametrize(
    ("pick", "tell"),
    [
        (mostly_one_bill, r"For delete_bill's bill, always [a-z-]+ is right on [12]\d of 40"),
        (second_bill, "(?=.*row 2 by position is right on 40 of 40).*row 2 by due is right on 40"),
        (first_and_third_planted, "row 3 and 5 by id is right on 40 of 40"),
        (manual_bill, "a row whose autopay is False is right on 40 of 40"),
        (month_end_bill, "a row whose due is in week 5 of its month"),
        (largest_bill, "row 1 from the end by amount is right on 40 of 40"),
        (costliest_stock, "row 1 from the end by basis is right on 40 of 40"),
        (manual_and_yearly_bill, "autopay is False and whose frequency is 'yearly' is right on 40"),
    ],
)
def test_a_tell_is_named(pick, tell):
    assert re.search(tell, found(pick))


def test_chance_and_the_briefs_own_test_are_no_tells():
    assert found(any_bill) == found(manual_bill, chosen_by={"autopay"}) == ""
    assert found(largest_bill, chosen_by={"amount"}) == ""


class OneHousehold(Template):
    def build(self, seed, stored=None):
        return super().build(0)


@pytest.mark.parametrize("alike", [False, True])
def test_plans_from_other_seeds_balance_only_households_that_are_alike(alike):
    template = OneHousehold(**vars(rebalance.rebalance)) if alike else rebalance.rebalance
    for seed in range(1 if alike else 3):
        offline = OfflineTask(*template.build(seed))
        plans = dict(blind_plans(template, seed, offline.world))
        assert plans.keys() == {"another seed's route", "one fixed split"}
        assert any(offline.play(plan).report.success for plan in plans.values()) == alike


def test_a_row_that_the_brief_says_to_skip_is_no_candidate():
    world = generate(0)
    skipped, right, *others = world.ask(ListDebts())
    pay = Paid(right, dollars(1), source="checking")
    for brief, rows in ("Pay one.", 2), (f"Pay one, but not my {skipped.name}.", 1):
        made = choices(OfflineTask(world, Task(brief=brief, expect=[pay])))
        chances = {
            c.chance for c in made if (c.tool, c.what) == ("list_debts", "make_payment's debt")
        }
        assert chances == {1 / (rows + len(others))}
