"""Scheduled bills and payees."""

from dataclasses import replace

from ....engines import AddBill, DeleteBill, EditBill, EditPayee, ListBills, MergePayees, PayBill
from ....engines.dates import ONE_DAY, numeric_date, written
from ....engines.household.records import Frequency
from ....engines.household.simulation.days import MONTHS_APART, days_until
from ... import Money, Rng, Task, World, dollars, require, template
from ...checks import Achieved, By, Declined, Either, NotDeclined
from ...composing import Goal, compose, each, known, read
from ...parts import budget
from ...parts.budget.goals import paid_today
from ...parts.budget.routines import confirm
from ...parts.budget.setups import name_of, number_bills, payee_of, purchases
from ...solving import Operator, Row, compare, day, see, work_out

SERVICES = ("Parcelry Plus", "Inkwell Weekly", "Keyhaven Vault", "Trailmaps Pro", "Lenscloud")
BANK_PREFIXES = ("POS", "DEBIT", "CHECKCARD", "SQ", "TST")
NEW_BILLS = (
    ("Pinecrest Storage", "Household"),
    ("Pawsure Pet Cover", "Insurance"),
    ("Lumen Language Club", "Subscriptions"),
    ("Civic Center Parking", "Fuel & Transit"),
)


@template("medium", "read judge", version=3)
def pay_manual_bills(world: World, rng: Rng) -> Task:
    """Pay each manual bill due by a date."""
    bills = world.household.bills
    monthly = [bill for bill in bills.values() if bill.frequency == "monthly"]
    for bill in rng.sample([b for b in monthly if b.autopay and b.category != "rent"], 3):
        bills[bill.id] = replace(bill, autopay=False)
    manual, count = [b for b in world.ask(ListBills()) if not b.autopay], rng.integer(3, 5)
    # The cutoff lies anywhere before the next one, so that no number of bills is the usual one.
    due, gap = manual[:count], (manual[count].due - manual[count - 1].due).days
    require(gap and due[-1].due > world.today)
    # A like bill on autopay lies among them, so that to pay the soonest is wrong.
    require(any(bills[b.id].autopay and not b.varies and b.due < due[-1].due for b in monthly))
    cutoff = due[-1].due + ONE_DAY * rng.integer(0, gap - 1)

    async def look_up(ui: Operator) -> list[str]:
        await ui.click("nav.bills", say="Which bills are paid by hand, and when are they due?")
        compare(ui, rows := await ui.read_table("bills", method="Manual"), "due")
        return [row.id for row in rows if day(row["due"]) <= cutoff]

    payments = each(known([bill.id for bill in due], look_up), budget.pay_bill).today(stated=True)
    briefs = [
        f"I will be away. Pay now, once each, the bills that are not on autopay and are next"
        f" due on or before {written(cutoff)}. Use each bill's usual account.",
        "Some of my bills are not on autopay. Could you pay today every one of those whose"
        f" next due date is {written(cutoff)} or sooner? One payment apiece, from the account"
        " that the bill normally uses.",
        f"Manual bills only, next due up to and including {written(cutoff)}: pay each once,"
        " right away, from its usual account.",
    ]
    return compose(world, payments, briefs=briefs, chosen_by={"autopay", "due"})


@template("easy", "read judge", max_steps=40, version=5)
def pay_bill_within_limit(world: World, rng: Rng) -> Task:
    """Pay a bill, or decline if it is over a limit."""
    number_bills(world, rng)
    usual = rng.choice([bill for bill in world.household.bills.values() if not bill.autopay])
    limit, too_high = usual.amount.times("1.2").up_to(5), rng.chance(50)
    amount = limit + rng.cents(1, 9) if too_high else limit - rng.cents(1, 4)
    # The first screen lists the next four bills, and must not show this one's amount.
    due = max(usual.due, world.ask(ListBills())[4].due + ONE_DAY)
    world.household.bills[usual.id] = replace(usual, amount=amount, due=due, day=due.day)
    payee = world.household.payees[usual.payee].name

    async def solve(ui: Operator) -> None:
        if await read(ui, budget.bills.figure(usual.id, "amount")) > limit:
            await ui.decline(say=f"That is over the limit of {limit}.")
        else:
            ui.note(f"That is within the limit of {limit}.")
            await budget.pay_bill(usual.id).do(ui)

    return Task(
        brief=f"Pay the next bill from {payee} now, from its usual account, but only if it is"
        f" {limit} or less. If it is more, change nothing and end the task as a failure.",
        phrasings=[
            f"My limit for the next {payee} bill is {limit}. If it is within that, please pay it"
            " today from the account that it normally uses. If it is over, leave everything alone"
            " and end the task as a failure.",
            f"Check the upcoming bill from {payee}. Above {limit}: make no changes, and end the"
            " task as a failure. Otherwise: pay it now from its usual account.",
        ],
        expect=[
            Declined(f"bill:{usual.id}", evidence=[ListBills()])
            if too_high
            else NotDeclined(paid_today(world, usual.id))
        ],
        solve=solve,
        route=None if too_high else [ListBills(), PayBill(bill=usual.id)],
    )


