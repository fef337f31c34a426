"""Composition: values are found, goals act on them, and one builder makes a task of goals."""

from .builder import compose
from .goal import Goal, answer, each
from .records import Column, Records
from .value import Given, Lookup, Value, Wording, known, read, withheld

__all__ = [
    "Column", "Given", "Goal", "Lookup", "Records", "Value", "Wording", "answer", "compose", "each",
    "known", "read", "withheld",
]  # fmt: skip
