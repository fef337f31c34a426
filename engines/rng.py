"""Seeded randomness, in one named stream for each concern."""

import random
from collections.abc import Callable, Container, Sequence
from typing import TypeVar

from .money import Money

T = TypeVar("T")

TRAINING_SEEDS = range(1000, 2**31)
"""The seeds for training. Those below are kept for testing."""
MOST_TRIES = 100_000
"""The bound on drawing one value again. The rarest that a task needs comes once in about 500."""


class NothingToChoose(IndexError):
    """The error for a choice among no items."""


def unused(draw: Callable[[], T], taken: Container[T]) -> T:
    """Returns the first draw that is not taken."""
    for _ in range(MOST_TRIES):
        if (drawn := draw()) not in taken:
            return drawn
    raise NothingToChoose("Every value that was drawn is taken.")


class Rng:
    """A random stream seeded by its names alone, so a draw added to one moves no other.

    Every draw derives from `random()`, the one method that Python keeps the same across versions.
    """

    def __init__(self, *names: object) -> None:
        self._random = random.Random("/".join(map(str, names))).random

    def integer(self, low: int, high: int) -> int:
        """Draws an integer from `low` to `high`, both included."""
        return low + int(self._random() * (high - low + 1))

    def fraction(self) -> float:
        """Draws a float from 0 up to, but not including, 1."""
        return self._random()

    def chance(self, percent: int) -> bool:
        return self._random() * 100 < percent

    def choice(self, items: Sequence[T]) -> T:
        if not items:
            raise NothingToChoose("There is nothing to choose from.")
        return items[self.integer(0, len(items) - 1)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self._random())

    def sample(self, items: Sequence[T], count: int) -> list[T]:
        return self.shuffled(items)[:count]

    def dollars(self, low: int, high: int, *, step: int = 1) -> Money:
        """Whole dollars from `low` to `high`, in multiples of `step` above `low`."""
        return Money((low + step * self.integer(0, (high - low) // step)) * 100)

    def cents(self, low: int, high: int) -> Money:
        """Any amount from `low` to `high` dollars."""
        return Money(self.integer(low * 100, high * 100))

    def around(self, amount: Money, percent: int) -> Money:
        """Draws an amount within `percent` of `amount`, and more often near it."""
        reach = int(amount) * percent // 100
        return amount + self.integer(0, reach) - self.integer(0, reach)
