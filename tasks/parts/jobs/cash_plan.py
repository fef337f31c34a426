"""A beam search for the transfers that get the most valuable debits paid. Amounts are in cents."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from heapq import nlargest
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np

WIDTH, UNIT = 70, 5000
"""The plans that are kept at each step, and the cents to which a plan's prospects are rounded."""


class Flow(NamedTuple):
    account: int
    amount: int
    """Negative for a debit."""
    charge: int


class Move(NamedTuple):
    before: int
    """The place of the flow that it must come just before."""
    source: int
    target: int
    amount: int


class _Plan(NamedTuple):
    saved: int
    cash: tuple[int, ...]
    moves: tuple[Move, ...]


def best_transfers(
    cash: Sequence[int], flows: Sequence[Flow], fees: Sequence[int]
) -> tuple[Move, ...]:
    """Returns the transfers that save the most, after their sources' fees. No flow has over two."""
    fee = min(fees)
    prospects, beam = _prospects(sum(cash), flows, fee), [_Plan(0, tuple(cash), ())]
    for place, flow in enumerate(flows):
        plans: dict[tuple[int, ...], _Plan] = {}
        for plan in beam:
            for moves in _choices(plan.cash, flows, place):
                after = _carried_out(plan, moves, flow, fees)
                if after.cash not in plans or plans[after.cash].saved < after.saved:
                    plans[after.cash] = after
        outlook = _outlook(flows[place + 1 :], prospects[place + 1], sum(beam[0].cash), fee)
        beam = nlargest(WIDTH, plans.values(), key=outlook)
    return beam[0].moves


def _outlook(
    flows: Sequence[Flow], ahead: list[int], cash: int, fee: int
) -> Callable[[_Plan], int]:
    """Returns what ranks plans: the savings so far and ahead, and how well the cash is placed."""
    low, high = max(cash // UNIT - 60, 0), min(cash // UNIT + 60, len(ahead) - 1)
    span = max(high - low, 1) * UNIT
    rise = ahead[high] - ahead[low]  # So a cent is worth `rise / span`.

    @cache
    def placed(account: int, balance: int) -> int:
        """Returns the most that an account gains by paying what comes, until it is emptied."""
        best, gained = -fee * bool(balance), 0
        for flow in (flow for flow in flows if flow.account == account):
            if balance + flow.amount >= 0:
                balance += flow.amount
                gained += flow.charge and flow.charge + flow.amount * rise // span
                best = max(best, gained - min(fee, balance * rise // span))
        return best

    def outlook(plan: _Plan) -> int:
        placing = sum(map(placed, range(len(plan.cash)), plan.cash))
        return plan.saved + ahead[sum(plan.cash) // UNIT] + placing * 7 // 10

    return outlook


def _prospects(cash: int, flows: Sequence[Flow], fee: int) -> list[list[int]]:
    """Returns what could be saved from each flow on, for any cash, were it all in one pot."""
    size = (cash + sum(max(flow.amount, 0) for flow in flows)) // UNIT + 1
    rows, held = [np.zeros(size, np.int64)], np.arange(size)
    for flow in reversed(flows):
        left = held + round(flow.amount / UNIT)
        taken = rows[-1][left.clip(0, size - 1)] + (flow.charge and flow.charge - fee // 2)
        rows.append(np.where(left < 0, rows[-1], np.maximum(rows[-1], taken)))
    return [row.tolist() for row in reversed(rows)]


def _choices(cash: Sequence[int], flows: Sequence[Flow], at: int) -> Iterator[tuple[Move, ...]]:
    yield ()
    account, amount, _ = flows[at]
    others = sorted((n for n in range(len(cash)) if n != account), key=lambda n: -cash[n])
    if amount > 0 or not others:
        return
    if (need := -amount - cash[account]) <= 0:  # Emptying the account has the debit bounce.
        soon = (f.account for f in flows[at:] if f.account != account and f.amount < 0)
        kept = [one for one in _needs(flows, at + 1, account, 0)[:2] if one < -amount]
        for target in sorted({0, *islice(soon, 6)} - {account}):
            yield from ((Move(at, account, target, cash[account] - one),) for one in kept)
        return
    sums = _needs(flows, at + 1, account, need)
    for source in (n for n in others if cash[n] >= need):
        spares = (cash[source] - kept for kept in _needs(flows, at, source, 0)[:2])
        for moved in sorted(one for one in {*spares, *sums} if need <= one <= cash[source]):
            yield (Move(at, source, account, moved),)
    if others[1:] and cash[others[0]] < need <= cash[others[0]] + cash[others[1]]:
        first, second = others[:2]
        yield Move(at, first, account, cash[first]), Move(at, second, account, need - cash[first])


def _needs(flows: Sequence[Flow], start: int, account: int, need: int) -> list[int]:
    """Returns a need, and the same with each of an account's next few debits added in turn."""
    debits = (-flow.amount for flow in flows[start:] if flow.account == account and flow.charge)
    return [*accumulate(islice(debits, 3), initial=need)]


def _carried_out(plan: _Plan, moves: tuple[Move, ...], flow: Flow, fees: Sequence[int]) -> _Plan:
    cash, saved = list(plan.cash), plan.saved - sum(fees[move.source] for move in moves)
    for move in moves:
        cash[move.source] -= move.amount
        cash[move.target] += move.amount
    if cash[flow.account] + flow.amount >= 0:
        cash[flow.account] += flow.amount
        saved += flow.charge
    return _Plan(saved, tuple(cash), plan.moves + moves if moves else plan.moves)


def covering(cash: Sequence[int], flows: Sequence[Flow], chosen: set[int]) -> tuple[Move, ...]:
    """Returns the transfers that cover each chosen debit as it comes, from the fullest accounts."""
    plan = _Plan(0, tuple(cash), ())
    for place, flow in enumerate(flows):
        funding = (
            m for m in _choices(plan.cash, flows, place) if m and m[0].target == flow.account
        )
        plan = _carried_out(
            plan, next(funding, ()) if place in chosen else (), flow, [0] * len(cash)
        )
    return plan.moves
