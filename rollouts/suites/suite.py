"""A suite's definition, and its lock: the episodes that the definition gave when it was frozen."""

from functools import cached_property
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from ...actions.grid import checked_viewport
from ...apps.skins import checked_skin
from ...engines.rng import TRAINING_SEEDS
from ...tasks.registry import find_template
from ...trajectories.results import SuiteName
from ...trajectories.trajectory import Mode
from ..run.rollout import Frozen, Job
from .documents import Document, digest, parsed, read_json

BUILT_IN = Path(__file__).with_name("frozen")
_LOCK = ".lock.json"


class Definition(Document):
    """A suite as its author writes it."""

    tasks: list[str] = Field(min_length=1)
    """Ids or globs."""
    seeds: list[Annotated[int, Field(ge=0, lt=TRAINING_SEEDS.start)]] = Field(min_length=1)
    seeds_each: int | None = Field(default=None, ge=1)
    """How many of the seeds a task gets, if not all. The tasks take them in rotation."""
    mode: Mode
    skin: Annotated[str, AfterValidator(checked_skin)]
    viewport: Annotated[tuple[int, int], AfterValidator(checked_viewport)]
    actions_per_step: int = Field(ge=1, le=32)
    """A task's budget in actions is this many times its budget in steps."""


class LockedEpisode(Document):
    task: str
    version: int
    seed: int
    skin: str
    max_steps: int
    max_actions: int
    held_out: bool
    given: str
    """A digest of what the agent is given: the start world, the first page and the brief."""
    graded: str
    """A digest of what the user may say, and of the grades of a right play and some wrong ones."""

    @property
    def job(self) -> Job:
        frozen = Frozen(self.skin, self.max_steps, self.max_actions, self.given)
        return Job(self.task, self.version, self.seed, 1, frozen)


class Suite(Document):
    name: str
    definition: Definition
    pages: dict[str, str]
    """The version of each app's pages."""
    episodes: list[LockedEpisode] = Field(min_length=1)

    @cached_property
    def named(self) -> SuiteName:
        whole = digest(self.as_json(without={"pages"}))
        return SuiteName(name=self.name, digest=whole[:12], episodes=len(self.episodes))

    def check_versions(self) -> None:
        """Raises unless this release has each template in the version that was frozen."""
        for episode in self.episodes:
            if (version := find_template(episode.task).version) != episode.version:
                raise ValueError(
                    f"{self.name} has version {episode.version} of {episode.task}, and this release"
                    f" has version {version}. Use the release that it was frozen with."
                )


def built_in() -> list[str]:
    return sorted(path.name.removesuffix(_LOCK) for path in BUILT_IN.glob(f"*{_LOCK}"))


def definition_path(suite: str) -> Path:
    """Returns the file of a suite that is given by a built-in name, or by a path to `.json`."""
    own = BUILT_IN / f"{Path(suite).name.removesuffix('.json')}.json"
    if not suite.endswith(".json"):
        if own.stem == suite and own.is_file():
            return own
        names = ", ".join(built_in())
        raise ValueError(f"There is no suite {suite!r}. Use {names}, or the path of a .json file.")
    if suite.endswith(_LOCK):
        raise ValueError(f"{suite} is a lock. Give the definition that stands beside it.")
    if own.is_file() and own.resolve() != Path(suite).resolve():
        raise ValueError(f"{own.stem} is a built-in suite. Give {suite} another name.")
    return Path(suite)


def lock_path(definition: Path) -> Path:
    return definition.with_suffix(_LOCK)


def read_definition(path: Path) -> Definition:
    what = "a suite's definition"
    return parsed(Definition, read_json(path, what), path, what)


def load_suite(suite: str) -> Suite:
    path, what = definition_path(suite), "a suite's lock"
    definition, lock = read_definition(path), lock_path(path)
    if not lock.is_file():
        raise ValueError(f"{suite} has not been frozen. Run `tellerbox freeze {suite}`.")
    locked = parsed(Suite, read_json(lock, what), lock, what)
    if (locked.name, locked.definition) != (path.stem, definition):
        raise ValueError(f"{path} has changed since it was frozen. Give the new suite a new name.")
    return locked
