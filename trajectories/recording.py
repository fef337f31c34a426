"""Writes a trajectory as it happens, so that memory stays flat and a crash loses no step."""

import re
import shutil
from pathlib import Path

from .files import writing_to
from .frame_files import FrameFiles
from .report import Report
from .trajectory import FRAMES, INDEX, PENDING, START, Step, Trajectory


def claim(folder: Path) -> None:
    """Make `folder` ready for a trajectory. It may hold an earlier one, but nothing else."""
    folder.mkdir(parents=True, exist_ok=True)
    ours = {INDEX, f"{INDEX}.new", PENDING, START, FRAMES}
    names = {path.name for path in folder.iterdir()}
    frames = list((folder / FRAMES).glob("*"))
    recognized = _is_our_index(folder / INDEX)
    if (
        names - ours
        or (names - {f"{INDEX}.new"} and not (recognized or {INDEX, START} <= names))
        or not all(re.fullmatch(r"\d{4,}\.(png|webp)", frame.name) for frame in frames)
    ):
        raise FileExistsError(f"{folder} holds other files than a trajectory's.")
    for name in names - {FRAMES, INDEX}:
        (folder / name).unlink()
    for frame in frames:
        frame.unlink()
    if INDEX in names and not recognized:  # It is ours, but too damaged to show it a second time.
        shutil.rmtree(folder / FRAMES, ignore_errors=True)
        (folder / INDEX).unlink()


def _is_our_index(path: Path) -> bool:
    """Returns whether a `trajectory.json` is ours, since other programs write one too."""
    return path.is_file() and b'"tellerbox_version"' in path.read_bytes()


class Recording:
    def __init__(self, folder: Path, header: Trajectory, start: bytes) -> None:
        self.folder, self.header = folder, header
        self.steps: list[Step] = []
        self._report: Report | None = None
        claim(folder)
        header.write(folder)
        with writing_to(folder / START):
            (folder / START).write_bytes(start)
        self._frames = FrameFiles(folder)
        self._pending = (folder / PENDING).open("wb", buffering=0)

    @property
    def frame(self) -> str | None:
        """The latest frame's path within the folder."""
        return self._frames.latest

    def frame_after(self, steps: int) -> bytes | None:
        """Returns the screen as so many steps left it; None in `tools` mode."""
        name = self.steps[steps].screenshot if steps < len(self.steps) else self.frame
        return (self.folder / name).read_bytes() if name else None

    def add_frame(self, png: bytes | None) -> None:
        if png:
            self._frames.add(png)

    def take_frames(self, other: "Recording") -> None:
        self._frames.take(other._frames, share=True)

    def add_step(self, step: Step) -> None:
        self.steps.append(step)
        line = f"{step.model_dump_json()}\n".encode()
        with writing_to(self.folder):
            while line:  # A disk that fills up takes a part, and refuses only the next write.
                line = line[self._pending.write(line) :]

    def finish(self, report: Report) -> None:
        self._report = report
        if self.steps and report.settlement:
            last = self.steps[-1]
            self.steps[-1] = last.model_copy(update={"reward": last.reward + report.settlement})
        self.close()

    def close(self) -> None:
        if not self._pending.closed:
            self._pending.close()
            self._whole().write(self.folder)
            (self.folder / PENDING).unlink()

    def save(self, folder: Path) -> None:
        """Write the episode so far to another folder."""
        if folder.resolve() != self.folder.resolve():
            claim(folder)
            self._whole().write(folder)
            shutil.copyfile(self.folder / START, folder / START)
            FrameFiles(folder).take(self._frames, share=False)

    def _whole(self) -> Trajectory:
        return self.header.model_copy(
            update={"steps": self.steps, "final_screenshot": self.frame, "report": self._report}
        )
