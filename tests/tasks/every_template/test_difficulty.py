"""Each template's difficulty is that of its work, as `benchmarks/difficulty.py` measured it."""

import json
from pathlib import Path

from tellerbox.tasks import Difficulty
from tellerbox.tasks.registry import select

WORK = json.loads(Path(__file__).with_name("work.json").read_text())


def test_each_tier_follows_from_measured_work():
    built_in = [one for one in select() if one.write.__module__.startswith("tellerbox.")]
    declared = {one.id: one.difficulty for one in built_in if one.app != "job"}
    assert declared == {id: Difficulty.of_work(work) for id, work in WORK.items()}
