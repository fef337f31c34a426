import base64
import io
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import datasets
import pyarrow.parquet
import pytest
from PIL import Image
from tellerbox.actions import parse
from tellerbox.actions.writing import TEXT_DIALECTS, written
from tellerbox.cli.main import app
from tellerbox.rollouts.export.descriptions import description_of
from tellerbox.tasks.held_out import HELD_OUT
from tellerbox.trajectories.trajectory import Target


def cli(*arguments):
    """Runs a command in this process, and returns its JSON. Bad input raises."""
    out = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    # In a thread, since pytest-playwright may already run an event loop in this one.
    with redirect_stdout(out), redirect_stderr(io.StringIO()), ThreadPoolExecutor() as pool:
        pool.submit(app, [*map(str, arguments), "--json"], standalone_mode=False).result()
    return json.loads(out.buffer.getvalue())


@pytest.fixture
def export(tmp_path):
    def run(source, format, *options):
        done = cli("export", source, "--format", format, "--out", tmp_path / format, *options)
        if format == "messages":
            return done, list(map(json.loads, Path(done["files"][0]).read_text().splitlines()))
        return done, pyarrow.parquet.read_table(done["files"]).to_pylist()

    return run


@pytest.fixture
def edited(payment, tmp_path):
    def copy(name, edit):
        index = shutil.copytree(payment.folder, tmp_path / "demos" / name) / "trajectory.json"
        edit(fields := json.loads(index.read_text()))
        index.write_text(json.dumps(fields))
        return index.parent

    return copy


def plain(messages, images=(), folder=None):
    """Each message as its role and its parts, which are text or an image's bytes."""
    images = iter(images)

    def read(part):
        if part["type"] == "image_url":
            url = part["image_url"]["url"]
            return (folder / url).read_bytes() if folder else base64.b64decode(url.split(",")[1])
        return part["text"] if part["type"] == "text" else next(images)["bytes"]

    return [
        (one["role"], [said] if isinstance(said := one["content"], str) else list(map(read, said)))
        for one in messages
    ]


def as_pixels(messages):
    def read(part):
        return part if isinstance(part, str) else Image.open(io.BytesIO(part)).convert("RGB")

    return [(role, list(map(read, parts))) for role, parts in messages]


def play(model, trajectory, dialect, replies, out, *options):
    model.scripts["m"] = replies
    agent = "--agent", "openai:m", "--base-url", model.url, "--dialect", dialect, *options
    run = cli("run", trajectory.task, "--seeds", trajectory.seed, "--out", out, *agent)
    assert run["successes"] == 1
    return [plain(request["messages"]) for request in model.requests], agent


@pytest.mark.parametrize("dialect", TEXT_DIALECTS)
def test_a_row_is_the_request_that_run_sends_and_then_its_reply(
    dialect, dialogue, export, model, tmp_path
):
    steps, window = dialogue.steps, ("--screenshots", 2)
    replies = [written(step.actions, step.narration, dialect) for step in steps]
    sent, _ = play(model, dialogue, dialect, replies, tmp_path / "run", *window)
    _, rows = export(dialogue.folder, "sft", "--dialect", dialect, *window)

    taught = [number for number, step in enumerate(steps) if not step.history_only]
    assert [row["step"] for row in rows] == taught and len(taught) < len(steps)
    assert any(step.message for step in steps)
    for row in rows:
        *request, (role, [reply]) = plain(row["messages"], row["images"])
        assert as_pixels(request) == as_pixels(sent[row["step"]])
        assert (role, parse(reply, dialect)) == ("assistant", steps[row["step"]].actions)

    _, lines = export(dialogue.folder, "messages", "--dialect", dialect, *window)
    for line, row in zip(lines, rows, strict=True):
        said = plain(line["messages"], folder=tmp_path / "messages")
        assert said == plain(row["messages"], row["images"])
        assert [one["weight"] for one in line["messages"][2::2]] == [0] * row["step"] + [1]


