"""`tellerbox mcp`."""

import asyncio
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from ....apps.skins import SKINS
from ....rollouts.adapters.attempt import Attempt
from ....sandbox import Sandbox
from ....sandbox.extras import needs_extra
from ....trajectories import Trajectory
from ....trajectories.files import sole_writer
from ....trajectories.trajectory import INDEX, Mode
from ... import terminal
from ...stopping import stoppable


def mcp(
    task: Annotated[str, typer.Argument(help="A task's id.")],
    out: Annotated[Path, typer.Option(help="Gets the trajectory, with its grade.")],
    seed: int = 0,
    mode: Mode = "gui",
    skin: str = SKINS[0],
    viewport: str = terminal.VIEWPORT,
    max_steps: Annotated[int | None, typer.Option(help="By default, the task's own.")] = None,
    tasks_file: terminal.TasksFile = None,
) -> None:
    with needs_extra("This", "mcp", "mcp"):
        from ....rollouts.adapters.mcp import EpisodeTools, serve
    with redirect_stdout(sys.stderr):  # Stdout is the client's.
        terminal.load_own(tasks_file)
    options = {"mode": mode, "skin": skin, "viewport": terminal.read_viewport(viewport)}
    out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)

    async def work(attempt: Attempt) -> None:
        tools = EpisodeTools(attempt)
        try:
            # The server's read of stdin cannot be cancelled, and a signal must not wait for it.
            await asyncio.shield(serve(tools))
        finally:
            if attempt.fault:
                raise attempt.fault
            report = attempt.finish()
            verdict = "succeeded" if report.success else "failed"
            terminal.note(f"The episode {verdict}, with score {report.score:g}. It is in {out}.")

    with sole_writer(out):
        # Clients start a server again at will. That must not erase a result, or give another try.
        if (out / INDEX).exists() and Trajectory.load(out).steps:
            raise ValueError(f"{out} holds an episode that was played. Choose another --out.")
        with stoppable("Stopped.") as run, Sandbox() as box:
            episode = box.episode(task, seed, record_to=out, max_steps=max_steps, **options)
            run(work(Attempt(episode)))
