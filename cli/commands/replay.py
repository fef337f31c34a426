"""`tellerbox replay`."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from ...rollouts.recorded.replays import replay_all, retarget_all
from ...trajectories.files import writing_to
from ..terminal import (
    AsJson,
    TasksFile,
    Trajectories,
    Workers,
    load_own,
    print_json,
    progress_bar,
    read_viewport,
)

DIFFERENCES = Path("runs", "differences")


def replay(
    paths: Trajectories,
    retarget: Annotated[
        bool, typer.Option("--retarget", help="Follow the recorded elements, and write copies.")
    ] = False,
    skin: Annotated[str | None, typer.Option(help="To retarget to.")] = None,
    viewport: Annotated[str | None, typer.Option(help="To retarget to, as in 1920x1080.")] = None,
    out: Annotated[
        Path | None, typer.Option(help=f"For the copies, or for difference images ({DIFFERENCES}).")
    ] = None,
    workers: Workers = 2,
    tasks_file: TasksFile = None,
    as_json: AsJson = False,
) -> None:
    if not retarget and (skin or viewport):
        raise ValueError("--skin and --viewport need --retarget.")
    load_own(tasks_file)
    with writing_to(out or DIFFERENCES), progress_bar("Replays") as progress:
        if not retarget:
            replays = asyncio.run(replay_all(paths, out or DIFFERENCES, workers, progress))
        elif out:
            size = read_viewport(viewport) if viewport else None
            replays = asyncio.run(retarget_all(paths, skin, size, out, workers, progress))
        else:
            raise ValueError("--retarget needs --out, a folder for the copies.")
    if as_json:
        print_json(replays)
    else:
        for found in (*replays.drifted, *replays.diverged):
            image = f" See {found.image}." if found.image else ""
            typer.echo(f"{found.path}, step {found.step}: {found.why}{image}")
        verb = f"were retargeted into {out}" if retarget else "matched"
        what = "a reworded instruction" if retarget else "pixel drift"
        drift = f", {len(replays.drifted)} of them with {what}" if replays.drifted else ""
        typer.echo(f"{replays.matched} of {replays.trajectories} trajectories {verb}{drift}.")
    raise typer.Exit(1 if replays.diverged else 0)
