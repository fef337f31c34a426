"""The prompts of an imported data set, which an agent is given with their own words and tools."""

from copy import deepcopy
from io import BytesIO
from pathlib import Path

from PIL import Image

from ...agents.models.feedback import data_url
from ...trajectories.conversation import Message
from ...trajectories.next_action.examples import image_parts, parts_of
from .prompts import Prompt, Prompted, file_in

_LEFT_OUT = {"type": "text", "text": "(An earlier screenshot, left out.)"}


class OwnPrompt(Prompt, frozen=True):
    tools: list[Message]

    def observation(self, split: Path) -> Prompted:
        images = image_parts(messages := deepcopy(self.messages))
        for part in images:
            part["image_url"]["url"] = str(file_in(split, part["image_url"]["url"]))
        asked = (_text(message) for message in messages if message["role"] == "user")
        return Prompted(
            instruction=next(filter(None, asked), ""),
            screenshot=_as_png(Path(images[-1]["image_url"]["url"])),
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


def _text(message: Message) -> str:
    return "".join(part.get("text", "") for part in parts_of(message))


def _as_png(path: Path) -> bytes:
    if path.suffix == ".png":
        return path.read_bytes()
    with Image.open(path) as image:
        image.convert("RGB").save(png := BytesIO(), "PNG", compress_level=1)
    return png.getvalue()
