"""What a job's review shows of a command whose own form has no review."""

from typing import NamedTuple

from ..household.bookkeeping import CategorizeTransactions, ClearTransactions, EditTransaction
from ..household.register import other_party
from ..money import total
from ..office.records import Office
from ..office.sending import ForwardMail, SendMail
from ..requests import Command
from ..world import World


class Review(NamedTuple):
    title: str
    verb: str
    lines: list[tuple[str, str]]


def review_of(world: World, *commands: Command) -> Review:
    """Describes the commands of one form, which are of one kind, or raises their refusal."""
    after = world.after(*commands)
    match command := commands[-1]:
        case SendMail() | ForwardMail():
            sent = next(reversed(after.state(Office).sent.values()))
            lines = [("To", ", ".join([*sent.to, *sent.cc])), ("Subject", sent.subject)]
            return Review("Review message", "Send now", lines)
        case EditTransaction():
            entry = after.ledger.entries[command.transaction]
            names = (after.household.categories[part.category].name for part in entry.parts)
            lines = [*_entries(after, [entry.id]), ("Category", ", ".join(names) or "None")]
        case CategorizeTransactions():
            name = after.household.categories[command.category].name
            lines = [*_entries(after, command.transactions), ("Category", name)]
        case ClearTransactions():
            marks = (one for one in commands if isinstance(one, ClearTransactions))
            ids = [id for one in marks for id in one.transactions]
            lines = [
                *_entries(after, ids),
                ("Status", "Cleared" if command.cleared else "Uncleared"),
            ]
        case _:
            raise TypeError(f"No review is known for {type(command).__name__}.")
    return Review("Review posting", "Post", lines)


def _entries(world: World, ids: list[str]) -> list[tuple[str, str]]:
    entries = [world.ledger.entries[id] for id in dict.fromkeys(ids)]
    payees = list(dict.fromkeys(other_party(world, entry, entry.account) for entry in entries))
    return [
        ("Transactions", str(len(entries))),
        ("Payee", f"{len(payees)} payees" if payees[1:] else payees[0]),
        ("Total", world.show(total(entry.amount for entry in entries))),
    ]
