"""Counts of what each operator has saved, taken from the recordings themselves."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ....trajectories import Trajectory, TrajectoryError
from ....trajectories.trajectory import AND, INDEX, is_among


class Count(NamedTuple):
    saved: int
    passed: int
    steps: int
    """The steps of those that passed."""


class _Saved(NamedTuple):
    modified: int
    operator: str
    passed: bool
    steps: int


class Counts:
    """Reads each recording once, and again only if its file changes."""

    def __init__(self) -> None:
        self._read: dict[Path, _Saved] = {}

    def of(self, name: str, folders: Iterable[Path]) -> Count:
        """Returns one operator's count, which includes the recordings that they share."""
        return _count(name, list(self._saved(folders)))

    def by_operator(self, folders: Iterable[Path]) -> dict[str, Count]:
        saved = list(self._saved(folders))
        names = {name for one in saved for name in one.operator.split(AND) if name}
        return {name: _count(name, saved) for name in sorted(names)}

    def _saved(self, folders: Iterable[Path]) -> Iterator[_Saved]:
        for folder in folders:
            with suppress(OSError, TrajectoryError):  # Deleted meanwhile, or damaged.
                modified, known = (folder / INDEX).stat().st_mtime_ns, self._read.get(folder)
                if not known or known.modified != modified:
                    found = Trajectory.load(folder)
                    passed = bool(found.report and found.report.success)
                    known = _Saved(modified, found.operator or "", passed, len(found.steps))
                    self._read[folder] = known
                yield known


def _count(name: str, saved: list[_Saved]) -> Count:
    own = [one for one in saved if is_among(name, one.operator)]
    passed = [one.steps for one in own if one.passed]
    return Count(len(own), len(passed), sum(passed))
