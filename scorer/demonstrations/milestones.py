"""Milestones: what a demonstration got done, and how much of that another trajectory did.

A command counts by its effect, which the task's own checks judge. So a payment in two parts, a
forwarded file and a formula in another form reach the same milestone as the demonstration's.
"""

from collections.abc import Hashable, Sequence
from itertools import combinations
from statistics import fmean
from typing import Literal, NamedTuple

from pydantic import BaseModel

from ...trajectories import Report, Trajectory, TrajectoryError
from ..compatibility import Incompatible
from ..conduct import carried_out, sent
from ..regrade import Regraded, regrade
from ..state import EpisodeState
from ..user import Speech

FACTS, ENDING = 0.3, 0.2
"""The weights of the facts, and of ending with the whole task right. The work has the rest."""
HARMED = 0.5
"""What is left of the score after a side effect, so that trying everything does not pay."""


class Timed(NamedTuple):
    """A graded trajectory, with the step at which each part of its task was done."""

    trajectory: Trajectory
    regraded: Regraded
    facts: dict[str, int]
    """For each fact of the task's evidence that it saw, the step that first showed it."""
    checks: dict[int, int]
    """For each check that it came to pass, by its place, the step since which that has held."""

    @property
    def report(self) -> Report:
        return self.regraded.report


class Milestone(BaseModel, frozen=True):
    kind: Literal["fact", "command", "reply"]
    """A `reply` is work that took no command: an answer, a question or a refusal."""
    name: str
    demonstration_step: int
    step: int | None
    """The trajectory's step that reached it, if one did."""


class Milestones(BaseModel, frozen=True):
    score: float
    """From 0 to 1."""
    facts_seen: float | None
    """The share of the demonstration's facts that were seen; None if it has none."""
    order: float | None
    """The share of pairs of reached milestones that are in the demonstration's order."""
    each: list[Milestone]


def timed(trajectory: Trajectory) -> Timed:
    """Grades a trajectory again, step by step. Raises `Incompatible` as `regrade` does."""
    facts, since, idle = dict[str, int](), dict[int, int](), set[int]()

    def note(state: EpisodeState) -> None:
        if not state.steps:
            idle.update(_passing(state))
            return
        step, number = state.steps[-1], len(state.steps) - 1
        if number == len(trajectory.steps) - 1:
            reached = state.grader.reached(state.steps)
            facts.update({f: reached[f] - 1 for f in state.grader.task.evidence if f in reached})
        if step.commands or step.seen or any(isinstance(a, Speech) for a in step.actions):
            held = {place: since.get(place, number) for place in _passing(state) - idle}
            since.clear()
            since.update(held)

    return Timed(trajectory, regrade(trajectory, note), facts, since)


def compare(own: Timed, demonstration: Trajectory) -> Milestones | None:
    """Returns how far `own` got through a demonstration's milestones.

    It returns None unless the demonstration passes the very same task today. Another seed has
    other names and figures.
    """
    if _task(own.trajectory) != _task(demonstration):
        return None
    try:
        shown = timed(demonstration)
    except (Incompatible, TrajectoryError):
        return None
    if not shown.report.success:
        return None
    facts = [
        Milestone(kind="fact", name=fact, demonstration_step=step, step=own.facts.get(fact))
        for fact, step in shown.facts.items()
    ]
    work = [
        Milestone(
            kind="command" if sent(shown.trajectory.steps[step]) else "reply",
            name=shown.report.checks[place].name,
            demonstration_step=step,
            step=own.checks.get(place),
        )
        for place, step in sorted(shown.checks.items())
    ]
    seen = fmean(fact.step is not None for fact in facts) if facts else None
    each = sorted([*facts, *work], key=lambda milestone: milestone.demonstration_step)
    return Milestones(score=_score(own, seen), facts_seen=seen, order=_order(each), each=each)


def action_ratio(trajectory: Trajectory, demonstration: Trajectory) -> float | None:
    """Returns its actions over the demonstration's, however either groups them into steps."""
    ours, theirs = (sum(map(carried_out, one.steps)) for one in (trajectory, demonstration))
    return ours / theirs if theirs else None


def _task(trajectory: Trajectory) -> Hashable:
    return trajectory.task, trajectory.task_version, trajectory.seed, trajectory.stored_world


def _passing(state: EpisodeState) -> set[int]:
    return {place for place, check in enumerate(state.grade().checks) if check.passed}


def _score(own: Timed, seen: float | None) -> float:
    report = own.report
    if report.success:  # Whichever facts it did without, its route did not need them.
        return 1.0
    if own.trajectory.grade_seen:
        return 0.0
    weight = 0.0 if seen is None else FACTS
    # The first screen's facts come with any step, so one that only ends the task has not looked.
    looked = any(not isinstance(a, Speech) for s in own.trajectory.steps for a in s.actions)
    share = weight * (seen or 0) * looked + (1 - weight - ENDING) * (report.progress or 0)
    return round(share * (HARMED if report.side_effects else 1), 4)


def _order(each: Sequence[Milestone]) -> float | None:
    """Facts may be read in any order among themselves, and one step's milestones have none."""
    reached = [(one, one.step) for one in each if one.step is not None]
    kept = [
        ours <= later
        for (first, ours), (second, later) in combinations(reached, 2)
        if first.demonstration_step < second.demonstration_step and second.kind != "fact"
    ]
    return round(fmean(kept), 4) if kept else None
