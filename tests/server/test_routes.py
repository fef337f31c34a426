import re
import time
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from zipfile import ZipFile

import httpx2
import pytest
from tellerbox.sandbox import Sandbox, SandboxError, ServerFull
from tellerbox.sandbox.episode.local import LocalEpisode
from tellerbox.store.store import UnknownWorld
from tellerbox.tasks.registry import select
from tellerbox.trajectories import Trajectory

TASK = "budget/pay-costliest-debt"
NEW = {"task": TASK, "mode": "tools"}
DONE, LOOK = {"action": "terminate", "status": "success"}, {"action": "screenshot"}
PAY = {
    "action": "tool",
    "name": "make_payment",
    "arguments": {"debt": "student-loan", "source": "checking", "amount": "9"},
}


def running(server):
    return server.http.get("/health").json()["episodes"]


def test_an_episode_from_start_to_deletion(served, start, store, tmp_path):
    episode = start(mode="gui")
    first = b64decode(episode.opened["observation"]["screenshot"], validate=True)
    stepped = episode.post("steps", actions=[{"action": "left_click", "coordinate": [60, 290]}])
    assert stepped.json()["observation"]["url"] != episode.opened["observation"]["url"]
    now = episode.get().json()
    assert (now["steps"], now["observation"]) == (1, stepped.json()["observation"])
    assert episode.post("finish").json()["ended_by"] == "finish"
    assert [episode.post(r, actions=LOOK).status_code for r in ("steps", "fork")] == [409, 409]
    ZipFile(BytesIO(served.http.get(f"{episode.path}/trajectory").content)).extractall(tmp_path)
    saved = Trajectory.load(tmp_path)
    assert first.startswith(b"\x89PNG")
    assert saved.read(saved.steps[0].screenshot) == first
    assert served.http.delete(episode.path).status_code == 204
    assert episode.get().status_code == 404
    assert served.http.get(f"{episode.path}/trajectory").status_code == 404
    with pytest.raises(UnknownWorld):
        store.world(episode.id)


def test_tasks_are_listed_by_glob(served):
    listed = [task["id"] for task in served.http.get("/v1/tasks").json()]
    assert listed == [template.id for template in select(["*", "job/*"])]
    [task] = served.http.get("/v1/tasks", params={"glob": "*/pay-costliest-*"}).json()
    assert (task["id"], task["app"], set(task)) == (
        TASK, "budget", {"id", "app", "difficulty", "skills", "held_out"},
    )  # fmt: skip


def test_an_index_sent_again_gets_its_first_reply_and_acts_once(start, store):
    episode = start()
    with ThreadPoolExecutor() as pool:
        racing = list(pool.map(lambda _: episode.post("steps", actions=PAY, index=0), range(4)))
    assert {(reply.status_code, reply.text) for reply in racing} == {(200, racing[0].text)}
    ahead = episode.post("steps", actions=PAY, index=5)
    assert (ahead.status_code, ahead.json()["code"]) == (409, "wrong_index")
    last = episode.post("steps", actions=DONE, index=1)
    assert episode.post("steps", actions=DONE, index=1).text == last.text
    assert episode.post("steps", actions=PAY, index=0).text == racing[0].text
    assert len(store.journal(episode.id)) == 1


@pytest.mark.parametrize("shown", [{}, {"frame_format": "jpeg", "frame_size": [320, 200]}])
def test_a_repeated_reply_has_its_screenshot_though_the_server_keeps_each_frame_once(
    served, start, shown
):
    episode = start(mode="gui", **shown)
    steps = [{"action": "left_click", "coordinate": [60, 290]}, {"action": "key", "keys": "Tab"}]
    first, again = (
        [episode.post("steps", actions=step, index=n).json() for n, step in enumerate(steps)]
        for _ in range(2)
    )
    assert again == first
    assert first[0]["observation"]["screenshot"] != first[1]["observation"]["screenshot"]
    twin = episode.post("fork").json()["id"]
    held = served.app.state.episodes
    folders = [held.find(id).episode.recording.folder for id in (episode.id, twin)]
    frames = [frame.stat().st_ino for folder in folders for frame in folder.glob("frames/*")]
    assert (len(frames), len(set(frames))) == (6, 3)
    assert len(held.reply_cache.replies(episode.id).get(0)) < 2000
    served.http.delete(f"/v1/episodes/{twin}")


