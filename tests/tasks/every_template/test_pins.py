"""Each template's start state, brief, route and verdict change only with a version.

Run this file to pin a new template, or one whose version or engine has been raised.
"""

import json
from pathlib import Path

import pytest
from tellerbox.engines.versions import ENGINE_VERSION
from tellerbox.engines.world import digest_of
from tellerbox.rollouts.audit.offline import OfflineTask
from tellerbox.tasks.checks.base import as_action
from tellerbox.tasks.registry import select

FILE = Path(__file__).with_name("pins.json")
PINS = json.loads(FILE.read_text())
SEEDS = 0, 1, 1001


def pin(case):
    report, rewards, *_ = OfflineTask.play(case, case.route, paid="score")
    rewards[-1] += report.settlement
    empty = set() if report.dollars else {"dollars", "checkpoints"}
    parts = {
        "start": case.digest,
        "brief": [case.task.brief, *case.task.phrasings],
        "route": [as_action(move).model_dump(mode="json") for move in case.route],
        "verdict": [
            report.model_dump(mode="json", exclude=empty),
            [round(float(r), 6) for r in rewards],
        ],
    }
    return " ".join(f"{name}:{digest_of(json.dumps(v).encode())[:8]}" for name, v in parts.items())


@pytest.mark.parametrize("template", select(), ids=lambda template: template.id)
@pytest.mark.parametrize(
    "seed", [SEEDS[0], *(pytest.param(seed, marks=pytest.mark.slow) for seed in SEEDS[1:])]
)
def test_a_task_is_as_it_was_pinned(case_of, template, seed):
    pinned = PINS[template.id]
    assert (template.version, pin(case_of(template.id, seed))) == (
        pinned["version"],
        pinned[str(seed)],
    )


if __name__ == "__main__":
    pins = {}
    for template in select():
        versions = {"version": template.version, "engine": ENGINE_VERSION}
        pins[template.id] = PINS.get(template.id, {})
        if not versions.items() <= pins[template.id].items():
            cases = {str(seed): OfflineTask(*template.build(seed)) for seed in SEEDS}
            pins[template.id] = versions | {seed: pin(case) for seed, case in cases.items()}
    FILE.write_text(json.dumps(pins, indent=1) + "\n")
