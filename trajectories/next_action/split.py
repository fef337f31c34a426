"""Turns demonstrations into next-action examples: one for each step, with all that preceded it."""

import hashlib
import shutil
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import Literal, NamedTuple

from PIL import Image
from pydantic import BaseModel, ValidationError

from ...actions import Action
from ...actions.vocabulary import Point
from ..collection import choose, flaw, is_held_out, succeeded, trajectory_folders
from ..compression import as_png, png_names, renamed
from ..conversation import Transcript
from ..progress import Progress
from ..trajectory import START, VERSION, Alternative, Target, Trajectory, TrajectoryError
from ..validation import first_fault
from .examples import ABOUT, DEMONSTRATIONS, EXAMPLES, Example, Rule
from .predictable import unpredictable


class Split(BaseModel):
    """A split's metadata, as `split.json` holds it."""

    format: Literal[1] = 1
    tellerbox_version: str = VERSION
    public_version: int | None = None
    """The manifest's version, if this is the public split."""
    dataset: str | None = None
    """The data set that it was imported from, whose own messages and tools its examples hold."""
    rule: Rule = "element"
    """The rule that scores it, unless another is asked for."""
    tasks: list[str] = []
    """The globs, if it is only a part of the public split."""
    most_alike: int | None = None
    """How many examples are kept of a step that recurs, such as the closing `terminate`."""
    unpredictable: Counter[str] | None = None
    """The steps that are no examples since nobody could predict them, by reason; None if kept."""
    demonstrations: int = 0
    examples: int = 0
    by_source: Counter[str] = Counter()
    by_action: Counter[str] = Counter()
    """How many examples hold each kind of action."""
    left_out: Counter[str] = Counter()
    """The number of trajectories, or of a data set's rows, left out, by reason."""
    replies_removed: int = 0
    """The number of a data set's rows whose messages ended on their ground truth."""
    credits: list[str] = []

    @staticmethod
    def beside(examples: Path) -> "Split":
        """Returns the metadata of a file of examples, or the defaults if it has none."""
        if not (about := examples.with_name(ABOUT)).is_file():
            return Split()
        try:
            return Split.model_validate_json(about.read_text("utf-8-sig"))
        except ValidationError as error:
            raise ValueError(f"Cannot read {about}: {first_fault(error, 1)}.") from None

    def count(self, example: Example) -> None:
        self.examples += 1
        self.by_source[example.source] += 1
        self.by_action.update(sorted({action.action for action in example.ground_truth}))


_State = tuple[Hashable, frozenset[str]]


class _Taken(NamedTuple):
    by: str
    way: Alternative
    rests_on: frozenset[str]
    """For an ending, the facts seen by then: one screen can be reached knowing more or less."""


def write_split(
    paths: Sequence[Path], out: Path, progress: Progress, *, predictable: bool = False
) -> Split:
    """Writes a split, with copies of the demonstrations that it uses so that it stands alone."""
    folders = trajectory_folders(paths)
    if any(folder.resolve().is_relative_to(out.resolve()) for folder in folders):
        raise ValueError(f"{out} holds some of the demonstrations. Choose another --out.")
    chosen, left_out = choose(
        folders, _unfit, "There is no successful demonstration on a test seed"
    )
    split = Split(left_out=left_out, unpredictable=Counter() if predictable else None)
    claim_split(out, split)
    shutil.rmtree(out / DEMONSTRATIONS, ignore_errors=True)
    for done, (name, folder) in enumerate(chosen.items(), 1):
        copy_trajectory(Trajectory.load(folder), out / DEMONSTRATIONS / name)
        progress(done, len(chosen))
    return write_examples(out, list(chosen), split)


def claim_split(out: Path, split: Split) -> None:
    """Prepares `out` for a split. It may hold an earlier one, but nothing else."""
    out.mkdir(parents=True, exist_ok=True)
    about = out / ABOUT
    if any(out.iterdir()) and not (about.is_file() and b"tellerbox_version" in about.read_bytes()):
        raise ValueError(f"{out} holds other files than a split's. Choose another --out.")
    about.write_text(split.model_dump_json(indent=1), encoding="utf-8")
    (out / EXAMPLES).unlink(missing_ok=True)


