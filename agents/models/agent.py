"""A model's conversation over one episode."""

from dataclasses import replace

from ...sandbox import Observation
from ..agent import Reply
from .feedback import size_of
from .history import SCREENSHOTS, History
from .model import Model


class ModelAgent:
    """An agent that sends a model the whole conversation, less its older screenshots."""

    def __init__(self, model: Model, screenshots: int = SCREENSHOTS) -> None:
        self._model, self._screenshots = model, screenshots
        self._history = History(model, screenshots)

    async def act(self, observation: Observation) -> Reply:
        model, history = self._model, self._history
        history.see(observation)
        request = model.request(
            history.messages(),
            size_of(observation.screenshot) if observation.screenshot else None,
            observation.tools or (),
        )
        request = replace(request, task=history.seen[0].instruction, screenshots=self._screenshots)
        reply, completion = await model.complete(request)
        history.said.append(completion)
        return reply
