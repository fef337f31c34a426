"""A command that is imported when it is used, so that listing it loads none of Tellerbox."""

from typing import Any

import typer
from typer.core import TyperCommand


class LazyCommand(TyperCommand):
    """The function `name` of `commands/<module>.py`, with the text that its help begins with."""

    def __init__(self, name: str, module: str, help: str) -> None:
        super().__init__(name, help=help, rich_markup_mode=None)
        self._function, self._module = name, f"{__package__}.commands.{module}"

    def make_context(self, *args: Any, **kwargs: Any) -> Any:
        """Hands the arguments to the real command, which the group then invokes."""
        from ..rollouts.workers.startup import import_quickly

        app = typer.Typer(add_completion=False, rich_markup_mode=None)
        app.command(help=self.help)(getattr(import_quickly(self._module), self._function))
        return typer.main.get_command(app).make_context(*args, **kwargs)
