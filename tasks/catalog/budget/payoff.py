"""The medium planning task: sequence a year of extra debt payments."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from ....engines import CloseMonth, ListDebts, MakePayment, Month
from ....engines.history.tables import Change
from ....engines.household.simulation.draws import PAYDAYS_A_YEAR
from ....engines.money import ZERO, total
from ... import Money, Rng, Task, World, dollars, template
from ...checks import Move, Outcome
from ...checks.base import within
from ...parts import budget
from ...parts.budget.routines import close_month
from ...parts.budget.year import MONTHS, STEADY, Year, edits_budget, progress
from ...solving import Operator, compare, money, percent, work_out


def _payable(world: World) -> dict[str, Money]:
    """What each carried debt can take beyond its autopay, highest rate first."""
    debts = sorted(world.ask(ListDebts()), key=lambda debt: -debt.apr)
    return {
        d.id: d.owed - d.minimum for d in debts if d.autopay == "minimum" and d.owed > d.minimum
    }


def _moves_cash(change: Change) -> bool:
    cash = {"checking", "savings"}
    return bool(change.moved) and {change.after.account, change.after.counter} == cash


class LeastInterest(Year):
    name, pass_mark = "Paid the least interest", 0.95

    def __init__(self, start: World, extra: Money) -> None:
        super().__init__(start)
        self.extra = extra

    def cost(self, world: World) -> Money:
        """The interest and late fees on debts since the start."""
        return -total(
            entry.amount
            for entry in world.ledger.entries.values()
            if entry.kind in ("interest", "late")
            and entry.account in world.household.debts
            and entry.id not in self.start.ledger.entries
        )

    @cached_property
    def best(self) -> Money:
        return min(self._costs(self.start, self.extra, None, MONTHS))

    def _costs(self, world: World, left: Money, target: str | None, months: int) -> Iterator[Money]:
        """The cost of every plan that pays all it may, on the 1st, to one debt until it is gone."""
        payable = _payable(world)
        if not months:
            yield self.cost(world)
        elif not left or not payable:
            yield from self._costs(world.after(CloseMonth()), self.extra, target, months - 1)
        else:
            for debt in [target] if target in payable and target else payable:
                amount = min(left, payable[debt])
                paid = world.after(MakePayment(debt=debt, source="checking", amount=amount))
                yield from self._costs(paid, left - amount, debt, months)

    def measure(self, year: Sequence[World]) -> tuple[float, str]:
        cost, idle = self.cost(year[-1]), self.cost(self.idle[-1])
        if cost >= idle:
            return 0.0, f"Interest came to {cost}, against {idle} if left alone."
        reason = f"Interest came to {cost}, against {idle} if left alone and {self.best} at best."
        return progress(cost, idle, self.best), reason

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        asked, last = dict(super().asked_for(outcome)), self.start.month.plus(MONTHS - 1)
        payments = [
            change
            for change in outcome.changes
            if change.moved and (change.after.kind, change.after.account) == ("payment", "checking")
        ]
        for month, made in groupby(payments, lambda change: Month.of(change.after.date)):
            asked |= within(list(made), self.extra if month <= last else ZERO)
        return asked


@template("medium", "plan compare form", max_steps=250, profile=STEADY, version=2)
def debt_payoff(world: World, rng: Rng) -> Task:
    """Sequence a year of extra debt payments."""
    # Enough to clear the costliest debt in about half the year, so that the order matters.
    extra = next(iter(_payable(world).values())).times(1, over=rng.integer(5, 7)).up_to(25)
    extra = min(max(extra, dollars(350)), dollars(1100))
    [income] = world.household.incomes.values()
    yearly = PAYDAYS_A_YEAR[income.schedule]
    world.household.incomes[income.id] = replace(
        income, amount=income.amount + extra.times(12, over=yearly)
    )
    check = LeastInterest(world, extra)

    async def solve(ui: Operator) -> None:
        for _ in range(MONTHS):
            await ui.click("nav.debts", say="The highest rate comes first.")
            left, rows = (extra, await ui.read_table("debts", autopay="Minimum"))
            compare(ui, rows, "apr")
            for row in sorted(rows, key=lambda row: -percent(row["apr"])):
                if left and money(row["owed"]) > money(row["minimum"]):
                    room = f"{row['owed']} - {row['minimum']}"
                    amount = min(left, work_out(ui, f"{row.name} can take", room, Money))
                    await budget.pay(row.id, amount).do(ui)
                    left = work_out(ui, "Left this month", f"{left} - {amount}", Money)
            await close_month(ui)

    def route() -> Sequence[Move]:
        moves, ahead = list[Move](), world
        for _ in range(MONTHS):
            left, payments = extra, list[MakePayment]()
            for debt, payable in _payable(ahead).items():
                if amount := min(left, payable):
                    payments.append(MakePayment(debt=debt, source="checking", amount=amount))
                    left -= amount
            moves += [ListDebts(), *payments, CloseMonth()]
            ahead = ahead.after(*payments, CloseMonth())
        return moves

    return Task(
        brief=f"A raise leaves me {extra} a month for my debts, on top of what autopay takes. For"
        f" the next year, pay at most {extra} in each calendar month from checking, so that I pay"
        " as little interest as possible. Leave autopay as it is. The score runs from 0, for the"
        f" interest that I would pay without your help, to 1, for the best plan. {check.terms}",
        phrasings=[
            "Could you keep the interest on my debts as low as it can be over the coming year?"
            f" Besides what autopay takes, which must stay as it is, you may pay up to {extra}"
            " from checking in each calendar month. Matching the best plan scores 1, and saving me"
            f" no interest scores 0. {check.terms}",
            f"Aim: the least interest on my debts over the next year. Budget: no more than {extra}"
            " of extra payments per calendar month, from checking, on top of autopay. Do not"
            " change autopay. Score: 0 for the interest if nothing is done, up to 1 for the best"
            f" plan. {check.terms}",
        ],
        expect=[check],
        allow=lambda change: edits_budget(change) or _moves_cash(change),
        solve=solve,
        route=route,
        paid_monthly=True,
        chosen_by={"autopay"},  # A card that is paid in full costs no interest.
    )
