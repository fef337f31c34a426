"""Queries that list documents, read a page of one, and find words in it."""

import re
from dataclasses import dataclass, replace
from datetime import date

from pydantic import Field

from ..money import without_grouping
from ..refusals import find
from ..requests import Query, row_of
from ..world import World
from .printing import pages_of
from .records import Document, DocumentKind, Heading, Office, Term


@dataclass(frozen=True)
class DocumentRow:
    fact: str
    id: str
    name: str
    kind: DocumentKind
    issuer: str
    date: date
    pages: int
    scanned: bool


@dataclass(frozen=True)
class Page:
    fact: str
    document: DocumentRow
    number: int
    head: tuple[Term, ...]
    columns: tuple[Heading, ...]
    rows: tuple[tuple[str, ...], ...]
    totals: tuple[Term, ...]
    notes: tuple[Term, ...]

    def texts(self) -> list[str]:
        """Returns what is printed on it, in reading order."""
        head, foot = (
            [text for term in terms for text in (term.label, term.value)]
            for terms in (self.head, (*self.totals, *self.notes))
        )
        title = self.document.issuer, self.document.kind.capitalize()
        labels = (column.label for column in self.columns)
        return [*title, *head, *labels, *(cell for row in self.rows for cell in row), *foot]


@dataclass(frozen=True)
class Match:
    page: int
    text: str


def document_row(document: Document) -> DocumentRow:
    return row_of(DocumentRow, document, fact=f"file:{document.id}", pages=len(pages_of(document)))


def page_fact(document: Document, number: int = 1) -> str:
    return f"page:{document.id}:{number}"


def printed_page(document: Document, number: int) -> Page:
    """Returns what is printed on a page, or on the last if there are not so many."""
    pages = pages_of(document)
    number = min(number, len(pages))
    is_last = number == len(pages)
    return Page(
        page_fact(document, number),
        document_row(document),
        number,
        document.head if number == 1 else (),
        document.columns,
        tuple(document.rows[at] for at in pages[number - 1]),
        document.totals if is_last else (),
        document.notes if is_last else (),
    )


def pattern_of(text: str) -> re.Pattern[str]:
    """Returns what finds a text in any letter case, and its figures with or without commas."""
    grouped = re.sub(r"(?<=\d)(?=\d)", ",?", re.escape(without_grouping(text)))
    return re.compile(f"({grouped})", re.I)


class ListDocuments(Query[list[DocumentRow]]):
    """The documents on file, mail attachments included, newest first."""

    search: str = Field(default="", max_length=200, description="Words of its name or issuer.")
    kind: DocumentKind | None = None

    def read(self, world: World) -> list[DocumentRow]:
        words = self.search.casefold().split()
        documents = world.state(Office).on_file(world.now).values()
        return [
            document_row(one)
            for one in sorted(documents, key=lambda one: (-one.date.toordinal(), one.name))
            if self.kind in (None, one.kind)
            and all(word in f"{one.name} {one.issuer}".casefold() for word in words)
        ]


class ReadDocument(Query[Page]):
    """One page of a document. Its head is on the first, and its totals and notes on the last.

    A scanned page has no text, and comes as an image.
    """

    document: str
    page: int = Field(default=1, ge=1)

    def read(self, world: World) -> Page:
        document = find(world.state(Office).on_file(world.now), self.document, "document")
        page = printed_page(document, self.page)
        if document.scanned:
            return replace(page, head=(), columns=(), rows=(), totals=(), notes=())
        return page


class FindInDocument(Query[list[Match]]):
    """Each cell or paragraph of a document that holds a text, with its page.

    Letter case and the commas in figures do not count. Nothing is found in a scan.
    """

    document: str
    text: str = Field(min_length=1, max_length=200)

    def read(self, world: World) -> list[Match]:
        document = find(world.state(Office).on_file(world.now), self.document, "document")
        count, pattern = 0 if document.scanned else len(pages_of(document)), pattern_of(self.text)
        return [
            Match(number, text)
            for number in range(1, count + 1)
            for text in printed_page(document, number).texts()
            if pattern.search(text)
        ]
