"""The connection between the front and a worker: pickled messages, in order, on a socket pair."""

import asyncio
import pickle
import socket
from collections.abc import Callable
from typing import Generic, TypeVar

Out = TypeVar("Out")
In = TypeVar("In")

_LENGTH_BYTES = 8


class Channel(asyncio.Protocol, Generic[Out, In]):
    """One end, which calls `handle` with each message. Streams would add a turn of the loop."""

    def __init__(self, handle: Callable[[In], None]) -> None:
        self.closed = asyncio.Event()
        """Set once the other process has gone."""
        self._handle = handle
        self._unsent: list[Out] = []
        self._unread = bytearray()
        self._transport: asyncio.Transport

    async def connect(self, end: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        self._transport, _ = await loop.create_connection(lambda: self, sock=end)

    def send(self, message: Out) -> None:
        """Queues a message. Those of one turn of the event loop leave in one write."""
        if not self._unsent:
            asyncio.get_running_loop().call_soon(self._flush)
        self._unsent.append(message)

    def close(self) -> None:
        self._transport.abort()

    def data_received(self, data: bytes) -> None:
        unread = self._unread
        unread.extend(data)
        while len(unread) >= (end := _LENGTH_BYTES + int.from_bytes(unread[:_LENGTH_BYTES])):
            batch = pickle.loads(unread[_LENGTH_BYTES:end])
            del unread[:end]
            for message in batch:
                self._handle(message)

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()

    def _flush(self) -> None:
        batch, self._unsent = pickle.dumps(self._unsent), []
        if not self._transport.is_closing():
            self._transport.write(len(batch).to_bytes(_LENGTH_BYTES) + batch)
