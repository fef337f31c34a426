"""Where each text stands on a scanned page. Its picture and its transcript both follow from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from textwrap import wrap
from typing import Literal

from .printing import layout_of
from .records import Document, Heading, Term
from .viewer import Page, printed_page

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels of the page at full size."""
Style = Literal["title", "label", "plain", "strong"]
Align = Literal["left", "center", "right"]
LINE, ROW, GAP, MARGIN = 21, 26, 16, 40
_LETTER, _SLIP = (700, 906), (480, 360)
"""The width and the least height of a page, and of a till's receipt."""
_WIDEST_LETTER = 7.6
"""The room that a paragraph leaves for each character."""


@dataclass(frozen=True)
class Block:
    """A text, a row or a table. Its role and key are those that a page with text would give it."""

    role: Literal["text", "table", "row", "columnheader", "cell"]
    box: Box
    text: str = ""
    key: str | None = None
    style: Style = "plain"
    align: Align = "left"
    children: tuple["Block", ...] = ()

    def walk(self) -> Iterator["Block"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class Scan:
    width: int
    height: int
    layout: str
    """The issuer's, which decides the typeface."""
    blocks: tuple[Block, ...]


def _width(text: str) -> int:
    """Returns about how many pixels wide a text is, in any of the typefaces."""
    return sum(10 if letter.isupper() else 8 for letter in text)


class _Typesetter:
    """Sets blocks one below another."""

    def __init__(self, width: int) -> None:
        self.blocks, self.top = list[Block](), MARGIN
        self._left, self._right = MARGIN, width - MARGIN

    def line(self, text: str, key: str | None, style: Style, align: Align, height: int) -> None:
        box = self._left, self.top, self._right, self.top + height
        self.blocks.append(Block("text", box, text, key, style, align))
        self.top += height

    def terms(self, terms: Sequence[Term], *, are_totals: bool) -> None:
        left = max(self._left, self._right - 330) if are_totals else self._left
        middle, align = (self._right - 130, "right") if are_totals else (left + 150, "left")
        for term in terms:
            top, self.top = self.top, self.top + LINE + 2
            label, value = (left, top, middle, self.top), (middle, top, self._right, self.top)
            self.blocks.append(Block("text", label, term.label, style="label"))
            self.blocks.append(Block("text", value, term.value, f"doc.{term.key}", "strong", align))
        self.top += GAP * bool(terms)

    def table(self, page: Page) -> None:
        lines = [[column.label for column in page.columns], *page.rows]
        widths = [max(map(_width, cells)) + 16 for cells in zip(*lines, strict=True)]
        room, top = self._right - self._left, self.top
        edges = [self._left + room * at // sum(widths) for at in accumulate(widths, initial=0)]
        keys = [None, *(f"doc.{page.number}-{at:02}" for at in range(1, len(lines)))]
        rows = [self._row(*one, page.columns, edges) for one in zip(keys, lines, strict=True)]
        box = self._left, top, self._right, self.top
        self.blocks.append(Block("table", box, key="doc", children=tuple(rows)))
        self.top += GAP

    def _row(
        self, key: str | None, texts: Sequence[str], columns: Sequence[Heading], edges: list[int]
    ) -> Block:
        top, self.top = self.top, self.top + ROW
        cells = tuple(
            Block(
                "cell" if key else "columnheader", (left, top, right, self.top), text,
                key and f"{key}:{column.key}", "plain" if key else "strong",
                "right" if column.numeric else "left",
            )
            for text, column, (left, right) in zip(texts, columns, pairwise(edges), strict=True)
        )  # fmt: skip
        return Block("row", (self._left, top, self._right, self.top), key=key, children=cells)

    def note(self, note: Term) -> None:
        lines = wrap(note.value, int((self._right - self._left) / _WIDEST_LETTER))
        self.line(note.label, None, "strong", "left", LINE)
        self.line("\n".join(lines), f"doc.{note.key}", "plain", "left", LINE * len(lines))
        self.top += GAP // 2


def scan_of(document: Document, number: int) -> Scan:
    page, layout = printed_page(document, number), layout_of(document.issuer)
    width, least_height = _SLIP if document.kind == "receipt" else _LETTER
    align = "center" if layout == "letterhead" or document.kind == "receipt" else "left"
    setter = _Typesetter(width)
    setter.line(document.issuer, "doc.issuer", "title", align, 32)
    setter.line(document.kind.capitalize(), "doc.kind", "plain", align, LINE)
    setter.top += GAP
    setter.terms(page.head, are_totals=False)
    if page.columns:
        setter.table(page)
    setter.terms(page.totals, are_totals=True)
    for note in page.notes:
        setter.note(note)
    return Scan(width, max(least_height, setter.top + MARGIN), layout, tuple(setter.blocks))
