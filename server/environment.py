"""Tellerbox as an OpenEnv environment. Its episodes are the API's, and share its limits."""

# pyright: reportMissingTypeStubs=false

import asyncio
import os
import secrets
from functools import partial
from typing import Annotated, Any, Literal

from ..engines.rng import TRAINING_SEEDS
from ..tasks import TrainingSeeds
from ..trajectories.trajectory import VERSION

# OpenEnv loads these two libraries, which would otherwise report their use.
os.environ.setdefault("GRADIO_ANALYTICS_ENABLED", "False")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

from fastapi import FastAPI
from openenv.core.env_server import (
    Action,
    ConcurrencyConfig,
    Environment,
    HTTPEnvServer,
    Observation,
    State,
)
from openenv.core.env_server.types import EnvironmentMetadata
from pydantic import ConfigDict, Field, JsonValue, StrictInt, TypeAdapter
from tenacity import retry

from .. import actions
from ..sandbox import EpisodeEnded
from ..sandbox import Observation as Seen
from ..sandbox.access import HEALTH
from ..sandbox.options import NewEpisode, checked
from ..sandbox.remote.wire import NewStep
from ..sandbox.task_choice import choose_task, redrawing
from ..tasks.registry import drawable
from ..trajectories import Report
from .episodes import Episodes
from .served_episode import ServedEpisode

NAME = "tellerbox"
SPLITS = {"train": TRAINING_SEEDS[:100], "test": range(100)}
_DRAWN = TrainingSeeds()
"""The seeds that are listed for each template. A reset takes any other as well."""


class TellerboxAction(Action):
    """One of our actions, or the body of one of the API's steps."""

    # Nothing is checked here, since a model's malformed action must come back as a rejected step.
    model_config = ConfigDict(extra="allow")

    @classmethod
    def model_json_schema(cls, *_: Any, **__: Any) -> dict[str, Any]:
        return TypeAdapter[Any](actions.Action | NewStep).json_schema()

    def as_step(self) -> NewStep:
        fields = dict(self.model_extra or {})
        if "action" in fields or not fields.keys() & {"actions", "output"}:
            fields = {"narration": fields.pop("narration", None), "actions": fields}
        return checked(NewStep, fields)


class TellerboxObservation(Observation):
    task: str | None
    seed: int | None
    instruction: str
    screenshot: str | None = Field(description="Base64.")
    url: str | None
    message: str | None
    error: str | None
    tree: dict[str, Any] | None
    tools: list[dict[str, Any]] | None
    result: JsonValue
    images: list[str] = Field(default=[], description="Each as base64.")
    truncated: bool = False
    report: Report | None = Field(default=None, description="Given once the episode is done.")


class TellerboxState(State):
    id: str | None = Field(default=None, description="The episode's id under /v1/episodes.")
    task: str | None = None
    seed: int | None = None
    mode: str | None = None


class Reset(NewEpisode):
    task: str | list[str] | None = None  # pyright: ignore[reportIncompatibleVariableOverride]
    seed: Annotated[StrictInt, Field(ge=0)] | None = None  # pyright: ignore[reportIncompatibleVariableOverride]
    mix: dict[str, Any] | None = None
    split: Literal["train", "test"] | None = None
    index: StrictInt | None = Field(default=None, ge=0)


