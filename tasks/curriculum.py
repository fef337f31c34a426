"""Mixes the difficulty tiers by weight."""

from collections.abc import Mapping, Sequence
from math import gcd

from ..engines import Rng
from .registry import Difficulty, may_draw, select

MOST_WEIGHT = 1000


class Curriculum:
    """Gives each seed one of the templates that match `globs`.

    Counting from seed 0, each run of `sum(mix.values())` seeds holds the tiers in exactly those
    proportions. A seed's task depends on nothing else, so workers need share no cursor.
    A training seed gets no held-out template, unless it is named in full.
    """

    def __init__(self, mix: Mapping[str, int], globs: str | Sequence[str] = ()) -> None:
        self._globs = [globs] if isinstance(globs, str) else [*globs]
        templates = select(self._globs)
        for tier, weight in mix.items():
            if tier not in list(Difficulty):
                raise ValueError(f"The tiers are easy, medium and hard, not {tier!r}.")
            if type(weight) is not int or not 0 <= weight <= MOST_WEIGHT:
                raise ValueError(
                    f"A weight is a whole number from 0 to {MOST_WEIGHT}, not {weight!r}."
                )
        self._tiers = {
            t: [x for x in templates if x.difficulty == t] for t in Difficulty if mix.get(t)
        }
        if not self._tiers:
            raise ValueError("At least one tier needs a weight above 0.")
        if empty := [tier for tier, found in self._tiers.items() if not found]:
            raise ValueError(f"None of the chosen templates is {empty[0]}.")
        common = gcd(*mix.values())
        self._round = [tier for tier in self._tiers for _ in range(mix[tier] // common)]

    def task(self, seed: int) -> str:
        number, place = divmod(seed, len(self._round))
        tier = Rng("curriculum", number).shuffled(self._round)[place]
        if not (ids := [one.id for one in self._tiers[tier] if may_draw(one, self._globs, seed)]):
            raise ValueError(
                f"Each of the chosen templates that is {tier} is held out of training."
            )
        return Rng("curriculum", "task", seed).choice(ids)
