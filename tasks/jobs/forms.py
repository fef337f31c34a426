"""The page from which each command is sent, and the gestures that send it."""

from typing import NamedTuple

from ... import engines
from ...engines import World
from ...engines.office.records import Office
from ...engines.requests import Command
from .pages import Gesture, Place, place, position_in_thread, thread_place


class Form(NamedTuple):
    place: Place
    gestures: list[Gesture]
    """Those that lead to the command's review."""
    confirm: str
    """The key of the review's button that sends it."""

    @property
    def backing_out(self) -> list[Gesture]:
        """The gestures that leave the review, and the page as it was."""
        picks = (one for one in self.gestures if one.key.endswith(".pick"))
        return [Gesture(f"{self.confirm.partition('.')[0]}.cancel"), *picks]


def _clicks(*keys: str) -> list[Gesture]:
    return [Gesture(key) for key in keys]


def _reviewed(where: Place, form: str, *gestures: Gesture) -> Form:
    return Form(where, [*gestures, Gesture(f"{form}.submit")], f"{form}.confirm")


def form_of(command: Command, world: World, here: Place) -> Form:
    """Returns how a command is sent, by one who is now at `here`."""
    accounts = world.ledger.accounts
    match command:
        case engines.ApprovePayment():
            clicks = _clicks(f"queue.{command.request}.approve")
            return Form(place("budget", "approvals"), clicks, "approve.submit")
        case engines.TransferFunds():
            fields = [
                Gesture("transfer.source", choice=accounts[command.source].name),
                Gesture("transfer.target", choice=accounts[command.target].name),
                Gesture("transfer.amount", command.amount.plain),
            ]
            opener = Gesture("transfers.add")
            return _reviewed(place("budget", "transfers"), "transfer", opener, *fields)
        case engines.MakePayment():
            opener = Gesture(f"debts.{command.debt}.pay")
            amount = Gesture("payment.amount", command.amount.plain)
            return _reviewed(place("budget", "debts"), "payment", opener, amount)
        case engines.CloseMonth():
            return Form(place("budget", "close"), _clicks("close.month"), "closing.submit")
        case engines.CategorizeTransactions():  # From the page of the register that lists them.
            name = world.household.categories[command.category].name
            picks = _clicks(*(f"register.{id}.pick" for id in command.transactions))
            choice = Gesture("bulk.category", choice=name)
            return Form(here, [*picks, choice, Gesture("bulk.categorize")], "review.confirm")
        case engines.ClearTransactions():
            picks = (f"register.{id}.pick" for id in command.transactions)
            return Form(here, _clicks(*picks, "bulk.clear"), "review.confirm")
        case engines.PlaceOrder():
            fields = [
                Gesture("ticket.symbol", f"{command.symbol}\t"),
                Gesture("ticket.side", choice=command.side.title()),
                Gesture("ticket.quantity", str(command.quantity)),
            ]
            return _reviewed(
                _within("brokerage", here), "ticket", Gesture("session.trade"), *fields
            )
        case engines.NextTradingDay():
            return Form(_within("brokerage", here), _clicks("session.advance"), "advance.submit")
        case engines.ForwardMail():
            thread, key = position_in_thread(world, command.message)
            gestures = [Gesture(f"{key}.forward"), Gesture("compose.to", f"{command.to}\t")]
            return Form(
                thread_place(thread), [*gestures, Gesture("compose.submit")], "review.confirm"
            )
        case engines.SendMail():
            return _compose(command, world, here)
        case _:
            raise TypeError(f"No form is known for {type(command).__name__}.")


def _within(app: str, here: Place) -> Place:
    return here if here[0] == place(app)[0] else place(app)


def _compose(command: engines.SendMail, world: World, here: Place) -> Form:
    documents = world.state(Office).documents
    fields = [
        Gesture("compose.to", f"{command.to}\t"),
        Gesture("compose.subject", command.subject),
        *[Gesture("compose.body", command.body)] * bool(command.body),
        *(
            Gesture(f"compose.attachment{slot}", choice=documents[id].name)
            for slot, id in enumerate(command.attachments, 1)
        ),
    ]
    inbox = here if here[:2] == place("office") else place("office")
    return Form(inbox, [Gesture("mail.new"), *fields, Gesture("compose.submit")], "review.confirm")
