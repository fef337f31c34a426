"""The rules for a job, which has many right routes: where its dollars were lost."""

from collections.abc import Iterable

from ...trajectories import Report
from ...trajectories.report import CheckpointResult
from .finding import Finding


class Shortfall:
    """A job's last report, and the steps in which each of its checkpoints changed."""

    def __init__(self, report: Report) -> None:
        self._report, self._earned = report, dict[str, float]()
        self._changed: dict[str, int] = {}
        self._harmed: dict[str, int] = {}

    def note(self, step: int, so_far: Report) -> None:
        """Takes the grade after a step that sent a command."""
        earned = {point.name: point.earned for point in so_far.checkpoints}
        self._changed |= {
            name: step for name in earned if earned[name] != self._earned.get(name, 0)
        }
        self._earned = earned
        effects = (_subject(effect.description) for effect in so_far.side_effects)
        self._harmed = {name: self._harmed.get(name, step) for name in effects}

    def mistake(self) -> Finding | None:
        """Returns the first command whose side effect still stands."""
        findings = (
            Finding("wrong_record", step, effect.description[:300])
            for effect in self._report.side_effects
            if (step := self._harmed.get(_subject(effect.description))) is not None
        )
        return min(findings, key=lambda finding: finding.cause_step, default=None)

    def poor_work(self) -> Finding | None:
        """Finds work that was badly done or badly chosen, unless more was lost by leaving work."""
        points = self._report.checkpoints
        # Work that was only begun may have cost a fee.
        left = [point for point in points if -point.reference / 2 < point.earned <= 0]
        done = [point for point in points if point.name in self._changed and point not in left]
        poor = [point for point in done if point.earned < point.reference]
        if _lost(poor) > _lost(left):
            detail = f"{poor[0].name}: {poor[0].detail}"
            return Finding("wrong_value", self._changed[poor[0].name], detail[:300])
        instead = [point for point in done if point.earned > 0 >= point.reference]
        if instead and left and -2 * _lost(instead) >= _lost(left):
            first = min(instead, key=lambda point: self._changed[point.name])
            detail = f"It took up {first.name}, which a better plan leaves for {left[0].name}."
            return Finding("wrong_record", self._changed[first.name], detail[:300])
        return None


def _subject(description: str) -> str:
    """Returns what a side effect is about, since the rest of its words may change with time."""
    return description.partition(": ")[0]


def _lost(points: Iterable[CheckpointResult]) -> float:
    return sum(point.reference - point.earned for point in points)
