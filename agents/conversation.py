"""The conversation that a chat model is shown, for any program that asks or trains one."""

from collections.abc import Callable, Mapping
from typing import Any

from ..actions.grid import Viewport
from ..actions.vocabulary import Actions, read_step
from ..actions.writing import check_text_dialect, written
from ..sandbox import Observation
from .agent import Reply
from .models import dialect_for
from .models.chat_format import ChatFormat, completion_of, image_url, with_system
from .models.feedback import size_of
from .models.history import SCREENSHOTS, History, Json
from .models.prompts import functions_for, prompt_for


class Conversation:
    """One episode's chat messages, as `tellerbox run` sends them: `observe`, then `reply`, in turn.

    Only the latest `screenshots` are kept. `image` makes an image's part of a message from its
    bytes; by default that is an `image_url` with a data URL.
    """

    def __init__(
        self,
        dialect: str = "qwen",
        screenshots: int = SCREENSHOTS,
        *,
        image: Callable[[bytes], Json] = image_url,
    ) -> None:
        check_text_dialect(dialect)
        if type(screenshots) is not int or screenshots < 1:
            raise ValueError(f"screenshots is a whole number from 1 up, not {screenshots!r}.")
        self.dialect = dialect
        self._history = History(ChatFormat(image), screenshots)
        self._screen: tuple[int, int] | None = None

    def observe(self, observation: Observation) -> None:
        """Adds what the model is to see next."""
        if len(self._history.seen) > len(self._history.said):
            raise ValueError("The last observation has had no reply.")
        self.dialect = dialect_for(self.dialect, "tools" if observation.tools else "gui")
        if observation.screenshot:
            self._screen = size_of(observation.screenshot)
        self._history.see(observation)

    @property
    def messages(self) -> list[Json]:
        """The request's messages: the system prompt, and all up to the latest observation."""
        system, task = prompt_for(self.dialect, self.screen), self._latest.instruction
        return with_system(system, task, self._history.messages())

    @property
    def tools(self) -> list[Json]:
        """The request's tools. There are none on a screen, where the prompt holds the actions."""
        functions = functions_for(self._latest.tools) if self._latest.tools else []
        return [{"type": "function", "function": function} for function in functions]

    @property
    def screen(self) -> tuple[int, int]:
        """The size of the latest screenshot, in which a dialect's pixels are counted."""
        return self._screen or Viewport()

    def reply(self, said: str | Mapping[str, Any]) -> Reply:
        """Adds the model's reply, and returns it as an episode takes it.

        `said` is its text, or else as JSON its message, or the choice that holds that.
        """
        if len(self._history.seen) == len(self._history.said):
            raise ValueError("There is no new observation to reply to.")
        fields = {"content": said} if isinstance(said, str) else dict(said)
        choice = fields if "message" in fields else {"message": fields}
        completion = completion_of(choice, on_screen=not self._latest.tools)
        self._history.said.append(completion)
        return Reply(completion.output, self.dialect, completion.words)

    def write(self, actions: Actions, narration: str | None = None) -> str:
        """Returns the reply that takes these actions, in the form that the prompt asks for."""
        return written(read_step(actions), narration, self.dialect, self.screen)

    @property
    def _latest(self) -> Observation:
        if not self._history.seen:
            raise ValueError("The conversation has no observation yet.")
        return self._history.seen[-1]
