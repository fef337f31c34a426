"""Actions as a model's reply, in the dialects that are text. It is the reverse of `parse`."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from . import vocabulary as acts
from .dialects import parse, screen_of
from .dialects.drafts import NOTCH
from .dialects.screen import Screen
from .grid import GRID, Viewport
from .vocabulary import Action, ActionError, Point

TEXT_DIALECTS = ("qwen", "uitars", "glm", "pyautogui")

_NEUTRAL = "Take the next step."
"""Stands in for narration that would itself be read as a call."""
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\t": "\\t"})
_UITARS = {"left_click": "click", "double_click": "left_double", "right_click": "right_single"}
_PYAUTOGUI = {
    "left_click": "click", "right_click": "rightClick", "middle_click": "middleClick",
    "double_click": "doubleClick", "triple_click": "tripleClick", "mouse_move": "moveTo",
    "left_mouse_down": "mouseDown", "left_mouse_up": "mouseUp",
}  # fmt: skip
_VERBS = {"mouse_move": "hover", "left_mouse_down": "mouse_down", "left_mouse_up": "mouse_up"}


def check_text_dialect(dialect: str) -> None:
    screen_of(dialect, Viewport())
    if dialect.partition(":")[0] not in TEXT_DIALECTS:
        raise ActionError(f"{dialect} is a vendor's API, not text. Use {', '.join(TEXT_DIALECTS)}.")


def written(
    actions: Sequence[Action],
    narration: str | None = None,
    dialect: str = "qwen",
    screen: tuple[int, int] = Viewport(),
) -> str:
    """Formats a step as the dialect's prompt asks for it.

    What a dialect has no words for, such as a drag's path, is left out: `parse` the reply to know.
    """
    check_text_dialect(dialect)
    layout, write = _WRITERS[dialect.partition(":")[0]]
    seen = screen_of(dialect, screen)
    calls = "\n".join(call for action in actions for call in write(action, seen))

    def read(reply: str) -> list[Action] | None:
        try:
            return parse(reply, dialect, screen)
        except ActionError:
            return None

    said = " ".join((narration or "").split()) or " ".join(map(_described, actions))
    reply, plain = layout.format(said, calls), layout.format(_NEUTRAL, calls)
    return reply if read(reply) == read(plain) else plain


def _described(action: Action) -> str:
    """Returns the line that every prompt asks for, for a step that has no narration."""
    match action:
        case acts.Key(keys=keys):
            return f"Press {'+'.join(keys).title()}."
        case acts.Scroll(direction=direction):
            return f"Scroll {direction}."
        case acts.Terminate(status=status):
            return f"End the task as a {status}."
        case _:
            words = {"mouse_move": "move the pointer", "left_click_drag": "drag"}
            name = words.get(action.action, action.action.removeprefix("left_"))
            return f"{name.replace('_', ' ').capitalize()}."


def _number(value: float) -> float:
    return int(value) if value == int(value) else value


def _placed(point: Point, screen: Screen) -> list[float]:
    """Converts a grid point to the model's units. They are whole, unless that would move it."""

    def along(at: int, side: float) -> float:
        nearer = (round(at * side / GRID, places) for places in range(5))
        return _number(next(value for value in nearer if round(value * GRID / side) == at))

    return [along(at, side) for at, side in zip(point, screen.extent, strict=True)]


def _qwen(action: Action, screen: Screen) -> Iterator[str]:
    name, arguments = "computer_use", action.model_dump(mode="json", exclude_none=True)
    for field in ("coordinate", "start_coordinate"):
        if field in arguments:
            arguments[field] = _placed(arguments[field], screen)
    match action:
        case acts.Drag(path=[*path]):
            arguments["path"] = [_placed(point, screen) for point in path]
        case acts.Wait(time=time):
            arguments["time"] = _number(time)
        case acts.Answer(status="success"):
            arguments["action"] = "terminate"
        case _:
            pass
    if isinstance(action, acts.ToolCall):
        name, arguments = action.name, action.arguments
    elif screen.space == "tools":
        name = arguments.pop("action")
    call = json.dumps({"name": name, "arguments": arguments}, ensure_ascii=False)
    yield f"<tool_call>\n{call}\n</tool_call>"


def _call(verb: str, **arguments: str | float | None) -> str:
    values = (
        f"{name}='{value.translate(_ESCAPES)}'"
        if isinstance(value, str)
        else f"{name}={_number(value)}"
        for name, value in arguments.items()
        if value is not None
    )
    return f"{verb}({', '.join(values)})"


def _holding(action: Action, call: str) -> Iterator[str]:
    held = action.modifiers or [] if isinstance(action, acts.Click) else []
    yield from (_call("press", key=key) for key in held)
    yield call
    yield from (_call("release", key=key) for key in held)


def _answer(verb: str, answer: acts.Answer) -> str:
    said = {"content": answer.text, "value": answer.value, "confidence": answer.confidence}
    return _call("terminate", status="success", **said) if answer.status else _call(verb, **said)


