"""The exports that a trainer loads: `sft`, `grounding` and `messages`."""

import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from ...actions.writing import check_text_dialect
from ...agents.models.history import Json
from ...sandbox.extras import needs_extra
from ...trajectories import Trajectory
from ...trajectories.next_action.examples import DEMONSTRATIONS
from ...trajectories.next_action.split import copy_trajectory
from ...trajectories.progress import Progress
from . import rows
from .card import CARD, card, is_card
from .selection import Exported, select_trajectories, unfit_for_training

Format = Literal["sft", "grounding", "messages"]
MESSAGES, SHARDS = "messages.jsonl", "train-*.parquet"
_DRAFT = ".export-"


def export_training_data(
    paths: Sequence[Path],
    out: Path,
    progress: Progress,
    *,
    format: Format,
    dialect: str,
    screenshots: int | None,
    test: bool,
    failed: bool,
) -> Exported:
    """Writes a folder that `datasets` opens. An earlier export there stays until this is whole."""
    check_text_dialect(dialect)
    if dialect.endswith(":tools"):
        raise ValueError("Only episodes on a screen are exported, so no dialect of tools fits.")
    write = _write_messages if format == "messages" else _parquet_writer(format)
    unfit = partial(unfit_for_training, test=test, failed=failed)
    exported, chosen = select_trajectories(paths, unfit)
    if any(folder.resolve().is_relative_to(out.resolve()) for folder in chosen.values()):
        raise ValueError(f"{out} holds some of the trajectories. Choose another --out.")
    earlier = _earlier_export(out, format)

    def trajectories() -> Iterator[tuple[str, Trajectory]]:
        for done, (name, folder) in enumerate(chosen.items(), 1):
            yield name, (trajectory := Trajectory.load(folder))
            exported.by_source[trajectory.source] += 1
            if trajectory.origin and trajectory.origin.credit not in exported.credits:
                exported.credits.append(trajectory.origin.credit)
            progress(done, len(chosen))

    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=_DRAFT, dir=out) as scratch:
        draft = Path(scratch)
        write(rows.Rows(exported, dialect, screenshots), trajectories(), draft)
        if not exported.rows:
            raise ValueError(f"There is nothing to export: no step makes a row of {format}.")
        pattern = MESSAGES if format == "messages" else SHARDS
        exported.files = [out / path.name for path in sorted(draft.glob(pattern))]
        for path in earlier:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        text = card(format, pattern, exported, dialect, screenshots)
        (draft / CARD).write_text(text, encoding="utf-8")
        for path in draft.iterdir():
            path.replace(out / path.name)
    return exported


def _earlier_export(out: Path, format: Format) -> list[Path]:
    """Returns what a new export replaces in `out`, or raises if it would harm anything else."""
    drafts, ours = list(out.glob(f"{_DRAFT}*")), is_card(out / CARD, format)
    if format == "messages":
        earlier = [*out.glob(MESSAGES), *out.glob(DEMONSTRATIONS), *[out / CARD] * ours]
        # Without our card, `datasets` would guess at the folder's files.
        others = ((out / CARD).exists() and not ours) or not _holds_only_messages(out)
    else:
        earlier = [*out.glob(SHARDS), out / CARD] if ours else []
        others = not ours and any(path not in drafts for path in out.glob("*"))
    if others:
        raise ValueError(f"{out} holds other files than a {format} export's. Choose another --out.")
    return earlier + drafts


def _holds_only_messages(out: Path) -> bool:
    """Whether the two things in `out` that a `messages` export would replace are an export's."""
    if not (out / MESSAGES).is_file():
        return not (out / DEMONSTRATIONS).exists()
    with (out / MESSAGES).open("rb") as file:
        is_ours = b'"messages": [' in (line := file.readline()) and b'"success": ' in line
    copies = {path.parent for path in (out / DEMONSTRATIONS).rglob("trajectory.json")}
    files = (path for path in (out / DEMONSTRATIONS).rglob("*") if path.is_file())
    return is_ours and all(copies.intersection(path.parents) for path in files)


_Trajectories = Iterator[tuple[str, Trajectory]]


def _write_messages(making: rows.Rows, trajectories: _Trajectories, folder: Path) -> None:
    with (folder / MESSAGES).open("w", encoding="utf-8", newline="\n") as file:
        for name, trajectory in trajectories:
            images = f"{DEMONSTRATIONS}/{name}"
            copy_trajectory(trajectory, folder / images)
            for row in making.messages(name, Trajectory.load(folder / images), images):
                file.write(f"{json.dumps(row)}\n")
                making.exported.rows += 1


def _parquet_writer(format: Format) -> Callable[[rows.Rows, _Trajectories, Path], None]:
    with needs_extra(f"--format {format}", "data", "pyarrow"):
        from .parquet import write_shards

    def write(making: rows.Rows, trajectories: _Trajectories, folder: Path) -> None:
        rows_of = making.sft if format == "sft" else making.grounding
        made: Iterator[Json] = (row for named in trajectories for row in rows_of(*named))
        making.exported.rows = write_shards(made, rows.COLUMNS[format], folder)

    return write
