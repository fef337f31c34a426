"""Runs, cut down to the episodes on which they can fairly be compared."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ..trajectories.results import Result, RunSettings, SuiteName, Summary


@dataclass(frozen=True)
class Run:
    name: str
    folder: Path
    """Its folder, or its suite's results file."""
    settings: RunSettings
    results: Sequence[Result]
    """Its results, in order of task, seed and attempt."""
    left_out: int = 0
    """Episodes that are in `error`, or that some other run of the comparison has not scored."""

    @cached_property
    def scored(self) -> list[Result]:
        return [result for result in self.results if result.status == "ok"]

    @cached_property
    def summary(self) -> Summary:
        return Summary.of(self.results)

    @property
    def coverage(self) -> str | None:
        suite = self.settings.suite
        return suite and coverage(suite, len(self.scored))


def coverage(suite: SuiteName, scored: int) -> str:
    """Says whether the figures of so many episodes are a suite's score."""
    if scored == suite.episodes:
        return f"All {scored} episodes of the suite {suite}."
    return f"Only {scored} of the {suite.episodes} episodes of {suite}, so this is not its score."


def comparable(runs: Sequence[Run]) -> list[Run]:
    """Each run with only the episodes that all have scored, on the same version of the task."""
    if len(runs) == 1:
        return list(runs)
    first = runs[0]
    for run in runs:
        for setting in ("engine_version", "world_digest"):
            if getattr(run.settings, setting) != getattr(first.settings, setting):
                raise ValueError(
                    f"{first.name} and {run.name} were run on different worlds ({setting})."
                )
    shared = {_key(result) for result in first.scored}.intersection(
        *(map(_key, run.scored) for run in runs)
    )
    if not shared:
        raise ValueError("No episode was scored in all of these runs on the same task version.")
    return [
        replace(
            run,
            results=[result for result in run.scored if _key(result) in shared],
            left_out=len(run.results) - len(shared),
        )
        for run in runs
    ]


def other_versions(runs: Sequence[Run]) -> list[str]:
    """The tasks that the runs have in different versions."""
    versions = {(result.task, result.task_version) for run in runs for result in run.results}
    return sorted(
        task for task, count in Counter(task for task, _ in versions).items() if count > 1
    )


def disagreements(runs: Sequence[Run]) -> list[tuple[Result, ...]]:
    """Of comparable runs, the episodes that some passed and some failed."""
    episodes = zip(*(run.results for run in runs), strict=True)
    return [same for same in episodes if len({result.success for result in same}) > 1]


def _key(result: Result) -> tuple[str, int]:
    return result.folder, result.task_version
