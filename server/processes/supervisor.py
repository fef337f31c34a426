"""Keeps one worker process running, and relays requests to it. `worker` is the other end."""

import asyncio
import signal
import socket
import sys
from asyncio.subprocess import DEVNULL, Process
from collections.abc import Callable
from contextlib import suppress

from starlette import types as asgi

from ...sandbox import SandboxError
from . import messages
from .channel import Channel
from .placement import Placement

STOP_SECONDS = 20
"""The time that a worker has to suspend its episodes and close its browser, before it is killed."""
_PAUSE_SECONDS = 1
"""The pause after a replacement that failed to start, as it will while the database is down."""

_ForClient = messages.Send | messages.Receive | messages.End


class Supervisor:
    """The front's end of one worker, and then of each of its replacements."""

    def __init__(self, number: int, setup: messages.Setup, placement: Placement) -> None:
        self.up = asyncio.Event()
        self._number, self._setup, self._placement = number, setup, placement
        self._inboxes: dict[int, asyncio.Queue[_ForClient]] = {}
        self._process: Process | None = None
        self._keeping: asyncio.Task[None] | None = None
        self._ever_up = self._stopping = False
        self._channel: Channel[messages.ToWorker, messages.ToFront]

    async def start(self, draining: Callable[[], bool]) -> None:
        """Returns once the first worker takes requests. Raises if it exits before that.

        None is replaced while the front is `draining`, since a service manager signals them all.
        """
        self._keeping = asyncio.create_task(self._keep_running(draining))
        waiting = asyncio.create_task(self.up.wait())
        await asyncio.wait([self._keeping, waiting], return_when=asyncio.FIRST_COMPLETED)
        waiting.cancel()
        if self._keeping.done():
            self._keeping.result()

    async def stop(self) -> None:
        self._stopping = True
        if not self._keeping:
            return
        self._signal(signal.SIGTERM)
        try:
            await asyncio.wait([self._keeping], timeout=STOP_SECONDS)
        finally:  # A second Ctrl-C also comes here.
            self._signal(signal.SIGKILL)
            await asyncio.wait([self._keeping])

    async def relay(self, begin: messages.Begin, receive: asgi.Receive, send: asgi.Send) -> bool:
        """Has the worker, which is up, serve a request. Returns False if it was lost meanwhile."""
        request, channel = begin.request, self._channel
        inbox = self._inboxes[request] = asyncio.Queue()
        listening: asyncio.Task[None] | None = None

        async def listen() -> None:
            channel.send(messages.Received(request, await receive()))

        channel.send(begin)
        try:
            while True:
                match await inbox.get():
                    case messages.Send(_, event):
                        # The application learns that its client has left when it next receives.
                        with suppress(OSError, RuntimeError):
                            await send(event)
                        if event.get("more_body"):
                            channel.send(messages.Sent(request))
                    case messages.Receive():
                        listening = asyncio.create_task(listen())
                    case messages.End(_, lost):
                        return not lost
        except asyncio.CancelledError:
            channel.send(messages.Cancel(request))
            raise
        finally:
            del self._inboxes[request]
            if listening:
                listening.cancel()

    def _signal(self, number: int) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                self._process.send_signal(number)

    async def _keep_running(self, draining: Callable[[], bool]) -> None:
        while not self._stopping:
            try:
                fate, was_up = await self._run_one()
            except OSError as error:  # Such as a lack of memory.
                fate, was_up = str(error), False
            if self._stopping or draining():
                return
            if not self._ever_up:
                raise SandboxError(f"A worker process did not start ({fate}).")
            print(f"tellerbox: A worker process ended ({fate}). Starting another.", file=sys.stderr)
            await asyncio.sleep(0 if was_up else _PAUSE_SECONDS)

    async def _run_one(self) -> tuple[str, bool]:
        """Runs a worker until it exits. Returns how it did, and whether it ever took requests."""
        ours, theirs = socket.socketpair()
        self._channel = Channel(self._handle)
        await self._channel.connect(ours)
        try:
            # -P keeps the user's files from shadowing modules. A session of its own keeps Ctrl-C
            # for the front, which first lets the requests under way end.
            with theirs:
                self._process = process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-P", "-m", f"{__package__}.worker", str(theirs.fileno())),
                    stdin=DEVNULL,
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                )
            if self._stopping:
                process.terminate()
            self._channel.send(self._setup)
            await self._channel.closed.wait()
        finally:
            was_up = self.up.is_set()
            self.up.clear()
            self._channel.close()
            self._placement.lose(self._number)
            for request, inbox in self._inboxes.items():
                inbox.put_nowait(messages.End(request, lost=True))
        code = await process.wait()  # Only then is its lock on its episodes surely gone.
        return f"signal {-code}" if code < 0 else f"exit code {code}", was_up

    def _handle(self, message: messages.ToFront) -> None:
        match message:
            case messages.Send() | messages.End() | messages.Receive():
                if inbox := self._inboxes.get(message.request):
                    inbox.put_nowait(message)
            case messages.Reserve(request, count):
                free = self._placement.reserve(self._number, request, count)
                self._channel.send(messages.Room(free))
            case messages.Fill(reserved, ids):
                self._placement.fill(self._number, reserved, ids)
            case messages.Free(id):
                self._placement.free(self._number, id)
            case messages.Ready():
                self._ever_up = True
                self.up.set()
