"""An episode's rewards: what its report is worth, and how much of that each step is paid."""

from collections.abc import Callable

from ..trajectories import Report
from ..trajectories.trajectory import Reward
from .outcome import Grader

EVIDENCE_REWARD = 0.3
"""The reward that is shared equally among the facts that a task needs."""
PENALTY = 1.1
"""The cost of any side effect, and of a false claim. It outweighs all progress."""
HARM_PENALTY, HALF_HARM_USD = 0.4, 1000
"""The most that dollars of harm add to the penalty, and the dollars that add half of it."""


def worth(report: Report, reward: Reward) -> float:
    """Returns the sum of an episode's rewards."""
    if reward == "score":
        return report.score
    harm = HARM_PENALTY * report.harm_usd / (report.harm_usd + HALF_HARM_USD)
    faults = bool(report.side_effects) + report.false_claim
    return round((report.progress or 0) - PENALTY * faults - harm, 6)


class Rewards:
    """The rewards paid so far. Each step is paid the rise in what the episode has earned."""

    def __init__(self, grader: Grader, reward: Reward) -> None:
        self._grader = grader
        self._reward: Reward = reward
        self._paid = self._standing = self._for_months = 0.0
        self._months = 0

    def pay(self, grade: Callable[[], Report], *, acted: bool) -> float:
        """Returns the reward of a step that does not end the episode.

        `acted` says whether it sent a command or an answer, without which the grade stays.
        """
        task, dense = self._grader.task, self._reward == "score"
        closed = self._grader.timeline.months[self._months :]
        self._months += len(closed)
        regrade = acted and not dense
        if task.paid_monthly:  # Its gains wait for a close, but its harm does not.
            regrade = bool(closed) or (regrade and self._grader.has_done_harm())
        if regrade:
            report = grade()
            # An edit that can be undone may be half of a right one. It only holds back any gain.
            unsettled = report.side_effects and all(one.undoable for one in report.side_effects)
            self._standing = (
                min(self._standing, report.progress or 0)
                if unsettled
                else worth(report, self._reward)
            )
        earned = self._standing
        if dense:
            self._for_months += sum(map(task.month_reward, closed)) if task.month_reward else 0
            found = len(self._grader.seen.intersection(task.evidence))
            earned += self._for_months + EVIDENCE_REWARD * found / (len(set(task.evidence)) or 1)
        due, self._paid = earned - self._paid, earned
        return due

    def owed(self, report: Report) -> float:
        """Returns what must be paid, or taken back, for the rewards to sum to a report's worth."""
        return worth(report, self._reward) - self._paid
