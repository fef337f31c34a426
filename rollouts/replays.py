"""Replays every trajectory under some paths."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from ..sandbox import AsyncSandbox
from ..sandbox.replay import replay
from ..trajectories import Trajectory, TrajectoryError
from ..trajectories.trajectory import INDEX
from .pool import work_through
from .run import Progress


class Diverged(BaseModel):
    path: str
    step: int
    why: str


class Replays(BaseModel):
    trajectories: int
    matched: int
    diverged: list[Diverged]


def trajectory_folders(paths: Sequence[Path]) -> list[Path]:
    folders: dict[Path, Path] = {}
    for path in paths:
        found = [path] if path.name == INDEX and path.is_file() else sorted(path.rglob(INDEX))
        if not found:
            raise TrajectoryError(f"There is no {INDEX} in or under {path}.")
        folders |= {index.resolve(): index.parent for index in found}
    return list(folders.values())


async def replay_all(paths: Sequence[Path], workers: int, progress: Progress) -> Replays:
    folders = trajectory_folders(paths)
    for folder in folders:  # An unreadable one is reported now, and not an hour in.
        Trajectory.load(folder)
    replays = Replays(trajectories=len(folders), matched=0, diverged=[])
    async with AsyncSandbox() as sandbox:

        async def do(folder: Path) -> None:
            if found := await replay(sandbox, Trajectory.load(folder)):
                replays.diverged.append(Diverged(path=str(folder), step=found.step, why=found.why))
            else:
                replays.matched += 1
            progress(replays.matched + len(replays.diverged), len(folders))

        progress(0, len(folders))
        await work_through(folders, do, workers)
    replays.diverged.sort(key=lambda diverged: diverged.path)
    return replays
