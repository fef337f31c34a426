"""Queries of the mailbox and the contacts, and the marks of what has been read."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import Field

from ..refusals import find
from ..requests import Command, Query, row_of
from ..world import World
from .records import Message, Office
from .viewer import DocumentRow, document_row


@dataclass(frozen=True)
class ThreadRow:
    fact: str
    id: str
    name: str
    """Who it is from, or in the sent folder to."""
    subject: str
    at: datetime
    messages: int
    unread: bool
    has_attachments: bool


@dataclass(frozen=True)
class MessageRow:
    fact: str
    id: str
    at: datetime
    name: str
    address: str
    in_contacts: bool
    to: tuple[str, ...]
    cc: tuple[str, ...]
    subject: str
    body: str
    quoted: str
    attachments: list[DocumentRow]


@dataclass(frozen=True)
class ContactRow:
    fact: str
    name: str
    role: str
    address: str


def message_fact(id: str) -> str:
    return f"message:{id}"


def _threads(world: World) -> dict[str, list[Message]]:
    """Returns each thread's messages, newest first."""
    threads: dict[str, list[Message]] = {}
    for message in reversed(world.state(Office).messages(world.now).values()):
        threads.setdefault(message.thread, []).append(message)
    return threads


def _searched(office: Office, message: Message) -> str:
    files = (office.documents[id].name for id in message.attachments)
    people = message.name, message.address, *message.to, *message.cc
    return " ".join([*people, message.subject, message.body, message.quoted, *files]).casefold()


class ListMail(Query[list[ThreadRow]]):
    """The threads in a folder, latest first. Messages with the same subject make a thread."""

    folder: Literal["inbox", "sent"] = "inbox"
    search: str = Field(
        default="",
        max_length=200,
        description="Words that must all appear in its people, subject, text or files' names.",
    )
    unread: bool = Field(default=False, description="List only those with an unread message.")

    def read(self, world: World) -> list[ThreadRow]:
        office, words, rows = world.state(Office), self.search.casefold().split(), list[ThreadRow]()
        folder = office.sent if self.folder == "sent" else office.received
        unread, places = {*office.unread(world.now)}, {id: n for n, id in enumerate(folder)}
        order: dict[str, tuple[datetime, int]] = {}  # A reply must not move a thread in the inbox.
        for id, messages in _threads(world).items():
            last = next((one for one in messages if one.id in folder), None)
            is_new = any(one.id in unread for one in messages)
            text = " ".join(_searched(office, one) for one in messages) if words else ""
            if last and (is_new or not self.unread) and all(word in text for word in words):
                to = (office.contacts[a].name if a in office.contacts else a for a in last.to)
                name = ", ".join(to) if self.folder == "sent" else last.name
                about = messages[-1].topic, last.at, len(messages), is_new
                has_files = any(one.attachments for one in messages)
                rows.append(ThreadRow(f"thread:{id}", id, name, *about, has_files))
                order[id] = last.at, places[last.id]
        return sorted(rows, key=lambda row: order[row.id], reverse=True)


class ReadMail(Query[list[MessageRow]]):
    """The messages of a thread in full, newest first."""

    thread: str

    def read(self, world: World) -> list[MessageRow]:
        office = world.state(Office)
        return [
            row_of(
                MessageRow,
                message,
                fact=message_fact(message.id),
                in_contacts=message.address in (office.address, *office.contacts),
                attachments=[document_row(office.documents[id]) for id in message.attachments],
            )
            for message in find(_threads(world), self.thread, "thread")
        ]


class ListContacts(Query[list[ContactRow]]):
    """The address book, by name."""

    def read(self, world: World) -> list[ContactRow]:
        contacts = sorted(world.state(Office).contacts.values(), key=lambda one: one.name)
        return [row_of(ContactRow, one, fact=f"contact:{one.address}") for one in contacts]


class MarkMail(Command):
    """Mark a thread as read, or as unread."""

    thread: str
    unread: bool = False

    def apply(self, world: World) -> str:
        office = world.state(Office)
        for message in find(_threads(world), self.thread, "thread"):
            if self.unread:
                office.read.pop(message.id, None)
            elif message.id in office.received:
                office.read[message.id] = True
        return f"Marked it as {'unread' if self.unread else 'read'}."
