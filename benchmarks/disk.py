"""The disk that a server holds for a step and for a fork, and that a saved run takes.

python benchmarks/disk.py
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from serving import TELLERBOX, server
from tellerbox.sandbox import Sandbox
from tellerbox.tasks.registry import select
from tellerbox.trajectories import Trajectory
from tellerbox.trajectories.collection import trajectory_folders
from tellerbox.trajectories.compression import compress

TASK, SEED = "budget/pay-costliest-debt", 1000
FORKS = 2


def used(folder: Path) -> int:
    """Returns the bytes of the blocks under a folder. A file with several links counts once."""
    files = (path.lstat() for path in folder.rglob("*"))
    return 512 * sum({file.st_ino: file.st_blocks for file in files}.values())


def on_a_server(steps: int) -> None:
    """Scrolls a register a little at each step, so that no frame is like another."""
    with server() as (url, folder, _), Sandbox(url=url) as box:
        with box.episode(TASK, SEED, tree=True) as scout:
            link = scout.observation.tree.find("accounts.checking").center
            opening = {"action": "left_click", "coordinate": link}
            pane = scout.step(opening).observation.tree.find("register:pane")
        amount = pane.overflow.down // steps
        scroll = {"action": "scroll", "coordinate": pane.center, "direction": "down"}
        episode = box.episode(TASK, SEED, max_steps=steps + 1)
        before = used(folder)
        actions = [opening, *[scroll | {"amount": amount}] * (steps - 1)]
        frames = [episode.step(action).observation.screenshot for action in actions]
        held, captured = used(folder) - before, sum(map(len, frames))
        print(
            f"A step: {held / steps / 1000:.0f} kB, or {held / captured:.2f} frames' worth."
            f" {len(set(frames))} of the {steps} frames differ."
        )
        episode.forks(FORKS)
        print(f"A fork at step {steps}: {(used(folder) - before - held) / FORKS / 1e6:.2f} MB")


def in_a_run(every: int) -> None:
    """Runs the oracle with PNG frames, and compresses a copy as `tellerbox run` would have."""
    tasks = [template.id for template in select()[::every]]
    with tempfile.TemporaryDirectory() as scratch:
        png, webp = Path(scratch, "png"), Path(scratch, "webp")
        command = [TELLERBOX, "run", *tasks, f"--seeds={SEED}", "--frames=png", f"--out={png}"]
        own = {"TELLERBOX_DATABASE_URL": f"sqlite:///{scratch}/benchmark.db"}
        subprocess.run(command, env=os.environ | own, check=True, capture_output=True)
        shutil.copytree(png, webp)
        began = time.process_time()
        for folder in trajectory_folders([webp]):
            compress(folder)
        seconds = time.process_time() - began
        pairs = zip(trajectory_folders([png]), trajectory_folders([webp]), strict=True)
        steps = sum(steps_with_equal_pixels(*map(Trajectory.load, pair)) for pair in pairs)
        print(f"{len(tasks)} episodes, of {steps} steps in all, have the same pixels in both.")
        for folder in png, webp:
            print(f"A saved run, as {folder.name}: {used(folder) / steps / 1000:.0f} kB a step")
        print(f"Compressing: {seconds / steps * 1000:.0f} ms of CPU time a step")


def steps_with_equal_pixels(one: Trajectory, other: Trajectory) -> int:
    pairs = [(a.screenshot, b.screenshot) for a, b in zip(one.steps, other.steps, strict=True)]
    for ours, theirs in [*pairs, (one.final_screenshot, other.final_screenshot)]:
        if one.image(ours).tobytes() != other.image(theirs).tobytes():
            raise RuntimeError(f"{other.folder / theirs} differs from its capture.")
    return len(pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--only", choices=["server", "run"])
    parser.add_argument("--steps", type=int, default=300, help="before the server's fork")
    parser.add_argument("--every", type=int, default=12, help="the run has each n-th template")
    asked = parser.parse_args()
    if asked.only != "run":
        on_a_server(asked.steps)
    if asked.only != "server":
        in_a_run(asked.every)


if __name__ == "__main__":
    main()
