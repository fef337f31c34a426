"""The viewer: a page for a trajectory, alone or beside a demonstration.

A page holds no image, but points at the frames where they lie, and all share one stylesheet and
one script. So pages are small, and open from disk.
"""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..scorer.compatibility import Incompatible
from ..scorer.demonstrations import Demonstrations
from ..scorer.demonstrations.milestones import Milestones, action_ratio, compare, timed
from ..scorer.demonstrations.path import Pair, align
from ..trajectories import Report, Trajectory, TrajectoryError
from ..trajectories.collection import succeeded
from ..trajectories.results import SETTINGS, Result, agent_of
from .viewer_moments import Moment, moments
from .viewer_words import plainly

STATIC, TEMPLATES = Path(__file__).parent / "static", Path(__file__).parent / "templates"
FOLDER = "viewer"
"""Where a run's pages are, beside its report."""
REPORT = "report.html"

PAGES = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
PAGES.filters["plainly"] = plainly  # pyright: ignore[reportUnknownMemberType]


class Shown(NamedTuple):
    trajectory: Trajectory
    url: str
    """The URL of its folder, relative to the page."""
    agent: str | None = None


class Link(NamedTuple):
    """A link in a page's top bar."""

    text: str
    url: str


class _Row(NamedTuple):
    moments: Sequence[Moment | None]
    differs: bool = False
    ahead: Moment | None = None
    """What comes next on the side that has no step here."""


class _Listed(NamedTuple):
    name: str
    link: str
    instruction: str
    source: str
    steps: int
    report: Report | None


def render(
    shown: Shown,
    against: Shown | None,
    *,
    assets: str,
    links: Sequence[Link],
    result: Result | None = None,
) -> str:
    """Returns a page. With its run's `result`, the step that went wrong is marked."""
    own, similarity = list(moments(shown.trajectory, shown.url)), None
    rows = [_Row([moment]) for moment in own]
    if against:
        other = list(moments(against.trajectory, against.url))
        alignment = align(shown.trajectory, against.trajectory)
        rows, similarity = _side_by_side(own, other, alignment.pairs), alignment.similarity
    return PAGES.get_template("viewer/trajectory.html").render(
        trajectories=[side.trajectory for side in (shown, against) if side],
        agents=[side.agent for side in (shown, against) if side],
        rows=rows,
        first=next((number for number, row in enumerate(rows) if row.differs), None),
        similarity=similarity,
        milestones=against and _milestones(shown.trajectory, against.trajectory),
        action_ratio=against and action_ratio(shown.trajectory, against.trajectory),
        caveats=list(_caveats(shown.trajectory, against.trajectory)) if against else [],
        assets=assets,
        links=links,
        result=result,
    )


def link(name: str) -> str:
    """Returns the link from a run's `report.html` to the page of its trajectory folder `name`."""
    return f"{FOLDER}/{_page(name)}"


def anchor(name: str, column: int = 0) -> str:
    """Returns the id that a report gives to the episode in the trajectory folder `name`."""
    return quote(f"run{column}/{name}")


def run_of(trajectory: Trajectory) -> tuple[Path, str] | None:
    """Returns the folder of the run that holds a trajectory, and its name within that."""
    folder = trajectory.folder.resolve()
    run = next((parent for parent in folder.parents[:3] if (parent / SETTINGS).is_file()), None)
    return run and (run, folder.relative_to(run).as_posix())


def relative_url(path: Path, start: Path) -> str:
    """Returns a path's URL relative to `start`, so that a run can be moved or served."""
    return quote(Path(os.path.relpath(path.resolve(), start.resolve())).as_posix())


def write_run_pages(
    run: Path,
    names: Iterable[str],
    comparison: tuple[Path, int] | None = None,
    results: Iterable[Result] = (),
) -> None:
    """Writes a page for each of a run's trajectory folders, where `link` expects it.

    `comparison` is a report on several runs, and this one's column in it.
    """
    _copy_assets(run / FOLDER)
    result_of = {result.folder: result for result in results}
    for name in names:
        try:
            trajectory = Trajectory.load(run / name)
        except TrajectoryError:  # It never started, or was deleted to save space.
            continue
        here = run / FOLDER / name
        links = [Link("← Report", f"{relative_url(run / REPORT, here)}#{anchor(name)}")]
        if comparison:
            page, column = comparison
            links.append(Link("Comparison", f"{relative_url(page, here)}#{anchor(name, column)}"))
        _write(run / FOLDER, name, trajectory, None, links, result_of.get(name))


