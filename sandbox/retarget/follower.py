"""Does a recording's steps again in another layout, each on the element that it was done on."""

from ...actions import Action
from ...actions import vocabulary as acts
from ...trajectories import Step
from ...trajectories.trajectory import Target
from ..episode.local import LocalEpisode
from .guide import Anchor, At, Edge, Guide, ask, locate

MOST_SCROLLS, MOST_NUDGES = 12, 20
_CONTROLS = {"button", "checkbox", "combobox", "link", "option", "radio", "tab", "textbox"}
"""Roles on which one point is as good as another."""
_PRESSES = (
    *(acts.Key(action="key", keys=[key]) for key in ("enter", "space")),
    *(acts.Type(action="type", text=text) for text in ("\n", " ")),
)
"""The keys that work a focused button."""


class Lost(Exception):
    """The error for a step that needs something which the other layout lacks."""


class Follower:
    def __init__(self, episode: LocalEpisode, guide: Guide) -> None:
        self._episode, self._guide = episode, guide
        self.narrated_later: list[int] = []
        self._unsaid: Step | None = None
        """The step being followed, until its narration has been recorded."""
        self._batch: list[Action] = []
        """Actions that were one step, and stay one unless a scroll must come between them."""
        self._began = At(0, 0)
        self._then = self._now = (0, 0)
        """The pointer in the recording, and here."""
        self._pressed: acts.Point | None = None
        self.seen: set[str] = set()
        self._ended = self._slipping = False

    async def follow(self, number: int, step: Step, grounds: list[str]) -> None:
        """Repeats a step. `grounds` are the facts that it showed and the task needs."""
        if number == 0:
            await self._look_at(grounds)  # They include those of the first screen.
        self._unsaid, self._slipping = step, step.history_only
        for index, action in enumerate(step.actions):
            at, target = At(number, index), next(iter(step.targets[index:]), None)
            if isinstance(action, acts.Scroll):
                await self._read_on(at, action, target)
            elif isinstance(action, acts.Click | acts.MouseMove | acts.Button | acts.Drag):
                await self._point(at, action, target)
            elif target and target.role == "button" and action in _PRESSES:
                await self._press(at, action, target)
            else:
                self._add(at, action)
            self._then = getattr(action, "coordinate", None) or self._then
        await self._flush()
        self._unsaid, self._slipping = None, False
        await self._look_at(grounds)

    async def _point(
        self,
        at: At,
        action: acts.Click | acts.MouseMove | acts.Button | acts.Drag,
        target: Target | None,
    ) -> None:
        drag = isinstance(action, acts.Drag)
        point = (action.start_coordinate if drag else action.coordinate) or self._then
        if action.action == "left_mouse_up" and point == self._then:
            self._add(at, action.model_copy(update={"coordinate": self._now}))
            return await self._let_go(at, target)
        if self._batch and not await self._stood_there(point, target):
            await self._flush()
        when, anchor = self._began if self._batch else at, None
        plain = not drag and not self._pressed and target and target.role in _CONTROLS
        if not plain:
            if not self._pressed and await self._used_scrollbar(at, action, point, target):
                return None
            anchor = await self._guide.anchor(when, point, self._pressed)
        if target and (not anchor or (anchor.key != target.key and not self._pressed)):
            anchor = Anchor.of(target, point)
        if anchor is None:
            raise Lost("The action is on no element, and the recording no longer replays.")
        here = await self._reach(anchor)
        if isinstance(action, acts.Drag):
            if not (end := await self._guide.anchor(when, action.coordinate, point)):
                raise Lost("A drag's end is not recorded, and the recording no longer replays.")
            there = await self._reach(end)
            if not (here := (await locate(self._episode, anchor)).point):
                raise Lost("Both ends of the drag do not fit on the screen.")
            moved = {"start_coordinate": here, "coordinate": there, "path": None}
            self._add(at, action.model_copy(update=moved))
        else:
            self._add(at, action.model_copy(update={"coordinate": here}))
        if action.action == "left_mouse_down":
            self._pressed = point
        elif action.action == "left_mouse_up":
            await self._let_go(at, target)
        elif action.action != "mouse_move":
            await self._trim_slider(at, anchor)
        return None

    async def _press(self, at: At, key: Action, button: Target) -> None:
        """Works a button by the recorded key if it has the focus here too, and else by a click."""
        await self._flush()
        if await ask(self._episode, "focused") == button.key:
            return self._add(at, key)
        point = await self._reach(Anchor(key=button.key, role=button.role, name=button.name))
        return self._add(at, acts.Click(action="left_click", coordinate=point))

    async def _let_go(self, at: At, target: Target | None) -> None:
        self._pressed = None
        await self._trim_slider(at, target)

    async def _stood_there(self, point: acts.Point, target: Target | None) -> bool:
        """Whether a step's later target was already in its place when the step began."""
        anchor = target and await self._guide.anchor(self._began, point)
        return bool(target and anchor and (anchor.key, anchor.box) == (target.key, target.box))

    async def _reach(self, anchor: Anchor) -> acts.Point:
        for _ in range(MOST_SCROLLS):
            found = await locate(self._episode, anchor)
            if found.point:
                return found.point
            if self._batch:
                await self._flush()
            elif found.wheel:
                await self._step([found.wheel], narrated=False)
            else:
                break
        name = anchor.key or anchor.name or "element"
        raise Lost(f"The {anchor.role or 'page'} {name!r} cannot be brought into view.")

    async def _read_on(self, at: At, scroll: acts.Scroll, target: Target | None) -> None:
        """Scroll until what the operator's scroll showed is in view, which may be at once."""
        after, pane = At(at.step, at.action + 1), target and target.key
        await self._flush()
        if not (found := pane and await self._guide.ask(after, "edge", pane, scroll.direction)):
            return
        edge = Edge.model_validate(found)
        for _ in range(MOST_SCROLLS):
            found = await locate(self._episode, edge.anchor)
            if not found.wheel or found.wheel.direction != scroll.direction:
                return
            # A reader skips nothing, but whoever jumped may jump here too.
            most = found.paneful if scroll.amount <= edge.span else found.wheel.amount
            amount = int(min(found.wheel.amount, most))
            await self._step([found.wheel.model_copy(update={"amount": amount})])

    async def _used_scrollbar(
        self, at: At, action: Action, point: acts.Point, target: Target | None
    ) -> bool:
        """Replaces a use of a scrollbar, which has another length here, with the wheel."""
        if self._batch or action.action not in ("left_click", "left_click_drag"):
            return False
        if len(before := await self._guide.ask(at, "scrollbar", point) or []) != 2:
            return False
        after = await self._guide.ask(At(at.step, at.action + 1), "scrollbar", point) or before
        x, y = (round(new - old) for old, new in zip(before, after, strict=True))
        direction = ("down" if y > 0 else "up") if y else ("right" if x > 0 else "left")
        if x or y:
            wheel = acts.Scroll(action="scroll", direction=direction, amount=abs(y or x))
            await self._read_on(at, wheel, target)
        return True

    async def _trim_slider(self, at: At, used: Anchor | Target | None) -> None:
        """Nudges a slider to the recorded value by arrow keys, where the grid is too coarse."""
        if not used or used.role != "slider" or (key := used.key) is None:
            return
        await self._flush()
        wanted = await self._guide.ask(At(at.step, at.action + 1), "sliderValue", key)
        for _ in range(MOST_NUDGES if wanted is not None else 0):
            if (value := await ask(self._episode, "sliderValue", key)) == wanted:
                return
            await self._step([acts.Key(action="key", keys=["right" if value < wanted else "left"])])

    async def _look_at(self, facts: list[str]) -> None:
        """Scrolls to each fact that the operator saw, which a smaller screen may hide."""
        for fact in facts:
            for _ in range(MOST_SCROLLS):
                if fact in self.seen or self._ended or self._pressed:
                    break
                if not (wheel := (await locate(self._episode, Anchor(fact=fact))).wheel):
                    break
                await self._step([wheel])

    def _add(self, at: At, action: Action) -> None:
        self._began = self._began if self._batch else at
        self._batch.append(action)
        self._now = getattr(action, "coordinate", None) or self._now

    async def _flush(self) -> None:
        if batch := self._batch:
            self._batch = []
            await self._step(batch)

    async def _step(self, actions: list[Action], *, narrated: bool = True) -> None:
        if self._ended:
            raise Lost("The episode has ended, but the recording goes on.")
        said = self._unsaid if narrated else None
        if said:
            self._unsaid = None
            self.narrated_later += [self._episode.steps] * said.narrated_later
        result = await self._episode.step(
            actions, narration=said and said.narration, history_only=self._slipping
        )
        self._ended = result.terminated or result.truncated
        self.seen.update(self._episode.last_step.seen)
