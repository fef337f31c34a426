"""Keeping the register right."""

from collections.abc import Mapping
from dataclasses import replace
from statistics import fmean

from ....engines import (
    AddTransaction,
    CategorizeTransactions,
    ClearTransactions,
    DeleteTransactions,
    EditTransaction,
    ReconcileAccount,
    SplitTransaction,
    UnlockTransaction,
)
from ....engines.dates import ONE_DAY, numeric_date, written
from ....engines.history.tables import Change
from ....engines.household.bookkeeping import Share
from ....engines.household.records import UNCATEGORIZED
from ....engines.household.simulation.catalog import EVERYDAY, FLEXIBLE
from ....engines.ledger import Entry, Part
from ....engines.money import ZERO
from ... import Money, Rng, Task, World, template
from ...checks import Achieved, Outcome, Verdict
from ...checks.comparison import folded
from ...composing import Goal, compose
from ...parts.budget.routines import find_purchase
from ...parts.budget.setups import group, name_of, payee_of, purchases
from ...parts.budget.values import CHECKING
from ...solving import Operator, day, work_out

MEMOS = "Claim from work", "Half owed by Dana", "Receipt in the blue folder", "Warranty until 2029"
STALLS = ("Saturday Farmers Market", "Maple Street Bakery", "Riverside Fish Stall")


def _described(world: World, entry: Entry) -> str:
    return f"{-entry.amount} purchase at {payee_of(world, entry)} on {written(entry.date)}"


@template("medium", "search form", max_steps=25, version=2)
def recategorize_purchase(world: World, rng: Rng) -> Task:
    """Find a purchase and change its category."""
    entry = rng.choice(purchases(world, "shopping", "household"))
    others = [c for c in group(world, EVERYDAY, FLEXIBLE) if c.id != entry.parts[0].category]
    category, payee = rng.choice(others), payee_of(world, entry)

    async def solve(ui: Operator) -> None:
        row = await find_purchase(ui, payee, entry)
        await ui.double_click(row.cell("payee"), say="A double click opens the transaction.")
        await ui.choose("transaction.category", category.name)
        await ui.click("transaction.submit")

    goal = Goal([Achieved(EditTransaction(transaction=entry.id, category=category.id))], solve)
    briefs = [
        f"File my {_described(world, entry)} under {category.name}.",
        f"The {_described(world, entry)} is in the wrong category. Could you change it to"
        f" {category.name}?",
        f"Recategorize as {category.name}: {_described(world, entry)}.",
    ]
    return compose(world, goal, briefs=briefs)


@template("medium", "select search", version=2)
def categorize_in_bulk(world: World, rng: Rng) -> Task:
    """Select some of the uncategorized rows and file them."""
    # Where the household has lately cut back on eating out, earlier meals are unlocked.
    while len(purchases(world, "dining-out")) < 5:
        world.apply(
            UnlockTransaction(transaction=purchases(world, "dining-out", locked=True)[-1].id)
        )
    meals = rng.sample(purchases(world, "dining-out"), 5)
    for entry in (*meals, *rng.sample(purchases(world, "groceries", "household", "coffee"), 6)):
        world.ledger.put(replace(entry, parts=(Part(UNCATEGORIZED, entry.amount),)))
    names = sorted({payee_of(world, entry) for entry in meals})

    async def solve(ui: Operator) -> None:
        await ui.click("nav.transactions", say="They may be in any account.")
        await ui.choose("filter.category", "Uncategorized", say="Show only what has no category.")
        for row in await ui.read_table("register"):
            if row["payee"] in names:
                await ui.click(row.control("pick"), say=f"{row.name} is one of those payees.")
        await ui.choose("bulk.category", "Dining Out", say="All of them are ticked.")
        await ui.click("bulk.categorize")

    ids = [entry.id for entry in meals]
    return Task(
        brief="File under Dining Out every uncategorized transaction from these payees:"
        f" {', '.join(names)}. Leave the other uncategorized ones for me.",
        phrasings=[
            f"Some of my transactions have no category. Those from {', '.join(names)} were all"
            " meals, so please put them in Dining Out. I will sort out the rest myself.",
            f"Payees: {', '.join(names)}. Wherever one of their transactions is uncategorized, set"
            " it to Dining Out. Touch nothing else.",
        ],
        expect=[Achieved(CategorizeTransactions(transactions=ids, category="dining-out"))],
        solve=solve,
    )


