"""The trajectory folder, in formats 1 and 2."""

import gzip
import json
import zlib
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from typing import Any, Literal, Self

from PIL import Image
from pydantic import BaseModel, Field, FiniteFloat, JsonValue, PrivateAttr, ValidationError

from ..actions import Action
from ..engines.apps.states import UnknownApp
from ..engines.history.snapshot import Snapshot
from ..engines.requests import Call
from .files import write_whole
from .report import Report
from .validation import first_fault

VERSION = version("tellerbox")
MOST_STEPS = 10_000
LARGEST_FILE = 10**9
"""The limit in bytes on any file of the folder, and on the start state once it is unpacked."""
INDEX, START, FRAMES = "trajectory.json", "start.json.gz", "frames"
AND = " and "
"""What joins the names of several operators."""
PENDING = "steps.jsonl"
"""The file of a running or killed episode's steps, one line each."""

Reward = Literal["score", "progress"]
Mode = Literal["gui", "tools"]
Source = Literal["human", "scripted", "model"]
Box = tuple[int, int, int, int]
"""A rectangle on the grid: left, top, right and bottom."""


def is_among(name: str, operators: str | None) -> bool:
    """Whether a name is one of those in a trajectory's `operator`."""
    return bool(name) and f"{AND}{name}{AND}" in f"{AND}{operators or ''}{AND}"


class TrajectoryError(ValueError):
    """The error for a folder that is not a readable trajectory."""


class Target(BaseModel, frozen=True):
    """The element that an action landed on."""

    key: str | None
    role: str
    name: str
    box: Box
    end: Box | None = None
    """Where a drag may end, if the data set that it was imported from says."""


class Alternative(BaseModel, frozen=True):
    """Other actions that are as right as a step's own."""

    actions: list[Action]
    targets: list[Target | None]


class Origin(BaseModel, frozen=True):
    """The data set that a demonstration was imported from."""

    dataset: str
    id: str
    credit: str


class Usage(BaseModel, frozen=True):
    """What a model's reply cost."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    seconds: float


class Step(BaseModel, frozen=True):
    screenshot: str | None
    """What was seen before acting, as a path within the folder; None in `tools` mode."""
    url: str | None
    """The page in that screenshot."""
    narration: str | None
    narrated_later: bool = False
    """Whether narration was added later. It may tell what came next, so test prompts omit it."""
    output: str | None
    """The model's raw reply, if it was given in a dialect, or the input of a rejected step."""
    usage: Usage | None = None
    actions: list[Action]
    error: str | None
    targets: list[Target | None]
    message: str | None
    """What the user said in reply to this step."""
    commands: list[Call]
    seen: list[str]
    """The facts that were in view for the first time by the end of this step."""
    reward: FiniteFloat
    world: str | None
    """The world's digest afterwards; None in an imported demonstration."""
    history_only: bool = False
    """Whether it is a deliberate slip, or its data set marks it as wrong or redundant. It then
    leads up to later steps, but is never one to imitate."""
    alternatives: list[Alternative] = []
    published: JsonValue = None
    """An imported step's labels as its data set gives them, before rounding to the grid."""


