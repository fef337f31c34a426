"""The reference policy of the household's year, which plans again at each notice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import accumulate

from ....engines import (
    CloseMonth,
    ListAccounts,
    ListBills,
    ListDebts,
    MakePayment,
    Money,
    Month,
    dollars,
)
from ....engines.household.bills import BillRow
from ....engines.household.simulation.days import MONTHS_APART
from ....engines.money import ZERO, total
from ...jobs import Desk
from ...solving import money
from .search import best_subset

NOTES = "Money notes"
PRICE, OVERDRAFT = 20, 40
"""In percent: what a dollar that is kept saves on the mortgage, and what an overdraft costs."""


@dataclass(frozen=True)
class Plan:
    name: str
    store: str
    owed: Money
    due: Month
    charge: Money

    @property
    def gain(self) -> Money:
        return self.charge - self.owed.times(PRICE, over=100)


def _due_in(bill: BillRow, month: Month) -> bool:
    apart = month.ordinal - Month.of(bill.due).ordinal
    return apart >= 0 and apart % MONTHS_APART[bill.frequency] == 0


def _choose(
    desk: Desk, plans: Sequence[Plan], bonuses: dict[str, Money], room: dict[Month, Money]
) -> list[Plan]:
    """Returns the plans to pay off. `room` has what may be spent by the end of each month."""
    months, limits = list(room), [int(amount) for amount in room.values()]
    terms = [(months.index(p.due), int(p.owed), int(p.gain)) for p in plans]
    sets = [({n for n, p in enumerate(plans) if p.store == s}, int(b)) for s, b in bonuses.items()]

    def worth(chosen: frozenset[int]) -> int:
        spent = [0] * len(months)
        for n in chosen:
            spent[terms[n][0]] += terms[n][1]
        short = max(a - max(b, 0) for a, b in zip(accumulate(spent), limits, strict=True))
        gain = sum(terms[n][2] for n in chosen) + sum(b for members, b in sets if members <= chosen)
        return gain if short <= 0 else gain - short // 4 - 30_000

    if desk.rule == "plan":
        chosen = best_subset(len(plans), worth, 350 * len(plans), 40_000)
    else:
        chosen, by_size = frozenset[int](), desk.rule == "largest first"
        for n in sorted(
            range(len(plans)), key=lambda n: -plans[n].owed if by_size else plans[n].due.ordinal
        ):
            chosen |= (
                {n} if worth(chosen | {n}) - worth(chosen) > terms[n][2] - 30_000 else set[int]()
            )
    return [plans[n] for n in sorted(chosen)]


def run_the_year(desk: Desk) -> None:
    rows = desk.table(NOTES)
    pay = money(desk.terms["pay"].split()[0])
    bills = desk.look(ListBills(), "These take most of the pay.")
    debts = {one.name: one for one in desk.look(ListDebts(), "These are the plans.")}
    plans = {
        r["plan"]: Plan(
            r["plan"],
            r["plan"].split()[0],
            debts[r["plan"]].owed,
            Month.of(datetime.strptime(r["by"], "%b %Y")),
            money(r["interest"]),
        )
        for r in rows
    }
    bonuses = {r["plan"].split()[0]: money(r["bonus"]) for r in rows if r["bonus"]}
    months, extras = Month.of(desk.now).through(Month.of(desk.ends))[:-1], dict[Month, Money]()
    checked: set[str] = set()

    def payment(name: str, amount: Money) -> MakePayment:
        return MakePayment(debt=debts[name].id, source="checking", amount=amount)

    def choose(room: dict[Month, Money]) -> list[Plan]:
        """Chooses among the plans that are left, until no review shows a new fee."""
        lapsed = {one.store for one in plans.values() if one.due not in room}
        open_bonuses = {store: bonus for store, bonus in bonuses.items() if store not in lapsed}
        fees, live = desk.cautions, (one for one in plans.values() if one.due in room)
        priced = [replace(one, charge=one.charge - fees.get(one.name, ZERO)) for one in live]
        best = _choose(desk, priced, open_bonuses, room)
        unchecked = [one.name for one in best if one.name not in checked]
        checked.update(unchecked)
        is_flagged = desk.survey(payment(name, dollars(1)) for name in unchecked)
        return choose(room) if is_flagged else best

    chosen: list[Plan] | None = None
    for place, month in enumerate(months):
        for note, _ in desk.news(lambda row: row.subject.startswith("Notice")):
            if desk.heeds(note.kind):
                chosen = None
                if note.kind == "sooner":
                    plans |= (
                        {note.about: replace(plans[note.about], due=note.value)}
                        if note.about in plans
                        else {}
                    )
                else:
                    extras[note.value[0]] = extras.get(note.value[0], ZERO) + note.value[1]
        while True:
            if chosen is None:
                chosen = choose(_room(desk, months[place:], pay, bills, extras))
            if not (plan := next((one for one in chosen if one.due == month), None)):
                break
            chosen.remove(plan)
            known, why = desk.cautions, f"{plan.name} is worth paying off, and is due this month."
            if desk.send(payment(plan.name, plan.owed), why):
                del plans[plan.name]
            elif known != desk.cautions:
                chosen = None
        desk.send(CloseMonth(), "There is nothing more to do this month.")


def _room(
    desk: Desk, months: list[Month], pay: Money, bills: list[BillRow], extras: dict[Month, Money]
) -> dict[Month, Money]:
    """Returns what may be spent from now to the end of each month."""
    accounts = desk.look(ListAccounts(), "See what there is to spend.")
    flows = [
        pay * (month != months[0])
        - extras.get(month, ZERO)
        - total(bill.amount for bill in bills if _due_in(bill, month))
        for month in months
    ]
    balance = next(one.balance for one in accounts if one.id == "checking")
    return dict(zip(months, list(accumulate(flows, initial=balance))[1:], strict=True))
