"""What version 0.1.0 wrote must always open. The files in released/ are never made again."""

import asyncio
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
import time_machine
from bs4 import BeautifulSoup
from tellerbox.apps.factory import create_app
from tellerbox.engines.versions import PART_VERSIONS
from tellerbox.rollouts.run.folder import RunFolder
from tellerbox.sandbox import AsyncSandbox, SandboxError
from tellerbox.sandbox.episode.resume import resume
from tellerbox.scorer.compatibility import Incompatible
from tellerbox.scorer.regrade import regrade
from tellerbox.store.store import Store
from tellerbox.tasks.registry import find_template
from tellerbox.trajectories import Trajectory

RELEASED = Path(__file__).parent / "released"
TASK = "budget/pay-costliest-debt"
PAYMENT = {"debt": "meridale-gold", "source": "checking", "amount": "557.00"}
IMPORTED, UNFINISHED = "w1b8cb56c623a051c", "w95267536461050e5"
WRITTEN_AT = 1_798_228_500
"""In Unix time. An episode that was left unfinished is kept for a week."""


@pytest.fixture(params=["as released", "today's"])
def same_versions(request, monkeypatch):
    """Seed 7 is the task that it was, so under its old version it can still be graded."""
    if request.param == "as released":
        monkeypatch.setitem(vars(find_template(TASK)), "version", 1)
    return (PART_VERSIONS["household"], find_template(TASK).version) == (2, 1)


@pytest.fixture
def released(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "released")


@pytest.fixture
def trajectory(released):
    return Trajectory.load(released / "run" / TASK / "7")


@pytest.fixture
def url(released):
    return f"sqlite:///{released / 'tellerbox.db'}"


def test_a_trajectory_gives_its_steps_frames_and_start_state(trajectory):
    steps = trajectory.steps
    assert (trajectory.format, trajectory.source, trajectory.report.score) == (1, "scripted", 1)
    assert [call.arguments for step in steps for call in step.commands] == [PAYMENT]
    frames = [*(step.screenshot for step in steps), trajectory.final_screenshot]
    assert [trajectory.image(frame).size for frame in frames] == [(1024, 640)] * 7
    assert trajectory.start().world.ledger.owed("meridale-gold").plain == "2816.22"


def test_a_trajectory_gets_its_grade_again_or_names_the_version_that_differs(
    trajectory, same_versions
):
    if same_versions:
        report, same_world = regrade(trajectory)
        assert (report.success, report.score, same_world) == (True, 1, True)
    else:
        with pytest.raises(Incompatible, match=r"It was recorded on .*version"):
            regrade(trajectory)


def test_a_trajectory_is_shown_with_each_of_its_frames(trajectory, tellerbox, tmp_path):
    assert tellerbox("view", trajectory.folder, "--out", "pages").returncode == 0
    page = BeautifulSoup((tmp_path / "pages/index.html").read_text("utf-8"), "html.parser")
    shown = {(tmp_path / "pages" / image["src"]).resolve() for image in page("img")}
    assert shown == set((trajectory.folder / "frames").resolve().iterdir())
    assert "Pay $557.00 to Meridale Gold." in page.text


def test_a_run_gives_its_results_and_its_report(released, tellerbox):
    folder = RunFolder(released / "run")
    assert folder.read().agent == "oracle"
    [result] = folder.in_order()
    assert (result.task, result.seed, result.success, result.steps) == (TASK, 7, True, 6)
    assert tellerbox("report", folder.path).stdout.startswith("run: 1 of 1 succeeded.")


def test_an_imported_world_keeps_its_journal_years_later(url):
    with time_machine.travel(WRITTEN_AT + 10 * 365 * 86_400), closing(Store(url)) as store:
        # The statement closed at 1,587.50. Then 37.25 went out, and 10.00 came in.
        assert store.world(IMPORTED).ledger.balance("checking").plain == "1560.25"
        assert [command.payee for command in store.journal(IMPORTED)] == ["Corner Books", "Refund"]
        client = create_app(store).test_client()
        client.get(f"/open/{IMPORTED}")
        assert "Café Müller" in client.get("/budget/accounts/checking").text


def test_an_unfinished_episode_goes_on_or_names_the_version_that_differs(url, same_versions):
    async def finish():
        async with AsyncSandbox(database_url=url) as box:
            return await (await resume(box.services, UNFINISHED)).finish()

    # In a thread, since pytest-playwright may already run an event loop in this one.
    with time_machine.travel(WRITTEN_AT), ThreadPoolExecutor() as pool:
        finished = pool.submit(asyncio.run, finish())
        if same_versions:
            assert (finished.result().success, finished.result().steps) == (True, 2)
        else:
            with pytest.raises(SandboxError, match=r"It was recorded on .*version"):
                finished.result()


def test_a_trajectory_in_format_2_gives_the_same_screens(trajectory, released):
    compressed = Trajectory.load(released / "format-2")
    assert (compressed.format, compressed.report) == (2, trajectory.report)
    for ours, theirs in zip(compressed.steps, trajectory.steps, strict=True):
        now, then = compressed.image(ours.screenshot), trajectory.image(theirs.screenshot)
        assert now.tobytes() == then.tobytes()
