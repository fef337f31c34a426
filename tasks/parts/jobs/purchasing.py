"""The reference policy of the purchasing desk, which searches for the best steering."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ....engines import ForwardMail, ListMail, Money
from ....engines.office.mailbox import MessageRow, ThreadRow
from ...jobs import Desk
from ...solving import money
from .search import Option, best_moves

GUIDE, PRICES = "Buying guide", "Price list"
FEW = 3
"""So few requisitions that they are read only as they are forwarded."""
Prices = dict[str, dict[str, Money]]
"""Each supplier's price, by good."""


class Terms(NamedTuple):
    target: Money
    rebate: Money
    next_day: bool


def cheapest(prices: Prices, good: str) -> str:
    return min(prices[good], key=prices[good].__getitem__)


@dataclass
class _Line:
    """A requisition as its subject gives it."""

    row: ThreadRow
    good: str
    quantity: int
    urgent: bool
    is_tied: bool = False
    """Whether its sender will have only the usual supplier."""
    sent_to: str = ""


class _Buyer:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        prices = desk.table(PRICES)
        self.terms = {
            row["supplier"]: Terms(
                money(row["target"]), money(row["rebate"]), row["delivery"] == "Next day"
            )
            for row in desk.table(GUIDE)
        }
        self.prices: Prices = {
            row["item"]: {
                name: money(row[name.lower()]) for name in self.terms if row[name.lower()]
            }
            for row in prices
        }
        self.lines: dict[str, _Line] = {}

    def take_mail(self) -> bool:
        """Notes the new requisitions and changes, and returns whether there were any."""
        rows = [row for row in self.desk.inbox() if row.subject.startswith(("Req", "Rebate"))]
        for row in rows:
            if row.subject.startswith("Req") and row.id not in self.lines:
                _, _, quantity, good, *rest = row.subject.split()
                is_urgent = bool(rest) and self.desk.heeds("urgent")
                self.lines[row.id] = _Line(row, good, int(quantity), is_urgent)
            sent = row.id in self.lines and self.lines[row.id].sent_to
            if (row.messages > 1 and not sent) or row.id not in self.lines:
                for note, _ in self.desk.read(row):
                    if note.kind == "canceled" and self.desk.heeds("canceled"):
                        del self.lines[row.id]
                    elif note.kind == "new_target" and self.desk.heeds("new_target"):
                        self.terms[note.about] = self.terms[note.about]._replace(target=note.value)
        return bool(rows)

    def open(self, line: _Line) -> MessageRow:
        """Reads a requisition, which may turn out to be tied."""
        [first, *_] = self.desk.messages(line.row)
        if self.desk.meaning(first).kind == "matching" and self.desk.heeds("matching"):
            line.is_tied = True
        return first

    def _options(self, line: _Line) -> tuple[str, dict[str, Option]]:
        home = line.sent_to or cheapest(self.prices, line.good)
        return home, {
            name: Option(int(price * line.quantity), -int(price * line.quantity))
            for name, price in self.prices[line.good].items()
            if name == home
            or not (line.sent_to or line.is_tied or (line.urgent and not self.terms[name].next_day))
        }

    def plan(self) -> list[tuple[_Line, str]]:
        lines, desk = list(self.lines.values()), self.desk
        items = [self._options(line) for line in lines]
        if desk.rule != "plan":  # Each goes where the rebate is greatest.
            if desk.rule == "largest first":
                lines.sort(
                    key=lambda line: (
                        -self.prices[line.good][cheapest(self.prices, line.good)] * line.quantity
                    )
                )
            best = [
                max(self._options(line)[1], key=lambda name: self.terms[name].rebate)
                for line in lines
            ]
            return [
                (line, to)
                for line, to in zip(lines, best, strict=True)
                if to != self._options(line)[0]
            ]

        moves, _ = best_steering(items, self.terms, desk.pages_left() // 4 - 1, 320)
        return [(lines[n], to) for n, to in sorted(moves.items(), key=lambda move: move[1])]


def best_steering(
    items: Sequence[tuple[str, Mapping[str, Option]]],
    terms: Mapping[str, Terms],
    most: int,
    effort: int,
) -> tuple[dict[int, str], int]:
    """Returns the moves that save the most, and the cents that they save.

    It aims at every rebate, and then gives up one at a time, for as long as an aim is missed.
    """

    def loads_after(moves: Mapping[int, str]) -> dict[str, int]:
        loads = dict.fromkeys(terms, 0)
        for n, (home, options) in enumerate(items):
            loads[moves.get(n, home)] += options[moves.get(n, home)].load
        return loads

    def cost(moves: Mapping[int, str]) -> int:
        loads = loads_after(moves)
        rebates = (int(one.rebate) for name, one in terms.items() if loads[name] >= one.target)
        return sum(loads.values()) - sum(rebates)

    def search(names: Collection[str], effort: int) -> tuple[int, dict[int, str]]:
        """Returns the cost of a plan for some aims, with what it lacks of them, and its moves."""
        aims = {name: (int(terms[name].target), int(terms[name].rebate)) for name in names}

        def value(name: str, load: int) -> int:
            """Each dollar short counts against it, which leads the search to the target."""
            target, rebate = aims.get(name, (0, 0))
            return rebate if load >= target else rebate // 2 - (target - load) // 6

        empty, rounds = dict.fromkeys(terms, 0), effort * len(items)
        plans.append(best_moves(items, empty, value, most=most, rounds=rounds, heat=7000))
        loads = loads_after(plans[-1])
        return sum(load - value(name, load) for name, load in loads.items()), plans[-1]

    aims, plans = list(terms), [dict[int, str]()]
    while True:
        loads = loads_after(search(aims, effort)[1])
        if all(loads[name] >= terms[name].target for name in aims):
            return (best := min(plans, key=cost)), cost({}) - cost(best)
        fewer = ([name for name in aims if name != dropped] for dropped in aims)
        aims = min(fewer, key=lambda names: search(names, effort // 8)[0])


def steer_the_orders(desk: Desk) -> None:
    buyer = _Buyer(desk)
    last_change = desk.time_in("changes")
    buyer.take_mail()
    if desk.rule == "plan" and len(buyer.lines) > FEW:
        found = desk.look(ListMail(search="Supply"), "Some may name their supplier.")
        for row in (row for row in found if row.id in buyer.lines):
            buyer.open(buyer.lines[row.id])
    desk.sleep(last_change)
    buyer.take_mail()
    plan = buyer.plan()
    while True:
        plan = buyer.plan() if buyer.take_mail() else plan
        if not plan:
            desk.wait()
            continue
        line, supplier = plan[0]
        first = buyer.open(line)
        if line.is_tied:
            plan = buyer.plan()
            continue
        order = ForwardMail(message=first.id, to=f"{supplier} Supply")
        if desk.send(order, f"This one helps to reach {supplier}'s target.", unless_mail=True):
            line.sent_to, plan = supplier, plan[1:]
