import json
import warnings
from collections import Counter
from contextlib import closing
from itertools import islice

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from tellerbox.engines.rng import TRAINING_SEEDS
from tellerbox.sandbox.task_choice import MOST_DRAWS
from tellerbox.tasks import TrainingSeeds
from tellerbox.tasks.redraw import Unfit
from tellerbox.tasks.registry import find_template

ID, TASK = "tellerbox.sandbox:Tellerbox-v0", "budget/pay-costliest-debt"
DONE = {"action": "terminate", "status": "success"}


@pytest.mark.parametrize("mode", [pytest.param("gui", marks=pytest.mark.slow), "tools"])
def test_gymnasiums_checker_passes_without_a_warning(mode, chromium):
    with gymnasium.make(ID, task="budget/*", mode=mode) as env, warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        check_env(env.unwrapped)


def test_a_solved_task_pays_its_score_and_reports_success():
    with gymnasium.make(ID, task=TASK, mode="tools") as env:
        seen, info = env.reset(seed=7)
        assert info == {"task": TASK, "seed": 7}
        seen, first, *_ = env.step({"action": "tool", "name": "list_debts"})
        debt = max(json.loads(seen["result"]), key=lambda debt: float(debt["apr"]))
        pay = {"debt": debt["id"], "source": "checking", "amount": seen["instruction"].split()[1]}
        call = {"action": "tool", "name": "make_payment", "arguments": pay}
        _, last, terminated, truncated, info = env.step([call, DONE])
        assert (first + last, terminated, truncated, info["success"]) == (1, True, False, True)
        assert env.reset()[1]["seed"] >= 1000


def test_a_mix_sets_the_tiers_and_a_reset_can_name_its_own_task():
    with gymnasium.make(ID, task="budget/*", mix={"easy": 1, "hard": 2}, mode="tools") as env:
        tasks = [env.reset(seed=seed)[1]["task"] for seed in range(3)]
        assert Counter(find_template(task).difficulty for task in tasks) == {"easy": 1, "hard": 2}
        assert env.reset(options={"task": TASK})[1]["task"] == TASK
    with pytest.raises(ValueError, match="Did you mean"):
        gymnasium.make(ID, task="budget/pay-costliest-det")


def test_a_vector_of_remote_environments_takes_model_replies(served):
    options = {"url": served.url, "dialect": "pyautogui", "frame_size": (640, 400), "max_steps": 1}
    with closing(gymnasium.make_vec(ID, 2, task=TASK, **options)) as envs:
        envs.reset(seed=7)
        seen, _, _, truncated, _ = envs.step(("pyautogui.click(38, 116)", "I give up ☹"))
        assert seen["screenshot"].shape == (2, 400, 640, 3)
        assert [url == "/budget/" for url in seen["url"]] == [False, True]
        assert ([bool(error) for error in seen["error"]], truncated.all()) == ([False, True], True)


@pytest.mark.parametrize("remote", [False, True])
def test_a_reset_draws_again_for_an_unfit_seed_unless_it_was_given(remote, request, unfit_seeds):
    url = request.getfixturevalue("served").url if remote else None
    with gymnasium.make(ID, task=TASK, mode="tools", url=url) as env:
        tried = unfit_seeds(2)
        assert env.reset()[1]["seed"] == tried[2] and len(set(tried)) == 3
        for seed, draws in (1234, 1), (None, MOST_DRAWS):
            tried = unfit_seeds(1000)
            with pytest.raises(Unfit, match="no yacht"):
                env.reset(seed=seed)
            assert len(tried) == draws


def test_drawn_seeds_use_up_one_training_universe_at_a_time_and_repeat_by_their_seed():
    seeds = list(islice(TrainingSeeds(3), 500))
    assert len(set(seeds)) == 500 and all(seed in TRAINING_SEEDS for seed in seeds)
    assert [len({seed // 50 for seed in seeds[at : at + 50]}) for at in (0, 50, 450)] == [1] * 3
    assert seeds[:50] != sorted(seeds[:50])
    assert seeds == list(islice(TrainingSeeds(3), 500)) != list(islice(TrainingSeeds(4), 500))
