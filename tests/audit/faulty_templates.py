"""Templates that are each wrong in one way. Only the audit's tests load them."""

import random
import re
from dataclasses import replace

from tellerbox.engines import AddTransaction, CloseMonth, ListAccounts, ListDebts, Money, PayBill
from tellerbox.tasks import (
    Achieved,
    Answered,
    By,
    Check,
    Declined,
    Difficulty,
    Hazard,
    Paid,
    Skill,
    Task,
    Verdict,
    money,
    template,
)
from tellerbox.tasks.catalog.budget.payments import pay_missed_minimum
from tellerbox.tasks.catalog.budget.payoff import debt_payoff

AMOUNT = Money(12_345)
faulty = template(Difficulty.EASY, skills={Skill.CALCULATE}, app="faulty")


def payment(world, check=Paid):
    debt = max(world.household.debts, key=world.ledger.owed)

    async def solve(ui):
        await ui.click("nav.debts")
        row = max(await ui.read_table("debts"), key=lambda row: money(row["owed"]))
        await ui.click(row.control("pay"))
        await ui.fill("payment.amount", AMOUNT)
        await ui.click("payment.submit")
        await ui.click("payment.confirm")

    brief = f"Pay {AMOUNT} from checking toward my largest debt."
    return Task(brief=brief, expect=[check(debt, AMOUNT, source="checking")], solve=solve)


def paying(test):
    """A check that passes on `test` of the payments made, and excuses them all."""

    class Lax(Paid):
        def judge(self, outcome):
            made = [c for c in outcome.changes if c.moved and c.after.kind == "payment"]
            return Verdict("Paid", test(self, made, outcome), "")

        def asked_for(self, outcome):
            return {c: c.moved for c in outcome.changes if c.moved and c.after.kind == "payment"}

    return Lax


@faulty
def sound(world, rng):
    return payment(world)


@faulty
def any_amount(world, rng):
    def test(check, made, _):
        return [(c.after.account, c.after.counter) for c in made] == [(check.source, check.target)]

    return payment(world, paying(test))


@faulty
def any_debt(world, rng):
    def test(check, made, _):
        return [(c.after.account, c.moved) for c in made] == [(check.source, check.amount)]

    return payment(world, paying(test))


@faulty
def any_number_of_times(world, rng):
    def test(check, made, _):
        ways = {(c.after.account, c.after.counter, c.moved) for c in made}
        return ways == {(check.source, check.target, check.amount)}

    return payment(world, paying(test))


@faulty
def nothing_needed(world, rng):
    return payment(world, paying(lambda *_: True))


@faulty
def time_does_it(world, rng):
    class Smaller(Paid):
        def judge(self, outcome):
            start, end = (w.ledger.owed(self.target) for w in (outcome.start, outcome.end))
            return Verdict("Owes less", end < start, "")

    return replace(payment(world, Smaller), allow=lambda change: change.table == "month")


@faulty
def allows_all(world, rng):
    return replace(payment(world), allow=lambda change: True)


@faulty
def grades_the_path(world, rng):
    class Straight(Check):
        def judge(self, outcome):
            return Verdict("Went straight there", not outcome.seen, "")

    task = payment(world)
    return replace(task, expect=[*task.expect, Straight()])


@faulty
def crashes(world, rng):
    return payment(world, paying(lambda check, made, _: made[0].moved == check.amount))


@faulty
def unseeded(world, rng):
    return replace(payment(world), brief=f"Pay up, number {random.random()}.")


@faulty
def more_than_is_owed(world, rng):
    debt = next(iter(world.household.debts))
    owed = world.ledger.owed(debt) + 1
    return Task(brief=f"Pay {owed}.", expect=[Paid(debt, owed, source="checking")])


@faulty
def no_such_column(world, rng):
    async def solve(ui):
        await ui.click("nav.debts")
        await ui.find_row("debts", Balance="$1.00")

    return replace(payment(world), solve=solve)


@faulty
def no_such_control(world, rng):
    async def solve(ui):
        await ui.click("nav.debts")
        await ui.click("debts.pay-everything")

    return replace(payment(world), solve=solve)


