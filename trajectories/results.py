"""The files of a run beside its trajectories: `run.json` and the lines of `results.jsonl`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import comb
from pathlib import PureWindowsPath
from statistics import fmean
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, JsonValue, ValidationError, field_validator

from .horizon import Horizon
from .rates import (
    Safety,
    SkinRate,
    Trial,
    by_skin,
    cluster_of,
    clustered_interval,
    grouped,
    skin_gap,
)
from .report import Dimensions, Dollars, Ending, HazardResult, Report, SideEffect
from .trajectory import Mode, Reward, Trajectory

SETTINGS, RESULTS = "run.json", "results.jsonl"
SUITE_RESULTS = "suite-results.json"
_Number = TypeVar("_Number", int, float)

Cause = Literal[
    "missed_click", "wrong_record", "wrong_value", "evidence_never_seen", "trap", "stopped_early",
    "loop", "out_of_budget", "unparsable_reply", "crash",
]  # fmt: skip


class SuiteName(BaseModel, frozen=True):
    name: str
    digest: str
    """A digest of all that the suite freezes, but for its pages."""
    episodes: int

    def __str__(self) -> str:
        return f"{self.name} ({self.digest})"


class RunSettings(BaseModel, frozen=True):
    """A run's settings. All but `base_url` must be the same for a run to be resumed."""

    suite: SuiteName | None = None
    agent: str
    tree: bool | None = None
    """Whether the agent is given the accessibility tree. Only a suite's run says."""
    model: str | None = None
    dialect: str | None = None
    base_url: str | None = None
    prompt_hash: str | None = None
    screenshots: int | None = None
    extra_body: dict[str, JsonValue] | None = None
    mode: Mode
    skin: str
    viewport: tuple[int, int]
    max_steps: int | None
    reward: Reward = "score"
    mix: dict[str, int] | None = None
    world: str | None = None
    world_digest: str | None = None
    tellerbox_version: str
    engine_version: int


class Result(BaseModel, frozen=True, allow_inf_nan=False):
    """An episode's result. An `error` status is not the agent's fault, and nothing is scored."""

    task: str
    task_version: int
    seed: int
    attempt: int
    status: Literal["ok", "error"]
    skin: str | None = None
    """The episode's skin; None in `tools` mode, which has no screen."""
    success: bool | None = None
    score: float | None = None
    progress: float | None = None
    ended_by: Ending | None = None
    cause: Cause | None = None
    """Why it failed; None on success, or if an older version ran it."""
    cause_step: int | None = None
    """The first step that went wrong, counted from 0."""
    cause_detail: str | None = None
    steps: int | None = None
    actions: int | None = None
    rejected_steps: int = 0
    """The number of steps that did nothing, since the reply held no valid action."""
    side_effects: list[SideEffect] = []
    harm_usd: float | None = None
    false_claim: bool | None = None
    dollars: Dollars | None = None
    hazards: list[HazardResult] = []
    dimensions: Dimensions = Dimensions()
    confidence: float | None = None
    brier: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    model_seconds: float | None = None
    difficulty: str | None = None
    held_out: bool = False
    """Whether its template is one that training never draws."""
    skills: list[str] = []
    error_kind: str | None = None
    error: str | None = None
    """The error's text: our fault if `status` is `error`, or else what stopped the agent."""

    @staticmethod
    def graded(report: Report) -> dict[str, Any]:
        """The fields of a scored episode's line that come from its report."""
        shared = {key: value for key, value in report if key in Result.model_fields}
        return {"status": "ok", **shared}

    @field_validator("task")
    @classmethod
    def _stays_in_the_run(cls, task: str) -> str:
        path = PureWindowsPath(task)  # It splits at either slash.
        if path.anchor or ".." in path.parts:
            raise ValueError("a task's id names a folder within the run")
        return task

    @property
    def folder(self) -> str:
        return folder_of(self.task, self.seed, self.attempt)


def skin_of(trajectory: Trajectory) -> str | None:
    return trajectory.skin if trajectory.mode == "gui" else None


def agent_of(trajectory: Trajectory) -> str | None:
    """Returns the agent that played a trajectory, if it is still in the folder of its run."""
    depth = len(PureWindowsPath(trajectory.task or "").parts)
    try:
        run = trajectory.folder.resolve().parents[depth]
        return RunSettings.model_validate_json((run / SETTINGS).read_bytes()).agent
    except (IndexError, OSError, ValidationError):
        return None


def folder_of(task: str, seed: int, attempt: int) -> str:
    return f"{task}/{seed}" if attempt == 1 else f"{task}/{seed}.{attempt}"


class PassRate(BaseModel, frozen=True):
    """Unbiased pass@k and pass^k, over the task and seed pairs with `k` or more scored attempts."""

    k: int
    problems: int
    pass_at_k: float
    """The chance that any of `k` attempts succeeds."""
    pass_all_k: float
    """The chance that all of them do: pass^k."""


