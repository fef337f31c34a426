"""A row's messages, with each way of pointing at an image rewritten as a path within the split."""

import base64
import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import PureWindowsPath
from typing import Any, Literal, cast

from pydantic import BaseModel, JsonValue

from ...conversation import Message
from .images import Picture

_TEXTS = "text", "input_text", "output_text"
_PICTURES = "image", "image_url", "input_image"
_POINTERS = "index", "image_index", "image", "image_url", "url", "path"
_HINTS = {"type", "detail", "min_pixels", "max_pixels", "resized_width", "resized_height"}
"""The fields of an image's part that say nothing of which image it is."""
_TOKEN = re.compile(r"<image>|<\|vision_start\|><\|image_pad\|><\|vision_end\|>")


class _Function(BaseModel):
    name: str
    arguments: JsonValue = "{}"


class _Call(BaseModel, coerce_numbers_to_str=True):
    id: str | None = None
    function: _Function


class Turn(BaseModel, coerce_numbers_to_str=True):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: list[dict[str, Any]] | str | None = None
    tool_calls: list[_Call] | None = None
    tool_call_id: str | None = None
    name: str | None = None
    reasoning_content: str | None = None


def rewritten(
    turns: Sequence[Turn], pictures: Sequence[Picture], store: Callable[[Picture], str]
) -> list[Message]:
    """Returns OpenAI-style messages. Raises unless it is certain which image goes where."""
    contents = [_parts(turn) for turn in turns]
    if all(part["type"] in _TEXTS for parts in contents for part in parts):
        contents = [
            list(_split_at_tokens(parts)) if turn.role in ("user", "tool") else parts
            for turn, parts in zip(turns, contents, strict=True)
        ]
    shown = [part for parts in contents for part in parts if part["type"] in _PICTURES]
    paths = map(store, _pointed_at(shown, pictures))
    messages: list[Message] = []
    for turn, parts in zip(turns, contents, strict=True):
        content = [
            {"type": "text", "text": part["text"]}
            if part["type"] in _TEXTS
            else {"type": "image_url", "image_url": {"url": next(paths)}}
            for part in parts
        ]
        fields = turn.model_dump(exclude={"content", "tool_calls"})
        message = {name: value for name, value in fields.items() if value}
        has_image = any("image_url" in part for part in content)
        plain = not has_image and (isinstance(turn.content, str) or not content)
        messages.append({**message, "content": (turn.content or "") if plain else content})
    _add_calls(turns, messages)
    return messages


def _parts(turn: Turn) -> list[dict[str, Any]]:
    if isinstance(turn.content, str):
        return [{"type": "text", "text": turn.content}]
    parts = turn.content or []
    for part in parts:
        if (kind := part.get("type")) not in (*_TEXTS, *_PICTURES):
            raise ValueError(
                f"a message has a part of type {kind!r:.80}, which is no text or image"
            )
        if kind in _TEXTS and not isinstance(part.get("text") or "", str):
            raise ValueError("a part of type 'text' holds something other than text")
    return [part for part in parts if part["type"] in _PICTURES or part.get("text")]


def _split_at_tokens(parts: Sequence[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for part in parts:
        for number, text in enumerate(_TOKEN.split(part["text"])):
            yield from [{"type": "image"}] * bool(number)
            yield from [{"type": "text", "text": text}] * bool(text)


def _pointed_at(parts: Sequence[dict[str, Any]], pictures: Sequence[Picture]) -> list[Picture]:
    """Returns the picture that each image part means."""
    pointers = [_pointer(part, pictures) for part in parts]
    if not pointers:
        raise ValueError(f"no message points at any of its {len(pictures)} images")
    if all(pointer is None for pointer in pointers):
        if len(pointers) != len(pictures):
            raise ValueError(
                f"its messages have {len(pointers)} image placeholders, and it has"
                f" {len(pictures)} images"
            )
        return list(pictures)
    known = [pointer for pointer in pointers if pointer is not None]
    if len(known) < len(pointers):
        raise ValueError("some image parts say which image they mean, and others do not")
    used = {pointer for pointer in known if isinstance(pointer, int)}
    if used and (unused := sorted(set(range(len(pictures))) - used)):
        raise ValueError(f"no message points at its image {unused[0]}")
    return [pictures[pointer] if isinstance(pointer, int) else pointer for pointer in known]


def _pointer(part: dict[str, Any], pictures: Sequence[Picture]) -> int | Picture | None:
    """Returns a place in `pictures`, a picture that the part holds, or None for a placeholder."""
    fields = {name: _unwrapped(value) for name, value in part.items() if name not in _HINTS}
    given = {name: value for name, value in fields.items() if not _is_blank(value)}
    if unknown := [name for name in given if name not in _POINTERS]:
        raise ValueError(f"a message points at an image by {unknown[0]!r:.80}, which is not known")
    found = {_resolved(value, pictures) for value in given.values()}
    if len(found) > 1:
        raise ValueError(f"an image part's {' and '.join(given)} point at different images")
    return next(iter(found), None)


def _unwrapped(value: Any) -> Any:
    """Returns the address in OpenAI's `{url, detail}`. Any other value is kept."""
    if isinstance(value, dict) and (fields := cast(Message, value)).keys() <= {"url", "detail"}:
        return fields.get("url")
    return cast(Any, value)


def _is_blank(value: Any) -> bool:
    return value in (None, "") or (isinstance(value, str) and bool(_TOKEN.fullmatch(value)))


def _resolved(value: Any, pictures: Sequence[Picture]) -> int | Picture:
    if isinstance(value, dict) and "bytes" in value:
        return Picture.model_validate(value)
    text = str(cast(object, value))
    if re.match(r"data:image/[\w.+-]+;base64,", text):
        try:
            return Picture(bytes=base64.b64decode(text.partition(",")[2]))
        except ValueError:
            raise ValueError("a message has a data URL that is not valid base64") from None
    is_address = "://" in text and not text.startswith("file://")
    for name_of in (str,) if is_address else (str, _file_name):
        names = [one.path and name_of(one.path) for one in pictures]
        if names.count(name_of(text)) == 1:
            return names.index(name_of(text))
    if re.fullmatch(r"-?\d{1,9}", text):
        if not 0 <= int(text) < len(pictures):
            raise ValueError(
                f"a message points at image {text}, and its {len(pictures)} are counted from 0"
            )
        return int(text)
    raise ValueError(
        f"a message points at the image {text[:200]!r}, which is not the path of just one of its"
        " images. No address is fetched"
    )


def _file_name(path: str) -> str:
    return PureWindowsPath(path).name  # It takes either kind of slash.


def _add_calls(turns: Sequence[Turn], messages: Sequence[Message]) -> None:
    """Adds the tool calls as servers want them: with ids, and with their arguments as text."""
    numbers, unanswered = count(), list[str]()
    for turn, message in zip(turns, messages, strict=True):
        if turn.tool_calls:
            unanswered = [call.id or f"call_{next(numbers)}" for call in turn.tool_calls]
            message["tool_calls"] = [
                {"id": id, "type": "function", "function": _as_sent(call.function)}
                for id, call in zip(unanswered, turn.tool_calls, strict=True)
            ]
        elif turn.role == "tool" and unanswered:
            message.setdefault("tool_call_id", unanswered.pop(0))


def _as_sent(function: _Function) -> Message:
    given = function.arguments
    text = given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
    return {"name": function.name, "arguments": text}
