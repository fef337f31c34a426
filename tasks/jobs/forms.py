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


def _clicks(*keys: str) -> list[Gesture]:
    return [Gesture(key) for key in keys]


def _reviewed(form: str) -> list[Gesture]:
    return _clicks(f"{form}.submit", f"{form}.confirm")


def form_of(command: Command, world: World, here: Place) -> Form:
    """Returns how a command is sent, by one who is now at `here`."""
    accounts = world.ledger.accounts
    match command:
        case engines.ApprovePayment():
            clicks = _clicks(f"queue.{command.request}.approve", "approve.submit")
            return Form(place("budget", "approvals"), clicks)
        case engines.TransferFunds():
            fields = [
                Gesture("transfer.source", choice=accounts[command.source].name),
                Gesture("transfer.target", choice=accounts[command.target].name),
                Gesture("transfer.amount", command.amount.plain),
            ]
            gestures = [Gesture("transfers.add"), *fields, *_reviewed("transfer")]
            return Form(place("budget", "transfers"), gestures)
        case engines.MakePayment():
            opener, amount = f"debts.{command.debt}.pay", command.amount.plain
            gestures = [Gesture(opener), Gesture("payment.amount", amount), *_reviewed("payment")]
            return Form(place("budget", "debts"), gestures)
        case engines.CloseMonth():
            return Form(place("budget", "close"), _clicks("close.month", "closing.submit"))
        case engines.CategorizeTransactions():  # From the page of the register that lists them.
            name = world.household.categories[command.category].name
            picks = _clicks(*(f"register.{id}.pick" for id in command.transactions))
            choice = Gesture("bulk.category", choice=name)
            return Form(here, [*picks, choice, Gesture("bulk.categorize")])
        case engines.ClearTransactions():
            picks = (f"register.{id}.pick" for id in command.transactions)
            return Form(here, _clicks(*picks, "bulk.clear"))
        case engines.PlaceOrder(lots=[lot]):
            quantity = Gesture("ticket.quantity", str(command.quantity))
            gestures = [Gesture(f"lots.{lot}.sell"), quantity, *_reviewed("ticket")]
            return Form(place("brokerage", "lots"), gestures)
        case engines.PlaceOrder():
            fields = [
                Gesture("ticket.symbol", f"{command.symbol}\t"),
                Gesture("ticket.side", choice=command.side.title()),
                Gesture("ticket.quantity", str(command.quantity)),
            ]
            gestures = [Gesture("session.trade"), *fields, *_reviewed("ticket")]
            return Form(_within("brokerage", here), gestures)
        case engines.NextTradingDay():
            return Form(_within("brokerage", here), _clicks("session.advance", "advance.submit"))
        case engines.ForwardMail():
            thread, key = position_in_thread(world, command.message)
            gestures = [Gesture(f"{key}.forward"), Gesture("compose.to", f"{command.to}\t")]
            return Form(thread_place(thread), [*gestures, Gesture("compose.submit")])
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
    return Form(inbox, [Gesture("mail.new"), *fields, Gesture("compose.submit")])
