import json
from collections import Counter
from typing import get_args

import pytest
from tellerbox.actions.prompt import computer_use_tool
from tellerbox.agents.habits import Habit
from tellerbox.engines.versions import ENGINE_VERSION
from tellerbox.rollouts.next_action.public_split import Manifest
from tellerbox.tasks.registry import select
from tellerbox.trajectories import Trajectory
from tellerbox.trajectories.next_action.split import Split, write_examples


def test_the_manifest_has_every_template_at_its_version_on_test_seeds():
    manifest = Manifest.load()
    built_in = [t for t in select() if t.write.__module__.startswith("tellerbox.")]
    listed = {id: entry.version for id, entry in manifest.tasks.items()}
    assert listed == {template.id: template.version for template in built_in}
    assert manifest.engine_version == ENGINE_VERSION
    assert all(0 <= seed < 1000 for entry in manifest.tasks.values() for seed in entry.seeds)
    assert {h for entry in manifest.tasks.values() for h in entry.habits} == set(get_args(Habit))


@pytest.mark.slow
def test_the_public_split_has_every_kind_of_action_but_the_screenshot(render, lines):
    with_habits = [id for id, entry in Manifest.load().tasks.items() if entry.habits]
    split = render(
        *with_habits,
        "budget/save-the-gift",
        "office/ask-for-my-share",
        "budget/count-*",
        "budget/reconcile-*",
    )
    kinds = {a["action"] for line in lines(split / "test.jsonl") for a in line["ground_truth"]}
    assert kinds ^ {"screenshot"} == set(
        computer_use_tool()["function"]["parameters"]["properties"]["action"]["enum"]
    )


def test_an_example_holds_all_before_its_step_and_nothing_after(split, examples):
    assert len({example["id"] for example in examples}) == len(examples)
    for example in examples:
        folder, messages = example["demonstration"], example["messages"]
        trajectory = Trajectory.load(split / folder)
        *before, step = trajectory.steps[: example["step"] + 1]
        assert example["source"] == "scripted"
        assert example["ground_truth"] == step.model_dump(mode="json")["actions"]
        assert messages[0]["role"] == "system" and '"computer_use"' in messages[0]["content"]
        assert messages[-1]["role"] == "user"
        parts = [part for m in messages if m["role"] == "user" for part in m["content"]]
        images = [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]
        assert images == [f"{folder}/{s.screenshot}" for s in (*before, step)]
        assert (split / images[-1]).is_file()
        said = [trajectory.instruction, *(s.message for s in before if s.message)]
        assert [part["text"] for part in parts if part["type"] == "text"] == said
        turns = [m for m in messages if m["role"] == "assistant"]
        assert [turn["content"] for turn in turns] == [s.narration or "" for s in before]
        calls = [call for turn in turns for call in turn["tool_calls"]]
        assert [json.loads(call["function"]["arguments"]) for call in calls] == [
            a.model_dump(mode="json", exclude_none=True) for s in before for a in s.actions
        ]
        results = [m["tool_call_id"] for m in messages if m["role"] == "tool"]
        assert results == [call["id"] for call in calls]
    assert any(len(example["ground_truth"]) > 1 for example in examples)
    assert any(example["ground_truth"][0]["action"] == "ask_user" for example in examples)


def test_only_successes_on_test_seeds_are_taken_and_later_narration_is_kept_out(
    cli, payment, edited, tmp_path, lines
):
    def narrate(trajectory):
        trajectory["source"] = "model"
        trajectory["steps"][0].update(narration="Next I will pay.", narrated_later=True)

    edited(payment, "demos/good", narrate)
    edited(payment, "demos/train", lambda t: t.update(seed=1000))
    edited(payment, "demos/failed", lambda t: t["report"].update(success=False))
    edited(payment, "demos/cut-short", lambda t: t.update(report=None))
    for _ in range(2):  # The second time, it replaces the first.
        made = cli("split", tmp_path / "demos", "--out", tmp_path / "split", "--json").json
    assert made["left_out"] == {"on training seeds": 1, "not successful": 2}
    steps = len(Trajectory.load(payment).steps)
    assert Counter(e["source"] for e in lines(tmp_path / "split/test.jsonl")) == {"model": steps}
    assert "Next I will pay" not in (tmp_path / "split/test.jsonl").read_text()
    assert (
        "1 on training seeds"
        in cli("split", tmp_path / "demos/train", "--out", tmp_path / "x").refusal
    )


