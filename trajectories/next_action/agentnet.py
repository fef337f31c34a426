"""Reads AgentNet's human demonstrations as trajectories with no world.

AgentNetBench has a JSON file for each task, with boxes and alternatives. The data set itself has a
line for each task, with pyautogui code.
"""

from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import Image
from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError

from ...actions import ActionError, parse
from ...actions.grid import GRID
from ..collection import safe_name
from ..progress import Progress
from ..recording import claim
from ..trajectory import FRAMES, INDEX, MOST_STEPS, VERSION, Alternative, Origin, Step, Trajectory
from ..validation import first_fault
from .agentnet_labels import Labelled, ways
from .examples import read_line, read_lines

CREDIT = (
    "AgentNet, by the OpenCUA authors (XLANG Lab) and their human annotators:"
    " github.com/xlang-ai/OpenCUA, MIT licence, meant for research and education."
)
LARGEST_TASK = 50_000_000


class Imported(BaseModel):
    trajectories: int = 0
    steps: int = 0
    unreadable_steps: int = 0
    """Steps with no counterpart among our actions. They are kept, as rejected steps."""
    history_only_steps: int = 0
    """Steps that the data set marks as wrong or redundant. They are never a ground truth."""
    missing_screenshots: int = 0
    left_out: int = 0
    """Tasks that the data set marks as not completed."""
    ignored: list[str] = []
    """Files in the folder that hold something else."""
    credit: str = CREDIT


class _Step(BaseModel):
    image: str | None = None
    code: str = Field(
        default="", validation_alias=AliasChoices(AliasPath("value", "code"), "action")
    )
    narration: str | None = Field(
        default=None,
        validation_alias=AliasChoices(
            AliasPath("inner_monologue", "low_level_instruction"), AliasPath("value", "action")
        ),
    )
    # Both judge the step that holds them: "last" is as seen from the screen that followed it.
    correct: bool | None = Field(None, validation_alias=AliasPath("value", "last_step_correct"))
    redundant: bool | None = Field(None, validation_alias=AliasPath("value", "last_step_redundant"))
    ground_truth_actions: list[Labelled] = []
    alternative_options: list[list[Labelled]] | None = None


class _Task(BaseModel, coerce_numbers_to_str=True):
    task_id: str
    # The high-level description was written afterwards, and gives away what the operator found.
    instruction: str = Field(validation_alias=AliasChoices("instruction", "user_task_description"))
    steps: list[_Step] = Field(
        validation_alias=AliasChoices("steps", "traj"), min_length=1, max_length=MOST_STEPS
    )
    task_completed: bool | None = None


def import_agentnet(path: Path, out: Path, images: Path | None, progress: Progress) -> Imported:
    """Imports AgentNet's tasks as trajectories, checking every file before writing any."""
    imported, files = Imported(), [path]
    if images and not images.is_dir():
        raise ValueError(f"There is no folder {images}.")
    if path.is_dir():
        found = sorted(
            file for file in path.rglob("*") if file.suffix.lower() in (".json", ".jsonl")
        )
        found = [file for file in found if file.is_file() and file.name != INDEX]
        files = [file for file in found if _looks_like_tasks(file)]
        imported.ignored = [str(file) for file in found if file not in files]
    names = set[str]()
    for file in files:
        for task in _tasks(file):
            if (name := safe_name(task.task_id).lower()) in names:
                raise ValueError(f"{file} repeats the task id {task.task_id[:100]!r}.")
            names.add(name)
            _image_paths(task, images or file.parent / "images")
    if not names:
        raise ValueError(f"There is no AgentNet task in {path}.")
    for file in files:
        for task in _tasks(file):
            if task.task_completed is False:
                imported.left_out += 1
            else:
                _write(task, images or file.parent / "images", out, imported)
            progress(imported.trajectories + imported.left_out, len(names))
    return imported


def _looks_like_tasks(file: Path) -> bool:
    with file.open("rb") as opened:
        return b'"task_id"' in opened.read(1_000_000)


