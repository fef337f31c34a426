"""A worker in a process of its own on this machine. `child` is the other end."""

import asyncio
import itertools
import pickle
import sys
import tempfile
from asyncio.subprocess import PIPE
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic

from .dispatch import J, R, Worker, WorkerLost
from .host import CLOSING_SECONDS, CallResult, Method

LENGTH_BYTES = 8
_EXIT_SECONDS = 3
"""The time for an agent's exit handlers. A thread still in `act` would take longer."""
_PROGRAM = f"""
from {__package__}.startup import import_quickly
import_quickly("{__package__}.child").main()
"""


class WorkerProcess(Generic[J, R]):
    """A worker in a child process. `make`, the jobs and their outcomes must pickle."""

    def __init__(self, make: Callable[[Path], Worker[J, R]]) -> None:
        self._make = make
        self._scratch = tempfile.TemporaryDirectory(prefix="tellerbox-", ignore_cleanup_errors=True)
        self._process: asyncio.subprocess.Process | None = None
        self._numbers = itertools.count()
        self._calls: dict[int, asyncio.Future[CallResult]] = {}

    async def start(self) -> Any:
        # -P keeps the user's files from shadowing modules. A session of its own keeps Ctrl-C for
        # the run, which then closes its workers in order.
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-c", _PROGRAM, self._scratch.name),
            stdin=PIPE,
            stdout=PIPE,
            start_new_session=True,
        )
        self._listening = asyncio.create_task(self._listen(self._process))
        self._send(self._make)
        return await self._call("start")

    async def do(self, job: J) -> R:
        return await self._call("do", job)

    async def close(self) -> None:
        try:
            if self._process and not self._listening.done():
                with suppress(Exception):  # It is killed instead.
                    await asyncio.wait_for(self._call("close"), CLOSING_SECONDS)
                    await asyncio.wait([self._listening], timeout=_EXIT_SECONDS)
        finally:
            if self._process and not self._listening.done():
                with suppress(ProcessLookupError):
                    self._process.kill()
                await self._listening
            self._scratch.cleanup()

    async def _call(self, method: Method, *arguments: object) -> Any:
        if self._listening.done():
            raise self._listening.result()
        number = next(self._numbers)
        self._calls[number] = answer = asyncio.get_running_loop().create_future()
        self._send((number, method, arguments))
        return (await answer).unwrap()

    def _send(self, message: object) -> None:
        if self._process and (pipe := self._process.stdin) and not pipe.is_closing():
            pipe.write(pickle.dumps(message))

    async def _listen(self, process: asyncio.subprocess.Process) -> WorkerLost:
        """Reads answers until the process has gone."""
        with suppress(asyncio.IncompleteReadError):
            while process.stdout:
                length = int.from_bytes(await process.stdout.readexactly(LENGTH_BYTES))
                self._answer(*pickle.loads(await process.stdout.readexactly(length)))
        code = await process.wait()
        loss = WorkerLost(f"signal {-code}" if code < 0 else f"exit code {code}")
        for number in list(self._calls):
            self._answer(number, CallResult(error=loss))
        return loss

    def _answer(self, number: int, answer: CallResult) -> None:
        if (call := self._calls.pop(number, None)) and not call.cancelled():
            call.set_result(answer)