class TellerboxEnvironment(Environment[TellerboxAction, TellerboxObservation, TellerboxState]):
    """The environment. OpenEnv builds one for each connection, and each plain HTTP request."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, episodes: Episodes) -> None:
        super().__init__()
        self._episodes = episodes
        self._state = TellerboxState()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._closed = False

    async def reset_async(
        self, seed: int | None = None, episode_id: str | None = None, **options: Any
    ) -> TellerboxObservation:
        # OpenEnv cannot serialise every `ValidationError`, and would drop the connection.
        reset = checked(Reset, {"seed": seed, **options})
        named = checked(TellerboxState, {"episode_id": episode_id})

        async def start() -> tuple[NewEpisode, ServedEpisode]:
            asked = self._resolve(reset)
            await self._leave()
            return asked, await self._episodes.open(asked)

        own_seed = reset.seed is None and reset.index is None
        asked, served = await retry(**redrawing(own_seed))(start)()
        self._loop = asyncio.get_running_loop()
        # OpenEnv closes an idle session but keeps its connection, and will not close it again.
        if self._closed and (connection := asyncio.current_task()):
            self._closed = False
            connection.add_done_callback(lambda _: self.close())
        self._state = TellerboxState(
            episode_id=named.episode_id or served.id,
            id=served.id,
            task=asked.task,
            seed=served.episode.spec.seed,
            mode=asked.mode,
        )
        return self._show(served.episode.observation)

    async def step_async(
        self, action: TellerboxAction, timeout_s: float | None = None, **_: Any
    ) -> TellerboxObservation:
        if self._state.id is None:
            raise EpisodeEnded("No episode is open. Reset, then step, over one /ws connection.")
        served = self._episodes.find(self._state.id)
        reply = await served.step(action.as_step())
        self._state.step_count = served.episode.steps
        return self._show(
            reply.observation,
            reward=reply.reward,
            done=reply.terminated or reply.truncated,
            truncated=reply.truncated,
            report=reply.report,
        )

    def reset(self, *_: Any, **__: Any) -> TellerboxObservation:  # pyright: ignore[reportIncompatibleMethodOverride]
        raise TypeError("Await reset_async: the browser belongs to the server's event loop.")

    def step(self, *_: Any, **__: Any) -> TellerboxObservation:  # pyright: ignore[reportIncompatibleMethodOverride]
        raise TypeError("Await step_async: the browser belongs to the server's event loop.")

    @property
    def state(self) -> TellerboxState:
        return self._state

    def close(self) -> None:
        """Starts closing the episode. OpenEnv may call it on the event loop, so it cannot wait."""
        self._closed = True
        if self._loop:
            asyncio.run_coroutine_threadsafe(self._leave(), self._loop)

    def get_metadata(self) -> EnvironmentMetadata:
        description = "Tasks in mock finance software, worked through screenshots or tools."
        return EnvironmentMetadata(name=NAME, description=description, version=VERSION)

    def list_splits(self) -> list[str]:
        return list(SPLITS)

    def list_tasks(self, split: str) -> list[dict[str, Any]]:
        """Returns a split's tasks, each of which can be given to a reset as it is."""
        if split not in SPLITS:
            raise ValueError(f"The splits are {' and '.join(SPLITS)}, not {split!r}.")
        templates = drawable((), SPLITS[split][0])
        return [{"task": t.id, "seed": seed} for seed in SPLITS[split] for t in templates]

    def num_tasks(self, split: str) -> int:
        return len(self.list_tasks(split))

    def get_task(self, split: str, index: int) -> dict[str, Any]:
        listed = self.list_tasks(split)
        if not 0 <= index < len(listed):
            raise ValueError(f"The {split} split has tasks 0 to {len(listed) - 1}, not {index}.")
        return listed[index]

    def get_task_range(
        self, split: str, start: int | None = None, stop: int | None = None
    ) -> list[dict[str, Any]]:
        return self.list_tasks(split)[start:stop]

    def _resolve(self, reset: Reset) -> NewEpisode:
        fields = reset.model_dump(exclude={"mix", "split", "index"})
        if reset.index is not None:
            return NewEpisode(**fields | self.get_task(reset.split or "train", reset.index))
        if (seed := reset.seed) is None:
            seed = secrets.choice(SPLITS["test"]) if reset.split == "test" else next(_DRAWN)
        split = "test" if seed < TRAINING_SEEDS.start else "train"
        if reset.split not in (None, split):
            raise ValueError(
                f"Seed {seed} is in the {split} split, not {reset.split}: training seeds start at"
                f" {TRAINING_SEEDS.start}. To count within a split, give `index`."
            )
        task = reset.task if reset.instruction else choose_task(reset.task or (), reset.mix, seed)
        return checked(NewEpisode, fields | {"task": task, "seed": seed})

    async def _leave(self) -> None:
        id, self._state = self._state.id, TellerboxState()
        if id in self._episodes:
            await self._episodes.delete(str(id), keep_trajectory=True)

    def _show(self, seen: Seen, **outcome: Any) -> TellerboxObservation:
        fields = seen.model_dump(mode="json")
        return TellerboxObservation(
            task=self._state.task, seed=self._state.seed, **fields, **outcome
        )


def mount_openenv(app: FastAPI, episodes: Episodes) -> None:
    sessions = ConcurrencyConfig(
        max_concurrent_envs=episodes.capacity, session_timeout=episodes.idle_seconds
    )
    server = HTTPEnvServer(
        partial(TellerboxEnvironment, episodes),
        TellerboxAction,
        TellerboxObservation,
        concurrency_config=sessions,
        env_name=NAME,
        state_cls=TellerboxState,
    )
    routes, ours = app.router.routes, len(app.router.routes)
    server.register_routes(app)
    routes[ours:] = [route for route in routes[ours:] if getattr(route, "path", "") != HEALTH]
