"""The default rule for a predicted step: the same things, done to the same elements."""

import math
from collections.abc import Sequence

from ...actions import Action
from ...actions import vocabulary as acts
from ...trajectories.next_action.examples import Label
from ...trajectories.trajectory import Box, Target
from ..gestures import SCALED, Gesture, gestures, value_of
from .answers import same_answer

NEAR = 10
"""Grid units by which a point may miss, where no element's box says."""


def accepted(label: Label) -> list[list[Gesture]]:
    return [gestures(actions, targets, label.pointer) for actions, targets in label.ways]


def matches(
    label: Label, truth: Sequence[Gesture], predicted: Sequence[Gesture], near: int = NEAR
) -> bool:
    return len(truth) == len(predicted) and all(
        same(label, *right, guess.action, near)
        for right, guess in zip(truth, predicted, strict=True)
    )


def same(
    label: Label, truth: Action, target: Target | None, guess: Action, near: int = NEAR
) -> bool:
    if truth.action != guess.action:
        return False
    match truth, guess:
        case acts.Click(), acts.Click():
            held = _held(truth) == _held(guess)
            return held and _on(
                guess.coordinate, truth.coordinate, _spot(truth.coordinate, target), near
            )
        case (acts.MouseMove(), acts.MouseMove()) | (acts.Button(), acts.Button()):
            return _on(guess.coordinate, truth.coordinate, _spot(truth.coordinate, target), near)
        case acts.Drag(), acts.Drag():
            return _same_drag(truth, target, guess, near)
        case acts.Scroll(), acts.Scroll():
            over = not target or _on(guess.coordinate, truth.coordinate, target.box, near)
            return (
                over
                and guess.direction == truth.direction
                and (guess.amount > 0) == (truth.amount > 0)
            )
        case acts.Type(), acts.Type():
            return value_of(guess.text) == value_of(truth.text)
        case acts.Answer(), acts.Answer():
            return bool(same_answer(label, truth.declared, guess.declared))
        case acts.AskUser() | acts.Wait(), _:
            return True
        case _:
            return truth == guess


def _held(click: acts.Click) -> set[str]:
    return {"ctrl" if key == "meta" else key for key in click.modifiers or ()}


def _on(point: acts.Point | None, truth: acts.Point | None, box: Box | None, near: int) -> bool:
    if point == truth or point is None or truth is None:
        return point == truth
    return _inside(point, box) if box else math.dist(point, truth) <= near


def _inside(point: acts.Point, box: Box) -> bool:
    return box[0] <= point[0] <= box[2] and box[1] <= point[1] <= box[3]


def _spot(point: acts.Point | None, target: Target | None) -> Box | None:
    """All of an element, or on a chart or a slider the upright strip around a point."""
    if target and point and target.role in SCALED:
        return point[0] - NEAR, target.box[1], point[0] + NEAR, target.box[3]
    return target and target.box


def _same_drag(truth: acts.Drag, target: Target | None, guess: acts.Drag, near: int) -> bool:
    start, end = truth.start_coordinate, truth.coordinate
    if target is None:
        boxes = None, None
    elif target.end:
        boxes = target.box, target.end
    elif target.role in SCALED:
        boxes = _spot(start, target), _spot(end, target)
    elif _inside(end, target.box):  # Across text.
        boxes = None, None
    else:  # Onto an element like the one that is dragged.
        left, top, right, bottom = target.box
        wide, high = max((right - left) // 2, NEAR), max((bottom - top) // 2, NEAR)
        boxes = target.box, (end[0] - wide, end[1] - high, end[0] + wide, end[1] + high)
    starts = _on(guess.start_coordinate, start, boxes[0], near)
    return starts and _on(guess.coordinate, end, boxes[1], near)
