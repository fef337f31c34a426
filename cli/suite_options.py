"""What `run --suite` does with the other options of `run`."""

from typing import Any

import typer

from ..rollouts.suites.suite import Suite, built_in
from .terminal import read_viewport

_FROZEN = "globs", "seeds", "mode", "skin", "viewport", "attempts", "max_steps", "mix", "world"


def check_options(context: typer.Context, suite: Suite) -> None:
    """Refuses each option that was given, and that would change what a suite measures."""
    own = suite.definition
    same: dict[str, Any] = {"mode": own.mode, "skin": own.skin, "attempts": 1}
    # A file of templates is code, which could alter the built-in ones.
    for name in (*_FROZEN, *["tasks_file"] * (suite.name in built_in())):
        source, value = context.get_parameter_source(name), context.params[name]
        if not source or source.name == "DEFAULT" or value in (None, (), []):
            continue
        if read_viewport(value) != own.viewport if name == "viewport" else value != same.get(name):
            given = "Naming tasks" if name == "globs" else f"--{name.replace('_', '-')}"
            raise ValueError(f"{given} would change what {suite.name} measures. Leave it out.")
