"""The one bound on drawing a task again until it is well posed."""

from collections.abc import Callable
from typing import TypeVar

from ..engines.market.generator.universe import WORLDS_IN_A_UNIVERSE
from ..engines.rng import TRAINING_SEEDS, NothingToChoose

T = TypeVar("T")
MOST_DRAWS, MOST_WORLDS = 400, 4


class IllPosed(Exception):
    """The error for a draw with a tie, an undefined ratio or a missing line. Another is made."""


class Unfit(ValueError):
    """The error for a template that cannot be set on the world that it was given."""


def require(condition: object, why: str = "") -> None:
    """Has the template drawn again, on a fresh copy of its world, unless `condition` holds."""
    if not condition:
        raise IllPosed(why)


def well_posed(draw: Callable[[], T], name: str) -> T:
    why = ""
    for _ in range(MOST_DRAWS):
        try:
            return draw()
        except (IllPosed, NothingToChoose) as error:
            why = str(error) or why
    raise Unfit(f"This world lacks what {name} needs. {why}".strip())


def stand_ins(seed: int) -> list[int]:
    """Returns the seeds of the worlds to try if a seed's own is unfit.

    They lie in the next universes of its own split, so that no test world is trained on.
    """
    split = TRAINING_SEEDS if seed >= TRAINING_SEEDS.start else range(TRAINING_SEEDS.start)
    places = (seed - split.start + WORLDS_IN_A_UNIVERSE * n for n in range(1, MOST_WORLDS))
    return [split[place % len(split)] for place in places]
