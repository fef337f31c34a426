"""Runs an agent over tasks and seeds, doing only what the folder does not have yet."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ..agents.loading import load_agent
from ..reports import write_report
from ..sandbox import AsyncSandbox
from ..sandbox.plan import check_options
from ..trajectories.results import Result, RunSettings
from .folder import RunFolder
from .pool import work_through
from .rollout import Job, roll_out

Progress = Callable[[int, int], None]
"""Called with how many are done, and how many there are."""


async def run(
    jobs: Sequence[Job], settings: RunSettings, out: Path, workers: int, progress: Progress
) -> list[Result]:
    """Returns every result in the folder, those of earlier runs included."""
    check_options(settings.mode, settings.skin, settings.max_steps)
    kind, folder = load_agent(settings.agent), RunFolder(out)
    async with AsyncSandbox() as sandbox:
        if settings.mode == "gui":
            await sandbox.services.browser()
        with folder.writing(settings):
            missing = [job for job in jobs if _is_missing(job, folder)]
            done = len(jobs) - len(missing)

            async def do(job: Job) -> None:
                nonlocal done
                folder.add(await roll_out(sandbox, job, kind, settings, out))
                done += 1
                progress(done, len(jobs))

            progress(done, len(jobs))
            await work_through(missing, do, workers)
            write_report(out, settings, folder.in_order())
    return folder.in_order()


def _is_missing(job: Job, folder: RunFolder) -> bool:
    earlier = folder.results.get(job.folder)
    if earlier and earlier.task_version != job.template.version:
        versions = f"version {earlier.task_version} of {earlier.task}, not {job.template.version}"
        raise ValueError(f"{folder.path} was run on {versions}. Choose another --out.")
    return earlier is None or earlier.status == "error"
