"""The rows of each format of training data, with their columns as `datasets` names them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from hashlib import sha256
from typing import Any

from pydantic_core import to_json

from ...agents import Conversation
from ...agents.models.feedback import size_of
from ...agents.models.history import SCREENSHOTS, Json
from ...trajectories import Trajectory
from ...trajectories.collection import succeeded
from ...trajectories.compression import as_png
from ...trajectories.trajectory import MOST_STEPS
from .descriptions import description_of
from .selection import Exported
from .turns import Turn, turns

Columns = dict[str, Any]
"""Each column's type: a name such as `string` or `image`, a list of one type, or a dict of them."""

_ABOUT: Columns = {
    "id": "string", "task": "string", "seed": "int64", "source": "string", "derived": "bool",
}  # fmt: skip
_STEP: Columns = _ABOUT | {"step": "int64"}
_PART: Columns = {"type": "string", "text": "string"}

_SFT: Columns = _STEP | {
    "messages": [{"role": "string", "content": [_PART]}],
    "images": ["image"],
    "actions": "string",
}
_GROUNDING: Columns = _STEP | {
    "image": "image",
    "description": "string",
    "box": ["int64"],
    "point": ["int64"],
    "role": "string",
    "width": "int64",
    "height": "int64",
}
_MESSAGES: Columns = _ABOUT | {
    "origin": {"dataset": "string", "id": "string", "credit": "string"},
    "success": "bool",
    "messages": [
        {"role": "string", "content": [_PART | {"image_url": {"url": "string"}}], "weight": "int64"}
    ],
}
COLUMNS = {"sft": _SFT, "grounding": _GROUNDING, "messages": _MESSAGES}


@dataclass(frozen=True)
class Rows:
    """Makes the rows of one trajectory at a time, and counts in `exported` what it leaves out."""

    exported: Exported
    dialect: str
    screenshots: int | None

    def sft(self, name: str, trajectory: Trajectory) -> Iterator[Json]:
        """Yields a row for each step to imitate: the request before it, and then its reply."""
        conversation = Conversation(
            self.dialect, self.screenshots or SCREENSHOTS, image=lambda png: {"png": png}
        )
        for turn in turns(trajectory, conversation, _frames(trajectory)):
            if not self._is_target(turn):
                continue
            messages = _ending_in(turn, conversation)
            images = [part["png"] for one in messages for part in one["content"] if "png" in part]
            for one in messages:
                one["content"] = [{"type": "image"} if "png" in p else p for p in one["content"]]
            yield _about(name, trajectory, turn.number) | {
                "messages": messages,
                "images": [{"bytes": png} for png in images],
                "actions": to_json(turn.step.actions, exclude_none=True).decode(),
            }

    def grounding(self, name: str, trajectory: Trajectory) -> Iterator[Json]:
        """Yields a row for each step that opens by clicking a control that can be told in words.

        A step's later actions land on a screen that was not captured.
        """
        frame, done = _frames(trajectory), set[tuple[str | None, str]]()
        for number, step in enumerate(trajectory.steps):
            if step.history_only or step.error:
                self.exported.steps_left_out["slips" if step.history_only else "rejected"] += 1
                continue
            point = getattr(step.actions[0], "coordinate", None) if step.actions else None
            target = next(iter(step.targets), None)
            if not (point and target and step.actions[0].action.endswith("_click")):
                continue
            if not (description := description_of(target)):
                self.exported.steps_left_out["on something that has no name of its own"] += 1
            elif (step.screenshot, description) not in done:
                done.add((step.screenshot, description))
                width, height = size_of(png := frame(step.screenshot or ""))
                yield _about(name, trajectory, number) | {
                    "image": {"bytes": png},
                    "description": description,
                    "box": target.box,
                    "point": point,
                    "role": target.role,
                    "width": width,
                    "height": height,
                }

    def messages(self, name: str, trajectory: Trajectory, images: str) -> Iterator[Json]:
        """Yields the whole conversation, or with a window of screenshots one for each step.

        `images` is the trajectory's folder, as the messages are to name it.
        """
        paths: dict[bytes, str] = {}

        def frame(path: str) -> bytes:
            png = as_png(trajectory, path)
            paths.setdefault(sha256(png).digest(), f"{images}/{path}")
            return png

        def image(png: bytes) -> Json:
            return {"type": "image_url", "image_url": {"url": paths[sha256(png).digest()]}}

        def row(id: str, messages: list[Json], weights: list[int]) -> Json:
            # A weight of 0 keeps a message out of the loss, in OpenAI's format for fine-tuning.
            for message, weight in zip(messages[2::2], weights, strict=True):
                message["weight"] = weight
            origin = trajectory.model_dump(include={"origin"})
            fields = {"id": id, **origin, "success": succeeded(trajectory), "messages": messages}
            return _about(name, trajectory) | fields

        conversation = Conversation(self.dialect, self.screenshots or MOST_STEPS, image=image)
        weights, whole = list[int](), None
        for turn in turns(trajectory, conversation, frame):
            weights.append(int(self._is_target(turn)))
            if weights[-1] and self.screenshots:
                earlier = [0] * (len(weights) - 1)
                yield row(f"{name}#{turn.number}", _ending_in(turn, conversation), [*earlier, 1])
            elif weights[-1]:
                whole = conversation.messages, turn, len(weights)
        if whole:
            request, last, count = whole
            yield row(name, _as_lists([*request, _reply(last)]), weights[:count])

    def _is_target(self, turn: Turn) -> bool:
        if turn.no_target:
            self.exported.steps_left_out[turn.no_target] += 1
        return not turn.no_target


def _frames(trajectory: Trajectory) -> Callable[[str], bytes]:
    return lru_cache(maxsize=4)(partial(as_png, trajectory))


def _about(name: str, trajectory: Trajectory, step: int | None = None) -> Json:
    fields = trajectory.model_dump(include=set(_ABOUT))
    return (
        {"id": name, **fields} if step is None else {"id": f"{name}#{step}", **fields, "step": step}
    )


def _reply(turn: Turn) -> Json:
    return {"role": "assistant", "content": turn.reply}


def _ending_in(turn: Turn, conversation: Conversation) -> list[Json]:
    return _as_lists([*conversation.messages, _reply(turn)])


def _as_lists(messages: list[Json]) -> list[Json]:
    """Writes a content that is text as a list of one part, since a column holds only one type."""
    return [
        one | {"content": [{"type": "text", "text": one["content"]}]}
        if isinstance(one["content"], str)
        else dict(one)
        for one in messages
    ]
