import json
import signal

import pytest
from tellerbox.trajectories import Trajectory

HEADER = {
    "format", "tellerbox_version", "task", "task_version", "seed", "mode", "instruction", "source",
    "parent", "viewport", "skin", "browser", "steps", "final_screenshot", "report",
}  # fmt: skip
STEP = {
    "screenshot", "narration", "output", "actions", "error", "targets", "message", "url",
    "commands", "seen", "reward", "world",
}  # fmt: skip
KILLED = """
import os, signal, sys
from tellerbox.sandbox import Sandbox

episode = Sandbox().episode("budget/pay-costliest-debt", mode="tools", record_to=sys.argv[1])
for name in ("list_debts", "close_month"):
    episode.step({"action": "tool", "name": name})
os.kill(os.getpid(), signal.SIGKILL)
"""


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_folder_has_the_documented_files_and_fields(box, store, tmp_path):
    with box.episode("budget/pay-costliest-debt", seed=7) as episode:
        start, frames = store.world(episode.id).digest(), [episode.observation.screenshot]
        for step in ({"action": "key", "keys": "Tab"}, {"action": "wait"}, "nonsense"):
            frames.append(episode.step(step, narration="Why not?").observation.screenshot)
        end, report = store.world(episode.id).digest(), episode.finish()
    episode.save(tmp_path)

    assert {p.name for p in tmp_path.iterdir()} == {"trajectory.json", "frames", "start.json.gz"}
    written = json.loads((tmp_path / "trajectory.json").read_text())
    assert written.keys() >= HEADER
    assert all(step.keys() >= STEP for step in written["steps"])
    assert (written["format"], written["seed"], written["viewport"]) == (1, 7, [1280, 800])

    loaded = Trajectory.load(tmp_path)
    pressed, waited, rejected = loaded.steps
    paths = [*(step.screenshot for step in loaded.steps), loaded.final_screenshot]
    assert [loaded.read(path) for path in paths] == frames
    assert (pressed.actions[0].keys, pressed.narration) == (["tab"], "Why not?")
    assert [call.name for call in waited.commands] == ["wait"]
    assert (rejected.output, rejected.actions, bool(rejected.error)) == ("nonsense", [], True)
    assert (loaded.start().digest, pressed.world, waited.world) == (start, start, end)
    assert loaded.report == report


def test_a_killed_process_leaves_its_steps_readable(python, tmp_path):
    killed = python(KILLED, tmp_path)
    assert killed.returncode == -signal.SIGKILL
    with (tmp_path / "steps.jsonl").open("a") as lines:
        lines.write('{"screenshot": nu')
    loaded = Trajectory.load(tmp_path)
    assert [step.actions[0].name for step in loaded.steps] == ["list_debts", "close_month"]
    assert loaded.report is None


def test_saving_again_replaces_the_earlier_trajectory(episode, folder):
    (folder / "frames/0042.png").write_bytes(b"an earlier frame")
    episode.step({"action": "screenshot"})
    assert len(Trajectory.load(episode.save(folder)).steps) == 2
    assert list((folder / "frames").iterdir()) == []


@pytest.mark.parametrize(
    "name", ["notes.txt", "frames/0000.png", "steps.jsonl", "start.json.gz", "trajectory.json"]
)
def test_saving_never_overwrites_another_programs_files(episode, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text('{"mine": true}')
    before = contents(tmp_path)
    with pytest.raises(FileExistsError, match="other files"):
        episode.save(tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["notes.txt", "frames/annotated.png"])
def test_saving_never_deletes_what_was_added_to_a_trajectory(episode, folder, name):
    (folder / name).write_text("mine")
    before = contents(folder)
    with pytest.raises(FileExistsError, match="other files"):
        episode.save(folder)
    assert contents(folder) == before
