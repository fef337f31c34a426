"""The events that an operator's page sends: raw input, and edits to the recording."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from ...actions import vocabulary as acts
from .live.input import Input, InputEffect, RawEvent

LONGEST_NAME = 80
LONGEST_NARRATION = 2_000


class Attached(RawEvent):
    """A browser's notice that it has opened the recording, and whether a program drives it."""

    type: Literal["attach"] = "attach"
    automated: bool = True
    operator: str | None = Field(default=None, min_length=1, max_length=LONGEST_NAME)
    """Who is at that browser. None stands for whoever began the recording."""


class GradeSeen(RawEvent):
    """The server's notice that whoever is attached has been shown this task and seed's grade."""

    type: Literal["grade_seen"] = "grade_seen"


class Acted(RawEvent):
    """An action that is not done on the screen."""

    type: Literal["act"] = "act"
    action: Annotated[
        acts.Wait | acts.AskUser | acts.Answer | acts.Terminate, Field(discriminator="action")
    ]


class Narrated(RawEvent):
    type: Literal["narrate"] = "narrate"
    step: int | None = None
    """The id of a step already taken, or None for the one to come."""
    text: str = Field(max_length=LONGEST_NARRATION)
    writing: bool = False
    """Whether the operator is still in the box, and so may add to it."""
    returns_seen: int | None = Field(default=None, ge=0)
    """How many lost steps' narrations had come back to the box. It cannot replace a later one."""


class Joined(RawEvent):
    """An edit that groups a step with the one before it, or takes it out again."""

    type: Literal["join"] = "join"
    step: int
    joined: bool = True


class Undone(RawEvent):
    type: Literal["undo"] = "undo"


class Saved(RawEvent):
    type: Literal["save"] = "save"


class Drawn(RawEvent):
    """The page's notice that it has drawn a frame, and has room for another."""

    type: Literal["drawn"] = "drawn"


Event = Input | Attached | GradeSeen | Acted | Narrated | Joined | Undone
_Message = Annotated[Event | Saved | Drawn, Field(discriminator="type")]
MESSAGE = TypeAdapter[_Message](_Message)


class Performed(BaseModel, frozen=True):
    upto: int
    """The number of raw events dealt with. Moves and turns that queue up are done as one."""
    event: Annotated[Event, Field(discriminator="type")]
    effect: InputEffect = InputEffect()