def write_pages(
    root: Path,
    folders: Sequence[Path],
    demonstrations: Sequence[Path],
    out: Path,
    *,
    searched: bool = False,
) -> Path:
    """Writes pages for the trajectory `folders` under `root`. Returns the one to open first.

    Each is set beside the demonstration that `tellerbox score` would choose. One trajectory and one
    demonstration are set side by side whatever they are, unless a folder was `searched` for it.
    """
    index, single = out / "index.html", len(folders) == 1
    named = single and len(demonstrations) == 1 and not searched
    shown = Demonstrations(map(Trajectory.load, demonstrations))
    listed: list[_Listed] = []
    paired = False
    for folder in folders:
        own = Trajectory.load(folder)
        found = shown.closest(own)
        against = Trajectory.load(demonstrations[0]) if named else found and found[0]
        paired |= bool(against)
        name = "." if single else folder.relative_to(root).as_posix()
        links = [] if single else [Link("← List", relative_url(index, out / name))]
        if (run := run_of(own)) and (report := run[0] / REPORT).is_file():
            links.append(Link("Report", f"{relative_url(report, out / name)}#{anchor(run[1])}"))
        _write(out, name, own, against, links)
        row = _Listed(name, _page(name), own.instruction, own.source, len(own.steps), own.report)
        listed.append(row)
    if demonstrations and not paired:
        raise TrajectoryError(
            f"None of the demonstrations is a successful one of a task in {root},"
            " in the same version and mode."
        )
    _copy_assets(out)
    if not single:
        PAGES.get_template("viewer/index.html").stream(listed=listed).dump(str(index), "utf-8")
    return index


def _milestones(own: Trajectory, against: Trajectory) -> Milestones | None:
    try:
        return compare(timed(own), against)
    except (Incompatible, TrajectoryError):  # It can still be looked at.
        return None


def _caveats(own: Trajectory, against: Trajectory) -> Iterator[str]:
    """Yields the reasons why a demonstration's steps may not be the right ones for `own`."""
    if not succeeded(against):
        yield "The demonstration did not succeed."
    if (own.task or own.instruction) != (against.task or against.instruction):
        yield f"The demonstration is of another task: {against.task or against.instruction}"
    elif own.seed != against.seed:
        yield (
            f"The demonstration is on another seed ({against.seed}, not {own.seed}),"
            " so its names and figures differ."
        )
    elif (own.task_version, own.mode) != (against.task_version, against.mode):
        yield "The demonstration is of another version of the task, or in another mode."


def _side_by_side(own: list[Moment], other: list[Moment], pairs: list[Pair]) -> list[_Row]:
    next_own, next_other = own[-1], other[-1]
    rows = [_Row([next_own, next_other])]
    for pair in reversed(pairs):
        left = None if pair.step is None else own[pair.step]
        right = None if pair.reference is None else other[pair.reference]
        ahead = next_other if left else next_own
        rows.append(_Row([left, right], not pair.same, ahead if ahead.step else None))
        next_own, next_other = left or next_own, right or next_other
    return rows[::-1]


def _page(name: str) -> str:
    return f"{quote(name)}/index.html"


def _copy_assets(out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for name in ("viewer.css", "viewer.js"):
        shutil.copyfile(STATIC / name, out / name)


def _write(
    out: Path,
    name: str,
    own: Trajectory,
    against: Trajectory | None,
    links: Sequence[Link],
    result: Result | None = None,
) -> None:
    here = out / name
    here.mkdir(parents=True, exist_ok=True)
    url = partial(relative_url, start=here)

    def shown(trajectory: Trajectory) -> Shown:
        return Shown(trajectory, url(trajectory.folder), agent_of(trajectory))

    page = render(
        shown(own), against and shown(against), assets=url(out), links=links, result=result
    )
    (here / "index.html").write_text(page, encoding="utf-8", errors="replace")
