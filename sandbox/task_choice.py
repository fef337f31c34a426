"""The choice of a task and a seed for a trainer's reset."""

from collections.abc import Mapping, Sequence
from typing import Any

from tenacity import retry_if_exception_type, stop_after_attempt

from ..engines import Rng
from ..tasks.curriculum import Curriculum
from ..tasks.redraw import Unfit
from ..tasks.registry import drawable

Globs = str | Sequence[str]

MOST_DRAWS = 20
"""The seeds that a reset with none of its own tries, while its template is `Unfit` for them."""


def choose_task(globs: Globs, mix: Mapping[str, int] | None, seed: int) -> str:
    """Picks a task from its arguments alone, so that a group with one seed shares one task."""
    globs = [globs] if isinstance(globs, str) else globs
    if mix is not None:
        return Curriculum(mix, globs).task(seed)
    return Rng("reset", seed).choice(drawable(globs, seed)).id


def redrawing(own_seed: bool) -> dict[str, Any]:
    """Returns tenacity's settings for a reset. Only one that draws its `own_seed` tries again."""
    stop = stop_after_attempt(MOST_DRAWS if own_seed else 1)
    return {"retry": retry_if_exception_type(Unfit), "stop": stop, "reraise": True}
