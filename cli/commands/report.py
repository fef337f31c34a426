"""`tellerbox report`."""

from itertools import combinations
from pathlib import Path
from typing import Annotated

import typer

from ...reports.comparison import Run
from ...reports.differences import differences
from ...reports.run_report import write_page
from ...rollouts.run.folder import RunFolder
from ...trajectories.files import writing_to
from ..figures import difference_lines, summary_lines
from ..terminal import AsJson, print_json


def report(
    runs: Annotated[list[Path], typer.Argument(help="Folders that `tellerbox run` wrote.")],
    out: Annotated[
        Path | None,
        typer.Option(help="By default, the run's report.html; for several, comparison.html."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    out = out or (runs[0] / "report.html" if len(runs) == 1 else Path("comparison.html"))
    if out.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"--out names an .html file, not {out}.")
    names = [path.resolve().name for path in runs]
    given: list[Run] = []
    for path, name in zip(runs, names, strict=True):
        folder = RunFolder(path)
        settings = folder.read()
        given.append(
            Run(name if names.count(name) == 1 else str(path), path, settings, folder.in_order())
        )
    with writing_to(out):
        compared = write_page(given, out)
    found = differences(compared)
    if as_json:
        summaries = [
            {"run": run.folder, **run.summary.model_dump(), "left_out": run.left_out}
            for run in compared
        ]
        print_json({"runs": summaries, "differences": found, "report": out.resolve()})
        return
    for run in compared:
        rest = f" Left out: {run.left_out}." if run.left_out else ""
        typer.echo(
            f"{run.name}: {run.summary.successes} of {run.summary.episodes} succeeded.{rest}"
        )
        for line in summary_lines(run.summary):
            typer.echo(f"  {line}")
    for (a, b), difference in zip(combinations(compared, 2), found, strict=True):
        typer.echo("\n".join(difference_lines(a.name, b.name, difference)))
    typer.echo(f"Report: {out.resolve()}")
