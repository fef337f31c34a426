"""Runs a trajectory's actions again from its start state, and finds where they first go astray."""

from dataclasses import dataclass
from io import BytesIO

from PIL import Image, ImageChops

from ..actions.grid import checked_viewport
from ..engines.world import ENGINE_VERSION
from ..tasks import Task
from ..trajectories import Step, Trajectory, TrajectoryError
from .episode import AsyncEpisode
from .plan import Plan, check_options
from .sandbox import AsyncSandbox


@dataclass(frozen=True)
class Divergence:
    step: int
    """The index in `steps` of the step whose effect differs."""
    why: str


async def replay(sandbox: AsyncSandbox, trajectory: Trajectory) -> Divergence | None:
    """Needs only the folder, so it works whatever has become of the task's template."""
    if trajectory.engine_version != ENGINE_VERSION:
        versions = f"version {trajectory.engine_version}, and this is version {ENGINE_VERSION}"
        return Divergence(0, f"It was recorded on engine {versions}.")
    steps = trajectory.steps
    frames = [*(step.screenshot for step in steps), trajectory.final_screenshot]
    async with await AsyncEpisode.open(sandbox.services, _plan(trajectory)) as episode:
        if why := await _frame_differs(sandbox, episode, trajectory, frames[0]):
            return Divergence(0, f"Before any action: {why}")
        for number, (step, frame) in enumerate(zip(steps, frames[1:], strict=True)):
            result = await episode.step(step.actions)
            why = _step_differs(step, episode.last_step)
            why = why or await _frame_differs(sandbox, episode, trajectory, frame)
            if not why and result.terminated and number + 1 < len(steps):
                why = "The episode ends here, but the recording goes on."
            if why:
                return Divergence(number, why)
    return None


def _plan(trajectory: Trajectory) -> Plan:
    steps = trajectory.steps
    answers = sum(action.action == "answer" for step in steps for action in step.actions)
    check_options(trajectory.mode, trajectory.skin, None)
    page = (steps[0].url if steps else None) or Plan.page
    if not page.startswith("/"):
        raise TrajectoryError(f"The first step's url, {page!r}, is not a path within the apps.")
    return Plan(
        # The user's words move neither the world nor the page, so any follow-up will do.
        task=Task(brief=trajectory.instruction, expect=[], follow_ups=["Go on."] * answers),
        start=trajectory.start(),
        template=None,
        seed=trajectory.seed,
        mode=trajectory.mode,
        skin=trajectory.skin,
        viewport=checked_viewport(trajectory.viewport),
        max_steps=len(steps) + 1,
        tree=False,
        source=trajectory.source,
        page=page,
    )


def _step_differs(recorded: Step, again: Step) -> str | None:
    for then, now in zip(recorded.targets, again.targets, strict=False):
        if (then and then.key) != (now and now.key):
            now, then = (f"{t.role} {t.name or t.key!r}" if t else "nothing" for t in (now, then))
            return f"The action lands on {now}; it was recorded on {then}."
    if again.world != recorded.world:
        return f"The world's digest is {again.world}; it was recorded as {recorded.world}."
    return None


async def _frame_differs(
    sandbox: AsyncSandbox, episode: AsyncEpisode, trajectory: Trajectory, frame: str | None
) -> str | None:
    now = episode.observation.screenshot
    if frame is None or now is None or now == (then := trajectory.read(frame)):
        return None
    try:
        images = [Image.open(BytesIO(png), formats=["PNG"]).convert("RGB") for png in (then, now)]
    except OSError:
        raise TrajectoryError(f"{frame} is not a PNG image.") from None
    if images[0].size != images[1].size:
        return f"The screen is not the size of {frame}."
    if (box := ImageChops.difference(*images).getbbox()) is None:
        return None
    why = f"The screen differs from {frame} within the pixels {list(box)}."
    browser = f"Chromium {(await sandbox.services.browser()).version}"
    if browser != trajectory.browser:
        why += f" It was recorded on {trajectory.browser}, and this is {browser}."
    return why
