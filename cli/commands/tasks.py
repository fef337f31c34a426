"""`tellerbox tasks`."""

import typer

from ...tasks.registry import select
from ..terminal import AsJson, Globs, print_json


def tasks(
    globs: Globs = None,
    as_json: AsJson = False,
) -> None:
    found = select(globs or ())
    if as_json:
        print_json(
            [
                {"id": t.id, "app": t.app, "difficulty": t.difficulty, "skills": t.skills}
                for t in found
            ]
        )
        return
    width = max(len(template.id) for template in found)
    for template in found:
        typer.echo(f"{template.id:{width}}  {template.difficulty:6}  {', '.join(template.skills)}")
