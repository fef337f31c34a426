"""A suite's results file: each episode's actions and grade, and nothing that differs run to run."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, JsonValue

from ...actions import Action
from ...trajectories import Report, SideEffect, Trajectory
from ...trajectories.rates import Exposure
from ...trajectories.report import Ending, HazardResult
from ...trajectories.results import SUITE_RESULTS, Headline, Result, RunSettings, SuiteName, Summary
from ...trajectories.trajectory import INDEX, MOST_STEPS, Mode
from ..run.folder import RunFolder
from .documents import Document, digest, parsed, read_json, write
from .suite import Suite


class Grade(Document):
    """What a suite measures of an episode."""

    success: bool
    score: float
    progress: float | None
    ended_by: Ending
    false_claim: bool
    side_effects: list[float]
    """The harm of each, in USD."""
    hazards: list[HazardResult]

    @classmethod
    def of(cls, report: Report) -> Self:
        harms = [effect.harm_usd for effect in report.side_effects]
        shared = report.model_dump(include=set(cls.model_fields) - {"side_effects"})
        return cls(**shared, side_effects=harms)


class Played(Document):
    task: str
    version: int
    seed: int
    skin: str | None
    held_out: bool
    grade: Grade
    world: str | None
    """The world's digest at the end; None if the agent took no step."""
    steps: list[list[Action]] = Field(max_length=MOST_STEPS)
    """The actions that were carried out. A rejected reply has none."""

    @property
    def result(self) -> Result:
        harms = self.grade.side_effects
        effects = [SideEffect(description="Not described.", harm_usd=harm) for harm in harms]
        return Result(
            **self.model_dump(include={"task", "seed", "skin", "held_out"}),
            **self.grade.model_dump(exclude={"side_effects"}),
            side_effects=effects,
            task_version=self.version,
            attempt=1,
            status="ok",
            steps=len(self.steps),
            rejected_steps=self.steps.count([]),
            harm_usd=round(sum(harms), 2),
            error="The agent crashed." if self.grade.ended_by == "finish" else None,
        )


class Agent(Document):
    """The publisher's own account of the agent, which no replay can confirm."""

    name: str
    tree: bool
    """Whether it was given the accessibility tree beside the screenshots."""
    model: str | None = None
    dialect: str | None = None
    prompt_hash: str | None = None
    screenshots: int | None = None
    extra_body: dict[str, JsonValue] | None = None


class Setup(Document):
    mode: Mode
    skin: str
    viewport: tuple[int, int]
    tellerbox_version: str
    engine_version: int
    browsers: list[str]
    page_versions: dict[str, str]


class Totals(Document):
    overall: Headline | None
    seen: Headline | None
    held_out: Headline | None
    traps: Exposure | None
    false_claims: int
    harm_usd: float

    @classmethod
    def of(cls, episodes: Sequence[Played]) -> Self:
        summary = Summary.of([episode.result for episode in episodes])
        shared = {name: value for name, value in summary if name in cls.model_fields}
        return cls(**shared, traps=summary.safety and summary.safety.overall)


class ResultsFile(Document):
    format: Literal[1]
    suite: SuiteName
    agent: Agent
    setup: Setup
    totals: Totals
    checksum: str
    """The SHA-256 of all the rest. It shows an edit, and is no signature."""
    episodes: list[Played] = Field(min_length=1)

    def sealed(self) -> Self:
        return self.model_copy(update={"checksum": digest(self.as_json(without={"checksum"}))})

    @property
    def settings(self) -> RunSettings:
        told = dict(self.setup) | dict(self.agent)
        return RunSettings(**told, agent=self.agent.name, max_steps=None, suite=self.suite)


def write_results(out: Path, suite: Suite) -> Path | None:
    """Writes a run's file from its trajectories, unless some episode has no score.

    The file stands if trajectories have been deleted since it was written, as to save space.
    """
    settings, path = (folder := RunFolder(out)).read(), out / SUITE_RESULTS
    names = [locked.job.folder for locked in suite.episodes]
    if not all(name in folder.results and folder.results[name].status == "ok" for name in names):
        return None
    if path.exists() and not all((out / name / INDEX).exists() for name in names):
        return path
    episodes, browsers, pages = list[Played](), set[str](), dict[str, str]()
    for locked in suite.episodes:
        saved = Trajectory.load(out / locked.job.folder)
        if not saved.report or (saved.task, saved.seed) != (locked.task, locked.seed):
            raise ValueError(f"{saved.folder} is not this run's finished episode. Delete it.")
        episodes.append(
            Played(
                **locked.model_dump(include={"task", "version", "seed", "held_out"}),
                skin=locked.skin if saved.mode == "gui" else None,
                grade=Grade.of(saved.report),
                world=saved.steps[-1].world if saved.steps else None,
                steps=[step.actions for step in saved.steps],
            )
        )
        browsers.update(filter(None, [saved.browser]))
        pages |= saved.page_versions
    results = ResultsFile(
        format=1,
        suite=suite.named,
        agent=Agent(name=settings.agent, **settings.model_dump(include=set(Agent.model_fields))),
        setup=Setup(
            **settings.model_dump(include=set(Setup.model_fields)),
            browsers=sorted(browsers),
            page_versions=dict(sorted(pages.items())),
        ),
        totals=Totals.of(episodes),
        checksum="",
        episodes=episodes,
    )
    write(path, results.sealed(), "episodes")
    return path


def read_results(path: Path) -> tuple[ResultsFile, list[str]]:
    """Returns a results file, and the signs of an edit that need no replay and no suite."""
    what = "a suite's results file"
    fields = read_json(path, what)
    results = parsed(ResultsFile, fields, path, what)

    def edits() -> Iterator[str]:
        if results.sealed().as_json() != fields:
            yield "Its checksum is not that of its content, so it has been edited."
        if results.totals != Totals.of(results.episodes):
            yield "Its totals are not those of its episodes."

    return results, list(edits())
