"""Runs a finished recording's actions again as an episode, whose frames and grade are kept."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from ...actions import Action
from ...sandbox import Node
from ...sandbox.episode.local import LocalEpisode
from ...sandbox.episode.rerun import rerun
from ...sandbox.episode.services import Services
from ...sandbox.episode.spec import EpisodeSpec
from ...trajectories import Report, Trajectory
from ...trajectories.trajectory import AND
from .drafts import EVENTS, PERFORMED, Draft
from .live.page import LivePage
from .script import Group, Script

RAW = "raw"
"""The folder in which a recording that ran differently keeps its raw events."""
STAGING = "take"


@dataclass(frozen=True)
class VerifiedRun:
    episode: LocalEpisode
    actions: list[list[Action]]
    report: Report
    """Its grade, which the operator must not learn while the steps can still be changed."""
    differences: list[str]
    """The ways in which it differs from what the operator saw."""
    seen: bytes
    """The operator's last frame."""

    def save(self, draft: Draft, script: Script, staged: Path, place: Path) -> Trajectory:
        """Complete the episode's copy in `staged`, then move it to its place all at once."""
        bare = Trajectory.load(staged)
        steps = [
            step.model_copy(update={"narration": said.text, "narrated_later": said.later})
            if (said := group.narration)
            else step
            for step, group in zip(bare.steps, script.groups(), strict=False)
        ]
        who = {"source": script.source, "operator": AND.join(script.operators)}
        whole = bare.model_copy(update={"steps": steps, **who})
        if script.grade_seen:
            whole.grade_seen, whole.report = True, self.report.voided()
            # The rewards sum to the score.
            steps[-1] = steps[-1].model_copy(
                update={"reward": steps[-1].reward - self.report.score}
            )
        whole.write(staged)
        if self.differences:
            (raw := staged / RAW).mkdir()
            for name in (EVENTS, PERFORMED):
                shutil.copyfile(draft.folder / name, raw / name)
            (raw / "differences.txt").write_text("\n".join([*self.differences, ""]), "utf-8")
            (raw / "seen.png").write_bytes(self.seen)
        place.parent.mkdir(parents=True, exist_ok=True)
        staged.rename(place)
        return whole


async def verify(
    services: Services, spec: EpisodeSpec, groups: list[Group], live: LivePage
) -> VerifiedRun:
    # A person may take more steps than an agent is allowed.
    options = spec.options.model_copy(update={"max_steps": max(spec.max_steps, len(groups))})
    async with await LocalEpisode.open(services, replace(spec, options=options)) as episode:
        differences = [
            f"Step {again.number}: {again.difference}"
            async for again in rerun(groups, episode.repeat)
            if again.difference
        ][:1]
        report, seen = await episode.finish(), episode.observation
    if episode.last_step.world != live.digest():
        differences.append("The world ends in another state than the one you left.")
    if seen.url != live.tab.settled.url:
        differences.append(f"It ends on {seen.url}, and you ended on {live.tab.settled.url}.")
    elif seen.tree:
        differences += _page_differs(await live.tab.tree(), seen.tree, _scroll_slack(groups))
    actions = [group.actions for group in groups]
    return VerifiedRun(episode, actions, report, differences, await live.tab.capture())


def _scroll_slack(groups: list[Group]) -> int:
    """Returns the pixels by which a pane may differ, since a dragged thumb gathers rounding."""
    kinds = {action.action for group in groups for action in group.actions}
    return 1 if kinds & {"left_click_drag", "left_mouse_down"} else 0


def _scrolled_apart(live: Node, again: Node, slack: int) -> bool:
    ours, theirs = (node.overflow or (0, 0, 0, 0) for node in (live, again))
    return any(abs(a - b) > slack for a, b in zip(ours, theirs, strict=True))


def _page_differs(live: Node, again: Node, slack: int) -> list[str]:
    """Compares two trees. Pixels would not do: the pointer leaves traces in the live page."""
    ours, theirs = ({n.key: n for n in tree.walk() if n.key} for tree in (live, again))
    found = [
        f"{node.name or key!r} ends with another {what}."
        for key, node in ours.items()
        if (twin := theirs.get(key))
        for what, differs in (
            ("value", node.value != twin.value),
            ("state", node.states != twin.states),
            ("scroll position", _scrolled_apart(node, twin, slack)),
        )
        if differs
    ]
    dialogs = [[n.name for n in tree.walk() if n.role == "dialog"] for tree in (live, again)]
    return found[:5] + ["It ends with another dialog open."] * (dialogs[0] != dialogs[1])
