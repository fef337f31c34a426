"""The studio, where people record demonstrations and step through trajectories.
`mount` adds it to a FastAPI application, at `/studio`."""

from collections.abc import Sequence
from pathlib import Path

from fastapi import APIRouter, FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from ...actions.grid import Viewport, checked_viewport
from ...apps.skins import font_file
from ...engines.rng import TRAINING_SEEDS
from ...reports import viewer
from ...sandbox import AsyncSandbox
from ...tasks.registry import drawable
from . import pages
from .browsing import Browsing
from .recorder import Recorder
from .task_queue import TaskQueue

__all__ = ["mount"]


def mount(
    app: FastAPI,
    sandbox: AsyncSandbox,
    *,
    out: Path = Path("demos"),
    globs: Sequence[str] = (),
    seeds: Sequence[int] = TRAINING_SEEDS[:100],
    operator: str = "",
    viewport: tuple[int, int] = Viewport(),
    runs: Path = Path("runs"),
) -> None:
    """Mounts the studio. Its queue is `globs` on `seeds`, less what `out` already holds.

    `operator` is the name that the front page suggests on this machine. Nothing is written until
    someone records, or is shown a grade.
    """
    templates = drawable(globs, max(seeds, default=0))
    queue = TaskQueue(out.absolute(), templates, seeds, checked_viewport(viewport))
    router = APIRouter(prefix="/studio", include_in_schema=False)
    Browsing(queue, runs.absolute(), operator).add_to(router)
    Recorder(sandbox.services, queue, operator).add_to(router)
    router.get("/inter.ttf")(_font)
    app.include_router(router)
    app.mount("/studio/static", StaticFiles(directory=pages.STATIC))
    app.mount("/studio/viewer", StaticFiles(directory=viewer.STATIC))


def _font() -> FileResponse:
    return FileResponse(font_file("inter"))
