"""How an issuer prints: its layout, its dates, and where its pages break."""

from collections.abc import Sequence
from datetime import date

from ..dates import numeric_date, written
from ..rng import Rng
from .records import Document, Heading, Term

_DATES = {"colorbar": written, "letterhead": date.isoformat, "ruled": numeric_date}
FIRST_PAGE_ROWS, PAGE_ROWS = 16, 26


def layout_of(issuer: str) -> str:
    return Rng("layout", issuer).choice(list(_DATES))


def dated(issuer: str, day: date) -> str:
    return _DATES[layout_of(issuer)](day)


def terms(**labelled: tuple[str, object]) -> tuple[Term, ...]:
    return tuple(Term(key, label, str(value)) for key, (label, value) in labelled.items())


def headings(words: Sequence[str], figures: Sequence[str]) -> tuple[Heading, ...]:
    """Returns a table's columns. Each one's key is the last word of its label."""
    labels = (*words, *figures)
    return tuple(Heading(one.split()[-1].lower(), one, one in figures) for one in labels)


def pages_of(document: Document) -> list[range]:
    """Returns the numbers of the rows on each page."""
    count = len(document.rows)
    starts = [0, *range(FIRST_PAGE_ROWS, count, PAGE_ROWS)]
    return [range(start, end) for start, end in zip(starts, [*starts[1:], count], strict=True)]
