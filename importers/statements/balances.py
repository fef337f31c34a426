"""What a running balance says about the transactions beside it."""

from decimal import Decimal
from itertools import pairwise

from .amounts import Amount
from .entries import Entry


def held(balance: Amount) -> Decimal:
    """A balance as written, where DR means overdrawn or owed."""
    return balance.mark * abs(balance.value) if balance.mark else balance.value


class RunningBalance:
    """`steps` is the change of balance at each entry, by index, where both sides of it show.

    `last` is the newest balance shown, and `later` the posted entries that came after it.
    """

    def __init__(self, entries: list[Entry], amounts: list[Decimal]) -> None:
        shown = [(i, held(entry.balance)) for i, entry in enumerate(entries) if entry.balance]
        posted = [entry.date for entry in entries if not entry.pending] or [entries[0].date]

        def steps(order: list[tuple[int, Decimal]]) -> dict[int, Decimal]:
            return {j: b - a for (i, a), (j, b) in pairwise(order) if abs(j - i) == 1}

        def fit(order: list[tuple[int, Decimal]]) -> int:
            return sum(abs(step) == abs(amounts[i]) for i, step in steps(order).items())

        newest_first = posted[0] > posted[-1]
        in_order = posted[0] != posted[-1] and posted == sorted(posted, reverse=newest_first)
        # Where the dates do not show which end is the newest, the arithmetic does.
        if not in_order and (lead := fit(shown[::-1]) - fit(shown)):
            newest_first = lead > 0
        if newest_first:
            shown.reverse()
        self.steps = steps(shown)
        if shown and (opening := entries[shown[0][0]].opening):
            self.steps[shown[0][0]] = shown[0][1] - held(opening)
        # An unbroken chain outranks the dates, which may not be posting dates.
        if not all(abs(step) == abs(amounts[i]) for i, step in self.steps.items()):
            shown.sort(key=lambda each: entries[each[0]].date)
        self.last = entries[shown[-1][0]].balance if shown else None
        self.later = _after(shown, entries, amounts, -1 if newest_first else 1) if shown else []

    def agreement(self, amounts: list[Decimal]) -> int:
        """1 if the balance mostly moves with `amounts`, -1 if against them, else 0."""
        for sign in (1, -1):
            matches = sum(step == sign * amounts[i] != 0 for i, step in self.steps.items())
            if 2 * matches > len(self.steps):
                return sign
        return 0


def _after(
    shown: list[tuple[int, Decimal]], entries: list[Entry], amounts: list[Decimal], way: int
) -> list[int]:
    """By their places if the balances add up in the file's order, and otherwise by their dates."""
    bare = {i for i, entry in enumerate(entries) if not (entry.balance or entry.pending)}

    def adds_up(i: int, j: int, change: Decimal) -> bool:
        between = sum(amounts[k] for k in range(i + way, j, way) if k in bare)
        return (j - i) * way > 0 and abs(change) == abs(between + amounts[j])

    last = shown[-1][0]
    if bare and shown[1:] and all(adds_up(i, j, b - a) for (i, a), (j, b) in pairwise(shown)):
        return sorted(i for i in bare if (i - last) * way > 0)
    return sorted(i for i in bare if entries[i].date > entries[last].date)
