"""The commands, and the one place where an error becomes a line and an exit code."""

import sys

import typer
from typer.core import TyperGroup

from .lazy import LazyCommand

_COMMANDS = (
    LazyCommand(
        "run",
        "run",
        "Run an agent on tasks, and record and grade each episode. Run again, it resumes.\n\n"
        "With no task and no agent, it is the demo: the oracle on five tasks.",
    ),
    LazyCommand(
        "report",
        "report",
        "Write a run's report again, or set runs side by side on the episodes scored in all.",
    ),
    LazyCommand(
        "verify", "suites", "Check a suite's results file, by playing every episode in it again."
    ),
    LazyCommand(
        "freeze",
        "suites",
        "Lock a new suite's episodes. Run again, it says what has changed since.",
    ),
    LazyCommand("tasks", "tasks", "List the task templates."),
    LazyCommand(
        "audit",
        "audit",
        "Prove that each task can be solved, and that its grader passes nothing else.",
    ),
    LazyCommand(
        "record",
        "record",
        "Open the studio, where people record demonstrations. Run again, its queue resumes.",
    ),
    LazyCommand(
        "pack",
        "record",
        "Check the recordings that passed, and pack them without frames, to be contributed.",
    ),
    LazyCommand(
        "view",
        "view",
        "Step through trajectories in a browser, with each action drawn on its frame.",
    ),
    LazyCommand(
        "replay",
        "replay",
        "Run trajectories again, and compare every world digest and every frame.",
    ),
    LazyCommand(
        "score",
        "score",
        "Grade saved episodes again from their journals, with no browser.\n\n"
        "Several runs are compared on the tasks and seeds that are valid in all.",
    ),
    LazyCommand(
        "split",
        "next_action",
        "Make next-action examples from successful demonstrations on test seeds,"
        " and imported ones.",
    ),
    LazyCommand(
        "predict",
        "next_action",
        "Ask an agent for the next step of each example. Run again, it resumes.",
    ),
    LazyCommand(
        "evaluate",
        "next_action",
        "Score predictions against a split. One that is missing or unparsable is wrong.",
    ),
    LazyCommand(
        "export",
        "exchange",
        "Write successful trajectories on training seeds as fine-tuning data, or any as GIFs.",
    ),
    LazyCommand(
        "mcp",
        "servers.mcp",
        "Serve one episode to an MCP client on stdio, and record and grade it.",
    ),
    LazyCommand("serve", "servers.serve", "Serve the apps, the sandbox API and the studio."),
    LazyCommand(
        "doctor", "doctor", "Say which database and browser are in use, or how to get them."
    ),
)
_IMPORTS = (
    LazyCommand(
        "statement",
        "importing",
        "Import a bank statement. The flags settle what a file leaves open.",
    ),
    LazyCommand(
        "companyfacts",
        "importing",
        "Import real companies' reported figures, for the statement pages and questions.",
    ),
    LazyCommand("agentnet", "exchange", "Turn AgentNet's human demonstrations into trajectories."),
    LazyCommand(
        "financegym",
        "exchange",
        "Turn Parquet files in FinanceGym's layout into a split, for predict and evaluate.",
    ),
)
_importing = TyperGroup(
    name="import",
    commands=_IMPORTS,
    help="Bring in outside worlds and demonstrations.",
    rich_markup_mode=None,
)
app = TyperGroup(
    commands=[*_COMMANDS, _importing],
    help="A sandbox where GUI agents operate finance software.",
    rich_markup_mode=None,
)


def main() -> None:
    try:
        code = app(sys.argv[1:] or ["--help"], prog_name="tellerbox", standalone_mode=False)
    except typer.TyperException as error:
        code = _complain(error.format_message(), 2)
    except (ValueError, OSError) as error:
        code = _complain(str(error), 2)
    except Exception as error:
        # Imported only now, since they bring in the whole sandbox.
        from ..sandbox import SandboxError
        from ..sandbox.browser.launch import NoBrowser
        from ..store.database import StoreError

        if not isinstance(error, SandboxError | StoreError):
            raise
        code = _complain(str(error), 2 if isinstance(error, StoreError | NoBrowser) else 1)
    sys.exit(code or 0)


def _complain(message: str, code: int) -> int:
    print(f"tellerbox: {' '.join(message.split())}", file=sys.stderr)
    return code
