"""`tellerbox split`, `predict` and `evaluate`."""

import asyncio
import json
import sys
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Annotated

import typer
from pydantic_core import to_json

from ...agents.loading import load_agent
from ...agents.models.history import SCREENSHOTS
from ...agents.play import MOST_OUTAGES
from ...rollouts.next_action import predict as predicting
from ...rollouts.next_action.live import try_live
from ...rollouts.next_action.public_split import render
from ...scorer.next_action.distance import HEADLINE
from ...scorer.next_action.evaluation import Evaluation, Rates, Scoreboard, Verdict, verdicts
from ...trajectories.files import writing_to
from ...trajectories.next_action.examples import Rule, examples_file
from ...trajectories.next_action.split import Split, write_split
from .. import terminal

SplitFolder = Annotated[
    Path, typer.Argument(help="A folder that `split` or `import financegym` wrote.")
]


def split(
    out: Annotated[Path, typer.Option(help="A new folder, or an earlier split to replace.")],
    demos: Annotated[list[Path] | None, typer.Argument(help="Folders of demonstrations.")] = None,
    public: Annotated[
        bool, typer.Option("--public", help="Render the public test split. It resumes.")
    ] = False,
    task: Annotated[
        list[str] | None, typer.Option(help="With --public, only these, such as 'budget/*'.")
    ] = None,
    predictable: Annotated[
        bool,
        typer.Option(
            "--predictable", help="Leave out steps that nobody could predict, as --public does."
        ),
    ] = False,
    workers: terminal.Workers = 2,
    as_json: terminal.AsJson = False,
) -> None:
    if public == bool(demos) or (task and not public):
        raise ValueError("Give either folders of demonstrations, or --public and any --task.")
    with writing_to(out), terminal.progress_bar("Demonstrations") as progress:
        if demos:
            made = write_split(demos, out, progress, predictable=predictable)
        else:
            made = asyncio.run(render(task or (), out, workers, progress))
    if as_json:
        return terminal.print_json(made)
    typer.echo(
        f"{made.examples:,} examples ({terminal.counted(made.by_source)})"
        f" from {made.demonstrations:,} demonstrations are in {examples_file(out)}."
    )
    if made.left_out:
        typer.echo(f"Left out: {terminal.counted(made.left_out)}.")
    if made.unpredictable:
        typer.echo(f"Steps that nobody could predict: {terminal.counted(made.unpredictable)}.")
    for credit in made.credits:
        typer.echo(credit)
    return None


def predict(
    split: SplitFolder,
    agent: Annotated[
        str,
        typer.Option(
            help="openai:MODEL, anthropic:MODEL, gemini:MODEL, module:Class, noop or random."
        ),
    ],
    out: Annotated[Path, typer.Option(help="A file of JSON lines.")],
    base_url: Annotated[str | None, typer.Option(help="A server that is not the vendor's.")] = None,
    dialect: Annotated[str | None, typer.Option(help="How the model writes actions.")] = None,
    screenshots: Annotated[
        int | None, typer.Option(min=1, help=f"How many a model is sent; {SCREENSHOTS} by default.")
    ] = None,
    extra_body: Annotated[str | None, typer.Option(help="JSON to add to each request.")] = None,
    workers: Annotated[int, typer.Option(min=1, max=256, help="Requests at once.")] = 4,
    as_json: terminal.AsJson = False,
) -> None:
    extra = terminal.read_extra_body(extra_body) if extra_body else None
    # Whatever an agent prints must not mix with the result.
    with (
        writing_to(out),
        terminal.progress_bar("Examples") as progress,
        redirect_stdout(sys.stderr),
    ):
        kind = load_agent(
            agent, base_url=base_url, dialect=dialect, screenshots=screenshots, extra_body=extra
        )
        window = screenshots or (
            "all" if Split.beside(examples_file(split)).dataset else SCREENSHOTS
        )
        if model := kind.model:
            agent = f"{agent} in {model.dialect}, {window} screenshots"
            agent += f", {json.dumps(extra, sort_keys=True)}" if extra else ""
        work = predicting.predict(
            split, kind, agent, out, screenshots=screenshots, workers=workers, progress=progress
        )
        done = asyncio.run(work)
    if done.first_error:
        errors = f"the agent's {done.agent_errors}, its provider's {done.provider_errors}"
        terminal.note(f"Errors: {errors}. The first: {done.first_error}")
    if done.predicted + done.provider_errors < done.examples:
        terminal.note(f"It stopped after {MOST_OUTAGES} of the provider's faults in a row.")
    if done.unparsable:
        hint = " Check --dialect." if kind.model and 2 * done.unparsable > done.predicted else ""
        terminal.note(
            f"{done.unparsable:,} of {done.predicted:,} replies held no valid action.{hint}"
            f" The first: {done.first_unparsable}"
        )
    if as_json:
        terminal.print_json(done)
    else:
        again = " Run it again for the rest." if done.provider_errors else ""
        typer.echo(f"{out} has {done.predicted:,} of {done.examples:,} predictions.{again}")
        if done.agent_errors:
            typer.echo(
                f'Of those, {done.agent_errors:,} hold only an "error", and count as wrong.'
                " Delete their lines to ask again."
            )
    raise typer.Exit(1 if done.provider_errors else 0)


