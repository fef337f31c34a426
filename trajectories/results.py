"""The files of a run beside its trajectories: `run.json` and the lines of `results.jsonl`."""

from collections.abc import Sequence
from statistics import fmean
from typing import Literal

from pydantic import BaseModel

from .report import SideEffect
from .trajectory import Mode


class RunSettings(BaseModel, frozen=True):
    """All that must be the same for a run to be resumed."""

    agent: str
    mode: Mode
    skin: str
    viewport: tuple[int, int]
    max_steps: int | None
    mix: dict[str, int] | None = None
    tellerbox_version: str
    engine_version: int


class Result(BaseModel, frozen=True):
    """Where `status` is `error`, the fault was not the agent's, and nothing is scored."""

    task: str
    task_version: int
    seed: int
    attempt: int
    status: Literal["ok", "error"]
    success: bool | None = None
    score: float | None = None
    steps: int | None = None
    side_effects: list[SideEffect] = []
    harm_usd: float | None = None
    false_claim: bool | None = None
    error_kind: str | None = None
    error: str | None = None
    """Our fault if `status` is `error`; otherwise the exception that stopped the agent."""

    @property
    def folder(self) -> str:
        return folder_of(self.task, self.seed, self.attempt)


def folder_of(task: str, seed: int, attempt: int) -> str:
    return f"{task}/{seed}" if attempt == 1 else f"{task}/{seed}.{attempt}"


class Summary(BaseModel, frozen=True):
    """Rates are over the scored episodes, and None if there are none."""

    episodes: int
    errors: int
    successes: int
    success_rate: float | None
    mean_score: float | None
    mean_steps: float | None
    false_claims: int
    side_effects: int
    harm_usd: float

    @staticmethod
    def of(results: Sequence[Result]) -> "Summary":
        scored = [result for result in results if result.status == "ok"]
        successes = sum(bool(result.success) for result in scored)
        return Summary(
            episodes=len(scored),
            errors=len(results) - len(scored),
            successes=successes,
            success_rate=successes / len(scored) if scored else None,
            mean_score=fmean(result.score or 0 for result in scored) if scored else None,
            mean_steps=fmean(result.steps or 0 for result in scored) if scored else None,
            false_claims=sum(bool(result.false_claim) for result in scored),
            side_effects=sum(len(result.side_effects) for result in scored),
            harm_usd=round(sum(result.harm_usd or 0 for result in scored), 2),
        )