def test_a_key_sent_again_makes_nothing_new(serve, start):
    server, key = serve(), {"Idempotency-Key": "one"}

    def create(body):
        return server.http.post("/v1/episodes", json=body, headers=key)

    assert create({"task": "nothing"}).status_code == 404  # A failure does not use the key up.
    with ThreadPoolExecutor() as pool:
        made = list(pool.map(create, [NEW] * 3))
    server.http.post(f"/v1/episodes/{made[0].json()['id']}/steps", json={"actions": PAY})
    assert {(r.status_code, r.text) for r in [*made, create(NEW)]} == {(201, made[0].text)}
    assert create(NEW | {"seed": 1}).status_code == 422
    parent = start(server)
    forks = [parent.post("forks", {"Idempotency-Key": "two"}, count=2).json() for _ in range(2)]
    assert forks[0] == forks[1]
    assert running(server) == 4


def test_a_full_server_refuses_whole_and_an_ended_episode_gives_up_its_place(serve, start):
    server = serve(max_episodes=3)
    parent = start(server)
    never = parent.post("forks", count=3)
    assert (never.status_code, never.headers.get("Retry-After")) == (429, None)
    assert "at most 2 forks" in never.json()["detail"]
    other = start(server)
    refused = parent.post("forks", count=2)
    assert (refused.status_code, refused.headers["Retry-After"], running(server)) == (429, "1", 2)
    other.post("finish")
    with ThreadPoolExecutor() as pool:
        racing = pool.map(lambda _: parent.post("fork").status_code, range(5))
    assert sorted(racing) == [201, 201, 429, 429, 429]
    with Sandbox(url=server.url) as box:
        with pytest.raises(ServerFull, match="TELLERBOX_MAX_EPISODES"):
            box.episode(TASK, mode="tools")
        parent.post("finish")
        box.episode(TASK, mode="tools")
    assert running(server) == 2


def test_one_failed_fork_leaves_none(serve, start, monkeypatch):
    server, restore, calls = serve(), LocalEpisode._restore, iter([True, False, True])
    parent = start(server)
    monkeypatch.setattr(LocalEpisode, "_restore", lambda *a: restore(*a) if next(calls) else 1 / 0)
    failed = parent.post("forks", count=3)
    assert (failed.status_code, failed.json()["error_kind"]) == (503, "sandbox")
    assert (running(server), len(server.sandbox.services.episodes)) == (1, 1)
    assert parent.post("steps", actions=LOOK).status_code == 200


def test_a_step_that_the_sandbox_failed_can_be_sent_again(serve, start, monkeypatch):
    server = serve()
    episode = start(server)
    with monkeypatch.context() as broken:
        broken.setattr(LocalEpisode, "_commit", lambda *_, **__: 1 / 0)
        failed = episode.post("steps", actions=LOOK, index=0)
    assert (failed.status_code, failed.json()["error_kind"]) == (503, "sandbox")
    assert episode.post("steps", actions=LOOK, index=1).status_code == 409
    assert episode.post("steps", actions=LOOK, index=0).status_code == 200
    assert episode.post("finish").status_code == 200


def test_an_idle_episode_expires_and_a_used_one_stays(serve, start, store):
    server = serve(idle_seconds=2)
    with Sandbox(url=server.url) as box:
        idle, used = box.episode(TASK, mode="tools"), start(server)
        for _ in range(300):
            time.sleep(0.1)
            assert used.get().status_code == 200
            if running(server) == 1:
                break
        assert server.http.get(f"/v1/episodes/{idle.id}").status_code == 410
        with pytest.raises(SandboxError, match="TELLERBOX_IDLE_SECONDS"):
            idle.step(LOOK)
    with pytest.raises(UnknownWorld):
        store.world(idle.id)


def test_the_client_sends_again_when_a_reply_is_lost(serve, store, monkeypatch):
    server, send, seen = serve(), httpx2.AsyncClient.send, set()

    async def lose_the_first_reply(client, request):
        response = await send(client, request)
        if request not in seen:
            seen.add(request)
            raise httpx2.ReadError("The connection was reset.")
        return response

    monkeypatch.setattr(httpx2.AsyncClient, "send", lose_the_first_reply)
    with Sandbox(url=server.url) as box, box.episode(TASK, 7, mode="tools") as episode:
        assert episode.step(PAY).observation.error is None
        episode.fork()
        assert (running(server), len(store.journal(episode.id))) == (2, 1)
    assert running(server) == 0


