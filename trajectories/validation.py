"""A validation error as one line, for the message about a file or an option."""

from pydantic import ValidationError


def first_fault(error: ValidationError, depth: int | None = None) -> str:
    """Returns `place: reason`, with no full stop. The place names at most `depth` fields."""
    fault = error.errors()[0]
    place = ".".join(map(str, fault["loc"][:depth]))
    reason = fault["msg"].removeprefix("Value error, ").rstrip(".")
    return f"{place}: {reason}" if place else reason
