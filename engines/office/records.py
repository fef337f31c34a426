"""The office's records: contacts, messages, scripted answers and documents."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

from ..tables import Tables
from ..world import digest_of
from .sheets.records import Workbook

DocumentKind = Literal[
    "statement", "invoice", "credit note", "quote", "purchase order", "delivery note", "receipt",
    "pay slip", "trade confirmation", "policy", "reminder", "time sheet", "agreement",
    "utility bill",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Contact:
    address: str
    name: str
    role: str


@dataclass(frozen=True, slots=True)
class Message:
    id: str
    at: datetime
    """When it arrives. Until then nothing shows it."""
    name: str
    address: str
    to: tuple[str, ...]
    subject: str
    body: str
    attachments: tuple[str, ...] = ()
    cc: tuple[str, ...] = ()
    quoted: str = ""
    """The text of the message that it forwards."""

    @property
    def recipients(self) -> set[str]:
        return {*self.to, *self.cc}

    @property
    def topic(self) -> str:
        """Its subject without the prefixes of replies and forwards."""
        return re.sub(r"(?i)^(?:(?:re|fwd?): *)+", "", self.subject)

    @property
    def thread(self) -> str:
        return f"c{digest_of(self.topic.casefold().encode())[:10]}"


@dataclass(frozen=True, slots=True)
class Script:
    """What a contact will answer to the next message. The answer takes its id."""

    id: str
    address: str
    minutes: int
    body: str


@dataclass(frozen=True, slots=True)
class Term:
    """A labelled value in a document's head or foot."""

    key: str
    label: str
    value: str


@dataclass(frozen=True, slots=True)
class Heading:
    key: str
    label: str
    numeric: bool = False


@dataclass(frozen=True, slots=True)
class Document:
    """A document as it was printed. No later change to the ledger changes it."""

    id: str
    kind: DocumentKind
    name: str
    issuer: str
    date: date
    head: tuple[Term, ...] = ()
    columns: tuple[Heading, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    totals: tuple[Term, ...] = ()
    notes: tuple[Term, ...] = ()
    scanned: bool = False
    """Whether it is only a picture, so that no page or tool gives its text."""


@dataclass
class Office(Tables):
    address: str = ""
    """The mailbox's own."""
    contacts: dict[str, Contact] = field(default_factory=dict[str, Contact])
    received: dict[str, Message] = field(default_factory=dict[str, Message])
    sent: dict[str, Message] = field(default_factory=dict[str, Message])
    read: dict[str, bool] = field(default_factory=dict[str, bool])
    """The ids of the received messages that are marked as read."""
    scripts: dict[str, Script] = field(default_factory=dict[str, Script])
    documents: dict[str, Document] = field(default_factory=dict[str, Document])
    workbooks: dict[str, Workbook] = field(default_factory=dict[str, Workbook])

    def arrived(self, now: datetime) -> dict[str, Message]:
        return {id: message for id, message in self.received.items() if message.at <= now}

    def messages(self, now: datetime) -> dict[str, Message]:
        """Returns all that has arrived or been sent, oldest first."""
        both = sorted([*self.arrived(now).values(), *self.sent.values()], key=lambda one: one.at)
        return {message.id: message for message in both}

    def on_file(self, now: datetime) -> dict[str, Document]:
        """Returns the documents, but for those that come with mail which has yet to arrive."""
        coming = {id for one in self.received.values() if one.at > now for id in one.attachments}
        return {id: document for id, document in self.documents.items() if id not in coming}

    def unread(self, now: datetime) -> list[str]:
        return [id for id in self.arrived(now) if id not in self.read]

    def contact(self, role: str) -> Contact:
        return next(contact for contact in self.contacts.values() if contact.role == role)
