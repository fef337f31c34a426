"""Finds the trajectories under some paths, and gives each a name of its own."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ..engines.rng import TRAINING_SEEDS
from .results import folder_of
from .trajectory import INDEX, Trajectory, TrajectoryError


def trajectory_folders(paths: Sequence[Path]) -> list[Path]:
    folders: dict[Path, Path] = {}
    for path in paths:
        found = [path] if path.name == INDEX and path.is_file() else sorted(path.rglob(INDEX))
        if not found:
            raise TrajectoryError(f"There is no {INDEX} in or under {path}.")
        folders |= {index.resolve(): index.parent for index in found}
    # By folder, so that seed `7` comes before its second attempt, `7.2`.
    return sorted(folders.values())


def readable(folders: Sequence[Path], damaged: dict[Path, str]) -> Iterator[Trajectory]:
    """Yields those that load, and puts the others' reasons in `damaged`. Raises if none loads."""
    for folder in folders:
        try:
            yield Trajectory.load(folder)
        except TrajectoryError as error:
            damaged[folder] = str(error)
    check_any_readable(folders, damaged)


def check_any_readable(folders: Collection[Path], damaged: dict[Path, str]) -> None:
    """Raises if all are damaged. That is bad input, where one of many costs only itself."""
    if folders and all(folder in damaged for folder in folders):
        raise TrajectoryError(damaged[next(iter(folders))])


def named(trajectories: Iterable[Trajectory]) -> Iterator[tuple[str, Trajectory]]:
    """Yields each trajectory with a safe relative path: `budget/rebalance/7`, then `.../7.2`."""
    taken = Counter[tuple[str, int]]()
    for trajectory in trajectories:
        if origin := trajectory.origin:
            parts = [origin.dataset, origin.id]
        else:
            parts = (trajectory.task or "free-form").split("/", 1)
        task, seed = "/".join(map(safe_name, parts)), trajectory.seed or 0
        taken[task.lower(), seed] += 1
        yield folder_of(task, seed, taken[task.lower(), seed]), trajectory


def choose(
    folders: Sequence[Path], unfit: Callable[[Trajectory], str | None], complaint: str
) -> tuple[dict[str, Path], Counter[str]]:
    """Returns the fit folders by name, and counts the rest by reason. Raises if none is fit."""
    chosen, left_out = dict[str, Path](), Counter[str]()
    damaged: dict[Path, str] = {}
    for name, trajectory in named(readable(folders, damaged)):
        if why := unfit(trajectory):
            left_out[why] += 1
        else:
            chosen[name] = trajectory.folder
    if damaged:
        left_out[f"unreadable, such as {next(iter(damaged))}"] = len(damaged)
    if not chosen:
        reasons = ", ".join(f"{count} {why}" for why, count in left_out.items())
        raise ValueError(f"{complaint}: {reasons}.")
    return chosen, left_out


def identity(trajectory: Trajectory) -> bytes:
    """Returns a digest that an episode shares with its copies, whatever became of their frames."""
    given = "task", "seed", "stored_world", "origin", "instruction", "viewport", "skin", "operator"
    done = {"steps": {"__all__": {"actions", "narration", "narrated_later"}}, "report": {"success"}}
    fields: dict[str, Any] = dict.fromkeys(given, True) | done
    return hashlib.sha256(trajectory.model_dump_json(include=fields).encode()).digest()


def safe_name(text: str) -> str:
    return re.sub(r"[^\w-]", "_", text, flags=re.ASCII)[:100] or "_"


def is_held_out(trajectory: Trajectory) -> bool:
    """Whether it is test data: on a test seed, or imported."""
    seed = trajectory.seed
    return not trajectory.has_world or (seed is not None and seed < TRAINING_SEEDS.start)


def flaw(trajectory: Trajectory) -> str | None:
    """Returns why a trajectory shows nothing on a screen, or None."""
    if trajectory.mode != "gui":
        return "in tools mode"
    if not any(step.actions for step in trajectory.steps):
        return "without steps"
    if not all(step.screenshot for step in trajectory.steps):
        return "without screenshots"
    return None


def succeeded(trajectory: Trajectory) -> bool:
    """Returns whether it succeeded. An ungraded import or free-form task is taken at its word."""
    report = trajectory.report
    if report and report.graded:
        return report.success
    if trajectory.has_world and not report:
        return False
    actions = (action for step in trajectory.steps for action in step.actions)
    return not any(a.action == "terminate" and a.status == "failure" for a in actions)
