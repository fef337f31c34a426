"""OpenEnv's own client and validator, against the server."""

import asyncio
import importlib
import json
import os
import subprocess
import sys
import time
from base64 import b64decode
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest
import yaml
from tellerbox.tasks.registry import find_template, select

ROOT = Path(__file__).parents[2]
TASK, DONE = "budget/pay-costliest-debt", {"action": "terminate", "status": "success"}


@pytest.fixture
def client(served):
    from openenv.core import GenericEnvClient

    return lambda: GenericEnvClient(base_url=served.url).sync()


def in_threads(work, values):
    """Also keeps the client off the main thread, where pytest-playwright may run a loop."""
    with ThreadPoolExecutor() as pool:
        return list(pool.map(work, values))


def test_concurrent_clients_each_pass_their_own_task_through_tools(client, served):
    before = served.http.get("/health").json()["episodes"]

    def solve(seed):
        with client() as env:
            seen = env.reset(task=TASK, seed=seed, mode="tools", episode_id=f"e{seed}").observation
            assert "make_payment" in [tool["name"] for tool in seen["tools"]]
            listed = env.step({"action": "tool", "name": "list_debts"})
            debt = max(listed.observation["result"], key=lambda debt: float(debt["apr"]))
            pay = {"debt": debt["id"], "source": "checking"}
            pay["amount"] = seen["instruction"].split()[1]
            call = {"action": "tool", "name": "make_payment", "arguments": pay}
            ended, state = env.step({"actions": [call, DONE]}), env.state()
            assert (state["episode_id"], state["step_count"]) == (f"e{seed}", 2)
            return listed.reward + ended.reward, ended.done, ended.observation["report"]["success"]

    assert in_threads(solve, range(4)) == [(pytest.approx(1), True, True)] * 4
    for _ in range(100):  # The server closes an episode just after its socket.
        if (now := served.http.get("/health").json()["episodes"]) == before:
            break
        time.sleep(0.1)
    assert now == before


def test_pixels_match_the_local_sandbox_and_bad_input_keeps_the_connection(client, box):
    click = {"action": "left_click", "coordinate": [60, 290]}
    with box.episode(TASK, 7) as episode:
        expected = episode.step(click).observation.screenshot

    def play(_):
        with client() as env:
            with pytest.raises(RuntimeError, match="Reset, then step"):
                env.step(click)
            for wrong, reason in [
                ({"task": "no"}, "No task"),
                ({"mod": "gui"}, "mod: There is no"),
            ]:
                with pytest.raises(RuntimeError, match=reason):
                    env.reset(**wrong)
            env.reset(task=TASK, seed=7, max_steps=4)
            assert (
                "off the 0-1000" in env.step(click | {"coordinate": [5, 1001]}).observation["error"]
            )
            assert env.step({}).observation["error"]
            assert b64decode(env.step(click).observation["screenshot"]) == expected
            last = env.step({"output": "pyautogui.press('tab')", "dialect": "pyautogui"})
            assert (last.done, last.observation["truncated"], last.reward) == (True, True, 0)
            with pytest.raises(RuntimeError, match="ended"):
                env.step(click)

    in_threads(play, [0])


def test_resets_follow_the_curriculum_and_the_task_listing(client, served):
    listed = served.http.post("/tellerbox/task", json={"split": "test", "index": 3}).json()["task"]
    count = served.http.post("/tellerbox/num_tasks", json={"split": "train"}).json()["num_tasks"]
    assert count == 100 * sum(not template.held_out for template in select())

    def play(_):
        with client() as env:
            mixed = {"task": "budget/*", "mix": {"easy": 2, "hard": 1}, "mode": "tools"}
            tasks = [env.reset(seed=seed, **mixed).observation["task"] for seed in range(3)]
            assert Counter(find_template(t).difficulty for t in tasks) == {"easy": 2, "hard": 1}
            seen = env.reset(split="test", index=3, mode="tools").observation
            assert {"task": seen["task"], "seed": seen["seed"]} == listed
            assert env.reset(task=TASK, mode="tools").observation["seed"] >= 1000

    in_threads(play, [0])


def test_a_reset_keeps_to_its_split_and_draws_again_only_for_a_seed_of_its_own(client, unfit_seeds):
    def play(_):
        with client() as env:
            reset = partial(env.reset, task=TASK, mode="tools")
            for split, seed in ("train", 7), ("test", 1000):
                with pytest.raises(RuntimeError, match=f"Seed {seed} is in the .* not {split}"):
                    reset(split=split, seed=seed)
            assert reset(split="test", seed=999).observation["seed"] == 999
            tried = unfit_seeds(2)
            assert reset().observation["seed"] == tried[2]
            tried = unfit_seeds(1)
            with pytest.raises(RuntimeError, match="no yacht"):
                reset(seed=1234)
            assert tried == [1234]

    in_threads(play, [0])


def test_a_reset_after_an_idle_session_was_closed_gives_up_its_place_too(
    client, served, monkeypatch
):
    from openenv.core.env_server import HTTPEnvServer

    create, reap = HTTPEnvServer._create_session, []

    async def creating(server):
        id, env = await create(server)
        loop = asyncio.get_running_loop()
        reap.append(lambda: asyncio.run_coroutine_threadsafe(server._destroy_session(id), loop))
        return id, env

    def play(_):
        with client() as env:
            env.state()
            reap[0]().result()
            env.reset(task=TASK, seed=7, mode="tools")
            return env.state()["id"]

    monkeypatch.setattr(HTTPEnvServer, "_create_session", creating)
    [id] = in_threads(play, [0])
    for _ in range(100):  # The server closes an episode just after its socket.
        if id not in served.app.state.episodes:
            break
        time.sleep(0.1)
    assert served.http.get(f"/v1/episodes/{id}").status_code == 404


@pytest.mark.slow
def test_the_validator_passes_the_server_and_the_manifest(served, bytecode_cache):
    def validate(*arguments):
        command = [Path(sys.executable).with_name("openenv"), "validate", *arguments]
        quiet = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | quiet)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert json.loads(validate("--url", served.url, "--json"))["passed"]
    assert "PASS" in validate(ROOT, "--level", "static", "--skip-build")


def test_the_manifest_names_an_app_with_openenvs_routes():
    module, name = yaml.safe_load((ROOT / "openenv.yaml").read_text())["app"].split(":")
    assert "/reset" in getattr(importlib.import_module(module), name).openapi()["paths"]
