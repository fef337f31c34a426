import json

import pytest
from tellerbox.trajectories import Trajectory

TASK = "budget/pay-costliest-debt"


@pytest.fixture(autouse=True)
def no_browser(split, monkeypatch):
    monkeypatch.setenv("TELLERBOX_CHROMIUM", "/nowhere")


def test_saved_episodes_get_the_reports_that_they_had(cli, split):
    scores = cli("score", split, "--json").json
    for episode in scores["episodes"]:
        recorded = Trajectory.load(episode["path"]).report
        assert episode["report"] == recorded.model_dump(mode="json")
        assert episode["as_recorded"] and episode["path_similarity"] is None
    assert scores["summary"]["by_source"]["scripted"]["successes"] == 4


def test_the_journal_decides_and_not_the_saved_report(cli, payment, edited):
    def overpay(trajectory):
        [call] = [call for step in trajectory["steps"] for call in step["commands"]]
        call["arguments"]["amount"] = "1.00"

    [episode] = cli("score", edited(payment, "one", overpay), "--json").json["episodes"]
    assert (episode["report"]["success"], episode["as_recorded"]) == (False, False)


def test_an_episode_that_was_never_graded_is_neither_as_recorded_nor_changed(cli, payment, edited):
    folder = edited(payment, "one", lambda trajectory: trajectory.update(report=None))
    [episode] = cli("score", folder, "--json").json["episodes"]
    assert (episode["report"]["success"], episode["as_recorded"]) == (True, None)
    assert "otherwise than recorded" not in cli("score", folder).out


def test_a_path_is_compared_with_the_closest_demonstration(cli, split, payment, edited):
    def detour(trajectory):
        bills = json.loads(json.dumps(trajectory["steps"][0]))
        bills["targets"][0]["key"] = "nav.bills"
        trajectory["steps"].insert(1, bills)

    [episode] = cli("score", edited(payment, "one", detour), "--against", split, "--json").json[
        "episodes"
    ]
    steps = Trajectory.load(payment).steps
    actions = sum(len(step.actions) for step in steps)
    assert (episode["demonstration"], episode["first_divergence"]) == (str(payment), 1)
    assert episode["path_similarity"] == 2 * actions / (2 * actions + 1)
    assert episode["step_ratio"] == (len(steps) + 1) / len(steps)
    assert "against scripted" in cli("score", payment, "--against", split).out


def test_runs_are_compared_only_where_all_are_valid(cli, tmp_path):
    for agent in ("oracle", "noop"):
        run = "run", TASK, "--agent", agent, "--mode", "tools", "--seeds", "0-3"
        assert cli(*run, "--out", tmp_path / agent).code == 0
    index = tmp_path / "noop" / TASK / "0/trajectory.json"
    index.write_text(json.dumps({**json.loads(index.read_text()), "task_version": 99}))
    fault = {"task": TASK, "task_version": 1, "seed": 1, "attempt": 1, "status": "error"}
    with (tmp_path / "oracle/results.jsonl").open("a") as results:
        results.write(json.dumps({**fault, "error_kind": "provider"}) + "\n")
    summary = cli("score", tmp_path / "oracle", tmp_path / "noop", "--json").json["summary"]
    runs = [(run["episodes"], run["success_rate"]) for run in summary["by_run"].values()]
    assert runs == [(2, 1), (2, 0)]
    why = " ".join(left["why"] for left in summary["left_out"])
    assert len(summary["left_out"]) == 4 and "version 99" in why and "provider error" in why
    assert cli("score", index).code == 1
