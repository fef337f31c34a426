"""The threads that do the engines' work, so that the event loop stays free for other episodes."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_QUICK_SECONDS = 0.002
"""How long the loop waits in place for a result. Waking it would cost more than most queries."""


class Threads:
    """A thread pool for coroutines. Work beyond `count` at once waits its turn."""

    def __init__(self, count: int, name: str) -> None:
        self._pool = ThreadPoolExecutor(count, name)

    async def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Returns what `work` does. If cancelled, it first lets work that has begun end, so that
        the caller's clean-up never runs beside it."""
        await asyncio.sleep(0)  # Else an episode of quick steps would never let another run.
        job = self._pool.submit(work, *args, **kwargs)
        with suppress(TimeoutError):
            job.exception(_QUICK_SECONDS)
        try:
            await finishes(job)
        except asyncio.CancelledError:
            job.cancel()
            await finishes(job)
            raise
        return job.result()

    def close(self) -> None:
        self._pool.shutdown(wait=False)


async def finishes(job: Future[Any], seconds: float | None = None) -> bool:
    """Waits for a thread's job, for at most `seconds`, and returns whether it is done."""
    # `asyncio.wrap_future` would never resolve for work that raises StopIteration.
    if not job.done():
        loop, done = asyncio.get_running_loop(), asyncio.Event()

        def wake(_: object) -> None:
            with suppress(RuntimeError):  # A hung call may end after the run has.
                loop.call_soon_threadsafe(done.set)

        job.add_done_callback(wake)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await done.wait()
    return job.done()
