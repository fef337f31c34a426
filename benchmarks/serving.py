"""A `tellerbox serve` for a benchmark, with its database and temporary files in one folder."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

TELLERBOX = Path(sys.executable).with_name("tellerbox")


@contextmanager
def server() -> Generator[tuple[str, Path]]:
    """Gives the server's address and its folder."""
    with tempfile.TemporaryDirectory() as folder:
        command = [TELLERBOX, "serve", "--only=api", "--port=0"]
        own = {"TELLERBOX_DATABASE_URL": f"sqlite:///{folder}/benchmark.db", "TMPDIR": folder}
        with subprocess.Popen(
            command, env=os.environ | own, stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                yield process.stdout.readline().split()[4].rstrip(","), Path(folder)
            finally:
                process.terminate()
