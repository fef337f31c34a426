"""What a model is shown: the task, and what came of its last turn."""

import base64
import io
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image
from pydantic_core import to_json

from ...actions.dialects.drafts import SPEECH
from ...sandbox import Observation

Part = str | bytes
"""Text, or an image."""

OMITTED = "(This screenshot is no longer shown.)"
SKIPPED = "Not executed: an earlier action in this turn failed."


class Outcome(NamedTuple):
    """What came of one call."""

    text: str
    failed: bool = False


def shown(observation: Observation) -> list[Part]:
    """The screenshot, or a note in its place once it has left the window; or a tool's images."""
    return [*observation.images] if observation.tools else [observation.screenshot or OMITTED]


def news(observation: Observation) -> list[str]:
    """All of an observation that is text."""
    result, error, message = observation.result, observation.error, observation.message
    lines = [
        None if result is None else to_json(result).decode(),
        error and f"Error: {error}",
        message and said_by_user(message),
    ]
    return [line for line in lines if line]


def as_message(observation: Observation) -> list[Part]:
    """Returns an observation as a user message, for a reply with no call that needs an answer."""
    return [*news(observation), *shown(observation)] or ["Done."]


def outcomes(calls: Sequence[str], observation: Observation) -> list[Outcome]:
    """The outcome of each call of a turn, given by name. The user's words go with the last.

    An error goes to the call after the last that gave a result, and those after it were skipped.
    """
    tools = [at for at, name in enumerate(calls) if name not in (*SPEECH, "wait")]
    result, error = observation.result, observation.error
    results = [] if result is None else [result]
    if len(tools) > 1 and isinstance(result, list):
        results = result
    made = [Outcome("Done.") for _ in calls]
    for at, each in zip(tools, results, strict=False):
        made[at] = Outcome(to_json(each).decode())
    if error and calls:
        failed = (*tools, len(calls) - 1)[len(results)] if results else 0
        if len(calls) > 1 and not results:
            error += " No click, key or tool call of this turn was carried out."
        made[failed:] = [Outcome(SKIPPED, True) for _ in calls[failed:]]
        made[failed] = Outcome(f"Error: {error}", True)
    if observation.message and calls:
        made[-1] = made[-1]._replace(text=f"{made[-1].text}\n{said_by_user(observation.message)}")
    return made


def said_by_user(message: str) -> str:
    return f"The user says: {message}"


def size_of(image: bytes) -> tuple[int, int]:
    return Image.open(io.BytesIO(image)).size


def media_type(image: bytes) -> str:
    return Image.open(io.BytesIO(image)).get_format_mimetype() or "image/png"


def data_url(image: bytes) -> str:
    return f"data:{media_type(image)};base64,{base64.b64encode(image).decode()}"
