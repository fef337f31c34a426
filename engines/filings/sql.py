"""Read-only SQL over the facts. The database holds nothing but what its world may see."""

import sqlite3
import threading
from dataclasses import dataclass
from datetime import date

from cachetools import LRUCache, cached
from pydantic import Field

from ..refusals import Refusal
from ..requests import Query
from ..world import World
from .facts import fact_id, reported

MOST_ROWS = 200
MOST_WORK = 8_000_000
"""A query's limit in SQLite instructions, so the same query always stops at the same point."""
MOST_NOTED = 100
"""The most values that a query can read and still count as having seen each of them."""
LONGEST_VALUE = 2000

_SCHEMA = """
    CREATE TABLE companies(symbol PRIMARY KEY, name, sector, fiscal_year_end_month);
    CREATE TABLE filed(
        symbol, line, fiscal_year, quarter, period_end, form, accession, filed, latest
    );
    CREATE VIEW facts AS SELECT
        symbol, line, fiscal_year, quarter, period_end, noted(rowid) AS value, form,
        accession, filed, latest
    FROM filed;
"""
_SUPPOSED = "INSERT INTO filed SELECT DISTINCT ?, line, ?, ?, ?, '10-Q', '', ?, 1 FROM filed"
# Nothing random, and nothing that reads the clock or builds text without bound.
_FUNCTIONS = frozenset({
    "abs", "avg", "coalesce", "count", "dense_rank", "exp", "first_value", "group_concat", "ifnull",
    "iif", "instr", "lag", "last_value", "lead", "length", "like", "ln", "lower", "max", "min",
    "noted", "nullif", "pow", "power", "rank", "round", "row_number", "sqrt", "substr", "sum",
    "total", "trim", "upper",
})  # fmt: skip
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_RECURSIVE)
Cell = str | int | float | None


def _authorize(action: int, _table: str | None, name: str | None, *_: str | None) -> int:
    allowed = action in _READING or (action == sqlite3.SQLITE_FUNCTION and name in _FUNCTIONS)
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


@dataclass(frozen=True)
class Noted:
    fact: str


@dataclass(frozen=True)
class Rows:
    columns: list[str]
    rows: list[list[Cell]]
    truncated: bool
    figures_read: list[Noted]


class _Database:
    def __init__(self, world: World) -> None:
        self._lock, self._read = threading.RLock(), dict[str, None]()
        self._values: list[tuple[str, float]] = []
        # A statement kept from an earlier query would carry over its count of instructions.
        self._sql = sql = sqlite3.connect(":memory:", check_same_thread=False, cached_statements=0)
        sql.create_function("noted", 1, self._note)
        sql.executescript(_SCHEMA)
        for listing in world.coverage().listings:
            symbol, facts = listing.symbol, list(reported(world, listing.symbol))
            company = symbol, listing.name, listing.sector.name, listing.year_end
            sql.execute("INSERT INTO companies VALUES (?, ?, ?, ?)", company)
            in_force = {(fact.period, fact.line): fact for fact in facts}
            rows: list[tuple[Cell, ...]] = []
            for f in facts:
                latest = in_force[f.period, f.line] is f
                self._values.append((fact_id(symbol, f, latest=latest), float(f.value)))
                when = int(f.period[2:6]), int(f.period[7:] or 0), str(f.end)
                rows.append((symbol, f.line, *when, f.form, f.accession, str(f.filed), latest))
            sql.executemany("INSERT INTO filed VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        sql.executescript(
            "CREATE INDEX figures ON filed(line, symbol, fiscal_year, quarter);"
            " PRAGMA query_only=ON"
        )
        sql.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_VALUE)
        sql.set_authorizer(_authorize)
        sql.set_progress_handler(lambda: 1, MOST_WORK)

    def _note(self, rowid: int) -> float:
        """Returns a value and notes its fact as read. A query has no other way to a value."""
        if rowid > len(self._values):  # A supposed row.
            return 1.0
        id, value = self._values[rowid - 1]
        self._read[id] = None
        return value

    def run(self, statement: str) -> Rows:
        with self._lock:
            self._read.clear()
            cursor = self._sql.cursor()
            try:
                found = cursor.execute(statement).fetchmany(MOST_ROWS + 1)
                columns = [column[0] for column in cursor.description or ()]
            finally:
                cursor.close()
            read = [Noted(id) for id in self._read] if len(self._read) <= MOST_NOTED else []
        rows = [[_plain(cell) for cell in row] for row in found[:MOST_ROWS]]
        return Rows(columns, rows, len(found) > MOST_ROWS, read)

    def supposing(self, statement: str, report: tuple[Cell, ...]) -> Rows:
        """Runs a query as if one more 10-Q had been filed, which gave every line."""
        with self._lock:
            self._unguarded("PRAGMA query_only=OFF")
            try:
                self._unguarded(_SUPPOSED, report)
                return self.run(statement)
            finally:
                self._unguarded("ROLLBACK")
                self._unguarded("PRAGMA query_only=ON")

    def _unguarded(self, statement: str, values: tuple[Cell, ...] = ()) -> None:
        self._sql.set_authorizer(None)
        try:
            self._sql.execute(statement, values).close()
        finally:
            self._sql.set_authorizer(_authorize)


def _plain(cell: Cell | bytes) -> Cell:
    if isinstance(cell, float) and abs(cell) == float("inf"):
        return None
    return cell.hex() if isinstance(cell, bytes) else cell


def _key(world: World) -> tuple[object, ...]:
    return world.brokerage.universe, world.today, *world.filers.values()


_database = cached(LRUCache[object, _Database](4), _key, threading.Lock())(_Database)


class QueryFacts(Query[Rows]):
    """Run one read-only SQLite SELECT, and get at most 200 rows. There are two tables.

    facts(symbol, line, fiscal_year, quarter, period_end, value, form, accession, filed, latest):
    quarter is 0 for a whole year, value is in dollars, and latest is 0 once a later filing has
    replaced the value. A line is a statement's, such as revenue, net_income or total_assets.
    companies(symbol, name, sector, fiscal_year_end_month).
    """

    sql: str = Field(min_length=1, max_length=4000)

    def read(self, world: World) -> Rows:
        try:
            return _database(world).run(self.sql)
        except (sqlite3.Error, ValueError) as error:
            reasons = {
                "interrupted": "The query ran past its limit of work. Narrow it.",
                "not authorized": "Only SELECT is allowed.",
            }
            raise Refusal(reasons.get(str(error), f"SQLite says: {error}."), field="sql") from None

    def would_show(self, world: World, symbol: str, year: int, quarter: int, end: date) -> bool:
        """Whether its result would tell of a quarter's 10-Q, had that been filed.

        It must change with that report, and otherwise than with another company's or a far older
        one, so that a count of everything tells nothing.
        """
        when, long_ago = (str(end), str(world.today)), ("1990-03-31", "1990-04-30")
        reports = (symbol, year, quarter, *when), ("", year, quarter, *when)
        database = _database(world)
        try:
            wanted, *others = (
                database.supposing(self.sql, report).rows
                for report in (*reports, (symbol, 1990, quarter, *long_ago))
            )
            return wanted not in (database.run(self.sql).rows, *others)
        except (sqlite3.Error, ValueError):
            return False
