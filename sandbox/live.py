"""A plan's world and page, for a person to work in. It records and grades nothing."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Self

from ..actions import Action
from ..actions import vocabulary as acts
from ..engines import Refusal, Wait
from .channel import Channel
from .errors import our_fault
from .live_input import Effect, Input, Keyed, Pressed, Released, Wrote
from .live_tab import LiveTab
from .plan import Plan
from .services import Services


class LivePage:
    def __init__(self, services: Services, plan: Plan, world: str, tab: LiveTab) -> None:
        self.tab, self._services, self._plan, self._id = tab, services, plan, world
        self._ticks = 0
        self._digested = plan.start.world, plan.start.digest

    @classmethod
    async def open(
        cls,
        services: Services,
        plan: Plan,
        steps: Sequence[Sequence[Action]],
        show: Callable[[bytes], None],
    ) -> Self:
        """The page as `steps` leave it. Each frame from then on is passed to `show`."""
        with our_fault("sandbox"):
            browser, url = await services.browser(), services.apps_url + plan.page
            world = services.store.create(plan.start, scratch=True)
            try:
                channel = await Channel.open(browser, plan.viewport)
                tab = await LiveTab.open(channel, url, world, plan.skin, services.apps_token)
            except BaseException:
                services.store.delete(world)
                raise
            page = cls(services, plan, world, tab)
            services.episodes.add(page)
            try:
                for number, actions in enumerate(steps, 1):
                    page.reach_step(number)
                    for action in actions:
                        await page.act(action)
                await tab.watch(show)
            except BaseException:
                await page.close()
                raise
        services.proven = True
        return page

    def reach_step(self, count: int) -> None:
        """Move a ticking world's clock to where an episode's is during its `count`th step."""
        while self._plan.start.world.tick and self._ticks < count:
            self._wait(self._plan.start.world.tick)
            self._ticks += 1

    async def act(self, action: Action) -> None:
        if isinstance(action, acts.InputAction):
            await self.tab.perform(action, then_capture=False)
        elif isinstance(action, acts.Wait):
            self._wait(action.time)
            await self.tab.keep_time()

    async def feed(self, event: Input) -> Effect:
        effect = await self.tab.feed(event)
        if not isinstance(event, Pressed | Released | Keyed | Wrote):
            return effect
        return effect.model_copy(update={"world": self.digest()})

    def digest(self) -> str:
        if (world := self._services.store.world(self._id)) is not self._digested[0]:
            self._digested = world, world.digest()
        return self._digested[1]

    async def close(self) -> None:
        if self in self._services.episodes:
            self._services.episodes.discard(self)
            await self.tab.channel.close()
            self._services.store.delete(self._id)

    def _wait(self, seconds: float) -> None:
        with suppress(Refusal):
            self._services.store.submit(self._id, Wait(seconds=seconds))
