"""The Inspect task, `inspect eval tellerbox/finance`."""

import json
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    Content,
    ContentImage,
    ContentText,
    ModelOutput,
    get_model,
)
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolCall, ToolInfo
from inspect_ai.util import LimitExceededError
from jsonref import replace_refs  # pyright: ignore[reportMissingTypeStubs, reportUnknownVariableType]

from ...agents import Conversation
from ...agents.models.failures import is_the_models
from ...agents.models.history import SCREENSHOTS, Json
from ...trajectories import Report
from .attempt import Attempts
from .choice import Listed, chosen

__all__ = ["finance"]

_REPORT = "tellerbox:report"


@task
def finance(
    tasks: Listed = "*",
    seeds: Listed = 0,
    dialect: str = "qwen",
    screenshots: int = SCREENSHOTS,
    **options: Any,
) -> Task:
    """A sample for each task and seed. `options` are `url`, `out` and an episode's own."""
    samples = [
        Sample(
            f"{template.id}, seed {seed}",
            id=f"{template.id}/{seed}",
            metadata={"task": template.id, "seed": seed, "difficulty": str(template.difficulty)},
        )
        for template, seed in chosen(tasks, seeds)
    ]
    return Task(samples, solver=play(dialect, screenshots, options), scorer=[score(), success()])


@solver
def play(dialect: str, screenshots: int, options: dict[str, Any]) -> Solver:
    attempts = Attempts(**options)
    attempts.check(dialect, screenshots)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        conversation = Conversation(dialect, screenshots)

        async def ask() -> Json | None:
            request = [_message(message) for message in conversation.messages]
            tools = [_tool(tool["function"]) for tool in conversation.tools]
            try:
                state.output = output = await get_model().generate(request, tools)
            except RuntimeError as error:
                # Inspect knows a full context only by OpenAI's code for it, which vLLM lacks.
                if is_the_models(getattr(error, "status_code", None), str(error.__cause__)):
                    return None
                raise
            state.messages = [*request, *(choice.message for choice in output.choices[:1])]
            stopped = not output.choices or output.stop_reason in ("model_length", "content_filter")
            return None if stopped else _choice(output)

        def graded(report: Report, _reward: float) -> None:
            state.store.set(_REPORT, report.model_dump(mode="json"))

        task, seed = state.metadata["task"], state.metadata["seed"]
        await attempts.play(task, seed, conversation, ask, graded, limits=(LimitExceededError,))
        return state

    return solve


@scorer(metrics=[mean(), stderr()])
def score() -> Scorer:
    """The episode's score, from 0 to 1, with its checks and its whole report."""

    async def read(state: TaskState, target: Target) -> Score:
        report = _report(state)
        lines = [
            f"{'Passed' if c.passed else 'Failed'}: {c.name}. {c.detail}" for c in report.checks
        ]
        lines += [f"Side effect: {effect.description}" for effect in report.side_effects]
        return Score(
            value=report.score,
            answer=report.answer,
            explanation="\n".join(lines),
            metadata=report.model_dump(mode="json"),
        )

    return read


@scorer(metrics=[mean(), stderr()])
def success() -> Scorer:
    async def read(state: TaskState, target: Target) -> Score:
        return Score(value=float(_report(state).success))

    return read


def _report(state: TaskState) -> Report:
    if (report := state.store.get(_REPORT)) is None:
        raise ValueError("No episode was graded. The task needs its own solver.")
    return Report.model_validate(report)


def _message(message: Json) -> ChatMessage:
    content: str | list[Json] = message["content"]
    said: str | list[Content] = content if isinstance(content, str) else list(map(_part, content))
    match message["role"]:
        case "system":
            return ChatMessageSystem(content=said)
        case "user":
            return ChatMessageUser(content=said)
        case "tool":
            return ChatMessageTool(content=said, tool_call_id=message["tool_call_id"])
        case _:
            calls = [
                ToolCall(
                    call["id"], call["function"]["name"], json.loads(call["function"]["arguments"])
                )
                for call in message.get("tool_calls", [])
            ]
            return ChatMessageAssistant(content=said, tool_calls=calls or None)


def _part(part: Json) -> Content:
    if part["type"] == "text":
        return ContentText(text=part["text"])
    return ContentImage(image=part["image_url"]["url"])


def _tool(function: Json) -> ToolInfo:
    # Inspect would drop a `$ref`, and with it the fields of a nested argument.
    return ToolInfo.model_validate(
        function | {"parameters": replace_refs(function["parameters"], proxies=False)}
    )


def _choice(output: ModelOutput) -> Json:
    # A call that Inspect could not read has no arguments. As it is, it might be carried out.
    calls = [
        {
            "id": call.id,
            "function": {
                "name": call.function,
                "arguments": "unreadable" if call.parse_error else json.dumps(call.arguments),
            },
        }
        for call in output.message.tool_calls or ()
    ]
    return {
        "message": {"content": output.message.text, "tool_calls": calls},
        "finish_reason": "length" if output.stop_reason == "max_tokens" else "stop",
    }
