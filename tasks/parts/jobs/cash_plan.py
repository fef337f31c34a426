"""A planner of the transfers that get the most valuable debits paid. Amounts are in cents."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

MOST_PASSES = 3


class Flow(NamedTuple):
    at: datetime
    account: str
    amount: int
    """Negative for a debit."""
    charge: int


class Problem(NamedTuple):
    now: datetime
    pace: timedelta
    """The time that a transfer takes."""
    cash: dict[str, int]
    flows: Sequence[Flow]
    """Soonest first."""


class Move(NamedTuple):
    at: datetime
    source: str
    target: str
    amount: int


class Plan(NamedTuple):
    moves: list[Move]
    saved: int


def plan_for(problem: Problem, chosen: Collection[Flow]) -> Plan:
    """Funds each chosen debit in turn, as early as no unchosen one would take the money."""
    cash, coming, moves = dict(problem.cash), list(problem.flows), list[Move]()
    now, saved = problem.now, 0
    while coming:
        if coming[0].at <= now:
            flow = coming.pop(0)
            if flow.account in cash and cash[flow.account] + flow.amount >= 0:
                cash[flow.account] += flow.amount
                saved += flow.charge
        elif move := _next_move(now, cash, coming, chosen):
            cash[move.source] -= move.amount
            cash[move.target] += move.amount
            moves.append(move)
            now += problem.pace
        else:
            now = coming[0].at
    return Plan(moves, saved)


def _next_move(
    now: datetime, cash: dict[str, int], coming: Sequence[Flow], chosen: Collection[Flow]
) -> Move | None:
    """Returns a transfer to the account that runs short first, if now is the time for it."""
    left, spare, lacks = dict(cash), dict(cash), dict[str, int]()
    leaks: list[str] = []
    """The accounts that an unchosen debit reaches, in that order."""
    for flow in coming:
        account = flow.account
        if flow.amount < 0 and flow not in chosen:
            leaks += [account] * (account not in leaks)
        elif account not in leaks:
            left[account] += flow.amount
            spare[account] = min(spare[account], left[account])
            if left[account] < 0:
                lacks[account] = -spare[account]
    sources = [one for one in (*leaks, *cash) if spare[one] > 0]
    if not (lacks and sources):
        return None
    target, need = next(iter(lacks.items()))
    source = next(
        (one for one in sources if spare[one] >= need), max(sources, key=spare.__getitem__)
    )
    return Move(now, source, target, min(need, spare[source]))


def best_plan(problem: Problem, earlier: Collection[Flow] | None) -> set[Flow]:
    """Returns the debits to cover: a local search from an earlier choice, or the best threshold."""
    debits = sorted((f for f in problem.flows if f.amount < 0), key=lambda f: f.charge / f.amount)
    starts = [{*debits[:count]} for count in range(0, len(debits) + 1, len(debits) // 12 + 1)]
    starts += [{one for one in debits if one in earlier}] if earlier else []

    def quality(chosen: set[Flow]) -> tuple[int, int]:
        plan = plan_for(problem, chosen)
        return plan.saved, -len(plan.moves)

    best = max(starts, key=quality)
    height = quality(best)
    for _ in range(1 if earlier else MOST_PASSES):
        before = height
        for debit in debits:
            if (reached := quality(best ^ {debit})) > height:
                best, height = best ^ {debit}, reached
        if height == before:
            break
    return best
