"""Scores a file of predictions against a split, a line at a time and without opening an image."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from ...actions import Action, ActionError
from ...trajectories.next_action.examples import (
    Label,
    Prediction,
    Rule,
    examples_file,
    read_line,
    read_lines,
)
from ..gestures import Gesture, gestures
from . import agentnet, distance
from .answers import same_answer
from .element import NEAR, accepted, matches


@dataclass
class Verdict:
    label: Label
    predicted: list[Action] = field(default_factory=list[Action])
    score: float = 0.0
    right_types: bool = False
    right_start: bool = False
    within: list[int] = field(default_factory=list[int])
    """By the distance rule, the thresholds at which it is right."""
    missing: bool = False
    error: str | None = None
    """Why the prediction could not be read, or why the agent gave none."""
    agent_failed: bool = False
    unclear: bool = False
    live: Literal["same effect", "other effect", "no world"] | None = None

    def line(self) -> dict[str, object]:
        return {
            "id": self.label.id,
            "score": self.score,
            "ground_truth": self.label.ground_truth,
            "predicted": self.predicted,
            "error": "There is no prediction." if self.missing else self.error,
            "live": self.live,
        }


class Rates(BaseModel):
    """The rates over all examples. One with no readable prediction is wrong."""

    examples: int
    accuracy: float
    type_accuracy: float
    first_action_accuracy: float
    """The share whose first action is right, by its box or, under that rule, by distance."""
    missing: int
    unparsable: int
    unclear: int
    """The answers that declare no value. An episode would ask back, and here they are wrong."""
    agent_errors: int
    """Lines that hold the agent's error in place of a prediction."""


class Evaluation(Rates):
    rule: Rule
    within: dict[int, float] | None
    """By the distance rule, the accuracy at each threshold, in grid units."""
    by_action: dict[str, Rates]
    """The rates by the ground truth's first action."""
    by_source: dict[str, Rates]
    by_app: dict[str, Rates]
    by_length: dict[str, Rates]
    live: dict[str, int] | None
    """The outcomes of the predictions that were run live."""


def verdicts(split: Path, predictions: Path, rule: Rule) -> Iterator[Verdict]:
    """Yields verdicts in the split's order, and then refuses any id that the split lacks."""
    examples, places = examples_file(split), dict[str, int]()
    for at, prediction in read_lines(predictions, Prediction):
        if places.setdefault(prediction.id, at) != at:
            raise ValueError(f"{predictions} repeats the id {prediction.id[:200]!r}.")
    judged = set[str]()
    with predictions.open("rb") as file:
        for _, label in read_lines(examples, Label):
            if label.id in judged:
                raise ValueError(f"{examples} repeats the id {label.id[:200]!r}.")
            judged.add(label.id)
            if (at := places.pop(label.id, None)) is None:
                yield Verdict(label, missing=True)
            else:
                file.seek(at)
                yield judge(label, read_line(file.readline(), Prediction), rule)
    if not judged:
        raise ValueError(f"{examples} has no examples.")
    if places:
        first = next(iter(places))[:200]
        raise ValueError(
            f"{predictions} has ids that {split} lacks, {len(places)} in all; the first is"
            f" {first!r}."
        )


def judge(label: Label, prediction: Prediction, rule: Rule) -> Verdict:
    try:
        actions = prediction.read(label.screen)
    except ActionError as error:
        why = prediction.error or prediction.garbled or error
        return Verdict(label, error=str(why), agent_failed=bool(prediction.error))
    guess, by_distance = gestures(actions, (), label.pointer), rule == "distance"
    truths = distance.without_boxes(label) if by_distance else accepted(label)
    near = distance.HEADLINE if by_distance else NEAR
    right = any(matches(label, truth, guess, near) for truth in truths)
    return Verdict(
        label,
        actions,
        score=agentnet.score(label, actions) if rule == "agentnet" else float(right),
        within=distance.right_within(label, truths, guess) if by_distance else [],
        right_types=right or _types(guess) in map(_types, truths),
        right_start=right or any(matches(label, truth[:1], guess[:1], near) for truth in truths),
        unclear=not right and _is_unclear(label, actions[-1]),
    )


def _is_unclear(label: Label, guess: Action) -> bool:
    truth = label.ground_truth[-1]
    if guess.action != "answer" or truth.action != "answer":
        return False
    return not guess.value and same_answer(label, truth.declared, guess.text) is None


def _types(step: list[Gesture]) -> list[str]:
    return [gesture.action.action for gesture in step]


class Scoreboard:
    def __init__(self, rule: Rule, *, live: bool) -> None:
        self._rule: Rule = rule
        self._cells = defaultdict[tuple[str, str, str, str], list[float]](lambda: [0.0] * 8)
        self._within = Counter[int]()
        self._live = dict.fromkeys(["same effect", "other effect", "no world"], 0) if live else None

    def add(self, verdict: Verdict) -> None:
        label = verdict.label
        app = label.task.partition("/")[0] if label.task else "other"
        length = "several actions" if label.ground_truth[1:] else "one action"
        cell = self._cells[label.ground_truth[0].action, label.source, app, length]
        marks = verdict.score, verdict.right_types, verdict.right_start
        unparsable = verdict.error is not None and not verdict.agent_failed
        faults = verdict.missing, unparsable, verdict.unclear, verdict.agent_failed
        for at, mark in enumerate((1, *marks, *faults)):
            cell[at] += mark
        self._within.update(verdict.within)
        if self._live and verdict.live:
            self._live[verdict.live] += 1

    def evaluation(self) -> Evaluation:
        def by(part: int) -> dict[str, Rates]:
            return {
                name: _rates([cell for key, cell in self._cells.items() if key[part] == name])
                for name in sorted({key[part] for key in self._cells})
            }

        whole = _rates(list(self._cells.values()))
        within = {near: self._within[near] / whole.examples for near in distance.THRESHOLDS}
        return Evaluation(
            **whole.model_dump(),
            rule=self._rule,
            within=within if self._rule == "distance" else None,
            by_action=by(0),
            by_source=by(1),
            by_app=by(2),
            by_length=by(3),
            live=self._live,
        )


def _rates(cells: list[list[float]]) -> Rates:
    count, score, types, starts, missing, unparsable, unclear, failed = map(
        sum, zip(*cells, strict=True)
    )
    return Rates(
        examples=int(count),
        accuracy=score / count,
        type_accuracy=types / count,
        first_action_accuracy=starts / count,
        missing=int(missing),
        unparsable=int(unparsable),
        unclear=int(unclear),
        agent_errors=int(failed),
    )
