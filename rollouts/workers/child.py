"""The program of a worker process: calls come on stdin, and answers leave on stdout."""

import asyncio
import os
import pickle
import shutil
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from .host import Host, Method
from .process import LENGTH_BYTES


def main() -> None:
    # An agent's prints go to stderr, and nothing that it reads or starts touches the two pipes.
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    if sys.platform != "win32":  # A fork that kept the pipe open would hide this process's death.
        os.register_at_fork(after_in_child=lambda: os.dup2(nothing, answers.fileno()))
    asyncio.run(_serve(calls, answers, Path(sys.argv[1])))


async def _serve(calls: BinaryIO, answers: BinaryIO, scratch: Path) -> None:
    loop, inbox = asyncio.get_running_loop(), asyncio.Queue[Any]()

    def read() -> None:
        """Reads calls, in a thread, so that a stuck agent cannot keep the process past its run."""
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                loop.call_soon_threadsafe(inbox.put_nowait, pickle.load(calls))
        # The run was killed, and another may have its folder by now: write no more to it.
        # Chromium goes when its pipe closes.
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)

    async def answer(number: int, method: Method, arguments: tuple[object, ...]) -> None:
        message = pickle.dumps((number, await host.call(method, *arguments)))
        with suppress(BrokenPipeError):
            answers.write(len(message).to_bytes(LENGTH_BYTES) + message)
            answers.flush()

    threading.Thread(target=read, daemon=True).start()
    host = Host(await inbox.get(), scratch)
    async with asyncio.TaskGroup() as group:
        while True:
            number, method, arguments = await inbox.get()
            group.create_task(answer(number, method, arguments))
            if method == "close":
                return
