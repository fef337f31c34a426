"""An episode that another library drives, from its own thread or event loop."""

import atexit
import json
import threading
from collections.abc import Awaitable, Callable, Mapping
from itertools import count
from pathlib import Path
from typing import Any

import anyio
from anyio import to_thread

from ...agents import Conversation
from ...agents.models import dialect_for
from ...agents.models.history import Json
from ...sandbox import Episode, Observation, Sandbox, StepResult
from ...sandbox.options import EpisodeOptions, checked
from ...tasks.registry import find_template
from ...trajectories import Report
from ...trajectories.results import folder_of

ENDED = "The episode has ended. Make no more calls."

_sandboxes: dict[str | None, Sandbox] = {}
_opening = threading.Lock()


class Attempt:
    """An episode, with the sum of its rewards. Steps are taken in the order they were asked for."""

    def __init__(self, episode: Episode, save_to: Callable[[], Path] | None = None) -> None:
        self._episode, self._save_to, self._turn = episode, save_to, anyio.Lock()
        self.ended, self.reward = False, 0.0
        self._report: Report | None = None
        self._counting = threading.Lock()
        """Held through a step, whose thread goes on if its caller is cancelled."""

    @property
    def observation(self) -> Observation:
        return self._episode.observation

    async def converse(
        self, conversation: Conversation, ask: Callable[[], Awaitable[Json | None]]
    ) -> None:
        """Plays to the end. `ask` gives the model's next choice, or None if it can say no more."""
        while not self.ended:
            conversation.observe(self.observation)
            if (choice := await ask()) is None:
                return
            reply = conversation.reply(choice)
            await self._step(output=reply.output, dialect=reply.dialect, narration=reply.narration)

    async def call(self, name: str, arguments: Mapping[str, Any]) -> Observation | None:
        """Takes a tool call as a step, which a bad one loses. Returns None after the end."""
        call = {"function": {"name": name, "arguments": json.dumps(arguments, default=str)}}
        dialect = "qwen:tools" if self.observation.tools else "qwen"
        result = await self._step(output={"tool_calls": [call]}, dialect=dialect)
        return result and result.observation

    def finish(self) -> Report:
        """Grades the episode as it stands, and frees it. It can be asked again."""
        with self._counting:
            if not self._report:
                try:
                    report = self._episode.finish()
                    if self._save_to:
                        self._episode.save(self._save_to())
                finally:
                    self.close()
                self._report, self.reward = report, round(self.reward + report.settlement, 9)
            return self._report

    def close(self) -> None:
        self.ended = True
        self._episode.close()

    async def _step(self, **step: Any) -> StepResult | None:
        def take() -> StepResult:
            with self._counting:
                result = self._episode.step(**step)
                self.reward += result.reward
                self.ended |= result.terminated or result.truncated
                return result

        async with self._turn:
            return None if self.ended else await to_thread.run_sync(take)


class Attempts:
    """Opens attempts in a sandbox that the whole process shares, or on the server at `url`.

    With `out`, each finished one is saved there. The other arguments are an episode's options.
    """

    def __init__(
        self, url: str | None = None, out: str | Path | None = None, **options: Any
    ) -> None:
        self.options = checked(EpisodeOptions, options)
        self._url, self._out = url, Path(out).absolute() if out else None

    def check(self, dialect: str, screenshots: int) -> None:
        """Refuses a conversation that these episodes cannot have, before any is opened."""
        Conversation(dialect_for(dialect, self.options.mode), screenshots)

    def open(self, task: str, seed: int) -> Attempt:
        with _opening:
            if self._url not in _sandboxes:
                _sandboxes[self._url] = Sandbox(url=self._url)
                atexit.register(_sandboxes[self._url].close)
        id, out = find_template(task).id, self._out
        episode = _sandboxes[self._url].episode(id, seed, **dict(self.options))
        return Attempt(episode, (lambda: _new_folder(out, id, seed)) if out else None)

    async def play(
        self,
        task: str,
        seed: int,
        conversation: Conversation,
        ask: Callable[[], Awaitable[Json | None]],
        graded: Callable[[Report, float], None],
        limits: tuple[type[BaseException], ...] = (),
    ) -> None:
        """Has a model play, and passes on its report and reward.

        An episode that is cancelled, or cut short by one of `limits`, is graded as it stands.
        After any other error it is not, since that is no fault of the model's.
        """
        attempt = await to_thread.run_sync(self.open, task, seed)

        async def grade() -> None:
            with anyio.CancelScope(shield=True):
                graded(await to_thread.run_sync(attempt.finish), attempt.reward)

        try:
            await attempt.converse(conversation, ask)
        except (anyio.get_cancelled_exc_class(), *limits):
            await grade()
            raise
        else:
            await grade()
        finally:
            attempt.close()


def _new_folder(out: Path, task: str, seed: int) -> Path:
    """Makes the folder of the seed's next attempt, which no other process then takes."""
    for attempt in count(1):
        try:
            (folder := out / folder_of(task, seed, attempt)).mkdir(parents=True)
        except FileExistsError:
            continue
        return folder
    raise AssertionError
