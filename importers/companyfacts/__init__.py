"""Reads the SEC's companyfacts JSON, and builds a world around the companies in it."""

from .reader import read_companyfacts
from .world import world_of

__all__ = ["read_companyfacts", "world_of"]
