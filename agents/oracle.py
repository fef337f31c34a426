"""The agent that follows a task's own solution: on screen, or by its route through tools."""

from collections.abc import Coroutine, Generator
from types import coroutine
from typing import Any

from ..actions.vocabulary import Terminate
from ..engines.requests import Request
from ..sandbox import Observation
from ..tasks import Task
from ..tasks.checks.base import Move, as_action
from .agent import Reply
from .operator import Lost, TreeOperator
from .transcripts import transcribed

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
    def __init__(self, task: Task) -> None:
        self._task = task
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
            await task.solve(operator := TreeOperator(first, _step))
            await operator.finish()
        else:
            raise Lost("The task has no solution.")
