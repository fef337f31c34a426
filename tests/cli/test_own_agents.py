import json

import pytest
from tellerbox.trajectories import Trajectory

TASK = "budget/pay-costliest-debt"
AGENTS = """
import asyncio, itertools, sys
from tellerbox.agents import Reply

print("Loading the model")
GIVE_UP = {"action": "terminate", "status": "failure"}
TROUBLES = iter([lambda: 1 / 0, lambda: next(iter([])), lambda: sys.exit("No key")])


class Chatty:
    def __init__(self):
        self.history = []

    def __len__(self):
        return len(self.history[2:])

    def act(self, observation):
        print("Thinking")
        self.history.append(observation)
        return [GIVE_UP] if self.history[1:] else {"action": "screenshot"}


class Awaited:
    async def act(self, observation):
        await asyncio.sleep(0)
        return Reply(GIVE_UP, narration="<blink>Too hard</blink>")


class Raising:
    def act(self, observation):
        return next(TROUBLES)()


class Misspelt:
    def act(self, observation):
        return observation.screenshoot


class Unfound:
    def act(self, observation):
        return next(tool for tool in observation.tools if False)


class UnfoundAwaited:
    async def act(self, observation):
        return next(tool for tool in observation.tools if None)


class Junk:
    replies = iter([None, "click it", 7, [[]], object(), Reply(b"\\xff"), itertools.count()])

    def act(self, observation):
        return next(self.replies, GIVE_UP)
"""


@pytest.fixture
def run(tellerbox, tmp_path):
    (tmp_path / "mine.py").write_text(AGENTS)

    def run_agent(name, *more):
        options = "--mode", "tools", "--out", "out", "--workers", 1, "--json"
        done = tellerbox("run", TASK, "--agent", f"mine:{name}", *options, *more)
        assert done.returncode == 0, done.stderr
        assert json.loads(done.stdout)["errors"] == 0
        return done, Trajectory.load(tmp_path / "out" / TASK / "0")

    return run_agent


def test_an_agent_is_built_once_an_episode_and_its_prints_stay_off_stdout(run, results):
    done, trajectory = run("Chatty", "--seeds", "0-1")
    assert [line["steps"] for line in results()] == [2, 2]
    assert done.stderr.count("Thinking") == 4
    assert trajectory.source == "model"
    assert "no valid action" not in done.stderr


def test_an_async_agents_narration_is_recorded_and_stays_text_in_the_viewer(run, tmp_path):
    _, trajectory = run("Awaited")
    assert trajectory.steps[0].narration == "<blink>Too hard</blink>"
    assert "&lt;blink&gt;Too hard" in (tmp_path / "out/viewer" / TASK / "0/index.html").read_text()


def test_an_agents_exception_is_scored_and_the_run_goes_on(run, results):
    done, _ = run("Raising", "--seeds", "0-2")
    assert [(line["status"], line["score"]) for line in results()] == [("ok", 0)] * 3
    for line, name in zip(results(), ["ZeroDivision", "StopIteration", "No key"], strict=True):
        assert name in line["error"]
    assert "3 episodes stopped on an exception" in done.stderr


def test_an_exception_within_a_library_is_put_at_the_agents_own_line(run, results):
    run("Misspelt")
    line = AGENTS.splitlines().index("        return observation.screenshoot") + 1
    assert results()[0]["error"].startswith(f"AttributeError in mine.py, line {line}:")


@pytest.mark.parametrize(("name", "end"), [("Unfound", "False)"), ("UnfoundAwaited", "None)")])
def test_a_next_that_finds_nothing_is_put_at_its_own_line(run, results, name, end):
    run(name)
    [line] = [at for at, text in enumerate(AGENTS.splitlines(), 1) if text.endswith(f"if {end}")]
    assert results()[0]["error"] == f"StopIteration in mine.py, line {line}"


@pytest.mark.parametrize("option", [("--agent", "broken:Agent"), ("--tasks-file", "broken.py")])
def test_an_exception_while_a_file_loads_is_put_at_its_line(refused, tmp_path, option):
    (tmp_path / "broken.py").write_text("import os\nos.environ['NO_SUCH_KEY']\n")
    assert "KeyError in broken.py, line 2: 'NO_SUCH_KEY'" in refused("run", TASK, *option)


def test_each_junk_reply_costs_one_step_and_is_counted(run, results, tmp_path):
    done, trajectory = run("Junk")
    assert results()[0]["rejected_steps"] == json.loads(done.stdout)["rejected_steps"] == 7
    assert "7 of 8 steps held no valid action" in done.stderr
    assert "--dialect" not in done.stderr
    assert "Rejected steps" in (tmp_path / "out/report.html").read_text()
    assert [bool(step.error) for step in trajectory.steps] == [True] * 7 + [False]
