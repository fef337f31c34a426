"""A trajectory's steps as the turns of a conversation."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ...actions import Action, ActionError, parse
from ...actions.dialects.markup import message_of
from ...actions.vocabulary import Point
from ...agents import Conversation
from ...agents.models.feedback import size_of
from ...agents.models.history import Json
from ...sandbox import Observation
from ...scorer.gestures import gestures
from ...scorer.step_input import as_text
from ...trajectories import Step, Trajectory


class Turn(NamedTuple):
    number: int
    step: Step
    reply: str
    no_target: str | None
    """Why it is only history, or None if it is one to imitate."""


def turns(
    trajectory: Trajectory, conversation: Conversation, frame: Callable[[str], bytes]
) -> Iterator[Turn]:
    """Yields each step, while `conversation` holds the request that would lead to it."""
    said, error, pointer = list[str](), None, None
    for number, step in enumerate(trajectory.steps):
        screenshot = frame(step.screenshot or "")
        own = _own_reply(step, conversation.dialect, size_of(screenshot))
        if own or step.actions:
            conversation.observe(
                Observation(
                    instruction=trajectory.instruction,
                    screenshot=screenshot,
                    message="\n".join(said) or None,
                    error=error,
                )
            )
            # What a server parsed or cut short is history as it came, and a target as prompted.
            reply = own if isinstance(own, str) else ""
            if step.actions and not reply:
                reply = conversation.write(step.actions, step.narration)
            yield Turn(number, step, reply, _no_target(step, reply, conversation, pointer))
            conversation.reply(own or reply)
            said, error = [], step.error
        said += filter(None, [step.message])
        for action in step.actions:
            pointer = getattr(action, "coordinate", None) or pointer


def _own_reply(step: Step, dialect: str, screen: tuple[int, int]) -> str | Json | None:
    """Returns a chat model's own text or choice, if in this dialect it would do what it did."""
    if step.output is None:
        return None
    try:
        same = parse(step.output, dialect, screen) == step.actions
    except ActionError as rejected:
        same = as_text(str(rejected)) == step.error
    with suppress(ActionError, LookupError, TypeError):
        if same and message_of(step.output).values == {"content": step.output}:
            return step.output
        if same and "message" in (choice := json.loads(step.output)["choices"][0]):
            return choice
    return None


def _no_target(
    step: Step, reply: str, conversation: Conversation, pointer: Point | None
) -> str | None:
    def normal(actions: list[Action]) -> list[Action]:
        return [gesture.action for gesture in gestures(actions, pointer=pointer)]

    if step.history_only:
        return "slips"
    if step.error:
        return "rejected"
    with suppress(ActionError):
        if normal(parse(reply, conversation.dialect, conversation.screen)) == normal(step.actions):
            return None
    return f"that {conversation.dialect} has no words for"
