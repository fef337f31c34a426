from PIL import Image
from tellerbox.trajectories import Trajectory


def test_fine_tuning_data_has_only_successes_on_training_seeds(
    cli, payment, edited, lines, tmp_path
):
    def for_training(trajectory):
        trajectory["seed"] = 1000
        trajectory["steps"][0].update(narration="Said afterwards.", narrated_later=True)

    edited(payment, "demos/test")
    good = edited(payment, "demos/train", for_training)
    edited(good, "demos/failed", lambda t: t["report"].update(success=False))
    command = "export", tmp_path / "demos", "--format", "messages", "--out", tmp_path / "out"
    assert cli(*command, "--include-test", "--include-failed", "--json").json["trajectories"] == 3
    assert cli(*command).code == 0
    [line] = lines(tmp_path / "out/messages.jsonl")
    turns = [message for message in line["messages"] if message["role"] == "assistant"]
    assert (line["seed"], line["source"], line["messages"][-1]) == (1000, "scripted", turns[-1])
    assert len(turns) == len(Trajectory.load(good).steps)
    assert turns[0]["content"][0]["text"].startswith("Action: Said afterwards.\n<tool_call>")
    image = line["messages"][1]["content"][-1]["image_url"]["url"]
    assert (tmp_path / "out" / image).read_bytes() == (good / "frames/0000.png").read_bytes()
    assert len(list(tmp_path.glob("out/**/trajectory.json"))) == 1
    assert "--include-test" in cli("export", payment, "--out", tmp_path / "other").refusal


def test_a_gif_has_each_frame_with_its_click_ringed(cli, payment, tmp_path):
    [file] = cli("export", payment, "--format", "gif", "--out", tmp_path, "--json").json["files"]
    steps = Trajectory.load(payment).steps
    x, y = steps[0].actions[0].coordinate
    with Image.open(file) as gif:
        assert gif.n_frames == len(steps) + 1
        red, green, _ = gif.convert("RGB").getpixel((x * 1280 // 1000 + 12, y * 800 // 1000))
    assert red > 230 and green < 80
