"""An episode in this process: it commits each step, and recovers from faults."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypeVar

from ...actions import Action, ActionError, parse
from ...scorer.state import StepInProgress
from ...scorer.step_input import as_text, checked_step
from ...trajectories import Report, Step
from ...trajectories.recording import Recording
from ..access import with_token
from ..base import AsyncEpisode, StepRequest
from ..errors import SandboxError, Unrepeatable, as_sandbox_error
from ..observation import Observation, StepResult
from .records import start_records, take_over
from .rerun import Recorded
from .restore import copy_of, restore
from .retries import with_retries
from .runtime import EpisodeRuntime
from .services import Services
from .spec import EpisodeSpec

T = TypeVar("T")

_FORKS_AT_ONCE = {"gui": 4, "tools": 1}
"""More would be no faster, and would take the time from other episodes' steps."""
_CLOSED = "The episode was closed during a step."
_CHANGED = "The world was changed through open_url, which no fork or recovery can repeat."


class LocalEpisode(AsyncEpisode):
    def __init__(
        self,
        services: Services,
        id: str,
        runtime: EpisodeRuntime,
        recording: Recording,
        observation: Observation,
    ) -> None:
        super().__init__(id, observation, services.episodes)
        self.spec, self.recording = runtime.spec, recording
        self._services, self._runtime = services, runtime
        self._url_shared = self._changed_externally = self._suspended = False
        self._report = runtime.state.report
        if self._report:
            recording.finish(self._report)
        services.proven = True

    @classmethod
    async def open(cls, services: Services, spec: EpisodeSpec, folder: Path | None = None) -> Self:
        async def attempt() -> Self:
            async with EpisodeRuntime.opening(services, spec) as runtime:
                frame = await runtime.first_frame()
                observation = await runtime.observe(StepInProgress(), frame)
                recording = start_records(services, runtime, folder)
                recording.add_frame(frame)
                return cls(services, runtime.state.world_id, runtime, recording, observation)

        return await with_retries(services, attempt)

    @property
    def steps(self) -> int:
        return len(self.recording.steps)

    @property
    def last_step(self) -> Step:
        return self.recording.steps[-1]

    @property
    def open_url(self) -> str:
        return with_token(self._services.apps_url + self.share(), self._services.apps_token)

    def share(self) -> str:
        """Returns the path in the apps that opens this world. Others may then write to it."""
        self._url_shared = self._runtime.state.shared = True
        return f"/open/{self._runtime.state.world_id}?skin={self.spec.skin}"

    async def repeat(self, recorded: Recorded) -> Step:
        """Takes a recorded step's actions as a new step, and returns its record."""
        await self.step(recorded.actions)
        return self.last_step

    async def evaluate(self, function: str, argument: object = None) -> Any:
        """Runs a script that only reads the page. It is for our own checks, not for agents."""
        if (tab := self._runtime.tab) is None:
            raise SandboxError("There is no page in tools mode.")
        with as_sandbox_error("sandbox"):
            return await tab.cdp_page.within_timeout(tab.page.evaluate(function, argument))

    async def save(self, folder: str | Path) -> Path:
        self.recording.save(Path(folder))
        return Path(folder)

    async def close_page(self) -> None:
        """Frees the page of an episode that is no longer running."""
        await self._runtime.close_page()

    async def suspend(self) -> None:
        """Closes the episode, but leaves it in the database for another process to resume."""
        self._suspended = True
        await self.close()

    async def _step(self, request: StepRequest) -> StepResult:
        given, output, dialect, narration, usage, history_only = request
        raw = None if output is None and dialect is None else as_text(output)
        actions, error, options = list[Action](), None, self.spec.options
        try:
            with as_sandbox_error("sandbox", unless=ActionError):
                parsed = given if dialect is None else parse(output, dialect, options.screen)
                actions = checked_step(parsed, options.mode, self.spec.start.world)
        except ActionError as rejected:
            error, raw = as_text(str(rejected)), as_text(given) if raw is None else raw

        async def attempt(runtime: EpisodeRuntime) -> StepResult:
            await self._begin(step := StepInProgress(error=error))
            reward, frame = await runtime.take(actions, step)
            observation = await runtime.observe(step, frame)
            told = {"narration": narration, "usage": usage, "history_only": history_only}
            self._commit(step, reward, frame, output=raw, **told)
            self.observation = observation
            return StepResult.of(observation, reward, runtime.state.ended_by)

        return await self._attempt(attempt)

    async def _finish(self) -> Report:
        async def attempt(runtime: EpisodeRuntime) -> Report:
            if await self._begin(step := StepInProgress()):
                step.world = runtime.state.digest
                runtime.state.steps.append(step)
                self._commit(step, 0.0, None, narration=None, output=None)
            runtime.step_uncommitted = False
            with as_sandbox_error("grader"):
                report = await self._services.stepping.run(runtime.state.grade)
            if self._closed:
                raise Unrepeatable(_CLOSED)
            self._services.store.finish_episode(self.id)
            self._report = report
            self.recording.finish(report)
            return report

        return await self._attempt(attempt)

    async def _forks(self, count: int) -> list[Self]:
        forks, wanted = list[Self](), iter(range(count))

        async def make() -> None:
            for _ in wanted:
                try:
                    forks.append(await with_retries(self._services, self._fork))
                except BaseException:
                    list(wanted)  # The others finish the fork in hand, and start no more.
                    raise

        making = (make() for _ in range(_FORKS_AT_ONCE[self.spec.options.mode]))
        try:
            if faults := list(filter(None, await asyncio.gather(*making, return_exceptions=True))):
                raise faults[0]
        except BaseException:
            await asyncio.gather(*(fork.close() for fork in forks))
            raise
        return forks

    async def _close(self) -> None:
        try:
            self.recording.close()
        finally:
            await (self._runtime.close_page() if self._suspended else self._runtime.close())

    async def _attempt(self, work: Callable[[EpisodeRuntime], Awaitable[T]]) -> T:
        """Runs `work` with retries, each from the last committed step."""

        async def from_last_commit() -> T:
            if self._runtime.step_uncommitted:
                await self._recover()
            return await work(self._runtime)

        try:
            return await with_retries(self._services, from_last_commit)
        except SandboxError as fault:
            if isinstance(fault, Unrepeatable) or fault.error_kind == "grader":
                self._fault = fault
            raise

    async def _recover(self) -> None:
        lost = self._runtime
        await lost.close_page()
        if self._closed:
            raise Unrepeatable(_CLOSED)
        runtime = await self._restore(self.spec)
        try:
            take_over(self._services, self.id, lost.state.world_id, runtime)
        except BaseException:
            await runtime.close()
            raise
        self._runtime, runtime.state.shared = runtime, lost.state.shared

    async def _fork(self) -> Self:
        if self._url_shared and not self._runtime.step_uncommitted and self._runtime.state.unread():
            raise Unrepeatable(_CHANGED)
        services, compute = self._services, self._services.stepping.run
        runtime = await self._restore(replace(self.spec, parent=self.id))
        try:
            recording = await compute(start_records, services, runtime, None, self.recording.steps)
            await compute(recording.take_frames, self.recording)
        except BaseException:
            await runtime.close()
            raise
        id = runtime.state.world_id
        return type(self)(services, id, runtime, recording, self.observation)

    async def _restore(self, spec: EpisodeSpec) -> EpisodeRuntime:
        if self._changed_externally:
            raise Unrepeatable(_CHANGED)
        if spec.options.mode == "tools" and not self._runtime.step_uncommitted:
            return await copy_of(self._services, spec, self._runtime)
        frame, steps = self.recording.frame_after(self.steps), self.recording.steps
        return await restore(self._services, spec, steps, frame, self._runtime)

    async def _begin(self, step: StepInProgress) -> bool:
        """Begins a step, and returns whether someone has worked in the world through `open_url`."""
        runtime = self._runtime

        def catch_up() -> bool:
            found = runtime.state.catch_up(step)
            self._changed_externally |= found
            runtime.step_uncommitted = True
            return found

        if self._url_shared:
            return await self._services.stepping.run(catch_up)
        runtime.step_uncommitted = True
        return False

    def _commit(
        self, step: StepInProgress, reward: float, frame: bytes | None, **told: Any
    ) -> None:
        recording, report = self.recording, self._runtime.state.report
        if self._closed:
            raise Unrepeatable(_CLOSED)
        record = Step(
            screenshot=recording.frame,
            url=self.observation.url,
            actions=step.actions,
            error=step.error,
            targets=step.targets,
            message="\n".join(step.messages) or None,
            commands=step.commands,
            seen=step.seen,
            reward=reward,
            world=step.world,
            **told,
        )
        self._services.store.add_step(self.id, self.steps, record.model_dump_json())
        try:
            recording.add_frame(frame)
            recording.add_step(record)
            if report:
                recording.finish(report)
        except OSError as error:
            raise Unrepeatable(f"Cannot write the trajectory: {error}") from error
        self._report, self._runtime.step_uncommitted = report, False
