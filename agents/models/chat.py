"""Any OpenAI-compatible chat endpoint, such as vLLM's, SGLang's or Ollama's."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from openai import omit

from ...sandbox import Observation
from .chat_format import ChatFormat, completion_of, with_system
from .failures import Refused
from .feedback import Part
from .history import Completion, Json
from .model import Request, dumped
from .openai_sdk import OpenAIModel

_FORMAT = ChatFormat()


class Client(OpenAIModel):
    TAKES_CONVERSATIONS = True

    async def _send(self, request: Request) -> Completion:
        messages: list[Any] = request.messages
        if request.system:
            messages = with_system(request.system, request.task, messages)
        # On a screen the tool is in the prompt, so that the server needs no tool parser.
        tools: list[Any] = [{"type": "function", "function": f} for f in request.functions]
        tools = [*request.tools] if request.screen else tools
        response = dumped(
            await self._client.chat.completions.create(
                model=self.name,
                messages=messages,
                tools=tools or omit,
                extra_body=self._extra_body,
            )
        )
        choice, usage = response["choices"][0], response.get("usage", {})
        refusal = choice["message"].get("refusal")
        if refusal or choice.get("finish_reason") == "content_filter":
            raise Refused(refusal or "content_filter")
        return replace(
            completion_of(choice, on_screen=bool(request.screen)),
            input_tokens=usage.get("prompt_tokens"),
            output_tokens=usage.get("completion_tokens"),
        )

    def user(self, parts: Sequence[Part]) -> Json:
        return _FORMAT.user(parts)

    def follow(self, completion: Completion, observation: Observation) -> list[Json]:
        return _FORMAT.follow(completion, observation)