def test_a_step_that_recurs_is_thinned_evenly(payment, edited, tmp_path, lines):
    names = [edited(payment, f"demonstrations/{number}").name for number in range(6)]
    write_examples(tmp_path, names, Split(most_alike=2))
    steps = len(Trajectory.load(payment).steps)
    kept = Counter(example["demonstration"] for example in lines(tmp_path / "test.jsonl"))
    assert kept == {"demonstrations/2": steps, "demonstrations/5": steps}


def typing(key, text, role="textbox"):
    target = {"key": key, "role": role, "name": "", "box": [0, 0, 9, 9]}
    return {"actions": [{"action": "type", "text": text}], "targets": [target]}


WAIT = {"actions": [{"action": "wait"}], "targets": [None]}
LABELS = [
    (WAIT, None),
    ({"actions": [{"action": "screenshot"}], "targets": [None]}, "idle"),
    (typing("reader.find", "revenue of\n"), "search phrase"),
    (typing("mail.search", "Rosa Pell owe\n"), "search phrase"),
    (typing("payees:pane", "/Harbor\n", "group"), "search phrase"),
    (typing("compose.body", "I accept."), "free wording"),
    (typing("memo.target", "63.13\t95\tIt is cheap."), "free wording"),
    (typing("sheet.editor", "=SUM(B2:B9)\n"), "formula"),
    (typing("sheet.editor", "300.00\n"), None),
    (typing("memo.target", "63.13\t"), None),
    ({**typing("payment.amount", "575.00"), "seen": ["a fact"]}, None),
    (WAIT, "idle"),
]


def test_steps_that_nobody_could_predict_are_only_history(cli, payment, edited, tmp_path, lines):
    def rewrite(trajectory):
        idle = {**trajectory["steps"][0], "seen": [], "commands": []}
        trajectory["steps"] = [{**idle, **step} for step, _ in LABELS] + [idle]

    split = "split", edited(payment, "demos", rewrite), "--out", tmp_path / "split", "--json"
    assert cli(*split).json["examples"] == len(LABELS) + 1
    assert cli(*split, "--predictable").json["unpredictable"] == Counter(w for _, w in LABELS if w)
    *examples, last = lines(tmp_path / "split/test.jsonl")
    assert [e["step"] for e in examples] == [n for n, (_, why) in enumerate(LABELS) if not why]
    assert sum(message["role"] == "assistant" for message in last["messages"]) == len(LABELS)


def test_the_public_split_leaves_out_its_search_phrases(render, lines):
    split = render("budget/recategorize-purchase")
    about = json.loads((split / "split.json").read_text())
    assert (about["public_version"], about["unpredictable"]) == (3, {"search phrase": 1})
    targets = [t for line in lines(split / "test.jsonl") for t in line["targets"] if t]
    assert targets and "filter.search" not in {target["key"] for target in targets}


def test_a_split_never_replaces_other_files_or_its_own_sources(cli, split, payment, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "other files" in cli("split", payment, "--out", tmp_path).refusal
    assert "holds some of" in cli("split", payment, "--out", split).refusal
    assert (tmp_path / "notes.txt").read_text() == "mine" and (split / "test.jsonl").exists()


def test_what_another_demonstration_did_from_the_same_state_is_right(split, examples, evaluate):
    first, second, *_ = (e for e in examples if e["task"] == "budget/pay-costliest-debt")
    # Only the demonstration with the habit used the middle button, and only on the first screen.
    middle = [{**first["ground_truth"][0], "action": "middle_click"}]
    assert evaluate(split, {first["id"]: middle}).json["accuracy"] == 1 / len(examples)
    assert evaluate(split, {second["id"]: middle}).json["accuracy"] == 0


def test_a_split_that_was_stored_before_it_had_a_rule_is_scored_by_element(
    split, examples, evaluate, tmp_path
):
    (old := tmp_path / "old").mkdir()
    (old / "test.jsonl").write_bytes((split / "test.jsonl").read_bytes())
    about = {"format": 1, "tellerbox_version": "0.1.0", "public_version": 1, "most_alike": 10}
    (old / "split.json").write_text(json.dumps(about))
    found = evaluate(old, {example["id"]: example["ground_truth"] for example in examples}).json
    assert (found["rule"], found["accuracy"], found["within"]) == ("element", 1, None)