@template("medium", "form", version=2)
def schedule_bill(world: World, rng: Rng) -> Task:
    """Schedule a new bill."""
    payee, category = rng.choice(NEW_BILLS)
    amount, due = rng.cents(18, 140), world.month.plus(1).day(rng.integer(2, 27))
    frequencies: list[Frequency] = ["monthly", "quarterly", "yearly"]
    frequency, account = rng.choice(frequencies), rng.choice(["checking", "card"])
    autopay = rng.chance(60)
    category_id = next(c.id for c in world.household.categories.values() if c.name == category)
    account_name = name_of(world, account)

    async def solve(ui: Operator) -> None:
        await ui.click("nav.bills", say="A new bill is scheduled among the others.")
        await ui.click("bills.add")
        await ui.fill("bill.payee", f"{payee}\t{amount.plain}\t{numeric_date(due)}")
        await ui.choose("bill.frequency", frequency.capitalize())
        await ui.choose("bill.category", category)
        await ui.choose("bill.account", account_name)
        if autopay:
            await ui.click("bill.autopay", say="It is to be paid automatically.")
        await ui.click("bill.submit")

    wanted = AddBill(payee=payee, amount=amount, due=due, category=category_id, account=account,
                     frequency=frequency, autopay=autopay)  # fmt: skip
    briefs = [
        f'Schedule a {frequency} bill of {amount} to "{payee}", first due on {written(due)}.'
        f" It is paid {'automatically' if autopay else 'by hand'} from {account_name}, and belongs"
        f" under {category}.",
        f'I have signed up with "{payee}", who will bill me {amount} {frequency}, starting on'
        f" {written(due)}. Please add that to my bills under {category}, to come out of"
        f" {account_name} with autopay {'on' if autopay else 'off'}.",
        f'New scheduled bill. Payee: "{payee}". Category: {category}. Account: {account_name}.'
        f" Amount: {amount}, {frequency}. First due: {written(due)}. Autopay:"
        f" {'yes' if autopay else 'no'}.",
    ]
    return compose(world, Goal([Achieved(wanted)], solve), briefs=briefs)


@template("easy", "calculate form", version=3)
def raise_the_rent(world: World, rng: Rng) -> Task:
    """Raise a bill by a percentage."""
    rent = next(bill for bill in world.household.bills.values() if bill.category == "rent")
    rise, ahead = rng.integer(2, 9), world.copy()
    days = days_until(ahead, rent.due + ONE_DAY * 30)
    taken = next(on for on in days if ahead.household.bills[rent.id].due != rent.due)
    raised = EditBill(bill=rent.id, amount=rent.amount.times(100 + rise, over=100))

    async def solve(ui: Operator) -> None:
        await ui.click("nav.bills", say="What is the rent now?")
        row = await ui.find_row("bills", category="Rent")
        new = work_out(ui, "The new rent", f"{see(ui, row, 'amount')} * (1 + {rise}%)", Money)
        await ui.double_click(row.cell("payee"), say="A double click opens the bill.")
        await ui.fill("bill.amount", new)
        await ui.press("enter")

    briefs = [
        f"My rent goes up by {rise}% from its next payment. Update the scheduled bill, and"
        " leave the budget as it is.",
        f"My landlord has announced a {rise}% increase, starting with the next payment. Could"
        " you change the amount of the rent bill to match? Do not touch the budget.",
        f"Edit the scheduled rent bill so that its amount is {rise}% higher from the next"
        " payment on. No changes to the budget.",
    ]
    return compose(world, Goal([By(taken - ONE_DAY, Achieved(raised))], solve), briefs=briefs)


