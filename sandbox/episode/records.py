"""An episode's records: its trajectory on disk, and in the database enough to resume it."""

import shutil
import tempfile
import weakref
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from ...engines.history.snapshot import Snapshot
from ...scorer.compatibility import same_task
from ...trajectories import Step, Trajectory
from ...trajectories.recording import Recording
from ..errors import Unrepeatable
from ..frames import Frames
from .runtime import EpisodeRuntime
from .services import Services
from .spec import EpisodeSpec


class StoredSpec(BaseModel):
    """A spec as the database keeps it."""

    header: Trajectory
    page: str
    tree: bool
    frames: Frames | None

    def spec(self, start: Snapshot, steps: list[Step]) -> EpisodeSpec:
        """Rebuilds the spec, or raises `Incompatible`."""
        so_far, frames = self.header.model_copy(update={"steps": steps}), self.frames
        shown = {"frame_format": frames.format, "frame_size": frames.size} if frames else {}
        spec = EpisodeSpec.recorded(
            so_far,
            same_task(so_far, start.world),
            max_steps=so_far.max_steps,
            max_actions=so_far.max_actions,
            tree=self.tree,
            **shown,
        )
        return replace(spec, page=self.page)


def new_recording(spec: EpisodeSpec, header: Trajectory, folder: Path | None) -> Recording:
    """Starts a trajectory in `folder`, or else in a temporary one that is deleted with it."""
    where = folder or Path(tempfile.mkdtemp(prefix="tellerbox-"))
    recording = Recording(where, header, spec.start.packed)
    if folder is None:
        weakref.finalize(recording, shutil.rmtree, where, ignore_errors=True)
    return recording


def take_over(services: Services, id: str, world: str, runtime: EpisodeRuntime) -> None:
    """Moves the episode from `world`, which is deleted so that no late request can change it."""
    state = runtime.state
    if not services.store.move_episode(id, world, state.world_id, kept=len(state.steps)):
        raise Unrepeatable("The episode has been deleted, or resumed by another process.")


def start_records(
    services: Services, runtime: EpisodeRuntime, folder: Path | None, steps: Sequence[Step] = ()
) -> Recording:
    """Starts a new episode's records, in the database and on disk. A fork inherits `steps`."""
    spec, header = runtime.spec, runtime.spec.header(runtime.browser)
    stored = StoredSpec(header=header, page=spec.page, tree=spec.options.tree, frames=spec.frames)
    lines = [step.model_dump_json() for step in steps]
    services.store.add_episode(runtime.state.world_id, stored.model_dump_json(), lines)
    recording = new_recording(spec, header, folder)
    for step in steps:
        recording.add_step(step)
    return recording
