"""`tellerbox freeze` and `tellerbox verify`."""

from pathlib import Path
from typing import Annotated

import typer

from ...rollouts.suites import freezing, verification
from ...rollouts.suites.documents import write
from ...rollouts.suites.suite import definition_path, load_suite, lock_path
from ...trajectories.results import SUITE_RESULTS
from ..figures import summary_lines
from ..stopping import stoppable
from ..terminal import AsJson, TasksFile, Workers, load_own, print_json, progress_bar

LISTED = 20


def freeze(
    suite: Annotated[str, typer.Argument(help="A built-in suite's name, or a .json definition.")],
    accept_pages: Annotated[
        bool, typer.Option("--accept-pages", help="Record a change of pages that moves no score.")
    ] = False,
    tasks_file: TasksFile = None,
    as_json: AsJson = False,
) -> None:
    load_own(tasks_file)
    lock = lock_path(path := definition_path(suite))
    then = load_suite(suite) if lock.exists() else None
    with progress_bar("Episodes") as progress:
        now = freezing.refrozen(then, progress) if then else freezing.freeze(path, progress)
    changes = list(freezing.changes(then, now)) if then else []
    if then and then.pages != now.pages and not accept_pages:
        changes.append("the pages; if that moves no score, pass --accept-pages")
    if not changes and now != then:
        write(lock, now, "episodes")
    named = (then or now).named
    if as_json:
        print_json({"suite": named, "lock": lock, "changes": changes})
    elif changes:
        _list([f"Changed: {change}." for change in changes])
        typer.echo(
            f"{named.name} is not as it was frozen. Undo that, or make a suite of a new name."
        )
    else:
        typer.echo(f"{named} has {named.episodes} episodes, locked in {lock}.")
    raise typer.Exit(1 if changes else 0)


def verify(
    path: Annotated[Path, typer.Argument(help=f"A {SUITE_RESULTS}, or the run that holds it.")],
    suite: Annotated[
        str | None, typer.Option(help="The suite's .json definition, if it is not built in.")
    ] = None,
    workers: Workers = 2,
    tasks_file: TasksFile = None,
    as_json: AsJson = False,
) -> None:
    load_own(tasks_file)
    if path.is_dir() and not (path := path / SUITE_RESULTS).exists():
        raise ValueError(
            f"{path.parent} has no {SUITE_RESULTS}, which a suite's whole run ends in."
        )
    with stoppable("Stopped, with no verdict.") as complete, progress_bar("Replays") as progress:
        found: verification.Verification = complete(
            verification.verify(path, suite, workers, progress)
        )
    if as_json:
        print_json(found)
    elif found.totals:
        typer.echo(
            f"Verified: the steps of all {found.replayed} episodes of {found.suite}"
            f" earn these grades. The file says that {found.agent} took them."
        )
        if found.tree:
            typer.echo("It was given the accessibility tree.")
        typer.echo("\n".join(summary_lines(found.totals)))
    else:
        _list(found.faults)
        typer.echo(f"{path} is not verified.")
    raise typer.Exit(0 if found.verified else 1)


def _list(lines: list[str]) -> None:
    rest = [f"And {len(lines) - LISTED} more, which --json lists."] * (len(lines) > LISTED)
    typer.echo("\n".join([*lines[:LISTED], *rest]))
