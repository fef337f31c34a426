"""The step in which a wrong command's value was typed, or its record was picked."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from string import digits
from typing import NamedTuple

from pydantic import JsonValue

from ...actions import Action
from ...actions.vocabulary import Click, Type
from ...engines.requests import Command
from ...trajectories import Step
from ..conduct import sent
from .finding import Finding
from .route import Mismatch, Route, Sent, record_fields

_FIGURE = re.compile(r"-?[$\d,. ]{1,30}")
_IN_A_ROW = re.compile(r"[^.]+\.([^=:]+?)(@[^.:]+)?(:[\w-]+|\.[\w-]+(=.*)?)")
"""A row's control has the key `table.record.name`, and its cell `table.record:column`."""


def row_of(key: str) -> str | None:
    """Returns the record in whose row an element is."""
    return plain(found[1]) if (found := _IN_A_ROW.fullmatch(key)) else None


def undone(route: Route) -> set[str]:
    """Returns the records and values of the commands that the agent left out."""
    return {leaf for command in route.outstanding.values() for leaf in _values(command)}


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
        wrong = {*_leaves(given[field])} - {*_leaves(right[field])}
        if field in mismatch.records:
            found += [n for one in wrong if (n := _last_pick(steps, window, one)) is not None]
        else:
            found += [n for n in window if _mentions(steps[n], wrong)][-1:]
    return min(found, default=None)


def begun_at(steps: Sequence[Step], one: Sent) -> int:
    """Returns the step that picked a command's first record, or else the one that sent it.

    A record that no step names, such as the address of a reply, came with the form's button.
    """
    window, given = since_last_command(steps, one.step), one.command.model_dump(mode="json")
    for field in record_fields(one.command)[:1]:
        picks = (_last_pick(steps, window, record) for record in _leaves(given[field]))
        if named := [n for n in picks if n is not None]:
            return min(named)
        if (opened := _last_form(steps, window)) and field == "to":
            return opened[0].step
    return one.step


def _last_pick(steps: Sequence[Step], window: range, record: str) -> int | None:
    """Returns the first of the last steps in a row to name a record. Earlier ones only looked."""
    naming = [n for n in window if _mentions(steps[n], {record})]
    while naming[1:] and naming[-2] + 1 == naming[-1] and _stays(steps, naming[-2]):
        naming.pop()
    return naming[-1] if naming else None


def _stays(steps: Sequence[Step], number: int) -> bool:
    return steps[number].url == steps[number + 1].url


class _Use(NamedTuple):
    step: int
    action: Action
    key: str
    role: str


def _uses(steps: Sequence[Step], window: range) -> list[_Use]:
    return [
        _Use(n, action, target.key, target.role)
        for n in window
        for action, target in zip(steps[n].actions, steps[n].targets, strict=False)
        if target and target.key and target.role in ("button", "combobox", "option", "textbox")
    ]


def _last_form(steps: Sequence[Step], window: range) -> list[_Use]:
    """Returns the last click on a row's button and what followed, if that was all on one page."""
    uses = _uses(steps, window)
    openers = [at for at, use in enumerate(uses) if use.role == "button" and row_of(use.key)]
    form = uses[openers[-1] :] if openers else []
    return form if len({steps[use.step].url for use in form}) == 1 else []


def unsent_form(steps: Sequence[Step], route: Route) -> Finding | None:
    """Finds a wrong record or value in a last form that gave no command."""
    window, wanted = since_last_command(steps, len(steps))[:-1], undone(route)
    form, uses = _last_form(steps, window), _uses(steps, window)
    # A form that was only opened, or was cancelled, was a look.
    dialogs = {use.key.partition(".")[0] for use in form[1:]}
    filled = any(map(_submits, form)) or (len(dialogs) == 1 and form[-1].role != "button")
    if wanted and filled and _is_another(record := row_of(form[0].key), wanted, steps):
        return Finding("wrong_record", form[0].step, f"It filled in a form for {record}.")
    submitted = max((at for at, use in enumerate(uses) if _submits(use)), default=0)
    typed = {
        use.key.rpartition(".")[2]: (use.step, use.action.text)
        for use in uses[:submitted]
        if isinstance(use.action, Type) and use.role == "textbox"
    }
    commands = [command.model_dump(mode="json") for command in route.outstanding.values()]
    for field, (step, text) in typed.items():
        right = {leaf for command in commands for leaf in _under(command, field.rstrip(digits))}
        if right and _FIGURE.fullmatch(text.strip()) and plain(text) not in right:
            return Finding("wrong_value", step, f"It gave the {field} as {text.strip()}.")
    return None


def _submits(use: _Use) -> bool:
    return use.key.endswith(".submit")


def _is_another(record: str | None, wanted: set[str], steps: Sequence[Step]) -> bool:
    """Whether a row is of a record that was seen as a fact, and that no work left is for."""
    ids = {plain(fact.partition(":")[2]) for step in steps for fact in step.seen}
    return record in ids - wanted


def _values(command: Command) -> Iterator[str]:
    return _leaves(command.model_dump(mode="json"))


def _leaves(value: JsonValue) -> Iterator[str]:
    if isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _leaves(inner)
    elif value not in (None, ""):
        yield plain(str(value))


def _under(value: JsonValue, name: str) -> Iterator[str]:
    """Yields the values of a field at any depth, such as the `amount` of a split's parts."""
    if isinstance(value, dict):
        yield from _leaves(value.get(name))
    if isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _under(inner, name)


def plain(text: str) -> str:
    """Returns a number in one spelling and without its sign, and other text in lower case."""
    with suppress(InvalidOperation):
        if _FIGURE.fullmatch(text := text.strip()):
            return str(abs(Decimal(re.sub(r"[$, ]", "", text))).normalize())
    return " ".join(text.lower().split())


def _mentions(step: Step, values: set[str]) -> bool:
    for action, target in zip(step.actions, step.targets, strict=False):
        if isinstance(action, Type):
            # Tab and Enter move on to another field or cell.
            if values & set(map(plain, (action.text, *re.split(r"[\t\n]", action.text)))):
                return True
        elif isinstance(action, Click) and target and target.key:
            key = target.key.lower()
            if any(re.search(rf"[.=]{re.escape(value)}($|[.:@])", key) for value in values):
                return True
    return False
