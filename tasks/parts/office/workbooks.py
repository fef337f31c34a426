"""Puts workbooks on file, and makes a task's entries in them, through tools or on screen."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from ....engines import ListWorkbooks, ReadCells, Rng, SetCells, World
from ....engines.office.records import Office
from ....engines.office.sheets.commands.reports import cell_of
from ....engines.office.sheets.commands.workbooks import fitted, row_fact
from ....engines.office.sheets.ranges import Range, name_of
from ....engines.office.sheets.records import Cell, Sheet, Workbook
from ...checks import Move
from ...solving import Operator

Rows = Mapping[str, int]
"""The row of each label in column A."""
_OTHERS = {
    "Meter readings": ("Quarter", "Kilowatt hours", ("First", "Second", "Third")),
    "Gift ideas": ("For", "At most", ("Cousin", "Neighbor", "Coach", "Teacher")),
    "Running log": ("Week", "Minutes", ("One", "Two", "Three", "Four")),
    "Garden plan": ("Bed", "Seedlings", ("North", "South", "Porch")),
}


def bold(*values: object) -> list[Cell]:
    """Returns a title, or a table's headings."""
    return [replace(cell_of(value), bold=True) for value in values]


def sheet(name: str, *rows: Sequence[object], frozen: int = 0) -> Sheet:
    cells = {
        (row, column): cell_of(value)
        for row, values in enumerate(rows, 1)
        for column, value in enumerate(values, 1)
    }
    return fitted(Sheet(name, frozen=frozen, is_scratch=False).put(cells))


def file_workbook(world: World, rng: Rng, name: str, *sheets: Sheet) -> Workbook:
    """Files a workbook, beside two that have nothing to do with the task."""
    wanted = {name: sheets}
    for other in rng.sample([*_OTHERS], 2):
        first, second, labels = _OTHERS[other]
        rows = ([label, rng.integer(20, 90)] for label in labels)
        wanted[other] = (sheet("Sheet1", bold(first, second), *rows),)
    books, ids = world.state(Office).workbooks, rng.sample(range(100, 1000), len(wanted))
    for id, (title, held) in sorted(zip(ids, wanted.items(), strict=True)):
        books[f"w{id}"] = Workbook(f"w{id}", title, held, is_scratch=False)
    return books[f"w{ids[0]}"]


def rows_of(one: Sheet) -> Rows:
    return {str(row[0].value): number for number, row in enumerate(one.rows, 1) if row}


def top_fact(book: Workbook) -> str:
    return row_fact(book.id, book.sheets[0].name, 1)


class Entry(NamedTuple):
    """A text that is typed into a range's first cell, and filled over the rest."""

    range: str
    text: str
    why: str = ""


def looking(book: Workbook) -> list[Move]:
    return [ListWorkbooks(), *(ReadCells(workbook=book.id, sheet=s.name) for s in book.sheets)]


def entering(book: Workbook, entries: Sequence[Entry]) -> list[SetCells]:
    return [SetCells(workbook=book.id, range=one.range, rows=[[one.text]]) for one in entries]


async def open_workbook(ui: Operator, name: str) -> None:
    await ui.open("office", "sheets", say="The workbook is in the office.")
    await ui.click((await ui.find_row("workbooks", name=name)).control("open"))


def key_of(address: str) -> str:
    return f"grid.{address[1:]}:{address[0]}"


async def read_rows(ui: Operator, columns: str = "A") -> dict[int, list[str]]:
    """Returns some columns of the open sheet's filled rows, down to the first two blank ones."""
    rows: dict[int, list[str]] = {}
    for number in count(1):
        if not ui.text(f"grid.{number}.head"):
            await ui.find_row("grid", str(number))
        if any(texts := [ui.text(f"grid.{number}:{column}") for column in columns]):
            rows[number] = texts
        elif number - 1 not in rows:
            break
    return rows


async def read_labels(ui: Operator) -> Rows:
    return {label: number for number, [label] in (await read_rows(ui)).items()}


async def enter(ui: Operator, entries: Sequence[Entry]) -> None:
    for address, text, why in entries:
        cells = Range.of(address)
        first, last = name_of(cells[:2]), name_of(cells[2:])
        ui.note(why)
        if ui.text("sheet.name") != first:
            await ui.click(key_of(first))
        await ui.type(f"{text}\n")
        if first == last:
            continue
        is_near = ui.text(f"grid.{cells.bottom + 2}.head") and cells.right <= 6
        if is_near and (len(cells.rows) == 1 or len(cells.columns) == 1):
            await ui.click(key_of(first), say=f"The same goes for the cells up to {last}.")
            await ui.drag("grid.handle", key_of(last))
            continue
        await ui.fill("sheet.name", f"{address}\n", say=f"The same goes for all of {address}.")
        if cells.rows[1:]:
            await ui.press("ctrl", "d", say="Fill down.")
        if cells.columns[1:]:
            await ui.press("ctrl", "r", say="Fill to the right.")