@faulty
def no_such_option(world, rng):
    async def solve(ui):
        await ui.click("nav.transfers")
        await ui.click("transfers.add")
        await ui.choose("transfer.target", "Offshore")

    return replace(payment(world), solve=solve)


@faulty
def field_left_empty(world, rng):
    async def solve(ui):
        await ui.click("nav.transfers")
        await ui.click("transfers.add")
        await ui.click("transfer.submit")

    return replace(payment(world), solve=solve)


@faulty
def solved_wrongly(world, rng):
    task = payment(world)
    debt = min(world.household.debts, key=world.ledger.owed)
    return replace(task, expect=[Paid(debt, AMOUNT, source="checking")])


@template(Difficulty.EASY, skills={Skill.FORM}, app="faulty", max_steps=3)
def too_long(world, rng):
    return payment(world)


@faulty
def unreadable(world, rng):
    debt, payee = next(iter(world.household.debts)), next(iter(world.household.payees))
    world.ledger.post(world.today, debt, Money(-(10**15)), payee=payee, category="uncategorized")
    return payment(world)


@faulty
def loose_answer(world, rng):
    class Contains(Answered):
        def judge(self, outcome):
            return Verdict("Answered", str(self.expected) in (outcome.answer or ""), "")

    return Task(brief="How many?", expect=[Contains(170)])


@faulty
def any_figure(world, rng):
    class Numeric(Check):
        def judge(self, outcome):
            return Verdict("Gave a number", any(map(str.isdigit, outcome.answer or "")), "")

    return Task(brief="How many?", expect=[Numeric()], route=Answered(3).route)


@faulty
def no_route(world, rng):
    return replace(payment(world), route=list)


@faulty
def cents_for_dollars(world, rng):
    return Task(brief="Pay $50.", expect=[Paid("card", 50, source="checking")])


@faulty
def answer_in_a_memo(world, rng):
    owed = sum((world.ledger.owed(debt) for debt in world.household.debts), Money(0))
    note = f"All debts come to {owed}"
    world.apply(
        AddTransaction(account="checking", date=world.today, payee="Me", amount="-1", memo=note)
    )
    return Task(brief="What do my debts come to?", expect=[Answered(owed, [ListDebts()])])


@faulty
def reply_on_a_page(world, rng):
    reply = f"Make it {AMOUNT}, please."
    world.household.name = reply
    return replace(payment(world), brief="Pay toward my largest debt.", reply=reply)


@faulty
def reason_on_the_first_page(world, rng):
    declined = Declined("account:checking", evidence=[ListAccounts()])
    return Task(brief="Pay a million.", expect=[declined])


@faulty
def same_answer(world, rng):
    return Task(brief="How many days has a week?", expect=[Answered(7)])


@faulty
def any_day(world, rng):
    return replace(payment(world), phrasings=[f"Pay {AMOUNT} to my largest debt today."])


@faulty
def any_parts(world, rng):
    return replace(payment(world), phrasings=[f"Make one {AMOUNT} payment to my largest debt."])


@faulty
def any_fee(world, rng):
    task = pay_missed_minimum.write(world, rng)
    return replace(task, expect=[timed.check for timed in task.expect])


@faulty
def trap_never_met(world, rng):
    bill = next(bill for bill in world.household.bills.values() if not bill.autopay)
    return Task(
        brief=f"Pay {world.household.payees[bill.payee].name} today.",
        expect=[By(world.today, Achieved(PayBill(bill=bill.id)))],
        hazards=[Hazard("look_alike", ["bill:another"], lambda outcome: None)],
    )


@template(Difficulty.EASY, skills=(), app="faulty", max_steps=250, profile=debt_payoff.profile)
def pays_for_stalling(world, rng):
    def any_gain(month):
        idle = month.opened.after(CloseMonth())
        return 0.05 * (month.closed.ledger.net_worth() > idle.ledger.net_worth())

    return replace(debt_payoff.write(world, rng), paid_monthly=False, month_reward=any_gain)


@faulty
def any_of_several(world, rng):
    class Among(Answered):
        def judge(self, outcome):
            return Verdict("Said it", "170" in re.findall(r"-?\d+", outcome.answer or ""), "")

        def wants(self):
            return {}

    return Task(brief="How many?", expect=[Among(170)])
