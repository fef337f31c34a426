"""The base of a dataclass that keeps immutable records in dicts."""

from copy import copy
from typing import Any, Self


class Tables:
    def copy(self) -> Self:
        """One with its own dicts, which share the records."""
        twin = copy(self)
        held: dict[str, Any] = vars(self)
        vars(twin).update({name: v.copy() for name, v in held.items() if type(v) is dict})
        return twin
