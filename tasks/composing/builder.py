"""The builder that makes a task of goals."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

from ...actions import vocabulary as acts
from ...engines import Command, Refusal, Wait, World
from ..checks import Check, Move
from ..redraw import IllPosed
from ..solving import Operator
from ..task import Deed, Task
from .goal import Goal
from .value import Lookup, Wording


def compose(world: World, *goals: Goal, briefs: Sequence[str] = (), **fields: Any) -> Task:
    """Builds a task of goals, each resolved on the world that the earlier ones leave.

    Without `briefs`, the goals' words are joined. `fields` are any others of `Task`. If the world
    refuses a goal, the template is drawn again.
    """
    if not goals or not all(isinstance(goal, Goal) for goal in goals):  # pyright: ignore[reportUnnecessaryIsInstance]
        raise TypeError("compose takes a world and then goals, such as budget.pay(debt, amount).")
    look, checks, deeds, sent = Lookup(world), list[Check](), list[Deed](), list[Command]()
    for number, goal in enumerate(goals, 1):
        if deeds and any(isinstance(move, acts.Answer) for move in deeds[-1].moves):
            raise ValueError("An answer ends the episode, so it must be the last goal.")
        try:
            own = [check.following([*sent]) for check in goal.expect(look)]
            work = goal.route(look) if goal.route else [m for check in own for m in check.route()]
            moves, look.moves = [*look.moves, *work], []
            look.done.update((goal.do, (check, look.world)) for check in own)
            look.world = look.world.after(*commands_in(moves))
        except Refusal as refusal:
            raise IllPosed(f"Goal {number} is refused: {refusal}") from None
        sent += commands_in(moves)
        deeds.append(Deed(moves, goal.keeps))
        for check in own:
            _add(checks, check)

    async def solve(ui: Operator) -> None:
        for goal in goals:
            await goal.do(ui)

    asks = [briefs] if isinstance(briefs, str) else briefs or _joined(goals, look)
    if briefs and all(goal.needs_deadline for goal in goals):
        asks = for_today(*asks)
    brief, *others = (f"{a} {terms}".strip() for a, terms in zip(asks, cycle(goals[-1].terms)))
    route = [move for deed in deeds for move in deed.moves]
    found: dict[str, Any] = {
        "evidence": look.facts,
        "stages": look.stages,
        "deeds": deeds,
        "route": route,
        "interruptions": [one for goal in goals for one in goal.interruptions],
    }
    found |= {"reply": " ".join(look.replies)} if look.replies else {}
    return Task(brief=brief, phrasings=others, expect=checks, solve=solve, **found | fields)


def for_today(*briefs: str) -> list[str]:
    """Gives briefs a deadline, where a price or a balance that they go by moves with the days."""
    return [f"{brief} Do it today." for brief in briefs]


def commands_in(moves: Sequence[Move]) -> list[Command]:
    """Returns the moves that change a world."""
    waits = (Wait(seconds=m.time) if isinstance(m, acts.Wait) else m for m in moves)
    return [move for move in waits if isinstance(move, Command)]


def _add(checks: list[Check], later: Check) -> None:
    for place, check in enumerate(checks):
        if both := check.joined(later):
            checks[place] = both
            return
    checks.append(later)


def _joined(goals: Sequence[Goal], look: Lookup) -> list[str]:
    say, steps = Wording(look.start), list[str]()
    for goal in goals:
        say.steps[goal.do], order = len(steps) + 1, goal.said(say)
        steps.append(" ".join([f"{order[0].upper()}{order[1:]}.", *say.definitions[::-1]]))
        say.definitions.clear()
    when = "once the steps before it are done" if goals[1:] else "now"
    rule = f" Take each figure as it stands {when}." * (bool(goals[1:]) or bool(look.facts))
    listed = " ".join(
        f"{number}) " * (len(goals) > 1) + text for number, text in enumerate(steps, 1)
    )
    return [f"{lead}{listed}{rule}" for lead in ("", "Please do this for me. ", "A job for you. ")]