def evaluate(
    split: SplitFolder,
    file: Annotated[Path, typer.Argument(help="Lines of {id, actions} or {id, output, dialect}.")],
    rule: Annotated[
        Rule | None, typer.Option(help="By default element, or distance for rows with no boxes.")
    ] = None,
    live: Annotated[
        bool, typer.Option("--live", help="Also accept what has the same effect in a fork.")
    ] = False,
    details: Annotated[Path | None, typer.Option(help="Write each example's verdict here.")] = None,
    workers: terminal.Workers = 2,
    tasks_file: terminal.TasksFile = None,
    as_json: terminal.AsJson = False,
) -> None:
    rule = rule or Split.beside(examples_file(split)).rule
    if live and rule != "element":
        raise ValueError(f"--live extends the element rule; the {rule} rule stays as it is.")
    if details and details.resolve() in (file.resolve(), examples_file(split).resolve()):
        raise ValueError(f"--details would overwrite {details}.")
    terminal.load_own(tasks_file)
    board, doubtful = Scoreboard(rule, live=live), list[Verdict]()
    with ExitStack() as stack:
        lines = details and stack.enter_context(details.open("wb"))

        def settle(verdict: Verdict) -> None:
            board.add(verdict)
            if lines:
                lines.write(to_json(verdict.line(), exclude_none=True) + b"\n")

        for verdict in verdicts(split, file, rule):
            if live and verdict.predicted and not verdict.score:
                doubtful.append(verdict)
            else:
                settle(verdict)
        if doubtful:
            with terminal.progress_bar("Forks") as progress:
                asyncio.run(try_live(examples_file(split).parent, doubtful, workers, progress))
        for verdict in doubtful:
            settle(verdict)
    (terminal.print_json if as_json else _print)(board.evaluation())


def _print(found: Evaluation) -> None:
    rule = f"{found.rule} rule{', live' if found.live else ''}"
    scores = "accuracy", "types", "first action"
    headings = [rule, "examples", *scores, "missing", "unparsable", "unclear", "agent errors"]

    def row(name: str, rates: Rates) -> list[object]:
        return [name, *(getattr(rates, field) for field in Rates.model_fields)]

    groups = {"all": found}, found.by_source, found.by_app, found.by_length, found.by_action
    terminal.print_table(headings, *([row(*each) for each in group.items()] for group in groups))
    if found.within:
        shares = ", ".join(f"{share:.3f} at {near}" for near, share in found.within.items())
        typer.echo(f"The table allows {HEADLINE} grid units. Accuracy by threshold: {shares}.")
    if found.live:
        typer.echo(f"Run live: {terminal.counted(found.live)}.")
