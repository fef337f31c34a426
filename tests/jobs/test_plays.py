"""The blind plays that the docs give figures for."""

import os
from pathlib import Path
from statistics import fmean

import pytest
from tellerbox.scorer.regrade import follow
from tellerbox.scorer.state import EpisodeState
from tellerbox.tasks.registry import find_template, select
from tellerbox.trajectories import Trajectory

ROOT = Path(__file__).parents[2]
PLAYS = [Trajectory.load(one.parent) for one in sorted((ROOT / "plays").rglob("trajectory.json"))]


def test_each_is_a_models_and_has_no_frames():
    assert {(play.source, bool(play.frames)) for play in PLAYS} == {("model", False)}


@pytest.mark.parametrize("level", [1, 5])
def test_the_docs_count_them_all_and_they_cover_every_job(level):
    plays = [play for play in PLAYS if play.task.endswith(f"@{level}")]
    assert {play.task for play in plays} == {one.id for one in select([f"job/*@{level}"])}
    passed, score = sum(p.report.success for p in plays), fmean(p.report.score for p in plays)
    assert (
        f"| {level} | {len(plays)} | {passed} | {score:.2f} |"
        in (ROOT / "docs/jobs.md").read_text()
    )


def test_each_gets_its_score_from_todays_grader():
    for play in PLAYS:
        if play.task.endswith("@1") or os.environ.get("TELLERBOX_TEST_EVERY_LEVEL"):
            _, task = find_template(play.task).build(play.seed)
            state = EpisodeState(task, play.start().world, play.max_steps)
            list(follow(state, play.steps))
            now, then = state.grade(), play.report
            assert (now.success, now.score) == (then.success, then.score), play.task
