"""The checks on a step's input, which come before any of it is carried out."""

from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json

from ..actions import Action, ActionError
from ..actions.vocabulary import InputAction, ToolCall, read_step
from ..engines import Refusal, Wait, World
from ..engines.refusals import complaints
from ..engines.requests import Call, Request
from ..engines.tools import requests_of
from ..trajectories.trajectory import Mode

LONGEST_OUTPUT = 50_000


def checked_step(given: object, mode: Mode, world: World) -> list[Action]:
    actions = read_step(given)
    for action in actions:
        if mode == "tools" and isinstance(action, InputAction):
            raise ActionError(f"There is no screen for {action.action} in tools mode.")
        if isinstance(action, ToolCall):
            if mode == "gui":
                raise ActionError("Tools can be called only in tools mode.")
            if action.name not in requests_of(world):
                raise ActionError(f"There is no such tool: {action.name[:200]!r}.")
            request_of(action)
    return actions


def request_of(action: ToolCall) -> Request:
    try:
        request = Request.from_call(Call(name=action.name[:200], arguments=action.arguments))
    except Refusal as refusal:
        raise ActionError(str(refusal)) from None
    except ValidationError as error:
        faults = " ".join(f"{name}: {why}" for name, why in complaints(error).items())
        raise ActionError(f"Bad arguments for {action.name}. {faults}"[:1000]) from None
    if isinstance(request, Wait):
        raise ActionError("wait is an action, not a tool.")
    return request


def as_text(given: Any) -> str:
    """Returns whatever an agent sent as text that can be recorded."""
    if isinstance(given, Iterator):  # Serialising would run it, perhaps without end.
        given = "<an iterator>"
    try:
        text = given if isinstance(given, str) else to_json(given, serialize_unknown=True).decode()
    except ValueError:
        text = ascii(given)
    return text[:LONGEST_OUTPUT].encode(errors="replace").decode()
