"""The values of a workbook's cells, which IronCalc works out afresh from its records."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from functools import lru_cache
from typing import Literal, NamedTuple

import ironcalc

from ...refusals import Refusal
from .notation import content, serial, shown
from .ranges import LAST_COLUMN, LAST_ROW, Place
from .records import Cell, Sheets, Value
from .translation import Runnable, runnable

MOST_CELLS, MOST_READS = 30_000, 2_000_000
Kind = Literal["number", "text", "logical", "error"]


class Result(NamedTuple):
    """What a cell comes to."""

    cell: Cell
    value: Value
    kind: Kind

    @property
    def shown(self) -> str:
        return shown(self.value, self.cell.format)

    @property
    def content(self) -> str:
        return self.cell.formula or content(self.cell.value, self.cell.format)

    def fixed(self) -> Cell:
        """Returns the cell with its value in place of its formula."""
        if self.kind == "logical":
            return replace(self.cell, formula=f"={self.value}")
        return replace(self.cell, value=self.value, formula="")


def _translator(sheets: Sheets, today: date) -> Callable[[str], Runnable]:
    """A whole column is twice the longest sheet, since a formula may spill a column's length."""
    longest, day = max(len(sheet.rows) for sheet in sheets), int(serial(today))
    depth = min((longest // 100 + 1) * 200, LAST_ROW)  # It seldom changes, which the cache needs.
    return lambda formula: runnable(formula, depth, day)


@lru_cache(maxsize=8)
def check_workable(sheets: Sheets, today: date) -> None:
    """Refuses a workbook that would be slow to work out, or that cannot be."""
    rows = [row for sheet in sheets for row in sheet.rows]
    if sum(map(len, rows)) > MOST_CELLS:
        raise Refusal(f"A workbook holds at most {MOST_CELLS:,} cells.")
    translate = _translator(sheets, today)
    if sum(translate(c.formula).reads for row in rows for c in row if c.formula) > MOST_READS:
        raise Refusal(f"A workbook's formulas may read {MOST_READS:,} cells. Use smaller ranges.")
    if calculated(sheets, today).has_failed:
        raise Refusal("A function would lack an argument, or have one far out of range.")


class Calculation:
    def __init__(self, sheets: Sheets, today: date) -> None:
        self._sheets, self._model = sheets, ironcalc.create("workbook")
        self.translate = _translator(sheets, today)
        self._spilled, self.has_failed = set[tuple[int, int, int]](), False
        if any(cell.formula for sheet in sheets for row in sheet.rows for cell in row):
            self._evaluate()

    def _evaluate(self) -> None:
        model, own = self._model, set[tuple[int, int, int]]()
        model.rename_sheet(0, self._sheets[0].name)
        for sheet in self._sheets[1:]:
            model.add_sheet(sheet.name)
        for index, sheet in enumerate(self._sheets):
            for row in sheet.filter.hidden if sheet.filter else ():
                model.set_row_hidden(index, row, True)
            for (row, column), cell in sheet.cells():
                if cell.formula:
                    model.set_user_input(index, row, column, self.translate(cell.formula).text)
                elif not isinstance(cell.value, str):
                    model.update_cell_with_number(index, row, column, cell.value)
                elif cell.value:
                    model.update_cell_with_text(index, row, column, cell.value)
                else:
                    continue
                own.add((index, row, column))
        try:
            model.evaluate()
        except BaseException as error:
            if type(error).__name__ != "PanicException":  # Rust's, which cannot be imported.
                raise
            self.has_failed = True
            return
        self._spilled = {*model.get_all_cells()} - own

    def at(self, sheet: int, place: Place) -> Result:
        cell = self._sheets[sheet].cell(place)
        if not cell.formula and (sheet, *place) not in self._spilled:
            return Result(cell, cell.value, "text" if isinstance(cell.value, str) else "number")
        if self.has_failed:
            return Result(cell, "#NUM!", "error")
        value = self._model.get_cell_value(sheet, *place)
        if isinstance(value, bool):
            return Result(cell, str(value).upper(), "logical")
        if isinstance(value, float):
            return Result(cell, value + 0.0, "number")  # The sum has no negative zero.
        failed = self._model.get_cell_type(sheet, *place) == ironcalc.CellType.ErrorValue
        return Result(cell, value or "", "error" if failed else "text")

    def results(self, sheet: int) -> Iterator[tuple[Place, Result]]:
        """Yields every cell that has a record or that a formula spills into, in reading order."""
        places = [place for place, _ in self._sheets[sheet].cells()]
        spilled = {(row, column) for index, row, column in self._spilled if index == sheet}
        if spilled := {at for at in spilled if at[0] <= LAST_ROW and at[1] <= LAST_COLUMN}:
            places = sorted({*places, *spilled})
        return ((place, self.at(sheet, place)) for place in places)


calculated = lru_cache(maxsize=8)(Calculation)
"""An edit is worked out by the store, by the grader and for the page, and this lets them share."""