@template("hard", "search calculate form", version=2)
def split_purchase(world: World, rng: Rng) -> Task:
    """Split a purchase three ways."""
    entry = rng.choice(purchases(world, "groceries"))
    cost, payee = -entry.amount, payee_of(world, entry)
    first, second = rng.sample([c for c in group(world, EVERYDAY) if c.id != "groceries"], 2)
    parts = {c: cost.times(rng.integer(10, 33), over=100) for c in (first, second)}
    parts[world.household.categories["groceries"]] = cost - parts[first] - parts[second]

    async def solve(ui: Operator) -> None:
        await ui.click((await find_purchase(ui, payee, entry)).control("edit"))
        await ui.click("transaction.split")
        rest = work_out(ui, "Groceries keeps", f"{cost} - {parts[first]} - {parts[second]}", Money)
        await ui.fill("split.amount1", rest)
        for line, category in enumerate((first, second), 2):
            await ui.choose(f"split.category{line}", category.name)
            await ui.fill(f"split.amount{line}", parts[category])
        await ui.click("split.submit")

    shares = [Share(category=category.id, amount=amount) for category, amount in parts.items()]
    goal = Goal([Achieved(SplitTransaction(transaction=entry.id, parts=shares))], solve)
    briefs = [
        f"Split my {_described(world, entry)}: {parts[first]} was {first.name},"
        f" {parts[second]} was {second.name}, and the rest stays in Groceries.",
        f"My {_described(world, entry)} was not all food. Could you split it, with"
        f" {parts[first]} under {first.name} and {parts[second]} under {second.name}?"
        " Groceries keeps whatever remains.",
        f"Three-way split for the {_described(world, entry)}. {first.name}: {parts[first]}."
        f" {second.name}: {parts[second]}. Groceries: the remainder.",
    ]
    return compose(world, goal, briefs=briefs)


@template("medium", "form", max_steps=25, version=2)
def record_check(world: World, rng: Rng) -> Task:
    """Enter a transaction by hand."""
    payee, amount = rng.choice(STALLS), rng.cents(12, 95)
    on, memo = world.today - ONE_DAY * rng.integer(1, 6), f"Check {rng.integer(1010, 1990)}"

    async def solve(ui: Operator) -> None:
        await ui.click("accounts.checking", say="The check was drawn on this account.")
        await ui.click("register.add")
        await ui.type(payee)
        await ui.press("tab", say="Tab moves on, and selects the date.")
        await ui.type(f"{numeric_date(on)}\t\t{amount.plain}")
        await ui.choose("transaction.category", "Groceries")
        await ui.fill("transaction.memo", memo)
        await ui.press("enter")

    entered = AddTransaction(
        account="checking", date=on, payee=payee, amount=-amount, category="groceries", memo=memo
    )
    briefs = [
        f'On {written(on)} I wrote "{payee}" a check for {amount}, for groceries. Enter it'
        f' in {CHECKING}, under Groceries, with the memo "{memo}".',
        f'Add an outflow to {CHECKING}. Payee: "{payee}". Date: {written(on)}. Amount:'
        f' {amount}. Category: Groceries. Memo: "{memo}".',
        f"{CHECKING} is missing a check that I wrote for {amount}. Please record it under"
        f' Groceries, dated {written(on)} and payable to "{payee}", and put "{memo}" as its'
        " memo.",
    ]
    return compose(world, Goal([Achieved(entered, ignoring={"status"})], solve), briefs=briefs)


@template("easy", "compare judge", max_steps=40, version=2)
def delete_duplicate(world: World, rng: Rng) -> Task:
    """Find the manual entry that the bank also posted, and delete it."""
    recent = [entry for entry in purchases(world) if entry.account == "card"][-12:]
    original, *others = rng.sample(recent, 5)
    copy, posted = "", {entry.amount for entry in world.ledger.touching("card")}
    # Five entries by hand look alike, but only one repeats the bank's amount.
    for entry in rng.shuffled([original, *others]):
        amount = entry.amount if entry is original else entry.amount - rng.cents(1, 6)
        while entry is not original and amount in posted:
            amount -= 1
        on = entry.date - ONE_DAY * rng.integer(0, 1)
        world.apply(
            AddTransaction(account="card", date=on, payee=payee_of(world, entry), amount=amount)
        )
        copy = next(reversed(world.ledger.entries)) if entry is original else copy

    async def solve(ui: Operator) -> None:
        await ui.click("accounts.card", say="Entries made by hand are tagged manual.")
        rows = await ui.read_table("register")
        banks = {(f"{row['payee']} manual", row["amount"]) for row in rows}
        duplicate = next(row for row in rows if (row["payee"], row["amount"]) in banks)
        ui.note(f"The bank has posted {duplicate['amount']} to this payee too.")
        await ui.click(duplicate.control("pick"))
        await ui.click("bulk.delete")
        await ui.click("delete.submit")

    goal = Goal([Achieved(DeleteTransactions(transactions=[copy]))], solve)
    briefs = [
        f"I entered a few purchases by hand on my {name_of(world, 'card')}, and the bank has"
        " since posted one of them for the same amount. Delete my copy of that one.",
        f"One purchase appears twice on my {name_of(world, 'card')}, with the same payee and"
        " amount: once from the bank, and once as I typed it in. Please remove the one that I"
        " typed, and keep my other manual entries.",
        f"{name_of(world, 'card')}: find the manual entry that repeats a purchase posted by"
        " the bank, to the cent. Delete the manual one only.",
    ]
    return compose(world, goal, briefs=briefs)


