"""Turns an `--agent` name into a way to build one agent for each episode."""

import pkgutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..engines import Rng
from ..tasks import Task
from ..trajectories.trajectory import Source
from .agent import Agent
from .baselines import Noop, Random
from .oracle import Oracle


@dataclass(frozen=True)
class AgentKind:
    build: Callable[[Task, Rng], Agent]
    """Only the oracle is shown the task."""
    source: Source
    tree: bool = False
    blocks: bool = False
    """Whether its code may block, and so needs a thread."""


_BUILT_IN = {
    "oracle": AgentKind(lambda task, _: Oracle(task), "scripted", tree=True),
    "noop": AgentKind(lambda _task, _rng: Noop(), "scripted"),
    "random": AgentKind(lambda _, rng: Random(rng), "scripted"),
}


def load_agent(name: str) -> AgentKind:
    if name in _BUILT_IN:
        return _BUILT_IN[name]
    if ":" not in name:
        raise ValueError(f"No agent {name!r}: use {', '.join(_BUILT_IN)} or module:Class.")
    sys.path.append(str(Path.cwd()))
    try:
        kind = pkgutil.resolve_name(name)
    except Exception as error:
        raise ValueError(f"Cannot load the agent {name}: {type(error).__name__}: {error}") from None
    if not (isinstance(kind, type) and callable(getattr(kind, "act", None))):
        raise ValueError(f"{name} is not a class with an act(observation) method.")
    return AgentKind(
        lambda _task, _rng: kind(), "model", tree=getattr(kind, "tree", False) is True, blocks=True
    )
