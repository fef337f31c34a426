import json
import os
import re
import shlex
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile
from pathlib import Path

import pytest
from tellerbox.actions.vocabulary import read_step
from tellerbox.actions.writing import written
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


@pytest.fixture(scope="session")
def right(payment):
    """The actions of a right episode, one at a time."""
    actions = (action for step in payment.steps for action in step.actions)
    return [action.model_dump(mode="json", exclude_none=True) for action in actions]


@pytest.fixture(scope="session")
def wrong(right):
    """The same, paying a dollar."""
    return [action | {"text": "1"} if action["action"] == "type" else action for action in right]


@pytest.fixture(scope="session")
def calls(payment):
    """A right episode in `tools` mode, as names and arguments."""
    [paid] = [call for step in payment.steps for call in step.commands]
    return [("list_debts", {}), (paid.name, paid.arguments), ("terminate", {"status": "success"})]


@pytest.fixture
def scripted(model, right, calls):
    """The server, with models that are right, lazy, and so on."""
    model.scripts["right"] = [written(read_step(action)) for action in right]
    functions = [{"name": name, "arguments": json.dumps(given)} for name, given in calls]
    model.scripts |= {
        "tools": [
            {"content": "", "tool_calls": [{"id": f"c{at}", "type": "function", "function": one}]}
            for at, one in enumerate(functions)
        ],
        "lazy": [written(read_step(right[-1]), None, "qwen:tools")],
        "down": [(401, "Wrong API key.")],
    }
    model.scripts["full"] = [model.scripts["tools"][0], (400, "maximum context length is 9 tokens")]
    return model


@pytest.fixture(scope="session")
def other_environment():
    """The `bin` of an environment with the `verifiers` extra, which cannot share ours."""
    if not (folder := os.environ.get("TELLERBOX_TEST_VERIFIERS")):
        pytest.skip("TELLERBOX_TEST_VERIFIERS names no environment")
    return Path(folder).absolute() / "bin"


@pytest.fixture(scope="session")
def documented():
    """Returns the one example in the adapters' page that holds some words."""
    page = (Path(__file__).parents[2] / "docs/adapters.md").read_text()
    blocks = re.findall(r"```\w+\n(.*?)```", page, re.S)

    def find(words):
        [block] = [block for block in blocks if words in block]
        assert len(list(filter(None, block.splitlines()))) <= 5
        return block

    return find


@pytest.fixture
def command(documented, scripted, payment, bytecode_cache, tmp_path):
    """Runs a documented command on the payment, with a scripted model in place of the page's."""

    def run(words, programs, model, *more, seeds=payment.seed):
        text = documented(words).replace("\\\n", "").splitlines()[-1]
        for theirs, ours in [
            ("'budget/*'", payment.task), ("0-9", str(seeds)), ("MODEL", model),
            ("http://localhost:8001/v1", scripted.url),
        ]:  # fmt: skip
            assert theirs in text
            text = text.replace(theirs, ours)
        words = shlex.split(text)
        settings = dict(word.split("=", 1) for word in takewhile(lambda w: "=" in w, words))
        program, *arguments = words[len(settings) :]
        return subprocess.run(
            [programs / program, *arguments, *more], cwd=tmp_path, capture_output=True, text=True,
            env=os.environ | settings, timeout=600,
        )  # fmt: skip

    return run