class _Reconciled(Achieved):
    """As `Achieved`, but to lock the register at another balance is no part of the work."""

    def __init__(self, posted: ClearTransactions, balance: Money) -> None:
        super().__init__(posted, ReconcileAccount(account="checking", balance=balance))
        self._posted = posted.transactions

    def judge(self, outcome: Outcome) -> Verdict:
        entries = outcome.end.ledger.entries
        cleared = fmean(entries[id].status != "uncleared" for id in self._posted)
        return replace(super().judge(outcome), done=cleared / 2)


@template("medium", "select judge form", max_steps=60, version=2)
def reconcile_checking(world: World, rng: Rng) -> Task:
    """Clear what the bank has posted, and reconcile."""
    ledger = world.ledger
    own = [e for e in ledger.touching("checking") if e.account == "checking" and e.amount < 0]
    for entry in own[-7:]:
        ledger.put(replace(entry, status="uncleared"))
    cutoff = own[-rng.integer(3, 4)].date
    pending = [ledger.entries[e.id] for e in own if ledger.entries[e.id].status == "uncleared"]
    posted = ClearTransactions(transactions=[e.id for e in pending if e.date <= cutoff])
    balance = world.after(posted).ledger.cleared_balance("checking")

    async def solve(ui: Operator) -> None:
        await ui.click("accounts.checking", say="I start from the bank's balance.")
        await ui.click("register.reconcile")
        await ui.fill("reconcile.balance", f"{balance.plain}\n")
        await ui.choose("filter.status", "Uncleared", say="Which of these has the bank posted?")
        for row in await ui.read_table("register"):
            if day(row["date"]) <= cutoff:
                await ui.click(row.control("clear"), say=f"{row.shown['date']} is early enough.")
        await ui.click("reconcile.finish", say="The difference is zero now.")
        await ui.click("finish.submit")

    goal = Goal([_Reconciled(posted, balance)], solve)
    briefs = [
        f"Reconcile {CHECKING} to my bank's balance of {balance}. Of the uncleared"
        f" transactions, the bank has posted those dated {written(cutoff)} or earlier. Do not post"
        " an adjustment.",
        f"My bank shows {balance} for {CHECKING}. That takes in every uncleared transaction"
        f" dated up to and including {written(cutoff)}, and none later. Could you clear those"
        " and finish reconciling the account, without an adjustment?",
        f"In {CHECKING}, mark as cleared whatever is uncleared and dated on or before"
        f" {written(cutoff)}. Then reconcile at a statement balance of {balance}. No"
        " adjustment entry.",
    ]
    return compose(world, goal, briefs=briefs)


class _Annotated(Achieved):
    """A locked transaction has this memo. It may be left unlocked, or be locked again."""

    def __init__(self, entry: Entry, memo: str) -> None:
        edit = EditTransaction(transaction=entry.id, memo=memo)
        super().__init__(UnlockTransaction(transaction=entry.id), edit)
        self._entry, self._memo = entry, folded(memo)

    def judge(self, outcome: Outcome) -> Verdict:
        verdict, now = super().judge(outcome), outcome.end.ledger.entries.get(self._entry.id)
        relocked = now and (now.status, folded(now.memo)) == (self._entry.status, self._memo)
        return Verdict(verdict.name, True, "Done.") if relocked else verdict

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        locking = (
            change
            for change in outcome.changes
            if (change.table, change.id) == ("transaction", self._entry.id)
            and change.fields <= {"status", "memo"}
            and change.after
            and change.after.status == self._entry.status
            and folded(change.after.memo) in (self._memo, folded(change.before.memo))
        )
        return {**super().asked_for(outcome), **dict.fromkeys(locking, ZERO)}


@template("medium", "search form", version=3)
def annotate_locked_purchase(world: World, rng: Rng) -> Task:
    """Unlock an old, reconciled purchase and give it a memo."""
    entry = rng.choice(purchases(world, "shopping", "dining-out", locked=True))
    memo, payee = rng.choice(MEMOS), payee_of(world, entry)

    async def solve(ui: Operator) -> None:
        row = await find_purchase(ui, payee, entry)
        await ui.click(row.control("unlock"), say="It is reconciled, so it must be unlocked first.")
        await ui.click("unlock.submit")
        await ui.double_click(row.cell("memo"))
        await ui.fill("transaction.memo", f"{memo}\n")

    return Task(
        brief=f'Put the memo "{memo}" on my {_described(world, entry)}. If it is locked, you may'
        " unlock it and leave it so.",
        phrasings=[
            f"I would like a note on the {_described(world, entry)}: its memo should read"
            f' "{memo}". Go ahead and unlock it if you have to; there is no need to lock it again.',
            f"Find the {_described(world, entry)}, unlock it if need be, and set its memo to"
            f' "{memo}". It may stay unlocked.',
        ],
        expect=[_Annotated(entry, memo)],
        solve=solve,
    )
