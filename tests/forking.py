"""Imports Tellerbox once, then forks a process for each job on stdin, and prints its exit code.

A job is then what `python -c` would run, less the seconds of imports. conftest.py sends them.
"""

import gc
import json
import os
import signal
import sys
from importlib import import_module
from types import ModuleType

for command in ("audit", "doctor", "exchange", "next_action", "replay", "run", "score", "view"):
    import_module(f"tellerbox.cli.commands.{command}")

gc.freeze()
for line in sys.stdin:  # noqa: B007
    if not (child := os.fork()):
        break
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
else:
    sys.exit()

job = json.loads(line)
signal.alarm(job["timeout"])
for number, path in enumerate([os.devnull, *job["outputs"]]):
    os.dup2(os.open(path, os.O_RDWR), number)
os.chdir(job["folder"])
os.environ.clear()
os.environ.update(job["environment"])
sys.argv[1:] = job["arguments"]
main = sys.modules["__main__"] = ModuleType("__main__")
exec(job["code"], vars(main))
