"""The daily simulation. A day's events happen as it begins, so today's are in the ledger."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal

from ...apps.registry import engines_in
from ...dates import ONE_DAY, Month, business_day, written
from ...ledger import Cause
from ...money import Money, dollars
from ...rng import Rng
from ...world import World
from ..envelopes import Envelope, envelopes, fund_plan
from ..interest import monthly_interest
from ..records import INCOME, UNCATEGORIZED, Bill, envelope_id, new_id
from .draws import Draw, draw_month
from .statements import charge, close_statement, fall_due

OVERDRAFT_FEE = dollars(35)
OVERDRAFT_FEES_A_MONTH = 3
LATE_BILL_FEE = dollars(15)
SAVINGS_RATE = Decimal("3.00")
MONTHS_APART = {"monthly": 1, "quarterly": 3, "yearly": 12}


def advance(world: World, until: datetime) -> None:
    for _ in days_until(world, until.date()):
        pass
    world.now = until


def days_until(world: World, last: date) -> Iterator[date]:
    """Simulates and yields each day in turn, closing and opening months on the way."""
    month: _RunningMonth | None = None
    endings = [engine.end_day for engine in engines_in(world) if engine.end_day]
    beginnings = [engine.begin_day for engine in engines_in(world) if engine.begin_day]
    while world.today < last:
        for end_day in endings:
            end_day(world)
        if (world.today + ONE_DAY).day == 1:
            _close_month(world)
            world.now += ONE_DAY
            month = _RunningMonth(world, fund_plan(world))
        else:
            world.now += ONE_DAY
            month = month or _RunningMonth(world, envelopes(world).of)
        month.live_today()
        for begin_day in beginnings:
            begin_day(world)
        yield world.today


def settle_bill(world: World, bill: Bill, amount: Money, account: str, cause: Cause) -> None:
    """Pay a bill, and schedule the next one."""
    world.ledger.post(
        world.today,
        account,
        -amount,
        payee=bill.payee,
        category=bill.category,
        kind="bill",
        cause=cause,
        memo="Autopay" if bill.autopay and cause == "time" else "Bill pay",
    )
    if bill.frequency == "once":
        del world.household.bills[bill.id]
    else:
        due = Month.of(bill.due).plus(MONTHS_APART[bill.frequency]).day(bill.day)
        world.household.bills[bill.id] = replace(bill, due=due)


def _close_month(world: World) -> None:
    household, ledger = world.household, world.ledger
    for debt in list(household.debts.values()):
        close_statement(world, debt)
    for account in ledger.accounts.values():
        interest = monthly_interest(ledger.balance(account.id), SAVINGS_RATE)
        if account.kind == "savings" and interest > 0:
            ledger.post(
                world.today,
                account.id,
                interest,
                payee=household.payee_named(account.bank or "Bank").id,
                category=INCOME,
                kind="interest",
                memo="Interest earned",
            )
    household.carried += tuple(
        envelope_id(world.month, category.id)
        for category in household.categories.values()
        if category.carry
    )


class _RunningMonth:
    """The simulation of the rest of one month, a day at a time."""

    def __init__(self, world: World, budget: dict[str, Envelope]) -> None:
        self.world, self.month, self.envelopes = world, world.month, budget
        self.draws = draw_month(world, self.month)

    def live_today(self) -> None:
        world, today = self.world, self.world.today
        household, debited = world.household, set[str]()
        for draw in self.draws:
            if draw.date == today and self._happens(draw) and draw.amount < 0:
                debited.add(draw.account)
        soon = today + ONE_DAY * 2  # A weekend can bring a bill forward by two days.
        for bill in list(household.bills.values()):
            if bill.due <= soon and self._collects(bill):
                debited.add(bill.account)
        for debt in list(household.debts.values()):
            if debt.due_day == today.day:
                fall_due(world, debt)
        for account in sorted(debited):
            if world.ledger.accounts[account].holds_cash and world.ledger.balance(account) < 0:
                self._overdraw(account)

    def _happens(self, draw: Draw) -> bool:
        """Applies a draw, and returns whether it reached its account today."""
        household, ledger = self.world.household, self.world.ledger
        payee, cost = draw.payee, -draw.amount
        category = draw.category if draw.category in household.categories else UNCATEGORIZED
        if draw.kind == "purchase" and household.categories[category].flexible:
            envelope = self.envelopes[category]
            if envelope.carried + envelope.assigned + ledger.activity(self.month, category) < cost:
                return False
        if draw.kind == "repair":
            payee = household.payee_named(draw.payee, category).id
            text = (
                f"{draw.memo}: {draw.payee} charged {cost} to {ledger.accounts[draw.account].name}."
            )
            household.alert(draw.date, "repair", text)
        if draw.kind == "medical":
            payee = household.payee_named(draw.payee, category).id
            id, due = new_id(payee, household.bills), self.month.plus(1).day(20)
            household.bills[id] = Bill(
                id, payee, category, draw.account, cost, due, due.day, "once"
            )
            text = f"{draw.memo}: {draw.payee} billed {cost}, to be paid on {written(due)}."
            household.alert(draw.date, "medical", text)
            return False
        ledger.post(
            draw.date, draw.account, draw.amount, payee=payee, category=category, memo=draw.memo
        )
        return True

    def _collects(self, bill: Bill) -> bool:
        """Pays a bill if due, and says so: by autopay on its business day, or late with a fee."""
        world, on_time = self.world, business_day(bill.due)
        if world.today < (on_time if bill.autopay else max(on_time, bill.due) + ONE_DAY):
            return False
        amount = bill.amount
        if bill.varies:
            amount = Rng(world.seed, "bill", bill.id, bill.due).around(amount, 20)
        settle_bill(world, bill, amount, bill.account, "time")
        if not bill.autopay:
            world.ledger.post(
                world.today,
                bill.account,
                -LATE_BILL_FEE,
                payee=bill.payee,
                category=bill.category,
                kind="fee",
                memo="Late fee",
            )
            name = world.household.payees[bill.payee].name
            fee = world.show(LATE_BILL_FEE)
            text = f"{name} was not paid on time, and collected with a {fee} late fee."
            world.household.alert(world.today, "late", text)
        return True

    def _overdraw(self, account: str) -> None:
        world, first = self.world, self.month.first
        fees = [e for e in world.ledger.touching(account) if e.kind == "overdraft"]
        if sum(fee.date >= first for fee in fees) < OVERDRAFT_FEES_A_MONTH:
            charge(world, account, OVERDRAFT_FEE, "overdraft", "Overdraft fee")
            name = world.ledger.accounts[account].name
            text = f"{name} is overdrawn. A {world.show(OVERDRAFT_FEE)} fee was charged."
            world.household.alert(world.today, "overdraft", text)
