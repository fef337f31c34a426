"""One agent's attempt at one task."""

import asyncio
import inspect
import traceback
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ..agents import Agent, Reply
from ..agents.loading import AgentKind
from ..engines import Rng
from ..sandbox import AsyncEpisode, AsyncSandbox, Observation, SandboxError
from ..sandbox.browser import NoBrowser
from ..sandbox.turn import as_text
from ..tasks.registry import Template
from ..trajectories.results import Result, RunSettings, folder_of


@dataclass(frozen=True)
class Job:
    template: Template
    seed: int
    attempt: int

    @property
    def folder(self) -> str:
        return folder_of(self.template.id, self.seed, self.attempt)


async def roll_out(
    sandbox: AsyncSandbox, job: Job, kind: AgentKind, settings: RunSettings, out: Path
) -> Result:
    template = job.template
    result = partial(
        Result, task=template.id, task_version=template.version, seed=job.seed, attempt=job.attempt
    )
    try:
        async with sandbox.episode(
            template.id,
            job.seed,
            mode=settings.mode,
            skin=settings.skin,
            viewport=settings.viewport,
            max_steps=settings.max_steps,
            tree=kind.tree,
            source=kind.source,
            record_to=out / job.folder,
        ) as episode:
            crash = await _play(episode, kind, Rng("agent", job.folder))
            report = await episode.finish()
    except NoBrowser:
        raise
    except SandboxError as fault:
        return result(status="error", error_kind=fault.error_kind, error=str(fault))
    return result(
        status="ok",
        success=report.success,
        score=report.score,
        steps=report.steps,
        side_effects=report.side_effects,
        harm_usd=report.harm_usd,
        false_claim=report.false_claim,
        error=crash,
    )


async def _play(episode: AsyncEpisode, kind: AgentKind, rng: Rng) -> str | None:
    """Step until the episode ends. Returns the agent's exception, if that is what stopped it."""
    agent = None
    while True:
        try:
            agent = kind.build(episode.plan.task, rng) if agent is None else agent
            act = partial(_act, agent, episode.observation)
            reply = await asyncio.to_thread(act) if kind.blocks else act()
            reply = await reply if inspect.isawaitable(reply) else reply
        except (Exception, SystemExit) as error:
            at = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{Path(at.filename).name}, line {at.lineno}"
            return as_text(f"{type(error).__name__} in {where}: {error}")[:1000]
        if not isinstance(reply, Reply):
            reply = Reply(reply)
        result = await episode.step(reply.output, narration=reply.narration)
        if result.terminated or result.truncated:
            return None


def _act(agent: Agent, observation: Observation) -> Any:
    try:
        return agent.act(observation)
    except StopIteration as error:  # A future cannot carry one, and would never resolve.
        raise RuntimeError("act raised StopIteration") from error
