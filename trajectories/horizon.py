"""An agent's horizon: the level of a job at which its mean score falls to one half."""

import math
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from importlib import import_module
from statistics import NormalDist, fmean
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from .rates import Problem, clustered_interval, grouped

HALF = 0.5
RESAMPLES = 2000
FEWEST_UNITS = 5
"""With fewer jobs, or seeds, not even the widest of their resamples make a 95% interval."""
_JOB = re.compile(r"(job/[^@]+)@(\d{1,4})(-relaxed)?")


class JobLevel(NamedTuple):
    """The parts of a job's task id, `job/NAME@LEVEL` or `job/NAME@LEVEL-relaxed`."""

    job: str
    level: int
    relaxed: bool

    @staticmethod
    def of(task: str | None) -> "JobLevel | None":
        found = _JOB.fullmatch(task or "")
        return JobLevel(found[1], int(found[2]), bool(found[3])) if found else None


class Crossing(BaseModel, frozen=True):
    """A level, or a bound on one that lies outside those that were run."""

    level: float
    bound: Literal["above", "below"] | None = None

    def __str__(self) -> str:
        return f"{self.bound} {self.level:g}" if self.bound else f"{self.level:.1f}"


class LevelScore(BaseModel, frozen=True):
    level: int
    jobs: int
    episodes: int
    mean_score: float
    interval: tuple[float, float]
    fitted: float
    """The score on the nearest curve that never rises with the level."""


class _Play(NamedTuple):
    job: str
    level: int
    seed: int | None
    score: float


class Horizon(Crossing, frozen=True):
    """Where the fitted score first falls to one half, on a straight line between two levels."""

    interval: tuple[Crossing, Crossing] | None
    """At 95%; None if there is too little to resample."""
    resampled: Literal["jobs", "seeds"] | None
    """With `seeds`, the interval holds for these jobs alone."""
    jobs: int
    levels: list[LevelScore]

    @staticmethod
    def of(scores: Iterable[tuple[Problem, float]]) -> "Horizon | None":
        """Returns the horizon of the jobs among some scores, but for relaxed ones, if any."""
        plays = sorted(
            _Play(id.job, id.level, seed, score)
            for (task, seed), score in scores
            if (id := JobLevel.of(task)) and not id.relaxed
        )
        if not plays:
            return None
        at = dict(sorted(grouped(plays, lambda play: play.level).items()))
        levels, sizes = [*at], [len(own) for own in at.values()]
        means = [fmean(play.score for play in own) for own in at.values()]
        crossing = _crossing(levels, means, sizes)
        resampled, interval = _interval(plays, levels, crossing)
        return Horizon(
            **dict(_told(crossing, levels)),
            interval=interval,
            resampled=resampled,
            jobs=len({play.job for play in plays}),
            levels=[
                LevelScore(
                    level=level,
                    jobs=len({play.job for play in own}),
                    episodes=len(own),
                    mean_score=round(mean, 6),
                    interval=clustered_interval([((p.job, p.seed), p.score) for p in own]),
                    fitted=round(fitted, 6),
                )
                for (level, own), mean, fitted in zip(
                    at.items(), means, _fit(means, sizes), strict=True
                )
            ],
        )

    @property
    def span(self) -> str:
        """The interval, or why there is none, in words."""
        if not self.interval:
            return "too few jobs and seeds for an interval"
        low, high = map(str, self.interval)
        ends = f"95% interval {low}" + f" to {high}" * (low != high)
        alone = "this job alone" if self.jobs == 1 else "these jobs alone"
        return ends if self.resampled == "jobs" else f"{ends}, for {alone}"


def _fit(means: Sequence[float], sizes: Sequence[float]) -> list[float]:
    optimize: Any = import_module("scipy.optimize")  # Only now, since it takes long to import.
    return optimize.isotonic_regression(means, weights=sizes, increasing=False).x.tolist()


def _crossing(levels: Sequence[int], means: Sequence[float], sizes: Sequence[float]) -> float:
    """Returns where the fit reaches one half, or an infinity on the side where that would be."""
    straddles = min(means) <= HALF <= max(means)
    fitted = [round(score, 9) for score in (_fit(means, sizes) if straddles else means)]
    at = next((at for at, score in enumerate(fitted) if score <= HALF), None)
    if at is None:
        return math.inf
    if at == 0:
        return levels[0] if fitted[0] == HALF else -math.inf
    share = (fitted[at - 1] - HALF) / (fitted[at - 1] - fitted[at])
    return levels[at - 1] + share * (levels[at] - levels[at - 1])


def _around(crossing: float, levels: Sequence[int]) -> tuple[int, int]:
    """The nearest level that was run on each side, or the end of them all."""
    below = max((level for level in levels if level <= crossing), default=levels[0])
    return below, min((level for level in levels if level >= crossing), default=levels[-1])


def _told(crossing: float, levels: Sequence[int]) -> Crossing:
    if math.isfinite(crossing):
        return Crossing(level=round(crossing, 3))
    return Crossing(level=_around(crossing, levels)[0], bound="above" if crossing > 0 else "below")


def _interval(
    plays: Sequence[_Play], levels: Sequence[int], crossing: float
) -> tuple[Literal["jobs", "seeds"] | None, tuple[Crossing, Crossing] | None]:
    """Resamples jobs, or else their seeds, if the levels around the crossing have enough."""
    units: dict[Literal["jobs", "seeds"], Callable[[_Play], Hashable]] = {
        "jobs": lambda play: play.job,
        "seeds": lambda play: (play.job, play.seed),
    }
    for name, unit in units.items():
        count = min(
            len({unit(p) for p in plays if p.level == n}) for n in _around(crossing, levels)
        )
        if count >= FEWEST_UNITS:
            crossings = sorted(_resampled([*grouped(plays, unit).values()], levels))
            beyond = int(_tail(count) * len(crossings))
            ends = [crossings[beyond], crossings[-1 - beyond]]
            for side, end in enumerate(ends):
                around = _around(end, levels)
                if around[1] - around[0] > 1:  # Nothing says where in a gap the score falls.
                    ends[side] = around[side]
            return name, (_told(ends[0], levels), _told(ends[1], levels))
    return None, None


def _tail(units: int) -> float:
    """The share of resamples beyond each end: under 2.5%, since a few units vary too little."""
    t = float(import_module("scipy.special").stdtrit(units - 1, 0.025))
    return NormalDist().cdf(t * math.sqrt(units / (units - 1)))


def _resampled(units: Sequence[Sequence[_Play]], levels: Sequence[int]) -> Iterable[float]:
    """Yields the crossing of each seeded resample of whole units."""
    np: Any = import_module("numpy")
    sums, sizes = np.zeros((2, len(units), len(levels)))
    for row, plays in enumerate(units):
        for play in plays:
            sums[row, column := levels.index(play.level)] += play.score
            sizes[row, column] += 1
    draws = np.random.default_rng(0).multinomial(
        len(units), [1 / len(units)] * len(units), RESAMPLES
    )
    for totals, counts in zip((draws @ sums).tolist(), (draws @ sizes).tolist(), strict=True):
        drawn = [at for at, count in enumerate(counts) if count]
        means = [totals[at] / counts[at] for at in drawn]
        yield _crossing([levels[at] for at in drawn], means, [counts[at] for at in drawn])
