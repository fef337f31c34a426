"""Gemini's function calls, in both of its computer-use vocabularies."""

from collections.abc import Iterator

from ..grid import GRID
from ..vocabulary import ActionError
from . import drafts
from .drafts import Draft
from .fields import Fields, envelope
from .screen import Screen

_POINTED = {
    **{name: name for name in drafts.CLICKS},
    "click": "left_click",
    "click_at": "left_click",
    "move": "mouse_move",
    "hover_at": "mouse_move",
    "mouse_down": "left_mouse_down",
    "mouse_up": "left_mouse_up",
}


def read(output: object, screen: Screen) -> Iterator[Draft]:
    reply = envelope(output, "parts")
    candidate = next(iter(reply.children("candidates")), reply)
    reason = candidate.get("finishReason", "finish_reason")
    if reason not in (None, "STOP"):
        raise ActionError(f"The reply stopped early: {reason!s:.60}.")
    content = candidate.child("content") if "content" in candidate else candidate
    parts = content.children("parts") if "parts" in content else [content]
    found = [p.values if "name" in p else p.get("functionCall", "function_call") for p in parts]
    calls = [Fields(call, "A function call") for call in found if call is not None]
    if not calls:
        yield drafts.final_answer(
            part.text("text", "") for part in parts if not part.get("thought")
        )
    for call in calls:
        name, given = call.text("name"), call.child("args")
        if screen.space == "tools" or name in drafts.SPEECH:
            yield drafts.function_call(name, given, screen.space)
        else:
            yield from _actions(name, given, screen)


def _actions(name: str, given: Fields, screen: Screen) -> Iterator[Draft]:
    match name:
        case _ if name in _POINTED:
            yield {"action": _POINTED[name], "coordinate": screen.xy(given)}
        case "type" | "type_text_at":
            if name == "type_text_at":
                yield drafts.click("left_click", screen.xy(given))
                if given.flag("clear_before_typing", True):
                    yield from (drafts.press("ctrl+a"), drafts.press("delete"))
            yield {"action": "type", "text": given.need("text")}
            if given.flag("press_enter", False):
                yield drafts.press("enter")
        case "key_combination" | "hotkey" | "press_key":
            yield drafts.press(given.get("keys", "key"))
        case "key_down" | "key_up":
            yield {"action": name, "keys": drafts.key_names(given.need("key"))}
        case "scroll" | "scroll_at" | "scroll_document":
            direction = given.text("direction")
            side = screen.height if direction in ("up", "down") else screen.width
            at = None if name == "scroll_document" else screen.xy(given)
            yield drafts.scroll(at, direction, given.number("magnitude", 800) * side / GRID)
        case "drag_and_drop":
            yield drafts.drag(screen.xy(given), screen.xy(given, "destination_"))
        case "wait" | "wait_5_seconds":
            yield {"action": "wait", "time": given.number("seconds", 1) if name == "wait" else 5}
        case "open_web_browser" | "take_screenshot":
            yield drafts.LOOK
        case "go_back" | "go_forward":
            yield drafts.HISTORY[name.removeprefix("go_")]
        case _:
            raise drafts.unknown(name)
