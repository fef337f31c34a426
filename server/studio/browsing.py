"""The studio's front page, and the viewer and reports over its recordings and runs."""

import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse, HTMLResponse

from ...apps.registry import all_apps
from ...reports.comparison import Run
from ...reports.run_report import render_report
from ...reports.viewer import Link, Shown, anchor, render, run_of
from ...rollouts.run.folder import RunFolder
from ...scorer.demonstrations import Demonstrations
from ...tasks.registry import select
from ...trajectories import Trajectory, TrajectoryError
from ...trajectories.results import SETTINGS, agent_of
from ...trajectories.trajectory import INDEX
from .operators.visitors import Visitor, suggested_name
from .pages import fragment, missing, respond
from .task_queue import TaskQueue
from .verification import RAW

LISTED = 50
"""Trajectories on one page of a list."""
_HOME = Link("← Studio", "/studio")


class _Entry(NamedTuple):
    name: str
    trajectory: Trajectory
    differs: bool
    comparable: bool


class Browsing:
    def __init__(self, queue: TaskQueue, runs: Path, operator: str) -> None:
        self._queue, self._operator = queue, operator
        self._roots = {"recordings": queue.out, "runs": runs}

    def add_to(self, router: APIRouter) -> None:
        router.get("")(self.home)
        router.get("/view/{root}/{name:path}")(self.view)
        router.get("/report/{name:path}")(self.report)
        router.get("/frames/{root}/{name:path}")(self.frame)

    def home(self, request: Request) -> HTMLResponse:
        queue, runs = self._queue, self._roots["runs"]
        saved = sorted(queue.saved(), key=lambda folder: -folder.stat().st_mtime)
        page = fragment(
            "home",
            queue=queue,
            operator=suggested_name(request, self._operator),
            templates=select(),
            apps=[app.name for app in all_apps()],
            saved=len(saved),
            counts=queue.counts.by_operator(saved),
            pack=shlex.join(["tellerbox", "pack", str(queue.out), "--out", "recordings.zip"]),
            latest=self._entries("recordings", saved[:10]),
            runs=sorted(settings.parent.name for settings in runs.glob(f"*/{SETTINGS}")),
        )
        return respond(page, visitor=self._visitor(request))

    def view(
        self, request: Request, root: str, name: str, compare: bool = False, start: int = 0
    ) -> HTMLResponse:
        """A trajectory, or a list of those in a folder."""
        if not (folder := self._find(root, name)) or not folder.is_dir():
            return missing(f"There is no {name} among the {root}.")
        if not (folder / INDEX).exists():
            found, start = sorted(index.parent for index in folder.rglob(INDEX)), max(start, 0)
            entries = self._entries(root, found[start : start + LISTED])
            paging = {"start": start, "size": LISTED, "total": len(found)}
            report = _report_url(name) if root == "runs" and (folder / SETTINGS).exists() else None
            listing = {"root": root, "name": name, "entries": entries, "report": report}
            return respond(fragment("listing", **listing, **paging))
        try:
            own = Trajectory.load(folder)
        except TrajectoryError as error:
            return missing(str(error))
        links, against = [_HOME], None
        if root == "runs" and (run := run_of(own)) and run[0].is_relative_to(self._base(root)):
            links.append(
                Link("Report", f"{_report_url(self._name(root, run[0]))}#{anchor(run[1])}")
            )
        demonstrations = self._demonstrations(own, self._recordings_of)
        if compare:
            if not (found := demonstrations.closest(own)):
                return missing(f"There is no successful recording of {own.task} to compare with.")
            against = self._shown("recordings", found[0])
            links.append(Link("Rollout alone", self._view_url(root, own)))
            links.append(Link("Demonstration alone", self._view_url("recordings", found[0])))
        elif demonstrations.candidates(own):
            links.append(_compare(self._view_url(root, own)))
        page = render(self._shown(root, own), against, assets="/studio/viewer", links=links)
        visitor = self._visitor(request)
        self._queue.grades.note(visitor, [own, against.trajectory] if against else [own])
        return respond(page, visitor=visitor)

    def report(self, request: Request, name: str) -> HTMLResponse:
        """A run's report, whose episodes link to this viewer."""
        if not (path := self._find("runs", name)):
            return missing(f"There is no {name} among the runs.")
        try:
            settings = (folder := RunFolder(path)).read()
        except ValueError as error:
            return missing(str(error))
        listed, recordings_of = list[Trajectory](), cache(self._recordings_of)

        def links(_: Run, episode: str, own: Trajectory) -> list[Link]:
            listed.append(own.model_copy(update={"steps": []}))
            url = f"/studio/view/runs/{quote(name)}/{quote(episode)}"
            comparable = self._demonstrations(own, recordings_of).candidates(own)
            return [Link("Step through", url), *[_compare(url)] * bool(comparable)]

        page = render_report(Run(path.name, path, settings, folder.in_order()), links, _HOME)
        visitor = self._visitor(request)
        self._queue.grades.note(visitor, listed)
        return respond(page, visitor=visitor, inline_styles=True)

    def frame(self, root: str, name: str) -> Response:
        path = self._find(root, name)
        if not (path and path.suffix in (".png", ".jpg", ".jpeg", ".webp") and path.is_file()):
            raise HTTPException(404, "There is no such frame.")
        kind = "image/webp" if path.suffix == ".webp" else None  # Python 3.11 does not know it.
        return FileResponse(path, media_type=kind, headers={"Cache-Control": "no-cache"})

    def _visitor(self, request: Request) -> Visitor:
        return Visitor.of(request, suggested_name(request, self._operator))

    def _base(self, root: str) -> Path:
        return self._roots[root].resolve()

    def _find(self, root: str, name: str) -> Path | None:
        with suppress(KeyError, OSError, ValueError):
            base = self._base(root)
            path = (base / name).resolve(strict=True)
            return path if path.is_relative_to(base) else None

    def _name(self, root: str, folder: Path) -> str:
        return folder.resolve().relative_to(self._base(root)).as_posix()

    def _shown(self, root: str, trajectory: Trajectory) -> Shown:
        name = self._name(root, trajectory.folder)
        return Shown(trajectory, f"/studio/frames/{root}/{quote(name)}", agent_of(trajectory))

    def _view_url(self, root: str, trajectory: Trajectory) -> str:
        return f"/studio/view/{root}/{quote(self._name(root, trajectory.folder))}"

    def _recordings_of(self, task: str) -> list[Trajectory]:
        found = self._find("recordings", task)
        folders = sorted(index.parent for index in found.glob(f"*/{INDEX}")) if found else ()
        return [trajectory for _, trajectory in self._load("recordings", folders)]

    def _demonstrations(
        self, own: Trajectory, recordings_of: Callable[[str], list[Trajectory]]
    ) -> Demonstrations:
        """The other recordings of its task."""
        peers, folder = recordings_of(own.task) if own.task else [], own.folder.resolve()
        return Demonstrations(peer for peer in peers if peer.folder != folder)

    def _load(self, root: str, folders: Iterable[Path]) -> Iterator[tuple[str, Trajectory]]:
        for folder in folders:
            with suppress(ValueError):  # Damaged, or linked in from outside the root.
                yield self._name(root, folder), Trajectory.load(folder)

    def _entries(self, root: str, folders: Iterable[Path]) -> list[_Entry]:
        recordings_of = cache(self._recordings_of)
        return [
            _Entry(
                name,
                own,
                differs=(own.folder / RAW).exists(),
                comparable=bool(self._demonstrations(own, recordings_of).candidates(own)),
            )
            for name, own in self._load(root, folders)
        ]


def _compare(view_url: str) -> Link:
    return Link("Compare", f"{view_url}?compare=true")


def _report_url(run: str) -> str:
    return f"/studio/report/{quote(run.strip('/'))}"
