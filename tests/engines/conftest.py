from datetime import date, datetime
from decimal import Decimal

import pytest
from tellerbox.engines import Month, Refusal, World, dollars
from tellerbox.engines.household.records import Category, Debt, Household, built_in_categories
from tellerbox.engines.ledger import Account, Ledger


@pytest.fixture
def world():
    """Sunday 1 June 2025: $3,000 in checking, empty savings and envelopes, nothing by chance."""
    categories = built_in_categories()
    categories |= {id: Category(id, id.title(), "Living") for id in ("food", "rent", "fun")}
    household = Household("Test", "checking", Month("2025-06"), categories)
    ledger = Ledger({kind: Account(kind, kind.title(), kind) for kind in ("checking", "savings")})
    payee = household.payee_named("Employer").id
    ledger.post(date(2025, 6, 1), "checking", dollars(3000), payee=payee, category="income")
    return World(1, datetime(2025, 6, 1, 9), ledger, household)


@pytest.fixture
def bank(world):
    """Posts one of the bank's own rows, and returns its id."""

    def post(amount, category="food", *, account="checking", payee="Grocer", on=None, **more):
        payee = world.household.payee_named(payee).id
        return world.ledger.post(
            on or world.today, account, dollars(amount), payee=payee, category=category, **more
        ).id

    return post


@pytest.fixture
def borrow(world, bank):
    """Opens a card or a loan off budget, due on the 10th, whose last statement was all it owes."""

    def borrow(kind, owed, *, apr=24, minimum=25, autopay="minimum"):
        world.household.categories[kind] = Category(kind, kind.title(), "Debts")
        world.ledger.accounts[kind] = Account(kind, kind.title(), kind, envelope=kind)
        bank(-owed, "income", account=kind, kind="opening")
        least = dollars(minimum)
        terms = (least, None) if kind == "loan" else (None, dollars(10_000))
        world.household.debts[kind] = Debt(
            kind, Decimal(apr), 10, autopay, *terms, dollars(owed), least
        )

    return borrow


@pytest.fixture
def refused(world):
    """The message with which a command is refused, checked to have changed nothing."""

    def refused(command):
        before = world.digest()
        with pytest.raises(Refusal) as caught:
            world.apply(command)
        assert world.digest() == before
        return str(caught.value)

    return refused


@pytest.fixture
def posted(world):
    """The day and amount of every entry of a kind."""
    return lambda kind: [
        (f"{entry.date:%m-%d}", entry.amount.plain)
        for entry in world.ledger.entries.values()
        if entry.kind == kind
    ]
