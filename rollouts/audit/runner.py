"""Runs an audit: dispatches its tasks to workers, and gathers what they find."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import ceil

from pydantic import BaseModel

from ...tasks.registry import Template, find_template
from ...trajectories.progress import Progress
from ...trajectories.rates import grouped
from ...trajectories.results import folder_of
from ..workers.base import worker_factory
from ..workers.concurrency import PER_CORE, available_cpus
from ..workers.dispatch import MOST_LOSSES, Dispatcher, WorkerLost, start
from ..workers.transfer import UserCode, unpack_trajectory
from .jobs import faults_over_seeds
from .tells import tells
from .worker import AuditWorker, Scope, TaskResult

WORTH_A_PROCESS = 10
"""The number of tasks that repays the start of another process."""


class Failure(BaseModel, frozen=True):
    task: str
    seed: int
    why: str


class Audit(BaseModel, frozen=True):
    tasks: int
    failures: list[Failure]
    steps: dict[str, tuple[int, int]]
    """The fewest and the most steps that each template's solution took on screen."""


async def audit(
    templates: Sequence[Template],
    seeds: Sequence[int],
    scope: Scope,
    workers: int | None,
    progress: Progress,
    note: Callable[[str], None] = lambda _: None,
) -> Audit:
    """Audits in other processes, which a template may kill; with 0 `workers`, in this one."""
    # By seed, since the tasks of one seed share the worlds that are costly to generate.
    pairs = [(template.id, seed) for seed in seeds for template in templates]
    findings: list[TaskResult] = []

    def settle(job: tuple[str, int], found: TaskResult | WorkerLost) -> bool:
        if isinstance(found, WorkerLost):
            found = TaskResult(*job, [f"Its worker died {MOST_LOSSES} times: {found}."])
        if scope.out and found.files:
            unpack_trajectory(found.files, scope.out / folder_of(*job, 1))
        findings.append(replace(found, files={}))
        progress(len(findings), len(pairs))
        return True

    make = partial(AuditWorker, scope, UserCode.of(scope.tasks_file, packed=bool(scope.ray)))
    with available_cpus(scope.ray) as cpus:
        processes = (
            1 if workers == 0 else min(workers or cpus or 1, ceil(len(pairs) / WORTH_A_PROCESS))
        )
        new_worker = worker_factory(make, scope.ray, here=workers == 0)
        slots = PER_CORE if scope.browser else 1
        first, _ = await start(new_worker)
        await Dispatcher(new_worker, settle, note).run(pairs, first, [slots] * processes)
    findings.sort(key=lambda finding: (finding.task, finding.seed))
    failures = [Failure(task=f.task, seed=f.seed, why=why) for f in findings for why in f.faults]
    steps = defaultdict[str, list[int]](list)
    for finding in findings:
        if finding.steps is not None:
            steps[finding.task].append(finding.steps)
    return Audit(
        tasks=len(pairs),
        failures=[*failures, *_tells(findings)],
        steps={task: (min(taken), max(taken)) for task, taken in steps.items()},
    )


def _tells(findings: Sequence[TaskResult]) -> Iterator[Failure]:
    for task, found in grouped(findings, lambda finding: finding.task).items():
        trials = [finding.trials for finding in found if finding.trials]
        guessed = tells([guess for finding in found for guess in finding.guesses])
        for why in (*guessed, *faults_over_seeds(find_template(task), trials)):
            yield Failure(task=task, seed=found[0].seed, why=why)
