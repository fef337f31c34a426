"""The commands that send mail, and the scripted answers that it brings."""

import re
from dataclasses import replace
from datetime import timedelta
from email.utils import getaddresses
from typing import Annotated

from pydantic import Field, StringConstraints

from ..dates import written
from ..refusals import Refusal, find
from ..requests import Command
from ..world import World
from .records import Message, Office

MOST_ATTACHMENTS, MOST_RECIPIENTS, LONGEST_BODY, LONGEST_SUBJECT = 3, 20, 10_000, 200
_ADDRESS = re.compile(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
Recipients = Annotated[
    str, Field(max_length=1000, description="Addresses or contacts' names, separated by commas.")
]
Body = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_BODY)]


def _addresses(office: Office, text: str, field: str) -> tuple[str, ...]:
    named = {contact.name.casefold(): contact.address for contact in office.contacts.values()}
    found: list[str] = []
    for part in filter(None, map(str.strip, re.split("[,;]", text))):
        address = named.get(part.casefold()) or " ".join(a for _, a in getaddresses([part])).lower()
        if not _ADDRESS.fullmatch(address):
            raise Refusal(f"{part!r} is neither an address nor a contact's name.", field=field)
        found.append(address)
    if len(found) > MOST_RECIPIENTS:
        raise Refusal(f"Give at most {MOST_RECIPIENTS} addresses.", field=field)
    return tuple(dict.fromkeys(found))


class _Mailing(Command):
    to: Recipients
    cc: Recipients = ""
    body: Body = ""

    def _send(self, world: World, subject: str, files: tuple[str, ...], quoted: str = "") -> str:
        office = world.state(Office)
        to, cc = _addresses(office, self.to, "to"), _addresses(office, self.cc, "cc")
        if not to:
            raise Refusal("This is required.", field="to")
        sent = Message(
            f"s{len(office.sent) + 1}", world.now, world.household.name, office.address, to,
            " ".join(subject.split()), self.body.replace("\r\n", "\n"), files, cc, quoted,
        )  # fmt: skip
        office.sent[sent.id] = sent
        for address in dict.fromkeys([*to, *cc]):
            _answer(office, sent, address)
        return f"Sent to {', '.join([*to, *cc])}."


def _answer(office: Office, sent: Message, address: str) -> None:
    waiting = (one for one in office.scripts.values() if one.id not in office.received)
    if script := next((one for one in waiting if one.address == address), None):
        office.received[script.id] = replace(
            sent, id=script.id, at=sent.at + timedelta(minutes=script.minutes),
            name=office.contacts[address].name, address=address, to=(office.address,), cc=(),
            subject=f"Re: {sent.topic}", body=script.body, attachments=(), quoted="",
        )  # fmt: skip


class SendMail(_Mailing):
    """Send a message, which cannot be recalled. To reply, give it the thread's subject.

    An answer comes only as time passes.
    """

    subject: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_SUBJECT)
    ]
    attachments: list[str] = Field(
        default=[], max_length=MOST_ATTACHMENTS, description="The ids of documents."
    )

    def apply(self, world: World) -> str:
        for id in self.attachments:
            find(world.state(Office).on_file(world.now), id, "attachments")
        return self._send(world, self.subject, tuple(dict.fromkeys(self.attachments)))


class ForwardMail(_Mailing):
    """Forward a message with its text and all its attachments. It cannot be recalled."""

    message: str

    def apply(self, world: World) -> str:
        old = find(world.state(Office).messages(world.now), self.message, "message")
        head = f"From: {old.name} <{old.address}>\nSent: {written(old.at.date())}"
        quoted = "\n\n".join(filter(None, [head, old.body, old.quoted]))[:LONGEST_BODY]
        return self._send(world, f"Fw: {old.topic}", old.attachments, quoted)
