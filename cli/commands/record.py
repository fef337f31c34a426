"""`tellerbox record`."""

import sys
import webbrowser
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Annotated

import typer

from ...sandbox.access import with_token
from ...server import serving, studio
from ...tasks.registry import drawable
from ..terminal import (
    TOKEN_HINT,
    Globs,
    Host,
    Public,
    Seeds,
    TasksFile,
    load_own,
    read_seeds,
    read_viewport,
)


def record(
    globs: Globs = None,
    seeds: Seeds = "1000-1099",
    operator: Annotated[str, typer.Option(help="Your name; others give their own.")] = "",
    out: Annotated[Path, typer.Option(help="Where recordings go.")] = Path("demos"),
    viewport: str = "1280x800",
    runs: Annotated[Path, typer.Option(help="Runs to view beside recordings.")] = Path("runs"),
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 7860,
    host: Host = "127.0.0.1",
    public: Public = False,
    tasks_file: TasksFile = None,
) -> None:
    own, numbers = load_own(tasks_file), read_seeds(seeds)
    mount = partial(
        studio.mount,
        out=out,
        globs=[template.id for template in drawable(globs or own, max(numbers))],
        seeds=numbers,
        operator=operator,
        viewport=read_viewport(viewport),
        runs=runs,
    )
    out.mkdir(parents=True, exist_ok=True)
    serving.serve(_announce, host=host, port=port, only="api", public=public, studio=mount)


def _announce(at: serving.Addresses) -> None:
    typer.echo(f"The studio is at {at.api}/studio (Ctrl-C stops it, and loses nothing)")
    if at.token:
        typer.echo(TOKEN_HINT)
    if sys.stdout.isatty():
        # A text-mode browser would hold this thread, and the server has yet to run on it.
        address = with_token(f"{at.api}/studio", at.token)
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
