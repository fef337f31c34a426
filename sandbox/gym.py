"""The Gymnasium environment, `Tellerbox-v0`."""

import json
from collections.abc import Mapping
from io import BytesIO
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from PIL import Image
from tenacity import Retrying

from ..actions.dialects import check_dialect
from ..tasks import TrainingSeeds
from .blocking import Episode, Sandbox
from .options import NewEpisode, checked
from .spaces import Steps, Unicode
from .task_choice import Globs, choose_task, redrawing

Fields = dict[str, Any]


class TellerboxEnv(gymnasium.Env[Fields, Any]):
    """A Gymnasium environment. `task` is an id or globs, and `mix` weighs their tiers. With a
    `dialect`, an action is a model's reply. `url` names a server; the rest are `Sandbox.episode`'s
    options."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        task: Globs = (),
        *,
        mix: Mapping[str, int] | None = None,
        dialect: str | None = None,
        url: str | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        asked = checked(NewEpisode, {k: v for k, v in options.items() if k != "record_to"})
        mode = asked.mode
        choose_task(task, mix, 0)  # A mistyped task is refused now, and not in a worker's reset.
        if dialect is not None:
            check_dialect(dialect)
        self._task, self._mix, self._dialect = task, mix, dialect
        self._url, self._options = url, options
        self._sandbox: Sandbox | None = None
        self._seeds = TrainingSeeds()
        self.episode: Episode | None = None
        """The episode under way, to fork or save."""
        self._info: Fields = {}
        self.render_mode = render_mode
        self.action_space = Unicode() if dialect else Steps(mode)
        texts = ["instruction", "message", "error"]
        texts += ["url"] if mode == "gui" else ["tools", "result"]
        texts += ["tree"] if mode == "gui" and asked.tree else []
        fields: dict[str, gymnasium.Space[Any]] = {name: Unicode() for name in texts}
        if mode == "gui":
            width, height = asked.screen
            fields["screenshot"] = spaces.Box(0, 255, (height, width, 3), np.uint8)
        else:
            self.metadata = {**self.metadata, "render_modes": []}
        self.observation_space = spaces.Dict(fields)
        self._texts, self._tools = texts, ""

    def reset(
        self, *, seed: int | None = None, options: Fields | None = None
    ) -> tuple[Fields, Fields]:
        """Starts an episode on `seed`. `options` may give it another `task` or `mix`."""
        super().reset(seed=seed)
        if seed is not None:
            self._seeds = TrainingSeeds(seed)
        asked: Fields = {"task": self._task, "mix": self._mix, **(options or {})}
        if unknown := asked.keys() - {"task", "mix"}:
            raise ValueError(f"A reset's options are task and mix, not {unknown.pop()!r}.")
        # A mix is over the environment's tasks, and need not fit the one that a reset names.
        mix = options.get("mix") if options and "task" in options else asked["mix"]

        def start() -> Episode:
            drawn = next(self._seeds) if seed is None else seed
            task = choose_task(asked["task"], mix, drawn)
            self._sandbox = self._sandbox or Sandbox(url=self._url)
            if self.episode:
                self.episode.close()
            self._info = {"task": task, "seed": drawn}
            return self._sandbox.episode(task, drawn, **self._options)

        self.episode = episode = Retrying(**redrawing(seed is None))(start)
        self._tools = json.dumps([tool.model_dump() for tool in episode.observation.tools or ()])
        return self._observe(episode), dict(self._info)

    def step(self, action: Any) -> tuple[Fields, float, bool, bool, Fields]:
        if not (episode := self.episode):
            raise gymnasium.error.ResetNeeded("Call reset before step.")
        if self._dialect:
            result = episode.step(output=action, dialect=self._dialect)
        else:
            result = episode.step(action)
        info = dict(self._info)
        if result.observation.images:  # Their number and sizes vary, so they fit no space.
            info["images"] = result.observation.images
        if result.terminated or result.truncated:
            report = episode.finish()
            info.update(success=report.success, score=report.score, report=report)
        return self._observe(episode), result.reward, result.terminated, result.truncated, info

    def render(self) -> Any:
        frame = self.episode and self.episode.observation.screenshot
        return _pixels(frame) if frame and self.render_mode else None

    def close(self) -> None:
        sandbox, self._sandbox, self.episode = self._sandbox, None, None
        if sandbox:
            sandbox.close()

    def _observe(self, episode: Episode) -> Fields:
        seen = episode.observation
        result = "" if seen.result is None else json.dumps(seen.result)
        texts = {**dict(seen), "tools": self._tools, "result": result}
        fields: Fields = {name: str(texts[name] or "") for name in self._texts}
        if seen.screenshot:
            fields["screenshot"] = _pixels(seen.screenshot)
        return fields


def _pixels(frame: bytes) -> NDArray[np.uint8]:
    return np.array(Image.open(BytesIO(frame)).convert("RGB"))
