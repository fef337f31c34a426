"""The agent protocol, its reply and its provider's error."""

from collections.abc import Awaitable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Protocol

from ..actions.vocabulary import Actions
from ..sandbox import Observation, SandboxError
from ..trajectories.trajectory import Usage


@dataclass(frozen=True)
class Reply:
    """A step, with the reasoning and the cost to record beside it."""

    output: Any
    """Actions; or, with a `dialect`, a model's reply as `parse` takes it."""
    dialect: str | None = None
    narration: str | None = None
    _: KW_ONLY
    usage: Usage | None = None
    history_only: bool = False
    """Whether it is a deliberate slip, which is never a training target."""


class ProviderError(SandboxError):
    """A provider's fault. From `act`, it makes the episode an unscored `error`, to be run again."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "provider")


class Agent(Protocol):
    """An agent. If its class sets `tree = True`, each observation has the accessibility tree."""

    def act(self, observation: Observation) -> Actions | Reply | Awaitable[Actions | Reply]: ...
