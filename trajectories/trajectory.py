"""The trajectory folder, format 1."""

import json
import zlib
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, PrivateAttr, ValidationError

from ..actions import Action
from ..engines.requests import Call
from ..engines.snapshot import Snapshot
from .report import Report

MOST_STEPS = 10_000
INDEX, START, FRAMES = "trajectory.json", "start.json.gz", "frames"
PENDING = "steps.jsonl"
"""The steps of an episode that is still running, or that was killed: one line each."""

Mode = Literal["gui", "tools"]
Source = Literal["human", "scripted", "model"]
Box = tuple[int, int, int, int]
"""Left, top, right and bottom, on the grid."""


class TrajectoryError(ValueError):
    """A folder is not a readable trajectory."""


class Target(BaseModel, frozen=True):
    """The element that an action landed on."""

    key: str | None
    role: str
    name: str
    box: Box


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
    reward: float
    world: str
    """The world's digest afterwards."""


class Trajectory(BaseModel):
    format: Literal[1] = 1
    tellerbox_version: str
    engine_version: int
    task: str | None
    task_version: int | None
    seed: int | None
    stored_world: str | None = None
    """The id of the world that the task was set on, if its seed did not generate it."""
    mode: Mode
    instruction: str
    source: Source
    parent: str | None
    viewport: tuple[int, int]
    skin: str
    browser: str | None
    max_steps: int
    steps: list[Step] = Field(default=[], max_length=MOST_STEPS)
    final_screenshot: str | None = None
    report: Report | None = None
    """None if the episode never finished."""

    _folder: Path = PrivateAttr()

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        folder = Path(folder)
        try:
            fields: dict[str, Any] = json.loads((folder / INDEX).read_bytes())
            if (found := fields["format"]) != 1:
                raise TrajectoryError(f"it is in format {found}, and this Tellerbox reads format 1")
            if (folder / PENDING).exists() and not fields.get("steps"):
                # What follows the last newline is a line that a crash cut short.
                lines = (folder / PENDING).read_bytes().split(b"\n")[:-1]
                fields["steps"] = [json.loads(line) for line in lines]
            trajectory = cls.model_validate(fields)
        except ValidationError as error:
            fault = error.errors()[0]
            reason = f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}"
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

    def read(self, relative: str) -> bytes:
        """A file of this folder, such as a step's screenshot."""
        path = (self._folder / relative).resolve()
        if not path.is_relative_to(self._folder.resolve()):
            raise TrajectoryError(f"{self._folder}: the path {relative!r} leaves the folder.")
        try:
            return path.read_bytes()
        except OSError as error:
            raise TrajectoryError(f"Cannot read {path}: {error.strerror}") from None

    def start(self) -> Snapshot:
        packed = self.read(START)
        try:
            return Snapshot.unpack(packed)
        except (OSError, EOFError, zlib.error, ValidationError):
            raise TrajectoryError(f"{self._folder / START} is not a world's state.") from None
