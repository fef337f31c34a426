"""Turns an `--agent` name into a way to build one agent for each episode."""

import pkgutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..engines import Rng
from ..tasks import Task
from ..tasks.blame import located
from ..trajectories.trajectory import Mode, Source
from .agent import Agent
from .baselines import Noop, Random
from .models import Model, ModelAgent, is_model, load_model
from .models.history import SCREENSHOTS
from .oracle import Oracle


@dataclass(frozen=True)
class AgentKind:
    build: Callable[[Task, Rng], Agent]
    """The factory of an episode's agent. Only the oracle is shown the task."""
    source: Source
    tree: bool = False
    blocks: bool = False
    """Whether its code may block, and so needs a thread."""
    model: Model | None = None
    """The client that its agents share, which the caller closes."""


_BUILT_IN = {
    "oracle": AgentKind(lambda task, _: Oracle(task), "scripted", tree=True),
    "oracle:varied": AgentKind(Oracle, "scripted", tree=True),
    "noop": AgentKind(lambda _task, _rng: Noop(), "scripted"),
    "random": AgentKind(lambda _, rng: Random(rng), "scripted"),
}


def load_agent(
    name: str,
    *,
    base_url: str | None = None,
    dialect: str | None = None,
    mode: Mode = "gui",
    screenshots: int | None = None,
    extra_body: dict[str, Any] | None = None,
) -> AgentKind:
    if is_model(name):
        model = load_model(
            name, base_url=base_url, dialect=dialect, mode=mode, extra_body=extra_body
        )
        window = screenshots or SCREENSHOTS
        return AgentKind(lambda _task, _rng: ModelAgent(model, window), "model", model=model)
    if base_url or dialect or screenshots or extra_body:
        raise ValueError(
            "--base-url, --dialect, --screenshots and --extra-body are for an agent such as"
            f" openai:MODEL, not {name}."
        )
    if name in _BUILT_IN:
        return _BUILT_IN[name]
    if ":" not in name:
        known = ", ".join([*_BUILT_IN, "openai:MODEL", "anthropic:MODEL", "gemini:MODEL"])
        raise ValueError(f"No agent {name!r}: use {known} or module:Class.")
    sys.path.append(str(Path.cwd()))
    try:
        kind = pkgutil.resolve_name(name)
    except Exception as error:
        why = located(error, anywhere=False)
        raise ValueError(f"Cannot load the agent {name}: {why}") from None
    if not (isinstance(kind, type) and callable(getattr(kind, "act", None))):
        raise ValueError(f"{name} is not a class with an act(observation) method.")
    return AgentKind(
        lambda _task, _rng: kind(), "model", tree=getattr(kind, "tree", False) is True, blocks=True
    )
