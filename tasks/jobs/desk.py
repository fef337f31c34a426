"""The desk at which a job's policy works. It shows only what is looked at, and charges for it."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from typing import Any, Literal, NamedTuple, TypeVar

from ... import engines
from ...engines import Query, Refusal, World
from ...engines.history.timeline import Timeline
from ...engines.household.clock import ClockCommand
from ...engines.household.register import Register
from ...engines.office.mailbox import MessageRow, ThreadRow
from ...engines.office.records import Office
from ...engines.office.viewer import DocumentRow
from ...engines.requests import Command, Request
from ...engines.shifts.cautions import cautions_on
from ...engines.shifts.records import Caution
from ..checks import Outcome
from .forms import Form, form_of
from .pages import Place, Sight, links_between, place, sight_of
from .scene import PAGES_TO_A_COMMAND, Note

T = TypeVar("T")
Rule = Literal["plan", "first come first served", "largest first", "everything"]
"""How a policy picks its next piece of work. All but `plan` are rules of thumb."""
PACE = 1.05
"""How long everything takes at a desk, as a multiple of what it takes an agent on screen."""
PLENTY = 10_000
"""The pages that there is time for when the clock is relaxed."""


class TimeIsUp(Exception):
    """The end of the shift, which stops a policy wherever it is."""


class Letter(NamedTuple):
    note: Note
    message: MessageRow


@dataclass(frozen=True)
class Turn:
    """One look or command of a policy, with all that is needed to repeat it sooner."""

    request: Request
    why: str
    not_before: datetime
    """When the last thing arrived that it depends on."""
    links: Place
    sight: Sight | None = None
    form: Form | None = None
    cautions: Sequence[Caution] = ()
    """Those that the command's review shows the policy for the first time."""
    backs_out: bool = False