def copy_trajectory(trajectory: Trajectory, folder: Path) -> None:
    """Writes a copy whose frames are PNG, which every trainer and model server reads."""

    def write(name: str, content: bytes) -> None:
        if not (path := (folder / name).resolve()).is_relative_to(folder.resolve()):
            raise TrajectoryError(f"{trajectory.folder}: the path {name!r} leaves the folder.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)

    folder.mkdir(parents=True, exist_ok=True)
    names = png_names(trajectory)
    for frame, name in names.items():
        write(name, as_png(trajectory, frame))
    if trajectory.has_world:
        write(START, trajectory.read(START))
    renamed(trajectory, names, format=1).write(folder)


def write_examples(out: Path, names: Sequence[str], split: Split) -> Split:
    """Writes the examples of the demonstrations that are in `out` under these names."""
    taken = defaultdict[Hashable, list[_Taken]](list)
    alike, met = Counter[Hashable](), Counter[Hashable]()
    states: dict[str, list[_State]] = {}
    for name in names:
        trajectory = Trajectory.load(out / DEMONSTRATIONS / name)
        states[name] = list(_states(trajectory))
        for step, (state, known) in zip(trajectory.steps, states[name], strict=True):
            if step.actions and not (step.error or step.history_only):
                ends = any(action.action in ("answer", "terminate") for action in step.actions)
                way = Alternative(actions=step.actions, targets=step.targets)
                alike[_likeness(step.actions, step.targets)] += 1
                taken[state].append(_Taken(name, way, known if ends else frozenset()))
    draft = out / f"{EXAMPLES}.new"
    with draft.open("w", encoding="utf-8", newline="\n") as file:
        for name in names:
            trajectory = Trajectory.load(out / DEMONSTRATIONS / name)
            split.demonstrations += 1
            if trajectory.origin and trajectory.origin.credit not in split.credits:
                split.credits.append(trajectory.origin.credit)
            for example in _examples(name, trajectory, states[name], taken):
                if split.unpredictable is not None and (
                    why := unpredictable(trajectory.steps, example.step)
                ):
                    split.unpredictable[why] += 1
                    continue
                met[kind := _likeness(example.ground_truth, example.targets)] += 1
                # Of steps that are alike, this keeps `most_alike`, evenly spread.
                if (most := split.most_alike) and met[kind] * most % alike[kind] >= most:
                    continue
                file.write(f"{example.model_dump_json()}\n")
                split.count(example)
    draft.replace(out / EXAMPLES)
    (out / ABOUT).write_text(split.model_dump_json(indent=1), encoding="utf-8")
    return split


def _likeness(actions: Sequence[Action], targets: Sequence[Target | None]) -> Hashable:
    """Returns a key shared by steps that do the same to the same controls, wherever those are."""
    free = {"coordinate", "start_coordinate", "path", "amount"}
    done = tuple(action.model_dump_json(exclude=free) for action in actions)
    return done, tuple(target and target.key for target in targets)


def _unfit(trajectory: Trajectory) -> str | None:
    if trajectory.has_world and trajectory.task is None:
        return "free-form"
    if not is_held_out(trajectory):
        return "on training seeds"
    return flaw(trajectory) if succeeded(trajectory) else "not successful"


def _states(trajectory: Trajectory) -> Iterator[_State]:
    """Yields the state before each step (words, world and pixels), and the facts seen so far."""
    said, known = (trajectory.instruction,), frozenset[str]()
    world = trajectory.start().digest if trajectory.has_world else None
    for step in trajectory.steps:
        frame = step.screenshot or ""
        # One screen is another file once it has been through WebP, which an import never has.
        content = trajectory.image(frame).tobytes() if world else trajectory.read(frame)
        pixels = hashlib.sha256(content).digest()
        yield (said, world, step.url, pixels), known
        said = (*said, step.message) if step.message else said
        world, known = step.world, known.union(step.seen) if step.seen else known


def _examples(
    name: str, trajectory: Trajectory, states: list[_State], taken: dict[Hashable, list[_Taken]]
) -> Iterator[Example]:
    folder = f"{DEMONSTRATIONS}/{name}"
    transcript = Transcript(trajectory, folder)
    pointer: Point | None = None
    for number in transcript.prompts():
        step, (state, known) = trajectory.steps[number], states[number]
        alternatives = list(step.alternatives)
        for by, way, rests_on in taken.get(state, ()):
            new = way.actions != step.actions and way not in alternatives
            if by != name and new and rests_on <= known:
                alternatives.append(way)
        if not (step.error or step.history_only):
            yield Example(
                id=f"{name}#{number}",
                source=trajectory.source,
                ground_truth=step.actions,
                targets=step.targets,
                alternatives=alternatives,
                published=step.published,
                pointer=pointer,
                screen=_size(trajectory, step.screenshot or ""),
                task=trajectory.task,
                derived=trajectory.derived,
                demonstration=folder,
                step=number,
                url=step.url,
                messages=transcript.messages,
            )
        for action in step.actions:
            pointer = getattr(action, "coordinate", None) or pointer


def _size(trajectory: Trajectory, frame: str) -> tuple[int, int]:
    try:
        return Image.open(BytesIO(trajectory.read(frame)), formats=["PNG"]).size
    except (OSError, Image.DecompressionBombError):
        raise TrajectoryError(f"{trajectory.folder / frame} is not a PNG image.") from None
