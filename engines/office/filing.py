"""Puts contacts, messages and documents into an office, for its generator and for set-ups."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from ..rng import Rng, unused
from ..world import World
from .records import Contact, Document, Message, Office, Script


def domain_of(firm: str) -> str:
    return f"{re.sub('[^a-z]', '', firm.lower())}.example"


def _drawn_id(world: World, prefix: str, taken: Container[str]) -> str:
    """Draws an id, so that none tells which record was added last."""
    rng = Rng(world.seed, "office", prefix)
    return unused(lambda: f"{prefix}{rng.integer(10_000, 99_999)}", taken)


def add_contact(world: World, name: str, role: str, firm: str, mailbox: str = "") -> Contact:
    address = f"{mailbox or name.lower().replace(' ', '.')}@{domain_of(firm)}"
    return world.state(Office).contacts.setdefault(address, Contact(address, name, role))


def file(world: World, draft: Document) -> Document:
    documents = world.state(Office).documents
    id = _drawn_id(world, "f", documents)
    documents[id] = replace(draft, id=id)
    return documents[id]


def _message_id(world: World) -> str:
    office = world.state(Office)
    return _drawn_id(world, "m", {*office.received, *office.scripts})


def deliver(
    world: World,
    sender: Contact,
    on: date,
    subject: str,
    body: str,
    attachments: Sequence[Document] = (),
) -> Message:
    """Delivers a message at some time of a day; one of today has arrived already."""
    office, id = world.state(Office), _message_id(world)
    rng = Rng(world.seed, "mail", id)
    at = datetime.combine(on, time(6)) + timedelta(minutes=rng.integer(0, 720))
    if on == world.today:
        at = datetime.combine(on, time()) + (world.now - datetime.combine(on, time())) * 3 // 4
    files = tuple(document.id for document in attachments)
    message = Message(id, at, sender.name, sender.address, (office.address,), subject, body, files)
    office.received[id] = message
    if (world.today - on).days > 12 or (on < world.today and rng.chance(40)):
        office.read[id] = True
    return message


def script(world: World, contact: Contact, minutes: int, body: str) -> Script:
    """Has a contact answer the next message that is sent to them, after a delay."""
    made = Script(_message_id(world), contact.address, minutes, body)
    world.state(Office).scripts[made.id] = made
    return made
