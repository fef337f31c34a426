"""`tellerbox doctor`."""

import asyncio

import typer

from ...sandbox import AsyncSandbox
from ...trajectories.trajectory import VERSION


def doctor() -> None:
    typer.echo(f"Tellerbox {VERSION}")
    asyncio.run(_examine())


async def _examine() -> None:
    async with AsyncSandbox() as sandbox:
        typer.echo(f"Database: {sandbox.services.store.address}")
        browser = await sandbox.services.browser()
        typer.echo(f"Browser: Chromium {browser.version} at {sandbox.services.chromium}")
        async with sandbox.episode("budget/pay-costliest-debt") as episode:
            await episode.step({"action": "screenshot"})
        typer.echo("An episode opened and took a step. All is well.")
