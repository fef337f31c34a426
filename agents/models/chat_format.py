"""The messages of chat completions, which need no SDK to build."""

import json
import re
from collections.abc import Callable, Sequence

from ...actions.dialects.fields import Fields
from ...actions.dialects.markup import call_in_reasoning
from ...sandbox import Observation
from .feedback import Part, data_url, outcomes
from .history import Completion, Json, MessageFormat

_CALLS = re.compile(
    r"<tool_call>.*?(</tool_call>|\Z)|```.*?(```|\Z)|^Action:\s*\w+\(.*|^#+ *Code:.*", re.S | re.M
)
_LABELS = re.compile(
    r"</?(think|thinking|answer)>|<\|\w+_of_box\|>|^(#+ *)?(Thought|Action):\s*", re.M
)
_GLM_BOX = re.compile(r"<\|(begin|end)_of_box\|>")
"""Tokens that GLM's guide says to leave out of the history."""


def image_url(image: bytes) -> Json:
    return {"type": "image_url", "image_url": {"url": data_url(image)}}


class ChatFormat(MessageFormat):
    def __init__(self, image: Callable[[bytes], Json] = image_url) -> None:
        self._image = image

    def user(self, parts: Sequence[Part]) -> Json:
        if all(isinstance(part, str) for part in parts):  # Servers of text models take no lists.
            return {"role": "user", "content": "\n".join(map(str, parts))}
        content = [
            {"type": "text", "text": part} if isinstance(part, str) else self._image(part)
            for part in parts
        ]
        return {"role": "user", "content": content}

    def follow(self, completion: Completion, observation: Observation) -> list[Json]:
        text = (completion.said.get("content") or "").rpartition("</think>")[2]
        text = _GLM_BOX.sub("", text).strip()
        calls: list[Json] = completion.said.get("tool_calls") or []
        functions = [_well_formed(call.get("function", {})) for call in calls]
        if not (calls and observation.tools):
            for function in functions:
                call = {**function, "arguments": json.loads(function["arguments"])}
                text += f"\n<tool_call>\n{json.dumps(call)}\n</tool_call>"
            return self._as_text(text.strip(), observation)
        calls = [
            {"id": call.get("id", f"call_{at}"), "type": "function", "function": function}
            for at, (call, function) in enumerate(zip(calls, functions, strict=True))
        ]
        results = outcomes([function["name"] for function in functions], observation)
        return [
            {"role": "assistant", "content": text, "tool_calls": calls},
            *(
                {"role": "tool", "tool_call_id": call["id"], "content": result.text}
                for call, result in zip(calls, results, strict=True)
            ),
            # A tool's message may hold only text.
            *([self.user(observation.images)] if observation.images else []),
        ]


def with_system(prompt: str, task: str, messages: list[Json]) -> list[Json]:
    """Puts the system message first. It repeats the task, since Ollama drops the oldest others."""
    return [{"role": "system", "content": f"{prompt}\n\n# Task\n\n{task}"}, *messages]


def completion_of(choice: Json, *, on_screen: bool) -> Completion:
    """Reads a choice of a chat completion."""
    message = choice["message"]
    text = message.get("content") or ""
    thought = message.get("reasoning_content") or message.get("reasoning")
    whole = text.strip() and choice.get("finish_reason") != "length"
    only_text = on_screen and whole and not message.get("tool_calls")
    if not (text.strip() or message.get("tool_calls")):
        message = {"content": call_in_reasoning(Fields(choice | message))}
    narration = [thought, _LABELS.sub("", _CALLS.sub("", text))]
    return Completion(text if only_text else {"choices": [choice]}, message, narration)


def _well_formed(function: Json) -> Json:
    """Returns a call with valid JSON arguments, as servers reject a history with bad ones."""
    arguments = function.get("arguments", "")
    try:
        arguments = json.loads(arguments) if isinstance(arguments, str) else arguments
    except (ValueError, RecursionError):
        arguments = None
    text = json.dumps(arguments if isinstance(arguments, dict) else {})
    return {"name": function.get("name", ""), "arguments": text}
