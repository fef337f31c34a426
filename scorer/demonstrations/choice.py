"""The rule by which a trajectory's demonstration is chosen, for scores and for the viewer alike."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from pathlib import Path

from ...trajectories import Trajectory
from ...trajectories.collection import succeeded
from .path import Alignment, closest


class Demonstrations:
    """An index of the successful trajectories among those given. It holds only their folders."""

    def __init__(self, trajectories: Iterable[Trajectory]) -> None:
        self._folders = defaultdict[Hashable, dict[int | None, list[Path]]](dict)
        for shown in filter(succeeded, trajectories):
            self._folders[_kind(shown)].setdefault(shown.seed, []).append(shown.folder)

    def candidates(self, trajectory: Trajectory) -> list[Path]:
        """Returns those of its task, version and mode: on its own seed, or failing that, on any."""
        seeds = self._folders.get(_kind(trajectory), {})
        return seeds.get(trajectory.seed) or [one for some in seeds.values() for one in some]

    def closest(self, trajectory: Trajectory) -> tuple[Trajectory, Alignment] | None:
        return closest(trajectory, map(Trajectory.load, self.candidates(trajectory)))


def _kind(trajectory: Trajectory) -> Hashable:
    return trajectory.task or trajectory.instruction, trajectory.task_version, trajectory.mode
