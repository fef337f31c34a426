"""Any OpenAI-compatible chat endpoint, such as vLLM's, SGLang's or Ollama's."""

import json
import re
from collections.abc import Sequence
from typing import Any

from openai import omit

from ...actions.dialects.fields import Fields
from ...actions.dialects.markup import call_in_reasoning
from ...sandbox import Observation
from .failures import Refused
from .feedback import Part, data_url, outcomes
from .model import Completion, Json, Request, dumped
from .openai_sdk import OpenAIModel

_CALLS = re.compile(
    r"<tool_call>.*?(</tool_call>|\Z)|```.*?(```|\Z)|^Action:\s*\w+\(.*|^#+ *Code:.*", re.S | re.M
)
_LABELS = re.compile(
    r"</?(think|thinking|answer)>|<\|\w+_of_box\|>|^(#+ *)?(Thought|Action):\s*", re.M
)
_GLM_BOX = re.compile(r"<\|(begin|end)_of_box\|>")
"""Tokens that GLM's guide says to leave out of the history."""


class Client(OpenAIModel):
    async def _send(self, request: Request) -> Completion:
        system = [{"role": "system", "content": request.system}] if request.system else []
        messages: list[Any] = _with_task(system + request.messages, request.task)
        # On a screen the tool is in the prompt, so that the server needs no tool parser.
        tools: list[Any] = [{"type": "function", "function": f} for f in request.functions]
        response = dumped(
            await self._client.chat.completions.create(
                model=self.name,
                messages=messages,
                tools=omit if request.screen else tools,
                extra_body=self._extra_body,
            )
        )
        choice, usage = response["choices"][0], response.get("usage", {})
        message = choice["message"]
        if message.get("refusal") or choice.get("finish_reason") == "content_filter":
            raise Refused(message.get("refusal") or "content_filter")
        text = message.get("content", "")
        thought = message.get("reasoning_content") or message.get("reasoning")
        whole = text.strip() and choice.get("finish_reason") != "length"
        only_text = request.screen and whole and not message.get("tool_calls")
        if not (text.strip() or message.get("tool_calls")):
            message = {"content": call_in_reasoning(Fields(choice | message))}
        return Completion(
            text if only_text else {"choices": [choice]},
            message,
            [thought, _LABELS.sub("", _CALLS.sub("", text))],
            usage.get("prompt_tokens"),
            usage.get("completion_tokens"),
        )

    def user(self, parts: Sequence[Part]) -> Json:
        if all(isinstance(part, str) for part in parts):  # Servers of text models take no lists.
            return {"role": "user", "content": "\n".join(map(str, parts))}
        content = [
            {"type": "text", "text": part}
            if isinstance(part, str)
            else {"type": "image_url", "image_url": {"url": data_url(part)}}
            for part in parts
        ]
        return {"role": "user", "content": content}

    def follow(self, completion: Completion, observation: Observation) -> list[Json]:
        text = completion.said.get("content", "").rpartition("</think>")[2]
        text = _GLM_BOX.sub("", text).strip()
        calls: list[Json] = completion.said.get("tool_calls", [])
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


def _with_task(messages: list[Json], task: str) -> list[Json]:
    """Repeats the task in the system message, which Ollama keeps as it drops the oldest others."""
    if not task:
        return messages
    text = f"# Task\n\n{task}"
    match messages:
        case [{"role": "system", "content": str(prompt)}, *rest]:
            return [{"role": "system", "content": f"{prompt}\n\n{text}"}, *rest]
        case [{"role": "system", "content": parts}, *rest]:
            return [{"role": "system", "content": [*parts, {"type": "text", "text": text}]}, *rest]
        case _:
            return [{"role": "system", "content": text}, *messages]


def _well_formed(function: Json) -> Json:
    """Returns a call with valid JSON arguments, as servers reject a history with bad ones."""
    arguments = function.get("arguments", "")
    try:
        arguments = json.loads(arguments) if isinstance(arguments, str) else arguments
    except (ValueError, RecursionError):
        arguments = None
    text = json.dumps(arguments if isinstance(arguments, dict) else {})
    return {"name": function.get("name", ""), "arguments": text}
