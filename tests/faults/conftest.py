import json
import time
from contextlib import suppress

import psutil
import pytest

# Ctrl-C is ignored in a background job, and its children would inherit that.
MAIN = """
import os, signal, sys
os.setsid()
sys.path.remove("")
signal.signal(signal.SIGINT, signal.default_int_handler)
from tellerbox.cli.main import main
main()
"""
AGENT = """
import os, time, uuid
from pathlib import Path
from words import GIVE_UP

WATCH = Path(os.environ["WATCH"])


class Held:
    # Takes a step. While the gate is shut, all but the first few episodes then stand still.
    looked = False

    def act(self, observation):
        if not self.looked:
            self.looked, self.mark = True, WATCH / f"began-{os.getpid()}-{uuid.uuid4().hex}"
            self.mark.write_text(__file__)
            if observation.tools:
                return {"action": "wait", "time": 60}
            return {"action": "left_click", "coordinate": [60, 290]}
        try:
            next(WATCH.glob("pass-*")).unlink()
        except (StopIteration, FileNotFoundError):
            self.mark.with_name(self.mark.name.replace("began", "held")).touch()
            while (WATCH / "gate").exists():
                time.sleep(0.05)
        return GIVE_UP
"""
TASKS = """
from tellerbox.tasks import Difficulty, Skill, Task, template


@template(Difficulty.EASY, skills={Skill.READ}, any_world=True)
def look_around(world, rng):
    return Task(brief=f"Look at {rng.integer(1, 10**6)} things.", expect=[])
"""


def _until(condition, what):
    deadline = time.monotonic() + 240
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.05)
    return found


def _alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Watch:
    """Sees and holds the episodes of `mine:Held`, in whichever process they are."""

    until = staticmethod(_until)

    def __init__(self, folder):
        self.folder = folder

    def shut(self, *, after):
        for path in self.folder.iterdir():
            path.unlink()
        for name in "gate", *(f"pass-{number}" for number in range(after)):
            (self.folder / name).touch()

    def open(self):
        (self.folder / "gate").unlink()

    def pids(self, kind):
        return [int(path.name.split("-")[1]) for path in self.folder.glob(f"{kind}-*")]

    def holding(self, count, run):
        """The process of each held episode, once there are so many."""

        def enough():
            assert run.poll() is None, run.communicate()
            return len(self.pids("held")) >= count

        _until(enough, f"{count} episodes in flight")
        return self.pids("held")

    def all_gone(self, processes):
        _until(lambda: not any(map(_alive, processes)), f"the end of {processes}")


@pytest.fixture
def watch(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(AGENT)
    (tmp_path / "words.py").write_text('GIVE_UP = {"action": "terminate", "status": "failure"}')
    (tmp_path / "own_tasks.py").write_text(TASKS)
    (tmp_path / "watch").mkdir()
    monkeypatch.setenv("WATCH", str(tmp_path / "watch"))
    return Watch(tmp_path / "watch")


@pytest.fixture
def launch(tmp_path, spawn):
    """Starts the command line as a shell would, in a process group of its own."""
    started = []

    def start(*arguments, **environment):
        started.append(process := spawn(MAIN, arguments, tmp_path, environment))
        return process

    yield start
    for process in started:
        with suppress(psutil.NoSuchProcess):
            process.kill()
        process.communicate()


@pytest.fixture
def contents(tmp_path):
    """Every byte of a run but its pages, which name its folder."""

    def read(name):
        folder = tmp_path / name
        assert json.loads((folder / "run.json").read_text())
        return {
            str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*")
            if path.is_file() and path.suffix != ".html" and path.name != ".lock"
        }

    return read
