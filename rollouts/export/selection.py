"""The choice of the trajectories that go into an export."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import BaseModel

from ...tasks.held_out import HELD_OUT
from ...trajectories import Trajectory
from ...trajectories.collection import choose, flaw, is_held_out, succeeded, trajectory_folders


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
    chosen, left_out = choose(trajectory_folders(paths), unfit, "There is nothing to export")
    return Exported(trajectories=len(chosen), left_out=left_out), chosen
