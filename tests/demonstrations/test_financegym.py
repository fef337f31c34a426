"""Files in FinanceGym's layout. The rows are made up here: they are no human's work."""

import base64
import json
from io import BytesIO

import pyarrow
import pyarrow.parquet
import pytest
from PIL import Image

TOOLS = [
    {"type": "function", "function": {"name": "computer_use", "parameters": {"type": "object"}}}
]
CLICK = [{"action": "left_click", "coordinate": [500, 300]}]
SCROLL = [{"action": "mouse_move", "coordinate": [9, 9]}, {"action": "scroll", "pixels": -6}]
COLORS = "red", "green", "blue"
PLACEHOLDER = {"type": "image"}


def picture(color, kind="PNG"):
    Image.new("RGB", (64, 40), color).save(content := BytesIO(), kind)
    return content.getvalue()


def text(words):
    return {"type": "text", "text": words}


def call(action):
    return f"<tool_call>{json.dumps({'name': 'computer_use', 'arguments': action})}</tool_call>"


def row(truth=CLICK, pointers=(PLACEHOLDER,) * 3, **fields):
    first, *later = pointers
    messages = [
        {"role": "system", "content": [text("The grid is 0-999.")]},
        {"role": "user", "content": [text("Post the invoice."), first]},
    ]
    for pointer in later:
        earlier = call({"action": "mouse_move", "coordinate": [500, 300]})
        messages += [
            {"role": "assistant", "content": [text(earlier)]},
            {"role": "user", "content": [pointer]},
        ]
    return {
        "ground_truth": json.dumps(truth),
        "tools": json.dumps(TOOLS),
        "images": [{"bytes": picture(color), "path": f"shots/{color}.png"} for color in COLORS],
        "messages": messages,
        **fields,
    }


@pytest.fixture
def imported(cli, tmp_path):
    def run(*rows, options=()):
        table = pyarrow.Table.from_pylist(list(rows))
        pyarrow.parquet.write_table(table, tmp_path / "test.parquet")
        path, out = tmp_path / "test.parquet", tmp_path / "split"
        return cli("import", "financegym", path, "--out", out, "--json", *options)

    return run


def shown(split, example):
    """The colors of an example's images, in the order that its messages show them."""
    parts = [p for m in example["messages"] if isinstance(m["content"], list) for p in m["content"]]
    stored = [(split / p["image_url"]["url"]).read_bytes() for p in parts if "image_url" in p]
    return tuple({picture(color): color for color in COLORS}[content] for content in stored)


def test_a_file_that_datasets_wrote_is_imported_predicted_and_scored(
    cli, evaluate, lines, model_server, tmp_path, monkeypatch
):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    import datasets

    images = [Image.open(BytesIO(picture(color))) for color in COLORS]
    rows = [row(truth, images=images) for truth in (CLICK, SCROLL, CLICK, CLICK)]
    datasets.Dataset.from_list(rows).to_parquet(tmp_path / "hub/data/test-00000.parquet")
    made = cli("import", "financegym", tmp_path / "hub", "--out", split := tmp_path / "s", "--json")
    assert (made.json["examples"], made.json["by_action"]) == (4, {"left_click": 3, "scroll": 1})
    assert len(list((split / "images").iterdir())) == 3
    ids = [example["id"] for example in lines(split / "test.jsonl")]
    assert ids == [f"data/test-00000#{number}" for number in range(4)]

    def scored(*steps):
        replies = ["\n".join(map(call, step)) for step in steps]
        return evaluate(
            split, [{"id": i, "output": r} for i, r in zip(ids, replies, strict=True)]
        ).json

    truth = scored(CLICK, SCROLL, CLICK, CLICK)
    assert (truth["rule"], truth["accuracy"], set(truth["within"].values())) == ("distance", 1, {1})
    far = scored(*[[{"action": "left_click", "coordinate": [900, 900]}]] * 4)
    assert (far["accuracy"], set(far["within"].values())) == (0, {0})
    near = scored(
        [{"action": "left_click", "coordinate": [515, 320]}],  # 25 away.
        [{"action": "scroll", "pixels": 6}],
        [{"action": "left_click", "coordinate": [500, 326]}],
        [{"action": "left_click"}],  # Where the last step left the pointer.
    )
    assert (near["accuracy"], near["first_action_accuracy"]) == (0.5, 0.5)
    assert near["within"] == {"10": 0.25, "25": 0.5, "50": 0.75, "100": 0.75}

    url, requests = model_server
    command = "predict", split, "--agent", "openai:m", "--base-url", url, "--workers", 1
    assert cli(*command, "--out", tmp_path / "mine.jsonl").code == 0
    assert requests[0]["tools"] == TOOLS
    data = [f"data:image/png;base64,{base64.b64encode(picture(c)).decode()}" for c in COLORS]
    sent = row(pointers=[{"type": "image_url", "image_url": {"url": url}} for url in data])
    assert requests[0]["messages"] == sent["messages"]
    found = cli("evaluate", split, tmp_path / "mine.jsonl", "--json").json
    assert (found["missing"], found["unparsable"], found["type_accuracy"]) == (0, 0, 0.75)


