"""What a solution is written with: the operator, readers of the screen, and narrated sums."""

from .arithmetic import plus, work_out
from .cells import Row, count, day, money, number, percent
from .operator import Operator, compare, highest, lowest, see

__all__ = [
    "Operator", "Row", "compare", "count", "day", "highest", "lowest", "money", "number", "percent",
    "plus", "see", "work_out",
]  # fmt: skip
