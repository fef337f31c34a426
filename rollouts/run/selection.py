"""The episodes of a run, chosen by globs, seeds and a mix of tiers."""

from collections.abc import Mapping, Sequence
from itertools import product

from ...engines.rng import TRAINING_SEEDS
from ...tasks import Curriculum
from ...tasks.registry import Template, drawable, find_template, may_draw, select
from .rollout import Job


class Selection:
    """The templates that match some globs; with a stored world, those that can be set on one."""

    def __init__(self, globs: Sequence[str], *, stored_world: bool) -> None:
        self._globs = globs
        self.templates = [one for one in select(globs) if one.any_world or not stored_world]
        if not self.templates:
            raise ValueError("None of these tasks can run on a stored world.")

    def held_out(self, seed: int) -> int:
        """Returns how many of the templates a seed leaves out."""
        return len(self.templates) - len(self._on(seed))

    def jobs(self, seeds: Sequence[int], attempts: int, mix: Mapping[str, int] | None) -> list[Job]:
        pairs: list[tuple[Template, int]] = []
        first = TRAINING_SEEDS.start
        for split in ([s for s in seeds if s < first], [s for s in seeds if s >= first]):
            templates = self._on(split[0]) if split else []
            if mix and templates:
                curriculum = Curriculum(mix, [template.id for template in templates])
                pairs += [(find_template(curriculum.task(seed)), seed) for seed in split]
            else:
                pairs += product(templates, split)
        if not pairs:
            drawable(self._globs, seeds[0])  # It raises, if the globs alone are the reason.
            raise ValueError("Those of these tasks that can run on a stored world are held out.")
        return [Job(t.id, t.version, seed, n) for t, seed in pairs for n in range(1, attempts + 1)]

    def _on(self, seed: int) -> list[Template]:
        return [one for one in self.templates if may_draw(one, self._globs, seed)]
