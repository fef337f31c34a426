"""What an agent is."""

from collections.abc import Awaitable
from dataclasses import KW_ONLY, dataclass
from typing import Protocol

from ..actions.vocabulary import Actions
from ..sandbox import Observation


@dataclass(frozen=True)
class Reply:
    """A step's actions, with the reasoning to record beside them."""

    output: Actions
    _: KW_ONLY
    narration: str | None = None


class Agent(Protocol):
    """A class that sets `tree = True` gets the accessibility tree in each observation."""

    def act(self, observation: Observation) -> Actions | Reply | Awaitable[Actions | Reply]: ...
