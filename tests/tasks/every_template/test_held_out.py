"""Held-out families are whole, and nothing that chooses tasks for training takes one unnamed."""

import json
from collections import Counter

import pytest
from tellerbox.engines import PlaceOrder
from tellerbox.engines.market.quotes import Contract
from tellerbox.engines.requests import Request
from tellerbox.rollouts.run.selection import Selection
from tellerbox.sandbox.task_choice import choose_task
from tellerbox.tasks import Curriculum
from tellerbox.tasks.held_out import FAMILIES, HELD_OUT
from tellerbox.tasks.registry import find_template, select

ALL = [one for one in select() if one.write.__module__.startswith("tellerbox.")]
SPLIT, MIX = "budget/split-purchase", {"easy": 1, "medium": 1, "hard": 1}


def uses(case):
    orders = [move.symbol for move in case.route if isinstance(move, PlaceOrder)]
    return {
        *(move.call().name for move in case.route if isinstance(move, Request)),
        *(hazard.kind for hazard in case.task.hazards),
        *("option" if Contract.parse(one) else "bond" for one in orders if not one.isalpha()),
    }


def test_a_fifth_is_held_out_and_some_of_every_app():
    assert {template.id for template in ALL} > HELD_OUT
    assert 0.18 < len(HELD_OUT) / len(ALL) < 0.22
    assert {find_template(id).app for id in HELD_OUT} == {template.app for template in ALL}


@pytest.mark.parametrize("seed", [0, pytest.param(1001, marks=pytest.mark.slow)])
def test_no_template_outside_a_family_does_its_work(case_of, seed):
    templates = [*ALL, *select(["job/*@2"])]
    used = {template.id: uses(case_of(template.id, seed)) for template in templates}
    for family in FAMILIES:
        marks = {*family.requests, *family.traps, *family.traded}
        users = {id for id, names in used.items() if names & marks}
        assert users and users <= set(family.templates), family.name


@pytest.mark.parametrize("mix", [None, MIX])
@pytest.mark.parametrize("globs", [(), "*", ["budget/*", "office/*"]])
def test_a_reset_draws_them_on_test_seeds_alone(globs, mix):
    assert not HELD_OUT & {choose_task(globs, mix, seed) for seed in range(1000, 1100)}
    assert HELD_OUT & {choose_task(globs, mix, seed) for seed in range(100)}


def test_one_that_is_named_is_drawn_and_a_glob_of_it_alone_is_refused():
    assert choose_task(SPLIT, None, 1000) == SPLIT
    beside = {choose_task([SPLIT, "budget/s*"], None, seed) for seed in range(1000, 1060)}
    assert beside & HELD_OUT == {SPLIT}
    tier = {find_template(SPLIT).difficulty: 1}
    assert Curriculum(tier, SPLIT).task(1000) == SPLIT
    for mix in (None, tier):
        with pytest.raises(ValueError, match="held out of training"):
            choose_task(f"{SPLIT}*", mix, 1000)


@pytest.mark.parametrize("stored_world", [False, True])
@pytest.mark.parametrize("mix", [None, {"easy": 1, "medium": 1}])
def test_a_run_takes_them_on_its_test_seeds_alone(stored_world, mix):
    jobs = Selection(["*"], stored_world=stored_world).jobs(range(900, 1100), 1, mix)
    assert {job.seed for job in jobs} == set(range(900, 1100))
    held = Counter(job.seed < 1000 for job in jobs if job.task in HELD_OUT)
    assert held[False] == 0 and (held[True] or stored_world)


def test_the_command_line_says_what_it_left_out(tellerbox, tmp_path):
    options = "--mode", "tools", "--seeds", "1000", "--out", "out"
    done = tellerbox("run", "budget/sp*", "budget/schedule-bill", *options)
    assert "leave out the held-out tasks: 1." in done.stderr
    lines = (tmp_path / "out/results.jsonl").read_text().splitlines()
    ran = [json.loads(line)["task"] for line in lines]
    assert ran == ["budget/schedule-bill", "budget/spending-in-month"]
    refused = tellerbox("run", "budget/split*", *options)
    assert (refused.returncode, "held out of training" in refused.stderr) == (2, True)
