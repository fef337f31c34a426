"""The terminal's templates. Importing a module registers those in it."""

from . import derivatives, fundamentals, holdings, orders, prices, screens, watching

__all__ = ["derivatives", "fundamentals", "holdings", "orders", "prices", "screens", "watching"]