class Desk:
    """A policy's only access to its world. It pays for the pages that the screen would need."""

    def __init__(
        self,
        start: World,
        notes: Mapping[str, Note],
        rule: Rule,
        ignores: str | None,
        surveys: bool,
    ) -> None:
        if not start.shift:
            raise ValueError("A job's world needs a shift.")
        self.rule: Rule = rule
        self.ends = start.shift.ends
        self.turns: list[Turn] = []
        self.met: set[str] = set()
        """The kinds of catch that the policy has come upon."""
        self.terms: dict[str, str] = {}
        """The clauses of the document that was read last."""
        self._timeline, self._notes, self._ignores = Timeline(start), notes, ignores
        self._page = timedelta(seconds=round(start.shift.page * PACE))
        self._arrivals = [arrival.at for arrival in start.shift.arrivals]
        self._here, self._not_before = place("office"), start.now
        self._counted, self._listed, self._opened = 0, dict[str, datetime](), set[str]()
        self._files: list[DocumentRow] = []
        self._surveys = surveys
        self._cautions, self._heeded = set[Caution](), list[Caution]()

    @property
    def now(self) -> datetime:
        return self._world.now

    def after(self, pages: float) -> datetime:
        """Returns the time at which so many pages would have been opened."""
        return self.now + self._page * pages

    def pages_left(self) -> int:
        """Returns how many more pages there is time for, or plenty if they take none."""
        return (self.ends - self.now) // self._page if self._page else PLENTY

    def today_at(self, text: str) -> datetime:
        return datetime.combine(self.now.date(), time.fromisoformat(text))

    def time_in(self, clause: str) -> datetime:
        """Returns the time that a clause of the last document gives, or else the present."""
        found = re.search(r"\d\d:\d\d", self.terms[clause])
        return self.today_at(found[0]) if found else self.now

    def heeds(self, kind: str) -> bool:
        """Notes that a catch has been spotted, and returns whether to act on it."""
        self.met.add(kind)
        return kind != self._ignores and self.rule != "everything"

    def look(self, query: Query[T], why: str = "") -> T:
        there = sight_of(query, self._world.ask(query), self._world).place
        links = links_between(self._here, there, afresh=True)
        self._spend(len(links))
        found = self._world.ask(query)  # Time has passed on the way to the page.
        sight = sight_of(query, found, self._world)
        if type(query) in (engines.ListMail, engines.ReadMail):
            self._depend_on(max((one.at for one in self._arrived()), default=self._not_before))
        self._here = sight.place
        self.turns.append(Turn(query, why, self._settled(), links, sight))
        return found

    def send(
        self, command: Command, why: str, *, by: datetime | None = None, unless_mail: bool = False
    ) -> bool:
        """Goes to a command's page and sends it, unless it is late or refused, or mail has come.

        It also backs out of a review that shows a new catch, which is then among the `cautions`.
        """
        self._go_to(command, why)
        if (by and self.now > by) or (unless_mail and self.has_mail):
            return False
        try:
            if not (turn := self._reviewed(command, why)).backs_out:
                self._timeline.apply(command)
        except Refusal:
            return False
        self.turns.append(turn)
        self._spend(
            0 if turn.backs_out or isinstance(command, ClockCommand) else PAGES_TO_A_COMMAND
        )
        return not turn.backs_out

    def survey(self, commands: Iterable[Command]) -> bool:
        """Opens reviews only to see their cautions, and returns whether it found a new catch.

        The rules of thumb never do, and nor does any policy at a level that has no cautions.
        """
        known, why = len(self._heeded), "See whether the checks flag this."
        for command in commands if self.rule == "plan" and self._surveys else ():
            self._go_to(command, why)
            with suppress(Refusal):
                self._world.after(command)
                self.turns.append(replace(self._reviewed(command, why), backs_out=True))
        return len(self._heeded) > known

    def _go_to(self, command: Command, why: str) -> None:
        there = form_of(command, self._world, self._here).place
        if links := links_between(self._here, there, afresh=False):
            self._spend(len(links))
            self._here = there
            self.turns.append(Turn(engines.Wait(seconds=0), why, self._not_before, links))

    def _reviewed(self, command: Command, why: str) -> Turn:
        """Reads a command's review. The turn backs out if that shows a new catch that it heeds."""
        new = [one for one in cautions_on(self._world, command) if one not in self._cautions]
        catches = (one for one in new if one.fact in self._notes)
        heeded = [one for one in catches if self.heeds(self._notes[one.fact].kind)]
        self._cautions |= {*new}
        self._heeded += heeded
        form = form_of(command, self._world, self._here)
        return Turn(command, why, self._settled(), (), None, form, new, bool(heeded))

    @property
    def cautions(self) -> dict[str, Any]:
        """The values of the cautions that it has heeded and that stand, by what they are about."""
        notes = (self._notes[one.fact] for one in self._heeded if one.stands(self.now))
        return {note.about: note.value for note in notes}

    def wait(self, until: datetime | None = None) -> None:
        """Idles until mail comes or it is that time. With no time, until the shift ends."""
        coming = (one.at for one in self._world.state(Office).received.values())
        news = (at for at in coming if at > self.now)
        if not self.has_mail:
            self._pass(min(until or self.ends, self.ends, *news) - self.now)

    def sleep(self, until: datetime) -> None:
        """Idles until that time, whatever comes."""
        self._pass(until - self.now)

    @property
    def has_mail(self) -> bool:
        """Whether the badge has gone up since the inbox was last looked at."""
        return len(self._arrived()) > self._counted

    def inbox(self) -> list[ThreadRow]:
        """Returns the threads with new mail, oldest first. If the badge is still, it is free."""
        if not self.has_mail:
            return []
        rows = self.look(engines.ListMail(), "There is new mail.")
        new = [row for row in reversed(rows) if self._listed.get(row.id) != row.at]
        self._counted, self._listed = len(self._arrived()), {row.id: row.at for row in rows}
        return new

    def messages(self, thread: ThreadRow) -> list[MessageRow]:
        """Opens a thread, and returns its messages, oldest first."""
        return self.look(engines.ReadMail(thread=thread.id))[::-1]

    def meaning(self, opened: MessageRow) -> Note:
        return self._notes[opened.id]

    def read(self, thread: ThreadRow) -> list[Letter]:
        """Opens a thread, and returns the messages in it that are new, oldest first."""
        new = [one for one in self.messages(thread) if one.id not in self._opened]
        self._opened |= {one.id for one in new}
        return [Letter(self._notes[one.id], one) for one in new if one.id in self._notes]

    def news(self, wanted: Callable[[ThreadRow], object]) -> list[Letter]:
        """Reads the new mail whose row in the inbox looks as if it matters."""
        return [letter for row in self.inbox() if wanted(row) for letter in self.read(row)]

    def table(self, name: str) -> list[dict[str, str]]:
        """Reads a document through, and returns its rows by the last word of each heading."""
        self._files = self._files or self.look(engines.ListDocuments(), "See what is on file.")
        document = next(one for one in self._files if one.name == f"{name}.pdf")
        numbers = range(1, document.pages + 1)
        pages = [self.look(engines.ReadDocument(document=document.id, page=n)) for n in numbers]
        keys = [column.key for column in pages[0].columns]
        self.terms = {term.key: term.value for term in pages[-1].notes}
        return [dict(zip(keys, row, strict=True)) for page in pages for row in page.rows]

    def register(self, why: str) -> list[Register]:
        """Reads each page of the main account's register."""
        pages = [self.look(engines.ListTransactions(account="checking"), why)]
        for page in range(2, pages[0].pages + 1):
            pages.append(self.look(engines.ListTransactions(account="checking", page=page)))
        return pages

    def run(self, policy: Callable[["Desk"], None]) -> "Desk":
        with suppress(TimeIsUp):
            policy(self)
        return self

    def outcome(self) -> Outcome:
        line = self._timeline
        return Outcome(
            "", line.start, line.world, line.changes(), line.months, (), None, False, log=line.log
        )

    @property
    def _world(self) -> World:
        return self._timeline.world

    def _arrived(self) -> Collection[Any]:
        return self._world.state(Office).arrived(self.now).values()

    def _depend_on(self, moment: datetime) -> None:
        self._not_before = max(self._not_before, moment)

    def _settled(self) -> datetime:
        """Returns the earliest time at which the world stood as this policy has found it."""
        self._depend_on(max((at for at in self._arrivals if at <= self.now), default=datetime.min))
        return self._not_before

    def _spend(self, pages: int) -> None:
        self._pass(self._page * pages)

    def _pass(self, span: timedelta) -> None:
        if span > timedelta(0):
            self._timeline.apply(engines.Wait(seconds=min(span.total_seconds(), 86_400)))
        if self.now >= self.ends:
            raise TimeIsUp