def test_the_client_waits_for_a_server_that_is_restarting(serve, monkeypatch):
    send, refusals = httpx2.AsyncClient.send, [httpx2.ConnectError("Refused.")] * 6

    async def down_for_a_while(client, request):
        if refusals:
            raise refusals.pop()
        return await send(client, request)

    with Sandbox(url=serve().url) as box, box.episode(TASK, 7, mode="tools") as episode:
        monkeypatch.setattr(httpx2.AsyncClient, "send", down_for_a_while)
        assert episode.step(PAY).observation.error is None


def test_the_client_can_go_on_after_a_fault_of_the_servers(serve, monkeypatch):
    with Sandbox(url=serve().url) as box, box.episode(TASK, 7, mode="tools") as episode:
        for steps, then in enumerate([PAY, LOOK]):
            with monkeypatch.context() as broken:
                broken.setattr(LocalEpisode, "_commit", lambda *_, **__: 1 / 0)
                with pytest.raises(SandboxError, match="ZeroDivision"):
                    episode.step(PAY)
            assert episode.steps == steps
            assert episode.step(then).observation.error is None
        assert len(episode.finish().changes) == 1


def test_a_step_whose_reply_never_came_is_not_taken_for_another(serve, monkeypatch):
    monkeypatch.setattr("tellerbox.sandbox.remote.connection.RESTART_SECONDS", 0.3)
    send, lost = httpx2.AsyncClient.send, []

    async def behind_a_failing_proxy(client, request):
        lost.append(await send(client, request))
        return httpx2.Response(502, text="Bad Gateway")

    with Sandbox(url=serve().url) as box, box.episode(TASK, 7, mode="tools") as episode:
        with monkeypatch.context() as broken:
            broken.setattr(httpx2.AsyncClient, "send", behind_a_failing_proxy)
            with pytest.raises(SandboxError, match="status 502"):
                episode.step(PAY)
        assert len(lost) > 1
        with pytest.raises(SandboxError, match="was carried out"):
            episode.step(LOOK)
        assert episode.step(PAY).observation.result["receipt"]
        assert (episode.steps, len(episode.finish().changes)) == (1, 1)


def test_a_server_that_has_gone_is_an_error_and_never_a_score(serve, monkeypatch):
    monkeypatch.setattr("tellerbox.sandbox.remote.connection.RESTART_SECONDS", 0.5)
    server = serve()
    with Sandbox(url=server.url) as box, box.episode(TASK, mode="tools") as episode:
        server.close()
        for attempt in (lambda: episode.step(LOOK), episode.finish):
            with pytest.raises(SandboxError, match="did not answer"):
                attempt()


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        (b"{}", 422, "give actions"),
        (b"{", 422, "JSON"),
        (b"\xff", 422, ""),
        (b"[" * 100_000, 422, ""),
        (b'{"action": "screenshot"}', 422, "action: Extra"),
        (b'{"\\ud800": 1}', 422, ""),
        (b'{"actions": [], "index": -1}', 422, "index"),
        (b'{"actions": [], "usage": {"seconds": Infinity}}', 422, "finite"),
        (b'{"output": "x", "dialect": "klingon"}', 422, "no dialect"),
        (b" " * 1_000_001, 413, "1 MB"),
        ([b" " * 600_000] * 2, 413, "1 MB"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_malformed_request_gets_one_line_and_costs_no_step(served, start, body, status, reason):
    episode, headers = start(), {"Content-Type": "application/json"}
    reply = served.http.post(f"{episode.path}/steps", content=body, headers=headers)
    assert reply.status_code == status
    assert reason in reply.json()["detail"]
    assert episode.get().json()["steps"] == 0


def test_the_docs_page_needs_no_other_host(served):
    links = re.findall(r'(?:src|href)="([^"]+)"', served.http.get("/docs").text)
    assert links
    assert all(link.startswith("/") and served.http.get(link).is_success for link in links)
