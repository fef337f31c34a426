"""One episode's page: sends it input, waits until it is done, and captures it."""

import asyncio
import base64
import json
import re
import sys
from itertools import pairwise
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel

from ...actions.vocabulary import Button, Click, Drag, InputAction, Key, MouseMove, Scroll, Type
from ...trajectories.trajectory import Target
from ..errors import SandboxError
from ..observation import Node
from .cdp_page import CdpPage

CLICKS = {
    "left_click": ("left", 1),
    "right_click": ("right", 1),
    "middle_click": ("middle", 1),
    "double_click": ("left", 2),
    "triple_click": ("left", 3),
}
_BUTTON_BITS = {"left": 1, "right": 2, "middle": 4}
_COMMAND_BIT = 4 if sys.platform == "darwin" else 2
MODIFIER_BITS = {"alt": 1, "ctrl": _COMMAND_BIT, "meta": _COMMAND_BIT, "shift": 8}
_WHEEL = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_PLAYWRIGHT_KEYS = {
    "ctrl": "ControlOrMeta", "meta": "ControlOrMeta", "esc": "Escape", "pageup": "PageUp",
    "pagedown": "PageDown", "up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft",
    "right": "ArrowRight", "capslock": "CapsLock", "contextmenu": "ContextMenu",
    "printscreen": "PrintScreen",
}  # fmt: skip
# Playwright sends a character as it is given, whatever modifiers are down.
_SHIFTED = str.maketrans("`1234567890-=[]\\;',./", '~!@#$%^&*()_+{}|:"<>?')
# Headless Chromium has no browser window to take these chords.
_BROWSER_CHORDS: dict[tuple[str, ...], str] = {
    ("alt", "left"): "tellerbox.travel(true)",
    ("alt", "right"): "tellerbox.travel(false)",
    ("f5",): "tellerbox.reload()",
    ("ctrl", "r"): "__sandbox.controlR()",
    ("meta", "r"): "__sandbox.controlR()",
}
# In a field, these are sent with their editing command, since on macOS they would scroll.
_CARET_KEYS = {"home": (36, "moveToBeginningOf"), "end": (35, "moveToEndOf")}
_CARET_MODIFIERS = {"ctrl", "meta", "shift"}
_DRAG_MOVES = 4
_KEYS_AT_ONCE = 100


class Settled(BaseModel):
    fault: str | None
    url: str
    target: Target | None
    editing: bool


class SavedTab(NamedTuple):
    """What another tab needs to stand where this one did."""

    page: str
    """The JSON that `checkpoint.js` writes."""
    pointer: tuple[int, int]
    modality: Literal["mouse", "key"] | None
    """The kind of input that decides whether the focus is ringed."""


