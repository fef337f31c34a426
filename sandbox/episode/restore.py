"""Rebuilds an episode's runtime from a copy or by replaying its steps, for a fork or a recovery.

It needs a new world, since the old one already holds their payments.
"""

from collections.abc import Sequence
from contextlib import suppress

from ...actions.vocabulary import Click, Key, Type
from ...scorer.state import StepInProgress
from ...trajectories import Step
from ..errors import Unrepeatable
from .rerun import rerun
from .runtime import EpisodeRuntime
from .services import Services
from .spec import EpisodeSpec

_CONTROLS = ("link", "button", "checkbox", "textbox")


async def restore(
    services: Services,
    spec: EpisodeSpec,
    steps: Sequence[Step],
    frame: bytes | None,
    parent: EpisodeRuntime,
) -> EpisodeRuntime:
    """Returns a runtime that has taken the `steps` that `parent` committed, ending on `frame`.

    It first replays from the checkpoint, or else from the start, and skips frame waits. If a target
    or the last frame differs, it replays all the steps with every wait.
    """
    checkpoint, world_id = parent.checkpoint, parent.state.world_id
    if checkpoint and len(checkpoint.state.steps) > len(steps):
        checkpoint = None
    if frame:
        path = "/blank" if checkpoint else None
        with suppress(Unrepeatable):
            async with EpisodeRuntime.opening(services, spec, path=path) as runtime:
                if checkpoint and runtime.tab:
                    runtime.checkpoint, copy = checkpoint, checkpoint.state.copied_to
                    runtime.state = await services.stepping.run(copy, runtime.state, world_id)
                    await runtime.tab.take_up(checkpoint.tab)
                return await _replayed(runtime, steps, frame)
    async with EpisodeRuntime.opening(services, spec) as runtime:
        return await _replayed(runtime, steps, None)


async def copy_of(services: Services, spec: EpisodeSpec, parent: EpisodeRuntime) -> EpisodeRuntime:
    """Returns a runtime in the state of a `parent` that has no page, and so needs no replay."""
    async with EpisodeRuntime.opening(services, spec) as runtime:
        state = parent.state
        runtime.state = await services.stepping.run(state.copied_to, runtime.state, state.world_id)
        return runtime


async def _replayed(
    runtime: EpisodeRuntime, steps: Sequence[Step], frame: bytes | None
) -> EpisodeRuntime:
    """Has a runtime take the steps that it lacks."""

    async def take(step: Step) -> StepInProgress:
        following = steps[len(runtime.state.steps) + 1 :][:1]
        fast = frame is not None and all(map(_needs_no_frame, following))
        return await runtime.repeat(step, then_capture=fast)

    if tab := runtime.tab:
        tab.restoring = True
    if not steps:  # No step has noted the first screen's facts.
        await runtime.first_frame()
    async for again in rerun(steps[len(runtime.state.steps) :], take):
        if not again.same_world or (frame and not again.same_targets):
            raise Unrepeatable(f"Run again, step {again.number} differs. {again.difference}")
    if tab:
        tab.restoring = False
        if frame and await tab.capture() != frame:
            raise Unrepeatable("The screen differs.")
    return runtime


def _needs_no_frame(step: Step) -> bool:
    """Whether its first input goes to the document, and not by what the compositor last drew."""
    match step.actions, step.targets:
        case [Type() | Key(), *_], _:
            return True
        case [Click(), *_], [target, *_]:
            return target is not None and target.role in _CONTROLS
        case _:
            return False
