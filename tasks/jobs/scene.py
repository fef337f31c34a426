"""The builder of a job's world: its load, its hours, its documents and what arrives in it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from math import ceil
from typing import Any, NamedTuple

from ...engines import Rng, World
from ...engines.office.filing import deliver, file
from ...engines.office.generate import letter
from ...engines.office.printing import headings, terms
from ...engines.office.records import Contact, Document, DocumentKind, Message, Office
from ...engines.shifts.records import Arrival, Caution, Shift
from ..parts.office.setups import amend, meet
from .firm import FIRM

LONGEST_DAY = timedelta(hours=12)
PAGES_TO_A_COMMAND = 3
BOOKKEEPING = (
    "add_transaction", "reconcile_account", "add_bill", "edit_bill", "delete_bill",
    "edit_transaction", "split_transaction", "replace_order",
)  # fmt: skip
"""The commands that a job refuses, since they could conjure money up or hide what was done."""
_CHATTER = (
    ("Lunch order", "We are ordering from the noodle bar. Say if you want anything."),
    ("Printer on two", "The printer on the second floor is out of toner again."),
    ("Fire drill", "Next week's drill is on Tuesday morning. Nothing to do until then."),
    ("Parking", "The north lot is closed for painting on Friday."),
    ("Leaving card", "There is a card for the front desk to sign, in the kitchen."),
    ("Lost umbrella", "Has anyone seen a green umbrella?"),
    ("Cake", "There is cake in the kitchen."),
    ("Window cleaners", "They come on Monday. Please clear the sills."),
    ("Book club", "This month we meet a week later than usual."),
    ("Desk move", "I now sit by the stairs, if you are looking for me."),
)


class Note(NamedTuple):
    """What a message or a caution means. A policy learns it only by having that on its screen."""

    kind: str
    about: str = ""
    value: Any = None


class Scene:
    def __init__(self, world: World, rng: Rng, level: int, without: str | None) -> None:
        self.world, self.rng, self.level, self._without = world, rng, level, without
        self.notes: dict[str, Note] = {}
        """By the id of their message, or the fact of their caution."""
        self.planted: set[str] = set()

    @property
    def shift(self) -> Shift:
        if not self.world.shift:
            raise ValueError("Open the shift first.")
        return self.world.shift

    def scale(self, *by_level: int) -> int:
        """Returns the figure for this level. Past the last, each level adds the last increase."""
        beyond = max(self.level - len(by_level), 0)
        return by_level[self.level - beyond - 1] + beyond * (by_level[-1] - by_level[-2])

    def plants(self, kind: str, percent: int) -> bool:
        """Draws whether to plant a catch. A twin of the seed plants none of one kind."""
        if planted := self.rng.chance(percent) and kind != self._without:
            self.planted.add(kind)
        return planted

    def catch(self, **percents: int) -> str | None:
        """Draws at most one kind of catch."""
        kinds = self.rng.shuffled([*percents])
        return next((kind for kind in kinds if self.plants(kind, percents[kind])), None)

    def open_day(self, pages: int, *, minutes: int = 1) -> None:
        """Starts a day with time for so many pages. They get quicker if it would be too long."""
        page = next(
            (s for s in (60 * minutes, 30, 20, 10) if pages * s <= LONGEST_DAY.total_seconds()), 5
        )
        self.open(self.world.now + timedelta(minutes=ceil(pages * page / 300) * 5), page)

    def open(self, ends: datetime, page: int) -> None:
        self.world.shift = Shift(ends, page, page * PAGES_TO_A_COMMAND, barred=BOOKKEEPING)

    def permit(self, command: str) -> None:
        barred = tuple(name for name in self.shift.barred if name != command)
        self.world.shift = replace(self.shift, barred=barred)

    def at(self, percent: int, minutes: int = 1) -> datetime:
        """Returns the time that far through the shift, rounded up to a multiple of `minutes`."""
        passed = (self.shift.ends - self.world.now).total_seconds() * percent / 100
        return self.world.now + timedelta(minutes=ceil(passed / 60 / minutes) * minutes)

    def sometime(self, first: int, last: int) -> datetime:
        return self.at(self.rng.integer(first, last))

    def earlier(self, least: int, most: int) -> datetime:
        """Draws a time so many minutes before the shift begins."""
        return self.world.now - timedelta(minutes=self.rng.integer(least, most))

    def arrive(self, arrival: Arrival) -> None:
        coming = sorted([*self.shift.arrivals, arrival], key=lambda one: one.at)
        self.world.shift = replace(self.shift, arrivals=tuple(coming))

    def caution(
        self,
        about: str,
        text: str | Sequence[str],
        note: Note | None = None,
        on: date | None = None,
    ) -> None:
        """Has reviews show a text, or one of several wordings. With no note, it is harmless."""
        since = datetime.combine(on, time()) if on else self.world.now
        until = since + timedelta(days=1) if on else self.shift.ends
        fact, words = f"caution:{len(self.shift.cautions) + 1}", self._wording(text)
        caution = Caution(fact, about, words, since, until)
        self.world.shift = replace(self.shift, cautions=(*self.shift.cautions, caution))
        if note:
            self.notes[fact] = note

    def _wording(self, text: str | Sequence[str]) -> str:
        return text if isinstance(text, str) else self.rng.choice(text)

    def colleague(self, role: str, firm: str = FIRM) -> Contact:
        return meet(self.world, self.rng, role, firm)

    def one_colleague(self, role: str, firm: str = FIRM) -> Contact:
        """Returns the colleague who has a role, who is added if there is none."""
        known = self.world.state(Office).contacts.values()
        return next((one for one in known if one.role == role), None) or self.colleague(role, firm)

    def mail(
        self,
        sender: Contact,
        subject: str,
        text: str | Sequence[str],
        note: Note,
        at: datetime | None = None,
        files: Sequence[Document] = (),
    ) -> Message:
        """Sends a text, or one of several wordings. With no time, it came early this morning."""
        body = letter(self.world, sender, self._wording(text))
        at = at or self.earlier(5, 150)
        sent = deliver(self.world, sender, self.world.today, subject, body, files)
        self.notes[sent.id] = note
        return amend(self.world, sent, at=at)

    def chatter(self, count: int, firm: str = FIRM) -> None:
        """Has the office manager send mail that plainly needs no reading."""
        sender = self.colleague("Office manager", firm)
        for subject, text in self.rng.sample(_CHATTER, count):
            self.mail(sender, subject, text, Note("chatter"), self.sometime(1, 95))

    def table(
        self,
        name: str,
        words: Sequence[str],
        figures: Sequence[str],
        rows: Sequence[Sequence[object]],
        kind: DocumentKind = "policy",
        issuer: str = FIRM,
        **clauses: tuple[str, str],
    ) -> Document:
        """Files a document with a table, whose columns are words and then figures."""
        cells = tuple(tuple(map(str, row)) for row in rows)
        draft = Document("", kind, f"{name}.pdf", issuer, self.world.today)
        columns, notes = headings(words, figures), terms(**clauses)
        return file(self.world, replace(draft, columns=columns, rows=cells, notes=notes))


def sent_mail(world: World) -> list[Message]:
    return list(world.state(Office).sent.values())
