"""The reference policy of the month-end close, which packs shared costs into the budgets."""

from itertools import groupby

from ....engines import CategorizeTransactions, ListTransactions
from ....engines.household.records import new_id
from ....engines.household.register import TransactionRow
from ...jobs import Desk
from ...solving import money
from .search import Option, best_moves

GUIDE, LOG = "Closing guide", "Shared work orders"
CREDIT = 10
"""The percentage of a cost that its owner is credited for having been wrongly billed it."""


class _Closer:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.budgets = {
            new_id(r["building"], ()): int(money(r["budget"])) for r in desk.table(GUIDE)
        }
        self.last_news = desk.time_in("late")
        self.shared = {
            row["order"]: [new_id(name, ()) for name in row["served"].split(", ")]
            for row in desk.table(LOG)
        }
        self.pages: dict[int, list[TransactionRow]] = {}
        self.late, self.open_page = dict[str, int](), 0
        page = pages = 1
        while page <= pages:
            pages, page = self.turn_to(page), page + 1
        self.filed = {row.id: row.parts[0].category for row in self.costs}
        self.first_filed = dict(self.filed)

    @property
    def costs(self) -> list[TransactionRow]:
        return [row for rows in self.pages.values() for row in rows if row.amount < 0]

    def turn_to(self, page: int) -> int:
        found = self.desk.look(
            ListTransactions(account="checking", page=page), "Here are the costs."
        )
        self.pages[page], self.open_page = found.transactions, page
        return found.pages

    def take_mail(self) -> None:
        if self.desk.has_mail:
            self.open_page = 0
        for note, _ in self.desk.news(lambda row: row.subject.startswith(("WO", "Budget", "Late"))):
            if not self.desk.heeds(note.kind):
                continue
            if note.kind == "correction":
                self.shared[note.about] = [note.value]
            elif note.kind == "budget_cut":
                self.budgets[note.about] = note.value
            else:
                self.late[note.about] = self.late.get(note.about, 0) + note.value

    def _item(self, row: TransactionRow) -> tuple[str, dict[str, Option]]:
        home, amount = self.filed[row.id], -int(row.amount)
        closed = self.desk.cautions.keys() - {self.first_filed[row.id]}
        names = (name for name in self.shared.get(row.memo, [home]) if name not in closed)
        served = dict.fromkeys(names, Option(amount))
        return home, {home: Option(0, -amount * CREDIT // 100)} | served

    def plan(self) -> dict[str, str]:
        """Returns the new building of each cost that should move."""
        costs, loads = self.costs, {name: self.late.get(name, 0) for name in self.budgets}
        items = [self._item(row) for row in costs]
        if self.desk.rule != "plan":
            return self._by_rule_of_thumb(loads)
        moves = best_moves(
            items, loads, lambda name, load: min(load, self.budgets[name]),
            most=self.desk.pages_left() // 3 - 2 * len(self.pages),
            rounds=800 * len(costs), heat=15_000,
        )  # fmt: skip
        return {costs[n].id: to for n, to in moves.items()}

    def _by_rule_of_thumb(self, loads: dict[str, int]) -> dict[str, str]:
        """Moves each cost of a building that is over budget to another that has room for it."""
        costs, moves = self.costs, dict[str, str]()
        for row in costs:
            loads[self.filed[row.id]] -= int(row.amount)
        for row in (
            sorted(costs, key=lambda r: r.amount) if self.desk.rule == "largest first" else costs
        ):
            (home, options), amount = self._item(row), -int(row.amount)
            roomy = [to for to in options if to != home and loads[to] + amount <= self.budgets[to]]
            if roomy and loads[home] > self.budgets[home]:
                moves[row.id] = roomy[0]
                loads[home], loads[roomy[0]] = loads[home] - amount, loads[roomy[0]] + amount
        return moves

    def refile(self, moves: dict[str, str]) -> bool:
        """Sends the next command, from the open page if it has any. Returns whether it went."""
        places = [
            (page, moves[r.id], r.id)
            for page, rows in self.pages.items()
            for r in rows
            if r.id in moves
        ]
        places.sort(key=lambda place: (place[0] != self.open_page, place))
        (page, to), group = next(groupby(places, lambda place: place[:2]))
        ids = [id for _, _, id in group]
        if page != self.open_page:
            self.turn_to(page)
        command = CategorizeTransactions(transactions=ids, category=to)
        if is_sent := self.desk.send(command, "These fit better there."):
            self.filed |= {id: moves.pop(id) for id in ids}
        return is_sent


def close_the_books(desk: Desk) -> None:
    closer = _Closer(desk)
    [any_cost, *_] = closer.pages[closer.open_page]
    desk.survey(
        CategorizeTransactions(transactions=[any_cost.id], category=one) for one in closer.budgets
    )
    desk.sleep(closer.last_news)
    closer.take_mail()
    moves = closer.plan()
    while moves:
        if not closer.refile(moves):
            moves = closer.plan()
