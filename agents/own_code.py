"""Runs a user's agent away from the sandbox's event loop, since its code may block or hang.

A plain function gets a thread. Coroutines share one other loop, so that agents can share an async
client or lock. If one of them blocks that loop, the others move to a new one when they safely can.
"""

import asyncio
import inspect
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

from ..sandbox.episode.threads import finishes

BLOCKED_SECONDS = 2
"""How long a coroutine may keep the agents' loop before it counts as blocked."""
_POLL_SECONDS = 0.1


class ActTimeout(Exception):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"act did not return within {seconds:g} seconds (--act-timeout).")


class _DaemonThreads(ThreadPoolExecutor):
    """An executor with no limit on threads, of which a hung one cannot keep the process alive."""

    def __init__(self) -> None:
        super().__init__()
        self._idle = SimpleQueue[SimpleQueue[tuple[Future[Any], Callable[[], Any]]]]()

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        try:
            inbox = self._idle.get_nowait()
        except Empty:
            inbox = SimpleQueue[tuple[Future[Any], Callable[[], Any]]]()
            threading.Thread(target=self._work, args=[inbox], name="agent", daemon=True).start()
        inbox.put((job := Future[Any](), partial(fn, *args, **kwargs)))
        return job

    def _work(self, inbox: SimpleQueue[tuple[Future[Any], Callable[[], Any]]]) -> None:
        while True:
            job, call = inbox.get()
            if job.set_running_or_notify_cancel():
                try:
                    job.set_result(call())
                except BaseException as error:
                    job.set_exception(error)
            del job, call
            self._idle.put(inbox)


_threads = _DaemonThreads()


class _AgentLoop:
    """An event loop in a thread, which knows whose code is blocking it."""

    _current: ClassVar["_AgentLoop | None"] = None
    awaited: ClassVar[bool] = False
    """Whether any coroutine has waited on its loop. Agents may then hold things bound to it."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(_threads)
        self._loop.set_task_factory(self._new_task)
        self._jobs = WeakKeyDictionary[object, Future[Any]]()
        """The job that each task works for."""
        self._beats = 0
        self._last_seen: tuple[object, float] = None, 0.0
        self._loop.call_soon(self._beat)
        threading.Thread(target=self._loop.run_forever, name="agents", daemon=True).start()

    @classmethod
    def current(cls) -> "_AgentLoop":
        cls._current = cls._current or cls()
        return cls._current

    def leave(self) -> None:
        if _AgentLoop._current is self:
            _AgentLoop._current = None

    def start(self, work: Callable[[], Awaitable[Any]], job: Future[Any]) -> Future[None]:
        """Starts `work`, whose outcome goes to `job`. Cancelling what it returns stops the work."""

        async def run() -> None:
            if job.set_running_or_notify_cancel():
                self._jobs[asyncio.current_task()] = job
                waited = self._loop.call_soon(setattr, _AgentLoop, "awaited", True)
                try:
                    job.set_result(await work())
                except BaseException as error:  # SystemExit would stop the loop.
                    job.set_exception(error)
                waited.cancel()

        return asyncio.run_coroutine_threadsafe(run(), self._loop)

    def blocked(self, job: Future[Any]) -> float:
        """Returns for how many seconds the code of another job than this has kept the loop."""
        task, now = asyncio.current_task(self._loop), time.monotonic()
        if self._last_seen[0] != (state := (task, self._beats)):
            self._last_seen = state, now
        return now - self._last_seen[1] if task and self._jobs.get(task) is not job else 0

    def _beat(self) -> None:
        self._beats += 1
        self._loop.call_later(_POLL_SECONDS, self._beat)

    def _new_task(
        self, loop: asyncio.AbstractEventLoop, coro: Any, **options: Any
    ) -> asyncio.Task[Any]:
        task, parent = asyncio.Task[Any](coro, loop=loop, **options), asyncio.current_task(loop)
        if parent and (job := self._jobs.get(parent)):
            self._jobs[task] = job
        return task


class _Stranded(Exception):
    """The error for a call that has begun and cannot go on, since another agent blocks its loop."""


async def call(function: Callable[[], Any], limit: float) -> Any:
    """Returns what a plain or async function gives, or raises `ActTimeout` after `limit` seconds.

    The time for which another agent blocks the loop does not count. If that lasts as long as the
    limit, a call that it caught midway is made again.
    """
    while True:
        began = time.monotonic()
        if not await finishes(job := _threads.submit(function), limit):
            raise ActTimeout(limit)
        if not inspect.isawaitable(given := job.result()):
            return given
        with suppress(_Stranded):
            return await _on_loop(lambda given=given: given, limit, limit, time.monotonic() - began)


async def construct(function: Callable[[], Any], limit: float) -> Any:
    """Returns what a constructor gives, with no limit of its own. It is called within the agents'
    loop, where it can start tasks. `limit` is that of the acts which it may wait for."""

    async def work() -> Any:
        return function()

    return await _on_loop(work, float("inf"), limit, 0)


async def _on_loop(
    work: Callable[[], Awaitable[Any]], limit: float, others_limit: float, spent: float
) -> Any:
    loop, job = _AgentLoop.current(), Future[Any]()
    running, last = loop.start(work, job), time.monotonic()
    try:
        while not await finishes(job, _POLL_SECONDS):
            blocked, now = loop.blocked(job), time.monotonic()
            spent, last = spent + (0 if blocked else now - last), now
            if spent >= limit:
                raise ActTimeout(limit)
            if blocked >= BLOCKED_SECONDS and (blocked >= others_limit or not _AgentLoop.awaited):
                loop.leave()
                if not job.cancel():
                    if job.done():  # The loop came free at this very moment.
                        break
                    raise _Stranded
                loop, job = _AgentLoop.current(), Future[Any]()
                running = loop.start(work, job)
        return job.result()
    finally:
        job.cancel()
        running.cancel()
