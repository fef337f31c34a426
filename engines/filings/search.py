"""Ranked full-text search of paragraphs and tables' cells, on SQLite's FTS5."""

import re
import sqlite3
import threading
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from pydantic import Field

from ..dates import TypedDate
from ..paging import page_of
from ..refusals import Refusal
from ..requests import Query
from ..world import World
from .generator.archive import archive
from .library import Library
from .reading import FilingRow, Form, filing_row
from .text.documents import Document, Filing

YEARS_BACK = 3
PAGE = 20
MARKS = (
    "\N{LEFT-POINTING DOUBLE ANGLE QUOTATION MARK}\N{RIGHT-POINTING DOUBLE ANGLE QUOTATION MARK}"
)
_QUOTES = str.maketrans("\u201c\u201d\u201e\u00ab\u00bb\u2018\u2019", '"""""\'\'')
_KINDS = {"paragraphs": Document.paragraphs, "cells": Document.cells}
"""Each kind of passage has its own table, so that the many short cells outrank no paragraph."""
_SEARCH = "SELECT rowid, bm25({0}) FROM {0} WHERE {0} MATCH ?"
_SNIPPET = "SELECT snippet({0}, 0, ?, ?, '…', 48) FROM {0} WHERE {0} MATCH ? AND rowid = ?"


def straightened(text: str) -> str:
    """Turns curly quotation marks and apostrophes into the straight ones that filings use."""
    return text.translate(_QUOTES)


class _Index:
    """A full-text index of whole calendar years, so no ranking depends on earlier searches.

    A passage that a company repeats word for word, as it does most of a 10-K, is indexed once.
    """

    def __init__(self, universe: int, year: int) -> None:
        self.places: list[tuple[Filing, str, str]] = []
        """For each passage, oldest first: its filing, its id and its section's title."""
        rows = {kind: defaultdict[tuple[str, str], list[int]](list) for kind in _KINDS}
        for filing in archive(universe).everything:
            if year - YEARS_BACK <= filing.filed.year <= year:
                document, filer = Document(filing), f"{filing.company} {filing.symbol or ''} "
                for kind, passages in _KINDS.items():
                    for id, section, _, text, heading in passages(document):
                        rows[kind][text, filer + heading].append(len(self.places))
                        self.places.append((filing, id, section.title))
        self.repeats = {kind: list(held.values()) for kind, held in rows.items()}
        """For each row of each table: the places that have its text."""
        self.lock, self.sql = threading.Lock(), sqlite3.connect(":memory:", check_same_thread=False)
        for kind, held in rows.items():
            self.sql.execute(
                f"CREATE VIRTUAL TABLE {kind} USING fts5(text, about, tokenize=porter)"
            )
            self.sql.executemany(
                f"INSERT INTO {kind}(rowid, text, about) VALUES (?, ?, ?)",
                ((row, *texts) for row, texts in enumerate(held)),
            )

    def ranked(self, kind: str, match: str) -> list[tuple[int, int]]:
        """Returns each matching place with its row: the best first, and of equals the newest."""
        rows: list[tuple[int, float]] = self.sql.execute(_SEARCH.format(kind), [match]).fetchall()
        scored = [(score, -place, row) for row, score in rows for place in self.repeats[kind][row]]
        return [(-place, row) for _, place, row in sorted(scored)]


_index = lru_cache(maxsize=4)(_Index)


def first_day(today: date) -> date:
    """Returns the earliest day that search covers."""
    return date(today.year - YEARS_BACK, 1, 1)


@dataclass(frozen=True)
class Hit:
    fact: str
    """The passage's id, by which it is cited."""
    filing: FilingRow
    section: str
    snippet: str


@dataclass(frozen=True)
class Hits:
    total: int
    page: int
    pages: int
    hits: list[Hit]


class SearchFilings(Query[Hits]):
    """Search filings and news, 20 to a page: paragraphs, best match first, and then tables' cells.

    Every word must appear, in any of its forms; put a phrase in double quotes. It covers this
    year and the three before, but not today's timed bulletins.
    """

    text: str = Field(min_length=1, max_length=200)
    company: str | None = Field(default=None, description="A symbol or a CIK.")
    form: Form | None = None
    start: TypedDate | None = None
    end: TypedDate | None = None
    page: int = Field(default=1, ge=1)

    def read(self, world: World) -> Hits:
        # Only letters and digits reach FTS5, each run quoted, so no text can act as its syntax.
        typed = re.findall(r'"[^"]*"|\S+', straightened(self.text))
        terms = [re.findall(r"[^\W_]+", term) for term in typed]
        if not (match := " ".join(f'"{" ".join(words)}"' for words in terms if words)):
            raise Refusal("Type at least one word or number.", field="text")
        cik = Library(world).filer(self.company).cik if self.company else None
        first, last = self.start or date.min, min(self.end or date.max, world.today)
        index = _index(world.brokerage.universe, world.today.year)
        with index.lock:
            found = [
                (kind, place, row)
                for kind in _KINDS
                for place, row in index.ranked(kind, match)
                for filing in [index.places[place][0]]
                if first <= filing.filed <= last
                and cik in (None, filing.cik)
                and self.form in (None, filing.form.removesuffix("/A"))
            ]
            shown, page, pages = page_of(found, self.page, PAGE)
            hits: list[Hit] = []
            for kind, place, row in shown:
                query = _SNIPPET.format(kind)
                (snippet,) = index.sql.execute(query, [*MARKS, match, row]).fetchone()
                filing, id, section = index.places[place]
                hits.append(Hit(id, filing_row(filing), section, snippet))
        return Hits(len(found), page, pages, hits)
