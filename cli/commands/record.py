"""`tellerbox record` and `pack`."""

import asyncio
import sys
import webbrowser
from collections import Counter
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Annotated

import typer

from ...rollouts.recorded import packing
from ...rollouts.run.seeds import read_seeds
from ...sandbox.access import with_token
from ...server import serving, studio
from ...tasks.registry import drawable
from ..terminal import (
    TOKEN_HINT,
    VIEWPORT,
    AsJson,
    Globs,
    Host,
    Public,
    Seeds,
    TasksFile,
    Workers,
    counted,
    load_own,
    print_json,
    progress_bar,
    read_viewport,
)


def record(
    globs: Globs = None,
    seeds: Seeds = "1000-1099",
    operator: Annotated[str, typer.Option(help="Your name; others give their own.")] = "",
    out: Annotated[Path, typer.Option(help="Where recordings go.")] = Path("demos"),
    viewport: str = VIEWPORT,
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


def pack(
    demos: Annotated[
        list[Path] | None, typer.Argument(help="Folders of recordings; demos by default.")
    ] = None,
    out: Annotated[
        Path, typer.Option(help="A new zip file, or an earlier pack to replace.")
    ] = Path("recordings.zip"),
    operator: Annotated[str | None, typer.Option(help="Only the recordings by this name.")] = None,
    workers: Workers = 2,
    tasks_file: TasksFile = None,
    as_json: AsJson = False,
) -> None:
    load_own(tasks_file)
    with progress_bar("Recordings") as progress:
        made = asyncio.run(packing.pack(demos or [Path("demos")], out, operator, workers, progress))
    if as_json:
        print_json(made)
    else:
        _describe(made, out)
    raise typer.Exit(1 if made.refused else 0)


def _describe(made: packing.Pack, out: Path) -> None:
    example = {left.why: left.path for left in reversed(made.left_out)}
    for why, count in Counter(left.why for left in made.left_out).items():
        typer.echo(f"Left out {count:,}, such as {example[why]}: {why}")
    for refused in made.refused:
        typer.echo(f"Refused {refused.path}: {refused.why}")
    sources = counted(Counter(one.source for one in made.recordings))
    steps, size = sum(one.steps for one in made.recordings), out.stat().st_size // 1000
    held = f"{len(made.recordings):,} recording{'s' * (len(made.recordings) > 1)} ({sources})"
    typer.echo(f"{out} holds {held}, with {steps:,} steps, in {size:,} kB.")
    if names := sorted({one.operator for one in made.recordings if one.operator}):
        typer.echo(f"Whoever gets it can read the narration, and the names: {', '.join(names)}.")


def _announce(at: serving.Addresses) -> None:
    typer.echo(f"The studio is at {at.api}/studio (Ctrl-C stops it, and loses nothing)")
    if at.token:
        typer.echo(TOKEN_HINT)
    if sys.stdout.isatty():
        # A text-mode browser would hold this thread, and the server has yet to run on it.
        address = with_token(f"{at.api}/studio", at.token)
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
