"""The budgeting app's templates. Importing a module registers those in it."""

from . import bills, envelopes, goals, milestones, payments, payoff, questions, rebalance, register

__all__ = [
    "bills", "envelopes", "goals", "milestones", "payments", "payoff", "questions", "rebalance",
    "register",
]  # fmt: skip