def data_url(color):
    url = f"data:image/png;base64,{base64.b64encode(picture(color)).decode()}"
    return {"type": "image_url", "image_url": {"url": url, "detail": "high"}}


BACKWARDS = COLORS[::-1]
POINTERS = [
    ([PLACEHOLDER] * 3, COLORS),
    ([{"type": "image", "image": "", "text": ""}] * 3, COLORS),
    ([{"type": "image_url", "image_url": {"url": "<image>"}}] * 3, COLORS),
    ([text("Now: <image>")] * 3, COLORS),
    ([{"type": "image", "index": n} for n in (2, 1, 0)], BACKWARDS),
    ([{"type": "image", "image_index": n} for n in (2, 1, 0)], BACKWARDS),
    ([{"type": "image", "image": str(n)} for n in (2, 1, 0)], BACKWARDS),
    ([{"type": "image", "image": f"shots/{color}.png"} for color in BACKWARDS], BACKWARDS),
    ([{"type": "image_url", "image_url": f"C:\\x\\{color}.png"} for color in BACKWARDS], BACKWARDS),
    ([data_url(color) for color in BACKWARDS], BACKWARDS),
    ([{"type": "image", "image": {"bytes": picture(color)}} for color in BACKWARDS], BACKWARDS),
]


@pytest.mark.parametrize(("pointers", "colors"), POINTERS)
def test_each_usual_way_of_pointing_gives_the_right_image(
    imported, lines, tmp_path, pointers, colors
):
    assert imported(row(pointers=pointers)).code == 0
    [example] = lines(tmp_path / "split/test.jsonl")
    assert shown(tmp_path / "split", example) == colors
    assert "<image>" not in json.dumps(example)


REFUSED = [
    (row(pointers=[{"type": "image", "image": "https://x.example/a.png"}] * 3), "x.example/a.png"),
    (row(pointers=[{"type": "image", "image": "https://x.example/red.png"}] * 3), "x.example/red"),
    (row(pointers=[{"type": "image", "file_id": "f1"}] * 3), "by 'file_id'"),
    (row(pointers=[{"type": "screenshot_ref"}] * 3), "type 'screenshot_ref'"),
    (row(pointers=[PLACEHOLDER] * 4), "4 image placeholders, and it has 3"),
    (row(pointers=[text("No pointer.")]), "no message points at any of its 3"),
    (row(pointers=[{"type": "image", "index": n} for n in (1, 2, 3)]), "image 3, and its 3 are"),
    (row(pointers=[{"type": "image", "index": n} for n in (0, 1)]), "at its image 2"),
    (row(pointers=[{"type": "image", "index": 0}, PLACEHOLDER, PLACEHOLDER]), "others do not"),
    (row(images=[{"bytes": picture("red")[:-20]}] * 3), "an image is damaged"),
    (row(images=["../private.png"] * 3), "is no file under"),
    (row(messages=[{"role": "gpt", "content": "Hi."}]), "'gpt'"),
    (row(tools="[{"), "row 0: tools"),
    (row([{"action": "zoom"}]), "no row that can be scored"),
    ({"messages": "[]"}, "no column 'ground_truth'"),
]


