"""The base client for the vendors' APIs: it times a request, and classifies its failure."""

import base64
import hashlib
import json
import os
import time
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, cast
from urllib.parse import urlsplit

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from ...actions.grid import Viewport
from ...actions.prompt import speech_tools
from ...engines.tools import Tool
from ...sandbox.base import Closable
from ...trajectories.trajectory import Usage
from ..agent import Reply
from .failures import ContextOverflow, Refused, failure
from .feedback import Part, size_of
from .history import Completion, Json, MessageFormat
from .prompts import functions_for, prompt_for


@dataclass(frozen=True)
class Request:
    system: str | None
    messages: list[Json]
    """The conversation, in the API's own shape."""
    functions: list[Json]
    """The functions on offer, each with a name, a description and parameters."""
    screen: tuple[int, int] | None
    """The screen's size in pixels; None in `tools` mode."""
    task: str = ""
    """The task, for a server that may drop the conversation's first message."""
    screenshots: int = 1
    """How many of the latest screenshots to keep, for a server that clears the others."""
    tools: Sequence[Json] = ()
    """A data set's own tools, which a chat server is sent as they are."""


class Model(Closable, MessageFormat):
    """A client for one model. It keeps no conversation, so all of a run's episodes share it."""

    KEYS: ClassVar[tuple[str, ...]]
    """The environment variables that may hold its key."""
    TAKES_CONVERSATIONS: ClassVar[bool] = False
    """Whether its API takes the messages of a `Conversation` as they are."""

    def __init__(
        self, name: str, dialect: str, base_url: str | None, extra_body: Json | None
    ) -> None:
        self.name, self.dialect, self._extra_body = name, dialect, extra_body
        address = urlsplit(base_url or "")
        if base_url and not (address.scheme in ("http", "https") and address.hostname):
            raise ValueError(
                "--base-url is an http or https address, as in http://localhost:8001/v1."
            )
        self.address = base_url and (
            f"{address.scheme}://{address.netloc.rpartition('@')[2]}{address.path}".rstrip("/")
        )
        """The base URL, without a password or a query."""
        key = next(filter(None, map(os.environ.get, self.KEYS)), None)
        if not (key or base_url):
            raise ValueError(f"Set {self.KEYS[0]} to use {name}, or give --base-url.")
        # Shorter ones are placeholders, such as "x", which would be found in every word.
        self._secrets = [s for s in (key, address.password, address.query) if s and len(s) >= 8]
        self._connect(key or "none", base_url)

    @abstractmethod
    def _connect(self, key: str, base_url: str | None) -> None: ...

    @abstractmethod
    async def _send(self, request: Request) -> Completion: ...

    def request(
        self, messages: list[Json], screen: tuple[int, int] | None, tools: Sequence[Tool] = ()
    ) -> Request:
        system = prompt_for(self.dialect, screen or Viewport())
        return Request(system, messages, speech_tools() if screen else functions_for(tools), screen)

    def prompt_hash(self, screen: tuple[int, int]) -> str:
        """Returns a hash of the system prompt, and of the tools that every task has."""
        prompt = json.dumps([prompt_for(self.dialect, screen), speech_tools()])
        return hashlib.sha256(prompt.encode()).hexdigest()[:16]

    async def complete(self, request: Request) -> tuple[Reply, Completion]:
        """Sends a request. Raises `ProviderError`, or a model's `Refused` or `ContextOverflow`."""
        start = time.perf_counter()
        try:
            done = await self._send(request)
            usage = Usage(
                input_tokens=done.input_tokens,
                output_tokens=done.output_tokens,
                seconds=round(time.perf_counter() - start, 3),
            )
            narration = done.words
        except (Refused, ContextOverflow):
            raise
        except Exception as error:  # Also a reply in no known shape, such as a proxy's error page.
            message = f"{type(error).__name__}: {error}"
            for secret in self._secrets:
                message = message.replace(secret, "***")
            status = getattr(error, "status_code", None) or getattr(error, "code", None)
            raise failure(status, " ".join(message.split())[:600]) from error
        output = to_jsonable_python(done.output, bytes_mode="base64")
        return Reply(output, self.dialect, narration, usage=usage), done

    async def predict(
        self, messages: Sequence[Mapping[str, Any]], tools: Sequence[Json] | None = None
    ) -> Reply:
        """The next step after the `messages` of a `Conversation`.

        A vendor's API gets its own prompt, and those of the `qwen` dialect as one message. With
        `tools`, they are a data set's own, in that dialect, which any other model gets likewise.
        """
        parts = [part for message in messages for part in _parts(message)]
        images = [part for part in parts if isinstance(part, bytes)]
        screen = size_of(images[-1]) if images else Viewport()
        if self.TAKES_CONVERSATIONS and (tools is None or self.dialect in ("qwen", "qwen:grid")):
            request = Request(None, [dict(m) for m in messages], [], screen, tools=tools or ())
        else:
            request = self.request([self.user(parts)], screen)
        return (await self.complete(request))[0]


def dumped(response: BaseModel, *, by_alias: bool = True) -> Json:
    """Dumps an SDK's response, which the SDK may have built from anything the server sent."""
    return _encodable(response.model_dump(by_alias=by_alias, exclude_none=True, warnings=False))


def _encodable(value: Any) -> Any:
    """Replaces lone surrogates in a reply, which would make every later request fail."""
    if isinstance(value, dict):
        return {_encodable(key): _encodable(item) for key, item in cast(Json, value).items()}
    if isinstance(value, list):
        return [_encodable(item) for item in cast(list[Any], value)]
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _parts(message: Mapping[str, Any]) -> Iterator[Part]:
    if message["role"] == "system":
        return
    if message["role"] == "assistant":
        yield "An earlier step, with its points on a 0-1000 grid over the screen:"
    content: Any = message["content"]
    parts: list[Json] = [{"text": content}] if isinstance(content, str) else content
    for part in parts:
        if "image_url" in part:
            yield base64.b64decode(part["image_url"]["url"].partition(",")[2])
        elif part["text"].strip():
            yield part["text"]
    yield from (call["function"]["arguments"] for call in message.get("tool_calls") or ())
