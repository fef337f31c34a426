"""The prompts of an imported data set, which an agent is given with their own words and tools."""

from copy import deepcopy
from io import BytesIO
from pathlib import Path

from PIL import Image

from ...agents.models.feedback import data_url
from ...trajectories.conversation import Message
from ...trajectories.next_action.examples import image_parts
from .prompts import Prompt, Prompted, file_in, text_of

_LEFT_OUT = {"type": "text", "text": "(An earlier screenshot, left out.)"}


class OwnPrompt(Prompt, frozen=True):
    tools: list[Message]

    def observation(self, split: Path) -> Prompted:
        messages, screen = self._with_paths(split)
        asked = (text_of(message) for message in messages if message["role"] == "user")
        return Prompted(
            instruction=next(filter(None, asked), ""),
            screenshot=_as_png(screen),
            messages=messages,
            functions=self.tools,
        )

    def with_images(self, split: Path, screenshots: int | None) -> list[Message]:
        """Returns its messages with their images inside: all, or the latest `screenshots`."""
        images = image_parts(messages := deepcopy(self.messages))
        for age, part in enumerate(reversed(images)):
            if screenshots is None or age < screenshots:
                image = part["image_url"]
                image["url"] = data_url(file_in(split, image["url"]).read_bytes())
            else:
                part.clear()
                part.update(_LEFT_OUT)
        return messages


def _as_png(path: Path) -> bytes:
    if path.suffix == ".png":
        return path.read_bytes()
    with Image.open(path) as image:
        image.convert("RGB").save(png := BytesIO(), "PNG", compress_level=1)
    return png.getvalue()
