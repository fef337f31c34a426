"""OpenAI's computer use, on the Responses API."""

import io
from collections.abc import Sequence
from functools import cache
from typing import Any

from openai import omit
from PIL import Image, ImageDraw

from ...sandbox import Observation
from .failures import ContextOverflow, Refused
from .feedback import OMITTED, Part, as_message, data_url, news, outcomes, shown
from .history import Completion, Json
from .model import Request, dumped
from .openai_sdk import OpenAIModel


class Client(OpenAIModel):
    @property
    def _preview(self) -> bool:
        return self.name.startswith("computer-use-preview")

    async def _send(self, request: Request) -> Completion:
        tools: list[Any] = [{"type": "function", "strict": False, **f} for f in request.functions]
        preview = self._preview
        if request.screen and preview:
            size = {"display_width": request.screen[0], "display_height": request.screen[1]}
            tools.insert(0, {"type": "computer_use_preview", "environment": "browser", **size})
        elif request.screen:
            tools.insert(0, {"type": "computer"})
        history: list[Any] = request.messages
        if request.screen and not preview:
            history = _with_one_image(history)
        response = dumped(
            await self._client.responses.create(
                model=self.name,
                instructions=request.system,
                input=history,
                tools=tools,
                # Were the server to keep the conversation, it would keep every screenshot in it.
                store=False,
                include=["reasoning.encrypted_content"] if request.screen else omit,
                reasoning={"summary": "auto"} if request.screen else omit,
                truncation="auto" if preview else omit,
                extra_body=self._extra_body,
            )
        )
        if error := response.get("error"):
            if error["code"] == "context_length_exceeded":
                raise ContextOverflow(error["message"])
            refused = "policy" in error["code"] or error["code"] == "invalid_prompt"
            raise (Refused if refused else RuntimeError)(error["message"])
        items, usage = response["output"], response.get("usage", {})
        parts = [p for item in items for p in item.get("summary", []) + item.get("content", [])]
        stop = response.get("incomplete_details", {}).get("reason")
        if refusals := [part["refusal"] for part in parts if "refusal" in part]:
            raise Refused(refusals[0])
        if stop == "content_filter":
            raise Refused(stop)
        checks = [check for item in items for check in item.get("pending_safety_checks", [])]
        return Completion(
            {k: response[k] for k in ("status", "incomplete_details", "output") if k in response},
            items,
            [part.get("text") for part in parts]
            + [f"Safety check, acknowledged: {check.get('message')}" for check in checks],
            usage.get("input_tokens"),
            usage.get("output_tokens"),
        )

    def user(self, parts: Sequence[Part]) -> Json:
        detail = "auto" if self._preview else "original"  # Shrinking would shift the clicks.
        content = [
            {"type": "input_text", "text": part}
            if isinstance(part, str)
            else {"type": "input_image", "image_url": data_url(part), "detail": detail}
            for part in parts
        ]
        return {"role": "user", "content": content}

    def follow(self, completion: Completion, observation: Observation) -> list[Json]:
        # Items go back as they came, but the API refuses reasoning that nothing follows.
        items: list[Json] = list(completion.said)
        while items and items[-1]["type"] == "reasoning":
            items.pop()
        if not items:
            return self._as_text("", observation)
        looks = [item for item in items if item["type"] == "computer_call"]
        functions = [item for item in items if item["type"] == "function_call"]
        if not (looks or functions):
            return [*items, self.user(as_message(observation))]
        results = outcomes([function["name"] for function in functions], observation)
        answers: list[Json] = [
            {"type": "function_call_output", "call_id": function["call_id"], "output": result.text}
            for function, result in zip(functions, results, strict=True)
        ]
        for look in looks:
            url = data_url(observation.screenshot or _omitted())
            answer: Json = {"type": "computer_call_output", "call_id": look["call_id"]}
            answer["output"] = {"type": "computer_screenshot", "image_url": url}
            if checks := look.get("pending_safety_checks"):
                answer["acknowledged_safety_checks"] = checks
            answers.append(answer)
        rest = [*([] if functions else news(observation)), *([] if looks else shown(observation))]
        return [*items, *answers, *([self.user(rest)] if rest else [])]


def _with_one_image(items: list[Json]) -> list[Json]:
    """Keeps only the latest image in the user's messages. The computer tool refuses a second."""
    parts = [part for item in items if item.get("role") == "user" for part in item["content"]]
    images = [part for part in parts if part["type"] == "input_image"]

    def kept(part: Json) -> Json:
        older = part["type"] == "input_image" and part is not images[-1]
        return {"type": "input_text", "text": OMITTED} if older else part

    return [
        {**item, "content": list(map(kept, item["content"]))}
        if item.get("role") == "user"
        else item
        for item in items
    ]


@cache
def _omitted() -> bytes:
    """A small image in place of an old screenshot, since only an image answers a computer call."""
    card, file = Image.new("L", (256, 32), "white"), io.BytesIO()
    ImageDraw.Draw(card).text((8, 8), OMITTED, fill="black")
    card.save(file, "JPEG")
    return file.getvalue()
