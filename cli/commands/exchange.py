"""`tellerbox import agentnet`, `import financegym` and `tellerbox export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ...rollouts.export.gifs import export_gifs
from ...rollouts.export.training import export_training_data
from ...sandbox.extras import needs_extra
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


def financegym(
    path: Annotated[Path, typer.Argument(help="A Parquet file, or a folder of them.")],
    out: Annotated[Path, typer.Option(help="A new folder, or an earlier import to replace.")],
    images: Annotated[
        Path | None, typer.Option(help="The folder of images that rows give only by their path.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    with needs_extra("import financegym", "data", "pyarrow"):
        from ...trajectories.next_action.financegym import import_financegym
    with progress_bar("Rows") as progress:
        made = import_financegym(path, out, images, progress)
    if as_json:
        return print_json(made)
    typer.echo(f"{made.examples:,} examples are in {out}.")
    if made.left_out:
        typer.echo(f"Left out: {counted(made.left_out)}.")
    if made.replies_removed:
        typer.echo(f"{made.replies_removed:,} rows ended on their own answer, which was removed.")
    return typer.echo("\n".join(made.credits))


def export(
    paths: Trajectories,
    out: Annotated[Path, typer.Option(help="A folder.")],
    format: Literal["sft", "grounding", "messages", "gif"] = "messages",
    dialect: Annotated[
        str | None, typer.Option(help="For sft and messages: qwen, uitars, glm or pyautogui.")
    ] = None,
    screenshots: Annotated[
        int | None,
        typer.Option(min=1, help="How many of the latest a row shows; 3, or for messages all."),
    ] = None,
    include_test: Annotated[
        bool, typer.Option("--include-test", help="Also seeds 0-999, held-out tasks and imports.")
    ] = False,
    include_failed: Annotated[
        bool, typer.Option("--include-failed", help="Also episodes that did not succeed.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    if (dialect or screenshots) and format not in ("sft", "messages"):
        raise ValueError(f"--dialect and --screenshots are for sft and messages, not {format}.")
    with writing_to(out), progress_bar("Trajectories") as progress:
        if format == "gif":
            done = export_gifs(paths, out, progress)
        else:
            done = export_training_data(
                paths, out, progress, format=format, dialect=dialect or "qwen",
                screenshots=screenshots, test=include_test, failed=include_failed,
            )  # fmt: skip
    if as_json:
        return print_json(done)
    where = done.files[0] if len(done.files) == 1 else out
    rows = f", as {done.rows:,} rows" if done.rows else ""
    sources = counted(done.by_source)
    typer.echo(f"{done.trajectories:,} trajectories ({sources}) are in {where}{rows}.")
    for label, counts in (("Left out", done.left_out), ("Steps not taught", done.steps_left_out)):
        if counts:
            typer.echo(f"{label}: {counted(counts)}.")
    return None
