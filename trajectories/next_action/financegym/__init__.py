"""Reads Parquet files in FinanceGym's layout as a split, with their own messages and tools.

It needs pyarrow, from the `data` extra.
"""

from .importing import import_financegym

__all__ = ["import_financegym"]
