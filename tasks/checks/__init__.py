"""Checks: what must be true when an episode ends, and which changes that accounts for."""

from .achieved import Achieved, Either
from .base import Answered, Check, Declined, Move, Outcome, Paid, Transferred, Verdict
from .dialogue import Asked, Interruption, Revised
from .hazards import Hazard
from .timing import After, BeforeAnswering, By, NotDeclined
from .trading import Canceled, Funded, Traded, TradedAtMarket, Working

__all__ = [
    "Achieved", "After", "Answered", "Asked", "BeforeAnswering", "By", "Canceled", "Check",
    "Declined", "Either", "Funded", "Hazard", "Interruption", "Move", "NotDeclined", "Outcome",
    "Paid", "Revised", "Traded", "TradedAtMarket", "Transferred", "Verdict", "Working",
]  # fmt: skip
