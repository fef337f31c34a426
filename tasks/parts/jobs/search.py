"""Local searches. They are seeded and use whole numbers, so every machine finds the same plan."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from ....engines import Rng

T = TypeVar("T")


def anneal(
    start: T, vary: Callable[[T, Rng], T | None], worth: Callable[[T], int], rounds: int, heat: int
) -> T:
    """Returns the best state of a walk that may lose up to `heat` a step, and ever less."""
    rng, here, best = Rng("anneal", rounds), start, start
    height = record = worth(start)
    for left in range(rounds, 0, -1):
        if (there := vary(here, rng)) is not None:
            reached = worth(there)
            if reached >= height or height - reached < heat * rng.fraction() * left / rounds:
                here, height = there, reached
                if height > record:
                    best, record = here, height
    return best


def best_subset(
    count: int,
    worth: Callable[[frozenset[int]], int],
    rounds: int,
    heat: int,
    *,
    full: bool = False,
) -> frozenset[int]:
    """Returns the best set of the numbers below `count` that a search finds, from none or all."""

    def vary(chosen: frozenset[int], rng: Rng) -> frozenset[int]:
        return chosen ^ {rng.integer(0, count - 1) for _ in range(rng.integer(1, 3))}

    return anneal(frozenset(range(count * full)), vary, worth, rounds * bool(count), heat)


class Option(NamedTuple):
    """What an item adds to a bin that it may go in, and what it earns there."""

    load: int
    gain: int = 0


class _Packing(NamedTuple):
    bins: list[str]
    loads: dict[str, int]
    moves: int
    worth: int


def best_moves(
    items: Sequence[tuple[str, Mapping[str, Option]]],
    loads: Mapping[str, int],
    value: Callable[[str, int], int],
    *,
    most: int,
    rounds: int,
    heat: int,
) -> dict[int, str]:
    """Returns up to `most` items' places in the list, each with the bin that it should move to.

    An item is its bin and its options, that one included. `loads` has what the bins hold besides,
    and `value` gives the worth of a bin with a load. No move is made that gains nothing.
    """
    homes, choices = [home for home, _ in items], [[*options] for _, options in items]
    held, movable = dict(loads), [n for n, options in enumerate(choices) if options[1:]]
    for home, options in items:
        held[home] += options[home].load
    fits = {name: [n for n in movable if name in choices[n]] for name in loads}

    def vary(old: _Packing, rng: Rng) -> _Packing | None:
        """Moves an item, and then perhaps others out of each bin that it has just filled."""
        bins, load, moves, worth = [*old.bins], {**old.loads}, old.moves, old.worth
        n = rng.choice(movable)
        while True:
            source, target, options = bins[n], rng.choice(choices[n]), items[n][1]
            if source == target:
                return None
            for name, sign in ((source, -1), (target, 1)):
                worth -= value(name, load[name])
                load[name] += sign * options[name].load
                worth += value(name, load[name]) + sign * options[name].gain
            bins[n], moves = target, moves + (source == homes[n]) - (target == homes[n])
            others = [one for one in fits[target] if bins[one] == target and one != n]
            if not others or rng.chance(45):
                return _Packing(bins, load, moves, worth) if moves <= most else None
            n = rng.choice(others)

    start = _Packing(homes, held, 0, 0)
    best = anneal(start, vary, lambda one: one.worth - one.moves, rounds * bool(movable), heat)
    return {n: name for n, name in enumerate(best.bins) if name != homes[n]}
