"""A worker's end of the channel: the requests that the front relays, and the places it grants."""

import asyncio
import traceback
from collections import deque
from collections.abc import Sequence
from contextvars import ContextVar

from starlette.types import ASGIApp, Message

from ..hosting import GRACE_SECONDS
from ..places import Places
from . import messages
from .channel import Channel

ToFront = Channel[messages.ToFront, messages.ToWorker]

_request = ContextVar[int]("request")


class SharedPlaces(Places):
    """A worker's places, which the front grants out of the whole server's."""

    def __init__(self, capacity: int, channel: ToFront) -> None:
        super().__init__(capacity)
        self._channel = channel
        self._asked = deque[asyncio.Future[int]]()

    def answer(self, free: int) -> None:
        """Takes the front's answer to the oldest reservation."""
        if not (asked := self._asked.popleft()).cancelled():
            asked.set_result(free)

    def fill(self, reserved: int, ids: Sequence[str]) -> None:
        super().fill(reserved, ids)
        self._channel.send(messages.Fill(reserved, ids))

    def free(self, id: str) -> None:
        if id in self.running:
            super().free(id)
            self._channel.send(messages.Free(id))

    async def _room_for(self, count: int) -> int:
        self._asked.append(asked := asyncio.get_running_loop().create_future())
        self._channel.send(messages.Reserve(_request.get(), count))
        return await asked


class RelayedRequest:
    """One request, which the application serves as if its client were connected to this process."""

    def __init__(self, app: ASGIApp, begin: messages.Begin, channel: ToFront) -> None:
        self._number, self._channel = begin.request, channel
        self._events, self._sent = asyncio.Queue[Message](), asyncio.Event()
        self.received(begin.event)
        self.task = asyncio.create_task(self._serve(app, begin))

    def received(self, event: Message) -> None:
        self._asking = False
        self._events.put_nowait(event)

    def sent(self) -> None:
        self._sent.set()

    async def _serve(self, app: ASGIApp, begin: messages.Begin) -> None:
        _request.set(self._number)
        try:
            await app(begin.scope, self._receive, self._send)
        except Exception:  # The application has answered 500, and leaves the log to its server.
            traceback.print_exc()
        self._channel.send(messages.End(self._number, lost=False))

    async def _receive(self) -> Message:
        if self._events.empty() and not self._asking:
            self._asking = True
            self._channel.send(messages.Receive(self._number))
        return await self._events.get()

    async def _send(self, event: Message) -> None:
        self._channel.send(messages.Send(self._number, event))
        if event.get("more_body"):
            await self._sent.wait()
            self._sent.clear()


class FrontLink:
    """A worker's link to the front, from which it takes its setup and then its requests."""

    def __init__(self, capacity: int) -> None:
        self.channel = ToFront(self._handle)
        self.places = SharedPlaces(capacity, self.channel)
        self.setup = asyncio.Future[messages.Setup]()
        self._app: ASGIApp | None = None
        self._requests: dict[int, RelayedRequest] = {}

    async def serve(self, app: ASGIApp, *, until: asyncio.Event) -> None:
        """Takes requests until the event is set, and then gives those under way time to end."""
        self._app = app
        self.channel.send(messages.Ready())
        await until.wait()
        self._app = None  # A later request is reported lost when this process has exited.
        if under_way := [request.task for request in self._requests.values()]:
            await asyncio.wait(under_way, timeout=GRACE_SECONDS)
        for task in under_way:
            task.cancel()

    def _handle(self, message: messages.ToWorker) -> None:
        requests = self._requests
        match message:
            case messages.Begin(number) if self._app:
                requests[number] = request = RelayedRequest(self._app, message, self.channel)
                request.task.add_done_callback(lambda _: requests.pop(number))
            case messages.Received(number, event) if number in requests:
                requests[number].received(event)
            case messages.Sent(number) if number in requests:
                requests[number].sent()
            case messages.Cancel(number) if number in requests:
                requests[number].task.cancel()
            case messages.Room(free):
                self.places.answer(free)
            case messages.Setup():
                self.setup.set_result(message)
            case _:  # Its request has ended.
                pass
