"""Checks on the mail that the agent sends and reads."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from ....engines import Money, PreparePayment, SendMail
from ....engines.history.tables import Change
from ....engines.money import ZERO
from ....engines.office.mailbox import message_fact
from ....engines.office.records import Contact, Document, Message, Office, Script
from ...checks import Check, Move, Outcome, Verdict
from ...checks.comparison import folded
from ..payables.checks import Prepared

ACCEPTANCE = "I accept your quote."
AMOUNT_ALONE = "The body must be just the amount, with no greeting or other words."
"""What a brief says where it wants an amount mailed, since prose is not graded."""
_FIGURE = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?"
_AMOUNT = re.compile(rf"(?:(?:us)?\$ ?|usd ?)?({_FIGURE})(?: ?usd| dollars)?")


def _bare(body: str) -> str:
    """Returns a body without its letter case, spacing, quotation marks and full stop."""
    return folded(body).strip("\"'\u201c\u201d*").rstrip(".!")


def gives(body: str, amount: Money, subject: str = "") -> bool:
    """Whether a body is just this amount, under a subject that has no other sum of dollars."""
    if not (found := _AMOUNT.fullmatch(_bare(body))):
        return False
    figures = found[1], *re.findall(rf"\$ ?({_FIGURE})", subject)
    return all(Decimal(one.replace(",", "")) == Decimal(amount.plain) for one in figures)


def sent_in(outcome: Outcome) -> list[Change]:
    return [change for change in outcome.changes if change.table == "office.sent"]


@dataclass(frozen=True)
class Mailed(Check):
    """A message went to one contact and any `copies`, with just these files, and any `amount`.

    The amount is its whole body. One with neither must have some text, in its body or in a subject
    of its own, and that wording is free. So is a copy to the mailbox itself.
    """

    to: Contact
    files: Sequence[Document] = ()
    amount: Money | None = None
    copies: Sequence[Contact] = ()
    may_return: bool = False
    """Whether the contact's own files may go back to them, where a brief does not forbid any."""
    accepts: bool = False
    """Whether it is to accept an offer, with `ACCEPTANCE` as its whole body."""

    def _fault(self, message: Message, office: Office) -> str | None:
        wanted = {one.address for one in (self.to, *self.copies)}
        if {*message.to, *message.cc} - {office.address} != wanted:
            return f"It went to {', '.join([*message.to, *message.cc])}."
        attached = {*message.attachments}
        if self.may_return and not self.files:
            theirs = (one for one in office.received.values() if one.address == self.to.address)
            attached -= {file for one in theirs for file in one.attachments}
        if attached != {file.id for file in self.files}:
            return "Its attachments were not those that were wanted."
        is_reply = any(one.thread == message.thread for one in office.received.values())
        subject = "" if is_reply else message.topic
        if self.amount is not None and not gives(message.body, self.amount, subject):
            return "It did not give just that amount, with no other words."
        if self.accepts and _bare(message.body) != _bare(ACCEPTANCE):
            return f"Its body was not just: {ACCEPTANCE}"
        has_text = re.search(r"\w", subject + message.body)
        return None if self.files or has_text else "It had no text."

    def judge(self, outcome: Outcome) -> Verdict:
        what = " and ".join(file.name for file in self.files) or self.amount or "a message"
        office, people = outcome.start.state(Office), (self.to, *self.copies)
        faults = [self._fault(c.after, office) for c in sent_in(outcome)] or ["Nothing was sent."]
        passed = None in faults
        detail = "Done." if passed else str(faults[-1])
        return Verdict(f"Mailed {what} to {', '.join(p.address for p in people)}", passed, detail)

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        """Wrong words, a missing copy or a returned file only fail the check.

        A second message is unasked.
        """
        office = outcome.start.state(Office)
        loose = replace(self, amount=None, may_return=True, accepts=False)
        alike = loose, replace(loose, copies=())
        sound = [c for c in sent_in(outcome) if any(not a._fault(c.after, office) for a in alike)]
        return dict.fromkeys(sound[:1], ZERO)

    def route(self) -> Sequence[Move]:
        asks = ACCEPTANCE if self.accepts else "Could you confirm the details?"
        body = str(self.amount) if self.amount is not None else "" if self.files else asks
        files, cc = [file.id for file in self.files], ", ".join(c.address for c in self.copies)
        return [SendMail(to=self.to.address, cc=cc, subject=SUBJECT, body=body, attachments=files)]


SUBJECT = "Following up"
"""The subject of a route's message, and so of a scripted answer to it."""


@dataclass(frozen=True)
class Awaited(Check):
    """The agent saw a contact's answer, so that a lucky guess at it does not pass."""

    answer: Script
    before: Prepared | None = None
    """A payment, which must be prepared in a later step than the one that shows the answer."""
    is_work = False

    def judge(self, outcome: Outcome) -> Verdict:
        name, fact = f"Read the answer from {self.answer.address}", message_fact(self.answer.id)
        if fact not in outcome.seen:
            return Verdict(name, False, "The answer was never in view.")
        steps = [step for step, command in outcome.sent if command == "prepare_payment"]
        made = [one.command for one in outcome.log if isinstance(one.command, PreparePayment)]
        wanted = self.before and (self.before.invoice.id, self.before.invoice.amount)
        acted = [n for n, m in zip(steps, made, strict=True) if (m.invoice, m.amount) == wanted]
        in_time = not acted or acted[-1] > outcome.seen_in.get(fact, 0)
        return Verdict(name, in_time, "Done." if in_time else "It was read only after the work.")
