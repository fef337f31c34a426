"""Gemini's computer use."""

from collections.abc import Sequence
from typing import Any

from google import genai
from google.genai import types

from ...actions.dialects.drafts import SPEECH
from ...sandbox import Observation
from .failures import Refused
from .feedback import Part, as_message, media_type, outcomes, shown
from .history import Completion, Json
from .model import Model, Request, dumped

_ATTEMPTS, _PATIENCE_MS = 3, 600_000
"""The attempts and timeout, as in the other SDKs. This one's defaults are one try and no limit."""
_REFUSALS = (
    "SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "IMAGE_SAFETY",
    "IMAGE_PROHIBITED_CONTENT", "IMAGE_RECITATION", "ESCALATION", "MODEL_ARMOR",
)  # fmt: skip
_NOT_THE_MODELS = ("MISSING_THOUGHT_SIGNATURE", "PUP_LIMITED_DISABLED")
"""Reasons to stop that lie with the request or the account."""
_COMPUTER = {
    "environment": "ENVIRONMENT_BROWSER",
    "excluded_predefined_functions": ["navigate", "search"],
}


class Client(Model):
    KEYS = ("GEMINI_API_KEY", "GOOGLE_API_KEY")

    def _connect(self, key: str, base_url: str | None) -> None:
        options = types.HttpOptions(
            base_url=base_url,
            timeout=_PATIENCE_MS,
            retry_options=types.HttpRetryOptions(attempts=_ATTEMPTS),
            extra_body=self._extra_body,
        )
        self._client = genai.Client(api_key=key, http_options=options)

    async def close(self) -> None:
        await self._client.aio.aclose()

    async def _send(self, request: Request) -> Completion:
        functions = [
            types.FunctionDeclaration(
                name=f["name"], description=f["description"], parameters_json_schema=f["parameters"]
            )
            for f in request.functions
        ]
        computer = (
            [types.Tool.model_validate({"computer_use": _COMPUTER})] if request.screen else []
        )
        config = types.GenerateContentConfig(
            system_instruction=request.system,
            tools=[*computer, types.Tool(function_declarations=functions)],
            thinking_config=types.ThinkingConfig(include_thoughts=True),
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )
        models: Any = self._client.aio.models
        response = dumped(
            await models.generate_content(
                model=self.name, contents=request.messages, config=config
            ),
            by_alias=False,
        )
        if blocked := response.get("prompt_feedback", {}).get("block_reason"):
            raise Refused(blocked)
        candidate, usage = response["candidates"][0], response.get("usage_metadata", {})
        if candidate.get("finish_reason") in _REFUSALS:
            raise Refused(candidate["finish_reason"])
        if candidate.get("finish_reason") in _NOT_THE_MODELS:
            raise RuntimeError(candidate["finish_reason"])
        parts = candidate.get("content", {}).get("parts", [])
        written = [usage.get(f"{kind}_token_count") for kind in ("candidates", "thoughts")]
        return Completion(
            {"candidates": [candidate]},
            parts,
            [line for part in parts for line in _narration(part)],
            usage.get("prompt_token_count"),
            sum(filter(None, written)) if usage else None,
        )

    def user(self, parts: Sequence[Part]) -> Json:
        return {"role": "user", "parts": [_part(part) for part in parts]}

    def follow(self, completion: Completion, observation: Observation) -> list[Json]:
        # They go back whole, for the signatures of the model's thoughts.
        said = {"role": "model", "parts": completion.said or [{"text": "(No reply.)"}]}
        calls = [part["function_call"] for part in completion.said if "function_call" in part]
        if not calls:
            return [said, self.user(as_message(observation))]
        made = outcomes([call.get("name", "") for call in calls], observation)
        answers: list[Json] = []
        for call, (text, failed) in zip(calls, made, strict=True):
            response = {"error" if failed else "output": text}
            if observation.url:
                response["url"] = observation.url
            if observation.url and "safety_decision" in call.get("args", {}):
                response["safety_acknowledgement"] = "true"
            answers.append({"id": call.get("id"), "name": call.get("name"), "response": response})
        screen = [_part(part) for part in shown(observation)]
        if answers[-1]["name"] not in SPEECH and not observation.images:
            answers[-1]["parts"], screen = screen if observation.screenshot else None, []
        parts = [{"function_response": answer} for answer in answers]
        return [said, {"role": "user", "parts": parts + screen}]


def _part(part: Part) -> Json:
    if isinstance(part, str):
        return {"text": part}
    return {"inline_data": {"mime_type": media_type(part), "data": part}}


def _narration(part: Json) -> list[str]:
    given = part.get("function_call", {}).get("args", {})
    lines = [part.get("text"), given.get("intent")]
    match given.get("safety_decision"):
        case {"explanation": str(why)}:
            lines.append(f"Safety check, acknowledged: {why}")
        case _:
            pass
    return [line for line in lines if isinstance(line, str)]
