"""A taskset, and the harness that plays its episodes in the process that runs it."""

from collections.abc import Iterator
from typing import Any

import verifiers.v1 as vf
from openai import APIStatusError, AsyncOpenAI, omit
from pydantic import BaseModel
from verifiers.v1.clients import ModelContext
from verifiers.v1.envs.single_agent.env import SingleAgentEnvConfig
from verifiers.v1.runtimes import ProgramResult, Runtime, SubprocessConfig

from ....agents import Conversation
from ....agents.models.failures import is_the_models
from ....agents.models.history import SCREENSHOTS, Json
from ....agents.models.model import dumped
from ....sandbox.options import EpisodeOptions
from ....trajectories import Report
from ....trajectories.trajectory import Mode, Reward
from ..attempt import Attempts
from ..choice import chosen

_DEFAULT = EpisodeOptions()


class Options(BaseModel):
    """The episode's options that a config may set. `EpisodeOptions` checks their values."""

    mode: Mode = _DEFAULT.mode
    skin: str = _DEFAULT.skin
    viewport: tuple[int, int] = (_DEFAULT.viewport[0], _DEFAULT.viewport[1])
    reward: Reward = _DEFAULT.reward
    max_steps: int | None = _DEFAULT.max_steps
    url: str | None = None
    """A `tellerbox serve` to run the episodes on."""
    out: str | None = None
    """A folder for the trajectories."""


class TellerboxConfig(vf.TasksetConfig, Options):
    tasks: str | list[str] = "*"
    """Ids or globs."""
    seeds: str | int | list[int] = "0"
    """Such as 7, 0-9 or 0-4,10. Those from 1000 up are for training."""
    dialect: str = "qwen"
    screenshots: int = SCREENSHOTS


class TellerboxData(vf.TaskData):
    task: str
    seed: int
    dialect: str
    screenshots: int
    options: Options


class TellerboxTask(vf.Task[TellerboxData]):
    pass


class TellerboxTaskset(vf.Taskset[TellerboxTask, TellerboxConfig]):
    def load(self) -> Iterator[TellerboxTask]:
        config = self.config
        options = Options(**config.model_dump(include=set(Options.model_fields)))
        Attempts(**dict(options)).check(config.dialect, config.screenshots)
        if self.system_prompt is not None:
            raise ValueError("The system prompt is the dialect's, and cannot be replaced.")
        for template, seed in chosen(config.tasks, config.seeds):
            name = f"{template.id}/{seed}"
            data = TellerboxData(
                id=name,
                name=name,
                prompt=f"{template.id}, seed {seed}",  # A label. The episode has the real one.
                task=template.id,
                seed=seed,
                dialect=config.dialect,
                screenshots=config.screenshots,
                options=options,
            )
            yield TellerboxTask(data, config.task)


class TellerboxHarness(vf.Harness[vf.HarnessConfig]):
    """Sends the conversation of `tellerbox run`, with its screenshots as images."""

    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: ModelContext,
        trace: vf.Trace,
        runtime: Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: TellerboxData,
    ) -> ProgramResult:
        conversation = Conversation(data.dialect, data.screenshots)

        async def ask() -> Json | None:
            request: dict[str, Any] = {"messages": conversation.messages}
            try:
                response = await client.chat.completions.create(
                    model=ctx.model, tools=conversation.tools or omit, **request
                )
            except APIStatusError as error:
                # At a limit of the run's or of the model's own, the episode is graded as it stands.
                if trace.stop_condition or is_the_models(error.status_code, str(error)):
                    return None
                raise
            return dumped(response)["choices"][0]

        def graded(report: Report, reward: float) -> None:
            trace.record_reward("tellerbox", reward)
            figures = {"success", "score", "progress", "steps", "harm_usd", "false_claim"}
            trace.record_metrics({name: float(getattr(report, name)) for name in sorted(figures)})

        async with AsyncOpenAI(base_url=endpoint, api_key=secret, timeout=None) as client:
            attempts = Attempts(**dict(data.options))
            await attempts.play(data.task, data.seed, conversation, ask, graded)
        return ProgramResult(exit_code=0, stdout="", stderr="")


class TellerboxEnvConfig(SingleAgentEnvConfig):
    agent: vf.AgentConfig = vf.AgentConfig(runtime=SubprocessConfig())
    """The model runs no code, so it needs none of the remote sandboxes that are the default."""


class TellerboxEnv(vf.Env[TellerboxEnvConfig]):
    async def run(self, task: vf.Task, agents: vf.Agents) -> None:
        await agents.agent.run(task)
