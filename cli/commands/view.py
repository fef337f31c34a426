"""`tellerbox view`."""

import tempfile
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from ...reports.viewer import write_pages
from ...trajectories.collection import trajectory_folders
from ...trajectories.trajectory import INDEX


def view(
    path: Annotated[Path, typer.Argument(help="A trajectory, or a folder that holds some.")],
    against: Annotated[
        Path | None, typer.Option(help="A demonstration, or a folder of them, to set beside it.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write the pages here, and open no browser.")
    ] = None,
) -> None:
    folders = trajectory_folders([path])
    demonstrations = trajectory_folders([against]) if against else []
    pages = out or Path(tempfile.mkdtemp(prefix="tellerbox-view-"))
    searched = not (against and (against.is_file() or (against / INDEX).is_file()))
    first = write_pages(path, folders, demonstrations, pages, searched=searched)
    address = first.resolve().as_uri()
    typer.echo(address)
    if not out:
        webbrowser.open(address)
