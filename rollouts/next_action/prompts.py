"""An example's messages as an agent is given them. Nothing of its label is in reach."""

import json
from copy import deepcopy
from pathlib import Path

from pydantic import BaseModel, Field

from ...actions.vocabulary import read_step
from ...actions.writing import written
from ...agents import Conversation
from ...sandbox import Observation
from ...trajectories.conversation import DONE, Message
from ...trajectories.next_action.examples import image_parts, parts_of


class Prompted(Observation, frozen=True):
    """An example's observation: the latest screen, and all that led to it."""

    messages: list[Message] = Field(repr=False)
    """The split's messages, with each image's path made absolute."""
    functions: list[Message] = Field(default=[], repr=False)
    """An imported data set's own tools, in OpenAI's form."""


class Prompt(BaseModel, frozen=True):
    id: str
    url: str | None = None
    screen: tuple[int, int] = (1280, 800)
    messages: list[Message]

    def observation(self, split: Path) -> Prompted:
        messages, screen = self._with_paths(split)
        turns = [text_of(message) for message in messages if message["role"] == "user"]
        return Prompted(
            instruction=turns[0],
            screenshot=screen.read_bytes(),
            url=self.url,
            message=(turns[-1] or None) if turns[1:] else None,
            messages=messages,
        )

    def for_model(self, split: Path, dialect: str, screenshots: int) -> list[Message]:
        """Returns the messages that `run` would send at this step."""
        conversation, task, error = Conversation(dialect, screenshots), None, None
        older = sum(message["role"] == "user" for message in self.messages) - screenshots
        for message in self.messages:
            match message["role"]:
                case "user":
                    said = text_of(message)
                    image = file_in(split, message["content"][-1]["image_url"]["url"])
                    seen = Observation(
                        instruction=said if task is None else task,
                        screenshot=image.read_bytes() if older <= 0 else None,
                        message=None if task is None else said or None,
                        error=error,
                    )
                    conversation.observe(seen)
                    task, error, older = seen.instruction, None, older - 1
                case "assistant":
                    calls = [json.loads(c["function"]["arguments"]) for c in message["tool_calls"]]
                    step = read_step(calls)
                    conversation.reply(written(step, message["content"], dialect, self.screen))
                case "tool" if message["content"] != DONE:
                    error = message["content"]
                case _:
                    pass
        return conversation.messages

    def _with_paths(self, split: Path) -> tuple[list[Message], Path]:
        """Returns a copy of its messages with absolute paths to the images, and the last one."""
        messages = deepcopy(self.messages)
        images = [part["image_url"] for part in image_parts(messages)]
        for image in images:
            image["url"] = str(file_in(split, image["url"]))
        return messages, Path(images[-1]["url"])


def text_of(message: Message) -> str:
    return "".join(part.get("text", "") for part in parts_of(message))


def file_in(split: Path, reference: str) -> Path:
    """Resolves an image within the split, which must not get other files sent to a server."""
    path = (split / reference).resolve()
    if not path.is_relative_to(split.resolve()):
        raise ValueError(f"The image {reference[:200]!r} is outside {split}.")
    return path
