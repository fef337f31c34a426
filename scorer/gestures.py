"""Gestures: actions in a normal form, so that equal steps compare as equal."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from ..actions import Action
from ..actions.vocabulary import Button, Click, Drag, Key, MouseMove, Point, Scroll, Type
from ..engines.dates import TypedDate
from ..trajectories.trajectory import Target

SCALED = ("slider", "img")
"""The roles whose meaning changes along their width."""
_AMOUNT = re.compile(r"(-?)\$?((?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*)(?:\.\d+)?|\.\d+)", re.ASCII)
_DATE = TypeAdapter[date](TypedDate)


class Gesture(NamedTuple):
    action: Action
    target: Target | None


def gestures(
    actions: Sequence[Action], targets: Sequence[Target | None] = (), pointer: Point | None = None
) -> list[Gesture]:
    """Normalises actions. The pointer fills in coordinates, a move joins what it leads to, a press
    and a release become a click or a drag, and Enter and Tab leave the text that holds them."""
    done: list[Gesture] = []
    for number, action in enumerate(actions):
        target = targets[number] if number < len(targets) else None
        if isinstance(action, Type):
            for run in filter(None, re.split(r"(\r\n|[\r\n\t])", action.text)):
                _add_typing(done, run, target)
        elif isinstance(action, Key):
            keys = {"ctrl" if key == "meta" else key for key in action.keys}
            done.append(Gesture(Key.model_construct(action="key", keys=sorted(keys)), target))
        elif isinstance(action, Click | MouseMove | Button | Drag | Scroll):
            if isinstance(action, Drag) and action.start_coordinate is None:
                action = action.model_copy(update={"start_coordinate": pointer})
            if action.coordinate is None:
                action = action.model_copy(update={"coordinate": pointer})
            pointer = action.coordinate
            _add_pointing(done, action, target)
        else:
            done.append(Gesture(action, target))
    return done


def value_of(text: str) -> Decimal | date | str:
    """Normalises typed text: `1,250` is `$1250.00`, and a date is read as the apps read it. Case is
    free, and a leading zero not."""
    text = " ".join(text.split()).casefold() or text
    if found := _AMOUNT.fullmatch(text):
        return Decimal(found[1] + found[2].replace(",", ""))
    with suppress(ValidationError):
        return _DATE.validate_python(text)
    return text


def _add_typing(done: list[Gesture], run: str, target: Target | None) -> None:
    if run[0] in "\r\n\t":
        keys = ["tab" if run == "\t" else "enter"]
        done.append(Gesture(Key.model_construct(action="key", keys=keys), target))
        return
    if done and isinstance(before := done[-1].action, Type):
        run, target = before.text + run, done.pop().target
    done.append(Gesture(Type.model_construct(action="type", text=run), target))


def _add_pointing(
    done: list[Gesture], action: Click | MouseMove | Button | Drag | Scroll, target: Target | None
) -> None:
    start = action.start_coordinate if isinstance(action, Drag) else action.coordinate
    if done and isinstance(before := done[-1].action, MouseMove) and before.coordinate == start:
        done.pop()
    if action.action == "left_mouse_up" and (end := action.coordinate):
        at = len(done) - 1
        while at >= 0 and isinstance(done[at].action, MouseMove):
            at -= 1
        if (
            at >= 0
            and isinstance(press := done[at].action, Button)
            and press.action != action.action
        ):
            target = done[at].target
            del done[at:]
            action = (
                Click(action="left_click", coordinate=end)
                if press.coordinate == end
                else Drag(
                    action="left_click_drag", start_coordinate=press.coordinate, coordinate=end
                )
            )
    done.append(Gesture(action, target))
