"""The worker of `tellerbox run`: one sandbox and one kind of agent, wherever it is started."""

import asyncio
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...agents.loading import load_agent
from ...agents.models.history import SCREENSHOTS
from ...engines.history.snapshot import Snapshot
from ...tasks.redraw import Unfit
from ...tasks.registry import find_template
from ...trajectories import Trajectory
from ...trajectories.compression import compress
from ...trajectories.results import Result, RunSettings
from ...trajectories.trajectory import INDEX
from ..workers.base import SandboxWorker
from ..workers.transfer import Files, UserCode
from .agent_runner import AgentRunner
from .rollout import FatalRunError, Job, roll_out


@dataclass(frozen=True)
class RunSpec:
    """A run, as its workers are told of it."""

    settings: RunSettings
    base_url: str | None
    out: Path
    code: UserCode
    world: bytes | None
    """The state of the run's stored world."""
    act_timeout: float | None
    compress: bool
    """Whether a finished episode's frames become WebP."""


class JobResult(NamedTuple):
    outcome: Result | Unfit | FatalRunError
    files: Files


class RunWorker(SandboxWorker):
    def __init__(self, spec: RunSpec, scratch: Path | None) -> None:
        super().__init__(spec.code, spec.out, scratch)
        self._spec, self._settings = spec, spec.settings

    async def start(self) -> RunSettings:
        """Returns the run's settings, with what only the model's client knows."""
        spec, settings = self._spec, self._spec.settings
        self._install()
        self._kind = load_agent(
            settings.agent,
            base_url=spec.base_url,
            dialect=settings.dialect,
            mode=settings.mode,
            screenshots=settings.screenshots,
            extra_body=settings.extra_body,
        )
        self._agents = AgentRunner(self._kind, spec.act_timeout)
        await self._held.enter_async_context(self._kind.model or nullcontext())
        self._sandbox = await self._open_sandbox(browser=settings.mode == "gui")
        if self._scratch and spec.world:
            store = self._sandbox.services.store
            copy = store.create(Snapshot.unpack(spec.world), scratch=True)
            self._held.callback(store.delete, copy)
            self._settings = settings.model_copy(update={"world": copy})
        return self._resolved(settings)

    async def do(self, job: Job) -> JobResult:
        if (version := find_template(job.task).version) != job.task_version:
            raise ValueError(
                f"A worker has version {version} of {job.task}, not {job.task_version}."
            )
        out = self._out or self._spec.out
        try:
            outcome = await roll_out(self._sandbox, job, self._agents, self._settings, out)
        except Unfit as why:
            outcome = Unfit(str(why))
        except FatalRunError as stop:
            outcome = stop
        folder, world = out / job.folder, self._spec.settings.world
        if self._settings.world != world and (folder / INDEX).exists():
            Trajectory.load(folder).model_copy(update={"stored_world": world}).write(folder)
        scored = isinstance(outcome, Result) and outcome.status == "ok"
        if scored and self._spec.compress and self._settings.mode == "gui":
            await asyncio.to_thread(compress, folder)
        return JobResult(outcome, self._hand_back(job.folder))

    def _resolved(self, settings: RunSettings) -> RunSettings:
        if settings.suite:
            settings = settings.model_copy(update={"tree": self._kind.tree})
        if not (model := self._kind.model):
            return settings
        screenshots = settings.screenshots or SCREENSHOTS
        return settings.model_copy(
            update={
                "model": model.name,
                "dialect": model.dialect,
                "base_url": model.address,
                "prompt_hash": model.prompt_hash(settings.viewport),
                "screenshots": screenshots if settings.mode == "gui" else None,
            }
        )
