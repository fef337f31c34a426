"""Paired differences between runs, with intervals and p from resampling by template."""

from collections.abc import Callable, Hashable, Sequence
from importlib import import_module
from itertools import combinations
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from ..trajectories.rates import cluster_of, grouped
from ..trajectories.results import Result
from .comparison import Run

RESAMPLES = 9999
FEWEST_TEMPLATES = 6
"""With fewer, no difference can have a p under 0.05."""

_Pair = tuple[Result, Result]


class Estimate(BaseModel, frozen=True):
    """A mean difference, the first run's less the second's, with its 95% interval."""

    difference: float
    interval: tuple[float, float]
    p: float


class Difference(Estimate, frozen=True):
    """Two runs' difference in mean score, and the same for parts of them."""

    a: str
    b: str
    episodes: int
    templates: int
    resampled: Literal["templates", "seeds"]
    """Seeds only if there is one template."""
    success: Estimate
    seen: Estimate | None
    held_out: Estimate | None
    """Like `seen`, it is None unless the runs have both kinds of template."""
    by_seed: Estimate | None
    """For too few templates: a result that holds for these, and says nothing of others."""


def differences(runs: Sequence[Run]) -> list[Difference]:
    """Compares each two of some comparable runs."""
    return [_between(a, b) for a, b in combinations(runs, 2)]


def sign_flip_test(clusters: Sequence[Sequence[float]], resamples: int = RESAMPLES) -> Estimate:
    """Tests paired differences by swapping the two runs within whole clusters.

    A swap that ties counts half (a mid-p), since passes and failures tie so often that equal agents
    would otherwise differ at 2%. The interval spans the differences that the test does not reject.
    """
    sums, sizes = np.array([sum(c) for c in clusters]), np.array([len(c) for c in clusters])
    mean = round(float(sums.sum() / sizes.sum()), 6)
    if len(clusters) < 2:
        return Estimate(difference=mean, interval=(-1, 1), p=1)

    def mean_of_swapped(signs: NDArray[np.float64], axis: int) -> NDArray[np.float64]:
        swapped = signs < 0
        with np.errstate(invalid="ignore"):
            return (swapped * sums).sum(axis) / (swapped * sizes).sum(axis)

    stats: Any = import_module("scipy.stats")  # Only now, since it takes long to import.
    test = stats.permutation_test(
        [np.ones(len(clusters))],
        mean_of_swapped,
        permutation_type="samples",
        vectorized=True,
        n_resamples=resamples,
        batch=1000,
        rng=0,
    )
    # A swap lessens the whole difference just if the swapped clusters' own mean is above 0.
    drawn: NDArray[np.float64] = test.null_distribution
    means = np.sort(np.round(drawn[~np.isnan(drawn)], 9))
    tail = min((means < 0).sum(), (means > 0).sum()) + (means == 0).sum() / 2
    tail += 1  # For the runs as they are.
    beyond = int(np.ceil(0.025 * (len(means) + 1))) - 2
    low, high = (means[beyond], means[-1 - beyond]) if beyond >= 0 else (-1, 1)
    if low == high:  # All differed alike, yet this share of others could go the opposite way.
        reach = (1 - 0.025 ** (1 / len(clusters))) * (2 * abs(mean) or 1)
        low, high = max(mean - reach, -1), min(mean + reach, 1)
    p = min(2 * tail / (len(means) + 1), 1)
    return Estimate(difference=mean, interval=(round(low, 6), round(high, 6)), p=round(p, 6))


def _between(a: Run, b: Run) -> Difference:
    pairs = list(zip(a.results, b.results, strict=True))
    templates = len({cluster_of(one.task) for one, _ in pairs})
    parts = grouped(pairs, lambda pair: pair[0].held_out)
    seen, held_out = (_estimate(parts[held]) if len(parts) > 1 else None for held in (False, True))
    return Difference(
        **dict(_estimate(pairs)),
        a=str(a.folder),
        b=str(b.folder),
        episodes=len(pairs),
        templates=templates,
        resampled="templates" if templates > 1 else "seeds",
        success=_estimate(pairs, lambda result: bool(result.success)),
        seen=seen,
        held_out=held_out,
        by_seed=_estimate(pairs, by_seed=True) if 1 < templates < FEWEST_TEMPLATES else None,
    )


def _estimate(
    pairs: Sequence[_Pair],
    measure: Callable[[Result], float] = lambda result: result.score or 0,
    *,
    by_seed: bool = False,
) -> Estimate:
    by_seed = by_seed or len({cluster_of(one.task) for one, _ in pairs}) == 1

    def cluster(pair: _Pair) -> Hashable:
        return cluster_of(pair[0].task), pair[0].seed if by_seed else None

    groups = grouped(pairs, cluster).values()
    return sign_flip_test([[measure(a) - measure(b) for a, b in group] for group in groups])