def _uitars(action: Action, screen: Screen) -> Iterator[str]:
    def at(point: Point | None) -> str | None:
        return point and "<point>{} {}</point>".format(*_placed(point, screen))

    match action:
        case acts.Click() | acts.MouseMove() | acts.Button():
            verb = (_UITARS | _VERBS).get(action.action, action.action)
            call = _call(verb, point=at(action.coordinate))
        case acts.Drag(start_coordinate=start, coordinate=end):
            call = _call("drag", start_point=at(start), end_point=at(end))
        case acts.Scroll(coordinate=point, direction=direction, amount=amount):
            call = _call("scroll", point=at(point), direction=direction, step=amount / NOTCH)
        case acts.Type(text=text):
            call = _call("type", content=text)
        case acts.Key(keys=keys):
            call = _call("hotkey", key=" ".join(keys))
        case acts.AskUser(text=text):
            call = _call("call_user", content=text)
        case acts.Answer():
            call = _answer("finished", action)
        case acts.Terminate(status=status):
            call = _call("terminate", status=status)
        case _:
            call = _call("wait", time=getattr(action, "time", 0))
    return _holding(action, call)


def _glm(action: Action, screen: Screen) -> Iterator[str]:
    def at(point: Point | None) -> str | None:
        return point and "[{},{}]".format(*_placed(point, screen))

    match action:
        case acts.Click() | acts.MouseMove() | acts.Button():
            verb = ({"double_click": "left_double_click"} | _VERBS).get(
                action.action, action.action
            )
            call = _call(verb, start_box=at(action.coordinate))
        case acts.Drag(start_coordinate=start, coordinate=end):
            call = _call("left_drag", start_box=at(start), end_box=at(end))
        case acts.Scroll(coordinate=point, direction=direction, amount=amount):
            call = _call("scroll", start_box=at(point), direction=direction, step=amount / NOTCH)
        case acts.Type(text=text):
            call = _call("type", content=text)
        case acts.Key(keys=keys):
            call = _call("key", keys="+".join(keys))
        case acts.AskUser(text=text):
            call = _call("ask_user", content=text)
        case acts.Answer():
            call = _answer("answer", action)
        case acts.Terminate(status=status):
            call = _call("DONE" if status == "success" else "FAIL")
        case _:
            call = _call("WAIT", time=getattr(action, "time", 0))
    return _holding(action, call)


def _pyautogui(action: Action, screen: Screen) -> Iterator[str]:
    def call(function: str, *values: Any, **named: Any) -> str:
        words = [*map(repr, values), *(f"{k}={v!r}" for k, v in named.items() if v is not None)]
        # Three backticks in a text would close the block.
        return f"{function}({', '.join(words)})".replace("```", "\\x60" * 3)

    def at(point: Point | None) -> list[float]:
        placed = _placed(point, screen) if point else []
        # Two numbers up to 1 are read as shares of the screen.
        corner = point and screen.space != "grid" and max(placed) <= 1
        return [side / GRID for side in point or ()] if corner else placed

    match action:
        case acts.Click() | acts.MouseMove() | acts.Button():
            held: list[str] = getattr(action, "modifiers", None) or []
            yield from (call("pyautogui.keyDown", key) for key in held)
            yield call(f"pyautogui.{_PYAUTOGUI[action.action]}", *at(action.coordinate))
            yield from (call("pyautogui.keyUp", key) for key in held)
        case acts.Drag(start_coordinate=start, coordinate=end):
            if start:
                yield call("pyautogui.moveTo", *at(start))
            yield call("pyautogui.dragTo", *at(end))
        case acts.Scroll(coordinate=point, direction=direction, amount=amount):
            wheel = "scroll" if direction in ("up", "down") else "hscroll"
            notches = amount / NOTCH * (1 if direction in ("up", "right") else -1)
            yield call(f"pyautogui.{wheel}", _number(notches), *at(point))
        case acts.Type(text=text):
            yield call("pyautogui.write", text)
        case acts.Key(keys=keys):
            yield call("pyautogui.hotkey" if keys[1:] else "pyautogui.press", *keys)
        case acts.Wait(time=time):
            yield call("time.sleep", _number(time))
        case acts.AskUser(text=text):
            yield call("computer.ask_user", text)
        case acts.Answer(status="success", value=None, confidence=None):
            yield call("computer.terminate", status="success", answer=action.text)
        case acts.Answer(text=text, value=value, confidence=confidence):
            yield call("computer.answer", text, value=value, confidence=confidence)
        case acts.Terminate(status=status):
            yield call("computer.terminate", status=status)
        case _:
            yield call("pyautogui.screenshot")


_WRITERS: dict[str, tuple[str, Callable[[Action, Screen], Iterator[str]]]] = {
    "qwen": ("Action: {}\n{}", _qwen),
    "uitars": ("Thought: {}\nAction: {}", _uitars),
    "glm": ("Thought: {}\nAction: {}\nMemory:\n[]", _glm),
    "pyautogui": ("{}\n```python\n{}\n```", _pyautogui),
}
"""Each dialect's layout of narration and calls, and its writer of one action's calls."""