def test_a_models_own_run_is_exported_byte_for_byte(payment, export, model, tmp_path):
    first, second, *rest = (written(step.actions, step.narration) for step in payment.steps)
    arguments = payment.steps[1].actions[0].model_dump_json(exclude_none=True)
    function = {"name": "computer_use", "arguments": arguments}
    parsed = {
        "content": None,
        "tool_calls": [{"id": "c", "type": "function", "function": function}],
    }
    assert len(payment.steps[1].actions) == 1
    replies = ["Let me see.", f"<think>Hm.</think>\n{first}", parsed, *rest]
    sent, _ = play(model, payment, "qwen", replies, tmp_path / "run", "--frames", "png")

    done, rows = export(tmp_path / "run", "sft")
    assert done["steps_left_out"] == {"rejected": 1} and done["by_source"] == {"model": 1}
    exported = [plain(row["messages"], row["images"]) for row in rows]
    assert [messages[:-1] for messages in exported] == sent[1:]
    targets = [messages[-1][1][0] for messages in exported]
    assert [targets[0], *targets[2:]] == [replies[1], *rest]
    assert targets[1].startswith("Action: ") and parse(targets[1]) == parse(second)

    _, rows = export(tmp_path / "run", "sft", "--dialect", "uitars")
    assert "<tool_call>" not in json.dumps([row["messages"] for row in rows])
    assert len(rows) == len(payment.steps)


@pytest.mark.parametrize("dialect", ["qwen", "uitars"])
def test_predict_sends_the_same_messages(dialect, dialogue, export, model, tmp_path):
    folder = shutil.copytree(dialogue.folder, tmp_path / "test")
    dialogue.model_copy(update={"seed": 7}).write(folder)
    cli("split", folder, "--out", tmp_path / "split")
    model.scripts["m"] = ["No."]
    agent = "--agent", "openai:m", "--base-url", model.url, "--dialect", dialect
    cli("predict", tmp_path / "split", *agent, "--workers", 1, "--out", tmp_path / "predicted")
    _, rows = export(dialogue.folder, "sft", "--dialect", dialect)
    sent = [plain(request["messages"]) for request in model.requests]
    assert sent == [plain(row["messages"], row["images"])[:-1] for row in rows]


def test_an_answer_has_the_value_and_confidence_that_the_prompt_asks_for(dialogue):
    [answer] = dialogue.steps[-1].actions
    assert (answer.value, answer.confidence) == (answer.text, 1)


@pytest.mark.parametrize("format", ["sft", "grounding", "messages"])
def test_datasets_opens_an_export(format, demos, export, tmp_path):
    done, _ = export(demos, format)
    cache = str(tmp_path / "cache")
    rows = datasets.load_dataset(str(tmp_path / format), split="train", cache_dir=cache)
    assert (len(rows), set(rows["source"])) == (done["rows"], {"scripted"})
    last = rows[-1]
    if format == "sft":
        parts = [part["type"] for one in last["messages"] for part in one["content"]]
        assert [image.size for image in last["images"]] == [(1280, 800)] * parts.count("image")
    elif format == "grounding":
        assert last["image"].size == (last["width"], last["height"]) == (1280, 800)
    else:
        assert {one["weight"] for one in last["messages"]} == {None, 0, 1}


def test_grounding_has_the_box_of_each_described_click(payment, export):
    _, rows = export(payment.folder, "grounding")
    assert rows[0]["description"] == 'the "Debts" link'
    for row in rows:
        step, (left, top, right, bottom) = payment.steps[row["step"]], row["box"]
        assert not step.history_only and tuple(row["box"]) == step.targets[0].box
        assert left < row["point"][0] < right and top < row["point"][1] < bottom
        assert Image.open(io.BytesIO(row["image"]["bytes"])).tobytes() == (
            payment.image(step.screenshot).tobytes()
        )


@pytest.mark.parametrize(
    ("key", "role", "name", "description"),
    [
        ("debts.store-card.pay", "button", "Pay Store Card", 'the "Pay Store Card" button'),
        ("register.t801.edit", "button", "Edit", None),
        ("register.t8.edit", "button", "Edit t801", None),
        ("filter.item=4.02", "option", "4.02 Errors", 'the "4.02 Errors" option'),
        ("debts.visa:owed", "cell", "$5.00", None),
        ("grid.12:C", "cell", "", "cell C12"),
        (None, "button", "", None),
    ],
)
def test_a_description_fits_one_control_only(key, role, name, description):
    assert description_of(Target(key=key, role=role, name=name, box=(0, 0, 9, 9))) == description


