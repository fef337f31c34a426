"""Classes for the `environment_factory` of TRL's `GRPOTrainer`.

TRL offers a model each public method but `reset` and `get_reward`, by its signature and docstring.
"""

import inspect
import json
import logging
from collections.abc import Callable, Mapping
from io import BytesIO
from itertools import islice
from typing import Any, ClassVar, TypeVar

from PIL import Image

from ...actions.prompt import computer_use_tool
from ...agents.models.feedback import Part, as_message, shown
from ...agents.models.history import Json
from ...agents.models.prompts import functions_for, prompt_beside_tools
from ...sandbox import SandboxError
from ...sandbox.task_choice import Globs, choose_task
from ...tasks import TrainingSeeds
from ...trajectories.trajectory import Mode
from .attempt import ENDED, Attempt, Attempts

__all__ = ["ScreenEnvironment", "ToolsEnvironment"]

_F = TypeVar("_F", bound=Callable[..., Any])
_TYPES = {"string": str, "integer": int, "number": float}


class _Environment:
    """One rollout at a time. Its arguments are `url`, `out` and an episode's options."""

    MODE: ClassVar[Mode]

    def __init__(self, **options: Any) -> None:
        if options.setdefault("mode", self.MODE) != self.MODE:
            raise ValueError("Use ScreenEnvironment for gui mode, and ToolsEnvironment for tools.")
        self._attempts = Attempts(**options)
        self._attempt: Attempt | None = None

    @classmethod
    def rows(
        cls,
        tasks: Globs = (),
        count: int = 1000,
        *,
        seed: int = 0,
        mix: Mapping[str, int] | None = None,
    ) -> list[Json]:
        """Draws tasks on training seeds. TRL repeats a row for its group, which so shares both."""
        system = {"role": "system", "content": prompt_beside_tools(on_screen=cls.MODE == "gui")}
        prompt = [system, {"role": "user", "content": ""}]
        return [
            {"prompt": prompt, "task": choose_task(tasks, mix, drawn), "seed": drawn}
            for drawn in islice(TrainingSeeds(seed), count)
        ]

    def reset(
        self, task: str | None = None, seed: int | None = None, prompt: Any = (), **_columns: Any
    ) -> str | list[Json]:
        """Starts a row's episode, and returns what TRL adds to its prompt."""
        if task is None or seed is None:
            raise ValueError(
                "Each row needs a `task` and a `seed`, so that its group shares them."
                f" {type(self).__name__}.rows() makes such rows."
            )
        if self._attempt:
            self._attempt.close()
        self._attempt = self._attempts.open(task, seed)
        first = self._attempt.observation
        texts = [first.instruction]
        if first.tools:
            functions = "\n".join(map(json.dumps, functions_for(first.tools)))
            texts.insert(0, f"`call_tool` calls any of these:\n{functions}\n\n# Task")
        if not any(message["role"] == "system" for message in prompt):
            texts.insert(0, prompt_beside_tools(on_screen=not first.tools))
        return _content(["\n\n".join(texts), *shown(first)])

    def get_reward(self) -> float | None:
        """Returns the sum of the rewards; after a fault of the sandbox None, which TRL skips."""
        attempt = self._started
        try:
            if not attempt.fault:
                attempt.finish()
                return attempt.reward
        except SandboxError as fault:
            attempt.fault = fault
        logging.getLogger(__name__).warning("A rollout is not scored. %s", attempt.fault)
        return None

    async def _call(self, name: str, arguments: Mapping[str, Any]) -> str | list[Json]:
        if (seen := await self._started.call(name, arguments)) is None:
            return ENDED
        parts = as_message(seen)
        if not self._started.running:  # The last screen would only cost tokens.
            parts = [*(part for part in parts if isinstance(part, str)), ENDED]
        return _content(parts)

    @property
    def _started(self) -> Attempt:
        if not self._attempt:
            raise ValueError("Call reset first.")
        return self._attempt


def _content(parts: list[Part]) -> str | list[Json]:
    if all(isinstance(part, str) for part in parts):
        return "\n".join(map(str, parts))
    return [
        {"type": "text", "text": part}
        if isinstance(part, str)
        else {"type": "image", "image": Image.open(BytesIO(part)).convert("RGB")}
        for part in parts
    ]


def _described_as(function: Json) -> Callable[[_F], _F]:
    """Gives a method the signature and docstring from which TRL makes this function's schema."""
    fields, required = function["parameters"]["properties"], function["parameters"]["required"]

    def hint(schema: Json) -> Any:
        return list[hint(schema["items"])] if "items" in schema else _TYPES[schema["type"]]

    def line(name: str, schema: Json) -> str:
        choices = f" (choices: {json.dumps(schema['enum'])})" if "enum" in schema else ""
        return f"    {name}: {' '.join(schema['description'].split())}{choices}"

    def describe(method: Any) -> Any:
        kind = inspect.Parameter
        arguments = "\n".join(line(*field) for field in fields.items())
        method.__doc__ = f"{function['description']}\n\nArgs:\n{arguments}"
        method.__annotations__ = hints = {name: hint(schema) for name, schema in fields.items()}
        named = (
            kind(
                name,
                kind.KEYWORD_ONLY,
                default=kind.empty if name in required else None,
                annotation=of,
            )
            for name, of in hints.items()
        )
        method.__signature__ = inspect.Signature([kind("self", kind.POSITIONAL_ONLY), *named])
        return method

    return describe


class ScreenEnvironment(_Environment):
    """Episodes on a screen, for a model that takes images."""

    MODE = "gui"

    @_described_as(computer_use_tool()["function"])
    async def computer_use(self, /, **action: Any) -> str | list[Json]:
        return await self._call("computer_use", action)


class ToolsEnvironment(_Environment):
    """Episodes in `tools` mode. TRL fixes a class's tools, and a task's vary, so one calls all."""

    MODE = "tools"

    async def call_tool(self, name: str, arguments: dict[str, Any] | None = None):  # noqa: ANN201
        """Calls one of the tools that the user lists.

        Args:
            name: The tool's name.
            arguments: Its arguments.
        """
        return await self._call(name, {} if arguments is None else arguments)
