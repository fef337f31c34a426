"""The lines of a split and of a file of predictions, read one at a time."""

import codecs
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self, TypeVar

from pydantic import BaseModel, Field, JsonValue, ValidationError, model_validator

from ...actions import Action, parse
from ...actions.dialects import check_dialect
from ...actions.vocabulary import Point, read_step
from ..conversation import Message
from ..trajectory import Alternative, Source, Target
from ..validation import first_fault

EXAMPLES, ABOUT, DEMONSTRATIONS = "test.jsonl", "split.json", "demonstrations"
LONGEST_LINE = 100 * 10**6
Rule = Literal["element", "distance", "agentnet"]
Line = TypeVar("Line", bound=BaseModel)


class Label(BaseModel, frozen=True):
    """All of an example but its messages. None of it may be shown to the model."""

    id: str
    source: Source
    ground_truth: list[Action] = Field(min_length=1)
    targets: list[Target | None] = []
    alternatives: list[Alternative] = []
    published: JsonValue = None
    pointer: Point | None = None
    """The pointer's position after the earlier steps."""
    screen: tuple[int, int] = (1280, 800)
    task: str | None = None
    derived: bool = False
    demonstration: str | None = None
    """Its folder within the split."""
    step: int = 0

    @property
    def ways(self) -> list[tuple[list[Action], list[Target | None]]]:
        """The ground truth, then each alternative, with their targets."""
        others = ((other.actions, other.targets) for other in self.alternatives)
        return [(self.ground_truth, self.targets), *others]


_LABEL_FIELDS = len(Label.model_fields)


class Example(Label, frozen=True):
    url: str | None = None
    messages: list[Message]


class ImportedExample(Example, frozen=True):
    """An example whose messages are a data set's own, and are given to a model as they are."""

    tools: list[Message]


class Prediction(BaseModel, frozen=True, coerce_numbers_to_str=True):
    id: str
    actions: JsonValue = None
    output: JsonValue = None
    dialect: str | None = None
    error: JsonValue = None
    """Why the agent gave neither actions nor output."""
    agent: JsonValue = None
    garbled: JsonValue = None
    """Why nothing of its line but the id could be read."""

    @model_validator(mode="after")
    def _in_a_known_dialect(self) -> Self:
        if self.dialect:
            check_dialect(self.dialect)
        return self

    def read(self, screen: tuple[int, int]) -> list[Action]:
        """Returns the predicted actions. Raises `ActionError` for what an episode would reject."""
        if self.actions is None and self.output is not None:
            return parse(self.output, self.dialect or "qwen", screen)
        return read_step(self.actions)


def parts_of(message: Message) -> list[Message]:
    return [{"text": content}] if isinstance(content := message["content"], str) else content


def image_parts(messages: Iterable[Message]) -> list[Message]:
    return [part for message in messages for part in parts_of(message) if "image_url" in part]


def examples_file(split: Path) -> Path:
    path = split if split.is_file() else split / EXAMPLES
    if not path.is_file():
        raise ValueError(f"{split} has no {EXAMPLES}. `tellerbox split` makes one.")
    return path


def read_lines(path: Path, kind: type[Line]) -> Iterator[tuple[int, Line]]:
    """Each line that is not blank, and where in the file it starts."""
    at = 0
    with path.open("rb", buffering=1 << 20) as file:
        for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE + 1), b""), 1):
            if len(line) > LONGEST_LINE:
                raise ValueError(f"{path}, line {number} is over the limit of 100 MB.")
            try:
                if not line.isspace():
                    yield at, read_line(line, kind)
            except ValidationError as error:
                hint = " Each line must be one whole JSON object." * (not error.errors()[0]["loc"])
                raise ValueError(f"{path}, line {number}: {first_fault(error, 1)}.{hint}") from None
            at += len(line)


def read_line(line: bytes, kind: type[Line]) -> Line:
    line = line.removeprefix(codecs.BOM_UTF8)
    # Messages are nine tenths of a split, and are written last, so a label is whole without them.
    # Cut at the last, so that two examples on one line are refused.
    if kind is Label and (at := line.rfind(b'"messages":')) > 0:
        with suppress(ValidationError):
            label = kind.model_validate_json(line[:at].rstrip(b", ") + b"}")
            if len(label.model_fields_set) == _LABEL_FIELDS:
                return label
    try:
        return kind.model_validate_json(line)
    except ValidationError as error:
        # Half a surrogate pair in one model's reply makes that reply wrong, not the whole file.
        if kind is Prediction and error.errors()[0]["type"] == "json_invalid":
            with suppress(ValueError, LookupError, TypeError, RecursionError):
                return kind.model_validate(
                    {"id": json.loads(line)["id"], "garbled": error.errors()[0]["msg"]}
                )
        raise
