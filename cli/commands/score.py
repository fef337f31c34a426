"""`tellerbox score`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from ...rollouts.recorded.scores import Figures, Scores, score_runs
from ..terminal import AsJson, TasksFile, load_own, print_json, print_table, progress_bar


def score(
    runs: Annotated[list[Path], typer.Argument(help="Runs, or trajectories.")],
    against: Annotated[
        Path | None, typer.Option(help="Demonstrations to measure each episode against.")
    ] = None,
    tasks_file: TasksFile = None,
    as_json: AsJson = False,
) -> None:
    load_own(tasks_file)
    with progress_bar("Episodes") as progress:
        scores = score_runs(runs, against, progress)
    (print_json if as_json else _print)(scores)
    raise typer.Exit(0 if scores.episodes else 1)


def _print(scores: Scores) -> None:
    summary = scores.summary
    headings = ["", "episodes", "success", "score", "steps", "side effects"]
    headings += ["with milestones", "milestones", "order", "action ratio"] * bool(summary.aligned)

    def rows(label: str, group: dict[str, Figures]) -> list[list[str | float | None]]:
        return [
            [
                label + name, f.episodes, f.success_rate, f.mean_score, f.mean_steps,
                f.side_effects, f.with_milestones, f.milestones, f.milestone_order, f.action_ratio,
            ][: len(headings)]
            for name, f in group.items()
        ]  # fmt: skip

    against = rows("against ", summary.by_demonstration_source)
    print_table(headings, rows("", summary.by_run), rows("source ", summary.by_source), against)
    for run, figures in summary.by_run.items():
        _print_breakdowns(run, figures)
    if lacking := summary.aligned - summary.with_milestones:
        typer.echo(
            f"{lacking} have no milestones: those need a demonstration on the same seed,"
            " which passes today."
        )
    if changed := [episode.path for episode in scores.episodes if episode.as_recorded is False]:
        typer.echo(f"{len(changed)} came out otherwise than recorded, such as {changed[0]}.")
    example = {left.why: left.path for left in reversed(summary.left_out)}
    for why, count in Counter(left.why for left in summary.left_out).items():
        typer.echo(f"Left out {count}, such as {example[why]}: {why}")


def _print_breakdowns(run: str, figures: Figures) -> None:
    if figures.safety:
        kinds = figures.safety.by_kind.items()
        rows = [[kind, of.exposed, of.fell, of.rate, f"${of.harm_usd:,.2f}"] for kind, of in kinds]
        print_table([f"traps in {run}", "exposed", "fell", "rate", "harm"], rows)
    if figures.skin_gap is not None:
        skins = figures.by_skin.items()
        rows = [[skin, of.episodes, of.success_rate, *of.interval] for skin, of in skins]
        gap = [["best less worst", None, figures.skin_gap, None, None]]
        print_table([f"skins in {run}", "episodes", "success", "low", "high"], rows, gap)
