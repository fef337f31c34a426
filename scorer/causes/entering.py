"""The step in which a wrong command's value was typed, or its record was picked."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from string import digits

from pydantic import JsonValue

from ...actions.vocabulary import Click, Type
from ...trajectories import Step
from ..conduct import sent
from .finding import Finding
from .route import Mismatch, Route

_FIGURE = re.compile(r"-?[$\d,. ]{1,30}")


def since_last_command(steps: Sequence[Step], last: int) -> range:
    """Returns the steps that led up to the command of step `last`, itself included."""
    first = next((n + 1 for n in reversed(range(last)) if sent(steps[n])), 0)
    return range(first, last + 1)


def entered_at(steps: Sequence[Step], mismatch: Mismatch) -> int | None:
    """Returns the step that entered what is wrong, or None if none shows it."""
    window = since_last_command(steps, mismatch.sent.step)
    given, right = (one.model_dump(mode="json") for one in (mismatch.sent.command, mismatch.right))
    found: list[int] = []
    for field in mismatch.records or mismatch.fields:
        own, wanted = {*_leaves(given[field])}, {*_leaves(right[field])}
        wrong = [n for n in window if _mentions(steps[n], own - wanted)]
        if field in mismatch.records:
            # It may have looked at the wrong record, then at the right one, and then gone back.
            left = max((n for n in window if _mentions(steps[n], wanted - own)), default=-1)
            wrong = [n for n in wrong if n > left][:1] or wrong
        found += wrong[-1:]
    return min(found, default=None)


def unsent_form(steps: Sequence[Step], route: Route) -> Finding | None:
    """Finds a wrong record or value in a last form that was submitted, and gave no command."""
    window = since_last_command(steps, len(steps))[:-1]
    inputs = [
        (n, action, target.key.split("."))
        for n in window
        for action, target in zip(steps[n].actions, steps[n].targets, strict=False)
        if target and target.key and target.role in ("button", "textbox")
    ]
    submits = [at for at, (_, _, key) in enumerate(inputs) if key[-1] == "submit"]
    if not (submits and route.outstanding):
        return None
    wanted = [command.model_dump(mode="json") for command in route.outstanding.values()]
    inputs = inputs[: submits[-1]]
    # A row's button has the key `table.record.verb`, and a field `form.name`.
    for step, _, key in [one for one in inputs if len(one[2]) == 3][-1:]:
        record = key[1].partition("@")[0]
        if _plain(record) not in {leaf for command in wanted for leaf in _leaves(command)}:
            return Finding("wrong_record", step, f"It filled in a form for {record}.")
    typed = {key[-1]: (n, action.text) for n, action, key in inputs if isinstance(action, Type)}
    for field, (step, text) in typed.items():
        right = {leaf for command in wanted for leaf in _under(command, field.rstrip(digits))}
        if right and _FIGURE.fullmatch(text.strip()) and _plain(text) not in right:
            return Finding("wrong_value", step, f"It gave the {field} as {text.strip()}.")
    return None


def _leaves(value: JsonValue) -> Iterator[str]:
    if isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _leaves(inner)
    elif value not in (None, ""):
        yield _plain(str(value))


def _under(value: JsonValue, name: str) -> Iterator[str]:
    """Yields the values of a field at any depth, such as the `amount` of a split's parts."""
    if isinstance(value, dict):
        yield from _leaves(value.get(name))
    if isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _under(inner, name)


def _plain(text: str) -> str:
    """Returns a number in one spelling and without its sign, and other text in lower case."""
    with suppress(InvalidOperation):
        if _FIGURE.fullmatch(text := text.strip()):
            return str(abs(Decimal(re.sub(r"[$, ]", "", text))).normalize())
    return " ".join(text.lower().split())


def _mentions(step: Step, values: set[str]) -> bool:
    for action, target in zip(step.actions, step.targets, strict=False):
        if isinstance(action, Type):
            # Tab and Enter move on to another field or cell.
            if values & set(map(_plain, (action.text, *re.split(r"[\t\n]", action.text)))):
                return True
        elif isinstance(action, Click) and target and target.key:
            key = target.key.lower()
            if any(re.search(rf"[.=]{re.escape(value)}($|[.:@])", key) for value in values):
                return True
    return False
