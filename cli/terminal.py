"""What the commands share: common options, tables, and a progress bar on stderr."""

import json
import re
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, cast

import typer
from pydantic_core import to_json
from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Column, Table

from ..actions.grid import Viewport, checked_viewport
from ..tasks.registry import load_templates

VIEWPORT = "{}x{}".format(*Viewport())
TOKEN_HINT = "In a browser, add ?token= and TELLERBOX_TOKEN to the first address you open."

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
Globs = Annotated[list[str] | None, typer.Argument(help="Task ids, such as 'budget/*'.")]
Seeds = Annotated[str, typer.Option(help="Such as 7, 0-9 or 0-4,10.")]
Host = Annotated[str, typer.Option(help="Any but loopback needs TELLERBOX_TOKEN or --public.")]
Public = Annotated[bool, typer.Option("--public", help="Serve other machines without a token.")]
Ray = Annotated[str | None, typer.Option(help="Run on the Ray cluster at this HOST:PORT, or auto.")]
TasksFile = Annotated[Path | None, typer.Option(help="A Python file of your own templates.")]
Trajectories = Annotated[list[Path], typer.Argument(help="Trajectories, or runs that hold them.")]
Workers = Annotated[int, typer.Option(min=1, max=256, help="Episodes open at once.")]


def note(line: str) -> None:
    typer.echo(line, err=True)


def print_json(value: object) -> None:
    typer.echo(to_json(value))


def print_table(headings: Sequence[str], *sections: Sequence[Sequence[object]]) -> None:
    """Prints a table whose first column holds names, and the rest figures."""

    def text(cell: object) -> str:
        return f"{cell:.3f}" if isinstance(cell, float) else "-" if cell is None else str(cell)

    figures = (Column(heading, justify="right") for heading in headings[1:])
    table = Table(headings[0], *figures, box=box.SIMPLE, pad_edge=False)
    for rows in sections:
        for row in rows:
            table.add_row(*map(text, row))
        table.add_section()
    # Wide, so that no name is folded to fit a guess at a pipe's width.
    Console(width=1000, markup=False, highlight=False, emoji=False).print(table)


def counted(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def load_own(tasks_file: Path | None) -> list[str]:
    """Loads the templates of any `--tasks-file`, and returns their ids."""
    return load_templates(tasks_file) if tasks_file else []


def read_viewport(text: str) -> Viewport:
    if found := re.fullmatch(r"(\d+)[xX\N{MULTIPLICATION SIGN}](\d+)", text.strip()):
        return checked_viewport((int(found[1]), int(found[2])))
    raise ValueError(f"--viewport is a width and a height, as in 1280x800; not {text!r}.")


def read_extra_body(text: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(fields := json.loads(text), dict):
            return cast(dict[str, Any], fields)
    raise ValueError(f'--extra-body is a JSON object, as in {{"temperature": 0}}; not {text!r}.')


@contextmanager
def progress_bar(label: str) -> Generator[Callable[[int, int], None]]:
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    bar = Progress(*columns, console=console, redirect_stdout=False)
    task = bar.add_task(label)

    def update(done: int, total: int) -> None:
        before, every = bar.tasks[0].completed, max(total // 20, 1)
        bar.update(task, completed=done, total=total)
        if console.is_terminal:
            bar.start()  # Not before, so that bad input gets its one line and no bar.
        elif done // every > before // every or before < done == total:
            console.print(f"{label} {done}/{total}")

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()
