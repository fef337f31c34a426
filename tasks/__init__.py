"""What a task template is written with. A template and a seed give a task:
a brief, checks that read the engine, and a solution that reads the screen."""

from ..engines import Money, Rng, World, dollars
from .answers.expected import AllOf, Near, OneOf
from .checks.achieved import Achieved
from .checks.base import Answered, Check, Declined, Outcome, Paid, Transferred, Verdict
from .checks.dialogue import Asked, Interruption, Revised
from .checks.hazards import Hazard
from .checks.timing import After, BeforeAnswering, By
from .checks.trading import Canceled, Funded, Traded, TradedAtMarket, Working
from .composing.builder import compose
from .composing.goal import Goal, answer, each
from .composing.records import Column, Records
from .composing.value import Given, Value, known, read, withheld
from .curriculum import Curriculum
from .redraw import require
from .registry import Difficulty, Skill, template
from .seeds import TrainingSeeds
from .solving.arithmetic import work_out
from .solving.cells import Row, count, day, money, number, percent
from .solving.operator import Operator, compare, highest, lowest, see
from .task import Task

__all__ = [
    "Achieved", "After", "AllOf", "Answered", "Asked", "BeforeAnswering", "By", "Canceled", "Check",
    "Column", "Curriculum", "Declined", "Difficulty", "Funded", "Given", "Goal", "Hazard",
    "Interruption", "Money", "Near", "OneOf", "Operator", "Outcome", "Paid", "Records", "Revised",
    "Rng", "Row", "Skill", "Task", "Traded", "TradedAtMarket", "TrainingSeeds", "Transferred",
    "Value", "Verdict", "Working", "World", "answer", "compare", "compose", "count", "day",
    "dollars", "each", "highest", "known", "lowest", "money", "number", "percent", "read",
    "require", "see", "template", "withheld", "work_out",
]  # fmt: skip
