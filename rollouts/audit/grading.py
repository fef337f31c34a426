"""The checks that need no browser."""

from collections.abc import Iterator
from dataclasses import replace

from ...engines import World
from ...engines.requests import Command
from ...tasks.registry import Template
from ...trajectories import Report
from .choices import is_said, words_of
from .offline import OfflineTask, Played
from .pages import PageSources, answer_figures, facts_on, giveaways, menu_of, planted
from .stalling import stalling_faults
from .terms import late_faults, split_faults
from .trials import EXTRA, detours, near_misses, shortcuts
from .undoing import undoing_faults


def faults(
    template: Template, seed: int, offline: OfflineTask, pages: PageSources
) -> Iterator[str]:
    if not offline.route:
        yield "It has no route through tools. Give the task a `route`, or each check its own."
        return
    if len(offline.route) >= offline.max_steps:
        yield f"Its route through tools leaves no step to spare: max_steps is {offline.max_steps}."
        return
    yield from undoing_faults(offline)
    right = offline.play(offline.route)
    if right.refused or not right.report.success:
        yield f"Its route through tools fails. {right.refused or why_failed(right.report)}"
        if offline.task.deeds[1:] and not right.refused:
            yield "Goals on one account or stock need the same timing and kind of order."
        return
    first = pages.source(offline, template.page)
    for trial in shortcuts(offline, facts_on(first)):
        report = offline.play(trial.moves, trial.seen).report
        if report.success or report.score:
            yield f"{trial.name} scores {report.score:g}."
    yield from _lax(offline, right)
    for trial in detours(offline):
        if not (report := offline.play(trial.moves).report).success:
            yield f"{trial.name} fails, though it is harmless. {why_failed(report)}"
    yield from late_faults(offline)
    yield from split_faults(offline)
    yield from _unmet_traps(offline)
    if (task := offline.task).evidence or task.month_reward or task.paid_monthly:
        yield from stalling_faults(offline, "score")
    paths = [template.page, *(menu_of(first) if answer_figures(offline) else ())]
    yield from giveaways(offline, right.report, ((p, pages.source(offline, p)) for p in paths))
    yield from planted(template, seed, offline)


def _lax(offline: OfflineTask, right: Played) -> Iterator[str]:
    allowed, extras = list[str](), 0
    for trial in near_misses(offline):
        played = offline.play(trial.moves)
        extra = trial.name.startswith(EXTRA)
        extras += extra
        if played.report.success and not _same_outcome(played, right):
            if extra and offline.task.allow:
                allowed.append(trial.name)
            else:
                yield f"{trial.name} passes."
    if allowed and len(allowed) == extras:
        yield f"Every extra command is allowed. {allowed[0]} passes."


def _unmet_traps(offline: OfflineTask) -> Iterator[str]:
    """Yields a fault where the brief spells out the commands, so that no look meets the trap."""
    commands = [move for move in offline.route if isinstance(move, Command)]
    if offline.task.hazards and commands:
        said = words_of(offline)
        if all(is_said(value, said) for c in commands for value in c.call().arguments.values()):
            report = offline.play(commands).report
            if report.success and not any(hazard.exposed for hazard in report.hazards):
                yield "Its ids can be made from the brief, so tools need never meet its trap."


def _same_outcome(one: Played, other: Played) -> bool:
    """Whether two plays end alike, as when a slip is overwritten or a repeat changes nothing."""

    def ending(played: Played) -> tuple[str | None, World]:
        end = played.end.copy()
        end.now = end.now.replace(hour=0, minute=0, second=0, microsecond=0)
        orders = end.brokerage.orders  # Once an order has filled, its sales tell its lots.
        orders |= {id: replace(order, lots=()) for id, order in orders.items() if not order.live}
        return played.report.answer, end

    return one.report.ended_by == other.report.ended_by and ending(one) == ending(other)


def why_failed(report: Report) -> str:
    reasons = [f"{check.name}: {check.detail}" for check in report.checks if not check.passed]
    reasons += [f"Side effect: {effect.description}." for effect in report.side_effects]
    return " ".join(reasons[:3]) or "It has no checks."
