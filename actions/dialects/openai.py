"""The output items of OpenAI's Responses API: `computer_call` and `function_call`."""

from collections.abc import Iterator

from ..vocabulary import ActionError
from . import drafts
from .drafts import Draft
from .fields import Fields, envelope
from .screen import Screen

_BUTTONS = {"left": "left_click", "right": "right_click", "wheel": "middle_click"}


def read(output: object, screen: Screen) -> Iterator[Draft]:
    reply = envelope(output, "output")
    if (status := reply.text("status", "completed")) in ("incomplete", "failed", "cancelled"):
        reason = reply.child("incomplete_details").text("reason", status)
        raise ActionError(f"The reply stopped early: {reason:.60}.")
    items = reply.children("output") if "output" in reply else [reply]
    calls = [item for item in items if item.text("type") not in ("message", "reasoning")]
    if not calls:
        messages = [item for item in items if item.get("type") == "message"]
        parts = [part for message in messages for part in message.children("content")]
        yield drafts.final_answer(part.text("text") for part in parts if "text" in part)
    for call in calls:
        if call.get("type") == "function_call":
            arguments = Fields(call.get("arguments") or {}, "`arguments`")
            yield drafts.function_call(call.text("name"), arguments, screen.space)
        elif call.get("type") == "computer_call":
            for action in call.children("actions") or call.children("action"):
                yield from _actions(action, screen)
        else:
            yield from _actions(call, screen)


def _actions(given: Fields, screen: Screen) -> list[Draft]:
    name, held, button = given.text("type"), given.get("keys"), given.text("button", "left")
    match name:
        case "click" if button in drafts.HISTORY:
            return [drafts.HISTORY[button]]
        case "click" if button in _BUTTONS:
            return [drafts.click(_BUTTONS[button], screen.xy(given), held)]
        case "click":
            raise ActionError(f"There is no mouse button {button!r:.40}.")
        case "double_click":
            return [drafts.click(name, screen.xy(given), held)]
        case "move":
            return [{"action": "mouse_move", "coordinate": screen.xy(given)}]
        case "drag":
            path = [screen.xy(stop) for stop in given.children("path")]
            if len(path) < 2:
                raise ActionError("A drag's path needs two points or more.")
            return [{**drafts.drag(path[0], path[-1], held), "path": path[1:-1] or None}]
        case "scroll":
            at, x, y = screen.xy(given), given.number("scroll_x", 0), given.number("scroll_y", 0)
            down = [drafts.wheel(at, -y, False, held)] if y or not x else []
            return down + ([drafts.wheel(at, x, True, held)] if x else [])
        case "keypress":
            return [drafts.press(held)]
        case "type":
            return [{"action": name, "text": given.need("text")}]
        case "wait" | "screenshot":
            return [{"action": name}]
        case _:
            raise drafts.unknown(name)
