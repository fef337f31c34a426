"""The frames of a recording: a numbered PNG file for each, and one copy on disk of equal ones."""

import hashlib
import shutil
from pathlib import Path

from .files import writing_to
from .trajectory import FRAMES


class FrameFiles:
    """The frames of one trajectory folder. No file is ever rewritten, so each may be linked to."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._digests: list[bytes] = []
        self._first_with: dict[bytes, Path] = {}
        (folder / FRAMES).mkdir(exist_ok=True)

    @property
    def latest(self) -> str | None:
        """The last frame's path within the folder."""
        return _name(len(self._digests) - 1) if self._digests else None

    def add(self, png: bytes) -> None:
        digest, path = hashlib.sha256(png).digest(), self._folder / _name(len(self._digests))
        with writing_to(path):
            if not _link(self._first_with.get(digest), path):
                path.write_bytes(png)
        self._note(digest, path)

    def take(self, other: "FrameFiles", *, share: bool) -> None:
        """Adds another folder's frames. With `share`, the two folders hold one copy of each."""
        for digest in list(other._digests):
            source, path = other._first_with[digest], self._folder / _name(len(self._digests))
            if not _link(self._first_with.get(digest, source if share else None), path):
                shutil.copyfile(source, path)
            self._note(digest, path)

    def _note(self, digest: bytes, path: Path) -> None:
        self._digests.append(digest)
        self._first_with.setdefault(digest, path)


def _name(number: int) -> str:
    return f"{FRAMES}/{number:04}.png"


def _link(source: Path | None, path: Path) -> bool:
    """Makes a hard link, and returns whether it could. Some file systems have none."""
    try:
        if source:
            path.hardlink_to(source)
    except OSError:
        return False
    return source is not None
