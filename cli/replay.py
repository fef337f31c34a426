"""`tellerbox replay`."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from ..rollouts.replays import replay_all
from .terminal import AsJson, Workers, print_json, progress_bar


def replay(
    paths: Annotated[list[Path], typer.Argument(help="Trajectories, or runs that hold them.")],
    workers: Workers = 2,
    as_json: AsJson = False,
) -> None:
    """Run trajectories again, and compare every world digest and every frame."""
    with progress_bar("Replays") as progress:
        replays = asyncio.run(replay_all(paths, workers, progress))
    if as_json:
        print_json(replays)
    else:
        for diverged in replays.diverged:
            typer.echo(f"{diverged.path}, step {diverged.step}: {diverged.why}")
        typer.echo(f"{replays.matched} of {replays.trajectories} trajectories matched.")
    raise typer.Exit(1 if replays.diverged else 0)
