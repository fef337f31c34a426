"""Renders the public test split from its manifest, by running the tasks' own solutions."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from ...agents.habits import Habit, Habitual
from ...agents.oracle import Oracle
from ...agents.play import AgentError, play
from ...engines.versions import ENGINE_VERSION
from ...sandbox import AsyncSandbox, SandboxError
from ...tasks.registry import find_template, select
from ...trajectories import Trajectory, TrajectoryError
from ...trajectories.collection import succeeded
from ...trajectories.next_action.examples import ABOUT, DEMONSTRATIONS
from ...trajectories.next_action.split import Split, claim_split, write_examples
from ...trajectories.progress import Progress
from ...trajectories.results import folder_of
from ..workers.in_process import work_through


class Entry(BaseModel, frozen=True):
    version: int = 1
    """The template's version."""
    seeds: list[int]
    habits: list[Habit] = []
    """The habits that each give one more demonstration on the first seed."""


class Manifest(BaseModel, frozen=True):
    version: int
    """The split's version, raised with any change that moves the examples and so the scores."""
    engine_version: int
    viewport: tuple[int, int]
    most_alike: int
    tasks: dict[str, Entry]

    @staticmethod
    def load() -> "Manifest":
        return Manifest.model_validate_json(Path(__file__).with_suffix(".json").read_bytes())


class _Job(NamedTuple):
    name: str
    task: str
    seed: int
    habit: Habit | None


async def render(globs: Sequence[str], out: Path, workers: int, progress: Progress) -> Split:
    """Renders what `out` lacks of the split, or with `globs` of a part of it."""
    manifest = Manifest.load()
    jobs = _jobs(manifest, globs)
    split = Split(
        public_version=manifest.version,
        tasks=list(globs),
        most_alike=manifest.most_alike,
        unpredictable=Counter(),
    )
    if (out / ABOUT).is_file():
        before = Split.model_validate_json((out / ABOUT).read_bytes())
        if before.public_version != split.public_version:
            raise ValueError(f"{out} holds another split. Choose another --out.")
    claim_split(out, split)
    missing = [job for job in jobs if not _is_rendered(out / DEMONSTRATIONS / job.name, job.task)]
    done = len(jobs) - len(missing)
    async with AsyncSandbox() as sandbox:

        async def do(job: _Job) -> None:
            nonlocal done
            await _demonstrate(sandbox, job, manifest.viewport, out / DEMONSTRATIONS / job.name)
            done += 1
            progress(done, len(jobs))

        progress(done, len(jobs))
        await work_through(missing, do, workers)
    return write_examples(out, [job.name for job in jobs], split)


def _jobs(manifest: Manifest, globs: Sequence[str]) -> list[_Job]:
    jobs: list[_Job] = []
    for template in select(globs):
        if entry := manifest.tasks.get(template.id):
            if (entry.version, manifest.engine_version) != (template.version, ENGINE_VERSION):
                raise ValueError(f"The public split is for another version of {template.id}.")
            task, first = template.id, entry.seeds[0]
            jobs += [_Job(folder_of(task, seed, 1), task, seed, None) for seed in entry.seeds]
            for attempt, habit in enumerate(entry.habits, 2):
                jobs.append(_Job(folder_of(task, first, attempt), task, first, habit))
    return jobs


def _is_rendered(folder: Path, task: str) -> bool:
    try:
        found = Trajectory.load(folder)
    except TrajectoryError:
        return False
    current = ENGINE_VERSION, find_template(task).version
    return succeeded(found) and (found.engine_version, found.task_version) == current


async def _demonstrate(
    sandbox: AsyncSandbox, job: _Job, viewport: tuple[int, int], folder: Path
) -> None:
    async with sandbox.episode(
        job.task, job.seed, viewport=viewport, tree=True, source="scripted", record_to=folder
    ) as episode:
        task = episode.spec.task
        try:
            await play(episode, Habitual(task, job.habit) if job.habit else Oracle(task))
        except AgentError as error:
            raise SandboxError(f"The demonstration {job.name} lost its way: {error}") from None
        if not (await episode.finish()).success:
            raise SandboxError(f"The demonstration {job.name} does not pass its task.")
