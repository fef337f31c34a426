"""An episode's runtime: its state and its page. A fork or a recovery builds a new one."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple, Self

from pydantic import JsonValue

from ...actions import Action
from ...actions.grid import Viewport
from ...apps.registry import apps_in
from ...engines.tools import facts_in, tools
from ...scorer.state import StepInProgress
from ...trajectories import Step
from ..browser.tab import SavedTab, Tab
from ..errors import SandboxError, as_sandbox_error
from ..observation import Observation
from .journal import JournaledState
from .services import Services
from .spec import EpisodeSpec

_STEPS_BETWEEN_CHECKPOINTS = 3
"""While the page stays, as in scrolling. Each new page gets one at once."""


class Checkpoint(NamedTuple):
    """A runtime as some step left it. Its state is only ever copied."""

    state: JournaledState
    tab: SavedTab


class EpisodeRuntime:
    def __init__(self, services: Services, spec: EpisodeSpec) -> None:
        self._services, self.spec, self._compute = services, spec, services.stepping.run
        self.state = JournaledState(services.store, spec)
        self.tab: Tab | None = None
        self.browser: str | None = None
        self.step_uncommitted = False
        """Whether a step has begun and not been committed. If it failed, this runtime is lost."""
        self.checkpoint: Checkpoint | None = None
        self._first_facts: list[str] = []
        """The facts on the first screen, until the first step notes them."""

    @classmethod
    @asynccontextmanager
    async def opening(
        cls, services: Services, spec: EpisodeSpec, tab: type[Tab] = Tab, path: str | None = None
    ) -> AsyncGenerator[Self]:
        """Opens a runtime, which stays open unless the block fails."""
        browser = await services.browser() if spec.options.mode == "gui" else None
        runtime = cls(services, spec)
        try:
            if browser:
                runtime.browser = f"Chromium {browser.version}"
                page = await services.pages.take(browser, Viewport(*spec.options.viewport))
                url, world = services.apps_url + (path or spec.page), runtime.state.world_id
                runtime.tab = await tab.open(page, url, world, spec.skin, services.apps_token)
            yield runtime
        except BaseException:
            runtime.step_uncommitted = True
            await runtime.close()
            raise

    async def first_frame(self) -> bytes | None:
        if not self.tab:
            return None
        frame, self._first_facts = await asyncio.gather(self.tab.capture(), self.tab.new_facts())
        return frame

    async def perform(
        self, actions: Sequence[Action], step: StepInProgress, *, then_capture: bool
    ) -> None:
        began, inputs = self.state.world.now, self.state.act(actions, step)
        while action := await self._compute(lambda: next(inputs, None)):
            last = then_capture and len(step.actions) == len(actions)
            if self.tab and [one.action for one in step.actions[-2:-1]] == ["wait"]:
                await self.tab.keep_time()  # As it would have, had the wait been a step of its own.
            step.targets[-1] = self.tab and await self.tab.perform(action, then_capture=last)
        if self.tab and self.state.world.now != began:
            await self.tab.keep_time()

    async def take(
        self, actions: Sequence[Action], step: StepInProgress
    ) -> tuple[float, bytes | None]:
        """Takes a new step, and returns its reward and its frame."""

        def without_a_page() -> float:  # In one trip to a thread, which is much of a query's time.
            list(self.state.act(actions, step))
            return self._reward(step)

        if not (tab := self.tab):
            return await self._compute(without_a_page), None
        await self.perform(actions, step, then_capture=True)
        drawing = asyncio.ensure_future(tab.capture())  # It draws while the journal is read.
        try:
            await asyncio.sleep(0)
            since = len(self.state.steps) - len(
                self.checkpoint.state.steps if self.checkpoint else ()
            )
            facts, saved = await tab.new_facts_and_saved(
                due=since + 1 >= _STEPS_BETWEEN_CHECKPOINTS
            )
            step.seen += facts
            reward = await self._compute(self._reward, step)
            checkpoint = saved and Checkpoint(await self._compute(self.state.copy), saved)
            frame, self.checkpoint = await drawing, checkpoint or self.checkpoint
            return reward, frame
        finally:
            drawing.cancel()

    async def repeat(self, recorded: Step, *, then_capture: bool) -> StepInProgress:
        """Takes a committed step again, with no capture: what it showed comes from its record."""
        step = StepInProgress(seen=list(recorded.seen))
        await self.perform(recorded.actions, step, then_capture=then_capture)
        step.error = recorded.error
        await self._compute(self._reward, step)
        return step

    async def observe(self, step: StepInProgress, frame: bytes | None) -> Observation:
        tab, spec, results = self.tab, self.spec, step.results
        calls = sum(action.action == "tool" for action in step.actions)
        if frame and (frames := spec.frames):
            frame = await asyncio.to_thread(frames.convert, frame)
        return Observation.model_construct(
            instruction=spec.task.brief,
            screenshot=frame,
            url=tab and tab.settled.url,
            message="\n".join(step.messages) or None,
            error=step.error,
            tree=await tab.tree() if tab and spec.options.tree else None,
            tools=None if tab else tools(spec.start.world),
            result=results[0] if results and calls == 1 else results or None,
            images=await self._images(results),
        )

    async def _images(self, results: list[JsonValue]) -> list[bytes]:
        """Returns the pictures that go with some tools' results."""
        world = self.state.world
        painters = [app.picture for app in apps_in(world) if app.picture] if results else []

        def paint() -> list[bytes]:
            facts = dict.fromkeys(fact for result in results for fact in facts_in(result))
            return [image for fact in facts for one in painters if (image := one(world, fact))]

        return await self._compute(paint) if painters else []

    async def close_page(self) -> None:
        tab, self.tab = self.tab, None
        if tab and tab.reusable and not self.step_uncommitted:
            await self._services.pages.give_back(tab.cdp_page)
        elif tab:
            await tab.cdp_page.close()

    async def close(self) -> None:
        await self.close_page()
        with suppress(SandboxError), as_sandbox_error("sandbox"):  # Then it is pruned later.
            self._services.store.delete(self.state.world_id)

    def _reward(self, step: StepInProgress) -> float:
        self.state.catch_up(step)
        step.seen, step.world = [*self._first_facts, *step.seen], self.state.digest
        self._first_facts = []
        with as_sandbox_error("grader"):
            self.state.conclude(step)
            return self.state.reward()
