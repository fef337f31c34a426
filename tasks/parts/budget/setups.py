"""Set-ups of the budget: the records that a task can be built on, and changes to them."""

from collections import Counter
from dataclasses import replace
from datetime import date

from ....engines import Money, Rng, World
from ....engines.household.records import INCOME, Bill, Category
from ....engines.ledger import Entry


def group(world: World, *names: str) -> list[Category]:
    categories = world.household.categories.values()
    return [category for name in names for category in categories if category.group == name]


def purchases(world: World, *categories: str, locked: bool = False) -> list[Entry]:
    """Everyday purchases that their payee and date single out."""
    entries = [e for e in world.ledger.entries.values() if e.kind == "bank" and e.amount < 0]
    same_day = Counter((entry.payee, entry.date) for entry in entries)
    return [
        entry
        for entry in entries
        if same_day[entry.payee, entry.date] == 1
        and (entry.status == "reconciled") == locked
        and entry.parts[0].category in (categories or world.household.habits)
    ]


def payee_of(world: World, record: Entry | Bill) -> str:
    return world.household.payees[str(record.payee)].name


def name_of(world: World, account: str) -> str:
    return world.ledger.accounts[account].name


def employer(world: World) -> str:
    """The payee of the steady pay."""
    return next(one.payee for one in world.household.incomes.values() if not one.swing)


def add_income(world: World, lacking: Money, on: date | None = None) -> None:
    """Has the employer pay a bonus into checking, if `lacking` is above zero."""
    if lacking > 0:
        world.ledger.post(
            on or world.today, world.household.checking, lacking, payee=employer(world),
            category=INCOME, memo="Bonus",
        )  # fmt: skip


def number_bills(world: World, rng: Rng) -> dict[str, str]:
    """Gives the bills ids that cannot be made from their names, so that tools must list them.

    Returns the new ids by the old.
    """
    bills = world.household.bills
    numbers = rng.sample(range(100, 1000), len(bills))
    ids = {old: f"bill-{number}" for old, number in zip(bills, numbers, strict=True)}
    world.household.bills = {new: replace(bills[old], id=new) for old, new in ids.items()}
    return ids


def rename(world: World, payee: str, name: str) -> None:
    world.household.payees[payee] = replace(world.household.payees[payee], name=name)
