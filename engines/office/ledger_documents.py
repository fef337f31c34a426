"""The documents that are printed from the ledger: statements, pay slips, receipts and trades."""

from collections.abc import Sequence
from itertools import accumulate

from ..brokerage.records import Activity
from ..dates import Month
from ..household.register import other_party
from ..ledger import Account, Entry
from ..money import Money, total
from ..rng import Rng
from ..world import World
from .printing import dated, headings, terms
from .records import Document

BROKER = "Tellerbox Securities"


def statement(world: World, account: Account, month: Month) -> Document:
    """Prints what the bank has cleared in a month. A card's balance is what is owed on it."""
    id, bank, sign = account.id, account.bank, -1 if account.is_debt else 1
    cleared = [one for one in world.ledger.touching(id) if one.status_in(id) != "uncleared"]
    opening = total(one.into(id) for one in cleared if one.date < month.first)
    entries = sorted((one for one in cleared if Month.of(one.date) == month), key=lambda e: e.date)
    amounts = [entry.into(id) for entry in entries]
    balances = [one * sign for one in accumulate(amounts, initial=opening)]
    out, into = ("Charges", "Credits") if account.is_debt else ("Withdrawals", "Deposits")
    rows = (
        (
            dated(bank, entry.date),
            other_party(world, entry, id).upper(),
            str(-amount) if amount < 0 else "",
            "" if amount < 0 else str(amount),
            str(balance),
        )
        for entry, amount, balance in zip(entries, amounts, balances[1:], strict=True)
    )
    head = terms(
        holder=("Account holder", world.household.name),
        account=("Account", f"{account.name} \N{MIDDLE DOT} {account.number}"),
        period=("Period", f"{dated(bank, month.first)} to {dated(bank, month.last)}"),
        opening=("Opening balance", balances[0]),
        out=(out, -total(one for one in amounts if one < 0)),
        into=(into, total(one for one in amounts if one > 0)),
    )
    return Document(
        "", "statement", f"{account.name} {month.name}.pdf", bank, month.last, head,
        headings(["Date", "Description"], [out, into, "Balance"]), tuple(rows),
        terms(closing=("Closing balance", balances[-1])),
        terms(errors=("Errors", "Tell us within 60 days if you do not recognize an item.")),
    )  # fmt: skip


def deductions(world: World, deposit: Entry) -> dict[str, Money]:
    """Returns what was taken from the gross pay that left a deposit."""
    rng = Rng(world.seed, "pay slip", deposit.payee)
    basis_points = {
        "Federal income tax": rng.integer(900, 1500),
        "State income tax": rng.integer(250, 550),
        "Social Security": 620,
        "Medicare": 145,
        "Retirement plan": rng.integer(3, 8) * 100,
    }
    kept = 10_000 - sum(basis_points.values())
    return {name: deposit.amount.times(rate, over=kept) for name, rate in basis_points.items()}


def pay_slip(world: World, deposit: Entry) -> Document:
    employer, taken = other_party(world, deposit, deposit.account), deductions(world, deposit)
    head = terms(
        employee=("Employee", world.household.name),
        date=("Pay date", dated(employer, deposit.date)),
        account=("Paid into", world.ledger.accounts[deposit.account].name),
        gross=("Gross pay", deposit.amount + total(taken.values())),
    )
    return Document(
        "", "pay slip", f"Pay slip {deposit.date} {employer}.pdf", employer, deposit.date, head,
        headings(["Deduction"], ["Amount"]), tuple((k, str(v)) for k, v in taken.items()),
        terms(taken=("Total deductions", total(taken.values())), net=("Net pay", deposit.amount)),
    )  # fmt: skip


def receipt(world: World, purchase: Entry, items: Sequence[tuple[str, Money]]) -> Document:
    """Prints a purchase's receipt. The items must add up to it."""
    if total(price for _, price in items) != -purchase.amount:
        raise ValueError(f"The items do not add up to {-purchase.amount}.")
    shop = other_party(world, purchase, purchase.account)
    account = world.ledger.accounts[purchase.account]
    head = terms(date=("Date", dated(shop, purchase.date)), card=("Paid with", account.name))
    return Document(
        "", "receipt", f"{shop} receipt {purchase.date}.pdf", shop, purchase.date, head,
        headings(["Item"], ["Amount"]), tuple((item, str(price)) for item, price in items),
        terms(total=("Total, with tax", -purchase.amount)),
    )  # fmt: skip


def priced(rng: Rng, items: Sequence[str], amount: Money) -> list[tuple[str, Money]]:
    """Shares an amount out over items, unevenly and to the cent."""
    weights = [rng.integer(10, 40) for _ in items]
    prices = [amount.times(weight, over=sum(weights)) for weight in weights[1:]]
    return list(zip(items, [amount - total(prices), *prices], strict=True))


def confirmation(world: World, trade: Activity) -> Document:
    head = terms(
        holder=("Account holder", world.household.name),
        reference=("Reference", trade.id),
        date=("Trade date", dated(BROKER, trade.date)),
        settles=("Settlement date", dated(BROKER, trade.settles)),
    )
    side, amount = "Bought" if trade.amount < 0 else "Sold", abs(trade.amount)
    row = side, str(trade.symbol), f"{abs(trade.quantity):,}", f"{trade.price:,}", str(amount)
    return Document(
        "", "trade confirmation", f"Confirmation {trade.id} {trade.symbol}.pdf", BROKER, trade.date,
        head, headings(["Action", "Symbol"], ["Quantity", "Price", "Amount"]), (row,),
        terms(net=("Net amount", amount)),
    )  # fmt: skip
