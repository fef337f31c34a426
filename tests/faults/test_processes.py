"""`tellerbox serve --processes`. One test has all the real processes, since they start slowly."""

import json
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from zipfile import ZipFile

import httpx2
import pytest
from tellerbox.sandbox import Sandbox
from tellerbox.server.processes.placement import Placement
from websockets.sync.client import connect

TASK, TOKEN = "budget/pay-costliest-debt", "secret"
NEW = {"task": TASK, "seed": 7, "mode": "tools"}
PAY = {
    "action": "tool",
    "name": "make_payment",
    "arguments": {"debt": "student-loan", "source": "checking", "amount": "9"},
}


class Server:
    def __init__(self, process, temporary):
        self.process, self.temporary = process, temporary
        self.url = [process.stdout.readline() for _ in range(2)][1].split()[4].rstrip(",")
        self.headers = {"Authorization": f"Bearer {TOKEN}"}
        self.http = httpx2.Client(
            base_url=self.url, headers=self.headers, trust_env=False, timeout=120
        )

    def post(self, path, key=None, **body):
        headers = {"Idempotency-Key": key} if key else None
        return self.http.post(f"/v1/episodes{path}", json=body, headers=headers)

    def holder(self, id):
        """The worker that has the lock on the folder of the episode's replies."""
        lock = str(next(self.temporary.glob(f"*/{id}")).with_name(".lock"))
        [worker] = [w for w in self.process.children() if lock in [f.path for f in w.open_files()]]
        return worker

    def running(self):
        return httpx2.get(f"{self.url}/health", trust_env=False).json()["episodes"]


@pytest.mark.slow
def test_two_processes_serve_as_one_and_outlive_a_worker(launch, watch, tmp_path_factory):
    temporary = tmp_path_factory.mktemp("t")
    settings = {"TMPDIR": str(temporary), "TELLERBOX_TOKEN": TOKEN, "TELLERBOX_MAX_EPISODES": "6"}
    process = launch("serve", "--port", 0, "--apps-port", 0, "--processes", 2, **settings)
    server = Server(process, temporary)
    assert httpx2.post(f"{server.url}/v1/episodes", json=NEW, trust_env=False).status_code == 401
    ids = episodes_are_spread_and_keys_hold_across_workers(server)
    forks_take_places_out_of_the_whole_servers(server, ids)
    an_open_url_lasts_as_long_as_its_episode(server)
    the_studios_socket_is_relayed(server)
    a_killed_workers_episode_goes_on(server)

    family = process.children(recursive=True)
    process.terminate()
    assert (
        process.communicate(timeout=120)[1]
        == "tellerbox: A worker process ended (signal 9). Starting another.\n"
    )
    assert process.returncode == 0
    assert not any(member.is_running() for member in family)
    assert list(temporary.iterdir()) == []


def episodes_are_spread_and_keys_hold_across_workers(server):
    with ThreadPoolExecutor(8) as pool:
        replies = pool.map(lambda key: server.post("", key, **NEW).json()["id"], "aabbccdd")
        ids = list(dict.fromkeys(replies))
    assert len(ids) == server.running() == 4
    assert sorted(server.holder(id).pid for id in ids) == sorted(
        worker.pid for worker in server.process.children() * 2
    )
    assert [server.post(f"/{id}/fork", "a").status_code for id in ids] == [422] * 4
    return ids


def forks_take_places_out_of_the_whole_servers(server, ids):
    server.post(f"/{ids[0]}/steps", actions=PAY).raise_for_status()
    full = server.post(f"/{ids[0]}/forks", "e", count=3)
    assert (full.status_code, "room for 2 more of its 6" in full.json()["detail"]) == (429, True)
    forks = [fork["id"] for fork in server.post(f"/{ids[0]}/forks", "e", count=2).json()]
    assert server.post("", **NEW).status_code == 429
    for id in forks:
        assert len(server.post(f"/{id}/finish").json()["changes"]) == 1
    assert server.running() == 4
    for id in *ids, *forks:
        server.http.delete(f"/v1/episodes/{id}?keep_trajectory=true").raise_for_status()
        zipped = server.http.get(f"/v1/episodes/{id}/trajectory").content
        assert "trajectory.json" in ZipFile(BytesIO(zipped)).namelist()
    assert server.running() == 0


def an_open_url_lasts_as_long_as_its_episode(server):
    opened = server.post("", **NEW).json()
    assert server.http.get(opened["open_url"]).status_code == 302
    server.http.delete(f"/v1/episodes/{opened['id']}")
    assert server.http.get(opened["open_url"]).status_code == 404


def the_studios_socket_is_relayed(server):
    assert server.http.get("/studio/inter.ttf").content.startswith(b"\0\1\0\0")  # In many chunks.
    address = f"ws{server.url.removeprefix('http')}/studio/drafts/none/live"
    with connect(address, additional_headers=server.headers, proxy=None) as socket:
        assert [json.loads(message)["type"] for message in socket] == ["stopped"]


def a_killed_workers_episode_goes_on(server):
    with Sandbox(url=server.url, token=TOKEN) as box, ThreadPoolExecutor(1) as thread:
        lost, spared = (box.episode(TASK, 7, mode="tools") for _ in range(2))
        first = server.post(f"/{lost.id}/steps", index=0, actions=PAY).json()
        lost.step(PAY)  # The same index, so it pays nothing more.
        worker = server.holder(lost.id)
        worker.suspend()
        unanswered = thread.submit(lost.step, PAY)
        assert spared.step(PAY).observation.error is None
        worker.kill()
        assert unanswered.result().observation.error is None
        assert server.post(f"/{lost.id}/steps", index=0, actions=PAY).json() == first
        assert server.holder(lost.id) != worker
        assert (server.running(), len(lost.finish().changes)) == (2, 2)


def test_a_new_episode_goes_to_the_emptiest_worker_that_is_up():
    placement = Placement(3, 64)
    assert [placement.choose({0, 1, 2}) for _ in range(4)] == [0, 1, 2, 0]
    placement.fill(0, 0, ["parent", "fork"])
    placement.fill(1, 0, ["alone"])
    assert [placement.choose(up) for up in ({0, 1, 2}, {0, 1}, {0})] == [2, 1, 0]
    placement.lose(0)
    assert (placement.taken, placement.holder("fork")) == (1, 0)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("0", "equal to 1"),
        ("65", "TELLERBOX_MAX_EPISODES"),
        ("2 --only apps", "--only apps leaves out"),
    ],
)
def test_a_count_of_processes_that_cannot_serve_is_refused(tellerbox, arguments, words):
    done = tellerbox("serve", "--processes", *arguments.split())
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert words in done.stderr
