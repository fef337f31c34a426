"""The sandbox without `await`. Its event loop has its own thread, so it works in a notebook."""

import asyncio
import threading
from collections.abc import Awaitable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar

from ..actions.vocabulary import Actions
from ..trajectories import Report
from ..trajectories.trajectory import Usage
from .base import AsyncEpisode
from .observation import Observation, StepResult
from .sandbox import AsyncSandbox

T = TypeVar("T")


class _Loop:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="sandbox", daemon=True)
        self._thread.start()

    @property
    def closed(self) -> bool:
        return self._loop.is_closed()

    def run(self, work: Awaitable[T]) -> T:
        async def awaited() -> T:
            return await work

        if not self.closed:
            return asyncio.run_coroutine_threadsafe(awaited(), self._loop).result()
        # Closed episodes answer at once, with a saved result or an error, and need no loop.
        try:
            awaited().send(None)
        except StopIteration as done:
            return done.value
        raise RuntimeError("The sandbox is closed.")

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


class Episode(AbstractContextManager["Episode"]):
    """The blocking form of `AsyncEpisode`."""

    def __init__(self, episode: AsyncEpisode, loop: _Loop) -> None:
        self._episode, self._loop = episode, loop
        self.id = episode.id

    @property
    def observation(self) -> Observation:
        return self._episode.observation

    @property
    def steps(self) -> int:
        return self._episode.steps

    @property
    def open_url(self) -> str:
        return self._episode.open_url

    def step(
        self,
        actions: Actions | None = None,
        *,
        output: object = None,
        dialect: str | None = None,
        narration: str | None = None,
        usage: Usage | None = None,
        history_only: bool = False,
    ) -> StepResult:
        return self._loop.run(
            self._episode.step(
                actions,
                output=output,
                dialect=dialect,
                narration=narration,
                usage=usage,
                history_only=history_only,
            )
        )

    def finish(self) -> Report:
        return self._loop.run(self._episode.finish())

    def fork(self) -> "Episode":
        return self.forks(1)[0]

    def forks(self, count: int) -> list["Episode"]:
        return [Episode(twin, self._loop) for twin in self._loop.run(self._episode.forks(count))]

    def save(self, folder: str | Path) -> Path:
        return self._loop.run(self._episode.save(folder))

    def close(self) -> None:
        self._loop.run(self._episode.close())

    def __exit__(self, *_: object) -> None:
        self.close()


class Sandbox(AbstractContextManager["Sandbox"]):
    """The blocking form of `AsyncSandbox`."""

    def __init__(
        self, *, url: str | None = None, token: str | None = None, database_url: str | None = None
    ) -> None:
        self._sandbox = AsyncSandbox(url=url, token=token, database_url=database_url)
        self._loop = _Loop()

    def episode(self, task: str | None = None, seed: int = 0, **options: Any) -> Episode:
        if self._loop.closed:
            raise RuntimeError("The sandbox is closed.")
        return Episode(self._loop.run(self._sandbox.episode(task, seed, **options)), self._loop)

    def close(self) -> None:
        if not self._loop.closed:
            try:
                self._loop.run(self._sandbox.close())
            finally:
                self._loop.close()

    def __exit__(self, *_: object) -> None:
        self.close()
