"""Grades saved runs again, compares them, and sets each episode beside a demonstration."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from pydantic import BaseModel

from ...scorer.compatibility import Incompatible
from ...scorer.demonstrations import Demonstrations
from ...scorer.demonstrations.milestones import Milestone, action_ratio, compare, timed
from ...scorer.regrade import regrade
from ...trajectories import Report, Trajectory, TrajectoryError
from ...trajectories.collection import check_any_readable, readable, trajectory_folders
from ...trajectories.progress import Progress
from ...trajectories.rates import Trial, grouped
from ...trajectories.results import SETTINGS, Tally, mean, skin_of
from ...trajectories.trajectory import INDEX, Source
from ..run.folder import RunFolder


class Scored(BaseModel):
    run: str
    path: str
    task: str | None
    task_version: int | None
    seed: int | None
    skin: str | None
    source: Source
    report: Report
    as_recorded: bool | None
    """Whether the journal leads to the recorded world, and the grade is the recorded one.
    None if the world is the same, but no grade was recorded."""
    demonstration: str | None = None
    demonstration_source: Source | None = None
    milestones: float | None = None
    """How far it got through the demonstration's milestones; None if that is on another seed."""
    milestone_order: float | None = None
    facts_seen: float | None = None
    each_milestone: list[Milestone] = []
    action_ratio: float | None = None
    path_similarity: float | None = None
    first_divergence: int | None = None
    step_ratio: float | None = None


class LeftOut(BaseModel):
    path: str
    why: str


class Figures(Tally, frozen=True):
    aligned: int
    """The number of episodes that had a demonstration."""
    with_milestones: int
    """The number of those whose demonstration is on their own seed."""
    milestones: float | None
    milestone_order: float | None
    facts_seen: float | None
    action_ratio: float | None
    """The mean over the successes alone, since giving up takes few actions."""
    path_similarity: float | None
    step_ratio: float | None


class Summary(Figures, frozen=True):
    by_run: dict[str, Figures]
    by_source: dict[str, Figures]
    by_demonstration_source: dict[str, Figures]
    left_out: list[LeftOut]


class Scores(BaseModel):
    episodes: list[Scored]
    summary: Summary


def score_runs(paths: Sequence[Path], against: Path | None, progress: Progress) -> Scores:
    # Trajectories that are named one by one are a single run, and not rivals.
    loose = [path for path in paths if path.name == INDEX or (path / INDEX).is_file()]
    runs = {str(path): trajectory_folders([path]) for path in paths if path not in loose}
    if loose:
        runs[str(loose[0]) if len(loose) == 1 else "trajectories"] = trajectory_folders(loose)
    shown = trajectory_folders([against]) if against else []
    unread: dict[Path, str] = {}
    demonstrations, errors = Demonstrations(readable(shown, unread)), cache(_errors)
    episodes, left_out = list[Scored](), list[LeftOut]()
    every, damaged = [one for some in runs.values() for one in some], dict[Path, str]()
    for run, folders in runs.items():
        for folder in folders:
            try:
                trajectory = Trajectory.load(folder)
                _check_whole(trajectory, errors)
                episodes.append(_scored(run, trajectory, demonstrations))
            except (Incompatible, TrajectoryError) as error:
                if isinstance(error, TrajectoryError):
                    damaged[folder] = str(error)
                    check_any_readable(every, damaged)
                left_out.append(LeftOut(path=str(folder), why=str(error)))
            progress(len(episodes) + len(left_out), len(every))
    left_out += [LeftOut(path=str(f), why=why) for f, why in unread.items() if f not in damaged]
    alike = grouped(episodes, lambda episode: (episode.task, episode.seed))
    shared: list[Scored] = []
    for episode in episodes:
        if lacking := sorted(
            runs.keys() - {other.run for other in alike[episode.task, episode.seed]}
        ):
            why = f"{lacking[0]} has no valid episode of this task and seed."
            left_out.append(LeftOut(path=episode.path, why=why))
        else:
            shared.append(episode)
    summary = Summary(
        **_figures(shared).model_dump(),
        by_run=_by(shared, "run"),
        by_source=_by(shared, "source"),
        by_demonstration_source=_by(shared, "demonstration_source"),
        left_out=left_out,
    )
    return Scores(episodes=shared, summary=summary)


def _check_whole(trajectory: Trajectory, errors: Callable[[Path], dict[str, str] | None]) -> None:
    """Raises for an episode that our fault or a kill cut short."""
    folder = trajectory.folder.resolve()
    if len(folder.parents) < 3 or (faults := errors(run := folder.parents[2])) is None:
        return
    if fault := faults.get(folder.relative_to(run).as_posix()):
        raise Incompatible(fault)
    if trajectory.report is None:
        raise Incompatible("It never finished.")


def _errors(run: Path) -> dict[str, str] | None:
    """Returns a run's errors by episode folder, or None if this is no run."""
    if not (run / SETTINGS).is_file():
        return None
    (found := RunFolder(run)).read()
    return {
        folder: f"It ended in a {result.error_kind} error, which is not the agent's."
        for folder, result in found.results.items()
        if result.status == "error"
    }


def _scored(run: str, trajectory: Trajectory, demonstrations: Demonstrations) -> Scored:
    found = demonstrations.closest(trajectory)
    own = timed(trajectory) if found else None
    (report, same_world), before = own.regraded if own else regrade(trajectory), trajectory.report
    if not report.graded:
        raise Incompatible("It is free-form, and so has no checks.")
    same_grade = before and (before.success, before.score) == (report.success, report.score)
    scored = Scored(
        run=run,
        path=str(trajectory.folder),
        task=trajectory.task,
        task_version=trajectory.task_version,
        seed=trajectory.seed,
        skin=skin_of(trajectory),
        source=trajectory.source,
        report=report,
        as_recorded=same_world and same_grade,
    )
    if found and own:
        shown, alignment = found
        scored.demonstration, scored.demonstration_source = str(shown.folder), shown.source
        scored.path_similarity, scored.step_ratio = alignment.similarity, alignment.step_ratio
        scored.first_divergence = alignment.first_divergence
        scored.action_ratio = action_ratio(trajectory, shown)
        if reached := compare(own, shown):
            scored.milestones, scored.milestone_order = reached.score, reached.order
            scored.facts_seen, scored.each_milestone = reached.facts_seen, reached.each
    return scored


def _by(episodes: Sequence[Scored], field: str) -> dict[str, Figures]:
    groups = grouped(episodes, lambda episode: getattr(episode, field))
    return {name: _figures(group) for name, group in groups.items()}


def _figures(episodes: Sequence[Scored]) -> Figures:
    tally = Tally.over(
        [
            (Trial((e.task, e.seed), e.skin, e.report.success, e.report.hazards), e.report)
            for e in episodes
        ]
    )
    return Figures(
        **dict(tally),
        aligned=sum(episode.demonstration is not None for episode in episodes),
        with_milestones=sum(episode.milestones is not None for episode in episodes),
        milestones=mean(episode.milestones for episode in episodes),
        milestone_order=mean(episode.milestone_order for episode in episodes),
        facts_seen=mean(episode.facts_seen for episode in episodes),
        action_ratio=mean(episode.action_ratio for episode in episodes if episode.report.success),
        path_similarity=mean(episode.path_similarity for episode in episodes),
        step_ratio=mean(episode.step_ratio for episode in episodes),
    )