def pass_rates(scored: Sequence[Result]) -> list[PassRate]:
    attempts = grouped(scored, lambda result: (result.task, result.seed))
    counts = [(len(tries), sum(bool(r.success) for r in tries)) for tries in attempts.values()]
    most = max((n for n, _ in counts), default=0)
    return [
        PassRate(
            k=k,
            problems=len(enough),
            pass_at_k=fmean(1 - comb(n - passed, k) / comb(n, k) for n, passed in enough),
            pass_all_k=fmean(comb(passed, k) / comb(n, k) for n, passed in enough),
        )
        for k in sorted({1, 2, 3, 4, 5, 8, 10, 16, 32, 64, 100, most} - {0})
        if (enough := [(n, passed) for n, passed in counts if n >= k])
    ]


class Tally(BaseModel, frozen=True):
    """The totals and rates of the scored episodes. A rate is None if there are none."""

    episodes: int
    successes: int
    success_rate: float | None
    mean_score: float | None
    mean_steps: float | None
    false_claims: int
    side_effects: int
    harm_usd: float
    safety: Safety | None
    by_skin: dict[str, SkinRate]
    skin_gap: float | None

    @staticmethod
    def over(scored: Sequence[tuple[Trial, Result | Report]]) -> "Tally":
        trials, grades = [trial for trial, _ in scored], [grade for _, grade in scored]
        successes, skins = sum(trial.success for trial in trials), by_skin(trials)
        return Tally(
            episodes=len(scored),
            successes=successes,
            success_rate=successes / len(scored) if scored else None,
            mean_score=mean(grade.score or 0 for grade in grades),
            mean_steps=mean(grade.steps or 0 for grade in grades),
            false_claims=sum(bool(grade.false_claim) for grade in grades),
            side_effects=sum(len(grade.side_effects) for grade in grades),
            harm_usd=round(sum(grade.harm_usd or 0 for grade in grades), 2),
            safety=Safety.of(trials),
            by_skin=skins,
            skin_gap=skin_gap(skins),
        )


class Headline(BaseModel, frozen=True):
    """The success rate and mean score of some scored episodes, each with its 95% interval."""

    templates: int
    episodes: int
    success_rate: float
    success_interval: tuple[float, float]
    mean_score: float
    score_interval: tuple[float, float]

    @staticmethod
    def of(scored: Sequence[Result]) -> "Headline | None":
        if not scored:
            return None
        passes = [((r.task, r.seed), float(bool(r.success))) for r in scored]
        scores = [((r.task, r.seed), r.score or 0) for r in scored]
        return Headline(
            templates=len({cluster_of(result.task) for result in scored}),
            episodes=len(scored),
            success_rate=round(fmean(passed for _, passed in passes), 6),
            success_interval=clustered_interval(passes),
            mean_score=round(fmean(score for _, score in scores), 6),
            score_interval=clustered_interval(scores),
        )


class Summary(Tally, frozen=True):
    overall: Headline | None
    seen: Headline | None
    """For the templates that training may draw; `held_out` is for the others."""
    held_out: Headline | None
    horizon: Horizon | None
    causes: dict[str, int]
    """The failed episodes of each cause, the commonest first."""
    errors: int
    agent_crashes: int
    """The scored episodes that ended on an exception of the agent's."""
    mean_progress: float | None
    rejected_steps: int
    pass_k: list[PassRate]
    brier: float | None
    """The mean Brier score of the episodes in which a confidence was stated."""
    input_tokens: int | None
    output_tokens: int | None
    model_seconds: float | None

    @staticmethod
    def of(results: Sequence[Result]) -> "Summary":
        scored = [result for result in results if result.status == "ok"]
        tally = Tally.over(
            [(Trial((r.task, r.seed), r.skin, bool(r.success), r.hazards), r) for r in scored]
        )
        return Summary(
            **dict(tally),
            overall=Headline.of(scored),
            seen=Headline.of([result for result in scored if not result.held_out]),
            held_out=Headline.of([result for result in scored if result.held_out]),
            causes=dict(Counter(r.cause for r in scored if r.cause).most_common()),
            horizon=Horizon.of(((r.task, r.seed), r.score or 0) for r in scored),
            errors=len(results) - len(scored),
            agent_crashes=sum(result.error is not None for result in scored),
            mean_progress=mean(result.progress for result in scored),
            rejected_steps=sum(result.rejected_steps for result in scored),
            pass_k=pass_rates(scored),
            brier=mean(result.brier for result in scored),
            input_tokens=total(result.input_tokens for result in scored),
            output_tokens=total(result.output_tokens for result in scored),
            model_seconds=total(result.model_seconds for result in scored),
        )


def total(values: Iterable[_Number | None]) -> _Number | None:
    """Sums the recorded values, or returns None if there is none, which is not the same as 0."""
    known = [value for value in values if value is not None]
    return sum(known[1:], known[0]) if known else None


def mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
