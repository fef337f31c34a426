"""Local searches. They are seeded and use whole numbers, so every machine finds the same plan."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ....engines import Rng


def best_subset(
    count: int,
    worth: Callable[[frozenset[int]], int],
    rounds: int,
    heat: int,
    *,
    full: bool = False,
) -> frozenset[int]:
    """Returns the best set of the numbers below `count` that is found, starting from none or all.

    The search anneals: a step may lose up to `heat`, and ever less.
    """
    rng = Rng("subset", rounds)
    best = here = frozenset(range(count * full))
    record = height = worth(here)
    for left in range(rounds * bool(count), 0, -1):
        there = here ^ {rng.integer(0, count - 1) for _ in range(rng.integer(1, 3))}
        if (reached := worth(there)) >= height - heat * rng.fraction() * left / rounds:
            here, height = there, reached
            if height > record:
                best, record = here, height
    return best


class Option(NamedTuple):
    """What an item adds to a bin that it may go in, and what it earns there."""

    load: int
    gain: int = 0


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
    and `value` gives the worth of a bin with a load. It anneals in place, which is much quicker.
    """
    homes = [home for home, _ in items]
    held, bins, draw = dict(loads), [*homes], Rng("moves", rounds).fraction
    for home, options in items:
        held[home] += options[home].load
    others = [{name: [o for o in options if o != name] for name in options} for _, options in items]
    movable = [n for n, (_, options) in enumerate(items) if len(options) > 1]
    members = {name: [n for n in movable if homes[n] == name] for name in loads}
    worths = {name: value(name, load) for name, load in held.items()}
    best, record, height, moves = homes, 0, 0, 0
    for left in range(rounds * bool(movable), 0, -1):
        # An item moves, and may push another out of the bin that it has filled, and so on.
        chain, changed, gain, count = dict[int, str](), dict[str, int](), 0, 0
        n = movable[int(draw() * len(movable))]
        while n not in chain:
            source, (home, options) = bins[n], items[n]
            target = chain[n] = others[n][source][int(draw() * len(others[n][source]))]
            changed[source] = changed.get(source, held[source]) - options[source].load
            changed[target] = changed.get(target, held[target]) + options[target].load
            gain += options[target].gain - options[source].gain
            count += (source == home) - (target == home)
            if (pushed := int(draw() * 1.7 * len(members[target]))) < len(members[target]):
                n = members[target][pushed]
        reached = {name: value(name, load) for name, load in changed.items()}
        gain += sum(reached.values()) - sum(map(worths.__getitem__, reached)) - count
        if moves + count <= most and (gain >= 0 or -gain < heat * draw() * left / rounds):
            for n, target in chain.items():
                members[bins[n]].remove(n)
                members[target].append(n)
                bins[n] = target
            held, worths, height, moves = (
                held | changed,
                worths | reached,
                height + gain,
                moves + count,
            )
            if height > record:
                best, record = [*bins], height
    return {n: name for n, name in enumerate(best) if name != homes[n]}
