"""`tellerbox import agentnet` and `tellerbox export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ...trajectories.export import export_gifs, export_messages
from ...trajectories.files import writing_to
from ...trajectories.next_action.agentnet import import_agentnet
from ..terminal import AsJson, Trajectories, counted, print_json, progress_bar


def agentnet(
    path: Annotated[Path, typer.Argument(help="AgentNet's JSON or JSONL, or a folder of it.")],
    out: Annotated[Path, typer.Option(help="Gets a trajectory for each task.")],
    images: Annotated[
        Path | None, typer.Option(help="The screenshots; by default, images/ beside each file.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    with writing_to(out), progress_bar("Tasks") as progress:
        done = import_agentnet(path, out, images, progress)
    if as_json:
        return print_json(done)
    typer.echo(f"{done.trajectories:,} demonstrations of {done.steps:,} steps are in {out}.")
    for count, what in (
        (done.missing_screenshots, "steps lack the screenshot that a split needs (see --images)"),
        (done.unreadable_steps, "steps hold an unknown action, and are kept as rejected"),
        (done.history_only_steps, "steps are marked as wrong or redundant, and are only history"),
        (done.left_out, "tasks are marked as not completed, and were left out"),
        (len(done.ignored), "files hold no task, and were ignored"),
    ):  # fmt: skip
        if count:
            typer.echo(f"{count:,} {what}.")
    return typer.echo(done.credit)


def export(
    paths: Trajectories,
    out: Annotated[Path, typer.Option(help="A folder.")],
    format: Literal["messages", "gif"] = "messages",
    include_test: Annotated[
        bool, typer.Option("--include-test", help="Also seeds 0-999, and imported demonstrations.")
    ] = False,
    include_failed: Annotated[
        bool, typer.Option("--include-failed", help="Also episodes that did not succeed.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    with writing_to(out), progress_bar("Trajectories") as progress:
        if format == "gif":
            done = export_gifs(paths, out, progress)
        else:
            done = export_messages(paths, out, progress, test=include_test, failed=include_failed)
    if as_json:
        return print_json(done)
    where = done.files[0] if len(done.files) == 1 else out
    typer.echo(f"{done.trajectories:,} trajectories ({counted(done.by_source)}) are in {where}.")
    return typer.echo(f"Left out: {counted(done.left_out)}.") if done.left_out else None
