"""The commands that insert and delete rows and columns, and add, rename and delete sheets."""

import re
from dataclasses import replace
from itertools import count
from typing import Annotated, Literal

from pydantic import Field

from ....refusals import Refusal
from ....requests import Name
from ....world import World
from ..ranges import LAST_COLUMN, Address, Range
from ..records import Cell, Column, Filter, Sheet, Sheets
from ..references import BROKEN, Reference, stretched
from .copying import repointed
from .history import Edit, with_sheet

MOST_SHEETS = 12
Lines = Literal["rows", "columns"]
NewName = Annotated[Name, Field(max_length=31)]


def _stretched_filter(old: Filter, axis: int, first: int, by: int) -> Filter | None:
    def kept(line: int) -> bool:
        return not first <= line < first - by

    def moved(line: int) -> int:
        return line + by * (line >= first)

    cells = stretched(old.range, axis, first, by)
    if axis == 0:
        hidden = tuple(map(moved, filter(kept, old.hidden)))
        return replace(old, range=cells, hidden=hidden) if kept(old.range.top) else None
    criteria = [replace(one, column=moved(one.column)) for one in old.criteria if kept(one.column)]
    return Filter(cells, tuple(criteria), old.hidden * bool(criteria)) if cells.columns else None


def _stretched(sheets: Sheets, index: int, axis: int, first: int, by: int) -> Sheets:
    """Puts in, or with a negative number takes out, some rows (axis 0) or columns (1)."""
    old, cells = sheets[index], dict[tuple[int, int], Cell]()
    for (row, column), cell in old.cells():
        if not first <= (line := (row, column)[axis]) < first - by:
            line += by * (line >= first)
            cells[(row, line) if axis else (line, column)] = cell
    for row in range(first, first + by) if axis == 0 and first > 1 else ():
        above = enumerate(old.rows[first - 2] if first - 1 <= len(old.rows) else (), 1)
        cells |= {(row, column): Cell(format=cell.format) for column, cell in above}
    columns = [*old.columns]
    if axis and first <= len(columns):
        columns[first - 1 : first - 1 - min(by, 0)] = [Column()] * by
    sheet = replace(
        old,
        rows=(),
        columns=tuple(columns[:LAST_COLUMN]),
        filter=old.filter and _stretched_filter(old.filter, axis, first, by),
    )

    def follow(reference: Reference, own: str) -> Reference:
        if not reference.is_on(old.name, own):
            return reference
        return replace(reference, range=stretched(reference.range, axis, first, by))

    return repointed(with_sheet(sheets, index, sheet.put(cells)), follow)


class InsertLines(Edit):
    """Insert as many rows or columns as a range has, before it. References follow."""

    range: Address
    lines: Lines

    def edited(self, world: World, sheets: Sheets, index: int) -> tuple[Sheets, str]:
        lines: range = getattr(Range.of(self.range), self.lines)
        sheets = _stretched(sheets, index, self.lines == "columns", lines[0], len(lines))
        return sheets, f"Inserted {len(lines)} {self.lines[: -1 if len(lines) == 1 else None]}."


class DeleteLines(Edit):
    """Delete the rows or the columns of a range, but for rows that a filter hides."""

    range: Address
    lines: Lines

    def edited(self, world: World, sheets: Sheets, index: int) -> tuple[Sheets, str]:
        cells, axis = Range.of(self.range), int(self.lines == "columns")
        lines = {*(cells.columns if axis else sheets[index].shown_rows(cells))}
        for first in sorted((line for line in lines if line - 1 not in lines), reverse=True):
            beyond = next(line for line in count(first) if line not in lines)
            sheets = _stretched(sheets, index, axis, first, first - beyond)
        return sheets, f"Deleted {len(lines)} {self.lines[: -1 if len(lines) == 1 else None]}."


def _checked(name: str, others: Sheets) -> str:
    if re.search(r"""[][\\/*?:"\0-\37]|^'|'$""", name):
        raise Refusal("""A sheet's name cannot have \\ / * ? : " [ or ].""", field="name")
    if any(sheet.name.upper() == name.upper() for sheet in others):
        raise Refusal(f"There is already a sheet {name}.", field="name")
    return name


class AddSheet(Edit):
    """Add an empty sheet after `sheet`."""

    name: NewName | None = None

    def edited(self, world: World, sheets: Sheets, index: int) -> tuple[Sheets, str]:
        if len(sheets) == MOST_SHEETS:
            raise Refusal(f"A workbook has at most {MOST_SHEETS} sheets.")
        taken = {sheet.name.upper() for sheet in sheets}
        free = next(f"Sheet{n}" for n in count(len(sheets) + 1) if f"SHEET{n}" not in taken)
        new = Sheet(_checked(self.name or free, sheets))
        return (*sheets[: index + 1], new, *sheets[index + 1 :]), f"Added {new.name}."


class RenameSheet(Edit):
    """Rename a sheet. References follow."""

    name: NewName

    def edited(self, world: World, sheets: Sheets, index: int) -> tuple[Sheets, str]:
        old, name = sheets[index], _checked(self.name, (*sheets[:index], *sheets[index + 1 :]))
        sheets = repointed(
            with_sheet(sheets, index, replace(old, name=name)),
            lambda one, _: replace(one, sheet=name) if one.is_on(old.name, "") else one,
        )
        return sheets, f"Renamed {old.name} to {name}."


class DeleteSheet(Edit):
    """Delete a sheet. References to it break."""

    def edited(self, world: World, sheets: Sheets, index: int) -> tuple[Sheets, str]:
        if not sheets[1:]:
            raise Refusal("A workbook keeps at least one sheet.")
        name, rest = sheets[index].name, (*sheets[:index], *sheets[index + 1 :])
        rest = repointed(rest, lambda one, _: BROKEN if one.is_on(name, "") else one)
        return rest, f"Deleted {name}."
