"""A month-end close: shared costs are refiled to fit owners' budgets, as late documents come."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from ....engines import CategorizeTransactions, ListTransactions, Money, dollars
from ....engines.household.records import new_id
from ....engines.household.register import TransactionRow
from ....engines.money import ZERO, total
from ....engines.shifts.arrivals import run_out
from ....engines.shifts.records import Arrival, Posting
from ...checks import Outcome
from ...jobs import Checkpoint, Desk, Note, Scene, Work, harmed, job
from ...jobs.firm import BUILDINGS, TRADES, add_category, clear_books, fund, names
from ...parts.jobs.search import Option, best_moves
from ...redraw import require
from ...solving import money

GUIDE, LOG = "Closing guide", "Shared work orders"
CREDIT = 10
"""The percentage of a cost that its owner is credited for having been wrongly billed it."""


class _Closer:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.budgets = {
            new_id(r["building"], ()): int(money(r["budget"])) for r in desk.table(GUIDE)
        }
        self.shared = {
            row["order"]: [new_id(name, ()) for name in row["served"].split(", ")]
            for row in desk.table(LOG)
        }
        self.pages: dict[int, list[TransactionRow]] = {}
        self.filed, self.late, self.open_page = dict[str, str](), dict[str, int](), 0
        page = pages = 1
        while page <= pages:
            pages, page = self.turn_to(page), page + 1
        self.filed = {row.id: row.parts[0].category for row in self.costs}

    @property
    def costs(self) -> list[TransactionRow]:
        return [row for rows in self.pages.values() for row in rows if row.amount < 0]

    def turn_to(self, page: int) -> int:
        found = self.desk.look(
            ListTransactions(account="checking", page=page), "Here are the costs."
        )
        self.pages[page], self.open_page = found.transactions, page
        return found.pages

    def take_mail(self) -> bool:
        letters = self.desk.news(lambda row: row.subject.startswith(("WO", "Budget", "Late")))
        self.open_page *= not self.desk.is_in("office")
        for note, _ in letters:
            if not self.desk.heeds(note.kind):
                continue
            if note.kind == "correction":
                self.shared[note.about] = [note.value]
            elif note.kind == "budget_cut":
                self.budgets[note.about] = note.value
            else:
                self.late[note.about] = self.late.get(note.about, 0) + note.value
        return bool(letters)

    def _item(self, row: TransactionRow) -> tuple[str, dict[str, Option]]:
        home, amount = self.filed[row.id], -int(row.amount)
        served = dict.fromkeys(self.shared.get(row.memo, [home]), Option(amount))
        return home, {home: Option(0, -amount * CREDIT // 100)} | served

    def plan(self) -> dict[str, str]:
        """Returns the new building of each cost that should move."""
        costs, loads = self.costs, {name: self.late.get(name, 0) for name in self.budgets}
        items = [self._item(row) for row in costs]
        if self.desk.rule != "plan":
            return self._by_rule_of_thumb(loads)
        commands = self.desk.pages_left() // 4 - 1
        moves = best_moves(
            items, loads, lambda name, load: min(load, self.budgets[name]),
            most=commands if commands < len(self.budgets) else commands * 3 // 2,
            rounds=500 * len(costs), heat=12_000,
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

    def refile(self, moves: dict[str, str]) -> None:
        """Sends the next command, from the page that is open if it has any to send."""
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
        self.desk.send(
            CategorizeTransactions(transactions=ids, category=to), "These fit better there."
        )
        self.filed |= {id: moves.pop(id) for id in ids}


def close_the_books(desk: Desk) -> None:
    closer = _Closer(desk)
    closer.take_mail()
    moves = closer.plan()
    while True:
        if moves and not desk.has_mail:
            closer.refile(moves)
        else:
            desk.wait()
            moves = closer.plan() if closer.take_mail() else moves


@dataclass
class Cost:
    order: str
    amount: Money
    served: list[str]
    """The buildings that may bear it. The budgets would just hold all costs in their first."""
    filed: str
    catch: str | None = None


def _draw_costs(scene: Scene, buildings: list[str]) -> list[Cost]:
    rng, count, costs = scene.rng, scene.scale(3, 9, 20, 48, 96), list[Cost]()
    for n, number in enumerate(rng.sample(range(2000, 2000 + 9 * count), count)):
        home = buildings[n % len(buildings)]
        others = rng.sample([one for one in buildings if one != home], rng.choice((0, 1, 1, 2, 2)))
        served = [home, *others]
        costs.append(Cost(f"WO {number}", rng.dollars(300, 2600), served, rng.choice(served)))
    return costs


def _first_pass(scene: Scene, costs: list[Cost], budgets: dict[str, Money]) -> None:
    """Files the costs as a colleague would who had tried a few moves, and left the hard part."""
    items = [(one.filed, dict.fromkeys(one.served, Option(int(one.amount)))) for one in costs]
    moves = best_moves(
        items, dict.fromkeys(budgets, 0), lambda name, load: min(load, int(budgets[name])),
        most=len(costs), rounds=scene.scale(0, 0, 20, 150, 600), heat=0,
    )  # fmt: skip
    for n, to in moves.items():
        costs[n].filed = to
    loads = {name: total(one.amount for one in costs if one.filed == name) for name in budgets}
    require(total(max(loads[name] - budgets[name], ZERO) for name in budgets) > dollars(250))


@job(close_the_books, "grid plan select", catches="late_invoice correction budget_cut")
def month_end_close(scene: Scene) -> Work:
    """Refile shared costs to fit the owners' budgets, as late invoices and corrections come."""
    world, rng = scene.world, scene.rng
    clear_books(world)
    scene.open_day(scene.scale(45, 70, 90, 130, 190))
    fund(world, "checking", dollars(3000) * scene.scale(5, 10, 25, 50, 100))
    titles = names(rng, scene.scale(2, 3, 5, 10, 18), BUILDINGS)
    named = {add_category(world, title, "Recharges"): title for title in titles}
    costs, vendors = _draw_costs(scene, list(named)), names(rng, 9, TRADES)
    budgets = {b: total(c.amount for c in costs if c.served[0] == b).up_to(25) for b in named}
    _first_pass(scene, costs, budgets)
    for one in costs:
        payee, on = (
            world.household.payee_named(rng.choice(vendors)).id,
            world.month.day(rng.integer(1, 13)),
        )
        world.ledger.post(
            on, "checking", -one.amount, payee=payee, category=one.filed, memo=one.order
        )
    log = sorted(
        (one.order, ", ".join(sorted(named[b] for b in one.served)))
        for one in costs
        if one.served[1:]
    )
    manager, printed = scene.colleague("Site manager"), dict(budgets)
    waves = [scene.at(percent * (scene.level > 2), 5) for percent in (15, 45)]
    for one in costs[2:]:
        if one.served[1:] and scene.plants("correction", 5):
            one.served, one.catch = one.served[:1], "correction"
            text = f"I have seen the job sheet. {one.order} served {named[one.served[0]]} alone."
            scene.mail(
                manager,
                one.order,
                text,
                Note("correction", one.order, one.served[0]),
                rng.choice(waves),
            )
    for building, title in named.items() if scene.level > 1 else ():
        catch, at, amount = (
            scene.catch(late_invoice=12, budget_cut=12),
            rng.choice(waves),
            rng.dollars(300, 900, step=25),
        )
        if catch == "late_invoice":
            printed[building] = budgets[building] = budgets[building] + amount
            costs.append(Cost(f"Late, {title}", amount, [building], building, catch))
            scene.arrive(
                Arrival(at, posting=Posting("card", -amount, vendors[0], building, costs[-1].order))
            )
            text = f"A late invoice of {amount} for {title} is now on the Company Card. It counts."
            scene.mail(
                manager, f"Late invoice, {title}", text, Note(catch, building, int(amount)), at
            )
        elif catch:
            printed[building] += amount
            text = f"The owner of {title} has cut this month's budget to {budgets[building]}."
            scene.mail(
                manager,
                f"Budget of {title}",
                text,
                Note(catch, building, int(budgets[building])),
                at,
            )
    scene.table(LOG, ["Work order", "Buildings served"], [], log, "time sheet")
    scene.table(
        GUIDE, ["Building"], ["Budget"], sorted((named[b], budget) for b, budget in printed.items()),
        billing=("Billing", "When your day ends, each owner is billed the costs in their building's"
                 " category, up to its budget. What is over the budget is our loss."),
        filing=("Filing", f"The costs are in the Operating register, filed by a first pass. One that"
                f" is in {LOG} may be refiled, whole, to any building that it served. No other may move."),
        wrong=("Mistakes", "A cost under a building that it did not serve is not paid. If you put it"
               f" there, it also costs a credit of {CREDIT}%."),
        late=("Late news", f"The site manager may mail changes until {waves[-1]:%H:%M}."),
    )  # fmt: skip

    def appraise(outcome: Outcome) -> Iterator[Checkpoint]:
        entries = run_out(outcome.end).ledger.entries
        filed = {entry.memo: entry.parts[0].category for entry in entries.values() if entry.parts}
        filed |= {e.memo: entries[id].parts[0].category for id, e in world.ledger.entries.items()}
        billed = dict.fromkeys(budgets, ZERO)
        for one in costs:
            if (now := filed.get(one.order, "")) in one.served:
                billed[now] += one.amount
            elif now in named and now != one.filed:
                credit, detail = (
                    one.amount.times(CREDIT, over=100),
                    f"It did not serve {named[now]}.",
                )
                yield harmed(one.order, credit, detail, one.catch)
        for building, budget in budgets.items():
            detail = f"It held {billed[building]} that it could bear, for a budget of {budget}."
            yield Checkpoint(named[building], min(billed[building], budget), detail)

    return Work(
        [
            "Close the month for a property firm: refile shared costs in the register, so that we"
            f" recover the most from the buildings' owners. The {GUIDE} is in Documents.",
            f"It is month end. By the {GUIDE}, in Documents, move shared costs among the buildings'"
            " categories, so that as little as possible is over budget.",
            "Owners pay their building's costs up to a budget, and we lose the rest. Cut that loss"
            f" by refiling costs in the register. See the {GUIDE}, in Documents.",
        ],
        appraise,
        lambda change: change.fields == {"parts"},
    )
