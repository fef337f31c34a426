"""Requests to a `tellerbox serve`, with its refusals as the exceptions that a local sandbox has."""

import secrets
from contextlib import suppress
from urllib.parse import urlsplit

import httpx2
from pydantic import ValidationError
from tenacity import (
    AsyncRetrying,
    RetryError,
    retry_if_exception_type,
    retry_if_result,
    stop_after_delay,
    wait_exponential,
)

from ...tasks.redraw import Unfit
from ...tasks.registry import UnknownTask
from ..access import is_loopback
from ..errors import EpisodeEnded, SandboxError, ServerFull
from ..settings import Settings
from .wire import Code, Problem

TIMEOUT_SECONDS = 600
"""Seconds to wait for a reply. Many forks of a long episode on a busy server can take minutes."""
RESTART_SECONDS = 60
"""The time allowed for a server that was answering to come back."""
_LOST = httpx2.NetworkError, httpx2.RemoteProtocolError


class Gone(SandboxError):
    """The error for an episode that the server no longer has."""


_ERRORS: dict[Code, type[Exception]] = {
    "malformed": ValueError,
    "unknown_task": UnknownTask,
    "unknown_world": ValueError,
    "unknown_episode": Gone,
    "expired": Gone,
    "ended": EpisodeEnded,
    "full": ServerFull,
}


class Connection:
    def __init__(self, url: str, token: str | None) -> None:
        address = urlsplit(url)
        if address.scheme not in ("http", "https") or not address.hostname:
            raise ValueError(f"A server's url is like http://127.0.0.1:7860, not {url!r}.")
        self.url, self.token = url, token or Settings.read().token
        self._was_up = False
        self._client = httpx2.AsyncClient(
            base_url=url,
            headers={"Authorization": f"Bearer {self.token}"} if self.token else None,
            timeout=httpx2.Timeout(TIMEOUT_SECONDS, connect=10),
            limits=httpx2.Limits(max_connections=None),
            trust_env=not is_loopback(address.hostname),  # A proxy's loopback is not ours.
        )

    async def ask(self, method: str, path: str, body: bytes | None = None) -> bytes:
        if self._client.is_closed:
            raise RuntimeError("The sandbox is closed.")
        headers = {"Content-Type": "application/json", "Idempotency-Key": secrets.token_hex(16)}
        try:
            response = await self._send(
                self._client.build_request(method, path, content=body, headers=headers)
            )
        except httpx2.HTTPError as error:
            self._was_up = False
            raise SandboxError(f"{self.url} did not answer: {error!r}") from error
        self._was_up = True
        if response.is_success:
            return response.content
        status = f"{self.url} answered with status {response.status_code}."
        problem = _problem_in(response) or Problem(detail=status)
        if kind := Unfit if problem.unfit else _ERRORS.get(problem.code):
            raise kind(problem.detail)
        raise SandboxError(problem.detail, problem.error_kind or "sandbox")

    async def close(self) -> None:
        await self._client.aclose()

    # A step's index and the Idempotency-Key make every request safe to send again.
    async def _send(self, request: httpx2.Request) -> httpx2.Response:
        with suppress(*_LOST):
            if not _is_away(response := await self._client.send(request)):
                return response
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(_LOST) | retry_if_result(_is_away),
            wait=wait_exponential(0.2, max=2),
            stop=stop_after_delay(RESTART_SECONDS if self._was_up else 1),
        )
        try:
            return await retrying(self._client.send, request)
        except RetryError as error:
            return error.last_attempt.result()


def _is_away(response: httpx2.Response) -> bool:
    """Whether the server is down behind a proxy, is stopping, or is replacing a worker."""
    if response.status_code not in (500, 502, 503, 504):
        return False
    return "retry-after" in response.headers or not _problem_in(response)


def _problem_in(response: httpx2.Response) -> Problem | None:
    try:
        return Problem.model_validate_json(response.content)
    except ValidationError:
        return None
