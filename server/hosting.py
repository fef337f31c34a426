"""How a process hosts the API: its HTTP server, and the place of its temporary files."""

import os
import tempfile
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from ..sandbox.remote.wire import LARGEST_REQUEST

GRACE_SECONDS = 5
"""The time that a request under way has to end when the server stops."""


def api_server(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="warning",
        proxy_headers=False,
        timeout_keep_alive=120,  # A model may think for long between two steps.
        timeout_graceful_shutdown=GRACE_SECONDS,
        ws_max_size=LARGEST_REQUEST,
        ws_ping_timeout=None,  # A client that generates on its event loop answers no ping.
        ws_per_message_deflate=False,  # Frames are compressed already.
    )
    return uvicorn.Server(config)


@contextmanager
def temporary_files_in(folder: Path) -> Generator[None]:
    """Sends this process's temporary files to `folder`, and Playwright's and Chromium's too."""
    before = tempfile.gettempdir()
    tempfile.tempdir = os.environ["TMPDIR"] = str(folder)
    try:
        yield
    finally:
        tempfile.tempdir = os.environ["TMPDIR"] = before
