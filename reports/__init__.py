"""Static pages about a run, which open from disk and fetch nothing.
`write_report` writes `report.html` into a run's folder."""

from .run_report import write_report

__all__ = ["write_report"]
