"""Tells: policies that read no evidence, and yet beat chance over a template's seeds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib import import_module
from math import sqrt
from statistics import NormalDist, fmean
from typing import Any

from ...actions.vocabulary import Answer
from ...tasks.registry import Template
from ...trajectories.rates import grouped
from .choices import ANSWER, Choice, choices, takes_two
from .offline import GIVE_UP, OfflineTask
from .plans import blind_plans

FEWEST_CASES = 20
SIGMAS, MARGIN = 4.0, 0.15
"""How far a policy must be above chance: in standard deviations, and as a share of its tries.

A full audit tries some thousands of policies, and at this bar few are lucky."""
LUCKY_FIGURE, LUCKY_PLAN = 0.2, 0.05
"""What counts as chance for one answer on every seed, and for one plan."""
MOST_TOLD = 3
"""The number of one choice's tells that are reported."""


def guesses(template: Template, seed: int, offline: OfflineTask) -> list[Choice]:
    """Returns a task's choices, with its last word and, where many plans are right, its plan."""
    found, case = list(choices(offline)), str(seed)
    last, picked = offline.route[-1:], {choice.what for choice in found}
    said = [
        f"answering {m.declared!r}" for m in last if isinstance(m, Answer) and ANSWER not in picked
    ]
    found.append(Choice("its last word", "", case, LUCKY_FIGURE, said))
    found.append(Choice("its end", "", case, 0.5, ["giving up"] * (last == [GIVE_UP])))
    if any(check.leeway == "plan" for check in offline.task.expect):
        plans = blind_plans(template, seed, offline.world)
        passing = [name for name, plan in plans if offline.play(plan).report.success]
        found.append(Choice("its plan", "", case, LUCKY_PLAN, passing))
    return found


def _rare(tries: int, luck: float) -> float:
    """Returns the fewest hits that are as rare as `SIGMAS`, which understates it at long odds."""
    binom: Any = import_module("scipy.stats").binom  # Only now, since it takes long to import.
    return float(binom.isf(NormalDist().cdf(-SIGMAS), tries, luck / tries)) + 1


def tells(made: Sequence[Choice]) -> Iterator[str]:
    """Yields the strongest tells of each choice, given one template's `guesses` on many seeds."""
    for what, alike in grouped(made, lambda choice: choice.what).items():
        lists = grouped({(c.tool, c.case): c for c in alike}.values(), lambda c: c.tool).values()
        # The shortest list that nearly always holds the right rows is the one to choose from.
        most = max(map(len, lists))
        cases = max(
            (cases for cases in lists if len(cases) >= 0.9 * most),
            key=lambda cases: fmean(choice.chance for choice in cases),
        )
        cases = [choice for choice in cases if choice.chance < 1]
        if len(cases) < FEWEST_CASES:
            continue
        luck = sum(choice.chance for choice in cases)
        spread = sqrt(sum(choice.chance * (1 - choice.chance) for choice in cases))
        hits = dict[str, float](Counter(policy for choice in cases for policy in choice.fixed))
        for kind in {kind for choice in cases for kind in choice.kinds}:
            hits[kind] = sum(choice.kinds.get(kind, choice.chance) for choice in cases)
        bar = max(luck + max(SIGMAS * spread, MARGIN * len(cases)), _rare(len(cases), luck))
        found = [policy for policy in hits if hits[policy] >= bar]
        # A tell of one feature is in many of two, so those are told only when there is none.
        found = [policy for policy in found if not takes_two(policy)] or found
        for policy in sorted(found, key=lambda policy: (-hits[policy], policy))[:MOST_TOLD]:
            record = f"{hits[policy]:.0f} of {len(cases)} seeds, and chance on {luck:.0f}"
            yield f"It has a tell. For {what}, {policy} is right on {record}."
