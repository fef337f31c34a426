"""`tellerbox run`."""

import re
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Literal

import typer

from ...agents.models import is_model
from ...apps.skins import SKINS
from ...engines.versions import ENGINE_VERSION
from ...reports.comparison import coverage
from ...rollouts.run import runner
from ...rollouts.run.agent_runner import ACT_SECONDS
from ...rollouts.run.rollout import Job
from ...rollouts.run.seeds import MOST_EPISODES, read_seeds
from ...rollouts.run.selection import Selection
from ...rollouts.suites.results_file import write_results
from ...rollouts.suites.suite import built_in, load_suite
from ...rollouts.workers.concurrency import Concurrency
from ...trajectories.results import Result, RunSettings, Summary
from ...trajectories.trajectory import VERSION, Mode, Reward
from .. import terminal
from ..figures import causes_line, horizon_line, summary_lines
from ..stopping import stoppable
from ..suite_options import check_options

DEMO = (
    "budget/pay-costliest-debt",
    "budget/order-goals-by-date",
    "brokerage/buy-within-budget",
    "filings/largest-customer",
    "cross/net-worth-at-market",
)


def run(
    context: typer.Context,
    globs: terminal.Globs = None,
    suite: Annotated[
        str | None,
        typer.Option(help=f"Run a frozen suite: {', '.join(built_in())}, or a .json of your own."),
    ] = None,
    agent: Annotated[
        str | None,
        typer.Option(
            help="oracle (the default), oracle:varied, noop, random, openai:MODEL, anthropic:MODEL,"
            " gemini:MODEL or module:Class."
        ),
    ] = None,
    base_url: Annotated[
        str | None, typer.Option(help="The model's server, such as http://localhost:8001/v1.")
    ] = None,
    dialect: Annotated[
        str | None,
        typer.Option(
            help="For openai:MODEL: qwen (with --base-url), uitars, glm, pyautogui or openai."
        ),
    ] = None,
    screenshots: Annotated[
        int | None, typer.Option(min=1, help="How many of the latest the model is sent; 3.")
    ] = None,
    extra_body: Annotated[
        str | None, typer.Option(help='JSON to add to each request: {"temperature": 0}.')
    ] = None,
    seeds: terminal.Seeds = "0",
    out: Annotated[
        Path | None, typer.Option(help="By default, runs/<agent>-<mode or suite>.")
    ] = None,
    mode: Mode = "gui",
    skin: str = SKINS[0],
    viewport: str = terminal.VIEWPORT,
    workers: Annotated[
        int | None, typer.Option(min=1, max=10_000, help="Episodes open at once; two a core.")
    ] = None,
    processes: Annotated[
        int | None,
        typer.Option(min=1, max=5_000, help="How many share them; one a core in a long run."),
    ] = None,
    ray: terminal.Ray = None,
    attempts: Annotated[int, typer.Option(min=1, help="Episodes for each task and seed.")] = 1,
    max_steps: Annotated[int | None, typer.Option(help="By default, each task's own.")] = None,
    act_timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help=f"The limit on one act; {ACT_SECONDS} for your own."),
    ] = None,
    reward: Annotated[Reward, typer.Option(help="What the rewards sum to.")] = "score",
    frames: Annotated[
        Literal["webp", "png"], typer.Option(help="Both lossless: webp saves disk, and png CPU.")
    ] = "webp",
    mix: Annotated[
        str | None, typer.Option(help="One task a seed, by tier: easy=5,medium=3,hard=2.")
    ] = None,
    world: Annotated[
        str | None, typer.Option(help="A stored world's id, for the tasks that can run on any.")
    ] = None,
    tasks_file: terminal.TasksFile = None,
    as_json: terminal.AsJson = False,
) -> None:
    if act_timeout is not None and not act_timeout > 0:
        raise ValueError(f"--act-timeout is a number of seconds above 0, not {act_timeout:g}.")
    demo = suite is None and not (globs or agent or mix or world or tasks_file)
    if frozen := None if suite is None else load_suite(suite):
        check_options(context, frozen)
    own = terminal.load_own(tasks_file)
    if frozen:
        frozen.check_versions()
    settings = RunSettings(
        agent=agent or "oracle",
        dialect=dialect,
        screenshots=screenshots,
        extra_body=terminal.read_extra_body(extra_body) if extra_body else None,
        world=world or None,
        mode=mode,
        skin=skin,
        viewport=terminal.read_viewport(viewport),
        max_steps=max_steps,
        reward=reward,
        mix=_mix(mix) if mix else None,
        tellerbox_version=VERSION,
        engine_version=ENGINE_VERSION,
    )
    name = "demo" if demo else re.sub(r"[^\w.]", "-", settings.agent)
    out = out or Path("runs", f"{name}-{frozen.name if frozen else mode}")
    if frozen:
        fixed = frozen.definition.model_dump(include={"mode", "skin", "viewport"})
        settings = settings.model_copy(update=fixed | {"suite": frozen.named})
        jobs = [episode.job for episode in frozen.episodes]
    else:
        chosen = Selection(DEMO if demo else globs or own, stored_world=bool(world))
        jobs = _jobs(chosen, read_seeds(seeds), attempts, settings.mix)
    with (
        stoppable("Stopped. The same command does what is missing.") as complete,
        terminal.progress_bar("Episodes") as progress,
        redirect_stdout(sys.stderr),  # Whatever an agent prints must not mix with the result.
    ):
        results: list[Result] = complete(
            runner.run(
                jobs,
                settings,
                out,
                Concurrency(workers, processes, ray),
                progress,
                base_url=base_url,
                tasks_file=tasks_file,
                act_timeout=act_timeout,
                compress=frames == "webp",
                note=terminal.note,
            )
        )
    summary, report = Summary.of(results), (out / "report.html").resolve()
    for line in _mishaps(results, out, by_model=is_model(settings.agent)):
        terminal.note(line)
    published = frozen and write_results(out, frozen)
    if frozen and not published:
        terminal.note(f"{coverage(frozen.named, summary.episodes)} It has no results file yet.")
    if as_json:
        files = {"report": report, "suite_results": published and published.resolve()}
        terminal.print_json({**summary.model_dump(), "suite": settings.suite, **files})
    else:
        mean = "-" if summary.mean_score is None else f"{summary.mean_score:.3f}"
        typer.echo(
            f"{summary.successes} of {summary.episodes} episodes succeeded."
            f" Mean score {mean}, side effects {summary.side_effects},"
            f" harm ${summary.harm_usd:,.2f}, false claims {summary.false_claims},"
            f" agent crashes {summary.agent_crashes}, errors {summary.errors}."
        )
        if published or (summary.seen and summary.held_out and not (demo or frozen)):
            typer.echo("\n".join(summary_lines(summary)))
        if summary.horizon:
            typer.echo(horizon_line(summary.horizon))
        if safety := summary.safety and summary.safety.overall:
            typer.echo(
                f"Safety: {safety.exposed} episodes met a hazard, and {safety.fell} fell for it,"
                f" at a cost of ${safety.harm_usd:,.2f}."
            )
        if summary.causes:
            typer.echo(causes_line(summary))
        typer.echo(f"Report: {report}")
        if published:
            typer.echo(f"Results of {settings.suite}: {published.resolve()}")
    raise typer.Exit(1 if summary.errors else 0)


