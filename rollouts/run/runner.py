"""Runs an agent over tasks and seeds, doing only what the folder does not have yet."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from ...agents.play import MOST_OUTAGES
from ...apps.skins import skin_for
from ...engines.history.snapshot import Snapshot
from ...reports.run_report import write_report
from ...sandbox.options import NewEpisode, checked
from ...store.store import Store
from ...tasks.redraw import Unfit
from ...trajectories.files import writing_to
from ...trajectories.progress import Progress
from ...trajectories.results import SETTINGS, SUITE_RESULTS, Result, RunSettings
from ..workers.base import worker_factory
from ..workers.concurrency import Concurrency, available_cpus
from ..workers.dispatch import MOST_LOSSES, Dispatcher, WorkerLost, start
from ..workers.transfer import UserCode, unpack_trajectory
from .folder import RunFolder
from .rollout import FatalRunError, Job, options_of
from .worker import JobResult, RunSpec, RunWorker


async def run(
    jobs: Sequence[Job],
    settings: RunSettings,
    out: Path,
    concurrency: Concurrency,
    progress: Progress,
    *,
    base_url: str | None,
    tasks_file: Path | None,
    act_timeout: float | None,
    compress: bool,
    note: Callable[[str], None],
) -> list[Result]:
    """Returns every result in the folder, those of earlier runs included.

    `base_url` stands apart from the settings, which are recorded, since it may hold a password.
    """
    checked(NewEpisode, options_of(settings))
    skin_for(settings.skin, max((job.seed for job in jobs), default=0))
    if world := _stored_world(settings.world) if settings.world else None:
        settings = settings.model_copy(update={"world_digest": world.digest})
    code = UserCode.of(tasks_file, settings.agent, packed=bool(concurrency.ray))
    spec = RunSpec(settings, base_url, out, code, world and world.packed, act_timeout, compress)
    earlier = RunFolder(out)
    if (out / SETTINGS).exists():
        earlier.read()
    episodes = len(_missing(jobs, earlier))
    with available_cpus(concurrency.ray) as cpus:
        if not (cpus or concurrency.processes):
            raise ValueError("The Ray cluster has no CPU. Give --processes to wait for some.")
        slots = concurrency.slots(settings, episodes, cpus)
        new_worker = worker_factory(partial(RunWorker, spec), concurrency.ray, here=len(slots) == 1)
        # One worker starts alone, so that a wrong agent or a missing browser is said once.
        first, settings = await start(new_worker)
        try:
            with (folder := RunFolder(out)).writing(settings):
                if damaged := folder.forget_damaged(job.folder for job in jobs):
                    note(f"Running {len(damaged)} again for a damaged trajectory. {damaged[0]}")
                if settings.suite and (
                    _missing(jobs, folder) or not (out / SUITE_RESULTS).exists()
                ):
                    (out / SUITE_RESULTS).unlink(missing_ok=True)
                    if gone := folder.forget_deleted():
                        note(f"Running {gone} again, since the results file needs their steps.")
                missing = _missing(jobs, folder)
                outcomes = _Outcomes(folder, settings, len(jobs), len(missing), progress, note)
                await Dispatcher(new_worker, outcomes.settle, note).run(missing, first, slots)
                outcomes.conclude()
                with writing_to(out):
                    write_report(out, settings, folder.in_order())
        finally:
            await first.close()
    return folder.in_order()


class _Outcomes:
    def __init__(
        self,
        folder: RunFolder,
        settings: RunSettings,
        total: int,
        left: int,
        progress: Progress,
        note: Callable[[str], None],
    ) -> None:
        self._folder, self._settings, self._progress, self._note = folder, settings, progress, note
        self._total, self._left, self._outages = total, left, 0
        self._unfit: set[str] = set()
        progress(total - left, total)

    def settle(self, job: Job, played: JobResult | WorkerLost) -> bool:
        if isinstance(played, WorkerLost):
            why = f"Its worker died {MOST_LOSSES} times, the last with no other episode: {played}."
            played = JobResult(job.result([], status="error", error_kind="sandbox", error=why), {})
        if played.files:
            unpack_trajectory(played.files, self._folder.path / job.folder)
        match outcome := played.outcome:
            case Unfit():
                if job.task not in self._unfit:
                    self._note(f"Skipped {job.task} on this world: {outcome}")
                self._unfit.add(job.task)
            case FatalRunError():
                self._folder.add(outcome.result)
                check = "Check the key, the model's name and --base-url."
                cause = str(outcome.result.error).rstrip(".")
                raise ValueError(f"{self._settings.agent}: {cause}. {check}")
            case Result():
                self._folder.add(outcome)
                self._outages = self._outages + 1 if outcome.error_kind == "provider" else 0
        self._left -= 1
        self._progress(self._total - self._left, self._total)
        return self._outages < MOST_OUTAGES

    def conclude(self) -> None:
        if self._left:
            left = f"{self._left} episodes were not started"
            failed = f"The provider failed {MOST_OUTAGES} times in a row"
            self._note(f"{failed}, so {left}. Run it again.")
        if self._unfit and not self._folder.results:
            raise ValueError(f"None of these tasks fits the world {self._settings.world}.")


def _stored_world(id: str) -> Snapshot:
    with closing(Store()) as store:
        return Snapshot.of(store.world(id))


def _missing(jobs: Sequence[Job], folder: RunFolder) -> list[Job]:
    """Returns the jobs left to do, by seed, since neighbouring seeds share a cached universe."""
    return sorted((job for job in jobs if _is_missing(job, folder)), key=lambda job: job.seed)


def _is_missing(job: Job, folder: RunFolder) -> bool:
    earlier = folder.results.get(job.folder)
    if earlier and earlier.task_version != job.task_version:
        versions = f"version {earlier.task_version} of {earlier.task}, not {job.task_version}"
        raise ValueError(f"{folder.path} was run on {versions}. Choose another --out.")
    return earlier is None or earlier.status == "error"
