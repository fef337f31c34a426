"""A recording in progress, on disk: what was asked, and two logs that only grow."""

import secrets
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from pydantic import BaseModel, TypeAdapter, ValidationError

from ...engines import World
from ...engines.history.snapshot import Snapshot
from ...sandbox.episode.spec import HOME, EpisodeSpec
from ...sandbox.options import NewEpisode, checked
from ...trajectories.files import write_whole
from ...trajectories.trajectory import START
from .events import Attached, Event, Performed
from .script import Refused, Script

HEADER, EVENTS, PERFORMED = "draft.json", "events.jsonl", "performed.jsonl"
_OPENED_BY = "opened-by.txt"

_EVENT = TypeAdapter[Event](Event)


class Assignment(BaseModel, frozen=True):
    operator: str
    viewport: tuple[int, int]
    task: str | None = None
    seed: int | None = None
    instruction: str | None = None
    """An instruction in place of a task. Its world is kept beside it."""
    page: str = HOME
    queued: bool = False
    """Whether the queue handed it out."""
    practice: bool = False
    """Whether it is the practice task, which is never saved."""


class Draft:
    def __init__(self, folder: Path) -> None:
        self.folder, self.id = folder, folder.name
        self.assignment = Assignment.model_validate_json((folder / HEADER).read_bytes())
        self.received = 0
        """The number of raw events in the log."""
        self._ids: set[str] = set()

    @classmethod
    def create(cls, drafts: Path, assignment: Assignment, world: World | None = None) -> Self:
        folder = drafts / secrets.token_hex(6)
        folder.mkdir(parents=True)
        if world:
            (folder / START).write_bytes(Snapshot.of(world).packed)
        for name in (EVENTS, PERFORMED):
            (folder / name).touch()
        write_whole(folder / HEADER, assignment.model_dump_json().encode())
        return cls(folder)

    @property
    def opened_by(self) -> str | None:
        """The operator who opened it last, if anyone has."""
        with suppress(FileNotFoundError):
            return (self.folder / _OPENED_BY).read_text("utf-8")

    def spec(self) -> EpisodeSpec:
        asked = self.assignment
        request = asked.model_dump(include={"task", "instruction", "viewport"})
        request |= {"seed": asked.seed or 0, "tree": True, "source": "scripted"}
        if asked.task:
            return EpisodeSpec.new(checked(NewEpisode, request))
        start = Snapshot.unpack((self.folder / START).read_bytes())
        spec = EpisodeSpec.new(checked(NewEpisode, request), start.world)
        return replace(spec, seed=asked.seed, page=asked.page)

    def restore(self, spec: EpisodeSpec) -> Script:
        """The script so far, with the events that a killed server received but never performed."""
        script, raw = Script(spec, self.assignment.operator), self._lines(EVENTS)
        self.received = len(raw)
        try:
            events = [_EVENT.validate_json(line) for line in raw]
            self._ids = {event.id for event in events if event.id}
            done = [Performed.model_validate_json(line) for line in self._lines(PERFORMED)]
            for at in range(done[-1].upto if done else 0, len(raw)):
                done.append(Performed(upto=at + 1, event=events[at]))
                self.log(done[-1])
        except ValidationError:
            raise ValueError(f"The logs in {self.folder} are damaged.") from None
        for performed in done:
            with suppress(Refused):
                script.check(performed.event)
                script.apply(performed.event, performed.effect)
        return script

    def has(self, event: Event) -> bool:
        """Returns whether an event is in the log already, and so has been sent twice."""
        return event.id in self._ids

    def receive(self, event: Event) -> int:
        self._append(EVENTS, event.model_dump_json())
        if event.id:
            self._ids.add(event.id)
        if isinstance(event, Attached):
            name = event.operator or self.assignment.operator
            write_whole(self.folder / _OPENED_BY, name.encode())
        self.received += 1
        return self.received

    def log(self, performed: Performed) -> None:
        tidy = {"effect": {name for name, value in performed.effect if value is None}}
        self._append(PERFORMED, performed.model_dump_json(exclude=tidy))

    def delete(self) -> None:
        (self.folder / HEADER).unlink(missing_ok=True)
        shutil.rmtree(self.folder, ignore_errors=True)

    def _append(self, name: str, line: str) -> None:
        with (self.folder / name).open("ab") as log:
            log.write(f"{line}\n".encode())

    def _lines(self, name: str) -> list[bytes]:
        with (self.folder / name).open("r+b") as log:
            *lines, cut_short = log.read().split(b"\n")
            log.truncate(log.tell() - len(cut_short))
        return lines
