"""Worlds and episodes in SQLite or PostgreSQL.
A stored world is its start state and a journal of commands."""

from .database import StoreError
from .store import Store, UnknownWorld

__all__ = ["Store", "StoreError", "UnknownWorld"]
