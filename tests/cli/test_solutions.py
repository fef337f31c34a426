"""Every template, by being registered, is solved through pixels and replayed."""

import json

import pytest
from tellerbox.tasks.registry import Skill, select

PLANNING = [template.id for template in select() if Skill.PLAN in template.skills]
EVERYDAY = [template.id for template in select() if template.id not in PLANNING]


@pytest.mark.parametrize(
    "tasks",
    [
        pytest.param(EVERYDAY, id="everyday"),
        pytest.param(PLANNING, id="planning", marks=pytest.mark.slow),
    ],
)
def test_the_oracle_succeeds_through_pixels_and_its_run_replays_exactly(tellerbox, results, tasks):
    done = tellerbox("run", *tasks, "--agent", "oracle", "--seeds", 3, "--out", "out")
    assert done.returncode == 0, done.stderr
    assert [line for line in results() if not line["success"] or line["error"]] == []
    assert [line["task"] for line in results()] == tasks

    replayed = tellerbox("replay", "out", "--json")
    expected = {"trajectories": len(tasks), "matched": len(tasks), "diverged": [], "drifted": []}
    assert (json.loads(replayed.stdout), replayed.returncode) == (expected, 0)


def test_stopping_at_once_scores_nothing_and_is_a_false_claim(tellerbox, results):
    assert tellerbox("run", "--agent", "noop", "--mode", "tools", "--out", "out").returncode == 0
    outcomes = [(line["success"], line["score"], line["false_claim"]) for line in results()]
    assert outcomes == [(False, 0, True)] * len(select())


@pytest.mark.slow
def test_random_input_causes_no_error_and_replays_exactly(tellerbox, results):
    tellerbox("run", "budget/s*", "--agent", "random", "--seeds", "0-1", "--out", "out")
    assert {(line["status"], line["error"]) for line in results()} == {("ok", None)}
    replayed = tellerbox("replay", "out")
    assert replayed.returncode == 0, replayed.stdout
