"""Has the oracle solve a task on screen, as any agent would have to."""

from dataclasses import dataclass
from pathlib import Path

from ....agents.oracle import Oracle
from ....agents.play import AgentError, play
from ....sandbox import AsyncSandbox, Node
from ....tasks.registry import Template
from ....trajectories.results import folder_of
from ..grading import why_failed
from .narration import CheckedOracle

_CUT_OFF = Path(__file__).with_name("cut_off.js").read_text()


@dataclass(frozen=True)
class Solved:
    fault: str | None
    steps: int
    paths: list[str]
    """The pages that it passed through."""


async def solve(
    sandbox: AsyncSandbox,
    template: Template,
    seed: int,
    skin: str,
    viewport: tuple[int, int],
    out: Path | None,
    *,
    narration: bool,
) -> Solved:
    """Has the oracle play a task. With `out`, a failure's trajectory is kept there."""
    fault, paths = None, dict[str, list[str]]()

    async def find_cut_off() -> None:
        if (path := episode.observation.url or template.page) not in paths:
            paths[path] = await episode.evaluate(_CUT_OFF)

    async with sandbox.episode(
        template.id, seed, skin=skin, viewport=viewport, tree=True, source="scripted"
    ) as episode:
        task, worn = episode.spec.task, episode.spec.skin
        oracle = CheckedOracle(task, worn) if narration and template.app != "job" else Oracle(task)
        try:
            await play(episode, oracle, before_step=find_cut_off)
        except AgentError as error:
            fault = f"stops at step {episode.steps + 1}. {error}"
        report = await episode.finish()
        if report.ended_by == "max_steps":
            fault = f"needs more steps than max_steps, which is {template.max_steps}."
        elif not (fault or report.success):
            fault = f"fails. {why_failed(report)}"
        elif cut := [f"{texts[0]!r} on {path}" for path, texts in paths.items() if texts]:
            fault = fault or f"meets figures that are cut off: {', '.join(cut[:3])}."
        if isinstance(oracle, CheckedOracle) and oracle.faults:
            fault = fault or f"is badly narrated: {oracle.faults[0]}"
        if fault and not report.success:
            fault += _complaints(episode.observation.tree)
        if fault and out:
            await episode.save(out / folder_of(template.id, seed, 1))
        where = f"In the {worn} skin, its solution"
        return Solved(fault and f"{where} {fault}", report.steps, list(paths))


def _complaints(tree: Node | None) -> str:
    """Returns the last page's errors, such as a field that was left empty."""
    nodes = list(tree.walk()) if tree else []
    said = " ".join(node.name for node in nodes if node.role == "alert")
    fields = ", ".join(node.key or node.name for node in nodes if "invalid" in node.states)
    return f" The page{fields and f' marks {fields}, and'} says: {said}" if said else ""
