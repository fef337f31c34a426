"""Episodes in Chromium, or through tools alone: act, settle, capture, record, grade and fork.
`Sandbox` blocks, and `AsyncSandbox` is the same, awaited."""

from .blocking import Episode, Sandbox
from .episode import AsyncEpisode
from .errors import EpisodeEnded, SandboxError
from .observation import Node, Observation, StepResult
from .sandbox import AsyncSandbox

__all__ = [
    "AsyncEpisode", "AsyncSandbox", "Episode", "EpisodeEnded", "Node", "Observation", "Sandbox",
    "SandboxError", "StepResult",
]  # fmt: skip
