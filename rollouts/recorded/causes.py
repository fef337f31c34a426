"""Finds the causes of failure for a run whose results lack them."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ...scorer.causes.diagnosis import diagnose_saved
from ...scorer.compatibility import Incompatible
from ...trajectories import Trajectory, TrajectoryError
from ...trajectories.results import Result


def with_causes(run: Path, results: Sequence[Result]) -> list[Result]:
    """Diagnoses each such failure whose trajectory this release can still grade."""

    def explained(result: Result) -> Result:
        if result.status == "ok" and not (result.success or result.cause):
            with suppress(Incompatible, TrajectoryError):
                finding = diagnose_saved(Trajectory.load(run / result.folder))
                return result.model_copy(update=finding._asdict())
        return result

    return list(map(explained, results))
