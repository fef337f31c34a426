"""The agent loop, and what becomes of an agent's replies and exceptions."""

import asyncio
import inspect
import math
from collections.abc import Awaitable, Callable, Generator
from contextlib import contextmanager
from functools import partial
from typing import Any

from ..sandbox import AsyncEpisode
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


async def play(
    episode: AsyncEpisode,
    agent: Agent,
    *,
    blocks: bool = False,
    act_timeout: float = math.inf,
    before_step: Callable[[], Awaitable[None]] | None = None,
) -> None:
    """Steps an episode with an agent's replies until it ends, or raises `AgentError`."""
    while episode.running:
        if before_step:
            await before_step()
        with as_agent_error():
            act = partial(agent.act, episode.observation)
            reply = await reply_of(act, blocks=blocks, limit=act_timeout)
        step = partial(
            episode.step,
            narration=reply.narration,
            usage=reply.usage,
            history_only=reply.history_only,
        )
        if reply.dialect:
            await step(output=reply.output, dialect=reply.dialect)
        else:
            await step(reply.output)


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
