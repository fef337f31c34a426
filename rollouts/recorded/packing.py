"""Packs recordings to be contributed: each run again to check it, and with no frames."""

from collections import Counter
from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import Path
from typing import Literal, Self
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from pydantic import BaseModel, ValidationError

from ...sandbox import AsyncSandbox, SandboxError
from ...sandbox.browser.launch import NoBrowser
from ...sandbox.episode.local import LocalEpisode
from ...sandbox.episode.rerun import rerun
from ...sandbox.episode.spec import EpisodeSpec
from ...scorer.compatibility import RETARGET, Incompatible, rebuild, same_task, start_of
from ...trajectories import Trajectory
from ...trajectories.collection import identity, named, readable, trajectory_folders
from ...trajectories.files import write_whole
from ...trajectories.progress import Progress
from ...trajectories.trajectory import INDEX, START, VERSION, Source, is_among
from ..workers.in_process import work_through
from .scores import LeftOut

CONTENTS = "pack.json"
DRAFTS = ".drafts"
"""The folder in which the studio keeps the recordings that are in progress."""
_WORDS = {"narration", "narrated_later"}


class Packed(BaseModel, frozen=True):
    path: str
    """Its folder within the pack."""
    task: str | None
    seed: int | None
    operator: str | None
    source: Source
    steps: int

    @classmethod
    def of(cls, name: str, one: Trajectory) -> Self:
        fields = one.model_dump(include={"task", "seed", "operator", "source"})
        return cls(path=name, steps=len(one.steps), **fields)


class Contents(BaseModel):
    """What `pack.json` holds. It names no path on the packer's machine."""

    format: Literal[1] = 1
    tellerbox_version: str = VERSION
    recordings: list[Packed]


class Pack(Contents):
    left_out: list[LeftOut]
    """The recordings that are no demonstrations, such as those that failed."""
    refused: list[LeftOut]
    """The recordings that are damaged, or that claim a pass which running them does not give."""


async def pack(
    paths: Sequence[Path], out: Path, operator: str | None, workers: int, progress: Progress
) -> Pack:
    """Writes a zip file. The same recordings give the same bytes."""
    earlier = _earlier(out)
    damaged: dict[Path, str] = {}
    chosen, left_out = _choose(trajectory_folders(paths), operator, damaged)
    checked: dict[Path, tuple[Trajectory, bytes]] = {}
    done = 0

    async def check(folder: Path) -> None:
        nonlocal done
        try:
            checked[folder] = await _run_again(sandbox, Trajectory.load(folder))
        except NoBrowser:
            raise
        except (Incompatible, ValueError, SandboxError) as error:
            damaged[folder] = str(error)
        progress(done := done + 1, len(chosen))

    if chosen:
        _check_nothing_lost(out, earlier, map(Trajectory.load, chosen))  # Before the slow part.
        async with AsyncSandbox() as sandbox:
            await work_through(chosen, check, workers)
    refused = [LeftOut(path=str(folder), why=why) for folder, why in sorted(damaged.items())]
    if not checked:
        first = [*refused, *left_out][0]
        raise ValueError(f"There is no recording to pack. The first, {first.path}: {first.why}")
    kept = [checked[folder] for folder in chosen if folder in checked]
    kept.sort(key=lambda one: (one[0].task or "", one[0].seed or 0))
    _check_nothing_lost(out, earlier, (trajectory for trajectory, _ in kept))
    contents = _write(out, kept)
    return Pack(**dict(contents), left_out=left_out, refused=refused)


def _earlier(out: Path) -> list[Packed]:
    """Returns the recordings in the pack that `out` already is, if it exists."""
    if not out.exists():
        return []
    try:
        with ZipFile(out) as archive:
            return Contents.model_validate_json(archive.read(CONTENTS)).recordings
    except (BadZipFile, KeyError, IsADirectoryError, ValidationError):
        raise ValueError(f"{out} is not an earlier pack. Choose another --out.") from None


