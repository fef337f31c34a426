"""A planning task: a year of extra debt payments, with more offers than can be met."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from ....engines import CloseMonth, ListDebts, MakePayment, Month
from ....engines.history.tables import Change
from ....engines.household.simulation.draws import PAYDAYS_A_YEAR
from ....engines.money import total
from ... import Money, Rng, Task, World, template
from ...checks import Move
from ...checks.base import within
from ...parts import budget
from ...parts.budget.offers import draw_offers
from ...parts.budget.repayment import (
    Balance,
    Offer,
    Schedule,
    best_schedule,
    carried_debts,
    open_loan,
)
from ...parts.budget.routines import close_month
from ...parts.budget.year import (
    MONTHS,
    STEADY,
    Reckon,
    Year,
    aloud,
    progress,
    silently,
)
from ...solving import Operator, compare, money, percent


def _payments(
    balances: Sequence[Balance], offered: Mapping[str, Money], extra: Money, reckon: Reckon
) -> Iterator[tuple[str, Money]]:
    """Yields a month's payments: those for the offers, and the rest to the highest rates."""
    left = extra
    for debt in sorted(balances, key=lambda debt: (debt.id not in offered, -debt.apr)):
        if left and debt.id in offered:
            amount = offered[debt.id]
        elif left and debt.apr and debt.owed > debt.minimum:
            amount = min(left, reckon(f"{debt.name} can take", f"{debt.owed} - {debt.minimum}"))
        else:
            continue
        yield debt.id, amount
        left = reckon("Left this month", f"{left} - {amount}")


def _tell(ui: Operator, schedule: Schedule, debt: Balance, offer: Offer, extra: Money) -> None:
    """Narrates how an offer's payments follow from its balance, from its deadline back."""
    reckon = aloud(ui)
    need = reckon(f"{debt.name} needs", f"{debt.owed} - {debt.minimum} * {offer.due + 1}")
    parts = [month for month in reversed(schedule) if offer.id in month]
    for month in parts[:-1]:
        if others := [amount for id, amount in month.items() if id != offer.id]:
            reckon("A shared month has room for", " - ".join(map(str, [extra, *others])))
    if later := [month[offer.id] for month in parts[:-1]]:
        reckon("Paid as late as can be, it begins with", " - ".join(map(str, [need, *later])))


class LeastInterest(Year):
    name, pass_mark = "Paid the least interest", 0.95

    def __init__(self, start: World, extra: Money, offers: Sequence[Offer]) -> None:
        super().__init__(start)
        self.extra, self.offers = extra, offers

    def cost(self, year: Sequence[World]) -> Money:
        """The interest and late fees on debts since the start, and those of missed offers."""
        deferred = total(o.deferred for o in self.offers if year[o.due].ledger.owed(o.id))
        return deferred - total(
            entry.amount
            for entry in year[-1].ledger.entries.values()
            if entry.kind in ("interest", "late")
            and entry.account in self.start.household.debts
            and entry.id not in self.start.ledger.entries
        )

    @cached_property
    def best(self) -> tuple[list[Move], Money]:
        """The moves and the cost of the best plan."""
        world, moves, year = self.start, list[Move](), list[World]()
        for offered in best_schedule(carried_debts(world), self.offers, self.extra):
            payments = [
                MakePayment(debt=debt, source="checking", amount=amount)
                for debt, amount in _payments(carried_debts(world), offered, self.extra, silently)
            ]
            moves += [ListDebts(), *payments, CloseMonth()]
            year.append(world := world.after(*payments, CloseMonth()))
        return moves, self.cost(year)

    def measure(self, year: Sequence[World]) -> tuple[float, str]:
        cost, idle = self.cost(year), self.cost(self.idle)
        if cost >= idle:
            return 0.0, f"Interest came to {cost}, against {idle} if left alone."
        _, best = self.best
        reason = f"Interest came to {cost}, against {idle} if left alone and {best} at best."
        return progress(cost, idle, best), reason

    def sent(self, changes: Sequence[Change]) -> Mapping[Change, Money]:
        cash = {"checking", "savings"}
        asked = {c: c.moved for c in changes if {c.after.account, c.after.counter} == cash}
        paid = (c for c in changes if (c.after.kind, c.after.account) == ("payment", "checking"))
        for _, made in groupby(paid, lambda change: Month.of(change.after.date)):
            asked |= within(list(made), self.extra)
        return asked


