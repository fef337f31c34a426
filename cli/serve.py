"""`tellerbox serve`."""

from contextlib import closing, suppress
from typing import Annotated, Literal

import typer

from ..apps import AppServer
from ..store import Store


def serve(
    apps_port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    only: Annotated[Literal["apps"], typer.Option(help="What to serve.")] = "apps",
) -> None:
    """Serve the apps on loopback, to open in a browser of your own."""
    with closing(Store()) as store:
        try:
            server = AppServer(store, apps_port)
        except OSError as error:
            problem = f"Cannot listen on port {apps_port}: {error.strerror}."
            raise ValueError(f"{problem} Choose another with --apps-port.") from None
        with closing(server), suppress(KeyboardInterrupt):
            typer.echo(f"The apps are at {server.url}/budget/ and /brokerage/ (Ctrl-C stops them)")
            server.wait()
