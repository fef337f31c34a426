import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from tellerbox.agents import Conversation
from tellerbox.sandbox import Observation
from tellerbox.trajectories import Trajectory


@pytest.fixture
def evaluate(scripted, payment, tmp_path, monkeypatch):
    """Runs the task in this process, and returns its one sample."""
    import inspect_ai  # Here, so that a run of other tests need not load it.
    from tellerbox.rollouts.adapters.inspect import finance

    monkeypatch.setenv("LOCAL_API_KEY", "none")

    def run(model, options, **limits):
        task = finance(payment.task, payment.seed, **options)
        settings = {"model_base_url": scripted.url, "log_dir": str(tmp_path), "display": "none"}
        with ThreadPoolExecutor() as pool:  # Another plugin may run an event loop in this thread.
            [log] = pool.submit(
                inspect_ai.eval, task, f"openai-api/local/{model}", **settings, **limits
            ).result()
        return log.samples[0]

    return run


@pytest.mark.slow
def test_inspect_eval_scores_a_right_episode_1_and_sends_the_conversation(
    command, scripted, tmp_path
):
    done = command(
        "inspect eval", Path(sys.executable).parent, "right", "-T", "out=out", "--log-format=json"
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stdout + done.stderr
    [log] = (json.loads(path.read_text()) for path in tmp_path.glob("logs/*.json"))
    means = {one["name"]: one["metrics"]["mean"]["value"] for one in log["results"]["scores"]}
    assert means == {"score": 1, "success": 1}

    [played] = (Trajectory.load(path.parent) for path in tmp_path.glob("out/**/trajectory.json"))
    conversation = Conversation()
    for step, request in zip(played.steps, scripted.requests, strict=True):
        screenshot = played.read(step.screenshot)
        conversation.observe(Observation(instruction=played.instruction, screenshot=screenshot))
        sent = json.dumps(request["messages"]).replace(', "detail": "auto"', "")
        assert json.loads(sent) == conversation.messages
        conversation.reply(step.output)


def test_a_wrong_episode_scores_0_and_says_why(evaluate):
    scores = evaluate("lazy", {"mode": "tools"}).scores
    assert (scores["score"].value, scores["success"].value) == (0, 0)
    assert "Failed: " in scores["score"].explanation and scores["score"].metadata["false_claim"]


def test_tools_mode_offers_whole_schemas(evaluate, scripted):
    assert evaluate("tools", {"mode": "tools"}).scores["score"].value == 1
    tools = {tool["function"]["name"]: tool["function"] for tool in scripted.requests[0]["tools"]}
    assert "category" in json.dumps(
        tools["split_transaction"]["parameters"]["properties"]["parts"]["items"]
    )


@pytest.mark.parametrize(("name", "limits"), [("tools", {"token_limit": 200}), ("full", {})])
def test_at_a_limit_the_episode_is_graded_as_it_stands(evaluate, name, limits):
    score = evaluate(name, {"mode": "tools"}, **limits).scores["score"]
    assert (score.value, score.metadata["ended_by"], score.metadata["steps"]) == (0, "finish", 1)


def test_a_servers_fault_is_not_scored(evaluate):
    sample = evaluate("down", {"mode": "tools"})
    assert "Wrong API key" in sample.error.traceback and not sample.scores


@pytest.mark.parametrize(
    "options", [{"dialect": "openai"}, {"dialect": "glm", "mode": "tools"}, {"colour": 1}]
)
def test_a_bad_option_is_refused_before_any_episode(evaluate, scripted, options):
    with pytest.raises(ValueError, match=r"vendor's API|cannot call tools|no such option"):
        evaluate("right", options)
    assert not scripted.requests
