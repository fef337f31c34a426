"""Anthropic's computer use, on the Messages API."""

import base64
import copy
import io
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from anthropic import AsyncAnthropic
from PIL import Image

from ...sandbox import Observation
from .failures import ContextOverflow, Refused
from .feedback import SKIPPED, Part, as_message, media_type, outcomes, said_by_user, shown, size_of
from .history import Completion, Json
from .model import Model, Request, dumped

_MOST_OUTPUT = 8192
_LONGEST_SIDE, _MOST_TILES, _TILE = 1568, 1568, 28
_OFF = {"enabled": False}
_TOOLSET = {
    "type": "computer_toolset_20260801",
    "configs": {"zoom": _OFF, "cursor_position": _OFF, "hold_key": _OFF},
}
_SINGLE_TOOLS = {
    r"claude-(opus-4-[5-9]|sonnet-4-[6-9])": ("computer_20251124", "computer-use-2025-11-24"),
    r"claude-(3|[a-z]+-4)": ("computer_20250124", "computer-use-2025-01-24"),
}
"""Models from before the toolset, each with its tool and that tool's beta flag."""
_CLEARING = "context-management-2025-06-27"
_CLEAR_ABOVE, _CLEAR_AT_LEAST = 40_000, 20_000
"""In tokens. Clearing breaks the cache, so it waits until about 25 screenshots have gathered."""
_HALT = "Not executed: an earlier computer action in this turn failed."
"""The exact words that the computer tool expects for a call that was skipped."""
_CACHED = {"type": "ephemeral"}
_THINKING = ("thinking", "redacted_thinking")


class Client(Model):
    """A client whose conversation only grows, while the server clears the old screenshots.

    The API refuses a thinking block if any message before it has changed.
    """

    KEYS = ("ANTHROPIC_API_KEY",)
    MOST_SCREENSHOTS = 100  # The API's limit on the images in a request.

    def _connect(self, key: str, base_url: str | None) -> None:
        self._client = AsyncAnthropic(api_key=key, base_url=base_url)

    async def close(self) -> None:
        await self._client.close()

    async def _send(self, request: Request) -> Completion:
        tools: list[Json] = [
            {"name": f["name"], "description": f["description"], "input_schema": f["parameters"]}
            for f in request.functions
        ]
        single = next((t for name, t in _SINGLE_TOOLS.items() if re.search(name, self.name)), None)
        betas: list[str] = []
        more: Json = {}
        if request.screen and single:
            width, height = _fitted(request.screen)
            size = {"display_width_px": width, "display_height_px": height}
            tools.insert(0, {"type": single[0], "name": "computer", **size})
            betas.append(single[1])
        elif request.screen:
            tools.insert(0, _TOOLSET)
        if request.screen and "claude-3" not in self.name:
            betas.append(_CLEARING)
            more["context_management"] = {"edits": [_clearing(request)]}
        if betas:
            more["betas"] = betas
        if request.task:  # A conversation, which the next request will extend.
            more["cache_control"] = _CACHED
        create: Any = (self._client.beta if betas else self._client).messages.create
        response = dumped(
            await create(
                model=self.name,
                max_tokens=_MOST_OUTPUT,
                system=[{"type": "text", "text": request.system, "cache_control": _CACHED}],
                messages=request.messages,
                tools=tools,
                extra_body=self._extra_body,
                **more,
            )
        )
        blocks, stop, usage = response["content"], response.get("stop_reason"), response["usage"]
        if stop == "refusal":
            raise Refused(stop)
        if stop == "model_context_window_exceeded":
            raise ContextOverflow(stop)
        if stop == "server_timeout":
            raise RuntimeError(stop)
        read = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
        return Completion(
            {"content": _full_size(blocks, request.screen), "stop_reason": stop},
            blocks,
            [block.get("thinking") or block.get("text") for block in blocks],
            sum(usage.get(kind, 0) for kind in read),
            usage.get("output_tokens"),
        )

    def user(self, parts: Sequence[Part]) -> Json:
        return {"role": "user", "content": [_block(part) for part in parts]}

    def follow(self, completion: Completion, observation: Observation) -> list[Json]:
        # The API returns empty text at times, but takes none. Nor can a turn end in thinking.
        blocks = [b for b in completion.said if b["type"] != "text" or b["text"].strip()]
        if not blocks or blocks[-1]["type"] in _THINKING:
            blocks.append(_block("(No reply.)"))
        said = {"role": "assistant", "content": blocks}
        calls = [block for block in blocks if block["type"] == "tool_use"]
        if not calls:
            return [said, self.user(as_message(observation))]
        made = outcomes(
            [call["name"] for call in calls], observation.model_copy(update={"message": None})
        )
        content = [_result(call, *outcome) for call, outcome in zip(calls, made, strict=True)]
        screen = [_block(part) for part in shown(observation)]
        if observation.error:  # An error's result may hold only text.
            content += screen
        else:
            content[-1]["content"] += screen
        if observation.message:  # Inside a result, it would be cleared with the screenshot.
            content.append(_block(said_by_user(observation.message)))
        return [said, {"role": "user", "content": content}]

    def unbound(self, completion: Completion) -> Completion:
        return replace(completion, said=[b for b in completion.said if b["type"] not in _THINKING])


