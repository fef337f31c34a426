"""The structure of a filing. A paragraph or a table's cell is a passage, and can be cited."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, time
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

from ..records import Citation
from .grammar import Said

NEWS = "News"


class Paragraph(NamedTuple):
    sentences: Sequence[Said]
    heading: str = ""

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)


def paragraph(*sentences: Said | None, heading: str = "") -> Paragraph:
    return Paragraph([sentence for sentence in sentences if sentence], heading)


class Row(NamedTuple):
    id: str
    label: str
    cells: Sequence[Said]
    total: bool = False


class Table(NamedTuple):
    id: str
    """An id that is unique within its document."""
    caption: str
    columns: dict[str, str]
    """Headings, by id."""
    rows: Sequence[Row]


Blocks = Sequence[Paragraph | Table]


class Section:
    """A titled part of a filing. Given a function, it writes its blocks when first read."""

    def __init__(
        self, id: str, title: str, blocks: Blocks | Callable[[], Blocks], inner: bool = False
    ) -> None:
        self.id, self.title, self._blocks = id, title, blocks
        self.inner = inner
        """Whether it is part of the item before it."""

    @property
    def is_written(self) -> bool:
        return not callable(self._blocks)

    @property
    def blocks(self) -> Blocks:
        blocks = self._blocks
        if callable(blocks):
            blocks = self._blocks = blocks()
        return blocks


@dataclass(frozen=True, eq=False, kw_only=True)
class Filing:
    """A filing or a news story, as an index lists it. Its text is written when first read."""

    cik: int
    company: str
    symbol: str | None
    form: str
    filed: date
    title: str
    write: Callable[[], Sequence[Section]] = field(repr=False)
    id: str = ""
    """An accession number, given once the company's filings are in order."""
    period: str | None = None
    items: tuple[str, ...] = ()
    source: str | None = None
    """Who published a story."""
    at: time | None = None
    """A bulletin's time of day. All else has none, and is out before the day's open."""
    topic: str = ""
    """The generator's label for its subject. No page or tool shows this, nor `figure`."""
    figure: Decimal = Decimal(0)


class Passage(NamedTuple):
    id: str
    section: Section
    sentences: Sequence[Said]
    text: str
    heading: str = ""

    def touched(self, citation: Citation) -> Iterator[Said]:
        """The sentences that a quotation from it takes words from."""
        begins, ends, at = citation.start, citation.start + len(citation.quote), 0
        for sentence in self.sentences:
            if at < ends and begins < at + len(sentence.text):
                yield sentence
            at += len(sentence.text) + 1

    @property
    def facts(self) -> set[str]:
        return {fact for sentence in self.sentences for fact in sentence.facts}


class Document:
    def __init__(self, filing: Filing) -> None:
        self.filing, self.sections = filing, filing.write()
        self._by_section: dict[Section, dict[str, Passage]] = {}

    def paragraph_id(self, section: Section, number: int) -> str:
        return f"{self.filing.id}/{section.id}/{number}"

    def cell_id(self, table: Table, row: Row, column: str) -> str:
        return f"{self.filing.id}/{table.id}/{row.id}/{column}"

    def paragraphs(self, *only: Section) -> Iterator[Passage]:
        for section in only or self.sections:
            for number, block in enumerate(section.blocks, 1):
                if isinstance(block, Paragraph):
                    id = self.paragraph_id(section, number)
                    yield Passage(id, section, block.sentences, block.text, block.heading)

    def cells(self, *only: Section) -> Iterator[Passage]:
        for section in only or self.sections:
            for table in (block for block in section.blocks if isinstance(block, Table)):
                caption = table.caption  # It heads the first cell.
                for row in table.rows:
                    for (id, heading), cell in zip(table.columns.items(), row.cells, strict=True):
                        said = Said(f"{row.label}, {heading}: {cell.text}", cell.facts)
                        place = self.cell_id(table, row, id)
                        yield Passage(place, section, [said], said.text, caption)
                        caption = ""

    def within(self, *sections: str) -> Iterator[Passage]:
        """Yields the passages of those of these sections that it has, and writes no others."""
        by_id = {section.id: section for section in self.sections}
        for section in (by_id[id] for id in sections if id in by_id):
            yield from self._of(section).values()

    def passage(self, id: str) -> Passage | None:
        """Returns a passage. It looks first where it need write nothing else."""
        place = id.partition("/")[2].partition("/")[0]
        likeliest = sorted(self.sections, key=lambda one: (one.id != place, not one.is_written))
        return next((own[id] for own in map(self._of, likeliest) if id in own), None)

    def _of(self, section: Section) -> dict[str, Passage]:
        if section not in self._by_section:
            passages = (*self.paragraphs(section), *self.cells(section))
            self._by_section[section] = {passage.id: passage for passage in passages}
        return self._by_section[section]

    @cached_property
    def passages(self) -> dict[str, Passage]:
        return {passage.id: passage for passage in (*self.paragraphs(), *self.cells())}


document = lru_cache(maxsize=128)(Document)
