"""Undo and redo, and the base of every command that they can take back."""

from abc import abstractmethod
from dataclasses import replace
from itertools import accumulate
from typing import Annotated

from pydantic import Field

from ....refusals import Refusal, find
from ....requests import Command
from ....world import World
from ...records import Office
from ..calculation import MOST_CELLS, check_workable
from ..records import Patch, Sheet, Sheets, Version, Workbook

MOST_UNDOS = 100
SheetName = Annotated[str, Field(max_length=31, description="By default, the first sheet.")]


def workbook(world: World, id: str) -> Workbook:
    return find(world.state(Office).workbooks, id, "workbook")


def with_sheet(sheets: Sheets, index: int, sheet: Sheet) -> Sheets:
    return *sheets[:index], sheet, *sheets[index + 1 :]


def _version(old: Sheets, new: Sheets) -> Version:
    patches: list[Patch] = []
    for index, sheet in enumerate(old):
        now = new[index].rows if index < len(new) else ()
        rows = ((n, row) for n, row in enumerate(sheet.rows) if now[n : n + 1] != (row,))
        patches.append(Patch(replace(sheet, rows=()), len(sheet.rows), tuple(rows)))
    return tuple(patches)


def _restored(version: Version, new: Sheets) -> Sheets:
    sheets: list[Sheet] = []
    for index, patch in enumerate(version):
        rows = dict(enumerate(new[index].rows if index < len(new) else ())) | dict(patch.rows)
        sheets.append(replace(patch.sheet, rows=tuple(rows[n] for n in range(patch.length))))
    return tuple(sheets)


def _recent(versions: tuple[Version, ...]) -> tuple[Version, ...]:
    """Returns the latest versions that hold no more cells than a workbook may."""
    sizes = (sum(len(row) for one in patches for _, row in one.rows) for patches in versions[::-1])
    count = sum(size <= MOST_CELLS for size in accumulate(sizes))
    return versions[-min(count, MOST_UNDOS) :]


class Edit(Command):
    workbook: str
    sheet: SheetName = ""

    @abstractmethod
    def edited(self, world: World, sheets: Sheets, index: int) -> tuple[Sheets, str]:
        """Returns the workbook's sheets once the one at `index` is edited, and a receipt."""

    def apply(self, world: World) -> str:
        book = workbook(world, self.workbook)
        sheets, receipt = self.edited(world, book.sheets, book.index(self.sheet))
        if sheets != book.sheets:
            check_workable(sheets, world.today)
            undo = _recent((*book.undo, _version(book.sheets, sheets)))
            world.state(Office).workbooks[book.id] = replace(
                book, sheets=sheets, undo=undo, redo=()
            )
        return receipt


class UndoEdit(Command):
    """Take back a workbook's last edit, or with `redo` make again the last that was taken back."""

    workbook: str
    redo: bool = False

    def apply(self, world: World) -> str:
        book = workbook(world, self.workbook)
        taken, given = (book.redo, book.undo) if self.redo else (book.undo, book.redo)
        if not taken:
            raise Refusal(f"There is nothing to {'redo' if self.redo else 'undo'}.")
        sheets = _restored(taken[-1], book.sheets)
        taken, given = taken[:-1], (*given, _version(book.sheets, sheets))
        undo, redo = (given, taken) if self.redo else (taken, given)
        world.state(Office).workbooks[book.id] = replace(book, sheets=sheets, undo=undo, redo=redo)
        return "Redone." if self.redo else "Undone."
