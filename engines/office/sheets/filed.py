"""The graded table of workbooks. Only what the sheets that were on file hold is a change."""

from typing import Any

from ...history.tables import Change, Table
from ...world import World
from ..records import Office
from .ranges import name_of
from .records import Value, Workbook


def _contents(book: Workbook) -> dict[str, tuple[Value, str]]:
    return {
        f"{sheet.name}!{name_of(place)}": (cell.value, cell.formula)
        for sheet in book.sheets
        if not sheet.is_scratch
        for place, cell in sheet.cells()
        if cell.is_filled
    }


class _Filed(Table):
    def is_incidental(self, before: Any, after: Any) -> bool:
        if (before or after).is_scratch:
            return True
        return bool(after) and (before.name, _contents(before)) == (after.name, _contents(after))

    def change(self, start: World, end: World, id: str, before: Any, after: Any) -> Change:
        text = f"Deleted the workbook {before.name}"
        if after:
            old, new = _contents(before), _contents(after)
            cells = [cell for cell in old | new if old.get(cell) != new.get(cell)]
            listed = ", ".join(cells[:3]) + f" and {len(cells) - 3} more" * (len(cells) > 3)
            text = f"Changed {listed or 'the name'} in the workbook {before.name}"
        return Change(self.name, id, before, after, frozenset(), text)

    def contents(self, record: Any) -> Any:
        """No workbook that is made anew stands in for one that was deleted."""
        return record


FILED = _Filed("office.workbooks", lambda world: world.state(Office).workbooks)
