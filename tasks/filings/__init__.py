"""The filings viewer's templates. Importing a module registers those in it."""

from . import (
    anomalies,
    calculations,
    figures,
    live,
    red_flags,
    retrieval,
    trends,
    valuations,
    workflows,
)

__all__ = [
    "anomalies", "calculations", "figures", "live", "red_flags", "retrieval", "trends",
    "valuations", "workflows",
]  # fmt: skip
