"""The rule for examples with no boxes: as the default one, with each point judged by distance."""

from collections.abc import Sequence

from ...trajectories.next_action.examples import Label
from ..gestures import Gesture, gestures
from .element import matches

THRESHOLDS = 10, 25, 50, 100
"""The distances, in grid units, at which accuracy is given."""
HEADLINE = 25


def without_boxes(label: Label) -> list[list[Gesture]]:
    return [gestures(actions, (), label.pointer) for actions, _ in label.ways]


def right_within(
    label: Label, truths: Sequence[Sequence[Gesture]], guess: Sequence[Gesture]
) -> list[int]:
    """Returns the thresholds at which a prediction is right."""
    return [near for near in THRESHOLDS if any(matches(label, t, guess, near) for t in truths)]
