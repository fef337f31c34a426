"""The commands that sort rows, filter them and remove their duplicates."""

import operator
import re
from dataclasses import replace
from itertools import zip_longest
from typing import Annotated

from pydantic import Field

from ....refusals import Refusal
from ....world import World
from ..calculation import Result, calculated
from ..notation import parsed
from ..ranges import LAST_ROW, Address, Range
from ..records import BLANK, Criterion, Filter, Sheet, Sheets
from .copying import shifted
from .entering import Typed
from .history import Edit, with_sheet

Letter = Annotated[str, Field(pattern="^[A-Za-z]$", description="A column's letter.")]
_KINDS = "number", "text", "logical", "error"
_COMPARISONS = {
    ">=": operator.ge, "<=": operator.le, "<>": operator.ne,
    ">": operator.gt, "<": operator.lt, "=": operator.eq,
}  # fmt: skip


def _column_in(cells: Range, letter: str, field: str) -> int:
    if (column := Range.of(letter).left) not in cells.columns:
        raise Refusal(f"Column {letter.upper()} is not in {cells}.", field=field)
    return column


def _rearranged(sheet: Sheet, cells: Range, rows: list[int], order: list[int]) -> Sheet:
    """Puts the rows of `order` in the places of `rows`, and blanks those that are left over."""
    moved = {
        (new, across): shifted(sheet.cell((old, across)), new - old, 0) if old else BLANK
        for new, old in zip_longest(rows, order, fillvalue=0)
        for across in cells.columns
    }
    return sheet.put(moved)


class SortRows(Edit):
    """Sort a range's rows by one column. Ties keep their order, so sort by a lesser key first."""

    range: Address
    by: Letter
    descending: bool = False
    header: bool = Field(default=True, description="Whether its first row is headings, and stays.")

    def edited(self, world: World, sheets: Sheets, index: int) -> tuple[Sheets, str]:
        sheet, cells = sheets[index], Range.of(self.range)
        column, values = _column_in(cells, self.by, "by"), calculated(sheets, world.today)
        last = min(cells.bottom, len(sheet.rows))
        rows = sheet.shown_rows(cells._replace(top=cells.top + self.header, bottom=last))

        def key(row: int) -> tuple[bool, int, float, str]:
            """Blanks go last either way."""
            _, value, kind = values.at(index, (row, column))
            size, text = (0, value.casefold()) if isinstance(value, str) else (value, "")
            return (value == "") != self.descending, _KINDS.index(kind), size, text

        sheet = _rearranged(sheet, cells, rows, sorted(rows, key=key, reverse=self.descending))
        return with_sheet(sheets, index, sheet), f"Sorted {len(rows):,} rows."


class RemoveDuplicates(Edit):
    """Remove each row of a range that repeats an earlier one in all its columns, in any case."""

    range: Address

    def edited(self, world: World, sheets: Sheets, index: int) -> tuple[Sheets, str]:
        sheet, cells, values = sheets[index], Range.of(self.range), calculated(sheets, world.today)
        rows = sheet.shown_rows(cells._replace(bottom=min(cells.bottom, len(sheet.rows))))
        first: dict[tuple[str, ...], int] = {}
        for row in rows:
            held = (str(values.at(index, (row, n)).value).casefold() for n in cells.columns)
            first.setdefault(tuple(held), row)
        sheet = _rearranged(sheet, cells, rows, [*first.values()])
        receipt = f"Duplicates removed: {len(rows) - len(first):,}."
        return with_sheet(sheets, index, sheet), receipt


def _passes(result: Result, criterion: Criterion, year: int) -> bool:
    if criterion.values is not None and result.shown not in criterion.values:
        return False
    for part in filter(None, re.split(r" +and +(?=[<>=])", criterion.condition.strip())):
        sign = next(filter(part.startswith, _COMPARISONS), "")
        typed = part.removeprefix(sign).strip()
        if not sign:
            passed = typed.casefold() in result.shown.casefold()
        elif isinstance(wanted := parsed(typed, year).value, str):
            passed = _COMPARISONS[sign](result.shown.casefold(), typed.casefold())
        elif isinstance(result.value, str):
            passed = sign == "<>"
        else:
            passed = _COMPARISONS[sign](result.value, wanted)
        if not passed:
            return False
    return True


def _with_new_rows(sheet: Sheet, cells: Range) -> Range:
    """Returns a range, down to the last of the filled rows that go on beneath it."""
    bottom = max(min(cells.bottom, len(sheet.rows)), cells.top)
    while any(sheet.cell((bottom + 1, column)).is_filled for column in cells.columns):
        if any(
            re.match(r"=(SUBTOTAL\(|SUM\((\$?[A-Z])\$?\d+:\2)", cell.formula)
            for cell in sheet.rows[bottom]
        ):
            break
        bottom += 1
    return cells._replace(bottom=bottom)


class FilterRows(Edit):
    """Hide the rows of a range that fail a column's criterion. Its first row is headings.

    Criteria add up, one to a column. With neither `values` nor `condition` the column's is
    cleared, with no `column` they all are, and with no `range` the filter is removed.
    """

    range: Address | None = None
    column: Letter | None = None
    values: list[Typed] | None = Field(
        default=None, max_length=LAST_ROW, description="The texts to show, as the cells show them."
    )
    condition: Typed = Field(
        default="", description="Text to contain, or such as `<>Rent` or `>=100 and <500`."
    )

    def edited(self, world: World, sheets: Sheets, index: int) -> tuple[Sheets, str]:
        sheet = sheets[index]
        if not self.range:
            return with_sheet(sheets, index, replace(sheet, filter=None)), "Removed the filter."
        cells, criteria = _with_new_rows(sheet, Range.of(self.range)), dict[int, Criterion]()
        if self.column:
            column = _column_in(cells, self.column, "column")
            old = (
                sheet.filter.criteria
                if sheet.filter and sheet.filter.range.top == cells.top
                else ()
            )
            criteria = {one.column: one for one in old if one.column in {*cells.columns} - {column}}
            if self.values is not None or self.condition.strip():
                listed = None if self.values is None else tuple(self.values)
                criteria[column] = Criterion(column, listed, self.condition)
        values, rows, year = calculated(sheets, world.today), cells.rows[1:], world.today.year
        hidden = tuple(
            row
            for row in rows
            if not all(
                _passes(values.at(index, (row, n)), one, year) for n, one in criteria.items()
            )
        )
        sheet = replace(sheet, filter=Filter(cells, tuple(criteria.values()), hidden))
        receipt = f"{len(rows) - len(hidden):,} of {len(rows):,} rows are shown."
        return with_sheet(sheets, index, sheet), receipt
