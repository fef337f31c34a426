"""The requests that create, rename, delete, list and read workbooks."""

from dataclasses import dataclass, replace
from itertools import count, groupby
from string import ascii_uppercase as LETTERS

from pydantic import Field

from ....refusals import Refusal
from ....requests import Command, Name, Query
from ....world import World
from ...records import Office
from ..calculation import calculated, check_workable
from ..ranges import Address, Range
from ..records import Column, Sheet, Sheets, Value, Workbook
from .entering import Rows, laid_out, typed_in
from .history import SheetName, workbook

MOST_WORKBOOKS, ROWS_TO_A_READ = 20, 100


def fitted(sheet: Sheet) -> Sheet:
    """Returns a sheet with columns as wide as the texts that their neighbours would cut off."""
    longest = [0] * max(map(len, sheet.rows), default=0)
    for (row, column), cell in sheet.cells():
        if isinstance(cell.value, str) and (sheet.rows[row - 1][1:] or (cell.bold and row > 1)):
            longest[column - 1] = max(longest[column - 1], len(cell.value))
    widths = (min(13 * length // 2 + 30, 320) if length > 10 else 0 for length in longest)
    return replace(sheet, columns=tuple(Column(width) for width in widths))


def add_scratch(world: World, name: str, sheets: Sheets) -> Workbook:
    books = world.state(Office).workbooks
    if len(books) >= MOST_WORKBOOKS:
        raise Refusal(f"There can be at most {MOST_WORKBOOKS} workbooks. Delete one first.")
    check_workable(sheets, world.today)
    id, taken = next(f"w{n}" for n in count(1) if f"w{n}" not in books), books.values()
    names = (f"{name} ({n})" if n > 1 else name for n in count(1))
    books[id] = Workbook(id, next(n for n in names if all(n != one.name for one in taken)), sheets)
    return books[id]


class CreateWorkbook(Command):
    """Make a workbook of your own to work in, empty or with some rows as in `set_cells`."""

    name: Name = "Book"
    rows: Rows = Field(default=[])

    def apply(self, world: World) -> str:
        [sheet] = typed_in((Sheet("Sheet1"),), 0, laid_out(self.rows), world.today.year)
        book = add_scratch(world, self.name, (fitted(sheet),))
        return f"Created {book.name}, whose id is {book.id}."


class RenameWorkbook(Command):
    """Give a workbook another name."""

    workbook: str
    name: Name

    def apply(self, world: World) -> str:
        book, books = workbook(world, self.workbook), world.state(Office).workbooks
        if any(other.name == self.name for other in books.values() if other is not book):
            raise Refusal(f"There is already a workbook {self.name}.", field="name")
        books[book.id] = replace(book, name=self.name)
        return f"Renamed {book.name} to {self.name}."


class DeleteWorkbook(Command):
    """Delete a workbook. This cannot be undone."""

    workbook: str

    def apply(self, world: World) -> str:
        book = workbook(world, self.workbook)
        del world.state(Office).workbooks[book.id]
        return f"Deleted {book.name}."


@dataclass(frozen=True)
class WorkbookRow:
    fact: str
    id: str
    name: str
    sheets: list[str]
    is_scratch: bool


class ListWorkbooks(Query[list[WorkbookRow]]):
    """The spreadsheet's workbooks, by name. A scratch one is your own."""

    def read(self, world: World) -> list[WorkbookRow]:
        books = sorted(world.state(Office).workbooks.values(), key=lambda one: one.name.casefold())
        return [
            WorkbookRow(f"workbook:{b.id}", b.id, b.name, [s.name for s in b.sheets], b.is_scratch)
            for b in books
        ]


@dataclass(frozen=True)
class CellsRow:
    fact: str
    row: int
    shown: dict[str, str]
    """By column, as are the two below."""
    numbers: dict[str, Value]
    formulas: dict[str, str]


@dataclass(frozen=True)
class Cells:
    sheet: str
    rows: list[CellsRow]
    next_row: int | None
    """The first of the filled rows that did not fit."""


def row_fact(book: str, sheet: str, row: int | str) -> str:
    return f"cells:{book}:{sheet}:{row}"


class ReadCells(Query[Cells]):
    """The filled cells of a range, 100 rows at a time: as shown, unrounded, and their formulas.

    Rows that a filter hides are left out.
    """

    workbook: str
    sheet: SheetName = ""
    range: Address = "A:Z"

    def read(self, world: World) -> Cells:
        book, cells = workbook(world, self.workbook), Range.of(self.range)
        sheet = book.sheets[index := book.index(self.sheet)]
        wanted, rows = {*sheet.shown_rows(cells)}, list[CellsRow]()
        filled = (
            (row, LETTERS[column - 1], result)
            for (row, column), result in calculated(book.sheets, world.today).results(index)
            if row in wanted and column in cells.columns
            if result.value != "" or result.cell.formula
        )
        for row, group in groupby(filled, key=lambda one: one[0]):
            if len(rows) == ROWS_TO_A_READ:
                return Cells(sheet.name, rows, row)
            results = {letter: result for _, letter, result in group}.items()
            rows.append(
                CellsRow(
                    row_fact(book.id, sheet.name, row),
                    row,
                    {letter: one.shown for letter, one in results},
                    {letter: one.value for letter, one in results if one.kind == "number"},
                    {letter: one.cell.formula for letter, one in results if one.cell.formula},
                )
            )
        return Cells(sheet.name, rows, None)
