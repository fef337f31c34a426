"""The checks that a recording's world and task are the same in this release."""

from datetime import timedelta
from typing import NamedTuple

from ..engines import World
from ..engines.apps.registry import find_engine
from ..engines.brokerage.records import Brokerage
from ..engines.history.snapshot import Snapshot
from ..engines.payables.records import Payables
from ..engines.requests import Request, requests_in
from ..engines.versions import ENGINE_VERSION, PART_VERSIONS, changed_since
from ..tasks import Task
from ..tasks.redraw import Unfit
from ..tasks.registry import Template, UnknownTask, find_template
from ..trajectories import Trajectory

RETARGET = "`replay --retarget` may carry it over."


class Incompatible(Exception):
    """The error for a recording that this release cannot run or grade as it was made."""


class Rebuilt(NamedTuple):
    """A recording's task and start world, as this release builds them."""

    template: Template | None
    world: World
    task: Task


def start_of(trajectory: Trajectory) -> Snapshot:
    if not trajectory.has_world:
        raise Incompatible("It was recorded in other software, so it has no world to run in.")
    return trajectory.start()


def check_engine(trajectory: Trajectory, start: World) -> None:
    """Raises if a part of the engine that the recording used has changed since."""
    version = trajectory.engine_version or 0
    recorded = f"It was recorded on engine version {version}"
    if version > ENGINE_VERSION:
        raise Incompatible(f"{recorded}, and this is version {ENGINE_VERSION}. {RETARGET}")
    if changed := changed_since(version, _parts_used(trajectory, start)):
        raise Incompatible(f"{recorded}, before a change to: {', '.join(changed)}. {RETARGET}")
    for app, then in start.versions.items():
        if then != (now := find_engine(app).version):
            versions = f"version {then} of the app {app}, and this is version {now}"
            raise Incompatible(f"It was recorded on {versions}. {RETARGET}")


def _parts_used(trajectory: Trajectory, start: World) -> set[str]:
    """Returns the parts behind its task's app, its pages, its requests and its start state.

    The terminal and the filings viewer have the names of the parts behind them.
    """
    steps, brokerage = trajectory.steps, start.brokerage
    paths = {trajectory.task, *(step.url for step in steps)}
    names = {call.name for step in steps for call in step.commands}
    names |= {action.name for step in steps for action in step.actions if action.action == "tool"}
    used = {path.lstrip("/").partition("/")[0] for path in paths if path}
    sent = {Request.kinds.get(name) for name in names}
    used |= {part for part in PART_VERSIONS if sent.intersection(requests_in(part))}
    calls = (call for step in steps for call in step.commands if call.name == "wait")
    waited = timedelta(seconds=sum(float(call.arguments["seconds"]) for call in calls))
    applies = {
        "days": bool(names & {"close_month", "next_trading_day"})
        or (start.now + waited).date() > start.today,
        "brokerage": brokerage != Brokerage(brokerage.universe),
        "payables": start.payables != Payables(),
    }
    return used | {part for part, does in applies.items() if does}


def rebuild(trajectory: Trajectory, start: World) -> Rebuilt:
    """Builds its task from today's template, whatever has changed since."""
    if trajectory.task is None or trajectory.seed is None:
        return Rebuilt(None, start, Task(brief=trajectory.instruction, expect=[]))
    try:
        template = find_template(trajectory.task)
        world, task = template.build(trajectory.seed, start if trajectory.stored_world else None)
    except UnknownTask:
        raise Incompatible(f"There is no task {trajectory.task} here; see --tasks-file.") from None
    except Unfit as error:
        raise Incompatible(str(error)) from None
    return Rebuilt(template, start if trajectory.stored_world else world, task)


def same_task(trajectory: Trajectory, start: World) -> Rebuilt:
    """Builds the very task that it was recorded on, or raises."""
    check_engine(trajectory, start)
    template, _, task = rebuild(trajectory, start)
    if template and template.version != trajectory.task_version:
        versions = f"version {trajectory.task_version} of {template.id}"
        raise Incompatible(
            f"It was recorded on {versions}, and this is version {template.version}. {RETARGET}"
        )
    if task.brief != trajectory.instruction:
        which = f"Seed {trajectory.seed} of {trajectory.task}"
        raise Incompatible(f"{which} now gives another instruction. {RETARGET}")
    return Rebuilt(template, start, task)
