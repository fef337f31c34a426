"""Households that leave a template little to build on."""

from dataclasses import replace
from itertools import cycle

import pytest
from tellerbox.engines import GetBudget
from tellerbox.engines.rng import NothingToChoose, unused
from tellerbox.tasks.redraw import Unfit, least_flawed, stand_ins, tries
from tellerbox.tasks.registry import find_template


def test_a_fortnights_largest_charge_has_one_payee(case_of):
    case = case_of("budget/largest-card-charge", 21)
    rows = case.world.ask(case.route[0]).transactions
    largest = {row.payee for row in rows if row.amount == rows[0].amount}
    assert largest == {case.play(case.route).report.answer}


def test_a_household_that_seldom_eats_out_still_has_five_meals_to_file(case_of):
    case = case_of("budget/categorize-in-bulk", 574)
    report = case.play(case.route).report
    assert (report.success, len(report.changes)) == (True, 5)


def test_only_the_duplicate_repeats_an_amount_of_the_banks(case_of):
    for seed in (0, 58):
        case = case_of("budget/delete-duplicate", seed)
        rows = list(case.world.ledger.touching("card"))
        banks = {row.amount for row in rows if row.kind != "manual"}
        repeats = [row.id for row in rows if row.kind == "manual" and row.amount in banks]
        assert repeats == case.route[0].transactions


def test_a_year_of_milestones_does_not_start_overassigned(case_of):
    assert case_of("budget/multi-goal", 1).world.ask(GetBudget()).to_budget >= 0


@pytest.mark.parametrize(
    ("id", "seed"),
    [
        ("brokerage/build-bond-ladder", 143015),
        ("brokerage/build-bond-ladder", 137372760),
        ("filings/who-was-hacked", 197114420),
    ],
)
def test_a_seed_whose_universe_lacks_what_is_needed_still_gives_a_task(case_of, id, seed):
    case = case_of(id, seed)
    assert case.play(case.route).report.success


@pytest.mark.parametrize("seed", [0, 999, 1000, 2**31 - 1])
def test_a_stand_in_world_is_of_the_same_split(seed):
    others = stand_ins(seed)
    assert len({number // 50 for number in (seed, *others)}) == 4
    assert {number < 1000 for number in others} == {seed < 1000}


def test_a_template_that_no_world_suits_is_refused_and_does_not_loop():
    hopeless = replace(find_template("budget/assign-more"), write=lambda _, rng: rng.choice([]))
    with pytest.raises(Unfit, match="lacks what budget/assign-more needs"):
        hopeless.build(0)


def test_a_part_that_no_draw_suits_is_refused_and_does_not_loop():
    with pytest.raises(Unfit, match="No draw gave a yacht"):
        list(tries("a yacht"))
    with pytest.raises(NothingToChoose):
        unused(lambda: "PR-1", {"PR-1"})


def test_the_least_flawed_draw_stands_in_where_none_is_flawless():
    assert least_flawed(iter([2, 0]).__next__, abs) == 0
    assert least_flawed(cycle([3, -1, 1]).__next__, abs) == -1
