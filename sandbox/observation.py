"""Observations, and the results of steps."""

from base64 import b64decode, b64encode
from collections.abc import Iterator
from textwrap import indent
from typing import Annotated, NamedTuple, Self

from pydantic import BaseModel, BeforeValidator, Field, JsonValue, PlainSerializer

from ..engines.tools import Tool
from ..trajectories.report import Ending
from ..trajectories.trajectory import Box


def _decoded(value: object) -> object:
    return b64decode(value) if isinstance(value, str) else value


def _encoded(image: bytes) -> str:
    return b64encode(image).decode()


# pydantic's own base64 is the URL-safe kind, which a `data:` URL and `base64 -d` refuse.
_Image = Annotated[bytes, BeforeValidator(_decoded), PlainSerializer(_encoded, when_used="json")]


class Overflow(NamedTuple):
    """The pixels that a pane can still scroll each way."""

    up: int
    down: int
    left: int
    right: int


class Node(BaseModel, frozen=True):
    """An element in view. `str(node)` is the outline to show a model, which leaves keys out."""

    role: str
    name: str
    box: Box
    key: str | None = None
    value: str | None = None
    range: tuple[float, float] | None = None
    states: tuple[str, ...] = ()
    overflow: Overflow | None = None
    crop: tuple[float, float, float, float] | None = None
    """The edges of what is in view of a picture, as shares of its width and height."""
    children: tuple["Node", ...] = ()

    @property
    def center(self) -> tuple[int, int]:
        left, top, right, bottom = self.box
        return (left + right) // 2, (top + bottom) // 2

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def find(self, key: str) -> "Node | None":
        return next((node for node in self.walk() if node.key == key), None)

    def __str__(self) -> str:
        words = [self.role, self.name and repr(self.name), self.value and f"= {self.value!r}"]
        line = " ".join(filter(None, [*words, *self.states, str(list(self.box))]))
        return "\n".join([line, *(indent(str(child), "  ") for child in self.children)])


class Observation(BaseModel, frozen=True):
    instruction: str
    screenshot: _Image | None = Field(default=None, repr=False)
    """The screen, as PNG unless the episode asked for JPEG; in JSON, as base64."""
    url: str | None = None
    """The page's path and query."""
    message: str | None = None
    """What the user said in reply to the last step."""
    error: str | None = None
    """Why the last step was rejected, or its tool call refused."""
    tree: Node | None = Field(default=None, repr=False)
    tools: list[Tool] | None = Field(default=None, repr=False)
    result: JsonValue = None
    """What the last step's tool call returned; a list of results if it made several."""
    images: list[_Image] = Field(default=[], repr=False)
    """The pictures that go with `result`, such as a scanned page; in JSON, as base64."""


class StepResult(BaseModel, frozen=True):
    observation: Observation
    reward: float
    terminated: bool
    truncated: bool

    @classmethod
    def of(cls, observation: Observation, reward: float, ended_by: Ending | None) -> Self:
        terminated = ended_by in ("answer", "terminate", "clock")
        truncated = ended_by in ("max_steps", "max_actions")
        return cls(
            observation=observation, reward=reward, terminated=terminated, truncated=truncated
        )