def _tasks(file: Path) -> Iterator[_Task]:
    if file.suffix.lower() == ".jsonl":
        yield from (task for _, task in read_lines(file, _Task))
        return
    if file.stat().st_size > LARGEST_TASK:
        raise ValueError(f"{file} is over the limit of {LARGEST_TASK // 10**6} MB for one task.")
    try:
        yield read_line(file.read_bytes(), _Task)
    except ValidationError as error:
        raise ValueError(f"{file} is not an AgentNet task: {first_fault(error)}.") from None


def _write(task: _Task, images: Path, out: Path, imported: Imported) -> None:
    folder = out / safe_name(task.task_id)
    if (folder / INDEX).exists() and Trajectory.load(folder).has_world:
        raise ValueError(f"{folder} holds a recording. Choose another --out.")
    trajectory = Trajectory(
        tellerbox_version=VERSION,
        engine_version=None,
        task=None,
        task_version=None,
        seed=None,
        mode="gui",
        instruction=task.instruction,
        source="human",
        origin=Origin(dataset="agentnet", id=task.task_id, credit=CREDIT),
        parent=None,
        viewport=(GRID, GRID),
        skin="",
        browser=None,
        max_steps=len(task.steps),
    )
    claim(folder)
    trajectory.write(folder)
    (folder / FRAMES).mkdir(exist_ok=True)
    for number, (given, image) in enumerate(
        zip(task.steps, _image_paths(task, images), strict=True)
    ):
        frame = f"{FRAMES}/{number:04}.png"
        size = image and _copy_image(image, folder / frame)
        trajectory.viewport = size or trajectory.viewport
        trajectory.steps.append(step := _step(given, size and frame, trajectory.viewport))
        imported.missing_screenshots += size is None
        imported.unreadable_steps += step.error is not None
        imported.history_only_steps += step.history_only
    trajectory.write(folder)
    imported.trajectories += 1
    imported.steps += len(task.steps)


def _image_paths(task: _Task, images: Path) -> list[Path | None]:
    names = [Path(step.image or "") for step in task.steps]
    for name in names:
        if name.is_absolute() or ".." in name.parts:
            raise ValueError(f"The image {str(name)[:200]!r} is outside {images}.")
    return [images / name if (images / name).is_file() else None for name in names]


def _copy_image(path: Path, to: Path) -> tuple[int, int]:
    try:
        image = Image.open(BytesIO(content := path.read_bytes()), formats=["PNG", "JPEG", "WEBP"])
        image.load()
    except (OSError, SyntaxError, Image.DecompressionBombError):
        raise ValueError(f"{path} is not a whole PNG, JPEG or WebP image.") from None
    if image.format == "PNG":
        to.write_bytes(content)
    else:
        image.convert("RGB").save(to)
    return image.size


def _step(given: _Step, frame: str | None, screen: tuple[int, int]) -> Step:
    """Converts a step. Its labels, if any, win: annotators corrected the recorded code in them."""
    truth, options = given.ground_truth_actions, given.alternative_options or []
    published: Any = [
        [label.model_dump(mode="json", exclude_defaults=True) for label in labels]
        for labels in (truth, *options)
    ]
    others, error = list[Alternative](), None
    try:
        if truth:
            own, *others = ways(truth)
        else:
            actions = parse(given.code, "pyautogui", screen)
            own = Alternative(actions=actions, targets=[None] * len(actions))
    except ActionError as fault:
        own, error = Alternative(actions=[], targets=[]), str(fault)
    for labels in options:
        with suppress(ActionError):  # No prediction could match it.
            others += ways(labels)
    return Step(
        screenshot=frame,
        url=None,
        narration=given.narration,
        narrated_later=given.narration is not None,
        output=given.code or None,
        actions=own.actions,
        error=error,
        targets=own.targets,
        message=None,
        commands=[],
        seen=[],
        reward=0,
        world=None,
        history_only=given.correct is False or bool(given.redundant),
        alternatives=others,
        published=published if truth else None,
    )
