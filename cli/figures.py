"""The lines in which `run` and `report` give rates, intervals and differences."""

from collections.abc import Iterator

from ..reports.differences import Difference, Estimate
from ..rollouts.suites.results_file import Totals
from ..trajectories.horizon import Horizon
from ..trajectories.results import Headline, Summary
from .terminal import counted


def causes_line(summary: Summary) -> str:
    named = {cause.replace("_", " "): count for cause, count in summary.causes.items()}
    return f"Why they failed: {counted(named)}."


def horizon_line(horizon: Horizon) -> str:
    scores = ", ".join(f"{at.level}: {at.mean_score:.2f}" for at in horizon.levels)
    return f"Horizon: {horizon} ({horizon.span}). Mean score by level: {scores}."


def summary_lines(summary: Summary | Totals) -> Iterator[str]:
    parts = {"All": summary.overall}
    if summary.seen and summary.held_out:
        parts |= {"Seen": summary.seen, "Held out": summary.held_out}
    yield from (f"{name}: {_headline(part)}" for name, part in parts.items() if part)


def difference_lines(a: str, b: str, found: Difference) -> Iterator[str]:
    yield (
        f"{a} less {b}, on {found.episodes} episodes of {_templates(found.templates)},"
        f" resampling {found.resampled}:"
    )
    for name, estimate in (
        ("Mean score", found),
        ("Success rate", found.success),
        ("Mean score, seen", found.seen),
        ("Mean score, held out", found.held_out),
        ("Too few templates to tell in general. On these alone, by seed", found.by_seed),
    ):
        if estimate:
            yield f"  {name}: {_estimate(estimate)}"


def _templates(count: int) -> str:
    return f"{count} template{'s' * (count > 1)}"


def _headline(of: Headline) -> str:
    (low, high), (least, most) = of.success_interval, of.score_interval
    return (
        f"success {of.success_rate:.1%} ({low:.1%} to {high:.1%}),"
        f" mean score {of.mean_score:.3f} ({least:.3f} to {most:.3f}), {_templates(of.templates)}."
    )


def _estimate(of: Estimate) -> str:
    low, high = of.interval
    return f"{of.difference:+.3f} (95% interval {low:+.3f} to {high:+.3f}), p = {of.p:.2g}."
