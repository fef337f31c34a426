"""How an agent went about a task, step by step."""

from collections.abc import Sequence
from typing import Protocol

from ..actions import Action
from ..engines.requests import Call
from ..trajectories.trajectory import Target


class Acted(Protocol):
    """What grading reads of a step. A recorded `Step` is one."""

    @property
    def actions(self) -> Sequence[Action]: ...
    @property
    def targets(self) -> Sequence[Target | None]: ...
    @property
    def commands(self) -> Sequence[Call]: ...
    @property
    def seen(self) -> Sequence[str]: ...
    @property
    def error(self) -> str | None: ...
