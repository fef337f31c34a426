"""An episode that the server holds for a client, with the replies that it has given."""

import asyncio
import tempfile
import time
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from ..engines.tools import tools
from ..sandbox import AsyncEpisode
from ..sandbox.wire import NewStep, StepReply
from ..trajectories import Report
from .problems import WrongIndex

WITHOUT_TOOLS: Any = {"observation": {"tools"}}


class Hosted:
    def __init__(self, episode: AsyncEpisode) -> None:
        self.episode, self.id = episode, episode.id
        self.opening = episode.steps, episode.observation
        self._used = time.monotonic()
        self._turn = asyncio.Lock()
        # On disk, since a reply holds a screenshot, and any of 10,000 may be asked for again.
        self._replies = tempfile.TemporaryDirectory(prefix="tellerbox-")

    @property
    def idle_seconds(self) -> float:
        return 0 if self._turn.locked() else time.monotonic() - self._used

    @asynccontextmanager
    async def in_use(self) -> AsyncGenerator[AsyncEpisode]:
        """Requests take turns, so a retry waits for the attempt that it repeats."""
        async with self._turn:
            try:
                yield self.episode
            finally:
                self._used = time.monotonic()
                if not self.episode.running:
                    await self.episode.close_page()

    async def step(self, step: NewStep) -> StepReply:
        async with self.in_use() as episode:
            index = episode.steps if step.index is None else step.index
            if self.opening[0] <= index < episode.steps and self._reply(index).exists():
                return self._first_reply(index)
            if index != episode.steps and episode.running:
                raise WrongIndex(f"The next step's index is {episode.steps}, not {index}.")
            result = await episode.step(
                step.actions,
                output=step.output,
                dialect=step.dialect,
                narration=step.narration,
                usage=step.usage,
            )
            report = None if episode.running else await episode.finish()
            reply = StepReply(**dict(result), report=report)
            self._reply(index).write_bytes(reply.model_dump_json(exclude=WITHOUT_TOOLS).encode())
            return reply

    async def finish(self) -> Report:
        async with self.in_use() as episode:
            return await episode.finish()

    async def close(self) -> None:
        async with self.in_use() as episode:
            self._replies.cleanup()
            await episode.close()

    def _reply(self, index: int) -> Path:
        return Path(self._replies.name, f"{index}.json")

    def _first_reply(self, index: int) -> StepReply:
        reply = StepReply.model_validate_json(self._reply(index).read_bytes())
        listed = tools() if self.episode.plan.mode == "tools" else None
        observation = reply.observation.model_copy(update={"tools": listed})
        return reply.model_copy(update={"observation": observation})
