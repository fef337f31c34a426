"""A task played offline: moves go through an episode's state, with no browser and no store."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from cachetools import LRUCache
from pydantic import JsonValue

from ...actions import vocabulary as acts
from ...engines import World
from ...engines.requests import Query
from ...engines.tools import facts_in, read_as_json
from ...scorer.state import EpisodeState, StepInProgress
from ...scorer.step_input import checked_step
from ...tasks import Task
from ...tasks.checks.base import Move, as_action
from ...trajectories import Report
from ...trajectories.trajectory import MOST_STEPS, Reward

SUCCESS = acts.Terminate(action="terminate", status="success")
GIVE_UP = acts.Terminate(action="terminate", status="failure")
_shown = LRUCache[tuple[str, str], tuple[JsonValue, list[str]]](maxsize=500)
"""A query's result on a start world, and its facts. Many tasks share one, and plays ask alike."""


def answer(text: object) -> acts.Answer:
    return acts.Answer(action="answer", text=str(text))


class Played(NamedTuple):
    report: Report
    rewards: list[float]
    refused: str | None
    """The first refusal that a move met."""
    end: World


class OfflineTask:
    """A task on its start world, with its route through tools and its step budget."""

    def __init__(self, world: World, task: Task, max_steps: int = MOST_STEPS) -> None:
        self.world, self.task, self.route, self.max_steps = world, task, task.moves(), max_steps

    @cached_property
    def digest(self) -> str:
        return self.world.digest()

    def play(
        self, moves: Sequence[Move], seen: Iterable[str] = (), *, paid: Reward | None = None
    ) -> Played:
        """Plays one move to a step, until the episode ends. `seen` is in view from the start.

        Step rewards can cost more than all the rest, so only the kind in `paid` is worked out.
        """
        state, rewards = self.start(moves, paid or "score"), list[float]()
        state.grader.see(seen)
        for move in moves:
            self.step(state, move)
            if paid:
                rewards.append(state.reward())
            if state.ended_by:
                break
        refusal = next((step.error for step in state.steps if step.error), None)
        return Played(state.grade(), rewards, refusal, state.world)

    def start(self, moves: Sequence[Move], reward: Reward = "score") -> EpisodeState:
        """Starts an episode. Moves beyond the route's are free, so that no trial fails for them."""
        return _CachingState(self, self.max_steps + max(len(moves) - len(self.route), 0), reward)

    @staticmethod
    def step(state: EpisodeState, move: Move) -> None:
        step = StepInProgress()
        list(state.act(checked_step(as_action(move), "tools", state.world), step))
        state.conclude(step)

    def read(self, query: Query[Any]) -> tuple[JsonValue, list[str]]:
        """Returns what a query shows of the start world, and the facts in it."""
        if (key := (self.digest, repr(query))) not in _shown:
            _shown[key] = (result := read_as_json(self.world, query)), facts_in(result)
        return _shown[key]


class _CachingState(EpisodeState):
    """An episode's state that reads its start world through the cache."""

    def __init__(self, offline: OfflineTask, max_steps: int, reward: Reward) -> None:
        super().__init__(offline.task, offline.world, max_steps, reward)
        self._offline = offline

    def read(self, query: Query[Any], step: StepInProgress) -> tuple[JsonValue, list[str]]:
        if self.world is self._offline.world:
            return self._offline.read(query)
        return super().read(query, step)
