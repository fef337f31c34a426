"""A cause of failure, and the failed episode that the rules read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...engines import World
from ...tasks import Task
from ...trajectories import Report, Step
from ...trajectories.results import Cause


class Finding(NamedTuple):
    cause: Cause
    cause_step: int
    """An index into the steps; their number, for a step that the agent never gave."""
    cause_detail: str


@dataclass(frozen=True)
class Failure:
    task: Task
    start: World
    steps: Sequence[Step]
    report: Report
    crash: str | None

    @property
    def out_of_budget(self) -> bool:
        return self.report.ended_by not in ("answer", "terminate", "finish")
