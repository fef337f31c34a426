"""`tellerbox report`."""

from itertools import combinations
from pathlib import Path
from typing import Annotated

import typer

from ...reports.comparison import Run
from ...reports.differences import differences
from ...reports.run_report import write_page
from ...rollouts.recorded.causes import with_causes
from ...rollouts.run.folder import RunFolder
from ...rollouts.suites.results_file import read_results
from ...trajectories.files import writing_to
from ..figures import causes_line, difference_lines, horizon_line, summary_lines
from ..terminal import AsJson, note, print_json


def report(
    runs: Annotated[list[Path], typer.Argument(help="Runs' folders, or suites' results files.")],
    out: Annotated[
        Path | None,
        typer.Option(help="By default, the run's report.html; for several, comparison.html."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    alone = runs[0].with_suffix(".html") if runs[0].is_file() else runs[0] / "report.html"
    out = out or (alone if len(runs) == 1 else Path("comparison.html"))
    if out.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"--out names an .html file, not {out}.")
    names = [path.resolve().name for path in runs]
    given = [
        _read(name if names.count(name) == 1 else str(path), path)
        for path, name in zip(runs, names, strict=True)
    ]
    with writing_to(out):
        compared = write_page(given, out)
    found = differences(compared)
    if as_json:
        summaries = [
            {
                "run": run.folder,
                **run.summary.model_dump(),
                "left_out": run.left_out,
                "suite": run.settings.suite,
            }
            for run in compared
        ]
        print_json({"runs": summaries, "differences": found, "report": out.resolve()})
        return
    for run in compared:
        rest = f" Left out: {run.left_out}." if run.left_out else ""
        typer.echo(
            f"{run.name}: {run.summary.successes} of {run.summary.episodes} succeeded.{rest}"
        )
        causes = run.summary.causes and causes_line(run.summary)
        horizon = run.summary.horizon and horizon_line(run.summary.horizon)
        for line in filter(None, [run.coverage, *summary_lines(run.summary), horizon, causes]):
            typer.echo(f"  {line}")
    for (a, b), difference in zip(combinations(compared, 2), found, strict=True):
        typer.echo("\n".join(difference_lines(a.name, b.name, difference)))
    typer.echo(f"Report: {out.resolve()}")


def _read(name: str, path: Path) -> Run:
    if not (path.is_file() and path.suffix.lower() == ".json"):
        settings = (folder := RunFolder(path)).read()
        return Run(name, path, settings, with_causes(path, folder.in_order()))
    published, edits = read_results(path)
    if edits:
        raise ValueError(f"{path} cannot be reported. {edits[0]}")
    note(f"{path} is taken at its word. `tellerbox verify` checks its grades.")
    return Run(name, path, published.settings, [episode.result for episode in published.episodes])