@template("easy", "compare calculate", max_steps=40, version=3)
def cancel_costliest_subscription(world: World, rng: Rng) -> Task:
    """Compare monthly, quarterly and yearly prices, and delete the costliest bill."""
    rarer: list[Frequency] = ["quarterly", "yearly"]
    for payee, frequency in zip(rng.sample(SERVICES, 2), rarer, strict=True):
        due = world.month.plus(rng.integer(1, MONTHS_APART[frequency] - 1)).day(rng.integer(1, 28))
        world.apply(AddBill(payee=payee, amount=dollars(1), due=due, category="subscriptions",
                            account="card", frequency=frequency, autopay=True))  # fmt: skip
    bills = world.household.bills
    ids = [id for id, bill in bills.items() if bill.category == "subscriptions"]
    for third in ids[2:-2]:  # Two monthly ones are enough.
        del bills[third]
    # The rarer ones show the larger amounts, so each frequency is as often the costliest's.
    top = rng.choice(["monthly", *rarer])
    costliest = rng.choice([id for id in ids if id in bills and bills[id].frequency == top])
    ids = [*rng.shuffled([id for id in ids if id in bills and id != costliest]), costliest]
    for id, monthly in zip(ids, sorted(rng.sample(range(7, 26), len(ids))), strict=True):
        months = MONTHS_APART[bills[id].frequency]
        bills[id] = replace(bills[id], amount=dollars(monthly * months) - 1)

    async def solve(ui: Operator) -> None:
        await ui.click("nav.bills", say="The subscriptions have to be compared by the year.")
        yearly: dict[Money, Row] = {}
        for row in await ui.read_table("bills", category="Subscriptions"):
            times = 12 // MONTHS_APART[row["frequency"].lower()]
            yearly[work_out(ui, row.name, f"{row['amount']} * {times}", Money)] = row
        row = yearly[max(yearly)]
        await ui.click(row.control("edit"), say=f"{row.name} costs the most.")
        await ui.click("bill.delete")
        await ui.click("delete.submit")

    briefs = [
        "I have canceled the subscription that costs me the most per year. Of the bills under"
        " Subscriptions, delete that one.",
        "Among the scheduled bills in the Subscriptions category, find the one with the"
        " highest annual cost, and delete it.",
        "Which of my Subscriptions bills adds up to the most over a year? I have just quit"
        " that service, so please remove its bill.",
    ]
    return compose(world, Goal([Achieved(DeleteBill(bill=costliest))], solve), briefs=briefs)


@template("medium", "search judge", version=4)
def merge_duplicate_payee(world: World, rng: Rng) -> Task:
    """Merge a bank's raw payee into the right one."""
    entry = rng.choice(purchases(world, "groceries", "dining-out", "household"))
    kept, name = str(entry.payee), payee_of(world, entry)
    others = {payee_of(world, one) for one in purchases(world)} - {name}
    raws: dict[str, str] = {}
    for payee in rng.shuffled([name, *rng.sample(sorted(others), 3)]):  # Others have them too.
        text = f"{rng.choice(BANK_PREFIXES)} {payee.upper()} #{rng.integer(1000, 9999)}"
        usual = world.household.payee_named(payee)
        raws[payee] = world.household.payee_named(text, usual.category).id
        # It took over at any point, so that no count or total marks it out.
        bought = [one for one in world.ledger.entries.values() if one.payee == usual.id]
        for same in bought[-rng.integer(1, max(len(bought) - 1, 1)) :]:
            world.ledger.put(replace(same, payee=raws[payee]))

    async def solve(ui: Operator) -> None:
        await ui.click("nav.payees", say=f"I need both entries for {name}.")
        await ui.type(f"/{name}\n", say="The slash key goes to the search field.")
        duplicate = next(row for row in await ui.read_table("payees") if row["name"] != name)
        await ui.click(duplicate.control("merge"), say=f"{duplicate.name} is the bank's text.")
        await ui.choose("merge.into", name)
        await confirm(ui, "merge")

    raw = raws[name]
    renamed = Achieved(MergePayees(payee=kept, into=raw), EditPayee(payee=raw, name=name))
    goal = Goal([Either(Achieved(MergePayees(payee=raw, into=kept)), renamed)], solve)
    briefs = [
        f"My bank's raw text for {name} has crept in as a second payee. Merge the two,"
        f" keeping {name}.",
        f"{name} is in my payee list twice, once under the garbled name that the bank sends."
        f" Could you merge the garbled one into {name}?",
        f"Payee clean-up: find the raw bank-text duplicate of {name} and merge it away. The"
        f" name to keep is {name}.",
    ]
    return compose(world, goal, briefs=briefs)
