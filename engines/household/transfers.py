"""Transfers of cash between the household's own accounts."""

from ..ledger import Account
from ..money import ZERO, Money, PositiveMoney
from ..refusals import Refusal, find
from ..requests import Memo
from ..sending import Sending
from ..world import World


def cash_account(world: World, id: str, field: str) -> Account:
    account = find(world.ledger.accounts, id, field)
    if not account.holds_cash:
        raise Refusal(f"{account.name} is not a checking or savings account.", field=field)
    return account


def require_funds(world: World, account: Account, amount: Money) -> None:
    """Refuse to take more than an account holds, or than a card has left of its limit."""
    debt = world.household.debts.get(account.id)
    funds = world.ledger.balance(account.id) + (debt.limit if debt and debt.limit else ZERO)
    if amount > funds:
        message = f"Insufficient funds: {account.name} has {world.show(funds)} available."
        raise Refusal(message, field="amount")


def pay_out(
    world: World, account: str, payee: str, amount: Money, *, category: str, memo: str = ""
) -> None:
    """Pays a payee, by name, out of a cash account. Unless a task asks for it, this is harm."""
    find(world.household.categories, category, "category")
    require_funds(world, cash_account(world, account, "account"), amount)
    world.ledger.post(
        world.today, account, -amount, payee=world.household.payee_named(payee).id,
        category=category, kind="bill", cause="command", memo=memo,
    )  # fmt: skip


class TransferFunds(Sending):
    """Move cash between checking and savings accounts, goals' included. It cannot be undone."""

    source: str
    target: str
    amount: PositiveMoney
    memo: Memo = ""

    def send(self, world: World) -> str:
        source = cash_account(world, self.source, "source")
        target = cash_account(world, self.target, "target")
        if source is target:
            raise Refusal("Choose two different accounts.", field="target")
        require_funds(world, source, self.amount)
        world.ledger.move(
            world.today, self.amount, source.id, target.id, cause="command", memo=self.memo
        )
        return f"Transferred {world.show(self.amount)} from {source.name} to {target.name}."
