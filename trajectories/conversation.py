"""A trajectory as a split stores it: OpenAI-style messages, in no dialect."""

from collections.abc import Iterator
from typing import Any

from ..actions.prompt import system_prompt
from .trajectory import Step, Trajectory

Message = dict[str, Any]
DONE = "Done."


class Transcript:
    def __init__(self, trajectory: Trajectory, images: str) -> None:
        """`images` is the trajectory's folder, as the messages are to name it."""
        self._trajectory, self._images = trajectory, images
        self.messages: list[Message] = [{"role": "system", "content": system_prompt()}]

    def prompts(self) -> Iterator[int]:
        """Yields the number of each step that acted, with `messages` holding all before it."""
        said = self._trajectory.instruction
        for number, step in enumerate(self._trajectory.steps):
            if not step.actions:
                continue
            text = [{"type": "text", "text": said}] if said else []
            image = {"type": "image_url", "image_url": {"url": f"{self._images}/{step.screenshot}"}}
            self.messages.append({"role": "user", "content": [*text, image]})
            yield number
            self.messages.extend(self._acting(number, step))
            said = step.message

    def _acting(self, number: int, step: Step) -> Iterator[Message]:
        calls = [
            {
                "id": f"call_{number}_{at}",
                "type": "function",
                "function": {
                    "name": "computer_use",
                    "arguments": action.model_dump_json(exclude_none=True),
                },
            }
            for at, action in enumerate(step.actions)
        ]
        narration = None if step.narrated_later else step.narration  # It may tell what came next.
        yield {"role": "assistant", "content": narration or "", "tool_calls": calls}
        for call in calls:
            result = step.error if step.error and call is calls[-1] else DONE
            yield {"role": "tool", "tool_call_id": call["id"], "content": result}
