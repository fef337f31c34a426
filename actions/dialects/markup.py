"""The tags in open models' text: their thinking, and calls written as XML."""

import re

from ..vocabulary import ActionError
from .fields import Fields, envelope

FUNCTION = "<function="
_AS_JSON = re.compile(r'\s*\{\s*"(id|object|choices|role|content|tool_calls)"')


def message_of(output: object) -> Fields:
    """The assistant's message, from its text, from itself or from a whole chat completion."""
    if isinstance(output, str) and not _AS_JSON.match(output):
        return Fields({"content": output})
    reply = envelope(output, "content")
    choice = next(iter(reply.children("choices")), reply)
    return Fields(choice.values | choice.child("message").values)


def text_of(message: Fields) -> str:
    """What the model wrote after its thinking, in which it may quote calls that it did not make."""
    if isinstance(message.get("content"), list):
        text = "".join(part.text("text", "") for part in message.children("content"))
    else:
        text = message.text("content", "")
    if text.lstrip().startswith("<think>"):
        _, closed, text = text.partition("</think>")
        if not closed:
            raise ActionError("The reply ended while the model was still thinking.")
        return text
    # Some chat templates write the opening tag themselves.
    return re.split(
        r"^</think>|</think>(?=\s*\n|<tool_call>|Action:)", text, maxsplit=1, flags=re.M
    )[-1]


def xml_call(text: str, start: int) -> tuple[str, dict[str, str], int]:
    """The name, the parameters and the end of the `<function=NAME>` at `start`."""
    end = text.find("</function>", start)
    if end < 0:
        raise ActionError("The call was cut off before </function>.")
    name, _, body = text[start + len(FUNCTION) : end].partition(">")
    parameters: dict[str, str] = {}
    for part in body.split("<parameter=")[1:]:
        key, _, rest = part.partition(">")
        value, closed, _ = rest.partition("</parameter>")
        if not closed:
            raise ActionError(f"The parameter {key!r:.40} has no </parameter>.")
        parameters[key.strip()] = value.removeprefix("\n").removesuffix("\n")
    return name.strip(), parameters, end
