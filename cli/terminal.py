"""What the commands share: `--json`, `--workers` and a progress bar on stderr."""

from collections.abc import Callable, Generator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from pydantic_core import to_json
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
TasksFile = Annotated[Path | None, typer.Option(help="A Python file of your own templates.")]
Workers = Annotated[int, typer.Option(min=1, max=256, help="Episodes open at once.")]


def print_json(value: object) -> None:
    typer.echo(to_json(value))


@contextmanager
def progress_bar(label: str) -> Generator[Callable[[int, int], None]]:
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    bar = Progress(*columns, console=console, redirect_stdout=False)
    task = bar.add_task(label)

    def update(done: int, total: int) -> None:
        if console.is_terminal:
            bar.start()  # Not before, so that bad input gets its one line and no bar.
        bar.update(task, completed=done, total=total)
        if not console.is_terminal and 0 < done < total and done % max(total // 20, 1) == 0:
            console.print(f"{label} {done}/{total}")

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()
