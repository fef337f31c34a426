"""The rules for steps that got nowhere: missed clicks, unparsable replies and loops."""

import math
from collections.abc import Iterator, Sequence

from ...actions import Action
from ...actions.vocabulary import Answer, Click, Drag, Key, Point, Scroll, Terminate, Type
from ...trajectories import Step
from ...trajectories.trajectory import Target
from ..conduct import sent
from .finding import Finding

NEAR = 25
"""How far a control's box may be from a missed click, on the grid, to be what it was aimed at."""
MOVED_ON = {"missed_click": 4, "unparsable_reply": 2}
"""The useful steps in a row after which a slip has done no harm."""
LONGEST_CYCLE, REPEATS = 6, 3
_CONTROLS = {
    "button", "checkbox", "combobox", "img", "link", "menuitem", "option", "radio", "slider",
    "tab", "textbox",
}  # fmt: skip


class Stalls:
    def __init__(self, steps: Sequence[Step]) -> None:
        self._steps = steps
        self._misses = {n: point for n in range(len(steps)) if (point := self._missed(n))}
        self.useful = list(self._usefulness())
        """For each step, whether it showed a new fact, sent a command or used a control anew."""

    def slips(self) -> Iterator[Finding]:
        """Yields each unparsable reply, and each missed click that was not made good at once."""
        for finding in self._all_slips():
            if self._lost_input(finding.cause_step) or not self._aimed_again(finding.cause_step):
                yield finding

    def recovered(self, slip: Finding, headway: int) -> bool:
        """Whether the work went on after a slip, and no input was lost to it.

        `headway` is the last step to do something that the task needs.
        """
        step, needed = slip.cause_step, MOVED_ON[slip.cause]
        later = range(step + 1, len(self._steps))
        after = [self.useful[n] for n in later if not _only_scrolls(self._steps[n])][:needed]
        return (step <= headway or sum(after) == needed) and not self._lost_input(step)

    def habit(self) -> Finding | None:
        """Returns the first slip of a kind that took a third of the steps."""
        for cause in MOVED_ON:
            slips = [slip for slip in self._all_slips() if slip.cause == cause]
            if slips and 3 * len(slips) >= len(self._steps):
                return slips[0]
        return None

    def loop(self) -> Finding | None:
        """Finds a cycle of steps that repeats, with nothing new, until the episode ends."""
        steps = [*self._steps]
        if steps and any(isinstance(a, Answer | Terminate) for a in steps[-1].actions):
            steps.pop()
        for period in range(1, LONGEST_CYCLE + 1):
            first = len(steps)
            while first and steps[first - 1].actions and not self._is_fruitful(first - 1):
                later = steps[first - 1 + period :][:1]
                if later and later[0].actions != steps[first - 1].actions:
                    break
                first -= 1
            if len(steps) - first >= REPEATS * period + 1:
                first += period == 1 and self.useful[first]
                cycle = "one step" if period == 1 else f"a cycle of {period} steps"
                return Finding("loop", first, f"It repeated {cycle} to the end, to no effect.")
        return None

    def _all_slips(self) -> Iterator[Finding]:
        for number, step in enumerate(self._steps):
            if step.error and not step.actions:
                yield Finding("unparsable_reply", number, step.error[:200])
            elif point := self._misses.get(number):
                yield Finding("missed_click", number, f"Its click at {list(point)} hit no control.")

    def _missed(self, number: int) -> Point | None:
        step = self._steps[number]
        changed = self._led_on(number)
        for action, target in zip(step.actions, step.targets, strict=False):
            worked = changed and action is step.actions[-1]
            if isinstance(action, Click) and _is_miss(action, target) and not worked:
                return action.coordinate
        return None

    def _led_on(self, number: int) -> bool:
        step, after = self._steps[number], self._steps[number + 1 : number + 2]
        return self._is_fruitful(number) or any(later.url != step.url for later in after)

    def _is_fruitful(self, number: int) -> bool:
        """Whether a step sent a command or showed new facts, other than the first page's."""
        step = self._steps[number]
        return bool(sent(step) or (step.seen and (number or not step.url)))

    def _aimed_again(self, number: int) -> bool:
        if not (point := self._misses.get(number)):
            return False
        hits = (
            target
            for step in self._steps[number + 1 :]
            for action, target in zip(step.actions, step.targets, strict=False)
            if isinstance(action, Click) and target and _hits(action, target)
        )
        if not (hit := next(hits, None)):
            return False
        (x, y), (left, top, right, bottom) = point, hit.box
        return math.hypot(max(left - x, x - right, 0), max(top - y, y - bottom, 0)) <= NEAR

    def _lost_input(self, number: int) -> bool:
        """Whether a miss sent typing astray, or a list with no choice, for good."""
        if number not in self._misses:
            return False
        before, later = (
            [pair for step in steps for pair in zip(step.actions, step.targets, strict=False)]
            for steps in (self._steps[:number], self._steps[number:])
        )
        inputs = [(a, t) for a, t in later if isinstance(a, Click | Type)]
        missed = next(at for at, (a, t) in enumerate(inputs) if _is_miss(a, t))
        after = [action for action, _ in inputs[missed + 1 :]]
        if after and isinstance(after[0], Type) and after[0] not in after[1:]:
            return True
        opened = next((target for _, target in before[-1:] if target), None)
        if not (opened and opened.role in ("combobox", "option") and opened.key):
            return False
        was_open = isinstance(before[-1][0], Click) == (opened.role == "combobox")
        field = opened.key.partition("=")[0]
        return was_open and not any(t and (t.key or "").startswith(f"{field}=") for _, t in later)

    def _usefulness(self) -> Iterator[bool]:
        used: set[tuple[str | None, ...]] = set()
        for number, step in enumerate(self._steps):
            uses = {
                (step.url, target.key, action.text if isinstance(action, Type) else action.action)
                for action, target in zip(step.actions, step.targets, strict=False)
                if target and isinstance(action, Click | Drag | Key | Type)
                if not isinstance(action, Click) or _hits(action, target)
            }
            yield number not in self._misses and (self._is_fruitful(number) or not uses <= used)
            used = set[tuple[str | None, ...]]() if sent(step) else used | uses


def _only_scrolls(step: Step) -> bool:
    return bool(step.actions) and all(isinstance(action, Scroll) for action in step.actions)


def _is_miss(action: Action, target: Target | None) -> bool:
    return isinstance(action, Click) and not _hits(action, target)


def _hits(click: Click, target: Target | None) -> bool:
    """Whether a click is on a control, a sheet's cell, a passage, or a row that it opens."""
    if target is None:
        return False
    key = target.key or ""
    opens = click.action == "double_click" and target.role == "cell"
    passage = target.role == "text" and key.startswith(("doc.", "find."))
    return target.role in _CONTROLS or key.startswith("grid.") or opens or passage
