"""Runs an agent over tasks and seeds, doing only what the folder does not have yet."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path

from ..agents.loading import AgentKind, load_agent
from ..agents.models.agent import SCREENSHOTS
from ..reports import write_report
from ..sandbox import AsyncSandbox
from ..sandbox.plan import check_options
from ..tasks.registry import Unfit
from ..trajectories.results import Result, RunSettings
from .folder import RunFolder
from .pool import work_through
from .rollout import Hopeless, Job, roll_out

Progress = Callable[[int, int], None]
"""Called with how many are done, and how many there are."""

MOST_OUTAGES = 20
"""After so many provider errors in a row, no more episodes are started."""


async def run(
    jobs: Sequence[Job],
    settings: RunSettings,
    out: Path,
    workers: int,
    progress: Progress,
    *,
    base_url: str | None = None,
    note: Callable[[str], None] = lambda _: None,
) -> list[Result]:
    """Returns every result in the folder, those of earlier runs included.

    `base_url` stands apart from the settings, which are recorded, since it may hold a password.
    """
    check_options(settings.mode, settings.skin, settings.max_steps)
    kind, folder = _agent(settings, base_url), RunFolder(out)
    async with kind.model or nullcontext(), AsyncSandbox() as sandbox:
        settings = _resolved(settings, kind, sandbox)
        if settings.mode == "gui":
            await sandbox.services.browser()
        with folder.writing(settings):
            missing = [job for job in jobs if _is_missing(job, folder)]
            done, outages, unfit = len(jobs) - len(missing), 0, set[str]()

            async def do(job: Job) -> None:
                nonlocal done, outages
                if outages >= MOST_OUTAGES:
                    return
                try:
                    folder.add(result := await roll_out(sandbox, job, kind, settings, out))
                except Unfit as why:
                    if job.template.id not in unfit:
                        note(f"Skipped {job.template.id} on this world: {why}")
                    unfit.add(job.template.id)
                except Hopeless as stop:
                    folder.add(stop.result)
                    check = "Check the key, the model's name and --base-url."
                    raise ValueError(f"{settings.agent}: {stop.result.error} {check}") from None
                else:
                    outages = outages + 1 if result.error_kind == "provider" else 0
                done += 1
                progress(done, len(jobs))

            progress(done, len(jobs))
            await work_through(missing, do, workers)
            if done < len(jobs):
                left = f"{len(jobs) - done} episodes were not started"
                note(f"The provider failed {MOST_OUTAGES} times in a row, so {left}. Run it again.")
            if unfit and not folder.results:
                raise ValueError(f"None of these tasks fits the world {settings.world}.")
            write_report(out, settings, folder.in_order())
    return folder.in_order()


def _agent(settings: RunSettings, base_url: str | None) -> AgentKind:
    return load_agent(
        settings.agent,
        base_url=base_url,
        dialect=settings.dialect,
        mode=settings.mode,
        screenshots=settings.screenshots,
        extra_body=settings.extra_body,
    )


def _resolved(settings: RunSettings, kind: AgentKind, sandbox: AsyncSandbox) -> RunSettings:
    """With what only the model's client and the store know."""
    known: dict[str, object] = {}
    if settings.world:
        known["world_digest"] = sandbox.services.store.world(settings.world).digest()
    if model := kind.model:
        known |= {
            "model": model.name,
            "dialect": model.dialect,
            "base_url": model.address,
            "prompt_hash": model.prompt_hash(settings.viewport),
            "screenshots": (settings.screenshots or SCREENSHOTS)
            if settings.mode == "gui"
            else None,
        }
    return settings.model_copy(update=known)


def _is_missing(job: Job, folder: RunFolder) -> bool:
    earlier = folder.results.get(job.folder)
    if earlier and earlier.task_version != job.template.version:
        versions = f"version {earlier.task_version} of {earlier.task}, not {job.template.version}"
        raise ValueError(f"{folder.path} was run on {versions}. Choose another --out.")
    return earlier is None or earlier.status == "error"
