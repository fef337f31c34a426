"""An episode's spec: its options, with the task and the start world that they resolve to."""

from dataclasses import dataclass
from typing import Any, Self

from ...apps.skins import skin_for
from ...apps.versions import page_versions
from ...engines import World
from ...engines.history.snapshot import Snapshot
from ...engines.versions import ENGINE_VERSION
from ...scorer.compatibility import Rebuilt
from ...tasks import Task
from ...tasks.redraw import Unfit
from ...tasks.registry import Template, find_template
from ...trajectories.trajectory import MOST_STEPS, VERSION, Trajectory, TrajectoryError
from ..errors import as_sandbox_error
from ..frames import Frames
from ..options import EpisodeOptions, NewEpisode, checked

FREE_FORM_STEPS = 100
HOME = "/budget/"


@dataclass(frozen=True)
class EpisodeSpec:
    options: EpisodeOptions
    template: Template | None
    start: Snapshot
    task: Task
    seed: int | None
    stored_world: str | None
    page: str
    parent: str | None = None

    def __post_init__(self) -> None:
        skin_for(self.options.skin, self.seed)  # It refuses the held-out skin on a training seed.

    @classmethod
    def new(cls, asked: NewEpisode, stored: World | None = None) -> Self:
        """Resolves a request. `stored` is the world that it names, if any."""
        if asked.task and not asked.instruction:
            template = find_template(asked.task)
            with as_sandbox_error("grader", unless=Unfit):
                world, task = template.build(asked.seed, stored)
            start = Snapshot.of(world)
            return cls(asked, template, start, task, asked.seed, asked.world, template.page)
        if stored and asked.instruction and not asked.task:
            task = Task(brief=asked.instruction, expect=[])
            return cls(asked, None, Snapshot.of(stored), task, None, None, HOME)
        raise ValueError("Give either a task and its seed, or a world and an instruction.")

    @classmethod
    def recorded(cls, trajectory: Trajectory, rebuilt: Rebuilt, **changes: Any) -> Self:
        """Returns the spec of a recording, with no budget and any `changes` of option."""
        (template, world, task), steps = rebuilt, trajectory.steps
        page = template.page if template else (steps[0].url if steps else None) or HOME
        if not page.startswith("/"):
            raise TrajectoryError(f"The first step's url, {page!r}, is not a path within the apps.")
        kept = trajectory.model_dump(include=set(EpisodeOptions.model_fields))
        unlimited = {"max_steps": MOST_STEPS, "max_actions": None}
        options = checked(EpisodeOptions, kept | unlimited | changes)
        start = Snapshot.of(world)
        return cls(options, template, start, task, trajectory.seed, trajectory.stored_world, page)

    @property
    def skin(self) -> str:
        return skin_for(self.options.skin, self.seed)

    @property
    def max_steps(self) -> int:
        default = self.template.max_steps if self.template else FREE_FORM_STEPS
        return self.options.max_steps or default

    @property
    def frames(self) -> Frames | None:
        """The conversion of the agent's screenshots, if they are not shown as captured."""
        frames = Frames(self.options.frame_format, self.options.screen)
        return None if frames == Frames("png", self.options.viewport) else frames

    def header(self, browser: str | None) -> Trajectory:
        return Trajectory(
            tellerbox_version=VERSION,
            engine_version=ENGINE_VERSION,
            page_versions=page_versions(self.start.world) if browser else {},
            task=self.template and self.template.id,
            task_version=self.template and self.template.version,
            seed=self.seed,
            stored_world=self.stored_world,
            mode=self.options.mode,
            instruction=self.task.brief,
            source=self.options.source,
            parent=self.parent,
            viewport=self.options.viewport,
            skin=self.skin,
            browser=browser,
            max_steps=self.max_steps,
            max_actions=self.options.max_actions,
            reward=self.options.reward,
        )
