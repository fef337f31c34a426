"""What a running balance says about the transactions beside it."""

from decimal import Decimal
from itertools import pairwise

from .amounts import Amount
from .entries import Entry


def held(balance: Amount) -> Decimal:
    """A balance as written, where DR means overdrawn or owed."""
    return balance.mark * abs(balance.value) if balance.mark else balance.value


class RunningBalance:
    """`steps` is the change of balance at each entry, by index, where both sides of it show."""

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

    def agreement(self, amounts: list[Decimal]) -> int:
        """1 if the balance mostly moves with `amounts`, -1 if against them, else 0."""
        for sign in (1, -1):
            matches = sum(step == sign * amounts[i] != 0 for i, step in self.steps.items())
            if 2 * matches > len(self.steps):
                return sign
        return 0