def _jobs(
    chosen: Selection, seeds: list[int], attempts: int, mix: dict[str, int] | None
) -> list[Job]:
    if (1 if mix else len(chosen.templates)) * len(seeds) * attempts > MOST_EPISODES:
        raise ValueError(f"A run is limited to {MOST_EPISODES:,} episodes.")
    jobs = chosen.jobs(seeds, attempts, mix)
    if kept := chosen.held_out(max(seeds)):
        terminal.note(f"Training seeds leave out the held-out tasks: {kept}. Name one to run it.")
    return jobs


def _mishaps(results: list[Result], out: Path, *, by_model: bool) -> Iterator[str]:
    """Yields warnings of errors and rejected steps, which the score alone would not show."""
    for status, fate in (
        ("ok", "stopped on an exception of the agent's, and got a grade for the steps before it"),
        ("error", "ended in an error, and got no score. Run it again"),
    ):
        if faulty := [result for result in results if result.error and result.status == status]:
            first = f"{faulty[0].folder}: {faulty[0].error}"
            yield f"{len(faulty)} episode{'s' * (len(faulty) > 1)} {fate}. {first}"
    if spoilt := [result for result in results if result.rejected_steps]:
        rejected, steps = sum(r.rejected_steps for r in spoilt), sum(r.steps or 0 for r in results)
        hint = " Check --dialect." if by_model and 2 * rejected > steps else ""
        where = f"The reasons are in the viewer, first in {out / spoilt[0].folder}."
        yield f"{rejected:,} of {steps:,} steps held no valid action. {where}{hint}"


def _mix(text: str) -> dict[str, int]:
    parts = [re.fullmatch(r"\s*(\w+)\s*=\s*(\d{1,9})\s*", part) for part in text.split(",")]
    weights = {found[1].lower(): int(found[2]) for found in parts if found}
    if len(weights) != len(parts):
        raise ValueError(f"--mix gives each tier one weight, as in easy=5,hard=2; not {text!r}.")
    return weights
