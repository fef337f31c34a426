import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from tellerbox.trajectories import Trajectory

TASKS, SEED = ("budget/pay-costliest-debt", "filings/cash-from-operations"), 1002
ALWAYS_SLIPPING = """
from tellerbox.agents import varied
from tellerbox.cli.main import main
varied._SLIP = 100
main()
"""


class ChatServer(ThreadingHTTPServer):
    """A scripted model on loopback. Each model's name has a reply for each turn of an episode:
    its text, its message, or a status and an error."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.scripts, self.requests = {}, []


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(request)
        script = self.server.scripts[request["model"]]
        turn = sum(message["role"] == "assistant" for message in request["messages"])
        said = script[min(turn, len(script) - 1)]
        if isinstance(said, tuple):
            status, reply = said[0], {"error": {"message": said[1]}}
        else:
            message = {"role": "assistant"} | ({"content": said} if isinstance(said, str) else said)
            status, reply = 200, {"id": "c", "object": "chat.completion", "created": 0}
            reply["choices"] = [{"index": 0, "finish_reason": "stop", "message": message}]
            reply["usage"] = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
            reply["model"] = request["model"]
        body = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def model():
    with ChatServer() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def demos(spawn, chromium, tmp_path_factory):
    """A run of `oracle:varied` on a training seed: a payment, and a question with a dialogue."""
    folder = tmp_path_factory.mktemp("demos")
    arguments = "run", *TASKS, "--agent=oracle:varied", f"--seeds={SEED}", "--out=run"
    process = spawn(ALWAYS_SLIPPING, [*arguments, "--processes=1"], folder, {})
    out, err = process.communicate()
    assert f"{len(TASKS)} of {len(TASKS)} episodes succeeded" in out, err
    return folder / "run"


@pytest.fixture(scope="session")
def payment(demos):
    return Trajectory.load(demos / TASKS[0] / str(SEED))


@pytest.fixture(scope="session")
def dialogue(demos):
    return Trajectory.load(demos / TASKS[1] / str(SEED))
