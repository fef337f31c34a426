"""The log of which grades the studio has shown to whom.

A grade's checks state the right answer, and even a bare "failed" rules one out. So whoever has been
shown one can no longer record a pass on that task and seed.
"""

from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ....trajectories import Trajectory
from ....trajectories.trajectory import is_among
from .visitors import Visitor

Job = tuple[str, int]
"""A task's id and a seed."""


class GradeLog:
    """A file for each name and each browser, which outlasts the recordings and the server."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def shown_to(self, visitor: Visitor) -> set[Job]:
        return {job for path in self._files(visitor) for job in _read(path)}

    def note(self, visitor: Visitor, trajectories: Iterable[Trajectory]) -> None:
        """Notes that their grades are shown. One's own pass tells one nothing new."""
        jobs = {
            (shown.task, shown.seed or 0)
            for shown in trajectories
            if shown.task and shown.report
            if not (shown.report.success and is_among(visitor.name, shown.operator))
        }
        self.note_jobs(visitor, jobs)

    def note_jobs(self, visitor: Visitor, jobs: set[Job]) -> None:
        for path in self._files(visitor):
            if new := jobs - _read(path):
                with suppress(OSError):  # Where nothing can be written, nothing can be recorded.
                    self._folder.mkdir(parents=True, exist_ok=True)
                    with path.open("ab") as log:
                        log.write("".join(f"\n{task} {seed}" for task, seed in new).encode())

    def _files(self, visitor: Visitor) -> list[Path]:
        keys = {"name": visitor.name.casefold(), "browser": visitor.browser}
        return [
            self._folder / f"{kind}-{sha256(key.encode(errors='replace')).hexdigest()[:16]}"
            for kind, key in keys.items()
            if key
        ]


def _read(path: Path) -> set[Job]:
    lines = path.read_text("utf-8", "replace").splitlines() if path.exists() else []
    fields = (line.rpartition(" ") for line in lines)
    return {(task, int(seed)) for task, _, seed in fields if seed.isdecimal()}
