"""Task templates, and what one is written with. A template and a seed give a task:
a brief, checks that read the engine, and a solution that reads the screen."""

from . import budget as budget
from .answers import OneOf
from .checks import Achieved, Answered, Check, Declined, Outcome, Paid, Transferred, Verdict
from .operator import Operator, Row, day, money, percent
from .registry import Difficulty, Skill, template
from .task import Task

__all__ = [
    "Achieved", "Answered", "Check", "Declined", "Difficulty", "OneOf", "Operator", "Outcome",
    "Paid", "Row", "Skill", "Task", "Transferred", "Verdict", "day", "money", "percent", "template",
]  # fmt: skip
