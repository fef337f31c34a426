"""The base classes of episodes and sandboxes: the life cycle that local and remote ones share."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Coroutine, Generator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Generic, NamedTuple, Self, TypeVar

from ..actions.dialects import check_dialect
from ..actions.vocabulary import Actions
from ..scorer.step_input import as_text
from ..trajectories import Report
from ..trajectories.trajectory import Usage
from .errors import EpisodeEnded, SandboxError
from .observation import Observation, StepResult
from .options import NewEpisode, checked

E = TypeVar("E", bound="AsyncEpisode")


class Closable(ABC):
    """A resource that `async with` closes."""

    @abstractmethod
    async def close(self) -> None: ...

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class StepRequest(NamedTuple):
    """The arguments of `step`."""

    actions: Actions | None
    output: object
    dialect: str | None
    narration: str | None
    usage: Usage | None
    history_only: bool


class AsyncEpisode(Closable):
    """One attempt at one task. It does one operation at a time."""

    def __init__(self, id: str, observation: Observation, open_episodes: set[Closable]) -> None:
        self.id, self.observation = id, observation
        self._report: Report | None = None
        self._fault: SandboxError | None = None
        self._closed, self._busy = False, asyncio.Lock()
        self._open_episodes = open_episodes
        open_episodes.add(self)

    @property
    @abstractmethod
    def steps(self) -> int:
        """The number of steps used."""

    @property
    @abstractmethod
    def open_url(self) -> str:
        """An address that opens this world in any browser, until it is closed or recovered."""

    @property
    def running(self) -> bool:
        return not (self._report or self._fault or self._closed)

    async def step(
        self,
        actions: Actions | None = None,
        *,
        output: object = None,
        dialect: str | None = None,
        narration: str | None = None,
        usage: Usage | None = None,
        history_only: bool = False,
    ) -> StepResult:
        """Carries out one action or several, or a model's `output` in its `dialect`, then observes.

        Beside `actions`, an `output` is only recorded. So is `history_only`, which marks a
        deliberate slip, so that it is never a training target.
        """
        # How a reply is to be read is the caller's choice, so a wrong one costs the model no step.
        if (output is not None or dialect is not None) and (actions is None) == (dialect is None):
            raise ValueError("Give either actions, or an output and its dialect.")
        if dialect is not None:
            check_dialect(dialect)
        said = None if narration is None else as_text(narration)
        async with self._busy:
            self._check_running()
            return await self._step(
                StepRequest(actions, output, dialect, said, usage, history_only)
            )

    async def finish(self) -> Report:
        """Grades the episode, ending it if it has not ended. It can be asked again."""
        async with self._busy:
            if self._report:
                return self._report
            self._check_running()
            return await self._finish()

    async def fork(self) -> Self:
        """Returns an episode that has come exactly this far, and shares nothing from here on."""
        return (await self.forks(1))[0]

    async def forks(self, count: int) -> list[Self]:
        """Returns `count` forks, or makes none."""
        if type(count) is not int or count < 1:
            raise ValueError(f"A count of forks is a whole number from 1 up, not {count!r}.")
        async with self._busy:
            self._check_running()
            return list(await self._forks(count))

    @abstractmethod
    async def save(self, folder: str | Path) -> Path:
        """Writes the trajectory so far to a folder that is new, empty or an earlier trajectory."""

    async def close(self) -> None:
        """Frees the page and deletes the world. The trajectory can still be saved."""
        if not self._closed:
            self._closed = True
            self._open_episodes.discard(self)
            await self._close()

    def _check_running(self) -> None:
        if self._fault:
            raise self._fault
        if not self.running:
            raise EpisodeEnded(f"The episode has {'ended' if self._report else 'been closed'}.")

    @abstractmethod
    async def _step(self, request: StepRequest) -> StepResult: ...
    @abstractmethod
    async def _finish(self) -> Report: ...
    @abstractmethod
    async def _forks(self, count: int) -> Sequence[Self]: ...
    @abstractmethod
    async def _close(self) -> None: ...


class Opening(Generic[E]):
    """An episode that is being opened: await it, or enter it with `async with`."""

    def __init__(self, opening: Coroutine[Any, Any, E]) -> None:
        self._opening = opening

    def __await__(self) -> Generator[Any, None, E]:
        return self._opening.__await__()

    async def __aenter__(self) -> E:
        self._episode = await self._opening
        return self._episode

    async def __aexit__(self, *_: object) -> None:
        await self._episode.close()


class BaseSandbox(Closable, Generic[E]):
    """A source of episodes, which closes those still open when it closes."""

    episodes: set[Closable]

    def episode(
        self,
        task: str | None = None,
        seed: int = 0,
        *,
        record_to: str | Path | None = None,
        **options: Any,
    ) -> Opening[E]:
        """Starts a task on a seed. The options are the fields of `NewEpisode`."""
        asked = checked(NewEpisode, {"task": task, "seed": seed, **options})
        if record_to and not isinstance(record_to, str | PathLike):  # pyright: ignore[reportUnnecessaryIsInstance]
            raise ValueError(f"record_to: It is the path of a folder, not {record_to!r}.")
        return Opening(self._open(asked, Path(record_to) if record_to else None))

    async def close(self) -> None:
        try:
            await asyncio.gather(*(episode.close() for episode in list(self.episodes)))
        finally:
            await self._close()

    @abstractmethod
    async def _open(self, asked: NewEpisode, folder: Path | None) -> E: ...
    @abstractmethod
    async def _close(self) -> None: ...
