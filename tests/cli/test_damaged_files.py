"""One bad trajectory costs only its own verdict, and a full disk is named."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sqlalchemy import event
from tellerbox.engines import generate
from tellerbox.engines.history.snapshot import Snapshot
from tellerbox.rollouts.recorded import replays
from tellerbox.sandbox.errors import PermanentError
from tellerbox.store.store import Store
from tellerbox.trajectories import Trajectory
from tellerbox.trajectories.files import write_whole

TASK = "budget/pay-costliest-debt"
RUN = "run", TASK, "--mode", "tools", "--seeds", "0-4", "--out", "out", "--json"


def test_damaged_trajectories_are_named_left_out_and_run_again(tellerbox, tmp_path):
    tellerbox(*RUN)
    cut, empty, start, deleted, _ = (tmp_path / "out" / TASK / str(seed) for seed in range(5))
    whole = (cut / "trajectory.json").read_bytes()
    (cut / "trajectory.json").write_bytes(whole[:500])
    (empty / "trajectory.json").write_bytes(b"")
    (start / "start.json.gz").write_bytes(b"junk")
    (deleted / "trajectory.json").unlink()
    damaged = [f"out/{TASK}/{seed}" for seed in range(3)]

    scores = json.loads(tellerbox("score", "out", "--against", "out", "--json").stdout)
    assert [episode["seed"] for episode in scores["episodes"]] == [4]
    assert [left["path"] for left in scores["summary"]["left_out"]] == damaged
    done = tellerbox("replay", "out", "--json")
    replayed = json.loads(done.stdout)
    assert (done.returncode, replayed["trajectories"], replayed["matched"]) == (1, 4, 1)
    assert [found["path"] for found in replayed["diverged"]] == damaged

    done = tellerbox(*RUN)
    assert json.loads(done.stdout)["successes"] == 5
    assert "Running 2 again" in done.stderr and damaged[0] in done.stderr
    assert (cut / "trajectory.json").read_bytes() == whole
    assert Trajectory.load(empty).report.success
    assert not (deleted / "trajectory.json").exists()


def test_a_page_that_times_out_costs_one_replay(box, tmp_path, monkeypatch):
    for seed in range(3):
        box.episode(TASK, seed, mode="tools", record_to=tmp_path / str(seed)).close()
    replay = replays.replay

    async def second_hangs(sandbox, trajectory):
        if trajectory.seed == 1:
            raise PermanentError("The page did not answer within 30 seconds.")
        return await replay(sandbox, trajectory)

    monkeypatch.setattr(replays, "replay", second_hangs)
    with ThreadPoolExecutor() as pool:
        work = replays.replay_all([tmp_path], tmp_path / "images", 2, lambda *_: None)
        done = pool.submit(asyncio.run, work).result()
    assert (done.matched, [found.path for found in done.diverged]) == (2, [str(tmp_path / "1")])
    assert "did not answer" in done.diverged[0].why


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="It needs a device that is always full.")
def test_a_full_disk_names_the_file(tmp_path):
    (tmp_path / "run.json.new").symlink_to("/dev/full")
    with pytest.raises(OSError, match=f"No space left on device: '{tmp_path}/run.json'"):
        write_whole(tmp_path / "run.json", b"{}")


def test_a_full_database_is_named(tmp_path):
    store = Store(f"sqlite:///{tmp_path}/full.db")
    event.listen(store._engine, "checkout", lambda db, *_: db.execute("PRAGMA max_page_count=1"))
    with pytest.raises(OSError, match=f"No space left on device: '{tmp_path}/full.db'"):
        store.create(Snapshot.of(generate(5)), scratch=True)
    store.close()
