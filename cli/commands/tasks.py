"""`tellerbox tasks`."""

import typer

from ...tasks.registry import JOBS, select
from ..terminal import AsJson, Globs, print_json


def tasks(
    globs: Globs = None,
    as_json: AsJson = False,
) -> None:
    found = select(globs or ("*", JOBS))
    if as_json:
        fields = "id", "app", "difficulty", "skills", "held_out"
        print_json([{name: getattr(template, name) for name in fields} for template in found])
        return
    width = max(len(template.id) for template in found)
    for template in found:
        skills = ", ".join(template.skills) + " (held out)" * template.held_out
        typer.echo(f"{template.id:{width}}  {template.difficulty:6}  {skills}")
