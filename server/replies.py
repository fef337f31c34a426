"""The replies that a server has given, kept where its successor finds them.

They are on disk, since a reply may hold a large tree or result, and any of 10,000 may be asked
for again.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ..trajectories.files import write_whole

_PREFIX, _LOCK, _SCRATCH = "tellerbox-server-", ".lock", ".tmp"
_TURN = ".turn"
"""A lock around each try of a folder's main lock. Two processes that tried it at once would take
each other for its server, and one that tried it as it was made would take that server for dead."""


class Replies:
    """One episode's replies, by step index."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._unwritten: dict[int, bytes] = {}
        folder.mkdir(parents=True, exist_ok=True)

    def get(self, index: int) -> bytes | None:
        if index in self._unwritten:
            return self._unwritten[index]
        path = self._folder / f"{index}.json"
        return path.read_bytes() if path.exists() else None

    def put(self, index: int, reply: bytes) -> None:
        try:
            write_whole(self._folder / f"{index}.json", reply)
        except OSError:  # The step has been committed, so its client must still get this reply.
            self._unwritten = {index: reply}

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


class ReplyCache:
    """One server's replies, so that a repeated request acts once. Its lock shows that it lives."""

    def __init__(self) -> None:
        self._home = Path(tempfile.mkdtemp(prefix=_PREFIX))
        self._lock = FileLock(self._home / _LOCK, thread_local=False)
        with FileLock(self._home / _TURN):
            self._lock.acquire()
        self.scratch = self._home / _SCRATCH
        """A folder for the server's temporary files. If it is killed, the next one deletes them."""
        self.scratch.mkdir()
        self._abandoned = [home for home in self._others() if not _is_held(home)]
        for home in self._abandoned:
            _keep_only_replies(home)

    def replies(self, id: str) -> Replies:
        return Replies(self._home / id)

    def held_elsewhere(self, id: str) -> bool:
        """Whether another server on this machine has the episode, and is running."""
        return any((home / id).exists() and _is_held(home) for home in self._others())

    def inherit(self, id: str) -> Replies:
        for home in self._others():
            with suppress(OSError):
                (home / id).rename(self._home / id)
        return self.replies(id)

    def sweep(self) -> None:
        """Delete what is left of the servers that were dead when this one started."""
        while self._abandoned:
            shutil.rmtree(self._abandoned.pop(), ignore_errors=True)

    def close(self) -> None:
        """Leaves the replies of episodes that were not deleted, for the next server."""
        self.sweep()
        _keep_only_replies(self._home)
        self._lock.release()

    def _others(self) -> Iterator[Path]:
        for home in self._home.parent.glob(f"{_PREFIX}*"):
            with suppress(OSError):  # Anyone may write to the temporary folder.
                ours = home.lstat().st_uid == self._home.stat().st_uid
                if ours and home != self._home and (home / _LOCK).exists():
                    yield home


def _keep_only_replies(home: Path) -> None:
    shutil.rmtree(home / _SCRATCH, ignore_errors=True)
    if not any(home.glob("*/*.json")):
        shutil.rmtree(home, ignore_errors=True)


def _is_held(home: Path) -> bool:
    try:
        with FileLock(home / _TURN), FileLock(home / _LOCK).acquire(blocking=False):
            return False
    except Timeout:
        return True
    except FileNotFoundError:  # Another server has just deleted the folder.
        return False
