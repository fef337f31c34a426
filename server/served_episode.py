"""An episode that the server holds for a client, with the replies that it has given."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from typing import Any

from ..engines.tools import tools
from ..sandbox import StepResult
from ..sandbox.episode.local import LocalEpisode
from ..sandbox.remote.wire import NewStep, StepReply
from ..trajectories import Report
from .places import Places
from .problems import WrongIndex
from .replies import Replies

WITHOUT_TOOLS: Any = {"observation": {"tools"}}
_NOT_KEPT: Any = {"observation": {"tools", "screenshot"}}
"""What a kept reply leaves out, since the episode's world and its recording have them."""


class ServedEpisode:
    def __init__(self, episode: LocalEpisode, replies: Replies, places: Places) -> None:
        self.episode, self.id = episode, episode.id
        self.opening = episode.steps, episode.observation
        self._used = time.monotonic()
        self._turn = asyncio.Lock()
        self._replies, self._places = replies, places

    @property
    def idle_seconds(self) -> float:
        return 0 if self._turn.locked() else time.monotonic() - self._used

    @asynccontextmanager
    async def in_use(self) -> AsyncGenerator[LocalEpisode]:
        """Locks the episode, so that a retry waits for the attempt that it repeats."""
        async with self._turn:
            try:
                yield self.episode
            finally:
                self._used = time.monotonic()
                if not self.episode.running:
                    self._places.free(self.id)
                    await self.episode.close_page()

    async def step(self, step: NewStep) -> StepReply:
        async with self.in_use() as episode:
            index = episode.steps if step.index is None else step.index
            if index < episode.steps and (first := self._replies.get(index)):
                return await asyncio.to_thread(self._as_first_given, index, first)
            if index != episode.steps and episode.running:
                raise WrongIndex(f"The next step's index is {episode.steps}, not {index}.")
            result = await episode.step(
                step.actions,
                output=step.output,
                dialect=step.dialect,
                narration=step.narration,
                usage=step.usage,
                history_only=step.history_only,
            )
            report = None if episode.running else await episode.finish()
            return self._keep(index, result, report)

    async def catch_up(self) -> None:
        """Rebuilds the last reply of a resumed episode, in case its server died before it."""
        async with self.in_use() as episode:
            if not episode.steps or self._replies.get(episode.steps - 1):
                return
            report = None if episode.running else await episode.finish()
            if report and report.ended_by == "finish":  # That came after the last step.
                return
            ended_by = report and report.ended_by
            result = StepResult.of(episode.observation, episode.last_step.reward, ended_by)
            self._keep(episode.steps - 1, result, report)

    async def finish(self) -> Report:
        async with self.in_use() as episode:
            return await episode.finish()

    async def close(self) -> None:
        async with self.in_use() as episode:
            self._replies.discard()
            await episode.close()

    def _keep(self, index: int, result: StepResult, report: Report | None) -> StepReply:
        reply = StepReply(**dict(result), report=report)
        self._replies.put(index, reply.model_dump_json(exclude=_NOT_KEPT).encode())
        return reply

    def _as_first_given(self, index: int, kept: bytes) -> StepReply:
        reply = StepReply.model_validate_json(kept)
        spec = self.episode.spec
        listed = tools(spec.start.world) if spec.options.mode == "tools" else None
        frame = self.episode.recording.frame_after(index + 1)
        shown = spec.frames.convert(frame) if frame and spec.frames else frame
        observation = reply.observation.model_copy(update={"tools": listed, "screenshot": shown})
        return reply.model_copy(update={"observation": observation})
