"""Freezes a suite's definition into a lock, and finds what has changed under a lock since."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, is_dataclass
from itertools import cycle, islice
from pathlib import Path

from pydantic_core import to_jsonable_python

from ...apps.skins import skin_for
from ...apps.versions import page_versions
from ...engines.requests import Command
from ...tasks import AllOf, Task
from ...tasks.checks.base import Move, as_action
from ...tasks.registry import find_template, select
from ...trajectories.progress import Progress
from ..audit.offline import GIVE_UP, SUCCESS, OfflineTask
from ..run.rollout import given_digest
from .documents import digest
from .results_file import Grade
from .suite import Definition, LockedEpisode, Suite, read_definition

_CHANGES = {"given": "its start or brief", "graded": "its route or grading"}


def freeze(path: Path, progress: Progress) -> Suite:
    definition = read_definition(path)
    seeds = [*dict.fromkeys(definition.seeds)]
    each, turns = min(definition.seeds_each or len(seeds), len(seeds)), cycle(seeds)
    pairs = [(one.id, seed) for one in select(definition.tasks) for seed in islice(turns, each)]
    return _locked(path.stem, definition, sorted(pairs), progress)


def refrozen(suite: Suite, progress: Progress) -> Suite:
    """Locks a suite's own episodes again. A template that has been added since is not in it."""
    pairs = [(episode.task, episode.seed) for episode in suite.episodes]
    return _locked(suite.name, suite.definition, pairs, progress)


def changes(then: Suite, now: Suite) -> Iterator[str]:
    """Yields what differs in each episode. The pages are compared apart."""
    for old, new in zip(then.episodes, now.episodes, strict=True):
        if fields := [
            _CHANGES.get(name, name) for name, value in old if value != getattr(new, name)
        ]:
            yield f"{old.task}, seed {old.seed}: {', '.join(fields)}"


def _locked(
    name: str, definition: Definition, pairs: Sequence[tuple[str, int]], progress: Progress
) -> Suite:
    episodes, pages = dict[tuple[str, int], LockedEpisode](), dict[str, str]()
    # By seed, since the tasks of one seed share the worlds that are costly to generate.
    for task, seed in sorted(pairs, key=lambda pair: pair[1]):
        template = find_template(task)
        case = OfflineTask(*template.build(seed), template.max_steps)
        episodes[task, seed] = LockedEpisode(
            task=task,
            version=template.version,
            seed=seed,
            skin=skin_for(definition.skin, seed),
            max_steps=template.max_steps,
            max_actions=template.max_steps * definition.actions_per_step,
            held_out=template.held_out,
            given=given_digest(case.digest, template.page, case.task.brief),
            graded=digest([_told(case.task), list(_plays(case))])[:12],
        )
        pages |= page_versions(case.world) if definition.mode == "gui" else {}
        progress(len(episodes), len(pairs))
    listed, pages = [episodes[pair] for pair in pairs], dict(sorted(pages.items()))
    return Suite(name=name, definition=definition, pages=pages, episodes=listed)


def _told(task: Task) -> object:
    """Returns what the user may say, and each answer that they want, with its tolerance."""
    wanted = [task.value_wanted(turn) for turn in range(len(task.follow_ups) + 1)]
    answers = [
        asdict(one) if is_dataclass(one) and not isinstance(one, AllOf) else str(one)
        for one in wanted
    ]
    said = [task.reply, *task.follow_ups, *(one.text for one in task.interruptions)]
    return to_jsonable_python([said, answers], fallback=str)


def _plays(case: OfflineTask) -> Iterator[object]:
    """Yields the route; then its grade, that of giving up, and with a command less or twice."""
    route = case.route
    yield [as_action(move).model_dump(mode="json", exclude_none=True) for move in route]
    plays: list[list[Move]] = [route, [GIVE_UP]]
    if places := [at for at, move in enumerate(route) if isinstance(move, Command)]:
        last = places[-1]
        plays += [[*route[:last], *route[last + 1 :]], [*route[: last + 1], *route[last:]]]
    for moves in plays:
        yield Grade.of(case.play([*moves, SUCCESS]).report).as_json()
