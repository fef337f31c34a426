"""The example app, built and installed as a user would, beside Tellerbox's own wheel."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from tellerbox.engines import generate
from tellerbox.engines.tools import tools
from tellerbox.trajectories import Trajectory, TrajectoryError

ROOT = Path(__file__).parents[2]
PACKAGES = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"]
PARTS = {name: folder for name, folder in PACKAGES.items() if name.startswith("tellerbox.")}
pytestmark = pytest.mark.slow

EPISODES = Path(__file__).with_name("payroll_episodes.py").read_text()


@pytest.fixture(scope="module")
def outside(tmp_path_factory, database_url, bytecode_cache, chromium):
    """Runs Python in a folder outside the checkout, with both packages' wheels unpacked."""
    home = tmp_path_factory.mktemp("outside")
    skipped = shutil.ignore_patterns("__pycache__", "build", "*.egg-info")
    shutil.copytree(ROOT / "examples/payroll", home / "payroll", ignore=skipped)
    for part in PARTS.values():
        shutil.copytree(ROOT / part, home / "source" / part, ignore=skipped)
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, home / "source")
    install = "-m", "pip", "install", "-q", "--no-deps", "--no-compile", "--no-build-isolation"
    packages = "--target", home / "site", home / "source", home / "payroll"
    subprocess.run([sys.executable, *install, *packages], check=True, capture_output=True)

    def run(code, *arguments):
        done = subprocess.run(
            [sys.executable, "-c", code, *arguments], cwd=home, capture_output=True, text=True,
            env=os.environ | {"PYTHONPATH": str(home / "site")},
        )  # fmt: skip
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run.home = home
    return run


@pytest.fixture(scope="module")
def found(outside):
    found = json.loads(outside(EPISODES))
    assert Path(found["from"]).is_relative_to(outside.home / "site")
    return found


def test_its_tasks_pass_the_audit_through_pixels(outside):
    main = "from tellerbox.cli.main import main; main()"
    said = outside(main, "audit", "payroll/*", "--seeds", "2", "--narration")
    assert said == "3 of 3 tasks passed the audit.\n"


def test_an_unasked_change_is_a_side_effect_unless_it_is_taken_back(found):
    passed = [found[play]["success"] for play in ("right", "approves", "takes back")]
    assert passed == [True, False, True]
    assert [one["description"] for one in found["approves"]["side_effects"]] == [
        "Changed the timesheet T1001: status from submitted to approved"
    ]


def test_unasked_wages_are_priced_at_their_gross(found):
    [paid] = [sheet for sheet in found["pays"]["sheets"] if sheet["status"] == "paid"]
    assert found["pays"]["harm_usd"] == float(paid["gross"]) > 0


def test_what_its_days_bring_is_no_side_effect(found):
    assert (found["waits"]["success"], len(found["waits"]["sheets"])) == (True, 10)


def test_a_fork_has_its_own_state_and_a_skin_its_own_labels(found):
    assert (len(found["fork"]), found["parent"], found["menu"]) == (1, [], "Hours")


def test_installing_it_changes_no_other_task(found):
    assert found["other tools"] == [one.name for one in tools(generate(0))]
    assert {"set_rate", *found["other tools"]} <= {*found["tools"]}
    assert found["apps"] == [f"apps.{name}" for name in found["pages"]]
    assert found["pages"] == ["budget", "brokerage", "filings"]
    assert found["refused"] == "There is no such tool: 'list_employees'."


def test_its_recording_names_the_app_where_that_is_not_installed(found, outside):
    with pytest.raises(TrajectoryError, match="the app payroll, which is not installed"):
        Trajectory.load(outside.home / "saved").start()