@pytest.mark.parametrize(("bad", "reason"), REFUSED)
def test_any_other_is_refused_by_name_and_costs_nothing(imported, tmp_path, bad, reason):
    (tmp_path.parent / "private.png").write_bytes(picture("red"))
    imported(row())
    before = {path: path.read_bytes() for path in (tmp_path / "split").rglob("*.*")}
    assert reason in imported(bad).refusal
    assert {path: path.read_bytes() for path in (tmp_path / "split").rglob("*.*")} == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["split", "test.parquet"]


def test_a_row_that_ends_on_its_answer_or_has_an_unknown_one_is_counted(imported, lines, tmp_path):
    leaking = row()
    leaking["messages"].append({"role": "assistant", "content": [text(call(CLICK[0]))]})
    made = imported(leaking, row([{"action": "zoom"}]), row()).json
    [(why, count)] = made["left_out"].items()
    assert (made["replies_removed"], "'zoom'" in why, count) == (1, True, 1)
    first, last = lines(tmp_path / "split/test.jsonl")
    assert (last["id"], first["messages"]) == ("test#2", last["messages"])


def test_tool_calls_and_images_by_path_reach_a_class_and_a_model(
    cli, imported, model_server, tmp_path, monkeypatch
):
    (tmp_path / "shot.jpg").write_bytes(picture("blue", "JPEG"))
    calls = [{"function": {"name": "computer_use", "arguments": CLICK[0]}}]
    messages = [
        {"role": "user", "content": "Post the invoice.<image>"},
        {"role": "assistant", "content": None, "tool_calls": calls},
        {"role": "tool", "content": "<image>"},
    ]
    assert imported(row(messages=json.dumps(messages), images=["shot.jpg"] * 2)).code == 0
    (tmp_path / "own_tools_agent.py").write_text(
        "class Echo:\n"
        "    def act(self, o):\n"
        "        seen = o.instruction, o.screenshot[1:4], o.functions[0]['function']['name']\n"
        "        return {'action': 'type', 'text': repr(seen)}\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    cli("predict", tmp_path / "split", "--agent", "own_tools_agent:Echo", "--out", tmp_path / "a")
    [typed] = json.loads((tmp_path / "a").read_text())["actions"]
    assert typed["text"] == repr(("Post the invoice.", b"PNG", "computer_use"))
    url, requests = model_server
    command = "predict", tmp_path / "split", "--agent", "openai:m", "--base-url", url
    cli(*command, "--screenshots", 1, "--out", tmp_path / "b")
    _, assistant, tool = requests[0]["messages"]
    [sent] = assistant["tool_calls"]
    assert (json.loads(sent["function"]["arguments"]), sent["id"]) == (
        CLICK[0],
        tool["tool_call_id"],
    )
    assert json.dumps(requests[0]).count("data:image/jpeg;base64,") == 1
    cli(*command, "--dialect", "uitars", "--out", tmp_path / "c")
    assert "tools" not in requests[1] and "[500, 300]" in json.dumps(requests[1]["messages"][1])


def test_other_files_are_neither_read_as_parquet_nor_replaced(cli, imported, tmp_path):
    (tmp_path / "lfs.parquet").write_text("version https://git-lfs.github.com/spec/v1\n")
    assert "Git LFS" in cli("import", "financegym", tmp_path, "--out", tmp_path / "x").refusal
    (tmp_path / "split").mkdir()
    (tmp_path / "split/test.jsonl").write_text("mine")
    assert "other things than an earlier import" in imported(row()).refusal
