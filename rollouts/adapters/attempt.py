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

from ...agents import Conversation, Reply
from ...agents.models import dialect_for
from ...agents.models.history import Json
from ...agents.play import take_turns
from ...sandbox import Episode, Observation, Sandbox, SandboxError, StepResult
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
        self.running, self.reward = True, 0.0
        self.fault: SandboxError | None = None
        """The sandbox's fault in a `call`, after which the attempt is not to be scored."""
        self._report: Report | None = None
        self._counting = threading.Lock()
        """Held through a step, whose thread goes on if its caller is cancelled."""

    @property
    def observation(self) -> Observation:
        return self._episode.observation

    async def call(self, name: str, arguments: Mapping[str, Any]) -> Observation | None:
        """Takes a tool call as a step, which a bad one loses. None follows the end or a fault."""
        call = {"function": {"name": name, "arguments": json.dumps(arguments, default=str)}}
        dialect = "qwen:tools" if self.observation.tools else "qwen"
        try:
            result = await self.step(output={"tool_calls": [call]}, dialect=dialect)
        except SandboxError as fault:  # A library would hand it to the model, and score the rest.
            self.fault, result = fault, None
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
        self.running = False
        self._episode.close()

    async def step(self, *args: Any, **kwargs: Any) -> StepResult | None:
        def take() -> StepResult:
            with self._counting:
                result = self._episode.step(*args, **kwargs)
                self.reward += result.reward
                self.running &= not (result.terminated or result.truncated)
                return result

        async with self._turn:
            return await to_thread.run_sync(take) if self.running and not self.fault else None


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

        `ask` gives its next choice, or None if it can say no more.
        An episode that is cancelled, or cut short by one of `limits`, is graded as it stands.
        After any other error it is not, since that is no fault of the model's.
        """
        attempt = await to_thread.run_sync(self.open, task, seed)

        async def reply_to(observation: Observation) -> Reply | None:
            conversation.observe(observation)
            return None if (choice := await ask()) is None else conversation.reply(choice)

        async def grade() -> None:
            with anyio.CancelScope(shield=True):
                graded(await to_thread.run_sync(attempt.finish), attempt.reward)

        try:
            await take_turns(attempt, reply_to)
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
