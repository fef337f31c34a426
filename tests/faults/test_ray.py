import os
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from tellerbox.engines import generate
from tellerbox.engines.history.snapshot import Snapshot
from tellerbox.rollouts.workers import transfer
from tellerbox.rollouts.workers.cluster import connected
from tellerbox.trajectories import Trajectory

FAULTY = Path(__file__).parents[1] / "audit/faulty_templates.py"
TWO_NODES = """
import sys
from ray.cluster_utils import Cluster

cluster = Cluster()
head = cluster.add_node(num_cpus=1, include_dashboard=False, no_monitor=True)
nodes = head, cluster.add_node(num_cpus=1)
print(cluster.address, *(node.all_processes["raylet"][0].process.pid for node in nodes), flush=True)
sys.stdin.read()
"""


@pytest.fixture
def cluster(watch, monkeypatch, bytecode_cache):
    """Two nodes of one CPU on loopback, whose folder and database are not the run's."""
    pytest.importorskip("ray")
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Keeps Ray to loopback anywhere.
    monkeypatch.setenv("RAY_AUTH_MODE", "token")
    monkeypatch.setenv("RAY_AUTH_TOKEN", os.urandom(16).hex())
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:  # Short, for its sockets.
        # Without this file Ray asks the clouds' metadata services where it is, even with usage
        # statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
        own = {"HOME": home, "TMPDIR": home, "TELLERBOX_DATABASE_URL": f"sqlite:///{home}/node.db"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [sys.executable, "-c", TWO_NODES]
        with psutil.Popen(command, cwd=home, env=os.environ | own, **pipes) as keeper:
            try:
                address, *raylets = keeper.stdout.readline().split()
                assert address.startswith("127.0.0.1:")
                yield address, [psutil.Process(int(pid)) for pid in raylets]
            finally:
                kill(keeper)


def kill(node):
    with suppress(psutil.NoSuchProcess):
        for process in node, *node.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.send_signal(signal.SIGKILL)


@pytest.mark.slow
def test_a_cluster_that_loses_a_node_writes_what_a_local_run_does_and_keeps_no_browser(
    cluster, launch, watch, contents, store, tmp_path, chromium
):
    address, (head, other) = cluster
    world = store.create(Snapshot.of(generate(5)), scratch=False)
    same = "run", "--tasks-file", "own_tasks.py", "--agent", "mine:Held", "--world", world
    same += "--seeds", "0-7", "--viewport", "640x480", "--json"

    watch.shut(after=2)
    run = launch(*same, "--ray", address, "--out", "ray")
    held = set(watch.holding(4, run))
    for node in head, other:
        assert len(held & {process.pid for process in node.children(recursive=True)}) == 1
    survivor = next(process for process in head.children(recursive=True) if process.pid in held)
    family = [survivor, *survivor.children(recursive=True)]
    kill(other)
    watch.open()
    out, errors = run.communicate(timeout=600)
    assert run.returncode == 0 and "with 2 in flight" in errors, errors
    watch.all_gone(family)
    sources = [path.read_text() for path in watch.folder.glob("began-*")]
    assert len(sources) == 8 + 2
    assert not any(Path(source).is_relative_to(tmp_path) for source in sources)

    watch.shut(after=0)
    doomed = launch(*same, "--ray", address, "--out", "doomed")
    actor = psutil.Process(watch.holding(2, doomed)[0])
    family = [actor, *actor.children(recursive=True)]
    doomed.kill()
    watch.all_gone(family)
    watch.open()

    audit = "audit", "faulty/solved-wrongly", "--tasks-file", FAULTY, "--ray", address
    assert "its solution fails. Paid" in launch(*audit, "--out", "kept").communicate(timeout=600)[0]
    assert not Trajectory.load(tmp_path / "kept/faulty/solved-wrongly/0").report.success

    local = launch(*same, "--out", "local", "--processes", 1).communicate(timeout=600)[0]
    assert out == local.replace("/local/", "/ray/")
    assert sum(name.endswith(".webp") for name in contents("ray")) >= 8
    assert contents("ray") == contents("local")


def test_without_the_extra_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(ValueError, match="pip install ray"), connected("auto"):
        pass


def test_a_wrong_address_is_refused_at_once():
    pytest.importorskip("ray")
    for address in "head", "head:port", "[::1":
        with pytest.raises(ValueError, match="HOST:PORT"), connected(address):
            pass
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(ValueError, match="No Ray cluster answers"), connected(address):
            pass


def test_only_an_agents_own_code_is_sent(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sent = {"bots/clerk.py": b"1", "bots/prompts/a.txt": b"2", "beside.py": b"3"}
    transfer.unpack(sent | {".env": b"", "runs/a.py": b"", "bots/__pycache__/a": b""}, tmp_path)
    assert transfer.agents_code("bots.clerk:Clerk") == sent
    assert transfer.agents_code("installed:Clerk") == transfer.agents_code("oracle") == {}
    monkeypatch.setattr(transfer, "MOST_CODE", 2)
    with pytest.raises(ValueError, match="Install the agent on every node"):
        transfer.agents_code("bots.clerk:Clerk")


def test_under_uv_the_current_folder_is_not_uploaded(python):
    pytest.importorskip("ray")
    code = """
import tellerbox.cli.commands.run
from ray._private import worker
from ray._private.runtime_env import uv_runtime_env_hook as uv
uv._get_uv_run_cmdline = lambda: ["uv", "run", "tellerbox"]
uv.hook = lambda _: {"working_dir": "."}
print(worker._maybe_modify_runtime_env({}, False))
"""
    done = python(code, fresh=True)
    assert done.stdout == "{}\n", done.stderr