class Tab:
    def __init__(self, cdp_page: CdpPage) -> None:
        self.cdp_page, self.page, self._viewport = cdp_page, cdp_page.page, cdp_page.viewport
        self._send, self._evaluate = cdp_page.send, cdp_page.evaluate
        self._pointer = 0, 0
        self._held = False
        self._on_scrollbar = False
        """Whether the button, if it is held, went down on a scrollbar."""
        self.restoring = False
        """Whether the steps have been taken before, so that frames are waited for only at need."""
        self.settled = Settled(fault=None, url="", target=None, editing=False)

    @classmethod
    async def open(
        cls, cdp_page: CdpPage, url: str, world: str, skin: str, token: str | None
    ) -> Self:
        try:
            await cdp_page.load(url, world, skin, token)
            tab = cls(cdp_page)
            await tab._move(None)  # A new page has its pointer in the corner, and a used one none.
            await tab._settle(frames=0)
        except BaseException:
            await cdp_page.close()
            raise
        return tab

    @property
    def reusable(self) -> bool:
        """Whether another episode can have the page. A held button would outlast the document."""
        return not (self._held or self.cdp_page.gone)

    async def capture(self) -> bytes:
        shot = await self._send("Page.captureScreenshot", format="png", optimizeForSpeed=True)
        return base64.b64decode(shot["data"])

    async def new_facts(self) -> list[str]:
        """Returns the facts in view that no earlier call did. It takes no time beside a capture."""
        return json.loads(await self._evaluate("await __sandbox.afterFrame()"))["facts"]

    async def new_facts_and_saved(self, *, due: bool) -> tuple[list[str], SavedTab | None]:
        """Also saves the tab, if it can be, and if it is `due` or has a page that is new."""
        wanted = json.dumps(None if self._held else "due" if due else "new")
        reply = json.loads(await self._evaluate(f"await __sandbox.afterFrame({wanted})"))
        page = reply.get("page")
        return reply["facts"], SavedTab(page, self._pointer, reply["modality"]) if page else None

    async def take_up(self, saved: SavedTab) -> None:
        """Turns the apps' blank page into a saved one."""
        self._pointer = saved.pointer
        await self._move(None)  # First, since the page that was swapped in has not seen it move.
        if saved.modality:
            await self._evaluate("__checkpoint.cover()")
            await asyncio.gather(self._button("left", True), self._button("left", False))
        if saved.modality == "key":
            await self.cdp_page.within_timeout(self.page.keyboard.press("a"))
        await self._evaluate(f"await __checkpoint.load(JSON.parse({json.dumps(saved.page)}))")
        await self._settle(frames=2)

    async def tree(self) -> Node:
        return Node.model_validate_json(await self._evaluate("__elements.tree()"))

    async def perform(self, action: InputAction, *, then_capture: bool) -> Target | None:
        """Send an action's input, and return its target once the page has settled.

        Before further input, frames must be waited for, or the compositor would route that input
        by the page as it was.
        """
        frames = 0 if then_capture else 2
        if self._held and self._on_scrollbar and isinstance(action, Key | Type | Scroll):
            # An arrow held at the end of its range would repeat as soon as the pane left that end.
            await self._let_go(None)
        match action:
            case Click():
                return await self._click(action, frames)
            case Type():
                return await self._type(action.text, frames)
            case Key():
                return await self._press(action.keys, frames)
            case Scroll():
                x, y = (unit * action.amount for unit in _WHEEL[action.direction])
                wheel = self._mouse("mouseWheel", deltaX=x, deltaY=y)
                await asyncio.gather(self._move(action.coordinate), wheel)
                return await self._settle("wheel", frames=frames)
            case MouseMove():
                await self._move(action.coordinate)
                return await self._settle("pointermove", frames=2 if self._held else frames)
            case Button(action="left_mouse_down"):
                return await self._hold(action.coordinate, frames=2)
            case Button():
                return await self._let_go(action.coordinate)
            case Drag():
                return await self._drag(action)

    async def _click(self, click: Click, frames: int) -> Target | None:
        button, count = CLICKS[click.action]
        modifiers = sum({MODIFIER_BITS[name] for name in click.modifiers or ()})
        targets: list[Target | None] = []
        if button == "left" and self._held:
            await self._let_go(click.coordinate)
        for number in range(1, count + 1):
            # Sent together, since a move alone would wait for the next frame to be delivered.
            await asyncio.gather(
                self._move(click.coordinate),
                self._button(button, True, number, modifiers),
                self._button(button, False, number, modifiers),
            )
            # Settling between clicks decides, the same way each time, what the next one lands on.
            targets.append(await self._settle("pointerdown", frames=frames * (number == count)))
        return targets[0]

    async def _hold(self, point: tuple[int, int] | None, frames: int) -> Target | None:
        """Presses the button. A scrollbar's track and arrows would repeat, so they get a click."""
        await (self._let_go(point) if self._held else self._move(point))
        probe = "__sandbox.scrollbarAt({}, {})".format(*self._pointer)
        before = await self._evaluate(probe)
        self._on_scrollbar = before != "null"
        if self._on_scrollbar:
            await asyncio.gather(self._button("left", True), self._button("left", False))
            target = await self._settle("pointerdown", frames=2)
            if await self._evaluate(probe) != before:  # A click on the thumb moves nothing.
                return target
        await self._button("left", True)
        return await self._settle("pointerdown", frames=frames)

    async def _let_go(self, point: tuple[int, int] | None) -> Target | None:
        """Releases the button, as before a new press, which would race with a drag under way."""
        await self._move(point)
        await self._button("left", False)
        return await self._settle("pointerup", frames=2)

    async def _drag(self, drag: Drag) -> Target | None:
        target = await self._hold(drag.start_coordinate, frames=1)
        points = [self._viewport.pixel(point) for point in (*(drag.path or ()), drag.coordinate)]
        moves = 1 if drag.path else _DRAG_MOVES
        for (x0, y0), (x1, y1) in pairwise([self._pointer, *points]):
            for move in range(1, moves + 1):
                self._pointer = x0 + (x1 - x0) * move // moves, y0 + (y1 - y0) * move // moves
                await self._move(None)
        await self._button("left", False)
        await self._settle(frames=2)
        return target

    async def _type(self, text: str, frames: int) -> Target | None:
        """Types text: in runs into a field, and key by key into anything else.

        The first key is always a real one, which names the target and shows the focus.
        """
        targets: list[Target | None] = []
        runs = [run for run in re.split(r"(\r\n|[\r\n\t])", text) if run]
        for number, run in enumerate(runs, 1):
            wait = frames if number == len(runs) else 0
            if run[0] in "\r\n\t":
                targets.append(await self._press(["tab" if run == "\t" else "enter"], wait))
                continue
            at = 0
            while at < len(run) and not self.settled.editing:
                if targets and (count := await self._type_in_page(run[at:])):
                    at += count
                    await self._settle(frames=wait if at == len(run) else 0)
                    continue
                if run[at].isascii() and run[at].isprintable():
                    await self.cdp_page.within_timeout(self.page.keyboard.press(run[at]))
                    targets.append(await self._settle("keydown", frames=2 * (run[at] == " ")))
                at += 1
            if at < len(run):
                await self._send("Input.insertText", text=run[at:])
                targets.append(await self._settle("beforeinput", frames=wait))
        return targets[0] if targets else None

    async def _type_in_page(self, text: str) -> int:
        """Has the page itself press the first keys of `text`, and returns how many it could."""
        keys = json.dumps(text[:_KEYS_AT_ONCE])
        return int(await self._evaluate(f"await __sandbox.pressKeys({keys})"))

    async def keep_time(self) -> None:
        """Have the page show a clock that was moved from outside it."""
        await self._evaluate("(tellerbox.keepTime(), await tellerbox.idle()) ?? null")

    async def _press(self, keys: list[str], frames: int) -> Target | None:
        if script := _BROWSER_CHORDS.get(tuple(keys)):
            # As at any key, work held back by a pressed button goes first. Queued behind it, two
            # steps back could both be allowed where there is room for one.
            release = "dispatchEvent(new Event('pointercancel')), await tellerbox.idle()"
            await self._evaluate(f"({release}, {script}) ?? null")
            return await self._settle(frames=frames)
        names = [_PLAYWRIGHT_KEYS.get(key, key.capitalize() if key[1:] else key) for key in keys]
        if "shift" in keys and len(keys[-1]) == 1:
            names[-1] = names[-1].upper().translate(_SHIFTED)
        if self.settled.editing and keys[-1] in _CARET_KEYS and set(keys[:-1]) <= _CARET_MODIFIERS:
            await self._move_caret(keys[-1], set(keys[:-1]))
        else:
            chord = "+".join(dict.fromkeys(names))
            await self.cdp_page.within_timeout(self.page.keyboard.press(chord))
        scrolls = keys[-1] not in ("enter", "tab", "esc", "backspace", "delete") and keys[-1][1:]
        return await self._settle("keydown", frames=2 if scrolls else frames)

    async def _move_caret(self, key: str, modifiers: set[str]) -> None:
        number, command = _CARET_KEYS[key]
        command += "Document" if modifiers - {"shift"} else "Line"
        command += "AndModifySelection" if "shift" in modifiers else ""
        event = {
            "key": key.capitalize(),
            "code": key.capitalize(),
            "windowsVirtualKeyCode": number,
            "modifiers": sum({MODIFIER_BITS[name] for name in modifiers}),
        }
        await self._send("Input.dispatchKeyEvent", type="rawKeyDown", commands=[command], **event)
        await self._send("Input.dispatchKeyEvent", type="keyUp", **event)

    async def _move(self, point: tuple[int, int] | None) -> None:
        if point is not None:
            self._pointer = self._viewport.pixel(point)
        if self._held and self._on_scrollbar:
            # A thumb follows the first move in each frame, and drops any other.
            await self._evaluate("await __sandbox.frame() ?? null")
        await self._mouse(
            "mouseMoved", button="left" if self._held else "none", buttons=+self._held
        )

    async def _button(self, button: str, down: bool, count: int = 1, modifiers: int = 0) -> None:
        if button == "left":
            self._held = down
        await self._mouse(
            "mousePressed" if down else "mouseReleased",
            button=button,
            buttons=_BUTTON_BITS[button] * down | self._held,
            clickCount=count,
            modifiers=modifiers,
        )

    async def _mouse(self, type: str, **fields: Any) -> None:
        x, y = self._pointer
        await self._send("Input.dispatchMouseEvent", type=type, x=x, y=y, **fields)

    async def _settle(self, *events: str, frames: int) -> Target | None:
        arguments = json.dumps([frames, events, self.restoring])
        reply = await self._evaluate(f"await __sandbox.settle(...{arguments})")
        self.settled = Settled.model_validate_json(reply)
        if self.settled.fault:
            raise SandboxError(f"The apps failed: {self.settled.fault}")
        return self.settled.target
