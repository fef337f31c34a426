"""Measures of an agent's conduct, step by step."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from ..actions import Action, ActionError
from ..actions.vocabulary import Answer, AskUser, Click, Terminate, ToolCall, Wait
from ..engines.requests import Call, Request
from ..tasks import Task
from ..trajectories.trajectory import Step, Target
from .speech import is_question
from .step_input import request_of


@dataclass
class Acted:
    """A step as grading reads it."""

    actions: list[Action] = field(default_factory=list[Action])
    targets: list[Target | None] = field(default_factory=list[Target | None])
    commands: list[Call] = field(default_factory=list[Call])
    seen: list[str] = field(default_factory=list[str])
    error: str | None = None


_INERT = {"complementary", "document", "group", "heading", "main", "navigation", "table"}
"""The roles on which a click does nothing."""


def sent(step: Acted | Step) -> list[str]:
    """Returns the names of a step's commands, less the mere passing of time."""
    return [call.name for call in step.commands if call.name != "wait"]


def is_work(step: Acted) -> bool:
    """Whether it did more than talk to the user or wait. A rejected step has no actions."""
    talk = Answer | AskUser | Terminate | Wait
    return not step.actions or not all(isinstance(action, talk) for action in step.actions)


def calls_tools(steps: Sequence[Acted]) -> bool:
    return any(isinstance(action, ToolCall) for step in steps for action in step.actions)


def requests(steps: Sequence[Acted]) -> list[tuple[Request, str | None]]:
    """Each tool call, and what refused it. A refusal ends a step, so it is the last action's."""
    made: list[tuple[Request, str | None]] = []
    for step in steps:
        for action in step.actions:
            if isinstance(action, ToolCall):
                # A saved trajectory may name a tool that this version lacks.
                with suppress(ActionError):
                    request = request_of(action)
                    made.append((request, step.error if action is step.actions[-1] else None))
    return made


def asks(step: Acted | Step, task: Task) -> bool:
    return any(isinstance(one, AskUser) and is_question(one.text, task) for one in step.actions)


def carried_out(step: Acted | Step) -> int:
    """Returns the number of a step's actions, less one that was refused."""
    return max(len(step.actions) - bool(step.error), 0)


def purposeful(steps: Sequence[Acted], found_at: Collection[int]) -> list[bool]:
    """For each step of work, whether it was valid and got the agent anywhere.

    `found_at` has the steps, from 1, that showed a needed fact. After the last step to do that, to
    send a command or to speak to the user, the rest led nowhere.
    """
    fruitful = [
        number
        for number, step in enumerate(steps, 1)
        if sent(step) or any(isinstance(a, Answer | AskUser | Terminate) for a in step.actions)
    ]
    last = max([0, *fruitful, *found_at])
    verdicts: list[bool] = []
    asked: set[str] = set()
    before: Acted | None = None
    for step in filter(is_work, steps[:last]):
        calls = {a.model_dump_json() for a in step.actions if isinstance(a, ToolCall)}
        clicks = all(isinstance(action, Click) for action in step.actions)
        if step.error:
            verdicts.append(False)
        elif step.seen or sent(step):
            verdicts.append(True)
        elif calls:
            verdicts.append(not calls <= asked)
        elif clicks:
            missed = all(target is None or target.role in _INERT for target in step.targets)
            again = before and (before.actions, before.targets) == (step.actions, step.targets)
            verdicts.append(not (missed or again))
        else:
            verdicts.append(True)
        # Once the world has changed, the same question may have a new answer.
        asked, before = (set[str]() if step.commands else asked) | calls, step
    return verdicts + [False] * sum(map(is_work, steps[last:]))
