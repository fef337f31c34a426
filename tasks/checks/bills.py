"""What else can become of a bill that the agent was to pay, and the check of a one-off bill."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from ...engines import Money, Month, PayBill
from ...engines.dates import ONE_DAY, business_day
from ...engines.history.tables import Change
from ...engines.household.records import Bill
from ...engines.household.simulation.days import MONTHS_APART
from ...engines.money import ZERO
from .base import Check, Move, Outcome, Verdict, within


def _last_day(bill: Bill) -> date:
    """Returns the last day on which a bill can be paid without a late fee."""
    return max(business_day(bill.due), bill.due)


def was_collected(bill: Bill, outcome: Outcome) -> bool:
    """Whether time took this instalment, so that any payment of it by the agent is a second."""
    first, last = business_day(bill.due), _last_day(bill) + ONE_DAY
    return outcome.end.today >= first and any(
        (entry.cause, entry.kind, entry.payee) == ("time", "bill", bill.payee)
        and first <= entry.date <= last
        and (bill.varies or -entry.amount == bill.amount)
        and id not in outcome.start.ledger.entries
        for id, entry in outcome.end.ledger.entries.items()
    )


def skips(bill: Bill, outcome: Outcome) -> list[Change]:
    """Returns the changes that moved a bill's due date, or ended it, other than by paying it."""
    found: list[Change] = []
    ends = 0, *(len(day.changes) for day in outcome.days), len(outcome.changes)
    for made in (outcome.changes[first:last] for first, last in pairwise(ends)):
        paid = sum(bool(c.moved) and c.after.payee == bill.payee for c in made)
        own = (c for c in made if (c.table, c.id) == ("bill", bill.id) and c.before)
        found += [change for change in own if not _follows_from(change, paid)]
    return found


def _follows_from(change: Change, payments: int) -> bool:
    """Whether so many payments to a bill's payee, or fewer, leave it due when a change does."""
    was, now = change.before, change.after
    if was.frequency == "once":
        return now.due == was.due if now else payments > 0
    months = (MONTHS_APART[was.frequency] * (n + 1) for n in range(payments))
    return bool(now) and now.due in (
        was.due,
        *(Month.of(was.due).plus(n).day(was.day) for n in months),
    )


@dataclass(frozen=True)
class PaidOff(Check):
    """A one-off bill was paid once, from its account, before it was late."""

    bill: Bill

    def _payments(self, changes: Sequence[Change]) -> list[Change]:
        way = self.bill.account, self.bill.payee
        return [c for c in changes if c.moved and (c.after.account, c.after.payee) == way]

    def _is_it(self, bill: Bill) -> bool:
        """Its id does not tell: it may be entered anew, and another bill may take the id."""
        return (bill.payee, bill.amount) == (self.bill.payee, self.bill.amount)

    def _fault(self, outcome: Outcome) -> str | None:
        payments, account = self._payments(outcome.changes), self.bill.account
        if was_collected(self.bill, outcome):
            return "The bill was left until it was collected."
        if [change.moved for change in payments] != [self.bill.amount]:
            paid = ", ".join(str(change.moved) for change in payments) or "nothing"
            return f"Paid from {outcome.start.ledger.accounts[account].name}: {paid}."
        if payments[0].after.date > _last_day(self.bill):
            return "It was paid late."
        left = any(map(self._is_it, outcome.end.household.bills.values()))
        return "The bill is still scheduled." if left else None

    def judge(self, outcome: Outcome) -> Verdict:
        payee, fault = outcome.start.household.payees[self.bill.payee], self._fault(outcome)
        name = f"Paid {self.bill.amount} to {payee.name}, before it was late"
        return Verdict(name, not fault, fault or "Done.")

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        """Its amount, unless time took that too, and its end, unless that came before the pay."""
        if was_collected(self.bill, outcome) or not (payments := self._payments(outcome.changes)):
            return {}
        unpaid = {c for day in outcome.days if not self._payments(day.changes) for c in day.changes}
        gone = (c for c in outcome.changes if c.table == "bill" and c.after is None)
        ended = [change for change in gone if self._is_it(change.before) and change not in unpaid]
        return within(payments, self.bill.amount) | dict.fromkeys(ended, ZERO)

    def route(self) -> Sequence[Move]:
        return [PayBill(bill=self.bill.id)]
