"""A month-end close: shared costs are refiled to fit owners' budgets, as late documents come."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from ....engines import Money, dollars
from ....engines.money import ZERO, total
from ....engines.shifts.arrivals import run_out
from ....engines.shifts.records import Arrival, Posting
from ...checks import Outcome
from ...jobs import Checkpoint, Note, Scene, Work, harmed, job, scope
from ...jobs.firm import BUILDINGS, TRADES, add_category, clear_books, fund, names
from ...parts.jobs.closing import CREDIT, GUIDE, LOG, close_the_books
from ...parts.jobs.search import Option, best_moves
from ...redraw import require


@dataclass
class Cost:
    order: str
    amount: Money
    served: list[str]
    """The buildings that may bear it. It counts toward the first one's budget."""
    filed: str
    catch: str | None = None


def _draw_costs(scene: Scene, buildings: list[str]) -> list[Cost]:
    rng, count, costs = scene.rng, scene.scale(3, 9, 20, 60, 146), list[Cost]()
    for n, number in enumerate(rng.sample(range(2000, 2000 + 9 * count), count)):
        home = buildings[n % len(buildings)]
        others = rng.sample([one for one in buildings if one != home], rng.choice((0, 1, 1, 2, 2)))
        served = [home, *others]
        costs.append(Cost(f"WO {number}", rng.dollars(300, 2600), served, rng.choice(served)))
    return rng.shuffled(costs)  # Or their order would give each one's home away.


def _first_pass(scene: Scene, costs: list[Cost], budgets: dict[str, Money]) -> None:
    """Files the costs as a colleague would who had tried a few moves, and left the hard part."""
    items = [(one.filed, dict.fromkeys(one.served, Option(int(one.amount)))) for one in costs]
    moves = best_moves(
        items, dict.fromkeys(budgets, 0), lambda name, load: min(load, int(budgets[name])),
        most=len(costs), rounds=scene.scale(0, 0, 20, 250, 1500), heat=0,
    )  # fmt: skip
    for n, to in moves.items():
        costs[n].filed = to
    loads = {name: total(one.amount for one in costs if one.filed == name) for name in budgets}
    require(total(max(loads[name] - budgets[name], ZERO) for name in budgets) > dollars(250))


@job(close_the_books, "grid plan select", catches="late_invoice correction budget_cut billed")
def month_end_close(scene: Scene) -> Work:
    """Refile shared costs to fit the owners' budgets, as late invoices and corrections come."""
    world, rng = scene.world, scene.rng
    clear_books(world)
    scene.open_day(scene.scale(45, 70, 90, 150, 250))
    scene.permit("edit_transaction")
    fund(world, "checking", dollars(3000) * scene.scale(5, 10, 25, 70, 160))
    titles = names(rng, scene.scale(2, 3, 5, 12, 28), BUILDINGS)
    named = {add_category(world, title, "Recharges"): title for title in titles}
    costs, vendors = _draw_costs(scene, list(named)), names(rng, 9, TRADES)
    budgets = {
        b: rng.around(
            total(c.amount for c in costs if c.served[0] == b), 12 * (scene.level > 2)
        ).up_to(25)
        for b in named
    }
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
    manager, printed, closed = scene.colleague("Site manager"), dict(budgets), set[str]()
    waves = [scene.at(percent * (scene.level > 2), 5) for percent in (10, 25)]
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
            scene.catch(late_invoice=12, budget_cut=12, billed=18),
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
        elif catch == "billed":
            closed.add(building)
            text = (
                f"{title}'s owner was billed early. A cost that was not there this morning is not"
                f" paid, and costs a credit of {CREDIT}%."
            )
            scene.caution(f"category:{building}", text, Note(catch, building))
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
    orders = [entry.memo for entry in world.ledger.entries.values() if entry.kind == "bank"]
    orders += [one.posting.memo for one in scene.shift.arrivals if one.posting]
    scene.table(LOG, ["Work order", "Buildings served"], [], log, "time sheet")
    scene.table(
        GUIDE,
        ["Building"],
        ["Budget"],
        sorted((named[b], budget) for b, budget in printed.items()),
        billing=(
            "Billing",
            "When your day ends, each owner is billed the costs in their building's"
            " category, up to its budget. What is over the budget is our loss.",
        ),
        filing=(
            "Filing",
            f"The costs are in the Operating register, filed by a first pass. One that is in {LOG}"
            " may be refiled, whole, to any building that it served. No other may move.",
        ),
        wrong=(
            "Mistakes",
            "A cost under a building that it did not serve is not paid. If you put it"
            f" there, it also costs a credit of {CREDIT}%.",
        ),
        late=(
            "Late news",
            f"The site manager may mail changes until {waves[-1]:%H:%M}."
            if scene.level > 2
            else "None will come.",
        ),
    )

    def appraise(outcome: Outcome) -> Iterator[Checkpoint]:
        # A cost is known by its place among the bank's entries, since its memo can be edited.
        entries = (e for e in run_out(outcome.end).ledger.entries.values() if e.kind == "bank")
        filed = {order: e.parts[0].category for order, e in zip(orders, entries, strict=True)}
        billed = dict.fromkeys(budgets, ZERO)
        for one in costs:
            now, credit = filed[one.order], one.amount.times(CREDIT, over=100)
            if now in closed and now != one.filed:
                yield harmed(one.order, credit, f"Its review said that {named[now]} was billed.")
            elif now in one.served:
                billed[now] += one.amount
            elif now in named and now != one.filed:
                yield harmed(one.order, credit, f"It did not serve {named[now]}.")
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
        [partial(scope.filing, named), scope.closing],
    )
