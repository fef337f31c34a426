"""Turns each row into an example, and writes the split only if every file can be read."""

import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from ....actions import Action, ActionError, parse
from ....actions.vocabulary import Point
from ...conversation import Message
from ...files import writing_to
from ...progress import Progress
from ...validation import first_fault
from ..examples import ABOUT, EXAMPLES, ImportedExample, image_parts
from ..split import Split
from .images import IMAGES, ImageFolder, Picture
from .messages import Turn, rewritten
from .parquet import count_rows, parquet_files, rows

DATASET = "FinanceGym"
CREDIT = (
    "FinanceGym, by embodied-analysis and the people whose work it records:"
    " huggingface.co/datasets/embodied-analysis/FinanceGym, Apache-2.0."
)
_UNREADABLE = "with a ground truth that cannot be read"
_MOST_REASONS = 20


def _decoded(value: object) -> object:
    return json.loads(value) if isinstance(value, str) else value


def _as_picture(value: object) -> object:
    return (
        {"bytes" if isinstance(value, bytes) else "path": value}
        if isinstance(value, bytes | str)
        else value
    )


class _Row(BaseModel):
    ground_truth: Any = None
    tools: Annotated[list[Message], BeforeValidator(_decoded)]
    images: list[Annotated[Picture, BeforeValidator(_as_picture)]] = []
    messages: Annotated[list[Turn], BeforeValidator(_decoded), Field(min_length=1)]


def import_financegym(path: Path, out: Path, images: Path | None, progress: Progress) -> Split:
    """Writes a split. `images` is the folder of any images that the rows give only by path."""
    files, root = parquet_files(path), path.parent if path.is_file() else path
    total = sum(map(count_rows, files))
    _check_replaceable(out)
    split = Split(dataset=DATASET, rule="distance", credits=[CREDIT])
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=f".{out.name}.", dir=out.parent) as scratch:
        draft, done = Path(scratch), 0
        folder = ImageFolder(draft, images or root)
        with writing_to(out), (draft / EXAMPLES).open("w", encoding="utf-8", newline="\n") as lines:
            for file in files:
                name = file.relative_to(root).with_suffix("").as_posix()
                for number, row in enumerate(rows(file)):
                    try:
                        lines.write(_line(f"{name}#{number}", row, folder, split))
                    except (ValueError, RecursionError) as error:
                        raise ValueError(f"{file}, row {number}: {_reason(error)}.") from None
                    progress(done := done + 1, total)
        if not split.examples:
            why = next(iter(split.left_out), "there are no rows")
            raise ValueError(f"{path} has no row that can be scored: {why}")
        (draft / ABOUT).write_text(split.model_dump_json(indent=1), encoding="utf-8")
        _replace(out, draft)
    return split


def _check_replaceable(out: Path) -> None:
    if out.exists() and (out.is_file() or (any(out.iterdir()) and not _is_an_import(out))):
        raise ValueError(f"{out} holds other things than an earlier import. Choose another --out.")


def _is_an_import(folder: Path) -> bool:
    with suppress(ValueError):
        return Split.beside(folder / EXAMPLES).dataset == DATASET
    return False


def _replace(out: Path, draft: Path) -> None:
    """Moves the split in, and leaves other files, such as predictions. Its examples come last."""
    out.mkdir(exist_ok=True)
    (out / EXAMPLES).unlink(missing_ok=True)
    (draft / ABOUT).replace(out / ABOUT)
    shutil.rmtree(out / IMAGES, ignore_errors=True)
    for name in (IMAGES, EXAMPLES):
        (draft / name).replace(out / name)


def _line(id: str, fields: dict[str, Any], folder: ImageFolder, split: Split) -> str:
    """Returns a row's line, and counts it. One whose ground truth is unreadable has none."""
    row = _Row.model_validate(fields)
    try:
        truth = _truth(row.ground_truth)
    except ActionError as error:
        why = f"{_UNREADABLE} ({str(error)[:200].rstrip('.')})"
        is_told = why in split.left_out or len(split.left_out) < _MOST_REASONS
        split.left_out[why if is_told else f"{_UNREADABLE} (for other reasons)"] += 1
        return ""
    messages = rewritten(row.messages, row.images, folder.add)
    # Some data sets end on the reply that is to be predicted, which would give it away.
    last = max((at for at, one in enumerate(messages) if one["role"] == "assistant"), default=0)
    if _actions(messages[last]) == truth and not image_parts(messages[last:]):
        split.replies_removed += 1
        del messages[last:]
    example = ImportedExample(
        id=id,
        source="human",
        ground_truth=truth,
        pointer=_pointer(messages),
        screen=folder.sizes[image_parts(messages)[-1]["image_url"]["url"]],
        step=sum(message["role"] == "assistant" for message in messages),
        messages=messages,
        tools=row.tools,
    )
    split.count(example)
    return f"{example.model_dump_json()}\n"


def _truth(given: object) -> list[Action]:
    try:
        actions = _decoded(given)
    except ValueError:
        raise ActionError("It is not JSON.") from None
    if not actions:
        raise ActionError("It is empty.")
    return parse(actions, "qwen")


def _actions(message: Message) -> list[Action]:
    """Returns the actions of an earlier step, or none if they are not in Qwen's form."""
    with suppress(ActionError):
        if message["role"] == "assistant":
            return parse(message, "qwen")
    return []


def _pointer(messages: Sequence[Message]) -> Point | None:
    actions = (action for one in reversed(messages) for action in reversed(_actions(one)))
    return next(filter(None, (getattr(action, "coordinate", None) for action in actions)), None)


def _reason(error: Exception) -> str:
    if not isinstance(error, ValidationError):
        return "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
    fault = error.errors()[0]
    seen = f", and is {fault['input']!r:.80}" if fault["type"] == "literal_error" else ""
    return first_fault(error, 3) + seen
