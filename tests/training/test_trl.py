import asyncio
import inspect
from concurrent.futures import ThreadPoolExecutor

import pytest
from tellerbox.actions.prompt import RULES
from tellerbox.rollouts.adapters.trl import ScreenEnvironment, ToolsEnvironment
from tellerbox.sandbox import Episode, SandboxError
from tellerbox.tasks.registry import find_template


def at_once(calls):
    """Awaits calls together, as TRL does with those of one turn."""

    async def gathered():
        return await asyncio.gather(*calls)

    with ThreadPoolExecutor() as pool:  # Another plugin may run an event loop in this thread.
        return pool.submit(asyncio.run, gathered()).result()


@pytest.fixture
def row(payment):
    return ScreenEnvironment.rows(payment.task, 1)[0] | {"seed": payment.seed, "theirs": 1}


def test_a_right_rollout_scores_1_and_a_wrong_one_0_from_the_same_start(row, right, wrong):
    environment, starts = ScreenEnvironment(), []
    for actions, reward in ((right, 1), (wrong, 0)):
        starts.append(environment.reset(**row))
        results = at_once([environment.computer_use(**action) for action in [*actions, actions[0]]])
        assert results[0][-1]["image"].size == (1280, 800)
        assert results[-1] == results[-2] == "The episode has ended. Make no more calls."
        assert environment.get_reward() == environment.get_reward() == reward
    assert starts[0] == starts[1]


@pytest.mark.parametrize(
    ("kind", "tool"), [(ScreenEnvironment, "computer_use"), (ToolsEnvironment, "call_tool")]
)
def test_the_model_is_offered_one_tool(kind, tool):
    names = {name for name, _ in inspect.getmembers(kind, inspect.isfunction) if name[0] != "_"}
    assert names == {"reset", "get_reward", tool}


def test_rows_have_training_seeds_and_no_held_out_task():
    rows = ToolsEnvironment.rows("*", 200)
    assert rows == ToolsEnvironment.rows("*", 200) != ToolsEnvironment.rows("*", 200, seed=1)
    assert len({row["seed"] for row in rows}) == 200 and min(row["seed"] for row in rows) >= 1000
    assert not any(find_template(row["task"]).held_out for row in rows)
    with pytest.raises(ValueError, match="so that its group shares them"):
        ToolsEnvironment().reset(prompt=[])


def test_harm_returns_less_than_doing_nothing_and_each_rollout_is_saved(payment, calls, tmp_path):
    environment, rewards = ToolsEnvironment(reward="progress", out=tmp_path), []
    name, paid = calls[1]
    for made in (
        [],
        calls[:2],
        [(name, paid | {"amount": "1"}), calls[2]],
        [("terminate", {"status": 7})],
    ):
        prompt = environment.reset(task=payment.task, seed=payment.seed)
        results = at_once([environment.call_tool(*call) for call in made])
        rewards.append(environment.get_reward())
    assert prompt.startswith(RULES) and prompt.endswith(payment.instruction)
    assert results[0].startswith("Error: ")
    assert rewards[0] == rewards[3] == 0 and rewards[2] < 0 < rewards[1]
    assert len(list(tmp_path.glob("**/trajectory.json"))) == 4


def test_a_fault_of_the_sandbox_is_not_scored(payment, calls, monkeypatch):
    def broken(*_, **__):
        raise SandboxError("The browser is gone.")

    environment = ToolsEnvironment()
    environment.reset(task=payment.task, seed=payment.seed)
    monkeypatch.setattr(Episode, "step", broken)
    at_once([environment.call_tool(*calls[0])])
    assert environment.get_reward() is None
