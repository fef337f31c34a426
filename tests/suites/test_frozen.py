"""Nothing that a built-in suite measures changes under its name.

If a change is meant, it needs a suite of a new name. `tellerbox freeze NAME` says what has changed.
"""

import os
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest
from tellerbox.rollouts.suites.freezing import changes, refrozen
from tellerbox.rollouts.suites.suite import BUILT_IN, built_in, load_suite
from tellerbox.tasks import Answered, Paid, registry

DOCS = (Path(__file__).parents[2] / "docs/suites.md").read_text()
PAYMENT, QUESTION = "budget/pay-costliest-debt", "brokerage/growth-between-years"


def quietly(*_):
    pass


def test_each_definition_is_frozen():
    names = {path.name.partition(".")[0] for path in BUILT_IN.glob("*.json")}
    assert names == set(built_in()) >= {"core-1", "safety-1", "jobs-1"}


@pytest.mark.parametrize("name", built_in())
def test_the_docs_give_its_digest_so_that_a_new_lock_shows(name):
    suite = load_suite(name).named
    assert f"| `{name}` | `{suite.digest}` | {suite.episodes} |" in DOCS


@pytest.mark.slow
@pytest.mark.parametrize("name", built_in())
def test_a_suite_is_as_it_was_frozen(name):
    then = load_suite(name)
    if not os.environ.get("TELLERBOX_TEST_EVERY_LEVEL"):
        short = [one for one in then.episodes if not one.task.endswith(("@3", "@4", "@5"))]
        then = then.model_copy(update={"episodes": short})
    now = refrozen(then, quietly)
    assert list(changes(then, now)) == []
    assert now.pages == then.pages, f"If no score moves: tellerbox freeze {name} --accept-pages"


def reworded(task):
    return replace(task, brief=f"{task.brief} Thanks.", phrasings=[])


def lax(task):
    return replace(task, allow=lambda _: True)


def tolerant(task):
    [check] = task.expect
    wider = replace(check.expected, tolerance=check.expected.tolerance + Decimal("0.01"))
    return replace(task, expect=[Answered(wider, check.evidence)])


def dearer(task):
    [check] = task.expect
    return replace(task, expect=[Paid(check.target, check.amount * 2, source=check.source)])


@pytest.mark.parametrize(
    ("id", "change", "said"),
    [
        (PAYMENT, {"max_steps": 41}, "max_steps, max_actions"),
        (PAYMENT, {"version": 99}, "version"),
        (PAYMENT, {"opens": "brokerage"}, "its start or brief"),
        (PAYMENT, reworded, "its start or brief"),
        (PAYMENT, lax, "its route or grading"),
        (PAYMENT, dearer, "its route or grading"),
        (QUESTION, tolerant, "its route or grading"),
    ],
)
def test_each_kind_of_change_is_noticed(monkeypatch, id, change, said):
    core, template = load_suite("core-1"), registry.find_template(id)
    episode = next(one for one in core.episodes if one.task == id)
    then = core.model_copy(update={"episodes": [episode]})
    assert list(changes(then, refrozen(then, quietly))) == []
    if callable(edit := change):
        change = {"write": lambda world, rng: edit(template.write(world, rng))}
    monkeypatch.setitem(registry._templates, id, replace(template, **change))
    assert list(changes(then, refrozen(then, quietly))) == [f"{id}, seed {episode.seed}: {said}"]
