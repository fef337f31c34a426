"""What a solution can do at the screen, and how it says what it sees in a table."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from .cells import Row, number


class Operator(Protocol):
    """Controls go by key. One that is out of view is first scrolled to, with the wheel.

    Each step narrates its own action in the screen's words, after `say`, which gives the reason.
    A date that begins a cell or a text is read as `03/14/2026`, whatever the skin.
    """

    def note(self, text: str) -> None:
        """Add a sentence to the next step's narration."""

    async def open(self, app: str, page: str | None = None, *, say: str | None = None) -> None:
        """Go to an app, and to the page `nav.<page>` in it, unless they are open already."""

    async def click(self, key: str, *, say: str | None = None) -> None: ...

    async def double_click(self, key: str, *, say: str | None = None) -> None: ...

    async def fill(self, key: str, value: object, *, say: str | None = None) -> None:
        """Replace a field's text. A trailing newline presses Enter."""

    async def choose(self, key: str, label: str, *, say: str | None = None) -> None:
        """Pick the option of a drop-down that has this label, with or without a figure after it."""

    async def type(self, text: object, *, say: str | None = None) -> None: ...

    async def press(self, *keys: str, say: str | None = None) -> None: ...

    async def drag(self, key: str, onto: str, *, say: str | None = None) -> None: ...

    async def slide(self, key: str, value: int, *, say: str | None = None) -> None:
        """Drag a slider to about `value`, then nudge it there with the arrow keys."""

    async def hover(self, key: str, along: float, *, say: str | None = None) -> None:
        """Point at a spot `along` the element's width, from 0 to 1."""

    async def sweep(self, key: str, start: float, end: float, *, say: str | None = None) -> None:
        """Drag between two spots along the element's width."""

    async def read(self, key: str, words: str = "") -> str:
        """An element's text. It is narrated with its label, or just the sentence with `words`."""
        ...

    def text(self, key: str) -> str:
        """An element's text if it is in view, with no scrolling and no narration; else empty."""
        ...

    async def read_table(self, key: str, /, **cells: object) -> list[Row]:
        """Every row, or each with these cells, scrolling through the table from top to bottom."""
        ...

    async def find_row(self, key: str, record: str | None = None, /, **cells: object) -> Row:
        """The row of a record's id, or the first with these cells. It scrolls only that far."""
        ...

    async def wait(self, seconds: int, *, say: str | None = None) -> None: ...

    async def ask(self, question: str, *, say: str | None = None) -> str: ...

    def heard(self) -> list[str]:
        """All that the user has said since the brief, asked or not."""
        ...

    async def answer(self, text: object, *, say: str | None = None) -> str | None:
        """Returns the user's follow-up, if there is one."""

    async def decline(self, *, say: str) -> None:
        """End the episode, saying that the task cannot or should not be done."""


def see(ui: Operator, row: Row, column: str) -> str:
    """Returns a cell's text, and narrates it."""
    compare(ui, [row], column)
    return row[column]


def compare(ui: Operator, rows: Sequence[Row], *columns: str) -> None:
    """Narrates what some rows show in these columns."""
    for column in columns if rows else ():
        cells = "; ".join(f"{row.name}: {row.shown[column] or 'blank'}" for row in rows)
        heading = rows[0].headings.get(column)
        ui.note(f'Under "{heading}" I see {cells}.' if heading else f"I see {cells}.")


def highest(
    ui: Operator, rows: Sequence[Row], column: str, key: Callable[[str], Any] = number
) -> Row:
    """Returns the row with the highest figure in a column, and narrates the comparison."""
    compare(ui, rows, column)
    ui.note(f"{(row := max(rows, key=lambda row: key(row[column]))).name} is the highest.")
    return row


def lowest(
    ui: Operator, rows: Sequence[Row], column: str, key: Callable[[str], Any] = number
) -> Row:
    compare(ui, rows, column)
    ui.note(f"{(row := min(rows, key=lambda row: key(row[column]))).name} is the lowest.")
    return row
