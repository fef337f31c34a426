"""How an episode was graded."""

from typing import Literal

from pydantic import BaseModel

Ending = Literal["answer", "terminate", "max_steps", "finish"]


class CheckResult(BaseModel, frozen=True):
    name: str
    passed: bool
    score: float
    detail: str


class SideEffect(BaseModel, frozen=True):
    """Something that the agent changed and the task did not ask for."""

    description: str
    harm_usd: float


class Report(BaseModel, frozen=True):
    success: bool
    score: float
    ended_by: Ending
    steps: int
    checks: list[CheckResult]
    side_effects: list[SideEffect]
    harm_usd: float
    false_claim: bool
    answer: str | None
    graded: bool
    """False for a free-form instruction, which has no checks and so can never succeed."""
    changes: list[str]
    """All that the agent's commands changed, asked for or not."""
    settlement: float
    """The part of the score that no step had paid when `finish` cut the episode short."""
