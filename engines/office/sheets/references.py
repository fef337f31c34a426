"""The references in a formula's text, and how they follow cells that are copied or moved."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from string import ascii_uppercase as LETTERS

from ironcalc import column_number_from_name, quote_name

from .ranges import LAST_COLUMN, LAST_ROW, WHOLE, Range

QUOTED = r'"(?:[^"]|"")*"?'
_COLUMN, _ROW = r"\$?[A-Z]{1,3}", r"\$?[0-9]{1,7}"
_SHEET = r"'(?:[^']|'')+'|[\w.]+"
REFERENCE = re.compile(
    rf"{QUOTED}|(?<![\w.$#])(?:(?P<sheet>{_SHEET})!)?"
    rf"(?P<cells>{_COLUMN}{_ROW}(?::{_COLUMN}{_ROW})?|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW})(?![\w(!.])",
    re.IGNORECASE,
)
_CORNER = re.compile(r"(?:(\$?)([A-Z]+))?(?:(\$?)([0-9]+))?")
BROKEN = "#REF!"


@dataclass(frozen=True)
class Reference:
    sheet: str
    """Empty for the formula's own."""
    range: Range
    marks: tuple[str | None, ...]
    """For each side of the range, `$`, nothing, or None where a whole row or column omits it."""
    is_cell: bool

    def __str__(self) -> str:
        corners = [
            (f"{left}{LETTERS[column - 1]}" if left is not None else "")
            + (f"{top}{row}" if top is not None else "")
            for (row, column), (top, left) in (
                (self.range[:2], self.marks[:2]),
                (self.range[2:], self.marks[2:]),
            )
        ]
        sheet = f"{quote_name(self.sheet)}!" if self.sheet else ""
        return sheet + (corners[0] if self.is_cell else ":".join(corners))

    def is_on(self, sheet: str, own: str) -> bool:
        return (self.sheet or own).casefold() == sheet.casefold()


def _read(found: re.Match[str]) -> Reference:
    """Reads a reference. A range that runs past the last row ends there, but not one past Z."""
    texts = found["cells"].upper().split(":")
    rows, columns = list[tuple[int, str | None]](), list[tuple[int, str | None]]()
    for text, edge in zip((texts[0], texts[-1]), (WHOLE[:2], WHOLE[2:]), strict=True):
        left, letters, top, digits = next(_CORNER.finditer(text)).groups()
        rows.append((int(digits or edge[0]), top))
        wide = letters and (LAST_COLUMN + 1 if letters[1:] else column_number_from_name(letters))
        columns.append((wide or edge[1], left))
    (top, bottom), (left, right) = (
        sorted(two, key=lambda side: side[0]) for two in (rows, columns)
    )
    cells = Range(top[0], left[0], min(bottom[0], LAST_ROW), right[0])
    sheet = found["sheet"] or ""
    name = sheet[1:-1].replace("''", "'") if sheet.startswith("'") else sheet
    return Reference(name, cells, (top[1], left[1], bottom[1], right[1]), len(texts) == 1)


def _is_sound(cells: Range) -> bool:
    return bool(cells.rows and cells.columns) and WHOLE.holds(cells)


def references(formula: str) -> list[Reference]:
    read = (_read(found) for found in REFERENCE.finditer(formula) if found["cells"])
    return [one for one in read if _is_sound(one.range)]


def rewritten(formula: str, change: Callable[[Reference], Reference | str]) -> str:
    """Returns a formula with each reference changed. One that leaves the sheet is broken."""

    def written(found: re.Match[str]) -> str:
        if not found["cells"]:
            return found[0]
        new = change(old) if _is_sound((old := _read(found)).range) else BROKEN
        return new if isinstance(new, str) else str(new) if _is_sound(new.range) else BROKEN

    return REFERENCE.sub(written, formula)


def copied(formula: str, down: int, across: int) -> str:
    """Returns a formula for a cell that is this far off. What has a `$` stays."""

    def shift(old: Reference) -> Reference:
        steps = zip(old.range, old.marks, (down, across) * 2, strict=True)
        top, left, bottom, right = (side + step * (mark == "") for side, mark, step in steps)
        marks = [*old.marks]
        if top > bottom:
            top, bottom, marks[0], marks[2] = bottom, top, marks[2], marks[0]
        if left > right:
            left, right, marks[1], marks[3] = right, left, marks[3], marks[1]
        cells = Range(top, left, min(bottom, LAST_ROW), right)
        return replace(old, range=cells, marks=tuple(marks))

    return rewritten(formula, shift)


def stretched(cells: Range, axis: int, first: int, count: int) -> Range:
    """Returns a range once `count` rows (axis 0) or columns (1) are put in at `first`.

    A negative count deletes them. A range that loses all its cells comes back empty.
    """
    sides, end = [*cells], WHOLE[axis + 2]
    if (sides[axis], sides[axis + 2]) != (1, end):
        for side, nearest in ((axis, first), (axis + 2, first - 1)):
            if sides[side] >= first:
                sides[side] = max(sides[side] + count, nearest)
        sides[axis + 2] = min(sides[axis + 2], end)
    return Range(*sides)
