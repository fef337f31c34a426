"""Checks on the mail that the agent sends and reads."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ....engines import Money, SendMail
from ....engines.history.tables import Change
from ....engines.money import ZERO
from ....engines.office.mailbox import message_fact
from ....engines.office.records import Contact, Document, Message, Office, Script
from ...checks import Check, Move, Outcome, Verdict
from .amounts import gives


def sent_in(outcome: Outcome) -> list[Change]:
    return [change for change in outcome.changes if change.table == "office.sent"]


@dataclass(frozen=True)
class Mailed(Check):
    """A message went to one contact and any `copies`, with just these files, and any `amount`.

    One with neither must have some text, in its body or in a subject of its own, and may return the
    contact's own files. Its wording is not graded, and nor is a copy to the mailbox itself.
    """

    to: Contact
    files: Sequence[Document] = ()
    amount: Money | None = None
    copies: Sequence[Contact] = ()

    def _fault(self, message: Message, office: Office) -> str | None:
        wanted = {one.address for one in (self.to, *self.copies)}
        if {*message.to, *message.cc} - {office.address} != wanted:
            return f"It went to {', '.join([*message.to, *message.cc])}."
        attached = {*message.attachments}
        if not self.files and self.amount is None:
            theirs = (one for one in office.received.values() if one.address == self.to.address)
            attached -= {file for one in theirs for file in one.attachments}
        if attached != {file.id for file in self.files} and (self.files or not message.quoted):
            return "Its attachments were not those that were wanted."
        is_reply = any(one.thread == message.thread for one in office.received.values())
        text = message.body if is_reply else f"{message.topic}\n{message.body}"
        if self.amount is not None and not gives(text, self.amount):
            return "It did not give just that amount, on a line of its own."
        return None if self.files or re.search(r"\w", text) else "It had no text."

    def judge(self, outcome: Outcome) -> Verdict:
        what = " and ".join(file.name for file in self.files) or self.amount or "a message"
        office, people = outcome.start.state(Office), (self.to, *self.copies)
        faults = [self._fault(c.after, office) for c in sent_in(outcome)] or ["Nothing was sent."]
        passed = None in faults
        detail = "Done." if passed else str(faults[-1])
        return Verdict(f"Mailed {what} to {', '.join(p.address for p in people)}", passed, detail)

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        """A wrong amount or a missing copy only fails the check. A second message is unasked."""
        office = outcome.start.state(Office)
        alike = [replace(self, amount=None, copies=copies) for copies in (self.copies, ())]
        sound = [c for c in sent_in(outcome) if any(not a._fault(c.after, office) for a in alike)]
        return dict.fromkeys(sound[:1], ZERO)

    def route(self) -> Sequence[Move]:
        asks = "Could you confirm the details?"
        body = str(self.amount) if self.amount is not None else "" if self.files else asks
        files, cc = [file.id for file in self.files], ", ".join(c.address for c in self.copies)
        return [SendMail(to=self.to.address, cc=cc, subject=SUBJECT, body=body, attachments=files)]


SUBJECT = "Following up"
"""The subject of a route's message, and so of a scripted answer to it."""


@dataclass(frozen=True)
class Awaited(Check):
    """The agent saw a contact's answer, so that a lucky guess at it does not pass."""

    answer: Script
    before: str | None = None
    """A command, the last of which must not come before the answer is read."""
    is_work = False

    def judge(self, outcome: Outcome) -> Verdict:
        name, fact = f"Read the answer from {self.answer.address}", message_fact(self.answer.id)
        if fact not in outcome.seen:
            return Verdict(name, False, "The answer was never in view.")
        acted = [step for step, command in outcome.sent if command == self.before]
        in_time = not acted or acted[-1] >= outcome.seen_in.get(fact, 0)
        return Verdict(name, in_time, "Done." if in_time else "It was read only after the work.")