def _check_nothing_lost(out: Path, earlier: Sequence[Packed], now: Iterable[Trajectory]) -> None:
    """An earlier pack may be the only copy of what it holds."""
    held = Counter(one.model_copy(update={"path": ""}) for one in earlier)
    if lost := held - Counter(Packed.of("", one) for one in now):
        first = next(iter(lost))
        raise ValueError(
            f"{out} holds recordings that this pack would lack, such as {first.task} on seed"
            f" {first.seed}. Choose another --out."
        )


def _choose(
    folders: Sequence[Path], operator: str | None, damaged: dict[Path, str]
) -> tuple[list[Path], list[LeftOut]]:
    chosen, left_out = dict[bytes, Path](), list[LeftOut]()
    for found in readable(folders, damaged):
        key = identity(found)
        why = _unfit(found, operator) or (key in chosen and "It is a copy of another.")
        if why:
            left_out.append(LeftOut(path=str(found.folder), why=why))
        else:
            chosen[key] = found.folder
    return list(chosen.values()), left_out


def _unfit(found: Trajectory, operator: str | None) -> str | None:
    if found.folder.parent.parent.name == DRAFTS:  # A save that a kill cut short.
        return "It has not been saved."
    if operator and not is_among(operator, found.operator):
        return f"It is not by {operator}."
    if not found.has_world:
        return "It was recorded in other software."
    if found.task is None or found.seed is None:
        return "It is free-form, and so cannot be checked."
    if found.stored_world:
        return "It is set on an imported world, which may be private."
    if found.mode != "gui":
        return "It is in tools mode."
    if found.grade_seen:
        return "Its operator had been shown its grade."
    if not found.report:
        return "It never finished."
    return None if found.report.success else "It did not pass its task."


async def _run_again(sandbox: AsyncSandbox, recorded: Trajectory) -> tuple[Trajectory, bytes]:
    """Returns what its actions give on its task, with its words and credit, and the start state.

    Nothing else is taken on trust: the facts seen, the user's replies and the grade are new.
    """
    start = start_of(recorded)
    spec = EpisodeSpec.recorded(recorded, same_task(recorded, start.world))
    if rebuild(recorded, start.world).world.digest() != start.digest:
        raise Incompatible(f"Its start is not the world that its seed gives today. {RETARGET}")
    async with await LocalEpisode.open(sandbox.services, spec) as episode:
        async for again in rerun(recorded.steps, episode.repeat):
            if again.difference:
                raise Incompatible(f"Run again, step {again.number} differs. {again.difference}")
            if episode.last_step.commands != recorded.steps[again.number].commands:
                raise Incompatible(f"Run again, step {again.number} sends other commands.")
        report = await episode.finish()
        header, steps = episode.recording.header, episode.recording.steps
    if not report.success:
        raise Incompatible("Its report says that it passed, but run again, it fails.")
    steps = [
        new.model_copy(update={"screenshot": None, **old.model_dump(include=_WORDS)})
        for new, old in zip(steps, recorded.steps, strict=True)
    ]
    kept = recorded.model_dump(include={"operator", "max_steps", "derived"})
    return header.model_copy(update={"steps": steps, "report": report, **kept}), spec.start.packed


def _write(out: Path, checked: Sequence[tuple[Trajectory, bytes]]) -> Contents:
    contents, content = Contents(recordings=[]), BytesIO()
    with ZipFile(content, "w") as archive:

        def add(name: str, data: str | bytes) -> None:
            entry = ZipInfo(name)  # It has a fixed date.
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, ZIP_DEFLATED)

        for (name, one), (_, start) in zip(named(one for one, _ in checked), checked, strict=True):
            add(f"{name}/{INDEX}", one.model_dump_json(indent=1))
            add(f"{name}/{START}", start)
            contents.recordings.append(Packed.of(name, one))
        add(CONTENTS, contents.model_dump_json(indent=1))
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, content.getvalue())
    return contents
