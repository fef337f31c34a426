"""The rule for steps that nobody could predict, since countless others would do just as well."""

import re
from collections.abc import Sequence

from ...actions import Action
from ...actions import vocabulary as acts
from ..trajectory import Step, Target

_SEARCHES = re.compile(r".*\.(search|find)|search\.text|lookup\.text")
"""The keys of the fields that take a search phrase."""
_WORDED = re.compile(r"compose\.(subject|body)|reject\.reason|memo\.(thesis|value\d+)")
"""The keys of the fields whose wording no check reads."""


def unpredictable(steps: Sequence[Step], number: int) -> str | None:
    """Returns why a step is no fair label, or None if it is one."""
    step = steps[number]
    if all(isinstance(action, acts.Screenshot) for action in step.actions):
        return "idle"
    if all(isinstance(action, acts.Wait | acts.Screenshot) for action in step.actions):
        return None if any(map(_gets_somewhere, steps[number:])) else "idle"
    return next(filter(None, map(_free_choice, step.actions, step.targets)), None)


def _gets_somewhere(step: Step) -> bool:
    return bool(step.seen or step.message) or any(call.name != "wait" for call in step.commands)


def _free_choice(action: Action, target: Target | None) -> str | None:
    key, role = (target.key or "", target.role) if target else ("", "")
    if isinstance(action, acts.MouseMove) and role == "img":
        return "chart probe"
    if not isinstance(action, acts.Type):
        return None
    # Outside a field, the slash key goes to the page's search.
    if _SEARCHES.fullmatch(key) or (action.text.startswith("/") and role != "textbox"):
        return "search phrase"
    # Tab leads from a memo's target to its confidence and its thesis.
    if _WORDED.fullmatch(key) or (key == "memo.target" and "\t" in action.text.rstrip()):
        return "free wording"
    return "formula" if key == "sheet.editor" and action.text.startswith("=") else None
