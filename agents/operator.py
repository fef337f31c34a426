"""Runs a solution's steps on screen, from the accessibility tree alone and by grid actions."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from ..engines import Money
from ..engines.dates import numeric_date
from ..sandbox import Node, Observation
from ..tasks import Row
from ..tasks.solving.cells import DATE, day
from . import narration
from .agent import Reply
from .panes import cutting_pane, likeliest_pane

MOST_NUDGES = 20
_OVERLAP = {"up": 100, "down": 100, "left": 400, "right": 400}
"""Pixels kept from one paneful to the next, since a header or a first column may stay put."""
_SEEKING, _READING = "to find it, as it is out of view", "to see the rest of the table"


class Lost(Exception):
    """The error for a solution that looked for something that the screen does not have."""


class TreeOperator:
    """A `tasks.Operator` that uses the accessibility tree. That class describes each method."""

    def __init__(self, first: Observation, step: Callable[[Reply], Awaitable[Observation]]) -> None:
        self._observation, self._step = first, step
        self._heard, self._notes = list[str](), list[str]()
        self._headings: dict[str, dict[str, str]] = {}
        self._last_seen: dict[str, tuple[str, int]] = {}
        """For each key in a table that was read: its pane, and how far that was scrolled."""

    def note(self, text: str | None) -> None:
        if text and text not in self._notes:
            self._notes.append(text)

    async def open(self, app: str, page: str | None = None, *, say: str | None = None) -> None:
        for key in (f"apps.{app}", *([f"nav.{page}"] if page else [])):
            if "current" not in (await self._reveal(key)).states:
                await self.click(key, say=say)
                say = None

    async def click(self, key: str, *, say: str | None = None) -> None:
        node = await self._aim(key, say)
        verb = "Tick" if node.role == "checkbox" and "checked" not in node.states else "Click"
        await self._do(f"{verb} {self._named(node)}.", self._at("left_click", node))

    async def double_click(self, key: str, *, say: str | None = None) -> None:
        node = await self._aim(key, say)
        await self._do(f"Double-click {self._named(node)}.", self._at("double_click", node))

    async def fill(self, key: str, value: object, *, say: str | None = None) -> None:
        field, typing = await self._aim(key, say), typing_of(value)
        actions = [] if "focused" in field.states else [self._at("left_click", field)]
        if field.value:
            actions.append({"action": "key", "keys": ["ctrl", "a"]})
        await self._do(narration.typing(typing["text"], self._named(field)), *actions, typing)

    async def choose(self, key: str, label: str, *, say: str | None = None) -> None:
        def wanted(text: str | None) -> bool:
            text, plain = _standard(text or ""), _standard(label)
            return text == plain or text.startswith(f"{plain} (")

        def shown() -> Node | None:
            return next((o for o in self._require(key).children if wanted(o.name)), None)

        if wanted((field := await self._aim(key, say)).value):
            return
        await self._do(f"Open the {field.name} list.", self._at("left_click", field))
        if not shown():
            await self._do(f'It is out of view. Type "{label}" to jump to it.', typing_of(label))
        if not (option := shown()):
            options = ", ".join(o.name for o in self._require(key).children) or "none"
            raise Lost(f"{key} has no option {label!r}. Options in view: {options}.")
        await self._do(f'Pick "{option.name}".', self._at("left_click", option))

    async def type(self, text: object, *, say: str | None = None) -> None:
        self.note(say)
        await self._do(narration.typing(typing_of(text)["text"]), typing_of(text))

    async def press(self, *keys: str, say: str | None = None) -> None:
        self.note(say)
        purpose = " to go back" if keys == ("alt", "left") else ""
        await self._do(f"Press {'+'.join(keys).title()}{purpose}.", {"action": "key", "keys": keys})

    async def drag(self, key: str, onto: str, *, say: str | None = None) -> None:
        start, end = await self._aim(key, say), self._require(onto)
        told = f"Drag {self._named(start)} onto {self._named(end)}."
        await self._do(told, _dragging(start.center, end.center))

    async def slide(self, key: str, value: int, *, say: str | None = None) -> None:
        slider = await self._aim(key, say)
        (low, high), (left, _, right, _) = slider.range or (0, 1), slider.box

        def point(at: float) -> tuple[int, int]:
            thumb = 6  # About half the thumb's width, which the track's ends leave free.
            along = (right - left - 2 * thumb) * (at - low) / (high - low)
            return round(left + thumb + along), slider.center[1]

        drag = _dragging(point(float(slider.value or low)), point(value))
        await self._do(f"Drag {self._named(slider)} to about {value}.", drag)
        for _ in range(MOST_NUDGES):
            if (at := float(self._require(key).value or low)) == value:
                return
            await self.press(
                "right" if at < value else "left", say=f"It is at {at:g}, not {value}."
            )
        raise Lost(f"{key} does not stop at {value}.")

    async def hover(self, key: str, along: float, *, say: str | None = None) -> None:
        move = {"action": "mouse_move", "coordinate": _along(await self._aim(key, say), along)}
        await self._do(f"Point {along:.0%} of the way across.", move)

    async def sweep(self, key: str, start: float, end: float, *, say: str | None = None) -> None:
        node = await self._aim(key, say)
        await self._do("Drag across it.", _dragging(_along(node, start), _along(node, end)))

    async def read(self, key: str, words: str = "") -> str:
        node = await self._reveal(key)
        self.note(narration.reading(self._tree, node, _shown(node), words))
        return _text(node)

    def text(self, key: str) -> str:
        return _text(node) if (node := self._tree.find(key)) else ""

    async def read_table(self, key: str, /, **cells: object) -> list[Row]:
        return [row async for row in self._rows(key) if _has(row, cells)]

    async def find_row(self, key: str, record: str | None = None, /, **cells: object) -> Row:
        def wanted(row: Row) -> bool:
            return (record is None or row.key == f"{key}.{record}") and _has(row, cells)

        if record and f"{key}.{record}" in self._last_seen:
            await self._scroll_back_to(f"{key}.{record}")
        await self._reveal(key)
        if row := next(filter(wanted, self._rows_in_view(key)), None):
            return row
        async for row in self._rows(key):
            if wanted(row):
                return row
        raise Lost(f"{key} has no row with {record or cells}.")

    async def wait(self, seconds: int, *, say: str | None = None) -> None:
        self.note(say)
        span = f"{seconds // 60} minutes" if seconds >= 120 else f"{seconds} seconds"
        await self._do(f"Wait {span}.", {"action": "wait", "time": seconds})

    async def ask(self, question: str, *, say: str | None = None) -> str:
        self.note(say)
        await self._do("Ask the user.", {"action": "ask_user", "text": question})
        return self._observation.message or ""

    def heard(self) -> list[str]:
        return list(self._heard)

    async def answer(self, text: object, *, say: str | None = None) -> str | None:
        self.note(say)
        await self._do(f"Answer: {str(text).rstrip('.')}.", {"action": "answer", "text": str(text)})
        return self._observation.message

    async def decline(self, *, say: str) -> None:
        self.note(say)
        await self._do("End the task as a failure.", {"action": "terminate", "status": "failure"})

    async def finish(self) -> None:
        """Ends the episode as a success, with what the page last reported."""
        self.note(self.text("notice") and f"The page reports: {self.text('notice')}")
        await self._do("All that was asked is done.", {"action": "terminate", "status": "success"})

    async def _do(self, told: str, *actions: dict[str, Any]) -> None:
        """Takes a step. Its narration is what was noted since the last, and then `told`."""
        said, self._notes = " ".join([*self._notes, told]), []
        self._observation = await self._step(Reply(actions, narration=said))
        if message := self._observation.message:
            self._heard.append(message)
            self.note(f"The user says: {message}")

    async def _aim(self, key: str, say: str | None) -> Node:
        self.note(say)
        return await self._reveal(key)

    def _at(self, action: str, node: Node) -> dict[str, Any]:
        return {"action": action, "coordinate": node.center}

    def _named(self, node: Node) -> str:
        return narration.control(self._tree, node)

    @property
    def _tree(self) -> Node:
        if self._observation.tree is None:
            raise Lost("The episode must be opened with tree=True.")
        return self._observation.tree

    def _require(self, key: str) -> Node:
        if node := self._tree.find(key):
            return node
        keys = [node.key for node in self._tree.walk() if node.key]
        near = ", ".join(get_close_matches(key, keys, cutoff=0.4)) or "none"
        raise Lost(f"There is no {key} on {self._observation.url}. Keys like it in view: {near}.")

    def _room(self, pane: str, direction: str) -> int:
        node = self._tree.find(pane)
        return getattr(node.overflow, direction) if node and node.overflow else 0

    async def _scroll(self, pane: str, direction: str, why: str, amount: int | None = None) -> bool:
        """Turn the wheel over a pane, by most of its height if not told; False if it is stuck."""
        if not (room := self._room(pane, direction)):
            return False
        node = self._require(pane)
        left, top, right, bottom = node.box
        # Near its edge, the wheel is over this pane and not over one inside it.
        inner = any(child.overflow for child in list(node.walk())[1:])
        point = (left + 3, (top + bottom) // 2) if inner else node.center
        span = bottom - top if direction in ("up", "down") else right - left
        page = max(span * self._side(direction) // 1000 - _OVERLAP[direction], 40)
        wheel = {"direction": direction, "amount": min(amount or page, room)}
        await self._do(
            f"Scroll {direction} {why}.", {"action": "scroll", "coordinate": point, **wheel}
        )
        return self._room(pane, direction) != room

    def _side(self, direction: str) -> int:
        """The viewport's height or width in pixels, from the screenshot's PNG header."""
        at = 20 if direction in ("up", "down") else 16
        return int.from_bytes((self._observation.screenshot or b"")[at : at + 4])

    async def _seek(self, key: str, pane: str, *directions: str) -> None:
        for direction in directions:
            while not self._tree.find(key) and await self._scroll(pane, direction, _SEEKING):
                pass

    async def _scroll_back_to(self, key: str) -> None:
        pane, top = self._last_seen[key]
        if not self._tree.find(key) and (distance := top - self._room(pane, "up")):
            direction = "down" if distance > 0 else "up"
            await self._scroll(pane, direction, "to where I saw that row", abs(distance))

    async def _reveal(self, key: str) -> Node:
        if key in self._last_seen:
            await self._scroll_back_to(key)
        if node := self._tree.find(key):
            return node
        group, (row, _, column) = key.partition(".")[0], key.rpartition(":")
        # A cell, or a control in a row that is in view: its row, then sideways.
        if "." in row and column:
            await self._reveal(row)
        if any(n.role == "row" and key.startswith(n.key or " ") for n in self._tree.walk()):
            await self._seek(key, f"{group}:pane", "right", "left")
        tried = set[str]()
        # Scrolling one pane may bring another into view.
        while not self._tree.find(key) and (pane := likeliest_pane(self._tree, group, tried)):
            tried.add(pane)
            await self._seek(key, pane, "down", "up", "right", "left")
        return self._require(key)

    def _rows_in_view(self, key: str) -> list[Row]:
        pane, rows = f"{key}:pane", list[Row]()
        table = self._tree.find(key)
        headings = self._headings.setdefault(key, {})  # They may have been scrolled away.
        headings |= narration.headings(table) if table else {}
        for row in table.children if table else ():
            if row.key:
                cells = {c.key.rpartition(":")[2]: _shown(c) for c in row.children if c.key}
                standard = {column: _standard(text) for column, text in cells.items()}
                rows.append(Row(row.key, standard, headings, cells))
                place = pane, self._room(pane, "up")
                self._last_seen |= {node.key: place for node in row.walk() if node.key}
        return rows

    async def _rows(self, key: str) -> AsyncIterator[Row]:
        await self._reveal(key)
        pane, read = f"{key}:pane", set[str]()
        await self._scroll(pane, "up", _READING, self._room(pane, "up"))
        while await self._uncut(key, "up"):
            pass
        while True:
            for row in self._rows_in_view(key):
                if row.key not in read:
                    read.add(row.key)
                    yield row
            if not (await self._uncut(key, "down") or await self._scroll(pane, "down", _READING)):
                return

    async def _uncut(self, key: str, direction: str) -> bool:
        """Scrolls the page or document around a table, which on a small screen may hide one end."""
        pane = cutting_pane(self._tree, key, direction)
        return bool(pane and await self._scroll(pane, direction, _READING))


def _has(row: Row, cells: dict[str, object]) -> bool:
    return all(row[column] == _standard(str(text)) for column, text in cells.items())


def _shown(node: Node) -> str:
    """What an element shows: a field's value, or else its own text."""
    values = (inner.value for inner in node.walk() if inner.value is not None)
    return next(values, node.name)


def _text(node: Node) -> str:
    return _standard(_shown(node))


def _standard(text: str) -> str:
    """Rewrites a leading date, if a skin wrote one, in the standard skin's format."""
    found = DATE.match(text)
    if found and text[0].isdigit() and text[found.end() :][:1] in ("", " "):
        with suppress(ValueError):
            return numeric_date(day(text)) + text[found.end() :]
    return text


def _along(node: Node, share: float) -> tuple[int, int]:
    left, _, right, _ = node.box
    return round(left + (right - left) * share), node.center[1]


def typing_of(value: object) -> dict[str, Any]:
    return {"action": "type", "text": value.plain if isinstance(value, Money) else str(value)}


def _dragging(start: tuple[int, int], end: tuple[int, int]) -> dict[str, Any]:
    return {"action": "left_click_drag", "start_coordinate": start, "coordinate": end}