@pytest.mark.parametrize("format", ["sft", "grounding", "messages"])
def test_test_data_and_failures_are_left_out(format, edited, export, tmp_path):
    edited("good", lambda t: t.update(steps=t["steps"][:2]))
    edited("test", lambda t: t.update(seed=999))
    edited("held", lambda t: t.update(task=min(HELD_OUT)))
    edited("failed", lambda t: t["report"].update(success=False))
    done, rows = export(tmp_path / "demos", format)
    assert (done["trajectories"], sorted(done["left_out"].values()), len(rows)) == (1, [1, 2], 1)


def test_a_copy_of_an_episode_is_exported_once(edited, export, tmp_path):
    edited("a-failed", lambda t: t["report"].update(success=False))
    edited("original", lambda t: None)
    edited("copy", lambda t: None)
    edited("reworded", lambda t: t["steps"][0].update(narration="In other words."))
    done, rows = export(tmp_path / "demos", "messages")
    assert (len(rows), done["left_out"]["the same as another"]) == (2, 1)


def test_a_step_that_a_dialect_cannot_say_is_not_taught(edited, export):
    drag = {"action": "left_click_drag", "start_coordinate": [1, 2], "coordinate": [8, 9]}
    folder = edited("a", lambda t: t["steps"][1].update(actions=[drag | {"path": [[5, 5]]}]))
    assert 1 in [row["step"] for row in export(folder, "sft")[1]]
    done, rows = export(folder, "sft", "--dialect", "glm")
    assert 1 not in [row["step"] for row in rows]
    assert done["steps_left_out"]["that glm has no words for"] == 1


def test_rows_are_written_as_they_come_and_an_earlier_exports_shards_go(
    payment, export, monkeypatch, tmp_path
):
    with monkeypatch.context() as patch:
        patch.setattr("tellerbox.rollouts.export.parquet.ROWS_IN_A_GROUP", 2)
        patch.setattr("tellerbox.rollouts.export.parquet.SHARD_BYTES", 1000)
        done, sharded = export(payment.folder, "sft")
    assert len(done["files"]) == (len(sharded) + 1) // 2 > 1
    assert export(payment.folder, "sft")[1] == sharded
    assert {path.name for path in (tmp_path / "sft").iterdir()} == {
        "README.md", "train-00000.parquet",
    }  # fmt: skip


@pytest.mark.parametrize("own", ["README.md", "messages.jsonl", "demonstrations/mine/notes.txt"])
def test_messages_replace_only_an_earlier_export(payment, export, tmp_path, own):
    assert export(payment.folder, "messages")[1] == export(payment.folder, "messages")[1]
    (mine := tmp_path / "messages" / own).parent.mkdir(exist_ok=True)
    mine.write_text("Mine.")
    with pytest.raises(ValueError, match="holds other files"):
        export(payment.folder, "messages")
    assert mine.read_text() == "Mine."


def test_bad_input_is_refused_and_loses_nothing(payment, edited, export, tmp_path):
    _, rows = export(payment.folder, "grounding")
    damaged = edited("damaged", lambda t: None)
    (damaged / payment.steps[1].screenshot).write_bytes(b"not an image")
    (tmp_path / "sft").mkdir()
    (tmp_path / "sft/README.md").write_text("Mine.")
    for arguments, complaint in [
        ((damaged, "grounding"), "is not a WebP image"),
        ((payment.folder, "sft"), "holds other files"),
        ((payment.folder, "sft", "--dialect", "anthropic"), "vendor's API"),
        ((payment.folder, "sft", "--dialect", "qwen:tools"), "on a screen"),
        ((payment.folder, "grounding", "--screenshots", 2), "for sft and messages"),
    ]:
        with pytest.raises(ValueError, match=complaint):
            export(*arguments)
    with pytest.raises(ValueError, match="holds other files"):
        cli("export", payment.folder, "--out", tmp_path / "grounding")
    assert (
        pyarrow.parquet.read_table(tmp_path / "grounding/train-00000.parquet").to_pylist() == rows
    )
    assert (tmp_path / "sft/README.md").read_text() == "Mine."
