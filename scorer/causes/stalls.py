"""The rules for steps that got nowhere: missed clicks, unparsable replies and loops."""

from collections.abc import Collection, Iterator
from itertools import takewhile

from ...actions.vocabulary import Answer, Click, Drag, Key, Scroll, Terminate, Type
from ...trajectories import Step
from ..conduct import sent
from .finding import Failure, Finding
from .misses import Misses, hits, is_fruitful

MOVED_ON = {"missed_click": 4, "unparsable_reply": 2}
"""The useful steps in a row after which a slip has done no harm."""
LONGEST_CYCLE, REPEATS = 6, 3


class Stalls:
    def __init__(self, failure: Failure, undone: Collection[str]) -> None:
        self._steps, self._misses = failure.steps, Misses(failure.steps, undone)
        self._cut_short = failure.out_of_budget
        self.useful = list(self._usefulness())
        """For each step, whether it showed a new fact, sent a command or used a control anew."""

    def slips(self) -> Iterator[Finding]:
        """Yields each unparsable reply, and each missed click that was not made good at once."""
        for finding in self._all_slips():
            is_miss = finding.cause == "missed_click"
            made_good = is_miss and self._misses.aimed_again(finding.cause_step)
            if not made_good or self._lost_input(finding):
                yield finding

    def recovered(self, slip: Finding, headway: int) -> bool:
        """Whether the work went on after a slip, and no input was lost to it.

        `headway` is the last step to do something that the task needs.
        """
        step, needed = slip.cause_step, MOVED_ON[slip.cause]
        later = range(step + 1, len(self._steps))
        after = [self.useful[n] for n in later if not _only_scrolls(self._steps[n])][:needed]
        went_on = len(after) == needed and not self._in_last_form(step)
        moved_on = all(after) and (went_on or self._cut_short)
        return (step <= headway or moved_on) and not self._lost_input(slip)

    def habit(self) -> Finding | None:
        """Returns the first slip of a kind that took a third of the steps."""
        for cause in MOVED_ON:
            slips = [slip for slip in self._all_slips() if slip.cause == cause]
            if slips and 3 * len(slips) >= len(self._steps):
                return slips[0]
        return None

    def detour(self) -> Finding | None:
        """Returns a miss after which scrolls, in place of a link, took a third of the steps."""
        for slip in self.slips():
            scrolls = [*takewhile(_only_scrolls, self._steps[slip.cause_step + 1 :])]
            if slip.cause == "missed_click" and 3 * len(scrolls) >= len(self._steps):
                return slip
        return None

    def loop(self) -> Finding | None:
        """Finds a cycle of steps that repeats, with nothing new, until the episode ends."""
        steps = [*self._steps]
        if steps and any(isinstance(a, Answer | Terminate) for a in steps[-1].actions):
            steps.pop()
        for period in range(1, LONGEST_CYCLE + 1):
            first = len(steps)
            while first and steps[first - 1].actions and not is_fruitful(steps, first - 1):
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
            elif point := self._misses.points.get(number):
                yield Finding("missed_click", number, f"Its click at {list(point)} hit no control.")

    def _in_last_form(self, number: int) -> bool:
        """Whether all that followed a step was in one form, with typing and no command."""
        later = self._steps[number + 1 :]
        uses = [pair for step in later for pair in zip(step.actions, step.targets, strict=False)]
        forms = {(target.key or "").partition(".")[0] for _, target in uses if target}
        stayed = all(step.url == self._steps[number].url and not sent(step) for step in later)
        return stayed and len(forms) == 1 and any(isinstance(action, Type) for action, _ in uses)

    def _lost_input(self, slip: Finding) -> bool:
        return slip.cause == "missed_click" and self._misses.lost_input(slip.cause_step)

    def _usefulness(self) -> Iterator[bool]:
        used: set[tuple[str | None, ...]] = set()
        for number, step in enumerate(self._steps):
            uses = {
                (step.url, target.key, action.text if isinstance(action, Type) else action.action)
                for action, target in zip(step.actions, step.targets, strict=False)
                if target and isinstance(action, Click | Drag | Key | Type)
                if not isinstance(action, Click) or hits(action, target)
            }
            is_new = is_fruitful(self._steps, number) or not uses <= used
            yield is_new and number not in self._misses.points
            used = set[tuple[str | None, ...]]() if sent(step) else used | uses


def _only_scrolls(step: Step) -> bool:
    return bool(step.actions) and all(isinstance(action, Scroll) for action in step.actions)
