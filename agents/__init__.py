"""The agents, which pick the next action: a task's own solution, the baselines, or your class.
An agent is built once an episode, and its `act(observation)` returns actions or a `Reply`."""

from ..trajectories.trajectory import Usage
from .agent import Agent, ProviderError, Reply
from .conversation import Conversation

__all__ = ["Agent", "Conversation", "ProviderError", "Reply", "Usage"]
