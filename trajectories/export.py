"""Writes trajectories out as fine-tuning conversations, or as animations."""

import json
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import BaseModel

from .animation import write_gif
from .collection import choose, flaw, is_held_out, succeeded, trajectory_folders
from .conversation import Conversation
from .next_action.examples import DEMONSTRATIONS
from .next_action.split import copy_trajectory
from .progress import Progress
from .trajectory import Trajectory

MESSAGES = "messages.jsonl"


class Exported(BaseModel):
    trajectories: int = 0
    by_source: Counter[str] = Counter()
    left_out: Counter[str] = Counter()
    files: list[Path] = []


def export_messages(
    paths: Sequence[Path], out: Path, progress: Progress, *, test: bool, failed: bool
) -> Exported:
    """Writes one conversation a line. Test data and failures go in only if asked for."""

    def unfit(trajectory: Trajectory) -> str | None:
        if is_held_out(trajectory) and not test:
            return "held out for testing (see --include-test)"
        if not (failed or succeeded(trajectory)):
            return "not successful (see --include-failed)"
        return flaw(trajectory)

    exported, chosen = _choose(paths, unfit)
    if any(folder.resolve().is_relative_to(out.resolve()) for folder in chosen.values()):
        raise ValueError(f"{out} holds some of the trajectories. Choose another --out.")
    out.mkdir(parents=True, exist_ok=True)
    if (out / DEMONSTRATIONS).exists():
        if not (out / MESSAGES).exists():
            raise ValueError(f"{out / DEMONSTRATIONS} is not an export's. Choose another --out.")
        shutil.rmtree(out / DEMONSTRATIONS)
    with (out / MESSAGES).open("w", encoding="utf-8", newline="\n") as file:
        for done, (name, folder) in enumerate(chosen.items(), 1):
            images = f"{DEMONSTRATIONS}/{name}"
            copy_trajectory(Trajectory.load(folder), out / images)
            trajectory = Trajectory.load(out / images)
            exported.by_source[trajectory.source] += 1
            line = {
                "id": name,
                **trajectory.model_dump(include={"task", "seed", "source", "derived", "origin"}),
                "success": succeeded(trajectory),
                "messages": Conversation(trajectory, images, hindsight=True).whole(),
            }
            file.write(f"{json.dumps(line)}\n")
            progress(done, len(chosen))
    exported.files = [out / MESSAGES]
    return exported


def export_gifs(paths: Sequence[Path], out: Path, progress: Progress) -> Exported:
    exported, chosen = _choose(paths, flaw)
    out.mkdir(parents=True, exist_ok=True)
    for name, folder in chosen.items():
        exported.files.append(path := out / f"{name.replace('/', '.')}.gif")
        write_gif(trajectory := Trajectory.load(folder), path)
        exported.by_source[trajectory.source] += 1
        progress(len(exported.files), len(chosen))
    return exported


def _choose(
    paths: Sequence[Path], unfit: Callable[[Trajectory], str | None]
) -> tuple[Exported, dict[str, Path]]:
    chosen, left_out = choose(trajectory_folders(paths), unfit, "There is nothing to export")
    return Exported(trajectories=len(chosen), left_out=left_out), chosen
