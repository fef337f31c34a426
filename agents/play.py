"""The agent loop, and what becomes of an agent's replies and exceptions."""

import asyncio
import inspect
import math
from collections.abc import Awaitable, Callable, Generator
from contextlib import contextmanager
from functools import partial
from typing import Any, Protocol

from ..sandbox import AsyncEpisode, Observation
from ..scorer.step_input import as_text
from ..tasks.blame import located
from . import own_code
from .agent import Agent, ProviderError, Reply
from .models.failures import ContextOverflow, Refused
from .own_code import ActTimeout

MOST_OUTAGES = 20
"""The number of a provider's faults in a row after which no more is asked of it."""


class AgentError(Exception):
    """An exception that counts against the agent, in the words that are recorded."""


class Playable(Protocol):
    """What the agent loop needs of an episode."""

    @property
    def running(self) -> bool: ...

    @property
    def observation(self) -> Observation: ...

    async def step(self, *args: Any, **kwargs: Any) -> object: ...


async def take_turns(
    episode: Playable, reply_to: Callable[[Observation], Awaitable[Reply | None]]
) -> None:
    """Steps an episode with the reply to each observation, until it ends or there is none."""
    while episode.running and (reply := await reply_to(episode.observation)):
        await episode.step(
            None if reply.dialect else reply.output,
            output=reply.output if reply.dialect else None,
            dialect=reply.dialect or None,
            narration=reply.narration,
            usage=reply.usage,
            history_only=reply.history_only,
        )


async def play(
    episode: AsyncEpisode,
    agent: Agent,
    *,
    blocks: bool = False,
    act_timeout: float = math.inf,
    before_step: Callable[[], Awaitable[None]] | None = None,
) -> None:
    """Steps an episode with an agent's replies until it ends, or raises `AgentError`."""

    async def reply_to(observation: Observation) -> Reply:
        if before_step:
            await before_step()
        with as_agent_error():
            return await reply_of(partial(agent.act, observation), blocks=blocks, limit=act_timeout)

    await take_turns(episode, reply_to)


async def reply_of(act: Callable[[], Any], *, blocks: bool, limit: float = math.inf) -> Reply:
    """Returns what `act` gives within `limit` seconds. If it `blocks`, it runs off this loop."""
    if blocks:
        reply = await own_code.call(act, limit)
    elif inspect.isawaitable(reply := act()):
        waiting = asyncio.timeout(limit)
        try:
            async with waiting:
                reply = await reply
        except TimeoutError:
            if not waiting.expired():
                raise
            # A built-in agent waits for nothing but its model's server.
            raise ProviderError(str(ActTimeout(limit))) from None
    return reply if isinstance(reply, Reply) else Reply(reply)


@contextmanager
def as_agent_error() -> Generator[None]:
    """Turns any exception but a provider's into an `AgentError`."""
    try:
        yield
    except ProviderError:
        raise
    except (Exception, SystemExit) as error:
        by_model = isinstance(error, Refused | ContextOverflow | ActTimeout)
        why = f"{type(error).__name__}: {error}" if by_model else located(error)
        raise AgentError(as_text(why)[:1000]) from error
