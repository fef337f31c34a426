"""A run on another day in another country, and a run in which one reset fails."""

import json
import re
from pathlib import Path

import pytest
from tellerbox.sandbox.episode.retries import ATTEMPTS
from tellerbox.scorer.regrade import regrade
from tellerbox.tasks.registry import Skill, find_template, select
from tellerbox.trajectories import Trajectory

ROOT = Path(__file__).parents[2]
MAIN = "from tellerbox.cli.main import main; main()"
SAMPLE = sorted(
    {*(t.id for t in select()[::24] if Skill.PLAN not in t.skills), "filings/live-takeover"}
)
TRAVEL = """
import datetime, time_machine
time_machine.travel(2_250_000_000).start()
assert datetime.date.today().year == 2041
"""
BREAK_A_RESET = """
import os, sys, flask
from tellerbox.apps.visit import WORLD_COOKIE
serve, worlds = flask.Flask.wsgi_app, []

def wsgi_app(app, request, respond):
    world = flask.Request(dict(request)).cookies.get(WORLD_COOKIE)
    if world and world not in worlds:
        worlds.append(world)
    if world in worlds[1 : 1 + int(os.environ["FAILURES"])]:
        print("Failing", world, file=sys.stderr)
        respond("500 Internal Server Error", [])
        return [b""]
    return serve(app, request, respond)

flask.Flask.wsgi_app = wsgi_app
"""


@pytest.mark.slow
def test_another_date_time_zone_and_locale_give_the_same_pixels_and_scores(
    python, results, tmp_path, chromium
):
    """The oracle's run there is replayed, frame for frame, and graded here."""
    # Its own database, since from the future it would sweep the other tests' worlds away as old.
    abroad = {"TZ": "Pacific/Kiritimati", "LC_ALL": "de_DE.UTF-8", "LANGUAGE": "de"}
    abroad["TELLERBOX_DATABASE_URL"] = f"sqlite:///{tmp_path / 'abroad.db'}"
    run = "run", *SAMPLE, "--seeds", 3, "--frames", "png", "--out", "out"
    done = python(TRAVEL + MAIN, *run, **abroad)
    assert done.returncode == 0, done.stderr
    assert [line["task"] for line in results() if line["success"] and not line["error"]] == SAMPLE

    expected = {"trajectories": len(SAMPLE), "matched": len(SAMPLE), "diverged": [], "drifted": []}
    assert json.loads(python(MAIN, "replay", "out", "--json").stdout) == expected
    for task in SAMPLE:
        there = Trajectory.load(tmp_path / "out" / task / "3")
        assert there.start().digest == find_template(task).build(3)[0].digest()
        assert regrade(there) == (there.report, True)


def test_no_script_of_the_apps_reads_the_browsers_clock():
    """The test above moves only Python's."""
    sources = [*ROOT.glob("apps/**/*.js"), *ROOT.glob("apps/**/*.html")]
    clock = re.compile(r"new Date\b|\bDate(\.now)?\(|Temporal\.|DateTimeFormat")
    assert sources
    assert [path.name for path in sources if clock.search(path.read_text("utf-8"))] == []


@pytest.mark.slow
@pytest.mark.parametrize(("failures", "outcome"), [(1, ("ok", 0)), (ATTEMPTS, ("error", None))])
def test_a_failed_reset_is_tried_again_or_marked_and_the_rest_finish(
    python, results, chromium, failures, outcome
):
    run = (
        "run",
        "budget/raise-the-rent",
        "--agent",
        "noop",
        "--seeds",
        "0-2",
        "--workers",
        1,
        "--out",
        "out",
    )
    done = python(BREAK_A_RESET + MAIN, *run, FAILURES=str(failures))
    assert len(set(re.findall(r"Failing \S+", done.stderr))) == failures
    outcomes = [(line["status"], line["score"]) for line in results()]
    assert outcomes == [("ok", 0), outcome, ("ok", 0)]
