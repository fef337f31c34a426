"""`tellerbox serve`."""

from typing import Annotated, Literal

import typer

from ....server import serving, studio
from ...terminal import TOKEN_HINT, Host, Public


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The API's; 0 picks one.")] = 7860,
    apps_port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    only: Annotated[Literal["apps", "api"] | None, typer.Option(help="Serve just one.")] = None,
    host: Host = "127.0.0.1",
    public: Public = False,
    openenv: Annotated[bool, typer.Option("--openenv", help="Add OpenEnv's routes.")] = False,
    processes: Annotated[int, typer.Option(min=1, help="How many share the episodes.")] = 1,
) -> None:
    serving.serve(
        _announce,
        host=host,
        port=port,
        apps_port=apps_port,
        only=only,
        public=public,
        openenv=openenv,
        studio=studio.mount,
        processes=processes,
    )


def _announce(at: serving.Addresses) -> None:
    if at.apps:
        typer.echo(f"The apps are at {at.apps}/")
    if at.api:
        typer.echo(f"The API is at {at.api}, and described at /docs")
        typer.echo(f"The studio is at {at.api}/studio")
    if at.token:
        typer.echo(TOKEN_HINT)
    typer.echo("Ctrl-C stops the server.")
