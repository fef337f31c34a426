"""The oracle with other habits, so that scripted demonstrations use more kinds of action.

A habit rewrites the oracle's steps into others that do the same work.
"""

from collections import deque
from typing import Any, Literal

from ..actions import Action
from ..actions import vocabulary as acts
from ..sandbox import Node, Observation
from ..tasks import Task
from .agent import Reply
from .oracle import Oracle

Habit = Literal["triple-click", "right-click", "middle-click", "hold"]
_Steps = list[list[Action | dict[str, Any]]]


class Habitual:
    def __init__(self, task: Task, habit: Habit) -> None:
        self._oracle = Oracle(task)
        self._habit: Habit = habit
        self._coming = deque[Reply]()

    def act(self, observation: Observation) -> Reply:
        if not self._coming:
            reply = self._oracle.act(observation)
            tree = observation.tree
            if not (steps := tree and _rewritten(self._habit, acts.read_step(reply.output), tree)):
                return reply
            self._coming.extend(Reply(step, narration="Go on with that.") for step in steps[1:])
            return Reply(steps[0], narration=reply.narration)
        return self._coming.popleft()


def _rewritten(habit: Habit, step: list[Action], tree: Node) -> _Steps | None:
    match habit, step:
        case "triple-click", [*_, acts.Key(keys=["ctrl", "a"]), acts.Type() as typing]:
            focused = next((node.center for node in tree.walk() if "focused" in node.states), None)
            point = getattr(step[0], "coordinate", focused)
            return [[{"action": "triple_click", "coordinate": point}], [typing]]
        case "right-click", [acts.Click(action="left_click") as click, *rest, acts.Type() as text]:
            # It only focuses the field, since the apps have no context menus.
            return [[{"action": "right_click", "coordinate": click.coordinate}], [*rest, text]]
        case "middle-click", [acts.Click(action="left_click", coordinate=point)] if any(
            node.role == "link" and node.center == point for node in tree.walk()
        ):
            # The link opens in the one tab that there is.
            return [[{"action": "middle_click", "coordinate": point}]]
        case "hold", [acts.Drag(start_coordinate=start, coordinate=end)]:
            # In three steps, it sees where the thing will land before letting go.
            moves = ("left_mouse_down", start), ("mouse_move", end), ("left_mouse_up", end)
            return [[{"action": action, "coordinate": point}] for action, point in moves]
        case _:
            return None
