import json
import re
from pathlib import Path

import pytest
from PIL import Image
from tellerbox.trajectories import Trajectory

DATA = Path(__file__).parents[3] / "shared/data"
real = pytest.mark.skipif(not (DATA / "agentnetbench").is_dir(), reason="needs AgentNet's samples")

# Task, step, prediction, and the total that AgentNetBench's own eval.py (1d70f20) gave it.
PUBLISHED = [
    ("df0f", 2, "click(x=0.54, y=0.28)", 1.0),
    ("df0f", 2, "click(x=0.555, y=0.269)", 0.2037),
    ("df0f", 2, "click(x=0.56, y=0.3)", 0.026),
    ("df0f", 2, "doubleClick(x=0.528, y=0.269)", 0.0),
    ("df0f", 2, "click(x=0.528, y=0.269); write('more')", 1.0),
    ("df0f", 1, "write('George Orwel')", 1.0),
    ("df0f", 1, "write('george')", 0.5769),
    ("df0f", 1, "write('george orwell'); press(keys=['enter'])", 1.0),
    ("df0f", 3, "moveTo(x=0.2, y=0.5); scroll(9)", 1.0),
    ("df0f", 3, "moveTo(x=0.2, y=0.1); scroll(-3)", 0.5),
    ("df0f", 3, "scroll(-3)", 0.0),
    ("df0f", 6, "terminate(status='failure')", 0.0),
    ("5473", 0, "moveTo(x=0.328, y=0.47); dragTo(x=0.9, y=0.9)", 0.5),
    ("5473", 0, "moveTo(x=0.35, y=0.47); dragTo(x=0.54, y=0.61)", 0.6947),
    ("5473", 1, "hotkey(keys=['c', 'ctrl'])", 1.0),
    ("5473", 1, "hotkey(keys=['ctrl', 'v'])", 0.0),
    ("7f27", 0, "click(x=0.5, y=0.1)", 1.0),
    ("7f27", 0, "click(x=0.5, y=0.9)", 0.0),
    ("7f27", 1, "write('spotify')", 1.0),
]


@pytest.fixture(scope="module")
def human(cli, tmp_path_factory):
    out = tmp_path_factory.mktemp("agentnet")
    done = cli("import", "agentnet", DATA / "agentnetbench", "--out", out / "demos", "--json").json
    assert (done["trajectories"], done["steps"], done["unreadable_steps"]) == (3, 28, 0)
    assert cli("split", out / "demos", "--out", out / "split", "--json").json["credits"] == [
        done["credit"]
    ]
    return out / "split"


@real
@pytest.mark.parametrize(("task", "step", "code", "total"), PUBLISHED)
def test_the_published_verdict_is_given(human, lines, evaluate, task, step, code, total):
    [id] = [e["id"] for e in lines(human / "test.jsonl") if task in e["id"] and e["step"] == step]
    output = "\n".join(f"pyautogui.{call}" for call in code.split("; "))
    prediction = {"id": id, "output": output, "dialect": "pyautogui"}
    found = evaluate(human, [prediction], "--rule", "agentnet").json
    assert found["unparsable"] == 0
    assert found["accuracy"] * 28 == pytest.approx(total, abs=1e-4)


@real
@pytest.mark.parametrize("rule", ["element", "agentnet"])
def test_human_steps_score_one_against_themselves(human, lines, evaluate, rule):
    examples = lines(human / "test.jsonl")
    found = evaluate(human, {e["id"]: e["ground_truth"] for e in examples}, "--rule", rule).json
    assert (found["accuracy"], list(found["by_source"])) == (1, ["human"])
    # Their narration was written afterwards.
    assert {m["content"] for e in examples for m in e["messages"] if m["role"] == "assistant"} == {
        ""
    }


@real
def test_the_raw_sample_comes_in_without_its_screenshots(cli, tmp_path):
    done = cli("import", "agentnet", DATA / "agentnet-raw", "--out", tmp_path, "--json").json
    assert (done["steps"], done["missing_screenshots"], done["unreadable_steps"]) == (15, 15, 0)
    drag = Trajectory.load(tmp_path / "task_example_0").steps[3].actions
    assert [(a.start_coordinate, a.coordinate) for a in drag] == [((455, 268), (411, 277))]


