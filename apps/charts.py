"""Chart geometry, in percent of the plot's size, so that a chart fits whatever box it is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from ..engines import Money
from .visit import world

MOST_TICKS, MOST_LABELS = 5, 7


@dataclass(frozen=True)
class Plot:
    labels: Sequence[str]
    series: Mapping[str, Sequence[Money]]
    low: int
    high: int
    step: int

    def y(self, cents: int) -> float:
        """From the bottom."""
        return round((int(cents) - self.low) * 100 / (self.high - self.low), 2)

    def x(self, index: int) -> float:
        """The middle of a column."""
        return round((index + 0.5) * 100 / len(self.labels), 2)

    def points(self, values: Sequence[Money]) -> str:
        return " ".join(f"{self.x(i)},{100 - self.y(v):.2f}" for i, v in enumerate(values))

    @property
    def ticks(self) -> list[tuple[str, float]]:
        scale, suffix = (100_000, "k") if self.step >= 50_000 else (100, "")
        symbol = world().symbol
        return [
            (
                f"{'-' * (cents < 0)}{symbol}{abs(cents) / scale:,g}{suffix if cents else ''}",
                self.y(cents),
            )
            for cents in range(self.low, self.high + 1, self.step)
        ]

    @property
    def label_every(self) -> int:
        return -(-len(self.labels) // MOST_LABELS)


def plot(labels: Sequence[str], series: Mapping[str, Sequence[Money]]) -> Plot:
    """Fit an axis that takes in zero and has round ticks."""
    values = [0, *(int(value) for values in series.values() for value in values)]
    least, most = min(values), max(values)
    steps = (digit * 10**power for power in count(2) for digit in (1, 2, 5))
    step = next(step for step in steps if most - least <= step * MOST_TICKS)
    low = least // step * step
    return Plot(labels, series, low, max(-(-most // step) * step, low + step), step)
