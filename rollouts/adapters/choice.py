"""The tasks and seeds of an evaluation, as another library's options name them."""

from collections.abc import Sequence

from ...tasks.registry import Template, find_template
from ..run.seeds import read_seeds
from ..run.selection import Selection

Listed = str | int | Sequence[str | int]
"""One value, several, or a text with commas between them."""


def chosen(tasks: Listed, seeds: Listed) -> list[tuple[Template, int]]:
    """Returns what `tellerbox run` would play, seed by seed, since near seeds share their data."""
    globs = [glob.strip() for glob in _joined(tasks).split(",")]
    jobs = Selection(globs, stored_world=False).jobs(read_seeds(_joined(seeds)), 1, None)
    return [(find_template(job.task), job.seed) for job in sorted(jobs, key=lambda job: job.seed)]


def _joined(values: Listed) -> str:
    return str(values) if isinstance(values, str | int) else ",".join(map(str, values))
