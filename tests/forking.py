"""Loads Tellerbox once, then forks a process for each job on stdin. conftest.py sends them.

A job is then what `python -c` would run, less the seconds that go to imports and cold caches.
For each, this prints the process's id and then its exit code.
"""

import gc
import json
import os
import pkgutil
import signal
import sys
import tempfile
from importlib import import_module
from types import ModuleType

gc.disable()


def warm_up():
    from tellerbox.apps.factory import create_app
    from tellerbox.cli import commands
    from tellerbox.engines.tools import tools
    from tellerbox.reports.viewer import PAGES
    from tellerbox.tasks.registry import find_template

    for command in pkgutil.iter_modules(commands.__path__):
        import_module(f"{commands.__name__}.{command.name}")
    for pages in PAGES, create_app(store=None).jinja_env:
        for name in pages.list_templates():
            pages.get_template(name)
    for task in "budget/pay-costliest-debt", "brokerage/buy-within-budget":
        for seed in 0, 1, 7:
            tools(find_template(task).build(seed)[0])


warm_up()
gc.freeze()
gc.enable()
for line in sys.stdin:  # noqa: B007
    if not (child := os.fork()):
        break
    print(child, flush=True)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
else:
    sys.exit()

job = json.loads(line)
signal.alarm(job["timeout"])
for number, path in enumerate([os.devnull, *job["outputs"]]):
    os.dup2(opened := os.open(path, os.O_WRONLY if number else os.O_RDONLY), number)
    os.close(opened)
os.chdir(job["folder"])
os.environ.clear()
os.environ.update(job["environment"])
tempfile.tempdir = None
sys.argv[1:] = job["arguments"]
main = sys.modules["__main__"] = ModuleType("__main__")
exec(job["code"], vars(main))
