"""Random training seeds, in an order that builds each universe of companies only once."""

import secrets
import threading
from collections.abc import Iterator

from ..engines.market.generator.universe import WORLDS_IN_A_UNIVERSE
from ..engines.rng import TRAINING_SEEDS, Rng


class TrainingSeeds(Iterator[int]):
    """An endless stream: all the seeds of a random universe, shuffled, and then those of another.

    Streams with the same `seed` are equal. Threads may share one.
    """

    def __init__(self, seed: int | None = None) -> None:
        self._rng = Rng("training seeds", secrets.randbits(64) if seed is None else seed)
        self._left, self._lock = list[int](), threading.Lock()

    def __next__(self) -> int:
        with self._lock:
            if not self._left:
                first = self._rng.choice(
                    TRAINING_SEEDS[:-WORLDS_IN_A_UNIVERSE:WORLDS_IN_A_UNIVERSE]
                )
                self._left = self._rng.shuffled(range(first, first + WORLDS_IN_A_UNIVERSE))
            return self._left.pop()