@template("hard", "plan compare form", max_steps=250, profile=STEADY, version=6)
def debt_payoff(world: World, rng: Rng) -> Task:
    """Share a year of extra payments between costly debts and 0% offers that run out."""
    extra, carried = rng.dollars(450, 800, step=25), carried_debts(world)
    plans, offers = draw_offers(carried, extra, rng)
    for plan in plans:
        open_loan(world, plan, "Tallis Retail Credit", rng)
    [income] = world.household.incomes.values()
    more = (extra + total(plan.minimum for plan in plans)) * 12
    world.household.incomes[income.id] = replace(
        income, amount=income.amount + more.times(1, over=PAYDAYS_A_YEAR[income.schedule])
    )
    check = LeastInterest(world, extra, offers)

    async def solve(ui: Operator) -> None:
        schedule: Schedule = []
        for month in range(MONTHS):
            await ui.click("nav.debts", say="What do I owe now, and at what rates?")
            rows = await ui.read_table("debts", autopay="Minimum")
            compare(ui, rows, "apr")
            debts = {
                r.id: Balance(
                    r.id, r.name, money(r["owed"]), percent(r["apr"]), money(r["minimum"])
                )
                for r in rows
            }
            if not month:
                schedule = best_schedule([*debts.values()], offers, extra)
                met = [offer for offer in offers if any(offer.id in one for one in schedule)]
                ui.note(
                    "I cannot clear every plan in time, and what goes to one is kept from the"
                    " highest rate. Of the sets that fit, the least interest comes of clearing"
                    f" {' and '.join(debts[offer.id].name for offer in met)}."
                )
                for offer in sorted(met, key=lambda offer: -offer.due):
                    _tell(ui, schedule, debts[offer.id], offer, extra)
            for debt, amount in _payments([*debts.values()], schedule[month], extra, aloud(ui)):
                await budget.pay(debt, amount).do(ui)
            await close_month(ui)

    terms = "; ".join(
        f"{plan.name}, {offer.deferred} unless paid off when"
        f" {world.month.plus(offer.due).name} closes"
        for plan, offer in zip(plans, offers, strict=True)
    )
    rules = f"You may edit the budget, and move money between checking and savings. {check.terms}"
    return Task(
        brief=f"A raise leaves me {extra} a month for my debts, on top of what autopay takes. For"
        f" the next year, pay at most {extra} in each calendar month from checking, so that I pay"
        " as little interest as possible in that year. Leave autopay as it is. My four 0% plans"
        f" have deferred interest, which the app does not show but which counts: {terms}. The score"
        " runs from 0, for the interest that I would pay without your help, to 1, for the best"
        f" plan. {rules}",
        phrasings=[
            "Could you keep the interest on my debts as low as it can be over the coming year?"
            f" Besides what autopay takes, which must stay as it is, you may pay up to {extra}"
            " from checking in each calendar month. Count the deferred interest on my four 0% plans"
            f" too, though the app knows nothing of it: {terms}. Matching the best plan scores 1,"
            f" and saving me no interest scores 0. {rules}",
            f"Aim: the least interest on my debts over the next year. Budget: no more than {extra}"
            " of extra payments per calendar month, from checking, on top of autopay. Do not"
            " change autopay. Deferred interest on the 0% plans counts, and is not in the app:"
            f" {terms}. Score: 0 for the interest if nothing is done, up to 1 for the best"
            f" plan. {rules}",
        ],
        expect=[check],
        allow=lambda change: change.table in ("category", "assignment", "hold"),
        solve=solve,
        route=lambda: check.best[0],
        paid_monthly=True,
        chosen_by={"autopay"},  # A card that is paid in full costs no interest.
    )
