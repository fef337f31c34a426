import json
from collections import Counter

import pytest
from tellerbox.tasks import Curriculum
from tellerbox.tasks.registry import find_template

MIX = {"easy": 5, "medium": 3, "hard": 2}


def test_every_ten_seeds_hold_the_tiers_in_proportion():
    curriculum = Curriculum(MIX, "brokerage/*")
    for first in (0, 1000, 123_450):
        tasks = [find_template(curriculum.task(seed)) for seed in range(first, first + 10)]
        assert Counter(task.difficulty for task in tasks) == MIX
        assert {task.app for task in tasks} == {"brokerage"}


@pytest.mark.parametrize(
    "mix", [{}, {"easy": 0}, {"easy": -1}, {"tricky": 1}, {"easy": 0.5}, {"hard": 1}]
)
def test_a_mix_that_cannot_be_drawn_is_refused(mix):
    with pytest.raises(ValueError, match=r"tier|weight|hard"):
        Curriculum(mix, "brokerage/annual-figure")


def test_the_command_line_draws_the_same_tasks(tellerbox, tmp_path):
    options = "--mode", "tools", "--seeds", "0-9", "--out", "out"
    assert (
        tellerbox("run", "brokerage/*", "--mix", "easy=5,medium=3,hard=2", *options).returncode == 0
    )
    results = map(json.loads, (tmp_path / "out/results.jsonl").read_text().splitlines())
    curriculum = Curriculum(MIX, "brokerage/*")
    assert {r["seed"]: r["task"] for r in results} == {s: curriculum.task(s) for s in range(10)}
