"""File writes that are safe against a kill, and against a second run of the same command."""

import errno
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout


def write_whole(path: Path, content: bytes) -> None:
    """Replaces a file's content atomically. A kill may leave `<name>.new` beside it."""
    draft = path.with_name(f"{path.name}.new")
    with writing_to(path):
        draft.write_bytes(content)
    draft.replace(path)


@contextmanager
def writing_to(path: Path) -> Generator[None]:
    """Puts `path` in the error of a full disk or quota, which by itself names no file."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) and not error.filename:
            error.filename = str(path)
        raise


@contextmanager
def sole_writer(out: Path, lock: Path | None = None) -> Generator[None]:
    """Holds a lock, by default a hidden file beside `out`, or raises if another process does."""
    try:
        held = FileLock(lock or out.with_name(f".{out.name}.lock")).acquire(blocking=False)
    except Timeout:
        raise ValueError(f"Another run is writing to {out}.") from None
    with held:
        yield
