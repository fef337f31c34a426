"""The next-action rule for answers, which reads their values as the grader does."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import cast

from ...tasks import AllOf, Near
from ...tasks.answers.declared import read_figure, read_month
from ...tasks.answers.expected import Expected, Unit, is_right, read_value
from ...tasks.registry import find_template
from ...trajectories.next_action.examples import Label


def same_answer(label: Label, truth: str, guess: str) -> bool | None:
    """Returns whether a guess gives the demonstration's value, or None if it declares none."""
    seed = re.search(r"/(\d+)(?:\.\d+)?#\d+$", label.id)
    known = label.task and seed and _keys(label.task, int(seed[1]))
    keys, brief, ends_in_a_report = known or ([], "", False)
    asked = f"{brief} {truth}"
    # The task's own key knows the unit, the tolerance and each spelling of a name.
    expected = next((key for key in keys if is_right(truth, key, None)), None)
    if truth == guess or (expected is None and ends_in_a_report):
        return True
    if expected is None:
        expected = keys[0] if keys and not keys[1:] else _as_written(truth)
    return None if read_value(guess, expected, asked) is None else is_right(guess, expected, asked)


def _as_written(text: str) -> Expected:
    if figure := read_figure(text, None):
        return Near(figure.value, Decimal(0), cast(Unit, figure.unit or "plain"))
    names = re.split(r",? and |, |; ", text.strip().rstrip("."))
    return read_month(text, None) or AllOf(frozenset(names), names)


@lru_cache(maxsize=4096)
def _keys(task: str, seed: int) -> tuple[list[Expected], str, bool] | None:
    """Returns the values that a task wants, its words, and whether its last turn wants none."""
    try:
        built = find_template(task).build(seed)[1]
    except ValueError:
        return None
    keys = [key for check in built.expect for key in check.wants().values()]
    words = " ".join([built.brief, built.reply, *built.follow_ups])
    return keys, words, built.value_wanted(len(built.follow_ups)) is None
