"""The bodies of the HTTP API, which its server and its client share."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SkipValidation,
    StrictBool,
    StrictInt,
    model_validator,
)

from ...actions import Action
from ...scorer.step_input import as_text
from ...trajectories import Report
from ...trajectories.trajectory import Usage
from ..errors import ErrorKind
from ..observation import Observation, StepResult

LARGEST_REQUEST = 1_000_000
"""The largest request body, in bytes."""


def _recordable(text: object) -> object:
    return as_text(text) if isinstance(text, str) else text


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class NewStep(_Body):
    """A step: `actions`, or an `output` and its `dialect`. A fault within either is the model's:
    the step is rejected, and the reason is in `observation.error`."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"actions": [{"action": "left_click", "coordinate": [60, 290]}], "index": 0}
            ]
        }
    )

    actions: SkipValidation[list[Action] | Action | None] = None
    output: Any = None
    dialect: str | None = None
    narration: Annotated[str | None, BeforeValidator(_recordable)] = None
    usage: Usage | None = None
    history_only: StrictBool = False
    """Marks a deliberate slip, so that it is never a training target."""
    index: StrictInt | None = Field(default=None, ge=0)
    """The number of steps before this one. Sent again, it gets the first reply and acts once."""

    @model_validator(mode="after")
    def _is_a_step(self) -> Self:
        if not self.model_fields_set & {"actions", "output"}:
            raise ValueError("give actions, or an output and its dialect")
        if self.usage and not math.isfinite(self.usage.seconds):
            raise ValueError("usage.seconds is a finite number")
        return self


class NewForks(_Body):
    count: StrictInt = Field(ge=1)


class EpisodeView(_Body):
    model_config = ConfigDict(extra="ignore")

    id: str
    steps: int
    observation: Observation
    open_url: str
    """An address that opens the episode's world in a browser of your own."""


class StepReply(StepResult, frozen=True):
    report: Report | None = None
    """The report, on the step that ends the episode."""


Code = Literal[
    "refused", "malformed", "unknown_task", "unknown_world", "unknown_episode", "ended",
    "wrong_index", "expired", "full", "fault",
]  # fmt: skip


class Problem(_Body):
    model_config = ConfigDict(extra="ignore")

    detail: str
    code: Code = "refused"
    error_kind: ErrorKind | None = None
    """The part of Tellerbox that failed, in a 503."""
    unfit: bool | None = None
    """True in a 422 if the template cannot be set on this seed or world. Another may do."""
