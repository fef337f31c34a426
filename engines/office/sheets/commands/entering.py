"""The commands that enter, clear and format cells."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import AfterValidator, Field

from ....world import World
from ..functions import LONGEST_TEXT
from ..notation import CURRENCY, DATE, entered, is_date
from ..ranges import LAST_COLUMN, LAST_ROW, Address, Place, Range
from ..records import BLANK, Cell, Sheet, Sheets
from ..references import QUOTED, copied, references
from .history import Edit, with_sheet

Typed = Annotated[
    str, Field(max_length=LONGEST_TEXT), AfterValidator(lambda text: re.sub("[\0-\37]", " ", text))
]
Rows = Annotated[
    list[Annotated[list[Typed], Field(max_length=LAST_COLUMN)]], Field(max_length=LAST_ROW)
]
_FORMATS = (
    r"^(|\$?(#,##)?0(\.0{1,10})?%?|\$?#,##0(\.0{1,10})?;\(\$?#,##0(\.0{1,10})?\)"
    r"|mm/dd/yyyy|yyyy-mm-dd|dd-mmm-yyyy|mmm yyyy)$"
)
_KEEPS_UNITS = re.compile(r"(?:SUM|SUBTOTAL|AVERAGE|MEDIAN|MIN|MAX|ROUND\w*|ABS|)\(")


def _implied_format(formula: str, sheets: Sheets, own: Sheet) -> str:
    """Returns the format that a formula takes from its function or the cells that it refers to."""
    bare = re.sub(QUOTED, "", formula)
    if re.match(r"=[-+]?(?:DATE|EDATE|EOMONTH|TODAY)\(", bare) and "-" not in bare:
        return DATE
    if re.match(r"=[-+]?(?:I?PMT|PPMT|N?PV|FV)\(", bare):
        return CURRENCY
    named, formats = {sheet.name.casefold(): sheet for sheet in sheets}, list[str]()
    for one in references(formula):
        sheet = named.get(one.sheet.casefold(), own)
        ends = (one.range[:2], (one.range.top + 1, one.range.left))[: 2 - one.is_cell]
        formats += [format for end in ends if (format := sheet.cell(end).format)][:1]
    amounts = [format for format in formats if "%" not in format]
    if not all(map(_KEEPS_UNITS.fullmatch, re.findall(r"[\w.]*\(", bare))):
        return ""
    if amounts[1:] and ("/" in bare or (is_date(amounts[0]) and "-" in bare)):
        return ""
    return next(iter(amounts or formats * ("*" not in bare)), "")


def typed_in(sheets: Sheets, index: int, texts: dict[Place, str], year: int) -> Sheets:
    sheet, cells = sheets[index], dict[Place, Cell]()
    for place, text in texts.items():
        old = sheet.cell(place)
        if text and not old.format:
            old = replace(old, format=sheet.column(place[1]).format)
        cells[place] = entered(text, old, year)
    sheets = with_sheet(sheets, index, sheet := sheet.put(cells))
    implied = {
        place: replace(cell, format=_implied_format(cell.formula, sheets, sheet))
        for place, cell in cells.items()
        if cell.formula and not cell.format
    }
    return with_sheet(sheets, index, sheet.put(implied))


def laid_out(rows: Sequence[Sequence[str]], top: int = 1, left: int = 1) -> dict[Place, str]:
    return {
        (down, across): text
        for down, row in enumerate(rows, top)
        for across, text in enumerate(row, left)
    }


class SetCells(Edit):
    """Enter rows of cells from a range's first cell, each as it would be typed in Excel.

    `$1,250.00`, `5%` and `03/14/2026` are numbers, `=SUM(B2:B9)` is a formula, `'007` is text and
    an empty text clears. A single cell is entered all over the range, as if it were filled.
    """

    range: Address
    rows: Rows

    def edited(self, world: World, sheets: Sheets, index: int) -> tuple[Sheets, str]:
        cells = Range.of(self.range)
        texts = laid_out(self.rows, cells.top, cells.left)
        if len(texts) == 1 and (text := texts.get(cells[:2])) is not None:
            texts = {
                (row, column): copied(text, row - cells.top, column - cells.left)
                if text.startswith("=") and (row, column) != cells[:2]
                else text
                for row in sheets[index].shown_rows(cells) or [cells.top]
                for column in cells.columns
            }
        receipt = f"Entered {len(texts):,} cell{'s' * (len(texts) != 1)}."
        return typed_in(sheets, index, texts, world.today.year), receipt


class FormatCells(Edit):
    """Set the number format, the weight or the columns' width of a range, or freeze top rows."""

    range: Address
    format: str | None = Field(
        default=None,
        pattern=_FORMATS,
        description="Such as $#,##0.00, #,##0;(#,##0), 0.0% or mm/dd/yyyy. Empty is General.",
    )
    bold: bool | None = None
    width: int | None = Field(default=None, ge=24, le=600, description="In pixels.")
    frozen: int | None = Field(default=None, ge=0, le=10, description="Rows that stay in view.")

    def edited(self, world: World, sheets: Sheets, index: int) -> tuple[Sheets, str]:
        sheet, cells = sheets[index], Range.of(self.range)
        whole = len(cells.rows) == LAST_ROW
        styles = self.model_dump(include={"format", "bold"}, exclude_none=True)
        rows = sheet.shown_rows(cells._replace(bottom=len(sheet.rows)) if whole else cells)
        places = ((row, column) for row in rows for column in cells.columns if styles)
        kept = (at for at in places if not whole or sheet.cell(at) != BLANK)
        sheet = sheet.put({at: replace(sheet.cell(at), **styles) for at in kept})
        shared = {"width", "format"} if whole else {"width"}
        if changes := self.model_dump(include=shared, exclude_none=True):
            columns = (
                replace(sheet.column(n), **changes) if n in cells.columns else sheet.column(n)
                for n in range(1, max(cells.right, len(sheet.columns)) + 1)
            )
            sheet = replace(sheet, columns=tuple(columns))
        if self.frozen is not None:
            sheet = replace(sheet, frozen=self.frozen)
        return with_sheet(sheets, index, sheet), f"Formatted {cells}."
