"""The spreadsheet's records: cells, sheets and workbooks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby

from ...refusals import Refusal
from .ranges import LAST_COLUMN, LAST_ROW, Place, Range

Value = str | float


@dataclass(frozen=True, slots=True)
class Cell:
    value: Value = ""
    """A text or a number, unless it has a formula. A date is its serial number."""
    formula: str = ""
    format: str = ""
    """A number format in Excel's code, or empty for General."""
    bold: bool = False

    @property
    def is_filled(self) -> bool:
        return bool(self.formula) or self.value != ""


BLANK = Cell()
Row = tuple[Cell, ...]


@dataclass(frozen=True, slots=True)
class Column:
    width: int = 0
    """In pixels. With none, it is as wide as its numbers need."""
    format: str = ""
    """The number format of what is next entered in it."""


@dataclass(frozen=True, slots=True)
class Criterion:
    column: int
    values: tuple[str, ...] | None = None
    condition: str = ""


@dataclass(frozen=True, slots=True)
class Filter:
    range: Range
    """Its first row holds the headings."""
    criteria: tuple[Criterion, ...] = ()
    hidden: tuple[int, ...] = ()
    """The rows that failed the criteria when they were last applied."""


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    rows: tuple[Row, ...] = ()
    columns: tuple[Column, ...] = ()
    filter: Filter | None = None
    frozen: int = 0
    """The number of top rows that stay in view."""
    is_scratch: bool = True
    """Whether the agent added it, so that it is not graded."""

    def cell(self, place: Place) -> Cell:
        row = self.rows[place[0] - 1] if place[0] <= len(self.rows) else ()
        return row[place[1] - 1] if place[1] <= len(row) else BLANK

    def column(self, number: int) -> Column:
        return self.columns[number - 1] if number <= len(self.columns) else Column()

    def cells(self) -> Iterator[tuple[Place, Cell]]:
        for down, row in enumerate(self.rows, 1):
            yield from (((down, across), cell) for across, cell in enumerate(row, 1))

    def shown_rows(self, within: Range) -> list[int]:
        hidden = set(self.filter.hidden if self.filter else ())
        return [row for row in within.rows if row not in hidden]

    def put(self, cells: Mapping[Place, Cell]) -> "Sheet":
        """Returns this sheet with some cells replaced. It shares the other rows."""
        kept = {at: cell for at, cell in cells.items() if cell != BLANK or self.cell(at) != BLANK}
        if any(row > LAST_ROW or column > LAST_COLUMN for row, column in kept):
            raise Refusal(f"That would not fit: a sheet ends at Z{LAST_ROW}.")
        rows = [*self.rows, *[()] * (max(kept, default=(0, 0))[0] - len(self.rows))]
        for number, places in groupby(sorted(kept), key=lambda place: place[0]):
            row = [*rows[number - 1], *[BLANK] * (LAST_COLUMN - len(rows[number - 1]))]
            for place in places:
                row[place[1] - 1] = kept[place]
            while row and row[-1] == BLANK:
                row.pop()
            rows[number - 1] = tuple(row)
        while rows and not rows[-1]:
            rows.pop()
        return replace(self, rows=tuple(rows))


Sheets = tuple[Sheet, ...]


@dataclass(frozen=True, slots=True)
class Patch:
    """A sheet as it was, with only the rows that differ from those of the next version."""

    sheet: Sheet
    length: int
    rows: tuple[tuple[int, Row], ...]


Version = tuple[Patch, ...]


@dataclass(frozen=True, slots=True)
class Workbook:
    id: str
    name: str
    sheets: Sheets
    is_scratch: bool = True
    """Whether the agent made it."""
    undo: tuple[Version, ...] = ()
    redo: tuple[Version, ...] = ()

    def index(self, sheet: str) -> int:
        """Returns the place of the sheet of a name, in any letter case, or with none the first."""
        names = [one.name.casefold() for one in self.sheets]
        if sheet and sheet.casefold() not in names:
            have = ", ".join(one.name for one in self.sheets)
            raise Refusal(f"{self.name} has no sheet {sheet!r}, only {have}.", field="sheet")
        return names.index(sheet.casefold()) if sheet else 0
