"""The clicks that hit no control, and what was lost to each."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ...actions import Action
from ...actions.vocabulary import Click, Drag, Point, Type
from ...trajectories import Step
from ...trajectories.trajectory import Target
from ..conduct import sent
from .entering import plain, row_of

NEAR = 25
"""How far a control's box may be from a missed click, on the grid, to be what it was aimed at."""
_CONTROLS = {
    "button", "checkbox", "combobox", "img", "link", "menuitem", "option", "radio", "slider",
    "tab", "textbox",
}  # fmt: skip


class Input(NamedTuple):
    step: int
    action: Action
    target: Target | None

    @property
    def key(self) -> str:
        return (self.target.key or "") if self.target else ""

    @property
    def is_hit(self) -> bool:
        return isinstance(self.action, Click) and hits(self.action, self.target)


class Misses:
    """`undone` has the records and values of the work that the agent left."""

    def __init__(self, steps: Sequence[Step], undone: Collection[str]) -> None:
        self._steps, self._undone = steps, undone
        self._inputs = [
            Input(number, *pair)
            for number, step in enumerate(steps)
            for pair in zip(step.actions, step.targets, strict=False)
        ]
        self.points: dict[int, Point] = {}
        """Where each step's first miss landed."""
        self._places: dict[int, int] = {}
        for place, (number, action, _) in enumerate(self._inputs):
            point = action.coordinate if isinstance(action, Click) else None
            if point and number not in self.points and self._missed(place):
                self.points[number], self._places[number] = point, place

    def aimed_again(self, number: int) -> bool:
        """Whether the next click on a control was close to a step's miss."""
        hit = next((one for one in self._inputs if one.step > number and one.is_hit), None)
        return hit is not None and self._is_near(number, hit)

    def lost_input(self, number: int) -> bool:
        """Whether a miss cost typing, a choice or a row's part in the work, for good."""
        place = self._places[number]
        later = self._inputs[place + 1 :]
        return (
            self._lost_typing(number, later)
            or self._lost_choice(place, later)
            or self._lost_row(self._inputs[place], later)
        )

    def _missed(self, place: int) -> bool:
        one = self._inputs[place]
        if one.is_hit:
            return self._drops_a_selection(place)
        step, after = self._steps[one.step], self._steps[one.step + 1 : one.step + 2]
        led_on = is_fruitful(self._steps, one.step) or any(s.url != step.url for s in after)
        return not (led_on and one.action is step.actions[-1])

    def _drops_a_selection(self, place: int) -> bool:
        """Whether a click falls on the text after a drag across it, and not on its Cite button."""
        if not place or not isinstance((before := self._inputs[place - 1]).action, Drag):
            return False
        return _is_passage(before.target) and _is_passage(self._inputs[place].target)

    def _is_near(self, number: int, one: Input) -> bool:
        if one.target is None:
            return False
        (x, y), (left, top, right, bottom) = self.points[number], one.target.box
        return math.hypot(max(left - x, x - right, 0), max(top - y, y - bottom, 0)) <= NEAR

    def _lost_typing(self, number: int, later: Sequence[Input]) -> bool:
        after = [one for one in later if isinstance(one.action, Click | Type)]
        if not after or not isinstance(typing := after[0].action, Type):
            return False
        again = [one for one in after[1:] if one.action == typing or self._searches(number, one)]
        # Another field may take the same text, while this one's work stays undone.
        if plain(typing.text) in self._undone and row_of(self._inputs[self._places[number]].key):
            return not any(self._is_near(number, one) for one in again)
        return not again

    def _searches(self, number: int, one: Input) -> bool:
        """Whether an input is a search beside a miss, for which any words will do."""
        is_search = isinstance(one.action, Type) and one.key.endswith((".search", ".find"))
        return is_search and self._is_near(number, one)

    def _lost_choice(self, place: int, later: Sequence[Input]) -> bool:
        before = self._inputs[place - 1]
        if not (place and before.target and before.target.role in ("combobox", "option")):
            return False
        was_open = isinstance(before.action, Click) == (before.target.role == "combobox")
        field = before.key.partition("=")[0]
        return was_open and not any(one.key.startswith(f"{field}=") for one in later)

    def _lost_row(self, miss: Input, later: Sequence[Input]) -> bool:
        """Whether it missed in the row of a record with work left, and never used that row."""
        record = row_of(miss.key)
        return record in self._undone and not any(
            one.is_hit and row_of(one.key) == record for one in later
        )


def is_fruitful(steps: Sequence[Step], number: int) -> bool:
    """Whether a step sent a command or showed new facts, other than the first page's."""
    step = steps[number]
    return bool(sent(step) or (step.seen and (number or not step.url)))


def hits(click: Click, target: Target | None) -> bool:
    """Whether a click is on a control, a sheet's cell, a passage, or a row that it opens."""
    if target is None:
        return False
    opens = click.action == "double_click" and target.role == "cell"
    in_sheet = (target.key or "").startswith("grid.")
    return target.role in _CONTROLS or in_sheet or opens or _is_passage(target)


def _is_passage(target: Target | None) -> bool:
    return bool(
        target and target.role == "text" and (target.key or "").startswith(("doc.", "find."))
    )
