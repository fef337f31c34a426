"""An episode's options, declared once for Python, the HTTP API, Gymnasium and the commands."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictInt,
    ValidationError,
)

from ..actions.grid import Viewport, checked_viewport
from ..apps.skins import SKINS, checked_skin
from ..trajectories.trajectory import MOST_STEPS, Mode, Reward, Source
from ..trajectories.validation import first_fault
from .frames import FrameFormat, checked_frame_size

M = TypeVar("M", bound=BaseModel)
_Size = tuple[StrictInt, StrictInt]


def _checked_seed(seed: int) -> int:
    if seed < 0:
        raise ValueError(f"A seed is a whole number from 0 up, not {seed}.")
    return seed


class EpisodeOptions(BaseModel):
    """The settings of an episode, whatever its task."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    mode: Mode = "gui"
    skin: Annotated[str, AfterValidator(checked_skin)] = SKINS[0]
    viewport: Annotated[_Size, AfterValidator(checked_viewport)] = Viewport()
    max_steps: Annotated[StrictInt, Field(ge=1, le=MOST_STEPS)] | None = None
    """The step budget; by default, the task's own."""
    max_actions: Annotated[StrictInt, Field(ge=1)] | None = None
    """The budget in actions, over all steps; by default, there is none."""
    reward: Reward = "score"
    """What the rewards sum to: the score, or progress less penalties for harm and a false claim."""
    tree: StrictBool = False
    """Whether each observation has the accessibility tree."""
    frame_format: FrameFormat = "png"
    frame_size: Annotated[_Size, AfterValidator(checked_frame_size)] | None = None
    """The screenshots' width and height, if not the viewport's."""
    source: Source = "model"

    @property
    def screen(self) -> tuple[int, int]:
        """The size of the agent's screenshots, in which a dialect's pixels are counted."""
        return self.frame_size or self.viewport


class NewEpisode(EpisodeOptions):
    """A request for an episode: a `task` and `seed`, or a stored `world` and an `instruction`."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"task": "budget/pay-costliest-debt", "seed": 7}]}
    )

    task: str | None = None
    seed: Annotated[StrictInt, AfterValidator(_checked_seed)] = 0
    world: str | None = None
    instruction: str | None = None


def checked(model: type[M], fields: Mapping[str, Any]) -> M:
    """Validates fields, and raises the first fault as a `ValueError` of one line."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        reason = first_fault(error)
        if error.errors()[0]["type"] == "extra_forbidden":
            place = reason.rpartition(": ")[0]
            reason = f"{place}: There is no such option, only {', '.join(model.model_fields)}"
        raise ValueError(f"{reason}.") from None
