"""The choice of the trajectories that go into an export."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import BaseModel

from ...tasks.held_out import HELD_OUT
from ...trajectories import Trajectory
from ...trajectories.collection import (
    choose,
    flaw,
    identity,
    is_held_out,
    succeeded,
    trajectory_folders,
)


class Exported(BaseModel):
    trajectories: int = 0
    rows: int = 0
    by_source: Counter[str] = Counter()
    left_out: Counter[str] = Counter()
    """The number of trajectories left out, by reason."""
    steps_left_out: Counter[str] = Counter()
    """The number of their steps that are no target, by reason."""
    credits: list[str] = []
    files: list[Path] = []


def unfit_for_training(trajectory: Trajectory, *, test: bool, failed: bool) -> str | None:
    """Returns why an episode is left out of training data, or None if it is exported."""
    if (is_held_out(trajectory) or trajectory.task in HELD_OUT) and not test:
        return "held out for testing (see --include-test)"
    if not (failed or succeeded(trajectory)):
        return "not successful (see --include-failed)"
    return flaw(trajectory)


def select_trajectories(
    paths: Sequence[Path], unfit: Callable[[Trajectory], str | None]
) -> tuple[Exported, dict[str, Path]]:
    """Returns the counts so far, and the folder of each fit trajectory by its name."""
    taken = set[bytes]()

    def unfit_or_copy(trajectory: Trajectory) -> str | None:
        if why := unfit(trajectory):
            return why
        if (key := identity(trajectory)) in taken:
            return "the same as another"
        taken.add(key)
        return None

    folders = trajectory_folders(paths)
    chosen, left_out = choose(folders, unfit_or_copy, "There is nothing to export")
    return Exported(trajectories=len(chosen), left_out=left_out), chosen
