"""An episode's turns as messages, less the older screenshots, in any API's shape."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from ...sandbox import Observation
from .feedback import Part, as_message, shown

Json = dict[str, Any]

SCREENSHOTS = 3


@dataclass(frozen=True)
class Completion:
    output: Any
    """The reply as `parse` takes it."""
    said: Any
    """The reply as `follow` hands it back to the API."""
    narration: list[str | None]
    input_tokens: int | None = None
    output_tokens: int | None = None

    @property
    def words(self) -> str | None:
        """Its narration, as one text."""
        return "\n".join(filter(None, (text and text.strip() for text in self.narration))) or None


class MessageFormat(ABC):
    """The shape of one API's messages."""

    MOST_SCREENSHOTS: ClassVar[int] = 0
    """How many screenshots may gather before any is dropped."""

    @abstractmethod
    def user(self, parts: Sequence[Part]) -> Json:
        """A message from the user."""

    @abstractmethod
    def follow(self, completion: Completion, observation: Observation) -> list[Json]:
        """The messages for a turn of the model's and what came of it."""

    def unbound(self, completion: Completion) -> Completion:
        """Returns a turn without what is valid only while the messages before it are unchanged."""
        return completion

    def _as_text(self, text: str, observation: Observation) -> list[Json]:
        """The messages for a turn that is handed back as text, with no call to answer."""
        said = {"role": "assistant", "content": text or "(No reply.)"}
        return [said, self.user(as_message(observation))]


class History:
    """What a model has seen and said.

    It only grows until it holds more screenshots than `screenshots` and than the format's
    `MOST_SCREENSHOTS`. Then it is written again, with the latest `screenshots`.
    """

    def __init__(self, format: MessageFormat, screenshots: int) -> None:
        self._format, self._screenshots = format, screenshots
        self.seen: list[Observation] = []
        self.said: list[Completion] = []
        self._turns: list[list[Json]] = []
        """For each observation, the messages that lead up to it and show it."""

    def see(self, observation: Observation) -> None:
        self.seen.append(observation)
        held = [at for at, seen in enumerate(self.seen) if seen.screenshot]
        if len(held) > max(self._screenshots, self._format.MOST_SCREENSHOTS):
            for at in held[: -self._screenshots]:
                self.seen[at] = self.seen[at].model_copy(update={"screenshot": None})
            self.said = [self._format.unbound(completion) for completion in self.said]
            self._turns = []

    def messages(self) -> list[Json]:
        """Returns the messages up to the latest observation."""
        self._turns += [self._turn(at) for at in range(len(self._turns), len(self.seen))]
        return [message for turn in self._turns for message in turn]

    def _turn(self, at: int) -> list[Json]:
        seen = self.seen[at]
        if at == 0:
            return [self._format.user([seen.instruction, *shown(seen)])]
        return self._format.follow(self.said[at - 1], seen)
