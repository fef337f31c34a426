"""The asynchronous sandbox, which opens episodes."""

import asyncio
from collections.abc import Coroutine, Generator
from pathlib import Path
from typing import Any, Self, TypedDict, Unpack

from ..actions.grid import Viewport, checked_viewport
from ..engines.snapshot import Snapshot
from ..tasks import Task
from ..tasks.registry import Unfit, find_template
from ..trajectories.recording import claim
from ..trajectories.trajectory import Mode, Source
from .episode import AsyncEpisode
from .errors import our_fault
from .plan import FREE_FORM_STEPS, SKINS, Plan, check_options
from .services import Services


class Options(TypedDict, total=False):
    mode: Mode
    skin: str
    viewport: tuple[int, int]
    max_steps: int | None
    tree: bool
    world: str | None
    instruction: str | None
    source: Source
    record_to: str | Path | None


class Opening:
    """An episode on its way: await it, or enter it with `async with`."""

    def __init__(self, opening: Coroutine[Any, Any, AsyncEpisode]) -> None:
        self._opening = opening

    def __await__(self) -> Generator[Any, None, AsyncEpisode]:
        return self._opening.__await__()

    async def __aenter__(self) -> AsyncEpisode:
        self._episode = await self._opening
        return self._episode

    async def __aexit__(self, *_: object) -> None:
        await self._episode.close()


class AsyncSandbox:
    """One browser and one database, shared by any number of episodes."""

    def __init__(self, *, database_url: str | None = None) -> None:
        self.services = Services(database_url)

    def episode(
        self, task: str | None = None, seed: int = 0, **options: Unpack[Options]
    ) -> Opening:
        """Start a task on a seed. On a copy of a stored `world`, start one or an `instruction`."""
        return Opening(self._open(task, seed, **options))

    async def _open(
        self,
        task: str | None,
        seed: int,
        *,
        mode: Mode = "gui",
        skin: str = SKINS[0],
        viewport: tuple[int, int] = Viewport(),
        max_steps: int | None = None,
        tree: bool = False,
        world: str | None = None,
        instruction: str | None = None,
        source: Source = "model",
        record_to: str | Path | None = None,
    ) -> AsyncEpisode:
        check_options(mode, skin, max_steps)
        size, template = checked_viewport(viewport), None
        if task and not instruction:
            if type(seed) is not int or seed < 0:
                raise ValueError(f"A seed is a whole number from 0 up, not {seed!r}.")
            template = find_template(task)
            stored = self.services.store.world(world) if world else None
            with our_fault("grader", unless=Unfit):
                start, asked = template.build(seed, stored)
        elif world and instruction and not task:
            start, asked = self.services.store.world(world), Task(brief=instruction, expect=[])
        else:
            raise ValueError("Give either a task and its seed, or a world and an instruction.")
        if record_to is not None:
            claim(Path(record_to))
        plan = Plan(
            task=asked,
            start=Snapshot.of(start),
            template=template,
            seed=seed if template else None,
            mode=mode,
            skin=skin,
            viewport=size,
            max_steps=max_steps or (template.max_steps if template else FREE_FORM_STEPS),
            tree=tree,
            source=source,
            stored_world=world if template else None,
            page=template.page if template else Plan.page,
        )
        return await AsyncEpisode.open(self.services, plan, Path(record_to) if record_to else None)

    async def close(self) -> None:
        """Close every episode, then the browser."""
        try:
            await asyncio.gather(*(episode.close() for episode in list(self.services.episodes)))
        finally:
            await self.services.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
