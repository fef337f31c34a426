"""Regrading: a saved trajectory's grade, worked out again from its start state and journal."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pydantic import ValidationError

from ..engines import Refusal
from ..engines.requests import Command
from ..trajectories import Report, Step, Trajectory
from .compatibility import Incompatible, same_task, start_of
from .state import AFTER_A_HOLD, EpisodeState, StepInProgress
from .user import Speech


class Regraded(NamedTuple):
    report: Report
    same_world: bool
    """Whether the journal still leads to the world that was recorded."""


def regrade(
    trajectory: Trajectory, watch: Callable[[EpisodeState], None] = lambda _: None
) -> Regraded:
    """Grades a trajectory. `watch` is given the state at the start, and after each step."""
    _, start, task = same_task(trajectory, start_of(trajectory).world)
    state = EpisodeState(task, start, trajectory.max_steps, max_actions=trajectory.max_actions)
    steps = trajectory.steps
    watch(state)
    for _ in follow(state, steps):
        watch(state)
    settlement = trajectory.report.settlement if trajectory.report else 0.0
    report = state.grade().model_copy(update={"settlement": settlement})
    report = report.voided() if trajectory.grade_seen else report
    return Regraded(report, not steps or state.world.digest() == steps[-1].world)


def follow(state: EpisodeState, steps: Sequence[Step]) -> Iterator[int]:
    """Takes a state through recorded steps by their journal, and yields each step's index."""
    for number, recorded in enumerate(steps):
        step = StepInProgress(recorded.actions, recorded.targets, seen=recorded.seen)
        step.error = recorded.error
        try:
            for call in recorded.commands:  # They hold all that its ticks, clicks and tools did.
                state.submit(Command.from_call(call), step)
        except (Refusal, ValidationError) as error:
            reason = str(error).partition("\n")[0]
            raise Incompatible(f"A command of step {number} is refused: {reason}") from None
        for action in recorded.actions[: -1 if recorded.error == AFTER_A_HOLD else None]:
            if isinstance(action, Speech):
                state.carry_out(action, step)
        state.conclude(step)
        yield number
