"""The checks that are run on a command in a shift, before it is sent."""

from ..brokerage.orders import PlaceOrder
from ..household.bookkeeping import CategorizeTransactions, ClearTransactions, EditTransaction
from ..household.debts import MakePayment
from ..household.transfers import TransferFunds
from ..office.records import Office
from ..office.sending import ForwardMail, SendMail
from ..payables.approvals import ApprovePayment
from ..requests import Command
from ..world import World
from .records import Caution

Checked = (
    ApprovePayment | TransferFunds | MakePayment | PlaceOrder | SendMail | ForwardMail
    | CategorizeTransactions | EditTransaction | ClearTransactions
)  # fmt: skip


def is_checked(world: World, command: Command) -> bool:
    return bool(world.shift) and isinstance(command, Checked)


def standing_cautions(world: World) -> list[Caution]:
    return [one for one in world.shift.cautions if one.stands(world.now)] if world.shift else []


def cautions_on(world: World, command: Command) -> list[Caution]:
    """Returns what the checks now find. If the command would be refused, they may raise that."""
    if not (isinstance(command, Checked) and (standing := standing_cautions(world))):
        return []
    subjects = _subjects(world.after(command), command)
    return [caution for caution in standing if caution.about in subjects]


def _subjects(after: World, command: Checked) -> set[str]:
    """Returns what a command touches, as `Caution.about` names it."""
    match command:
        case ApprovePayment():
            return {f"request:{command.request}"}
        case TransferFunds():
            return {f"source:{command.source}"}
        case MakePayment():
            return {f"debt:{command.debt}"}
        case PlaceOrder():
            return {f"stock:{next(reversed(after.brokerage.orders.values())).symbol}"}
        case SendMail() | ForwardMail():
            sent = next(reversed(after.state(Office).sent.values()))
            return {f"address:{address}" for address in sent.recipients}
        case CategorizeTransactions() | EditTransaction():
            return {f"category:{command.category}"}
        case ClearTransactions():
            cleared = command.transactions if command.cleared else ()
            return {f"payee:{after.ledger.entries[id].payee}" for id in cleared}
