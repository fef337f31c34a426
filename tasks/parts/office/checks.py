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

    One with neither must have some text, in its body or in a subject of its own. Its wording is not
    graded, and nor is a copy to the mailbox itself.
    """

    to: Contact
    files: Sequence[Document] = ()
    amount: Money | None = None
    copies: Sequence[Contact] = ()

    def _fault(self, message: Message, office: Office) -> str | None:
        wanted = {one.address for one in (self.to, *self.copies)}
        if {*message.to, *message.cc} - {office.address} != wanted:
            return f"It went to {', '.join([*message.to, *message.cc])}."
        if {*message.attachments} != {file.id for file in self.files} and (
            self.files or not message.quoted
        ):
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
    is_work = False

    def judge(self, outcome: Outcome) -> Verdict:
        seen = message_fact(self.answer.id) in outcome.seen
        detail = "Done." if seen else "The answer was never in view."
        return Verdict(f"Read the answer from {self.answer.address}", seen, detail)
