"""The error for a feature whose optional library is not installed."""

from collections.abc import Generator
from contextlib import contextmanager


@contextmanager
def needs_extra(feature: str, extra: str, package: str) -> Generator[None]:
    """Turns a failed import into a `ValueError` that says what to install."""
    try:
        yield
    except ImportError:
        how = f"pip install {package}, or uv run --extra {extra}"
        raise ValueError(f"{feature} needs the `{extra}` extra: {how}") from None
