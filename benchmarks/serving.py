"""A `tellerbox serve` for a benchmark, with its database and temporary files in one folder."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

TELLERBOX = Path(sys.executable).with_name("tellerbox")


class Server(NamedTuple):
    url: str
    folder: Path
    process: psutil.Popen


@contextmanager
def server(processes: int = 1) -> Generator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        command = [TELLERBOX, "serve", "--only=api", "--port=0", f"--processes={processes}"]
        own = {"TELLERBOX_DATABASE_URL": f"sqlite:///{folder}/benchmark.db", "TMPDIR": folder}
        with psutil.Popen(
            command, env=os.environ | own, stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                yield Server(
                    process.stdout.readline().split()[4].rstrip(","), Path(folder), process
                )
            finally:
                process.terminate()
