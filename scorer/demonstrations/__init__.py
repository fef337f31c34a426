"""Compares a trajectory with a demonstration: which one, by its milestones, and by its path."""

from .choice import Demonstrations

__all__ = ["Demonstrations"]
