"""Verifies a results file: against its suite, and then by playing every episode again."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel
from tenacity import (
    AsyncRetrying,
    RetryError,
    retry_if_exception_type,
    retry_if_not_exception_type,
    stop_after_attempt,
)

from ...actions import Action
from ...sandbox import AsyncSandbox, SandboxError
from ...sandbox.browser.launch import NoBrowser
from ...sandbox.episode.rerun import rerun
from ...trajectories.progress import Progress
from ...trajectories.results import SuiteName
from ..run.rollout import check_given
from ..workers.in_process import work_through
from .results_file import Grade, Played, ResultsFile, Totals, read_results
from .suite import LockedEpisode, Suite, built_in, load_suite

MOST_TRIES = 3


class Verification(BaseModel):
    verified: bool
    suite: SuiteName
    agent: str
    tree: bool
    replayed: int
    faults: list[str]
    totals: Totals | None
    """None unless it is verified."""


class _Claimed(NamedTuple):
    """A step as a results file gives it, with no targets and no digest to compare."""

    actions: list[Action]
    targets: tuple[()] = ()
    world: None = None


async def verify(path: Path, own: str | None, workers: int, progress: Progress) -> Verification:
    """Verifies a file of a built-in suite, or of the user's `own`."""
    results, faults = read_results(path)
    name, replayed = results.suite.name, list[LockedEpisode]()
    if not faults and not own and name not in built_in():
        raise ValueError(f"{name!r} is not a built-in suite. Give its definition with --suite.")
    if not faults:
        suite = load_suite(own or name)
        faults += _departures(results, suite)
        if not faults:
            suite.check_versions()
            faults += await _replay_all(results, suite, workers, progress)
            replayed = suite.episodes
    return Verification(
        verified=not faults,
        suite=results.suite,
        agent=results.agent.name,
        tree=results.agent.tree,
        replayed=len(replayed),
        faults=faults,
        totals=None if faults else results.totals,
    )


def _departures(results: ResultsFile, suite: Suite) -> Iterator[str]:
    if results.suite != suite.named:
        yield f"It is of {results.suite} with {results.suite.episodes} episodes, not {suite.named}."
        return
    for name in ("mode", "skin", "viewport"):
        if (given := getattr(results.setup, name)) != (wanted := getattr(suite.definition, name)):
            yield f"Its {name} is {given}, and the suite's is {wanted}."
    has_screen = suite.definition.mode == "gui"
    listed = [(e.task, e.version, e.seed, e.held_out, e.skin) for e in results.episodes]
    locked = [
        (e.task, e.version, e.seed, e.held_out, e.skin if has_screen else None)
        for e in suite.episodes
    ]
    if listed != locked:
        yield f"Its {len(listed)} episodes are not the {len(locked)} of the suite."


async def _replay_all(
    results: ResultsFile, suite: Suite, workers: int, progress: Progress
) -> list[str]:
    pairs = sorted(zip(suite.episodes, results.episodes, strict=True), key=lambda p: p[0].seed)
    faults: list[str | None] = []
    async with AsyncSandbox() as sandbox:

        async def one(pair: tuple[LockedEpisode, Played]) -> None:
            fault = await _replay_with_retries(sandbox, suite, *pair)
            faults.append(fault and f"{pair[0].task}, seed {pair[0].seed}: {fault}")
            progress(len(faults), len(pairs))

        progress(0, len(pairs))
        await work_through(pairs, one, workers)
    found = sorted(filter(None, faults))
    if found and results.setup.page_versions != suite.pages:
        found.append("It was run on other versions of the pages, where a click may land elsewhere.")
    return found


async def _replay_with_retries(
    sandbox: AsyncSandbox, suite: Suite, locked: LockedEpisode, played: Played
) -> str | None:
    """A fault of the sandbox, as on a busy machine, says nothing about the file."""
    ours = retry_if_exception_type(SandboxError) & retry_if_not_exception_type(NoBrowser)
    retrying = AsyncRetrying(retry=ours, stop=stop_after_attempt(MOST_TRIES))
    try:
        return await retrying(_replay, sandbox, suite, locked, played)
    except RetryError as error:
        where, why = f"{locked.task}, seed {locked.seed}", error.last_attempt.exception()
        raise ValueError(f"There is no verdict, since {where} cannot be replayed: {why}") from None


async def _replay(
    sandbox: AsyncSandbox, suite: Suite, locked: LockedEpisode, played: Played
) -> str | None:
    """Takes an episode's steps again, and returns how the outcome differs from the file's."""
    options = suite.definition.model_dump(include={"mode", "viewport"}) | locked.job.options
    async with sandbox.episode(locked.task, locked.seed, **options) as episode:
        check_given(locked.job, episode.spec)
        async for again in rerun(map(_Claimed, played.steps), episode.repeat):
            if again.difference:
                return f"the episode has ended before step {again.number}."
            if episode.last_step.actions != played.steps[again.number]:
                return f"not all of step {again.number} is carried out."
        grade = Grade.of(await episode.finish())
        world = episode.last_step.world if played.steps else None
    for name, claimed in played.grade:
        if (earned := getattr(grade, name)) != claimed:
            return f"its steps give {name} {earned}, and the file says {claimed}."
    return None if world == played.world else "its steps lead to another world than the file says."
