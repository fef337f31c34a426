"""The report on a run, or on several side by side."""

from collections.abc import Callable, Sequence
from itertools import combinations, groupby
from pathlib import Path

from ..trajectories import Trajectory, TrajectoryError
from ..trajectories.results import Result, RunSettings, Summary
from . import viewer
from .capabilities import MEASURES, WEAK, by_turns, calibration, capability_map, cell
from .comparison import Run, comparable, disagreements, other_versions
from .differences import differences
from .jobs import JobGrid

DETAILED = 20
"""How many episodes of each task are listed, failures first, beside those that the page links."""
MOST_DISAGREEMENTS = 200


EpisodeLinks = Callable[[Run, str, Trajectory], Sequence[viewer.Link]]
"""A function that gives the links beside a listed episode, from its run and its folder's name."""


class _Column:
    """All that the page says of one run."""

    def __init__(self, run: Run, number: int, linked: Sequence[Result]) -> None:
        self.run, self.number, self.id = run, number, f"run{number}"
        self.success, self.jobs = cell(run.scored), JobGrid.of(run.scored)
        self.map, self.calibration = capability_map(run.scored), calibration(run.scored)
        self.rows = {(row.group, row.name): row for row in self.map}
        weak = (r for row in self.map for each in row.cells if each for r in each.worst)
        self.skins = {
            skin: cell([result for result in run.scored if result.skin == skin])
            for skin in run.summary.by_skin
        }
        falls = [(trap, result) for result in run.scored for trap in result.hazards if trap.fell]
        self.costliest = {t.kind: r for t, r in sorted(falls, key=lambda fall: fall[0].harm_usd)}
        self.causes = {
            cause: by_turns([result for result in run.scored if result.cause == cause])
            for cause in run.summary.causes
        }
        caused = (result for results in self.causes.values() for result in results)
        wanted = {result.folder for result in (*weak, *linked, *caused, *self.costliest.values())}
        self.tasks = {t: list(group) for t, group in groupby(run.results, lambda r: r.task)}
        self.listed = {
            task: [
                result
                for place, result in enumerate(sorted(results, key=lambda r: bool(r.success)))
                if place < DETAILED or result.folder in wanted
            ]
            for task, results in self.tasks.items()
        }

    def anchor(self, result: Result) -> str:
        return viewer.anchor(result.folder, self.number)

    def trajectory(self, result: Result) -> Trajectory | None:
        try:
            return Trajectory.load(self.run.folder / result.folder)
        except TrajectoryError:  # It never started, or was deleted to save space.
            return None


def write_report(folder: Path, settings: RunSettings, results: Sequence[Result]) -> None:
    write_page([Run(settings.agent, folder, settings, results)], folder / viewer.REPORT)


def write_page(runs: Sequence[Run], page: Path) -> list[Run]:
    """Writes a report, and each run's viewer pages in its folder. Returns the runs as compared."""

    def links(run: Run, name: str, _: Trajectory) -> list[viewer.Link]:
        url = viewer.relative_url(run.folder, page.resolve().parent)
        return [viewer.Link("Step through", f"{url}/{viewer.link(name)}")]

    columns, html = _render(runs, links, None)
    for column in filter(lambda column: not column.run.folder.is_file(), columns):
        names = (result.folder for results in column.listed.values() for result in results)
        comparison = (page, column.number) if len(columns) > 1 else None
        viewer.write_run_pages(column.run.folder, names, comparison, column.run.results)
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text(html, encoding="utf-8", errors="replace")
    return [column.run for column in columns]


def render_report(run: Run, episode_links: EpisodeLinks, back: viewer.Link) -> str:
    """Returns a run's report for a server, whose viewer has addresses of its own."""
    return _render([run], episode_links, back)[1]


def _render(
    runs: Sequence[Run], episode_links: EpisodeLinks, back: viewer.Link | None
) -> tuple[list[_Column], str]:
    compared = comparable(runs)
    differing = disagreements(compared)
    listed = differing[:MOST_DISAGREEMENTS]
    columns = [
        _Column(run, number, [same[number] for same in listed])
        for number, run in enumerate(compared)
    ]
    return columns, viewer.PAGES.get_template("report/page.html").render(
        columns=columns,
        differing=differing,
        differences=zip(combinations(compared, 2), differences(compared), strict=True),
        listed=listed,
        other_versions=other_versions(runs),
        measures=MEASURES,
        weak=WEAK,
        summary_of=Summary.of,
        cell=cell,
        episode_links=episode_links,
        back=back,
    )
