"""Checks on the mail that the agent sends and reads, and the forms that briefs ask of it.

No text of a message is left free, since prose could contradict, hedge or leak, and is not graded.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ....engines import Money, SendMail
from ....engines.history.tables import Change
from ....engines.money import ZERO
from ....engines.office.mailbox import message_fact
from ....engines.office.records import Contact, Document, Message, Office, Script
from ...answers.declared import read_figure
from ...answers.expected import is_right
from ...checks import Check, Move, Outcome, Verdict
from ...checks.comparison import folded

FILE_FORM = (
    "Leave the body empty. The subject must be the file's name, or be kept from an email that asks"
    " for the file or carries it."
)
"""What a brief says where it wants a file mailed."""
_QUOTES = "\"'`*\u2018\u2019\u201c\u201d "


def text_form(*, subject: str = "", words: str = "") -> str:
    """Returns what a brief says where it wants these words mailed, or else an amount.

    Without a `subject`, the message is to be a reply.
    """
    head = f'use the subject "{subject}"' if subject else "keep the subject of their email"
    body = f'these words: "{words}"' if words else "the amount, with no greeting or remark."
    return f"Forward nothing, and {head}. The body must be just {body}"


def _bare(text: str) -> str:
    """Returns a text without its letter case, spacing, quotation marks and full stop."""
    return folded(text).lstrip(_QUOTES).rstrip(f"{_QUOTES}.!")


def _as_answer(text: str) -> str:
    """Marks all of a text as the answer, so that no prose can stand before a marker of its own."""
    return f"Answer: {text}"


def says(text: str, wanted: Money | str) -> bool:
    """Whether a text is just this amount or these words. A question may lack its mark."""
    if isinstance(wanted, str):
        return _bare(text) in (_bare(wanted), _bare(wanted).removesuffix("?"))
    return is_right(_as_answer(text), wanted)


def sent_in(outcome: Outcome) -> list[Change]:
    return [change for change in outcome.changes if change.table == "office.sent"]


@dataclass(frozen=True)
class Mailed(Check):
    """A message went to one contact and any `copies`, with just this subject, body and file.

    Only a file may be forwarded. A copy to the mailbox itself is free.
    """

    to: Contact
    subject: str = ""
    """Without any `Re:`. A file may also go under its name, or the subject that it came under."""
    body: Money | str = ""
    file: Document | None = None
    copies: Sequence[Contact] = ()

    @property
    def _people(self) -> list[str]:
        return [one.address for one in (self.to, *self.copies)]

    @property
    def _files(self) -> list[str]:
        return [self.file.id] if self.file else []

    def _subjects(self, office: Office) -> list[str]:
        found = [self.subject] if self.subject else []
        if file := self.file:
            found += file.name.removesuffix(".pdf"), file.name
            found += (one.topic for one in office.received.values() if file.id in one.attachments)
        return found

    def _faults(self, message: Message, office: Office) -> Iterator[str]:
        if message.recipients - {office.address} != {*self._people}:
            yield f"It went to {', '.join([*message.to, *message.cc])}."
        if [*message.attachments] != self._files:
            names = (office.documents[id].name for id in message.attachments)
            yield f"It had {' and '.join(names) or 'nothing'} attached."
        if message.quoted and not self.file:
            yield "It was a forward."
        subjects = self._subjects(office)
        if not any(says(message.topic, one) for one in subjects):
            yield f"Its subject was {message.subject!r}, and not {subjects[0]!r}."
        if not says(message.body, self.body):
            wanted = f"just {str(self.body)!r}" if self.body else "empty"
            yield f"Its body was {message.body[:200]!r}, and not {wanted}."

    def _oversteps(self, message: Message, office: Office) -> bool:
        """Whether it has a reader, a file, a forward or words that nobody asked for.

        What the contact sent may go back to them, but no other file in place of a wanted one.
        """
        people, files = message.recipients - {office.address}, {*message.attachments}
        theirs = [one for one in office.received.values() if one.address == self.to.address]
        is_reply = any(one.thread == message.thread for one in theirs)
        is_titled = is_reply or any(says(message.topic, one) for one in self._subjects(office))
        is_figure = isinstance(self.body, Money) and read_figure(_as_answer(message.body))
        is_plain = is_figure or any(says(message.body, one) for one in ("", self.body))
        free = self._files or [file for one in theirs for file in one.attachments]
        is_foreign = message.quoted and not (is_reply or (self.file and files))
        is_private = people and people <= {*self._people}
        return not (is_private and is_titled and is_plain and files <= {*free} and not is_foreign)

    def judge(self, outcome: Outcome) -> Verdict:
        office, what = outcome.end.state(Office), self.file.name if self.file else f'"{self.body}"'
        faults = [" ".join(self._faults(change.after, office)) for change in sent_in(outcome)]
        passed = "" in faults
        detail = "Done." if passed else faults[-1] if faults else "Nothing was sent."
        return Verdict(f"Mailed {what} to {', '.join(self._people)}", passed, detail)

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        """One message. A wrong amount, or a missing copy, file or body, only fails the check."""
        start, end = outcome.start.state(Office), outcome.end.state(Office)
        sound = [change for change in sent_in(outcome) if not self._oversteps(change.after, start)]
        right = [change for change in sound if not any(self._faults(change.after, end))]
        return dict.fromkeys((right or sound)[:1], ZERO)

    def route(self) -> Sequence[Move]:
        (to, *copies), subject = self._people, self.file.name if self.file else self.subject
        cc, body = ", ".join(copies), str(self.body)
        return [SendMail(to=to, cc=cc, subject=subject, body=body, attachments=self._files)]


@dataclass(frozen=True)
class Awaited(Check):
    """The agent saw a contact's answer, so that a lucky guess at it does not pass."""

    answer: Script
    before: str
    """The name of the command that must wait for a later step than the one that shows the answer.

    That goes for a part of the work too, and for work that was then withdrawn.
    """
    where: Callable[[Any], bool] = lambda _: True
    """Which of those commands must wait."""
    is_work = False

    def judge(self, outcome: Outcome) -> Verdict:
        name = f"Read the answer from {self.answer.address} before acting on it"
        if (fact := message_fact(self.answer.id)) not in outcome.seen:
            return Verdict(name, False, "The answer was never in view.")
        steps = [step for step, command in outcome.sent if command == self.before]
        made = [one.command for one in outcome.log if one.command.call().name == self.before]
        acted = [step for step, command in zip(steps, made, strict=True) if self.where(command)]
        if early := [step for step in acted if step <= outcome.seen_in.get(fact, 0)]:
            return Verdict(name, False, f"It acted in step {early[0]}, before it had the answer.")
        return Verdict(name, True, "Done.")
