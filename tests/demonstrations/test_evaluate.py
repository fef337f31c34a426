import math

import pytest
from tellerbox.actions.vocabulary import read_step
from tellerbox.actions.writing import written
from tellerbox.trajectories import Trajectory


@pytest.mark.parametrize("rule", ["element", "agentnet"])
def test_the_ground_truth_scores_one_as_actions_and_as_text(split, examples, evaluate, rule):
    truth = {example["id"]: example["ground_truth"] for example in examples}
    text = [
        {"id": id, "output": written(read_step(a)), "dialect": "qwen"} for id, a in truth.items()
    ]
    for predictions in (truth, text):
        found = evaluate(split, predictions, "--rule", rule).json
        assert (found["examples"], found["missing"]) == (len(examples), 0)
        assert found["accuracy"] == found["type_accuracy"] == 1
    assert list(found["by_source"]) == ["scripted"]
    assert sum(rates["examples"] for rates in found["by_action"].values()) == len(examples)


@pytest.mark.parametrize("corner", [(0, 1), (2, 3)])
def test_clicks_moved_to_a_corner_of_their_target_score_one(split, examples, evaluate, corner):
    def moved(action, target):
        if not action["action"].endswith("_click"):
            return action
        return {**action, "coordinate": [target["box"][side] for side in corner]}

    predictions = {e["id"]: list(map(moved, e["ground_truth"], e["targets"])) for e in examples}
    assert evaluate(split, predictions).json["accuracy"] == 1


def test_clicks_on_the_neighbouring_control_score_nothing(box, split, payment, examples, evaluate):
    trajectory, predictions = Trajectory.load(payment), {}
    ids = {e["step"]: e["id"] for e in examples if split / e["demonstration"] == payment}
    with box.episode(trajectory.task, trajectory.seed, tree=True) as episode:
        for number, step in enumerate(trajectory.steps):
            if (click := step.actions[0]).action == "left_click":
                controls = [
                    node.center
                    for node in episode.observation.tree.walk()
                    if node.role in ("button", "link") and node.key != step.targets[0].key
                ]
                nearest = min(controls, key=lambda point: math.dist(point, click.coordinate))
                predictions[ids[number]] = [{"action": "left_click", "coordinate": nearest}]
            episode.step(step.actions)
    found = evaluate(split, predictions).json
    assert len(predictions) >= 4 and found["accuracy"] == 0
    assert found["type_accuracy"] == len(predictions) / len(examples)


def test_missing_unparsable_and_extra_predictions_are_wrong(
    split, examples, evaluate, tmp_path, lines
):
    a, b, c, d, e, *rest = examples
    predictions = [
        {"id": a["id"], "actions": a["ground_truth"]},
        {"id": b["id"], "actions": b["ground_truth"] * 2},
        {"id": c["id"], "output": "I am not sure.<tool_call>{", "dialect": "qwen"},
        {"id": d["id"], "actions": [{"action": "left_click", "coordinate": [5, 1001]}]},
        {"id": e["id"], "output": "Half an emoji: \ud83d"},
    ]
    found = evaluate(split, predictions, "--details", tmp_path / "details.jsonl").json
    assert (found["accuracy"], found["first_action_accuracy"]) == (
        1 / len(examples),
        2 / len(examples),
    )
    assert (found["missing"], found["unparsable"], found["agent_errors"]) == (len(rest), 3, 0)
    details = lines(tmp_path / "details.jsonl")
    assert [line["score"] for line in details[:2]] == [1, 0] and "1001" in details[3]["error"]


def test_a_file_that_cannot_be_meant_for_the_split_is_refused(split, examples, evaluate):
    line = {"id": examples[0]["id"], "actions": []}
    assert "repeats" in evaluate(split, [line, line]).refusal
    assert "'other'" in evaluate(split, [line, {"id": "other"}]).refusal
    assert "line 2: id" in evaluate(split, [line, {"actions": []}]).refusal
    assert "klingon" in evaluate(split, [{**line, "dialect": "klingon"}]).refusal
    assert "test.jsonl" in evaluate(split / "demonstrations", [line]).refusal


def test_two_examples_on_one_line_are_refused_and_not_read_as_one(split, evaluate, tmp_path):
    first, second, *_ = (split / "test.jsonl").read_text().splitlines()
    (tmp_path / "test.jsonl").write_text(first + second)
    assert "line 1: Invalid JSON: trailing" in evaluate(tmp_path, []).refusal


@pytest.mark.slow
def test_live_a_tab_to_a_field_matches_a_click_on_it(box, cli, evaluate, lines, tmp_path):
    def click(key):
        return {"action": "left_click", "coordinate": episode.observation.tree.find(key).center}

    def key(*keys):
        return {"action": "key", "keys": keys}

    with box.episode("budget/pay-costliest-debt", seed=7, tree=True, source="scripted") as episode:
        episode.step(click("nav.debts"))
        rows = [row for row in episode.observation.tree.find("debts").children if row.key]
        rates = {row.key: float(row.find(f"{row.key}:apr").name.rstrip("%")) for row in rows}
        another = click(f"{min(rates, key=rates.get)}.pay")
        episode.step(click(f"{max(rates, key=rates.get)}.pay"))
        episode.step(key("shift", "tab"))
        episode.step(click("payment.amount"))
        episode.step({"action": "screenshot"})
        amount = episode.observation.instruction.partition("$")[2].split()[0]
        episode.step({"action": "type", "text": amount})
        episode.step(click("payment.submit"))
        episode.step(click("payment.confirm"))
        episode.step({"action": "terminate", "status": "success"})
        episode.save(tmp_path / "demo")
    assert cli("split", tmp_path / "demo", "--out", tmp_path / "split").code == 0
    ids = [line["id"] for line in lines(tmp_path / "split/test.jsonl")]
    predictions = {
        ids[2]: [key("tab")],  # Another field.
        ids[3]: [key("tab")],
        ids[4]: [key("shift")],  # Nothing happens either way, which is no match.
        ids[5]: [{"action": "type", "text": f"1{amount}"}],
        ids[6]: [key("enter")],
        ids[7]: [key("esc")],
    }
    assert evaluate(tmp_path / "split", {ids[1]: [another]}, "--live").json["accuracy"] == 0
    assert evaluate(tmp_path / "split", predictions).json["accuracy"] == 0
    found = evaluate(tmp_path / "split", predictions, "--live", "--details", tmp_path / "d").json
    assert {line["id"] for line in lines(tmp_path / "d") if line["score"]} == {ids[3], ids[6]}
    assert found["live"] == {"same effect": 2, "other effect": 4, "no world": 0}


@pytest.mark.slow
def test_an_answer_is_judged_by_the_task_whether_live_or_not(split, examples, evaluate):
    [example] = [e for e in examples if e["ground_truth"][0]["action"] == "answer"]
    figure = float(example["ground_truth"][0]["text"].split()[0].replace(",", ""))
    for error, right in ((1.002, 1), (1.02, 0)):  # The brief allows half a percent.
        answer = {example["id"]: [{"action": "answer", "text": f"{figure * error:.3f} million"}]}
        assert evaluate(split, answer).json["accuracy"] == right / len(examples)
        assert evaluate(split, answer, "--live").json["accuracy"] == right / len(examples)
