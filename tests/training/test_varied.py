import json

import pytest
from tellerbox.agents import varied
from tellerbox.engines import Rng
from tellerbox.sandbox import Node, Observation
from tellerbox.trajectories import Trajectory


def test_a_slip_changes_nothing_and_the_next_step_owns_up_to_it(payment, dialogue):
    for trajectory in (payment, dialogue):
        steps = trajectory.steps
        slips = [at for at, step in enumerate(steps) if step.history_only]
        assert (trajectory.source, 1 <= len(slips) <= 2) == ("scripted", True)
        for at in slips:
            assert not steps[at].commands and not steps[at + 1].history_only
            assert any(word in steps[at + 1].narration for word in ("missed", "wrong", "mistyped"))


def test_its_runs_replay_exactly(demos, tellerbox):
    replayed = tellerbox("replay", demos)
    assert replayed.returncode == 0, replayed.stdout


def test_a_slip_stays_history_in_another_skin(payment, tellerbox, tmp_path):
    done = tellerbox("replay", payment.folder, "--retarget", "--skin", "classic", "--out", "out")
    assert done.returncode == 0, done.stdout + done.stderr
    [index] = tmp_path.glob("out/**/trajectory.json")
    ours, theirs = (
        [step.narration for step in one.steps if step.history_only and step.narration]
        for one in (payment, Trajectory.load(index.parent))
    )
    assert ours == theirs != []


def test_a_server_records_a_slip(remote_box, tmp_path):
    with remote_box.episode("budget/pay-costliest-debt", 7, mode="tools") as episode:
        episode.step({"action": "wait"}, history_only=True)
        episode.step({"action": "wait"})
        saved = Trajectory.load(episode.save(tmp_path))
    assert [step.history_only for step in saved.steps] == [True, False]


@pytest.mark.slow
def test_attempts_differ_in_their_clicks_and_routes_and_all_pass(tellerbox, chromium, tmp_path):
    done = tellerbox(
        "run", "brokerage/bid-below-market", "--agent", "oracle:varied", "--seeds", 1000,
        "--attempts", 3, "--frames", "png", "--processes", 1, "--out", "out", "--json",
    )  # fmt: skip
    assert json.loads(done.stdout)["successes"] == 3
    runs = [Trajectory.load(index.parent) for index in tmp_path.glob("out/**/trajectory.json")]
    taught = [[step for step in run.steps if not step.history_only] for run in runs]
    routes = {tuple(action.action for step in steps for action in step.actions) for steps in taught}
    clicks = [
        (action.coordinate, target.box)
        for steps in taught
        for step in steps
        for action, target in zip(step.actions, step.targets, strict=True)
        if action.action == "left_click"
    ]
    across = [(x - left) / (right - left) for (x, _), (left, _, right, _) in clicks]
    assert len(routes) > 1
    assert 0 < min(across) < 0.3 and 0.7 < max(across) < 1


def test_no_miss_drops_the_words_that_a_drag_selected(monkeypatch):
    monkeypatch.setattr(varied, "_SLIP", 100)
    words = Node(role="text", name="Net debt", key="words", box=(100, 100, 200, 120))
    cite = Node(role="button", name="Cite", key="cite", box=(400, 400, 460, 440))
    page = Node(role="document", name="", box=(0, 0, 1000, 1000), children=(words, cite))
    seen, slips = Observation(instruction="", tree=page), []

    async def step(reply):
        slips.append(reply.history_only)
        return seen

    async def solve():
        operator = varied.VariedOperator(seen, step, Rng(0))
        await operator.sweep("words", 0, 1)
        await operator.click("cite")
        await operator.click("cite")

    assert list(solve().__await__()) == []
    assert slips == [False, False, True, False]
