"""Reads and writes worlds, their journals and the steps of episodes."""

import os
import secrets
import sqlite3
import threading
import time
from collections.abc import Generator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from errno import ENOSPC
from functools import cached_property
from typing import NamedTuple

from cachetools import LRUCache
from sqlalchemy import ColumnElement, Connection, bindparam, delete, exists, literal, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine.interfaces import DBAPICursor
from sqlalchemy.exc import IntegrityError, OperationalError

from ..engines import World
from ..engines.history.snapshot import Snapshot
from ..engines.requests import Call, Command
from ..engines.versions import ENGINE_VERSION
from .database import connect
from .tables import commands, episodes, starts, steps, worlds

SCRATCH_SECONDS = 7 * 24 * 3600
"""How long a scratch world that nobody deleted is kept."""

_ADD_STEP = str(steps.insert().compile(dialect=sqlite.dialect()))
_APPEND = commands.insert()
_JOURNAL = (
    select(commands.c.call)
    .where(commands.c.world == bindparam("world"), commands.c.sequence >= bindparam("since"))
    .order_by(commands.c.sequence)
)
_SINCE = (commands.c.world == worlds.c.id) & (commands.c.sequence >= bindparam("since"))
_NEWER = (
    select(commands.c.call)
    .select_from(worlds.outerjoin(commands, _SINCE))
    .where(worlds.c.id == bindparam("world"))
    .order_by(commands.c.sequence)
)
"""Like `_JOURNAL`, but a world with no newer command gives a null, and a deleted one no row."""


class UnknownWorld(ValueError):
    def __init__(self, id: str) -> None:
        super().__init__(f"There is no world {id!r} in this database.")


class Overtaken(Exception):
    """The error for a command that was meant for a world which another has since changed."""


class StoredEpisode(NamedTuple):
    world: str
    setup: str
    finished: bool
    start: Snapshot


class Head(NamedTuple):
    """A world as it stands."""

    world: World
    length: int
    """How many of its journal's commands it has seen."""


