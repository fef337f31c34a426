import json
import os
import signal

import psutil
import pytest
from tellerbox.engines import generate
from tellerbox.engines.history.snapshot import Snapshot

RUN = "run", "--tasks-file", "own_tasks.py", "--agent", "mine:Held"
DEADLY = """
import os
from tellerbox.tasks import Difficulty, Skill, Task, template


@template(Difficulty.EASY, skills={Skill.READ})
def deadly(world, rng):
    os._exit(7)
"""
DIES_ONCE = """
import os
from pathlib import Path
from tellerbox.engines import dollars
from tellerbox.tasks import Difficulty, Task, Transferred, template


@template(Difficulty.EASY, skills=())
def dies_once(world, rng):
    if world.seed == 3 and not Path("died").exists():
        Path("died").touch()
        os._exit(7)
    return Task(brief="Save $5.", expect=[Transferred("savings", dollars(5), source="checking")])
"""


def finished(run, code=0):
    out, errors = run.communicate(timeout=600)
    assert run.returncode == code and "Traceback" not in errors, errors
    return out, errors


@pytest.mark.slow
def test_a_killed_worker_costs_its_episodes_in_flight_and_changes_no_byte(
    launch, watch, contents, store
):
    world = store.create(Snapshot.of(generate(5)), scratch=False)
    same = *RUN, "--mode", "tools", "--world", world, "--seeds", "0-9", "--json"
    finished(launch(*same, "--out", "alone", "--workers", 1))

    watch.shut(after=3)
    run = launch(*same, "--out", "shared", "--processes", 2)
    held = watch.holding(4, run)
    assert sorted(map(held.count, set(held))) == [2, 2] and run.pid not in held
    os.kill(held[0], signal.SIGKILL)
    watch.open()
    out, errors = finished(run)
    assert json.loads(out)["episodes"] == 10
    assert "A worker died (signal 9) with 2 in flight" in errors
    assert len(watch.pids("began")) == 10 + 2
    assert contents("shared") == contents("alone")


@pytest.mark.slow
def test_an_episode_that_kills_every_worker_is_an_error(launch, tmp_path):
    (tmp_path / "deadly.py").write_text(DEADLY)
    tasks = "budget/deadly", "budget/pay-costliest-debt", "--tasks-file", "deadly.py"
    finished(launch("run", *tasks, "--mode", "tools", "--processes", 2, "--out", "out"), 1)
    deadly, other = map(json.loads, (tmp_path / "out/results.jsonl").read_text().splitlines())
    assert (deadly["status"], deadly["score"], other["success"]) == ("error", None, True)
    assert "exit code 7" in deadly["error"]


@pytest.mark.slow
def test_a_workers_bad_input_is_one_line_and_leaves_no_folder(launch, tmp_path):
    run = launch("run", "--agent", "absent:Agent", "--processes", 2, "--out", "out")
    (line,) = finished(run, 2)[1].splitlines()
    assert "Cannot load the agent absent:Agent" in line
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_a_run_stopped_in_any_way_leaves_nothing_behind_and_goes_on(
    launch, watch, contents, tmp_path, tmp_path_factory, chromium
):
    temporary = tmp_path_factory.mktemp("t")
    same = *RUN, "--seeds", "0-6", "--viewport", "640x480", "--workers", 2
    results, kept = tmp_path / "out/results.jsonl", {}
    # A terminal sends Ctrl-C to the whole group, and `kill` sends to the one process.
    for send, number, processes in [
        (os.killpg, signal.SIGINT, 1),
        (os.kill, signal.SIGKILL, 1),
        (os.killpg, signal.SIGINT, 2),
        (os.kill, signal.SIGTERM, 2),
        (os.kill, signal.SIGKILL, 2),
    ]:
        watch.shut(after=1)
        run = launch(*same, "--out", "out", "--processes", processes, TMPDIR=str(temporary))
        watch.holding(2, run)
        watch.until(lambda: results.read_text().count("\n") > len(kept), "a result")
        family = run.children(recursive=True)
        assert sum("chrom" in member.name() for member in family) >= 3 * processes
        send(run.pid, number)
        errors = finished(run, -9 if number == signal.SIGKILL else 128 + number)[1]
        assert number == signal.SIGKILL or "The same command does what is missing" in errors
        watch.all_gone(family)
        assert not list(temporary.glob("tellerbox-*"))
        for line in map(json.loads, results.read_text().splitlines()):
            assert line["status"] == "ok"
            index = tmp_path / f"out/{line['task']}/{line['seed']}/trajectory.json"
            kept.setdefault(index, index.stat().st_mtime_ns)

    watch.shut(after=0)
    watch.open()
    finished(launch(*same, "--out", "out", "--processes", 2))
    assert (len(kept), len(watch.pids("began"))) == (5, 2)
    assert kept == {index: index.stat().st_mtime_ns for index in kept}
    assert not any(map(psutil.pid_exists, watch.pids("began")))
    finished(launch(*same, "--out", "whole", "--processes", 1))
    assert contents("out") == contents("whole")


@pytest.mark.slow
def test_an_audit_outlives_a_killed_worker(launch, tmp_path):
    (tmp_path / "once.py").write_text(DIES_ONCE)
    tasks = "budget/dies-once", "--tasks-file", "once.py", "--seeds", "0-10"
    out, errors = finished(launch("audit", *tasks, "--no-browser", "--workers", 2))
    assert out.startswith("11 of 11 tasks passed") and "A worker died (exit code 7)" in errors
