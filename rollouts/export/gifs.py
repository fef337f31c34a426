"""The `gif` export: an animation of each trajectory."""

from collections.abc import Sequence
from pathlib import Path

from ...trajectories import Trajectory
from ...trajectories.animation import write_gif
from ...trajectories.collection import flaw
from ...trajectories.progress import Progress
from .selection import Exported, select_trajectories


def export_gifs(paths: Sequence[Path], out: Path, progress: Progress) -> Exported:
    exported, chosen = select_trajectories(paths, flaw)
    out.mkdir(parents=True, exist_ok=True)
    for name, folder in chosen.items():
        exported.files.append(path := out / f"{name.replace('/', '.')}.gif")
        write_gif(trajectory := Trajectory.load(folder), path)
        exported.by_source[trajectory.source] += 1
        progress(len(exported.files), len(chosen))
    return exported
