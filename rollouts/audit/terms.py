"""The trials of a task's route played against a brief's terms: late, or in two parts."""

import re
from collections.abc import Iterator

from ...engines import MakePayment, Money, NextTradingDay, PayBill, PlaceOrder, TransferFunds, World
from ...engines.requests import Command
from .offline import OfflineTask

DAYS_LATE = 5
_TODAY = r"(?:today(?!'s)|tonight|right away|at once|immediately|before the day is out)"
_DEEDS = r"(?:pay|paid|send|buy|sell|move|transfer|withdraw|deposit|settle|approve|decide|done)"
_DEADLINE = re.compile(
    rf"\b{_DEEDS}\b(?:[^.?!]|\.\d)*\b(?:{_TODAY}|now\b)|(?:^|[.)] ){_TODAY}\b[,:]", re.IGNORECASE
)
_ONCE = re.compile(
    r"\b(?:one|a single) (?:(?:\$\S+|market|limit) )?(?:payment|transfer|order|sale|purchase)\b"
    r"|\bin one go\b",
    re.IGNORECASE,
)


def late_faults(offline: OfflineTask) -> Iterator[str]:
    """Yields a fault where late work passes, though a brief says today or a late fee is charged."""
    route, briefs = offline.route, [offline.task.brief, *offline.task.phrasings]
    if not any(isinstance(move, Command) for move in route):
        return
    said = next(filter(None, map(_DEADLINE.search, briefs)), None)
    if said and offline.play([NextTradingDay(), *route]).report.success:
        yield f"The route passes a day late, though a brief says {said[0].strip('.) ')!r}."
    if any(isinstance(move, MakePayment | PayBill) for move in route):
        days = [NextTradingDay()] * DAYS_LATE
        late, prompt = offline.play([*days, *route]), offline.play(route).end.after(*days)
        if late.report.success and _late_fees(late.end) > _late_fees(prompt):
            yield f"The route passes {DAYS_LATE} trading days late, though that costs a late fee."


def split_faults(offline: OfflineTask) -> Iterator[str]:
    """Yields a fault where a payment or an order passes in two parts, though a brief says one."""
    route, briefs = offline.route, [offline.task.brief, *offline.task.phrasings]
    if not (said := next(filter(None, map(_ONCE.search, briefs)), None)):
        return
    for at, move in enumerate(route):
        if isinstance(move, MakePayment | TransferFunds):
            parts = [{"amount": part} for part in (Money(1), move.amount - Money(1))]
        elif isinstance(move, PlaceOrder) and move.quantity > 1:
            parts = [{"quantity": part} for part in (1, move.quantity - 1)]
        else:
            continue
        split = [move.model_copy(update=part) for part in parts]
        if offline.play([*route[:at], *split, *route[at + 1 :]]).report.success:
            name = move.call().name
            yield f"The route passes with {name} in two, though a brief says {said[0]!r}."
            return


def _late_fees(world: World) -> int:
    return sum(alert.kind == "late" for alert in world.household.alerts.values())
