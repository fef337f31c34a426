"""The audit of a job: its reference, its catches, and the rules of thumb that must not do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import get_args

from ...actions.vocabulary import LONGEST_WAIT, Wait
from ...tasks.checks.appraisal import worth
from ...tasks.jobs.definition import Job, JobTask
from ...tasks.jobs.desk import Rule
from ...tasks.registry import LISTED_LEVELS, Template
from .grading import why_failed
from .offline import SUCCESS, OfflineTask

FEWEST_SEEDS = 10
"""The number of seeds from which their means are judged."""
BEST_RULE_OF_THUMB = 0.5
LEAST_LOSING = 0.75
"""The share of the seeds with a catch on which ignoring it must lose, where no draw ensures it."""


@dataclass
class Trials:
    """How lesser policies fared on one seed."""

    rules: dict[str, float] = field(default_factory=dict[str, float])
    """Each rule of thumb's score."""
    ignoring: dict[str, float] = field(default_factory=dict[str, float])
    """For each kind of catch that is planted, the share of the dollars lost by ignoring it."""


def job_faults(
    template: Template, seed: int, offline: OfflineTask, trials: Trials
) -> Iterator[str]:
    """Yields one seed's faults, and notes in `trials` what is judged over many."""
    job, task = template.write, offline.task
    if not (isinstance(job, Job) and isinstance(task, JobTask)):
        raise TypeError(f"{template.id} is no job.")
    if worth(task.appraisal.reference) <= 0:
        yield "Its reference earns nothing."
        return
    right = offline.play([*offline.route, SUCCESS])
    if right.refused or not right.report.success:
        yield f"Its route through tools fails. {right.refused or why_failed(right.report)}"
    for name, moves in (
        ("Doing nothing", []),
        ("Waiting", [Wait(action="wait", time=LONGEST_WAIT)]),
    ):
        if (report := offline.play([*moves, SUCCESS]).report).score or report.progress:
            yield f"{name} scores {report.score:g}, with a progress of {report.progress}."
    for rule in get_args(Rule)[1:]:
        trials.rules[rule] = min(max(task.appraisal.share_of(task.play(rule).outcome()), 0), 1)
    for kind in task.planted:
        trials.ignoring[kind] = 1 - task.appraisal.share_of(task.play(ignores=kind).outcome())
    # Only a catch that a policy has met can be ignored, so any other costs it nothing.
    without = job.catches[seed % len(job.catches)]
    twins = [task, replace(template, write=replace(job, without=without)).build(seed)[1]]
    for twin in twins[: 1 + (without in task.planted)]:
        if isinstance(twin, JobTask) and (unreal := twin.play().met - {*twin.planted}):
            yield f"Its policy meets {min(unreal)} where none is planted."


def faults_over_seeds(template: Template, trials: Sequence[Trials]) -> Iterator[str]:
    job = template.write
    if not isinstance(job, Job) or job.relaxed or len(trials) < FEWEST_SEEDS:
        return
    is_top = job.level >= LISTED_LEVELS
    for rule in trials[0].rules if is_top else ():
        if (score := fmean(one.rules[rule] for one in trials)) >= BEST_RULE_OF_THUMB:
            yield f'The rule of thumb "{rule}" scores {score:.2f} on average.'
    for kind in job.catches if is_top else ():
        losses = [one.ignoring[kind] for one in trials if kind in one.ignoring]
        if not losses:
            yield f"No seed has the catch {kind}. Is it one that costs nothing to ignore?"
        elif (losing := sum(loss > 0 for loss in losses)) < LEAST_LOSING * len(losses):
            yield f"Ignoring {kind} loses on {losing} of the {len(losses)} seeds that have it."
