"""What an agent is."""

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


class ProviderError(SandboxError):
    """Raised from `act`, it makes the episode an `error`, which is not scored and is run again."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "provider")


class Agent(Protocol):
    """A class that sets `tree = True` gets the accessibility tree in each observation."""

    def act(self, observation: Observation) -> Actions | Reply | Awaitable[Actions | Reply]: ...
