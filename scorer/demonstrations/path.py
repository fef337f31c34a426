"""Aligns a trajectory with a demonstration, action by action.

Actions are the same if they do the same thing to the same element, however they are grouped into
steps. Where on it they land counts only along a slider or a chart. Screenshots, and more turns of
the wheel the same way, count for nothing. Questions and answers are left to the grader.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from pydantic import BaseModel, JsonValue

from ...actions import vocabulary as acts
from ...tasks.answers.declared import read_figure
from ...trajectories import Step, Trajectory
from ..gestures import SCALED, Gesture, gestures, value_of

_PLACES = 20
"""The number of places along a slider or a chart that are told apart."""
_CELL = 25
"""The side of the squares, in grid units, by which points on no element are compared."""


class Pair(BaseModel, frozen=True):
    """Step indexes that stand side by side. A step of several actions may be in several pairs."""

    step: int | None
    reference: int | None
    same: bool


class Alignment(BaseModel, frozen=True):
    pairs: list[Pair]
    """The pairs, in order, which hold every step of both."""
    similarity: float
    """Twice the actions that they share in order, over the actions of both: from 0 to 1."""
    first_divergence: int | None
    """The trajectory's first step that parts from the reference; its length if it stops short."""
    step_ratio: float | None
    """Its steps over the reference's, or None if the reference has none."""


class _Mark(NamedTuple):
    step: int
    meaning: Hashable


def align(trajectory: Trajectory, reference: Trajectory) -> Alignment:
    ours, theirs = _marks(trajectory.steps), _marks(reference.steps)
    rows = list(_rows(ours, theirs))
    shared = sum(row.same for row in rows)
    parting = next((at for at, row in enumerate(rows) if not row.same), None)
    if parting is not None:
        parting = ours[parting].step if parting < len(ours) else len(trajectory.steps)
    return Alignment(
        pairs=_by_step(rows, len(trajectory.steps), len(reference.steps)),
        similarity=2 * shared / (len(ours) + len(theirs)) if rows else 1.0,
        first_divergence=parting,
        step_ratio=len(trajectory.steps) / len(reference.steps) if reference.steps else None,
    )


def closest(
    trajectory: Trajectory, references: Iterable[Trajectory]
) -> tuple[Trajectory, Alignment] | None:
    """The most similar reference; of two as similar, the one on the same seed."""
    return max(
        ((reference, align(trajectory, reference)) for reference in references),
        key=lambda found: (found[1].similarity, found[0].seed == trajectory.seed),
        default=None,
    )


def _marks(steps: Sequence[Step]) -> list[_Mark]:
    marks: list[_Mark] = []
    for number, step in enumerate(steps):
        if not step.actions:
            marks.append(_Mark(number, "rejected"))
        for gesture in gestures(step.actions, step.targets):
            kind, mark = gesture.action.action, _Mark(number, _meaning(gesture))
            again = kind == "scroll" and marks and marks[-1].meaning == mark.meaning
            if kind != "screenshot" and not again:
                marks.append(mark)
    return marks


def _meaning(gesture: Gesture) -> Hashable:
    action, target = gesture
    element = target and (target.key or (target.role, target.name or target.box))
    if target and target.role in SCALED and (point := getattr(action, "coordinate", None)):
        left, _, right, _ = target.box
        element = element, round(_PLACES * (point[0] - left) / max(right - left, 1))
    match action:
        case acts.Click():
            held = frozenset(action.modifiers or ())
            return action.action, element or _cell(action.coordinate), held
        case acts.MouseMove() | acts.Button() | acts.Drag():
            return action.action, element or _cell(action.coordinate)
        case acts.Scroll():
            return action.action, element, action.direction
        case acts.Type():
            return action.action, element, _value(action.text)
        case acts.Key():
            return action.action, *action.keys
        case acts.Terminate():
            return action.action, action.status
        case acts.ToolCall():
            return action.action, action.name, _by_value(action.arguments)
        case _:
            return action.action


def _by_value(given: JsonValue) -> Hashable:
    """Returns a tool's arguments in a form in which `"742.00"` is `742`."""
    if isinstance(given, dict):
        return frozenset((name, _by_value(value)) for name, value in given.items())
    return tuple(map(_by_value, given)) if isinstance(given, list) else _value(str(given))


def _value(text: str) -> Hashable:
    """Returns what was typed, with a scale or a percent sign read as an answer's is."""
    figure = read_figure(text)
    return figure.value if figure and (figure.scaled or "%" in text) else value_of(text)


def _cell(point: acts.Point | None) -> Hashable:
    return point and (point[0] // _CELL, point[1] // _CELL)


def _rows(ours: list[_Mark], theirs: list[_Mark]) -> Iterator[Pair]:
    """A row for each action, with those that have no match set side by side."""
    i = j = 0
    for x, y in [*_shared(ours, theirs), (len(ours), len(theirs))]:
        for a, b in zip_longest(ours[i:x], theirs[j:y]):
            yield Pair(step=a.step if a else None, reference=b.step if b else None, same=False)
        if x < len(ours):
            yield Pair(step=ours[x].step, reference=theirs[y].step, same=True)
        i, j = x + 1, y + 1


def _shared(ours: list[_Mark], theirs: list[_Mark]) -> Iterator[tuple[int, int]]:
    """The earliest longest common subsequence. Each row of the usual table is kept as one integer,
    with a zero bit where the length rises, so that 10,000 steps a side take megabytes."""
    places = defaultdict[Hashable, int](int)
    for bit, mark in enumerate(reversed(ours)):
        places[mark.meaning] |= 1 << bit
    table = [(1 << len(ours)) - 1]
    for mark in reversed(theirs):
        hits = table[-1] & places[mark.meaning]
        table.append(((table[-1] + hits) | (table[-1] - hits)) & table[0])
    i = j = 0
    while i < len(ours) and j < len(theirs):
        if ours[i].meaning == theirs[j].meaning:
            yield i, j
            i, j = i + 1, j + 1
        elif table[len(theirs) - j] >> (len(ours) - 1 - i) & 1:
            i += 1
        else:
            j += 1


def _by_step(rows: list[Pair], ours: int, theirs: int) -> list[Pair]:
    pairs: list[Pair] = []
    i = j = 0  # Each side's first step that is in no pair yet.
    for row in [*rows, Pair(step=ours, reference=theirs, same=True)]:
        idle = zip_longest(range(i, row.step or 0), range(j, row.reference or 0))
        pairs.extend(Pair(step=a, reference=b, same=True) for a, b in idle)
        last = pairs[-1] if pairs else None
        if last and row.step in (None, last.step) and row.reference in (None, last.reference):
            pairs[-1] = last.model_copy(update={"same": last.same and row.same})
        else:
            pairs.append(row)
        i = i if row.step is None else row.step + 1
        j = j if row.reference is None else row.reference + 1
    return pairs[:-1]
