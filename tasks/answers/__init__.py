"""Answers: the kinds that a task can expect, and the readers of what an agent declares."""