class Trajectory(BaseModel):
    format: Literal[1, 2] = 1
    """1 if its frames are PNG, and 2 if they are lossless WebP."""
    tellerbox_version: str
    engine_version: int | None
    """The engine's version; None if it was recorded in other software, and so has no world."""
    page_versions: dict[str, str] = {}
    """The version of each app's pages, where it is known."""
    task: str | None
    task_version: int | None
    seed: int | None
    stored_world: str | None = None
    """The id of the world that the task was set on, if its seed did not generate it."""
    mode: Mode
    instruction: str
    source: Source
    operator: str | None = None
    """The name of whoever recorded it. Several are joined by "and"."""
    grade_seen: bool = False
    """Whether its operator had been shown a grade of this task and seed, so that it cannot pass."""
    origin: Origin | None = None
    parent: str | None
    derived: bool = False
    """Whether it was carried over from `parent` to another viewport, skin or release."""
    viewport: tuple[int, int]
    skin: str
    browser: str | None
    max_steps: int
    max_actions: int | None = None
    reward: Reward = "score"
    steps: list[Step] = Field(default=[], max_length=MOST_STEPS)
    final_screenshot: str | None = None
    report: Report | None = None
    """Its grade; None if the episode never finished."""
    crash: str | None = None
    """The agent's exception, if one ended the episode."""

    _folder: Path = PrivateAttr()

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        folder = Path(folder)
        try:
            fields: dict[str, Any] = json.loads(_content(folder, INDEX))
            if (found := fields["format"]) not in (1, 2):
                raise TrajectoryError(
                    f"it is in format {found!r}, and this Tellerbox reads formats 1 and 2"
                )
            if (folder / PENDING).exists() and not fields.get("steps"):
                # What follows the last newline is a line that a crash cut short.
                lines = _content(folder, PENDING).split(b"\n")[:-1]
                fields["steps"] = [json.loads(line) for line in lines]
            if len(fields.get("steps") or ()) > MOST_STEPS:
                raise TrajectoryError(f"it is over the limit of {MOST_STEPS:,} steps")
            trajectory = cls.model_validate(fields)
        except ValidationError as error:
            reason = first_fault(error)
        except OSError as error:
            reason = str(error.strerror)
        except (KeyError, TypeError):
            reason = "it has no format number"
        except RecursionError:
            reason = "it is nested too deeply"
        except ValueError as error:
            reason = str(error)
        else:
            trajectory._folder = folder
            return trajectory
        raise TrajectoryError(f"Cannot read {folder / INDEX}: {reason}")

    @property
    def folder(self) -> Path:
        """Where it was loaded from."""
        return self._folder

    @property
    def has_world(self) -> bool:
        return self.engine_version is not None

    @property
    def frames(self) -> list[str]:
        """The paths of its screenshots, in order and each once."""
        paths = [*(step.screenshot for step in self.steps), self.final_screenshot]
        return list(dict.fromkeys(filter(None, paths)))

    def write(self, folder: Path) -> None:
        """Replace `trajectory.json` in one move, and leave the folder's other files alone."""
        write_whole(folder / INDEX, self.model_dump_json(indent=1).encode())

    def read(self, relative: str) -> bytes:
        """A file of this folder, such as a step's screenshot."""
        try:
            return _content(self._folder, relative)
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise TrajectoryError(f"Cannot read {self._folder / relative}: {reason}") from None

    def image(self, frame: str) -> Image.Image:
        kind = "PNG" if self.format == 1 else "WebP"
        try:
            return Image.open(BytesIO(self.read(frame)), formats=[kind.upper()]).convert("RGB")
        except (OSError, SyntaxError, Image.DecompressionBombError):
            raise TrajectoryError(f"{self._folder / frame} is not a {kind} image.") from None

    def start(self) -> Snapshot:
        if not self.has_world:
            raise TrajectoryError(
                f"{self._folder} was recorded in other software: it has no world."
            )
        packed = self.read(START)
        try:
            # Seeking unpacks it a piece at a time, and keeps none.
            if gzip.GzipFile(fileobj=BytesIO(packed)).seek(LARGEST_FILE + 1) > LARGEST_FILE:
                raise TrajectoryError(f"{self._folder / START} unpacks to over the limit of 1 GB.")
            return Snapshot.unpack(packed)
        except (OSError, EOFError, zlib.error, ValidationError):
            raise TrajectoryError(f"{self._folder / START} is not a world's state.") from None
        except UnknownApp as error:
            raise TrajectoryError(f"Cannot open {self._folder}. {error}") from None


def _content(folder: Path, relative: str) -> bytes:
    path = (folder / relative).resolve()
    if not path.is_relative_to(folder.resolve()):
        raise TrajectoryError(f"the path {relative[:200]!r} leaves the folder")
    if path.stat().st_size > LARGEST_FILE:
        raise TrajectoryError("it is over the limit of 1 GB")
    return path.read_bytes()
