"""A run's `report.html`."""

import math
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..trajectories import Trajectory, TrajectoryError
from ..trajectories.results import Result, RunSettings, Summary

DETAILED = 20
"""How many episodes of each task are shown in full, failures first."""

_PAGES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def wilson(successes: int, trials: int) -> tuple[float, float]:
    """The 95% Wilson score interval of a rate."""
    z, rate = 1.959964, successes / trials
    middle = rate + z**2 / (2 * trials)
    reach = z * math.sqrt(rate * (1 - rate) / trials + z**2 / (4 * trials**2))
    return (middle - reach) / (1 + z**2 / trials), (middle + reach) / (1 + z**2 / trials)


def write_report(folder: Path, settings: RunSettings, results: Sequence[Result]) -> None:
    def load(result: Result) -> Trajectory | None:
        try:
            return Trajectory.load(folder / result.folder)
        except TrajectoryError:  # It never started, or was deleted to save space.
            return None

    by_task = [(task, list(group)) for task, group in groupby(results, lambda result: result.task)]
    page = _PAGES.get_template("report.html").stream(
        settings=settings,
        summary=Summary.of(results),
        tasks=[
            (task, Summary.of(group), sorted(group, key=lambda r: bool(r.success))[:DETAILED])
            for task, group in by_task
        ],
        load=load,
        wilson=wilson,
    )
    page.dump(str(folder / "report.html"), encoding="utf-8")
