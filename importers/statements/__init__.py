"""Reads a bank's CSV, OFX or QFX export into accounts and signed transactions.
Where a file can be read in two ways, it stops and names the option that decides."""

from .options import Options
from .reader import read_statement
from .statement import Line, Statement, StatementAccount, StatementError

__all__ = ["Line", "Options", "Statement", "StatementAccount", "StatementError", "read_statement"]
