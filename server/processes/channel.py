"""The connection between the front and a worker: pickled messages, in order, on a socket pair."""

import asyncio
import pickle
import socket
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Generic, Self, TypeVar

Out = TypeVar("Out")
In = TypeVar("In")

_LENGTH_BYTES = 8
_BUFFER_BYTES = 2**22


class Channel(Generic[Out, In]):
    """One end. What is sent in one turn of the event loop leaves in one write."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._unsent: list[Out] = []

    @classmethod
    async def on(cls, end: socket.socket) -> Self:
        return cls(*await asyncio.open_connection(sock=end, limit=_BUFFER_BYTES))

    def send(self, message: Out) -> None:
        """Queues a message. It is dropped if the other process has gone."""
        if not self._unsent:
            asyncio.get_running_loop().call_soon(self._flush)
        self._unsent.append(message)

    async def __aiter__(self) -> AsyncIterator[In]:
        """Yields messages until the other process has gone."""
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                length = int.from_bytes(await self._reader.readexactly(_LENGTH_BYTES))
                for message in pickle.loads(await self._reader.readexactly(length)):
                    yield message

    def close(self) -> None:
        self._writer.transport.abort()

    def _flush(self) -> None:
        batch, self._unsent = pickle.dumps(self._unsent), []
        if not self._writer.is_closing():
            self._writer.write(len(batch).to_bytes(_LENGTH_BYTES) + batch)
