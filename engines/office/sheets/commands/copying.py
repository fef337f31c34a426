"""The commands that copy, move and fill cells."""

from collections.abc import Callable
from dataclasses import replace
from math import isfinite

from pydantic import Field

from ....refusals import Refusal
from ....world import World
from ..calculation import calculated
from ..ranges import LAST_COLUMN, LAST_ROW, Address, Place, Range
from ..records import BLANK, Cell, Sheet, Sheets
from ..references import BROKEN, Reference, copied, rewritten
from .history import Edit, SheetName, with_sheet, workbook
from .series import continued


def shifted(cell: Cell, down: int, across: int) -> Cell:
    return replace(cell, formula=copied(cell.formula, down, across)) if cell.formula else cell


def repointed(sheets: Sheets, change: Callable[[Reference, str], Reference | str]) -> Sheets:
    """Changes every reference in a workbook. `change` is also told the formula's own sheet."""

    def within(sheet: Sheet) -> Sheet:
        formulas = {at: cell for at, cell in sheet.cells() if cell.formula}
        for at, cell in formulas.items():
            text = rewritten(cell.formula, lambda reference: change(reference, sheet.name))
            formulas[at] = replace(cell, formula=text)
        return sheet.put(formulas)

    return tuple(map(within, sheets))


class CopyCells(Edit):
    """Copy or move `source` to a range of this sheet. Relative references shift, as in Excel.

    A copy is repeated over a range that is a multiple of its size. It leaves filtered rows out,
    and from another workbook it takes only values.
    """

    source: Address
    to: Address
    source_sheet: SheetName = Field(default="", description="By default, the same sheet.")
    source_workbook: str = Field(default="", description="By default, the same workbook.")
    move: bool = False
    values_only: bool = False

    def edited(self, world: World, sheets: Sheets, index: int) -> tuple[Sheets, str]:
        book = workbook(world, self.source_workbook or self.workbook)
        is_own = book.id == self.workbook
        origin = book.index(self.source_sheet) if self.source_sheet or not is_own else index
        source, to = Range.of(self.source), Range.of(self.to)
        if self.move:
            if self.values_only or not is_own:
                raise Refusal("Cut cells can only be pasted whole, and in their own workbook.")
            return _moved(sheets, origin, source, index, to), f"Moved {source}."
        values = calculated(book.sheets, world.today) if self.values_only or not is_own else None
        rows, columns = book.sheets[origin].shown_rows(source), source.columns
        repeats = rows and not (len(to.rows) % len(rows) or len(to.columns) % len(columns))
        down = sheets[index].shown_rows(to) if len(rows) == 1 else to.rows
        down = down if repeats else range(to.top, to.top + len(rows))
        across = to.columns if repeats else range(to.left, to.left + len(columns))
        cells: dict[Place, Cell] = {}
        for n, row in enumerate(down):
            for m, column in enumerate(across):
                at = rows[n % len(rows)], columns[m % len(columns)]
                if not values:
                    cell = shifted(book.sheets[origin].cell(at), row - at[0], column - at[1])
                elif (cell := values.at(origin, at).fixed()) and self.values_only:
                    old = sheets[index].cell((row, column))
                    cell = replace(cell, format=old.format, bold=old.bold)
                cells[row, column] = cell
        return with_sheet(sheets, index, sheets[index].put(cells)), f"Copied {source}."


def _dragged(cells: Range, source: Range, step: Place) -> Range | None:
    """Returns a range once a move takes one whole edge of it outward, if it does."""
    top, left, bottom, right = cells
    edges = (
        Range(top, left, top, right), Range(top, left, bottom, left),
        Range(bottom, left, bottom, right), Range(top, right, bottom, right),
    )  # fmt: skip
    for side, edge in enumerate(edges):
        along, aside = step[side % 2], step[1 - side % 2]
        if source.holds(edge) and not aside and (along > 0) == (side > 1):
            return Range(*(at + along * (n == side) for n, at in enumerate(cells)))
    return None


def _moved(sheets: Sheets, origin: int, source: Range, index: int, to: Range) -> Sheets:
    """Moves cells. References to them follow, and those to the cells that they cover break."""
    step = to.top - source.top, to.left - source.left
    target, old, new = source.moved(*step), sheets[origin].name, sheets[index].name
    if target.bottom > LAST_ROW or target.right > LAST_COLUMN:
        raise Refusal(f"That would not fit: a sheet ends at Z{LAST_ROW}.")

    def follow(reference: Reference, own: str) -> Reference | str:
        if reference.is_on(old, own) and source.holds(reference.range):
            name = reference.sheet if old == new else new * (own != new)
            return replace(reference, sheet=name, range=reference.range.moved(*step))
        if (
            old == new
            and reference.is_on(old, own)
            and (grown := _dragged(reference.range, source, step))
        ):
            return replace(reference, range=grown)
        return BROKEN if reference.is_on(new, own) and target.holds(reference.range) else reference

    def rehomed(reference: Reference) -> Reference:
        name = reference.sheet or old
        return reference if old == new else replace(reference, sheet=name * (name != new))

    sheets = repointed(sheets, follow)
    taken = {(r + step[0], c + step[1]): sheets[origin].cell((r, c)) for r, c in source.places()}
    for at, cell in taken.items():
        taken[at] = (
            replace(cell, formula=rewritten(cell.formula, rehomed)) if cell.formula else cell
        )
    sheets = with_sheet(sheets, origin, sheets[origin].put(dict.fromkeys(source.places(), BLANK)))
    return with_sheet(sheets, index, sheets[index].put(taken))


class FillCells(Edit):
    """Fill from `source` up, down or sideways over `to`, as Excel's fill handle does.

    Formulas are copied. Dates, months, numbered labels and two or more numbers go on as a series.
    """

    source: Address
    to: Address = Field(description="It has the source's columns, or else its rows.")

    def edited(self, world: World, sheets: Sheets, index: int) -> tuple[Sheets, str]:
        sheet, source, to = sheets[index], Range.of(self.source), Range.of(self.to)
        if not (downward := source.columns == to.columns) and source.rows != to.rows:
            raise Refusal("It must have the source's columns, or else its rows.", field="to")
        run = source.rows if downward else source.columns
        spots = [n for n in (sheet.shown_rows(to) if downward else to.columns) if n not in run]
        cells: dict[Place, Cell] = {}
        for line in source.columns if downward else sheet.shown_rows(source):
            given = [sheet.cell((n, line) if downward else (line, n)) for n in run]
            series = None if sheet.filter and sheet.filter.hidden else continued(given)
            for spot in spots:
                distance = spot - run[(at := spot - run[0]) % len(run)]
                step = (distance, 0) if downward else (0, distance)
                try:
                    cell = series(at) if series else shifted(given[at % len(run)], *step)
                    if isinstance(cell.value, float) and not isfinite(cell.value):
                        raise OverflowError
                except (ValueError, OverflowError):
                    raise Refusal("That series runs out of range.") from None
                cells[(spot, line) if downward else (line, spot)] = cell
        return with_sheet(sheets, index, sheet.put(cells)), f"Filled {to}."
