"""The operator of `oracle:varied`: it does a solution's work less evenly, and sometimes slips.

Another route takes as many steps as the plain one, and a slip takes one more.
"""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from itertools import pairwise
from typing import Any

from ..actions.grid import GRID
from ..actions.vocabulary import Point
from ..engines import Rng
from ..sandbox import Node, Observation
from . import narration
from .agent import Reply
from .operator import TreeOperator, typing_of

MOST_SLIPS = 2
"""In an episode, so that the task's budgets of steps and time still hold."""
_SLIP, _OTHER_ROUTE = 10, 35
"""The chances, in percent, wherever one is possible."""

_FIELDS = ("textbox", "combobox")
_PRESSED = ("button", "link", "checkbox", "radio", "option", "tab", "menuitem", "cell")
"""The roles for which it does not matter where a click lands, as it does on a chart."""
_BLANK = ("document", "dialog", "main", "group", "navigation", "complementary")
_ONE_LINE = 45
"""A taller link may be wrapped text, which does not fill its box."""
_TRIES = 12
_SELECT_ALL = {"action": "key", "keys": ["ctrl", "a"]}


class VariedOperator(TreeOperator):
    def __init__(
        self, first: Observation, step: Callable[[Reply], Awaitable[Observation]], rng: Rng
    ) -> None:
        super().__init__(first, lambda reply: step(replace(reply, history_only=self._slipping)))
        self._rng, self._slips, self._slipping = rng, 0, False
        self._choosing = False
        self._pointed = False
        """Whether a drag, a hover or a double click has left something that a click would clear."""

    async def click(self, key: str, *, say: str | None = None) -> None:
        node = await self._aim(key, say)
        if self._enter_submits(node) and self._rng.chance(_OTHER_ROUTE):
            told = f"Press Enter for {self._named(node)}."
            return await self._do(told, {"action": "key", "keys": ["enter"]})
        if self._may_slip():
            await (self._open_another(node) if key.startswith("nav.") else self._miss(node))
        return await super().click(key)

    async def fill(self, key: str, value: object, *, say: str | None = None) -> None:
        field, typing = await self._aim(key, say), typing_of(value)
        if field.role not in _FIELDS:
            return await super().fill(key, value)
        text, name = typing["text"], self._named(field)
        if (typo := self._mistyped(text)) and self._may_slip():
            # The narration says what was meant, as that of a real slip would.
            await self._slip(narration.typing(text, name), *self._enter(field), typing_of(typo))
            field = self._require(key)
            self.note(f'The field shows "{field.value}", which is mistyped.')
        return await self._do(narration.typing(text, name), *self._enter(field), typing)

    async def choose(self, key: str, label: str, *, say: str | None = None) -> None:
        self._choosing = True
        await super().choose(key, label, say=say)
        self._choosing = False

    async def _do(self, told: str, *actions: dict[str, Any]) -> None:
        for name in (action["action"] for action in actions):
            if name not in ("scroll", "key", "type", "wait"):
                self._pointed = name in ("left_click_drag", "mouse_move", "double_click")
        await super()._do(told, *actions)

    def _at(self, action: str, node: Node) -> dict[str, Any]:
        # In a field that holds text, the place of a click is the place of the caret.
        free = self._choosing or node.role in _PRESSED or (node.role in _FIELDS and not node.value)
        return {"action": action, "coordinate": self._somewhere_on(node) if free else node.center}

    def _somewhere_on(self, node: Node) -> Point:
        """Draws a point that is on all that the middle is on, and on nothing else."""
        left, top, right, bottom = node.box
        if node.role == "link" and bottom - top > _ONE_LINE:
            return node.center
        # The margin keeps off round corners, and the handles on a sheet's cells.
        across, down = max((right - left) // 10, 4), max((bottom - top) // 5, 4)
        if right - left > 2 * across and bottom - top > 2 * down:
            middle, draw = self._under(node.center), self._rng.integer
            for _ in range(_TRIES):
                point = draw(left + across, right - across), draw(top + down, bottom - down)
                if self._under(point) == middle:
                    return point
        return node.center

    def _under(self, point: Point, margin: int = 0) -> list[Node]:
        x, y = point
        return [
            node
            for node in self._tree.walk()
            if node.box[0] - margin <= x <= node.box[2] + margin
            and node.box[1] - margin <= y <= node.box[3] + margin
        ]

    def _enter(self, field: Node) -> list[dict[str, Any]]:
        """Returns a way to a field, after which typing replaces its text."""
        click = {"action": "left_click", "coordinate": self._somewhere_on(field)}
        focused, other = "focused" in field.states, self._rng.chance(_OTHER_ROUTE)
        if other and self._tab_reaches(field):
            return [{"action": "key", "keys": ["tab"]}]  # It also selects the text.
        if other and field.value and "\n" not in field.value and self._is_one_line(field):
            return [click | {"action": "triple_click"}]
        return [*[click] * (not focused), *[_SELECT_ALL] * bool(field.value)]

    def _tab_reaches(self, field: Node) -> bool:
        before = self._before_in_dialog(field)
        return bool(before and self._is_typed_in(before) and self._is_one_line(field))

    def _enter_submits(self, button: Node) -> bool:
        dialog = self._dialog
        typed_in = dialog and any(self._is_typed_in(node) for node in dialog.walk())
        return bool(dialog and typed_in and button.key == f"{dialog.key}.submit")

    def _before_in_dialog(self, field: Node) -> Node | None:
        nodes = self._dialog.walk() if self._dialog else ()
        stops = [node for node in nodes if node.role not in (*_BLANK, "text", "heading")]
        return next((a for a, b in pairwise(stops) if b is field), None)

    def _is_typed_in(self, node: Node) -> bool:
        return node.role == "textbox" and "focused" in node.states and self._is_one_line(node)

    def _is_one_line(self, node: Node) -> bool:
        return (node.box[3] - node.box[1]) * self._side("down") < _ONE_LINE * GRID

    @property
    def _dialog(self) -> Node | None:
        return next((node for node in self._tree.children if node.role == "dialog"), None)

    def _may_slip(self) -> bool:
        return self._slips < MOST_SLIPS and self._rng.chance(_SLIP)

    async def _slip(self, told: str, *actions: dict[str, Any]) -> None:
        """Takes a step that is only history. Its reasons are given again with the recovery."""
        reasons, self._slips, self._slipping = list(self._notes), self._slips + 1, True
        await self._do(told, *actions)
        self._notes, self._slipping = [*reasons, *self._notes], False

    async def _miss(self, node: Node) -> None:
        """Clicks on blank space beside a control, unless that could close or commit something."""
        tree, dialog = self._tree, self._dialog
        busy = self._pointed or any(
            "expanded" in one.states
            or one.role in ("menu", "listbox")
            or (not dialog and "focused" in one.states and one.role in _FIELDS)
            for one in tree.walk()
        )
        if busy or node.role not in ("button", "link") or tree.find("grid"):
            return
        left, top, right, bottom = node.box
        for _ in range(_TRIES):
            x, y = (
                self._rng.integer(left - 15, right + 15),
                self._rng.integer(top - 22, bottom + 22),
            )
            near = self._under((x, y), margin=4)
            inside = not dialog or dialog in self._under((x, y), margin=-4)
            if inside and 0 < min(x, y) <= max(x, y) < GRID and all(n.role in _BLANK for n in near):
                name = self._named(node)
                await self._slip(f"Click {name}.", {"action": "left_click", "coordinate": (x, y)})
                self.note("That click missed.")
                return

    async def _open_another(self, link: Node) -> None:
        """Opens the page beside the one that was meant."""
        pages = [node for node in self._tree.walk() if (node.key or "").startswith("nav.")]
        at = pages.index(link)
        beside = [n for n in pages[max(at - 1, 0) : at + 2] if n is not link]
        if beside := [node for node in beside if "current" not in node.states]:
            wrong = self._rng.choice(beside)
            await self._slip(f"Click {self._named(link)}.", self._at("left_click", wrong))
            self.note(f"That opened {self._named(wrong)}, which is the wrong page.")

    def _mistyped(self, text: str) -> str | None:
        """Returns the text with two neighbours swapped. A text that also presses keys has none."""
        pairs = [at for at in range(len(text) - 1) if text[at : at + 2].isalnum()]
        pairs = [at for at in pairs if text[at].lower() != text[at + 1].lower()]
        if not pairs or len(text) > 40 or not text.isprintable():
            return None
        at = self._rng.choice(pairs)
        return f"{text[:at]}{text[at + 1]}{text[at]}{text[at + 2 :]}"