def _result(call: Json, text: str, failed: bool) -> Json:
    on_screen = "toolset_name" in call or call["name"] == "computer"
    return {
        "type": "tool_result",
        "tool_use_id": call["id"],
        "content": [_block(_HALT if on_screen and text == SKIPPED else text)],
        **({"is_error": True} if failed else {}),
        **({"toolset_name": call["toolset_name"]} if "toolset_name" in call else {}),
    }


def _clearing(request: Request) -> Json:
    """The edit that clears old results. It counts calls, of which a turn may have several."""
    turns = [message["content"] for message in request.messages if message["role"] == "assistant"]
    latest = [block for turn in turns[-request.screenshots :] for block in turn]
    calls = sum(block["type"] == "tool_use" for block in latest)
    return {
        "type": "clear_tool_uses_20250919",
        "trigger": {"type": "input_tokens", "value": _CLEAR_ABOVE},
        "clear_at_least": {"type": "input_tokens", "value": _CLEAR_AT_LEAST},
        "keep": {"type": "tool_uses", "value": max(calls, request.screenshots)},
    }


def _block(part: Part) -> Json:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    if (size := _fitted(size_of(part))) != size_of(part):
        smaller = io.BytesIO()
        Image.open(io.BytesIO(part)).resize(size).save(smaller, "PNG")  # pyright: ignore[reportUnknownMemberType]
        part = smaller.getvalue()
    data = base64.b64encode(part).decode()
    return {
        "type": "image",
        "source": {"type": "base64", "media_type": media_type(part), "data": data},
    }


def _fitted(size: tuple[int, int]) -> tuple[int, int]:
    """The largest size that the API leaves alone. Were it to shrink an image, clicks would miss."""
    side = min(max(size), _LONGEST_SIDE)
    while True:
        width, height = (max(round(length * side / max(size)), 1) for length in size)
        if math.ceil(width / _TILE) * math.ceil(height / _TILE) <= _MOST_TILES:
            return width, height
        side -= 1


def _full_size(blocks: list[Json], screen: tuple[int, int] | None) -> list[Json]:
    """The reply with its points in pixels of the screen, where the model saw a smaller image."""
    if not screen or (seen := _fitted(screen)) == tuple(screen):
        return blocks
    blocks = copy.deepcopy(blocks)
    for given in (block["input"] for block in blocks if "input" in block):
        for field in ("coordinate", "start_coordinate"):
            match given.get(field):
                case [int(x) | float(x), int(y) | float(y)]:
                    given[field] = [x * screen[0] / seen[0], y * screen[1] / seen[1]]
                case _:
                    pass
    return blocks
