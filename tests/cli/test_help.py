"""The help, and what the command line imports to give it."""

import re

import pytest

MODULES_AT_EXIT = """
import atexit, sys

atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from tellerbox.cli.main import main

main()
"""
SLOW_LIBRARIES = {"flask", "numpy", "PIL", "playwright", "rich", "sqlalchemy"}


@pytest.mark.parametrize("arguments", ["--help", "", "import --help", "rnu"])
def test_listing_the_commands_imports_none_of_them(python, arguments):
    done = python(MODULES_AT_EXIT, *arguments.split(), fresh=True)
    assert re.search("Commands:|Did you mean 'run'", done.stdout + done.stderr)
    modules = set(done.stderr.splitlines()[-1].split())
    ours = {name for name in modules if name.startswith("tellerbox.")}
    assert ours == {"tellerbox.cli", "tellerbox.cli.main", "tellerbox.cli.lazy"}
    assert modules & SLOW_LIBRARIES == set()


def test_a_command_imports_no_other(python):
    modules = python(MODULES_AT_EXIT, "tasks", "budget/rebalance", fresh=True).stderr.split()
    commands = [name for name in modules if name.startswith("tellerbox.cli.commands.")]
    assert commands == ["tellerbox.cli.commands.tasks"]
    assert "tellerbox.sandbox" not in modules


@pytest.mark.parametrize(("group", "count"), [([], 19), (["import"], 4)])
def test_each_listed_command_has_help_that_opens_as_the_list_does(tellerbox, group, count):
    rows = re.findall(r"(?m)^  (\w+)  +(.*)", tellerbox(*group, "--help").stdout)
    assert len(rows) == count
    for name, summary in rows:
        usage, _, text = tellerbox(*group, name, "--help").stdout.partition("\n\n")
        assert usage.startswith(" ".join(["Usage: tellerbox", *group, name]))
        assert " ".join(text.split()).startswith(summary.removesuffix("..."))