class Store:
    """The database of worlds and episodes. Threads may share one, and processes its database."""

    def __init__(self, url: str | None = None) -> None:
        self._engine = connect(url)
        self._cache = LRUCache[str, Head](maxsize=256)
        self._cache_lock = threading.Lock()
        self._held, self._write_lock = ExitStack(), threading.Lock()
        self.prune()

    @property
    def address(self) -> str:
        return self._engine.url.render_as_string(hide_password=True)

    def close(self) -> None:
        self._held.close()
        self._engine.dispose()

    def ping(self) -> None:
        """Raises unless the database answers."""
        with self._engine.connect() as connection:
            connection.execute(select(1))

    def create(self, start: Snapshot, *, scratch: bool) -> str:
        id = f"w{secrets.token_hex(8)}"
        dialect = sqlite if self._engine.name == "sqlite" else postgresql
        keep = dialect.insert(starts).values(
            digest=start.digest, engine_version=ENGINE_VERSION, state=start.packed
        )
        with self._transaction() as connection:
            # The update changes nothing, but its row lock holds off a pruning of this start.
            connection.execute(
                keep.on_conflict_do_update(index_elements=["digest"], set_={"digest": start.digest})
            )
            row = {"id": id, "start": start.digest, "scratch": scratch, "created": int(time.time())}
            connection.execute(worlds.insert(), row)
        self._remember(id, Head(start.world, 0))
        return id

    def world(self, id: str) -> World:
        """The world as it stands. It is shared with other callers: copy it before changing it."""
        return self.head(id).world

    def submit(self, id: str, command: Command, *, at: int | None = None) -> str:
        """Apply a command and commit it, then return its receipt. A refused one leaves no trace.

        With `at`, it raises `Overtaken` unless the journal still has that length.
        """
        while True:
            current = self.head(id)
            if at not in (None, current.length):
                raise Overtaken
            world = current.world.copy()
            receipt = command.apply(world)
            try:
                self.append(id, current.length, command)
            except IntegrityError:
                if not self.journal(id, since=current.length):
                    raise UnknownWorld(id) from None
                continue  # Another worker took this place in the journal: go after its command.
            self._remember(id, Head(world, current.length + 1))
            return receipt

    def append(self, id: str, sequence: int, command: Command) -> None:
        """Commit a command that the caller has applied. Raises if its place has been taken."""
        row = {"world": id, "sequence": sequence, "call": command.call().model_dump_json()}
        with self._transaction() as connection:
            connection.execute(_APPEND, row)

    def copy_journal(self, source: str, target: str, head: Head) -> None:
        """Gives a new world the commands that led to `head` in another that has the same start."""
        first = select(literal(target), commands.c.sequence, commands.c.call).where(
            commands.c.world == source, commands.c.sequence < head.length
        )
        with self._transaction() as connection:
            connection.execute(_APPEND.from_select(["world", "sequence", "call"], first))
        self._remember(target, head)

    def journal(self, id: str, *, since: int = 0) -> list[Command]:
        with self._engine.connect() as connection:
            calls = connection.scalars(_JOURNAL, {"world": id, "since": since}).all()
        return [_command(call) for call in calls]

    def add_episode(self, world: str, setup: str, records: Sequence[str] = ()) -> None:
        """Adds an episode under its world's id. It is deleted with whichever world it is in."""
        rows = [{"episode": world, "number": n, "record": r} for n, r in enumerate(records)]
        with self._transaction() as connection:
            row = {"id": world, "world": world, "setup": setup, "finished": False}
            connection.execute(episodes.insert(), row)
            if rows:
                connection.execute(steps.insert(), rows)

    def episode(self, id: str) -> StoredEpisode | None:
        columns = episodes.c.world, episodes.c.setup, episodes.c.finished, starts.c.state
        query = select(*columns).select_from(episodes.join(worlds).join(starts))
        with self._engine.connect() as connection:
            found = id.isalnum() and connection.execute(query.where(episodes.c.id == id)).first()
        if not found:
            return None
        return StoredEpisode(found.world, found.setup, found.finished, Snapshot.unpack(found.state))

    def move_episode(self, id: str, old: str, new: str, *, kept: int) -> bool:
        """Moves an episode and its first `kept` steps to a new world, and deletes the old world.

        Returns False, and changes nothing, if it is no longer in the old one.
        """
        there = episodes.update().where(episodes.c.id == id, episodes.c.world == old)
        with self._transaction() as connection:
            if not connection.execute(there.values(world=new)).rowcount:
                return False
            connection.execute(delete(steps).where(steps.c.episode == id, steps.c.number >= kept))
            connection.execute(delete(worlds).where(worlds.c.id == old))
        with self._cache_lock:
            self._cache.pop(old, None)
        return True

    def finish_episode(self, id: str) -> None:
        with self._transaction() as connection:
            connection.execute(episodes.update().where(episodes.c.id == id).values(finished=True))

    def add_step(self, episode: str, number: int, record: str) -> None:
        if self._engine.name == "sqlite":
            with self._writing_to_sqlite():
                self._step_cursor.execute(_ADD_STEP, (episode, number, record))
        else:  # A server may drop a connection, and only the pool notices in time.
            with self._transaction() as connection:
                row = {"episode": episode, "number": number, "record": record}
                connection.execute(steps.insert(), row)

    @cached_property
    def _step_cursor(self) -> DBAPICursor:
        """A raw driver cursor, kept open: the pool and compiler are a third of a query step."""
        connection = self._engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        return self._held.enter_context(connection).connection.cursor()

    def steps(self, episode: str) -> list[str]:
        query = select(steps.c.record).where(steps.c.episode == episode).order_by(steps.c.number)
        with self._engine.connect() as connection:
            return list(connection.scalars(query))

    def delete(self, id: str) -> None:
        self._delete(worlds.c.id == id)

    def prune(self) -> None:
        """Delete the scratch worlds that a killed process or a visitor left behind."""
        self._delete(worlds.c.scratch & (worlds.c.created < int(time.time()) - SCRATCH_SECONDS))

    def _delete(self, which: ColumnElement[bool]) -> None:
        with self._transaction() as connection:
            doomed = delete(worlds).where(which).returning(worlds.c.id, worlds.c.start)
            gone = connection.execute(doomed).all()
        with self._cache_lock:
            for id, _ in gone:
                self._cache.pop(id, None)
        unused = ~exists().where(worlds.c.start == starts.c.digest)
        for digest in {digest for _, digest in gone}:
            # Another process may take the start up at this very moment, and then it stays.
            with suppress(IntegrityError), self._transaction() as connection:
                connection.execute(delete(starts).where(starts.c.digest == digest, unused))

    @contextmanager
    def _transaction(self) -> Generator[Connection]:
        turn = self._writing_to_sqlite() if self._engine.name == "sqlite" else nullcontext()
        with turn, self._engine.begin() as connection:
            yield connection

    @contextmanager
    def _writing_to_sqlite(self) -> Generator[None]:
        """Has this process's writers queue here. SQLite's own poll, and so one can starve."""
        try:
            with self._write_lock:
                yield
        except (OperationalError, sqlite3.OperationalError) as error:
            code = getattr(getattr(error, "orig", error), "sqlite_errorcode", None)
            if code == sqlite3.SQLITE_FULL:
                raise OSError(ENOSPC, os.strerror(ENOSPC), self._engine.url.database) from error
            raise

    def head(self, id: str) -> Head:
        with self._cache_lock:
            cached = self._cache.get(id)
        cached = cached or self._start(id)
        with self._engine.connect() as connection:
            calls = connection.scalars(_NEWER, {"world": id, "since": cached.length}).all()
        if not calls:  # Another process has deleted it.
            raise UnknownWorld(id)
        if newer := [_command(call) for call in calls if call is not None]:
            cached = Head(cached.world.after(*newer), cached.length + len(newer))
        self._remember(id, cached)
        return cached

    def _start(self, id: str) -> Head:
        query = select(starts.c.state).join(worlds).where(worlds.c.id == id)
        with self._engine.connect() as connection:
            packed = connection.scalar(query) if id.isalnum() else None
        if packed is None:
            raise UnknownWorld(id)
        return Head(Snapshot.unpack(packed).world, 0)

    def _remember(self, id: str, cached: Head) -> None:
        with self._cache_lock:
            self._cache[id] = cached


def _command(call: str) -> Command:
    return Command.from_call(Call.model_validate_json(call))
