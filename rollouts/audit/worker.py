"""The worker of `tellerbox audit`, which puts one task at a time through every check."""

import asyncio
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from ...actions.grid import Viewport
from ...apps.skins import BY_SEED
from ...sandbox import SandboxError
from ...sandbox.browser.launch import NoBrowser
from ...tasks.blame import located
from ...tasks.jobs.definition import JobTask
from ...tasks.registry import find_template
from ...trajectories.results import folder_of
from ..workers.base import SandboxWorker
from ..workers.transfer import Files, UserCode
from .choices import Choice
from .grading import faults
from .jobs import Trials, job_faults
from .offline import OfflineTask
from .pages import PageSources, giveaways
from .screen.pixels import solve
from .tells import guesses

_pages = cache(PageSources)


@dataclass(frozen=True)
class Scope:
    """An audit's options."""

    browser: bool = True
    skin: str = BY_SEED
    viewport: tuple[int, int] = Viewport()
    tasks_file: Path | None = None
    out: Path | None = None
    ray: str | None = None
    narration: bool = False


@dataclass
class TaskResult:
    """The result of auditing one template on one seed."""

    task: str
    seed: int
    faults: list[str] = field(default_factory=list[str])
    guesses: list[Choice] = field(default_factory=list[Choice])
    trials: Trials | None = None
    steps: int | None = None
    files: Files = field(default_factory=Files)


class AuditWorker(SandboxWorker):
    def __init__(self, scope: Scope, code: UserCode, scratch: Path | None) -> None:
        super().__init__(code, scope.out, scratch)
        self._scope, self._offline = scope, asyncio.Lock()

    async def start(self) -> None:
        self._install()
        self._sandbox = await self._open_sandbox(browser=True) if self._scope.browser else None

    async def do(self, job: tuple[str, int]) -> TaskResult:
        finding, scope, template = TaskResult(*job), self._scope, find_template(job[0])
        # In a thread, so that another job's page does not time out. The caches allow only one.
        async with self._offline:
            offline = await asyncio.to_thread(_check_offline, finding)
        if not (self._sandbox and offline):
            return finding
        try:
            solved = await solve(
                self._sandbox,
                template,
                finding.seed,
                scope.skin,
                scope.viewport,
                self._out,
                narration=scope.narration,
            )
        except NoBrowser:
            raise
        except SandboxError as fault:
            finding.faults.append(f"Its episode ends in a {fault.error_kind} error: {fault}")
            return finding
        finding.steps, finding.files = solved.steps, self._hand_back(folder_of(*job, 1))
        finding.faults += filter(None, [solved.fault])
        if not (finding.faults or finding.trials):  # A job's pages depend on its clock.
            async with self._offline:
                visited = ((path, _pages().source(offline, path)) for path in solved.paths)
                finding.faults += giveaways(offline, offline.play(offline.route).report, visited)
        return finding


def _check_offline(finding: TaskResult) -> OfflineTask | None:
    template, pages, offline = find_template(finding.task), _pages(), None
    try:
        offline = OfflineTask(*template.build(finding.seed), template.max_steps)
        world, task = template.build(finding.seed)
        if (world, task.brief) != (offline.world, offline.task.brief):
            finding.faults.append("Built again from the same seed, it is another task.")
        if isinstance(task, JobTask):
            finding.faults += job_faults(template, finding.seed, offline, trials := Trials())
            finding.trials = trials if trials.rules else None
        else:
            finding.faults += faults(template, finding.seed, offline, pages)
            finding.guesses = guesses(template, finding.seed, offline)
    except (Exception, SystemExit) as error:
        finding.faults.append(f"It raises {located(error)}")
    return offline
