"""The state of an episode, and the rules of a step: tick, apply, hear, interrupt and stop.

Episodes, the audit, the recorder and regrading all step through this. It has no browser or store.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, cast

from pydantic import JsonValue

from ..actions import Action
from ..actions import vocabulary as acts
from ..engines import Refusal, Wait, World
from ..engines.requests import Command, Query
from ..engines.shifts.cautions import cautions_on, standing_cautions
from ..engines.shifts.costs import cost_of_a_look, is_over, time_check, with_cost
from ..engines.tools import facts_in, read_as_json
from ..tasks import Task
from ..trajectories import Report
from ..trajectories.report import Ending
from ..trajectories.trajectory import MOST_STEPS, Reward
from .conduct import Acted, sent
from .outcome import Grader
from .rewards import Rewards
from .step_input import as_text, request_of
from .user import Speech

HELD = "Nothing was sent. To go ahead in spite of these cautions, send it again in a later step."
AFTER_A_HOLD = "The call before this one was held, so the rest of the step was not carried out."


@dataclass
class StepInProgress(Acted):
    """A step's actions and their results so far."""

    results: list[JsonValue] = field(default_factory=list[JsonValue])
    messages: list[str] = field(default_factory=list[str])
    world: str | None = None
    is_held: bool = False
    """Whether a call was held for its cautions, which refuses the action after it."""


class EpisodeState:
    """A task's world, grader and steps. A step is `act`, then `conclude`, then `reward`."""

    def __init__(
        self,
        task: Task,
        start: World,
        max_steps: int,
        reward: Reward = "score",
        max_actions: int | None = None,
    ) -> None:
        self.grader, self._max_steps = Grader(task, start), max_steps
        self._max_actions, self._actions = max_actions, 0
        self._rewards = Rewards(self.grader, reward)
        self.steps: list[StepInProgress] = []
        self.report: Report | None = None
        """The grade, once the reward of the step that ends the episode has been worked out."""

    @property
    def world(self) -> World:
        return self.grader.timeline.world

    @property
    def ended_by(self) -> Ending | None:
        user = self.grader.user
        if self._actions_left == 0 and not user.ended_by:
            return "max_actions"
        budget = min(self._max_steps + len(user.asked_back), MOST_STEPS)
        out_of_steps = "max_steps" if len(self.steps) >= budget else None
        return user.ended_by or ("clock" if is_over(self.world) else out_of_steps)

    @property
    def _actions_left(self) -> int | None:
        """An answer that the user asks back about is free, as its step is."""
        free = len(self.grader.user.asked_back)
        return self._max_actions and self._max_actions + free - self._actions

    def act(self, actions: Sequence[Action], step: StepInProgress) -> Iterator[acts.InputAction]:
        """Carries out actions until one is refused, ends the episode or spends the budget.

        Pointer and keyboard actions are yielded, for the caller to send to its page.
        """
        if actions:
            self.tick(step)
        for action in actions[: self._actions_left]:
            if self._is_premature(action, step):
                return
            step.actions.append(action)
            step.targets.append(None)
            if step.is_held:
                step.error = AFTER_A_HOLD
            elif isinstance(action, acts.InputAction):
                yield action
            else:
                self.carry_out(action, step)
            if step.error or self.grader.user.ended_by:
                return

    def _is_premature(self, action: Action, step: StepInProgress) -> bool:
        """Whether an action would end the episode before the agent has heard the user out."""
        if step.is_held or not isinstance(action, acts.Answer | acts.Terminate):
            return False
        step.messages += (due := self.grader.user.interrupt(self.world, self.grader.seen))
        return bool(step.messages if isinstance(action, acts.Terminate) else due)

    def tick(self, step: StepInProgress) -> None:
        """Moves the clock, in a world where time passes with each step."""
        if seconds := self.world.tick:
            with suppress(Refusal):  # At the calendar's end, the clock stands still.
                self.submit(Wait(seconds=seconds), step)

    def carry_out(self, action: Action, step: StepInProgress) -> None:
        """Carries out an action that needs no page. A refusal becomes the step's error."""
        try:
            if isinstance(action, Speech):
                step.messages.extend(filter(None, [self.grader.user.hear(action)]))
            elif isinstance(action, acts.Wait):
                self.submit(Wait(seconds=action.time), step)
            elif isinstance(action, acts.ToolCall):
                if isinstance(request := request_of(action), Command):
                    step.results.append(self._send(request, step))
                else:
                    for cost in cost_of_a_look(self.world):
                        self.submit(cost, step)
                    result, facts = self.read(cast("Query[Any]", request), step)
                    step.results.append(result)
                    step.seen.extend(facts)
        except Refusal as refusal:
            step.error = as_text(str(refusal))[:1000]

    def _send(self, command: Command, step: StepInProgress) -> JsonValue:
        """Sends a tool's command, or holds it until an earlier step has shown its cautions.

        A held call gives all the others too, since on screen any review can be opened for free.
        """
        commands, cautions = with_cost(self.world, command), cautions_on(self.world, command)
        if any(one.fact not in self.grader.seen for one in cautions):
            step.is_held = True
            step.seen.extend(one.fact for one in standing_cautions(self.world))
            others = (one for one in standing_cautions(self.world) if one not in cautions)
            return {
                "held": HELD,
                "cautions": [one.text for one in cautions],
                "on_other_commands": [one.text for one in others],
            }
        receipt, *_ = [self.submit(one, step) for one in commands]
        return {"receipt": receipt}

    def submit(self, command: Command, step: StepInProgress) -> str:
        receipt = self.grader.timeline.apply(command)
        step.commands.append(command.call())
        return receipt

    def read(self, query: Query[Any], step: StepInProgress) -> tuple[JsonValue, list[str]]:
        """Returns a query's result, and the facts in it."""
        result = read_as_json(self.world, query)
        return result, facts_in(result)

    def conclude(self, step: StepInProgress) -> None:
        """Notes what the step showed, lets the user interrupt, and counts the step."""
        self._actions += len(step.actions)
        step.seen = self.grader.see(step.seen)
        self.grader.note_answers()
        step.messages += self.grader.user.interrupt(self.world, self.grader.seen)
        if self.world.shift and any(isinstance(a, acts.ToolCall | acts.Wait) for a in step.actions):
            step.messages.append(time_check(self.world))  # What a page's shell would show.
        self.steps.append(replace(step, results=[]))  # They can be large, and are not graded.

    def reward(self) -> float:
        """Returns the latest step's reward. The last one settles the episode's sum."""
        if not self.ended_by:
            step = self.steps[-1]
            acted = bool(sent(step)) or any(isinstance(a, acts.Answer) for a in step.actions)
            return self._rewards.pay(self.grade, acted=acted)
        self.report = self.grader.report(self.steps, self.ended_by)
        return self._rewards.owed(self.report)

    def grade(self) -> Report:
        """Returns the report as things stand. What no step has paid is its `settlement`."""
        if self.report:
            return self.report
        report = self.grader.report(self.steps, self.ended_by or "finish")
        return report.model_copy(update={"settlement": self._rewards.owed(report)})
