"""Workers as actors on a Ray cluster, which need share no disk with the run."""

import asyncio
import importlib
import logging
import os
import signal
import socket
from collections.abc import Callable, Generator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Generic
from urllib.parse import urlsplit

from ...sandbox.extras import needs_extra
from .dispatch import J, R, Worker, WorkerLost
from .host import CLOSING_SECONDS, Host, Method

# Under `uv run`, Ray would upload the current folder, with its runs and its `.env`, to every node.
# It reads this as it is imported, which a tasks file may do before we do.
os.environ.setdefault("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0")


@contextmanager
def connected(address: str) -> Generator[int]:
    """Joins a cluster, and gives the number of its CPUs."""
    ray = _ray()
    if address != "auto":
        _check_address(address)
    on_sigterm = signal.getsignal(signal.SIGTERM)
    try:
        ray.init(address, logging_level=logging.ERROR)
    except (RuntimeError, ImportError, ray.exceptions.RayError) as error:
        raise ValueError(f"Cannot join the Ray cluster at {address}: {error}") from None
    try:
        if signal.getsignal(signal.SIGTERM) != on_sigterm:  # Ray's would exit with workers open.
            signal.signal(signal.SIGTERM, on_sigterm)
        yield int(ray.cluster_resources().get("CPU", 0))
    finally:
        ray.shutdown()


class RayWorker(Generic[J, R]):
    """A worker on one of the cluster's CPUs. `start` waits until one is free."""

    def __init__(self, make: Callable[[Path], Worker[J, R]]) -> None:
        self._ray = _ray()
        self._actor = self._ray.remote(num_cpus=1)(Host).remote(make, None)
        self._answering = False

    async def start(self) -> Any:
        return await self._call("start")

    async def do(self, job: J) -> R:
        return await self._call("do", job)

    async def close(self) -> None:
        try:
            if self._answering:
                with suppress(Exception):  # It is killed instead.
                    await asyncio.wait_for(self._call("close"), CLOSING_SECONDS)
        finally:
            self._answering = False
            self._ray.kill(self._actor)

    async def _call(self, method: Method, *arguments: object) -> Any:
        try:
            answer = await self._actor.call.remote(method, *arguments)
        except self._ray.exceptions.RayError as error:
            self._answering = False
            cause = str(error).strip().rpartition("\n")[2]  # Ray prints its guesses itself.
            raise WorkerLost(cause.partition(". ")[0][:300]) from None
        self._answering = True
        return answer.unwrap()


def _ray() -> Any:
    with needs_extra("--ray", "ray", "ray"):
        return importlib.import_module("ray")


def _check_address(address: str) -> None:
    """Checks that an address answers. Ray itself would try a wrong one for minutes."""
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not (host and port):
        raise ValueError(f"--ray is auto, or the head node's HOST:PORT; not {address!r}.")
    try:
        socket.create_connection((host, port), timeout=10).close()
    except OSError as error:
        raise ValueError(f"No Ray cluster answers at {address}: {error}.") from None
