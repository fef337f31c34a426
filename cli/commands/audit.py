"""`tellerbox audit`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from ...apps.skins import BY_SEED, checked_skin, skin_for
from ...rollouts import audit as audits
from ...rollouts.run.seeds import read_seeds
from ...tasks.registry import select
from .. import terminal
from ..stopping import stoppable


def audit(
    globs: terminal.Globs = None,
    seeds: terminal.Seeds = "0",
    browser: Annotated[
        bool, typer.Option(help="Whether each solution is also run through pixels.")
    ] = True,
    narration: Annotated[
        bool, typer.Option(help="Whether each solution's narration is checked against the screen.")
    ] = False,
    skin: str = BY_SEED,
    viewport: str = terminal.VIEWPORT,
    workers: Annotated[
        int | None, typer.Option(min=1, max=256, help="Processes; by default, one to a core.")
    ] = None,
    ray: terminal.Ray = None,
    out: Annotated[
        Path | None, typer.Option(help="A folder for the trajectories of solutions that fail.")
    ] = None,
    tasks_file: terminal.TasksFile = None,
    as_json: terminal.AsJson = False,
) -> None:
    checked_skin(skin)
    screen = terminal.read_viewport(viewport)
    scope = audits.Scope(browser, skin, screen, tasks_file, out, ray, narration)
    with (
        stoppable("Stopped.") as complete,
        terminal.progress_bar("Tasks") as progress,
        redirect_stdout(sys.stderr),
    ):
        own = terminal.load_own(tasks_file)
        templates, numbers = select(globs or own), read_seeds(seeds)
        skin_for(skin, max(numbers))
        found: audits.Audit = complete(
            audits.audit(templates, numbers, scope, workers, progress, terminal.note)
        )
    if as_json:
        terminal.print_json(found)
    else:
        for failure in found.failures:
            typer.echo(f"{failure.task}, seed {failure.seed}: {failure.why}")
        if not out and any(", its solution " in failure.why for failure in found.failures):
            typer.echo("With --out DIR, what a failed solution saw is kept for `tellerbox view`.")
        faulty = len({(failure.task, failure.seed) for failure in found.failures})
        unproved = "" if browser else " No solution was run through pixels."
        typer.echo(f"{found.tasks - faulty} of {found.tasks} tasks passed the audit.{unproved}")
    raise typer.Exit(1 if found.failures else 0)
