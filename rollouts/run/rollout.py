"""A rollout: one agent's attempt at one task, and its line of results."""

import asyncio
import hashlib
from pathlib import Path
from typing import Any, NamedTuple

from ...agents.models.failures import Misconfigured
from ...agents.play import AgentError
from ...engines import Rng
from ...sandbox import AsyncSandbox, SandboxError
from ...sandbox.browser.launch import NoBrowser
from ...sandbox.episode.spec import EpisodeSpec
from ...sandbox.options import NewEpisode
from ...scorer.causes.diagnosis import diagnose
from ...scorer.causes.finding import Failure
from ...scorer.step_input import as_text
from ...tasks.registry import find_template
from ...trajectories import Step
from ...trajectories.results import Result, RunSettings, folder_of, skin_of, total
from .agent_runner import AgentRunner


class Frozen(NamedTuple):
    """What a suite has fixed for one episode."""

    skin: str
    max_steps: int
    max_actions: int
    given: str


class Job(NamedTuple):
    """One episode of a run."""

    task: str
    task_version: int
    seed: int
    attempt: int
    frozen: Frozen | None = None

    @property
    def folder(self) -> str:
        return folder_of(self.task, self.seed, self.attempt)

    @property
    def options(self) -> dict[str, Any]:
        """The episode's options that it sets, in place of the run's."""
        fixed = self.frozen._asdict() if self.frozen else {}
        return {name: value for name, value in fixed.items() if name in NewEpisode.model_fields}

    def result(self, steps: list[Step], /, **fields: Any) -> Result:
        template, costs = find_template(self.task), [step.usage for step in steps if step.usage]
        seconds = total(cost.seconds for cost in costs)
        return Result(
            **self._asdict(),
            difficulty=template.difficulty,
            held_out=template.held_out,
            skills=list(template.skills),
            rejected_steps=sum(bool(step.error and not step.actions) for step in steps),
            input_tokens=total(cost.input_tokens for cost in costs),
            output_tokens=total(cost.output_tokens for cost in costs),
            model_seconds=seconds and round(seconds, 3),
            **fields,
        )


class FatalRunError(Exception):
    """An episode's error that every other episode would meet too."""

    def __init__(self, result: Result) -> None:
        self.result = result


def options_of(settings: RunSettings) -> dict[str, Any]:
    return settings.model_dump(include=set(NewEpisode.model_fields) - {"tree"})


def given_digest(start: str, page: str, brief: str) -> str:
    """Digests what an agent is given, from the start world's own digest."""
    return hashlib.sha256(f"{start} {page} {brief}".encode()).hexdigest()[:12]


def check_given(job: Job, spec: EpisodeSpec) -> None:
    if job.frozen and job.frozen.given != given_digest(
        spec.start.digest, spec.page, spec.task.brief
    ):
        raise ValueError(
            f"Seed {job.seed} of {job.task} is not the task that the suite froze. Use the release"
            " that it was frozen with, and the versions in its constraints.txt."
        )


async def roll_out(
    sandbox: AsyncSandbox, job: Job, agents: AgentRunner, settings: RunSettings, out: Path
) -> Result:
    """Plays a job. Raises `Unfit` if its template does not fit the world, or `FatalRunError`."""
    options = options_of(settings) | job.options
    options |= {"tree": agents.kind.tree, "source": agents.kind.source}
    steps, crash = list[Step](), None
    try:
        opening = sandbox.episode(job.task, job.seed, record_to=out / job.folder, **options)
        async with opening as episode:
            check_given(job, episode.spec)
            steps = episode.recording.steps
            try:
                await agents.play(episode, Rng("agent", job.folder))
            except AgentError as error:
                crash = episode.recording.header.crash = str(error)
            report = await episode.finish()
    except NoBrowser:
        raise
    except SandboxError as fault:
        why = as_text(str(fault))
        failed = job.result(steps, status="error", error_kind=fault.error_kind, error=why)
        if isinstance(fault, Misconfigured):
            raise FatalRunError(failed) from None
        return failed
    skin = skin_of(episode.recording.header)
    fields = Result.graded(report)
    if not report.success:
        failure = Failure(episode.spec.task, episode.spec.start.world, steps, report, crash)
        fields |= (await asyncio.to_thread(diagnose, failure))._asdict()
    return job.result(steps, skin=skin, error=crash, **fields)
