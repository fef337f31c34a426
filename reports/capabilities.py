"""The capability map: success and the five dimensions, by app, difficulty and skill."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from statistics import fmean
from typing import NamedTuple

from ..trajectories.rates import clustered_interval, grouped
from ..trajectories.report import Dimensions
from ..trajectories.results import Result

MEASURES = ("success", *Dimensions.model_fields)
WEAK = 0.8
"""The score under which a cell is weak, and an episode counts as failing in it."""
LISTED = 30
"""How many of a weak cell's failing episodes it links to."""

_TIERS = {"seen": 0, "easy": 0, "medium": 1, "hard": 2}


class Cell(NamedTuple):
    mean: float
    low: float
    high: float
    episodes: int
    failing: int
    worst: list[Result]
    """The failing episodes to link to; empty unless the cell is weak."""


class Row(NamedTuple):
    group: str
    name: str
    cells: list[Cell | None]
    """A cell for each of `MEASURES`; None where no episode called for it."""


class Bin(NamedTuple):
    confidence: float
    outcome: Cell


def cell(results: Sequence[Result], measure: str = "success") -> Cell | None:
    values = [(v, result) for result in results if (v := _value(result, measure)) is not None]
    if not values:
        return None
    mean = fmean(value for value, _ in values)
    interval = clustered_interval([((result.task, result.seed), v) for v, result in values])
    failing = [result for value, result in sorted(values, key=lambda pair: pair[0]) if value < WEAK]
    worst = by_turns(failing) if mean < WEAK else []
    return Cell(mean, *interval, len(values), len(failing), worst)


def by_turns(results: Sequence[Result]) -> list[Result]:
    """Returns those to list. Tasks take turns, so that one of them cannot fill the list."""
    turns = defaultdict[str, Iterator[int]](count)
    return sorted(results, key=lambda result: next(turns[result.task]))[:LISTED]


def capability_map(scored: Sequence[Result]) -> list[Row]:
    skills = {skill for result in scored for skill in result.skills}
    groups = {
        "Overall": grouped(scored, lambda _: "all tasks"),
        "Training": grouped(scored, _part) if len({r.held_out for r in scored}) > 1 else {},
        "App": grouped(scored, lambda result: result.task.partition("/")[0]),
        "Difficulty": grouped(scored, lambda result: result.difficulty),
        "Skill": {skill: [r for r in scored if skill in r.skills] for skill in skills},
    }
    return [
        Row(group, name, [cell(members[name], measure) for measure in MEASURES])
        for group, members in groups.items()
        for name in sorted(members, key=lambda name: (_TIERS.get(name, 3), name))
    ]


def calibration(scored: Sequence[Result]) -> list[Bin]:
    """The episodes with a stated confidence, by its tenth."""
    stated = [result for result in scored if result.confidence is not None]
    tenths = grouped(stated, lambda result: min(int((result.confidence or 0) * 10), 9))
    return [
        Bin(fmean(result.confidence or 0 for result in results), outcome)
        for _, results in sorted(tenths.items())
        if (outcome := cell(results))
    ]


def _part(result: Result) -> str:
    return "held out" if result.held_out else "seen"


def _value(result: Result, measure: str) -> float | None:
    if result.status != "ok":
        return None
    if measure == "success":
        return float(bool(result.success))
    return getattr(result.dimensions, measure)
