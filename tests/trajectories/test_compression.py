"""Frames as lossless WebP, made from a trajectory that version 0.1.0 wrote."""

import json
import shutil
from pathlib import Path

import pytest
from PIL import Image
from tellerbox.trajectories import Trajectory, TrajectoryError
from tellerbox.trajectories.compression import compress
from tellerbox.trajectories.recording import claim

ORIGINAL = Path(__file__).parents[1] / "released/run/budget/pay-costliest-debt/7"


def screens(trajectory):
    paths = [*(step.screenshot for step in trajectory.steps), trajectory.final_screenshot]
    return [trajectory.image(path).tobytes() for path in paths]


def size(folder):
    return sum(path.stat().st_size for path in (folder / "frames").iterdir())


@pytest.fixture(scope="module")
def original():
    return Trajectory.load(ORIGINAL)


@pytest.fixture(scope="module")
def compressed(tmp_path_factory):
    compress(folder := shutil.copytree(ORIGINAL, tmp_path_factory.mktemp("webp") / "7"))
    return Trajectory.load(folder)


def test_each_screen_is_kept_once_with_every_pixel_in_a_third_of_the_room(original, compressed):
    assert screens(compressed) == screens(original)
    names = sorted(path.name for path in (compressed.folder / "frames").iterdir())
    assert names == [f"000{number}.webp" for number in range(6)]
    assert compressed.final_screenshot == compressed.steps[-1].screenshot
    assert size(compressed.folder) < size(ORIGINAL) / 3


def test_nothing_changes_but_the_format_and_the_paths(original, compressed):
    paths = {"format": True, "final_screenshot": True, "steps": {"__all__": {"screenshot"}}}
    assert compressed.model_dump(exclude=paths) == original.model_dump(exclude=paths)
    assert (original.format, compressed.format) == (1, 2)


def test_a_full_disk_leaves_the_trajectory_whole_and_its_folder_usable(
    original, tmp_path, monkeypatch
):
    def refuse(*_):
        raise OSError(28, "No space left on device")

    folder = shutil.copytree(ORIGINAL, tmp_path / "7")
    monkeypatch.setattr(Trajectory, "write", refuse)
    with pytest.raises(OSError, match="No space"):
        compress(folder)
    assert screens(Trajectory.load(folder)) == screens(original)
    claim(folder)
    assert list((folder / "frames").iterdir()) == []


def test_a_damaged_frame_is_named(compressed, tmp_path):
    folder = shutil.copytree(compressed.folder, tmp_path / "7")
    frame = folder / "frames/0001.webp"
    frame.write_bytes(frame.read_bytes()[:500])
    with pytest.raises(TrajectoryError, match=r"0001\.webp is not a WebP image"):
        Trajectory.load(folder).image("frames/0001.webp")


def test_the_viewer_draws_each_frame(compressed, tellerbox, page):
    page.goto(tellerbox("view", compressed.folder, "--out", "pages").stdout.strip())
    widths = """images => Promise.all(images.map(async (image) => {
        image.loading = "eager";
        return await image.decode(), image.naturalWidth;
    }))"""
    assert set(page.locator("img").evaluate_all(widths)) == {1024}


def test_an_export_has_png_frames_again(original, compressed, tellerbox, tmp_path):
    assert tellerbox("export", compressed.folder, "--include-test", "--out", "out").returncode == 0
    messages = json.loads((tmp_path / "out/messages.jsonl").read_text())["messages"]
    urls = [m["content"][-1]["image_url"]["url"] for m in messages if m["role"] == "user"]
    images = [Image.open(tmp_path / "out" / url, formats=["PNG"]).tobytes() for url in urls]
    assert images == screens(original)[:-1]
    assert all(url.endswith(".png") for url in urls)


def test_a_split_knows_a_screen_in_either_format(compressed, tellerbox, tmp_path):
    other = Trajectory.load(shutil.copytree(ORIGINAL, tmp_path / "other"))
    other.steps[0].actions[0] = other.steps[0].actions[0].model_copy(update={"coordinate": (1, 1)})
    other.write(other.folder)
    assert tellerbox("split", compressed.folder, "other", "--out", "split").returncode == 0
    examples = map(json.loads, (tmp_path / "split/test.jsonl").read_text().splitlines())
    assert [len(example["alternatives"]) for example in examples] == [1, 0, 0, 0, 0, 0] * 2
