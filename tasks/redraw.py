"""The bounds on drawing a task, or a part of one, again until it is well posed."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from ..engines.market.generator.universe import WORLDS_IN_A_UNIVERSE
from ..engines.rng import MOST_TRIES, TRAINING_SEEDS, NothingToChoose

T = TypeVar("T")
MOST_DRAWS, MOST_WORLDS = 400, 4
CANDIDATES = 41
"""How many draws are compared when none is flawless."""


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


def tries(wanted: str) -> Iterator[int]:
    """Counts the tries at a cheap part of a task, and raises `Unfit` once they run out.

    Unlike `require`, such a loop keeps what was drawn before it. So a choice that few draws suit
    stays as likely as any other, and gives nothing away.
    """
    yield from range(MOST_TRIES)
    raise Unfit(f"No draw gave {wanted}.")


def least_flawed(draw: Callable[[], T], flaws: Callable[[T], int]) -> T:
    """Returns the first draw with no flaw, or else the first of those with fewest."""
    drawn = list[T]()
    for _ in range(CANDIDATES):
        drawn.append(draw())
        if not flaws(drawn[-1]):
            break
    return min(drawn, key=flaws)


def stand_ins(seed: int) -> list[int]:
    """Returns the seeds of the worlds to try if a seed's own is unfit.

    They lie in the next universes of its own split, so that no test world is trained on.
    """
    split = TRAINING_SEEDS if seed >= TRAINING_SEEDS.start else range(TRAINING_SEEDS.start)
    places = (seed - split.start + WORLDS_IN_A_UNIVERSE * n for n in range(1, MOST_WORLDS))
    return [split[place % len(split)] for place in places]
