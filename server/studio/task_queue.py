"""The folder that recordings go to, and the queue of what it still lacks.

The folder is the only state, so the queue resumes from it, and several servers can share it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from filelock import FileLock

from ...actions.grid import Viewport
from ...engines import World
from ...rollouts.recorded.packing import DRAFTS
from ...tasks.registry import Template
from ...trajectories.results import folder_of
from ...trajectories.trajectory import INDEX
from .drafts import HEADER, Assignment, Draft
from .operators import practice
from .operators.counts import Counts
from .operators.grade_log import GradeLog, Job
from .operators.visitors import Visitor

GRADES = ".grades"


class TaskQueue:
    def __init__(
        self, out: Path, templates: Sequence[Template], seeds: Sequence[int], viewport: Viewport
    ) -> None:
        self.out, self.templates, self.seeds, self.viewport = out, templates, seeds, viewport
        self.grades = GradeLog(out / GRADES)
        self.counts = Counts()
        self._discarded = defaultdict[str, list[Job]](list)

    def drafts(self) -> list[Draft]:
        found = (self.draft(path.parent.name) for path in self.out.glob(f"{DRAFTS}/*/{HEADER}"))
        return sorted(filter(None, found), key=lambda draft: draft.assignment.operator)

    def draft(self, id: str) -> Draft | None:
        with suppress(OSError, ValueError):
            return Draft(self.out / DRAFTS / id) if id.isalnum() else None

    def saved(self) -> list[Path]:
        found = (index.parent for index in self.out.glob(f"*/*/*/{INDEX}"))
        return [folder for folder in found if folder.parent.parent.name != DRAFTS]

    def progress(self) -> tuple[int, int]:
        """Returns how many of the queue's jobs are saved, and how many it has."""
        tasks, seeds = {template.id for template in self.templates}, set(map(str, self.seeds))
        done = sum(
            folder.name in seeds and folder.parent.relative_to(self.out).as_posix() in tasks
            for folder in self.saved()
        )
        return done, len(tasks) * len(seeds)

    def next(self, operator: str, browser: str = "") -> Draft | None:
        """Returns a draft of the first free job whose grade the operator has not seen.

        If they have left a job of this queue unfinished, it returns that one, so that none pile up.
        """
        with self._lock():
            drafts = self.drafts()
            if own := next((d for d in drafts if self._is_left_by(operator, d)), None):
                return own
            held = {(draft.assignment.task, draft.assignment.seed) for draft in drafts}
            held |= self.grades.shown_to(Visitor(operator, browser))
            for task, seed in self._jobs(operator):
                saved = self.out / folder_of(task, seed, 1) / INDEX
                if (task, seed) not in held and not saved.exists():
                    return self.begin(operator, task, seed, queued=True)
        return None

    def practice(self, operator: str) -> Draft:
        """Returns the operator's draft of the practice task, which is new unless they left one."""
        asked = Assignment(
            operator=operator,
            viewport=self.viewport,
            task=practice.TASK,
            seed=practice.SEED,
            practice=True,
        )
        with self._lock():
            left = next((draft for draft in self.drafts() if draft.assignment == asked), None)
            return left or Draft.create(self.out / DRAFTS, asked)

    def begin(self, operator: str, task: str, seed: int, *, queued: bool = False) -> Draft:
        asked = Assignment(
            operator=operator, viewport=self.viewport, task=task, seed=seed, queued=queued
        )
        return Draft.create(self.out / DRAFTS, asked)

    def begin_own(
        self, operator: str, instruction: str, world: World, seed: int | None, page: str
    ) -> Draft:
        asked = Assignment(
            operator=operator, viewport=self.viewport, instruction=instruction, seed=seed, page=page
        )
        return Draft.create(self.out / DRAFTS, asked, world)

    def discard(self, draft: Draft) -> None:
        """Deletes a draft. Its job is queued again: first for others, last for its operator."""
        asked = draft.assignment
        draft.delete()
        if self._has(asked):
            job, put_off = (str(asked.task), asked.seed or 0), self._discarded[asked.operator]
            put_off[:] = [*(other for other in put_off if other != job), job]

    def free_folder(self, asked: Assignment) -> Path:
        """Returns a folder for a recording, which never takes the place of an earlier one."""
        slug = "-".join(re.findall(r"[a-z0-9]+", (asked.instruction or "").lower()))[:48]
        task = asked.task or f"own/{slug.strip('-') or 'task'}"
        places = (self.out / folder_of(task, asked.seed or 0, attempt) for attempt in count(1))
        return next(place for place in places if not (place.exists() and any(place.iterdir())))

    def _lock(self) -> FileLock:
        self.out.joinpath(DRAFTS).mkdir(parents=True, exist_ok=True)
        return FileLock(self.out / DRAFTS / "queue.lock")

    def _has(self, asked: Assignment) -> bool:
        return asked.seed in self.seeds and any(made.id == asked.task for made in self.templates)

    def _is_left_by(self, operator: str, draft: Draft) -> bool:
        asked = draft.assignment
        own = asked.operator == operator and draft.opened_by in (None, operator)
        return own and asked.queued and self._has(asked)

    def _jobs(self, operator: str) -> Iterator[Job]:
        """Yields every task on one seed before the next, so the set is balanced if work stops."""
        put_off = self._discarded[operator]
        jobs = ((template.id, seed) for seed in self.seeds for template in self.templates)
        yield from (job for job in jobs if job not in put_off)
        yield from put_off
