"""Most of a year, well planned, earns most of the score. No interface calls that a success."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import gymnasium
import pytest
from tellerbox.engines import Command
from tellerbox.tasks.registry import find_template

TASK, SEED = "budget/rebalance", 0
OPTIONS = {"seed": SEED, "mode": "tools"}
AGENT = """
import json, pathlib

class Agent:
    def act(self, observation):
        return json.loads(pathlib.Path("step.json").read_text())
"""


@pytest.fixture(scope="module")
def step():
    *moves, _last_close = find_template(TASK).build(SEED)[1].moves()
    calls = [
        {"action": "tool", **move.call().model_dump()}
        for move in moves
        if isinstance(move, Command)
    ]
    return [*calls, {"action": "terminate", "status": "success"}]


def is_partial(report):
    return report["success"] is False and 0.8 < report["score"] < 1


@pytest.mark.parametrize("sandbox", ["box", "remote_box"])
def test_in_python_and_over_http(request, sandbox, step):
    with request.getfixturevalue(sandbox).episode(TASK, **OPTIONS) as episode:
        episode.step(step)
        assert is_partial(episode.finish().model_dump())


def test_in_gymnasium(step):
    with closing(gymnasium.make("tellerbox.sandbox:Tellerbox-v0", task=TASK, mode="tools")) as env:
        env.reset(seed=SEED)
        assert is_partial(env.step(step)[-1])


def test_in_openenv(served, step):
    from openenv.core import GenericEnvClient

    def play():
        with GenericEnvClient(base_url=served.url).sync() as env:
            env.reset(task=TASK, **OPTIONS)
            return env.step({"actions": step}).observation["report"]

    # In a thread, since pytest-playwright may already run an event loop in this one.
    with ThreadPoolExecutor() as pool:
        assert is_partial(pool.submit(play).result())


def test_in_a_runs_results(tellerbox, tmp_path, step):
    (tmp_path / "mine.py").write_text(AGENT)
    (tmp_path / "step.json").write_text(json.dumps(step))
    options = "--agent", "mine:Agent", "--mode", "tools", "--seeds", SEED, "--out", "out", "--json"
    assert json.loads(tellerbox("run", TASK, *options).stdout)["successes"] == 0
    assert is_partial(json.loads((tmp_path / "out/results.jsonl").read_text()))
