"""A job: the function that sets its scene, with its reference policy and its levels."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple

from ...engines import Profile, Rng, World
from ...engines.history.tables import Change
from ...engines.office.records import Office
from ...engines.shifts.records import Shift
from ..checks.appraisal import PASS_MARK, Appraisal, Appraiser, worth
from ..redraw import require
from ..registry import LISTED_LEVELS, MOST_LEVEL, Difficulty, Skill, Template, register_job
from ..task import Task
from . import scope
from .desk import Desk, Rule
from .playback import on_screen, through_tools
from .scene import Scene

Policy = Callable[[Desk], None]
SMALL = Profile(months=2)
_STEPS = (80, 200, 400, 700, 1200)
"""The step budget at each level, which one action to a step does not use up."""


class Work(NamedTuple):
    """What a job's function returns."""

    briefs: Sequence[str]
    """Ways to say who the agent is, what earns, and where the rules are."""
    appraise: Appraiser
    covers: Sequence[Callable[[Change], bool]] = ()
    """The kinds of change that `appraise` puts a price on, beside ordinary mail."""
    rule: str = ""
    """What every brief adds, where the guide leaves open how a message is taken."""


@dataclass(frozen=True)
class Job:
    """One level of a job. Called with a world, it gives a task, as a template's function does."""

    stage: Callable[[Scene], Work]
    policy: Policy
    catches: Sequence[str]
    level: int
    relaxed: bool
    without: str | None = None
    """A kind of catch that is never planted, in the twins that the audit builds."""

    def __post_init__(self) -> None:
        vars(self).update(__doc__=self.stage.__doc__, __module__=self.stage.__module__)

    def __call__(self, world: World, rng: Rng) -> "JobTask":
        scene = Scene(world, rng, self.level, self.without)
        work = self.stage(scene)
        covers = partial(scope.mail, world.state(Office)), *work.covers

        def players() -> tuple[Callable[..., Desk], Appraisal]:
            @cache
            def play(rule: Rule = "plan", ignores: str | None = None) -> Desk:
                return Desk(world, scene.notes, rule, ignores, self.level > 1).run(self.policy)

            return play, Appraisal(world, work.appraise, covers, lambda: play().outcome())

        play, appraisal = players()
        if self.level <= LISTED_LEVELS and not self.without:
            _require_a_fair_test(play, appraisal, scene.planted)
        if self.relaxed:
            world.shift = replace(scene.shift, page=0, command=0)
            play, appraisal = players()
        terms = _terms(world, scene.shift)
        brief, *others = (" ".join(filter(None, [text, work.rule, terms])) for text in work.briefs)
        return JobTask(
            brief=brief,
            phrasings=others,
            expect=[appraisal],
            solve=lambda ui: on_screen(ui, world, play().turns),
            route=lambda: through_tools(world, play().turns),
            appraisal=appraisal,
            play=play,
            planted=scene.planted,
        )


@dataclass(frozen=True, kw_only=True)
class JobTask(Task):
    appraisal: Appraisal
    play: Callable[..., Desk]
    """Runs the policy: as the reference, by a rule of thumb, or with a kind of catch ignored."""
    planted: Collection[str]


def _require_a_fair_test(
    play: Callable[..., Desk], appraisal: Appraisal, planted: Collection[str]
) -> None:
    """Has a job drawn again if its reference would not pass, or a catch is free to ignore."""
    require(worth(appraisal.reference) > 0, "Its reference earns nothing.")
    require(not any(one.harm for one in appraisal.reference.values()), "Its reference does harm.")
    kinds = sorted(planted)
    for kind in kinds:
        require(kind in play().met, f"Its policy never meets {kind}.")
    for kind in kinds:
        share = appraisal.share_of(play(ignores=kind).outcome())
        require(share < 1, f"Ignoring {kind} loses nothing.")


def _terms(world: World, shift: Shift) -> str:
    def span(seconds: int) -> str:
        count, unit = (seconds, "second") if seconds % 60 else (seconds // 60, "minute")
        return f"{count} {unit}{'s' * (count != 1)}"

    hours = f"It is {world.now:%H:%M}, and the work ends at {shift.ends:%H:%M}. "
    costs = (
        f"Each page or query that you open takes {span(shift.page)}, and each command that you"
        f" send (a payment, an order, a message) {span(shift.command)}; a command counts from the"
        " time on the clock when you send it. Scrolling, typing and dialogs are free."
        if shift.page
        else "Time passes only when you wait."
    )
    return (
        f"{hours * (shift.ends.date() == world.today)}{costs} Mail may arrive at any time. A"
        " command may be flagged before it is sent. You are scored on the dollars that you make"
        f" over doing nothing, less what mistakes cost. To pass, make {PASS_MARK:.0%} of what a"
        " strong colleague would, with no mistake that costs money, and no change to the records"
        f" that the job does not call for. {scope.mail_rule(world.state(Office))}"
    )


def job(
    policy: Policy,
    skills: Iterable[Skill] | str,
    *,
    catches: str,
    profile: Profile = SMALL,
    version: int = 4,
) -> Callable[[Callable[[Scene], Work]], Callable[[Scene], Work]]:
    """Registers a function as `job/<its name, with dashes>@<level>`, at every level."""
    tags = tuple(sorted(map(Skill, skills.split() if isinstance(skills, str) else skills)))
    household = replace(profile, apps=["office"])

    def register(stage: Callable[[Scene], Work]) -> Callable[[Scene], Work]:
        for level in range(1, MOST_LEVEL + 1):
            tier = [*Difficulty][min(level, len(Difficulty)) - 1]
            steps = _STEPS[min(level, len(_STEPS)) - 1] + 500 * max(level - len(_STEPS), 0)
            for relaxed in (False, True):
                id = f"job/{stage.__name__.replace('_', '-')}@{level}{'-relaxed' * relaxed}"
                write = Job(stage, policy, catches.split(), level, relaxed)
                budget = steps * (1 + relaxed)
                register_job(
                    Template(id, tier, tags, budget, version, household, False, write, "office")
                )
        return stage

    return register