@pytest.fixture
def task(tmp_path):
    def label(kind, x, *boxes):
        regions = [{"rel_bbox": box} for box in boxes]
        return {
            "type": kind,
            "params": {"position": {"x": x, "y": 0.5}},
            "metadata": {"bboxes": regions},
        }

    (tmp_path / "in/images").mkdir(parents=True)
    Image.new("RGB", (400, 300), "teal").save(tmp_path / "in/images/a.jpg")
    first = {
        "image": "a.jpg",
        "ground_truth_actions": [label("click", 0.15, [0.1, 0.4, 0.1, 0.2], [0.3, 0.4, 0.1, 0.2])],
        "alternative_options": [[label("rightClick", 0.8)]],
    }
    steps = [first, {"image": "a.jpg", "ground_truth_actions": [label("pinch", 0.5)]}]

    def write(**fields):
        whole = {"task_id": "../one", "user_task_description": "Tidy up.", "steps": steps, **fields}
        (tmp_path / "in/one.json").write_text(json.dumps(whole), encoding="utf-8-sig")
        return tmp_path / "in"

    return write


def test_an_import_is_viewed_split_and_evaluated_but_not_run(cli, task, evaluate, lines, tmp_path):
    demos, split = tmp_path / "demos", tmp_path / "split"
    assert cli("import", "agentnet", task(), "--out", demos, "--json").json["unreadable_steps"] == 1
    assert cli("view", demos, "--out", tmp_path / "pages").code == 0
    assert cli("export", demos, "--format", "gif", "--out", tmp_path / "gifs").code == 0
    assert cli("split", demos, "--out", split).code == 0
    [example] = lines(split / "test.jsonl")
    assert (example["source"], example["screen"]) == ("human", [400, 300])
    for action, x, score in [
        ("left_click", 199, 1), ("left_click", 350, 1), ("right_click", 803, 1),
        ("left_click", 250, 0),
    ]:  # fmt: skip
        guess = {example["id"]: [{"action": action, "coordinate": [x, 500]}]}
        found = evaluate(split, guess, "--live").json
        assert (found["accuracy"], found["live"]["no world"]) == (score, 1 - score)
    done = cli("replay", demos)
    assert done.code == 1 and "no world" in done.out


def test_a_step_marked_wrong_or_redundant_is_only_history(cli, task, lines, tmp_path):
    marks = [
        {"last_step_correct": False},
        {"last_step_redundant": True},
        {"last_step_correct": True},
    ]
    steps = [
        {"image": "a.jpg", "value": {"code": f"pyautogui.click(x=0.{n}, y=0.5)", **mark}}
        for n, mark in enumerate(marks, 1)
    ]
    demos, split, out = tmp_path / "demos", tmp_path / "split", tmp_path / "out"
    # A second task meets the same screen, and must not be given those steps as alternatives.
    other = task(steps=steps, task_id="two") / "one.json"
    other.rename(other.with_name("two.json"))
    done = cli("import", "agentnet", task(steps=steps), "--out", demos, "--json").json
    assert done["history_only_steps"] == 4
    assert cli("split", demos, "--out", split).code == 0
    examples = lines(split / "test.jsonl")
    assert [(e["step"], e["alternatives"]) for e in examples] == [(2, []), (2, [])]
    assert [m["role"] for m in examples[0]["messages"]].count("assistant") == 2
    assert cli("export", demos, "--include-test", "--out", out).code == 0
    messages = lines(out / "messages.jsonl")[0]["messages"]
    assert [m.get("weight") for m in messages if m["role"] == "assistant"] == [0, 0, 1]


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"steps": []}, "steps: List should have at least 1"),
        ({"steps": [{"image": "../one.json"}]}, "is outside"),
        ({"user_task_description": None}, "one.json is not an AgentNet task"),
    ],
)
def test_a_faulty_task_is_refused(cli, task, tmp_path, fields, complaint):
    refusal = cli("import", "agentnet", task(**fields), "--out", tmp_path / "demos").refusal
    assert re.search(complaint, refusal)
    assert not list(tmp_path.glob("demos/*/trajectory.json"))
