"""The agent that follows a task's own solution: on screen, or by its route through tools."""

from collections.abc import Awaitable, Coroutine, Generator
from dataclasses import replace
from types import coroutine
from typing import Any

from ..actions.vocabulary import Terminate
from ..engines import Rng
from ..engines.requests import Request
from ..sandbox import Observation
from ..tasks import Task
from ..tasks.checks.base import Move, as_action
from .agent import Reply
from .operator import Lost, TreeOperator
from .transcripts import transcribed
from .varied import VariedOperator

_DONE = Reply(
    Terminate(action="terminate", status="success"), narration="All that was asked is done."
)


@coroutine
def _step(reply: Reply) -> Generator[Reply, Observation, Observation]:
    """An awaitable that hands a reply out of the solution, and the next observation back in."""
    return (yield reply)


def _purpose(move: Move) -> str:
    """Returns the narration of a move through tools: what that kind of move is for."""
    kinds = {"answer": "Answer.", "ask_user": "Ask the user.", "wait": "Let time pass."}
    if isinstance(move, Request):
        return str(move.__doc__).partition("\n")[0]
    return kinds.get(move.action, "It cannot be done, so end the task as a failure.")


class Oracle:
    """With a `variation` to draw from, it works on a screen as `VariedOperator` does."""

    def __init__(self, task: Task, variation: Rng | None = None) -> None:
        self._task, self._variation, self._answers = task, variation, 0
        self._script: Coroutine[Any, Any, None] | None = None

    def see(self, observation: Observation) -> Observation:
        """Returns an observation whose tree also has what a scan in view says."""
        if not (observation.tree and (transcript := self._task.transcript)):
            return observation
        return observation.model_copy(update={"tree": transcribed(observation.tree, transcript)})

    def act(self, observation: Observation) -> Reply:
        observation = self.see(observation)
        try:
            if self._script is None:
                self._script = self._solve(observation)
                return self._script.send(None)
            return self._script.send(observation)
        except StopIteration:
            return _DONE

    async def _solve(self, first: Observation) -> None:
        task = self._task
        if first.tools:
            for move in task.moves():
                if error := (await _step(Reply(as_action(move), narration=_purpose(move)))).error:
                    raise Lost(error)
        elif task.solve:
            step, rng = self._as_prompted, self._variation
            operator = VariedOperator(first, step, rng) if rng else TreeOperator(first, step)
            await task.solve(operator)
            await operator.finish()
        else:
            raise Lost("The task has no solution.")

    def _as_prompted(self, reply: Reply) -> Awaitable[Observation]:
        """Takes a step as every dialect would say it: an answer to a question has a value and a
        confidence, and the Enter after a text is a key."""
        *actions, last = reply.output
        if last["action"] == "answer":
            if self._task.value_wanted(self._answers) is not None:
                last = last | {"value": last["text"], "confidence": 1}
            self._answers += 1
        elif last["action"] == "type" and last["text"].endswith("\n"):
            actions += [last | {"text": text}] if (text := last["text"][:-1]) else []
            last = {"action": "key", "keys": ["enter"]}
        return _step(replace(reply, output=(*actions, last)))
