"""A task's own solution says what to do, and `Hands` does it with raw events.

The recording must then hold the solution's actions, whatever noise went with them.
"""

import json
import re

import pytest
from playwright.sync_api import expect
from tellerbox.actions.grid import Viewport
from tellerbox.actions.vocabulary import read_step
from tellerbox.agents.oracle import Oracle
from tellerbox.tasks.registry import find_template

SEED = 1000
# Each begins with a look down a long page: the keys to click on the way there.
TASKS = [
    ("budget/add-urgent-goal", ["nav.transactions"]),
    pytest.param("brokerage/price-on-a-day", ["nav.screener"], marks=pytest.mark.slow),
    pytest.param("filings/highlight-legal-exposure", ["nav.companies"], marks=pytest.mark.slow),
]


def solution(box, task, detour):
    with box.episode(task, seed=SEED, tree=True, max_steps=500, source="scripted") as episode:
        actions = []

        def do(step):
            actions.extend(read_step(step))
            return episode.step(step)

        for key in detour:
            do({"action": "left_click", "coordinate": episode.observation.tree.find(key).center})
        if detour:
            panes = [node for node in episode.observation.tree.walk() if node.overflow]
            pane = max(panes, key=lambda node: node.overflow.down)
            amount = min(pane.overflow.down, 437)
            do(
                {
                    "action": "scroll",
                    "coordinate": pane.center,
                    "direction": "down",
                    "amount": amount,
                }
            )
        oracle = Oracle(find_template(task).build(SEED)[1])
        while not do(oracle.act(episode.observation).output).terminated:
            pass
        return actions


def clean(actions):
    """On pixels, of which several grid points may share one, and with Tab and Enter as keys."""
    for action in actions:
        fields = action.model_dump(exclude_none=True, exclude={"value", "confidence"})
        if action.action == "type":
            for run in filter(None, re.split(r"([\t\n])", action.text)):
                key = {"\t": "tab", "\n": "enter"}.get(run)
                yield {"action": "key", "keys": [key]} if key else {"action": "type", "text": run}
        else:
            yield {n: Viewport().pixel(v) if "coordinate" in n else v for n, v in fields.items()}


@pytest.mark.slow
@pytest.mark.parametrize(("task", "detour"), TASKS)
def test_raw_input_becomes_a_clean_recording_that_passes_and_replays(
    task, detour, box, hands, tellerbox
):
    wanted = solution(box, task, detour)
    kinds = {action.action for action in wanted}
    assert kinds >= {"left_click", "type", "scroll", "left_click_drag"}
    hands.begin(task=task, seed=SEED)
    for action in wanted:
        hands.act_out(action)
    expect(hands.page.locator("#review")).to_contain_text("end just as you did")
    saved = hands.save()

    recorded = [action for step in saved.steps for action in step.actions]
    assert list(clean(recorded)) == list(clean(wanted))
    assert (saved.report.success, saved.source, saved.operator) == (True, "scripted", "Robot")
    assert all(step.targets[0] for step in saved.steps if step.actions[0].action == "left_click")
    assert len(list(saved.folder.glob("frames/*.png"))) == len(saved.steps) + 1
    assert not (saved.folder / "raw").exists()
    replayed = json.loads(tellerbox("replay", saved.folder, "--json").stdout)
    assert (replayed["matched"], replayed["diverged"]) == (1, [])
