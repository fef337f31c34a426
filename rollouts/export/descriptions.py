"""Words that pick out one control on a screen, from what a step recorded of it."""

import re

from ...agents.narration import SHEET_CELL
from ...trajectories.trajectory import Target

_LONGEST_NAME = 80
_NOUNS = {
    "button": "button", "link": "link", "checkbox": "checkbox", "radio": "radio button",
    "textbox": "field", "combobox": "field", "option": "option", "slider": "slider",
    "tab": "tab", "menuitem": "menu item",
}  # fmt: skip


def description_of(target: Target) -> str | None:
    """Returns None for a control whose name may also be that of others, as down a table."""
    key = (target.key or "").partition("=")[0]
    if cell := SHEET_CELL.fullmatch(key):
        return f"cell {cell[2]}{cell[1]}"
    if target.role not in _NOUNS or not 0 < len(target.name) <= _LONGEST_NAME:
        return None
    # In a row, a key is `table.record.control`. Then the name must tell the record.
    if (record := ".".join(key.split(".")[1:-1])) and _plain(record) not in _plain(target.name):
        return None
    return f'the "{target.name}" {_NOUNS[target.role]}'


def _plain(text: str) -> str:
    words = re.findall(r"[^\W_]+", text.casefold())
    return f" {' '.join(words)} "
