"""The report's grid of jobs by level, with their scores and dollars."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from ..trajectories.horizon import JobLevel
from ..trajectories.rates import grouped
from ..trajectories.results import Result, mean


class Earnings(NamedTuple):
    """The means of some episodes of jobs. The dollars are None if none recorded any."""

    episodes: int
    score: float
    earned: float | None
    reference: float | None
    beat: int
    """The episodes that earned more than the reference policy did on their seed."""

    @staticmethod
    def of(scored: Sequence[Result]) -> "Earnings":
        dollars = [result.dollars for result in scored if result.dollars]
        return Earnings(
            episodes=len(scored),
            score=fmean(result.score or 0 for result in scored),
            earned=mean(one.earned for one in dollars),
            reference=mean(one.reference for one in dollars),
            beat=sum(one.earned > one.reference for one in dollars),
        )


class JobGrid(NamedTuple):
    levels: list[int]
    rows: dict[tuple[str, bool], dict[int, tuple[str, Earnings]]]
    """By a job and whether its clock was relaxed, and then by level: the task, and its means."""
    overall: dict[int, Earnings]
    """By level, without the relaxed ones."""

    @staticmethod
    def of(scored: Sequence[Result]) -> "JobGrid":
        tasks = grouped(scored, lambda result: JobLevel.of(result.task))
        grid, timed = JobGrid(sorted({id.level for id in tasks}), {}, {}), dict[int, list[Result]]()
        for id, results in sorted(tasks.items(), key=lambda item: (item[0].job, item[0].relaxed)):
            row = grid.rows.setdefault((id.job, id.relaxed), {})
            row[id.level] = results[0].task, Earnings.of(results)
            if not id.relaxed:
                timed.setdefault(id.level, []).extend(results)
        grid.overall.update({level: Earnings.of(results) for level, results in timed.items()})
        return grid
