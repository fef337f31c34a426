import io
import json
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest
from tellerbox.cli.main import main

SAMPLE = ["budget/pay-costliest-debt", "budget/save-the-gift", "brokerage/calendar-year-total"]
CLICK = '<tool_call>{"name": "computer_use", "arguments": {"action": "left_click", "coordinate": [9, 9]}}</tool_call>'  # noqa: E501


class Done(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def refusal(self):
        assert (self.code, self.out) == (2, ""), self.err
        return self.err.splitlines()[-1]


@pytest.fixture(scope="session")
def cli():
    """The command line in this process, which spares each call the imports."""

    def run(*arguments):
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
        with pytest.MonkeyPatch.context() as patch, redirect_stdout(out), redirect_stderr(err):
            patch.setattr(sys, "argv", ["tellerbox", *map(str, arguments)])
            # In a thread, since pytest-playwright may already run an event loop in this one.
            with ThreadPoolExecutor() as pool, pytest.raises(SystemExit) as stopped:
                pool.submit(main).result()
        return Done(stopped.value.code, *(text.buffer.getvalue().decode() for text in (out, err)))

    return run


@pytest.fixture(scope="session")
def render(cli, chromium, tmp_path_factory):
    def part(*tasks):
        out = tmp_path_factory.mktemp("split")
        done = cli("split", "--public", *(f"--task={task}" for task in tasks), "--out", out)
        assert done.code == 0, done.err
        return out

    return part


@pytest.fixture(scope="session")
def split(render):
    return render(*SAMPLE)


@pytest.fixture(scope="session")
def lines():
    return lambda path: [json.loads(line) for line in path.read_text("utf-8").splitlines()]


@pytest.fixture
def examples(split, lines):
    return lines(split / "test.jsonl")


@pytest.fixture
def evaluate(cli, tmp_path):
    """Takes each id's actions, or whole lines."""

    def run(split, predictions, *options):
        if isinstance(predictions, dict):
            predictions = [{"id": id, "actions": actions} for id, actions in predictions.items()]
        file = tmp_path / "predictions.jsonl"
        file.write_text("".join(f"{json.dumps(line)}\n" for line in predictions))
        return cli("evaluate", split, file, "--json", *options)

    return run


@pytest.fixture
def edited(tmp_path):
    """Copies a trajectory under `tmp_path`, with its JSON changed in place by `edit`."""

    def copy(folder, name, edit=lambda trajectory: None):
        index = shutil.copytree(folder, tmp_path / name) / "trajectory.json"
        trajectory = json.loads(index.read_text())
        edit(trajectory)
        index.write_text(json.dumps(trajectory))
        return index.parent

    return copy


@pytest.fixture(scope="session")
def payment(split):
    """The plain demonstration of paying a debt."""
    return min((split / "demonstrations/budget/pay-costliest-debt").iterdir())


@pytest.fixture
def model_server():
    """A chat server that always clicks, but rejects the second request of the model `flaky`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            message = {"role": "assistant", "content": CLICK}
            reply = {"choices": [{"index": 0, "finish_reason": "stop", "message": message}]}
            self.send_response(
                400 if (len(requests), requests[-1]["model"]) == (2, "flaky") else 200
            )
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    requests = []
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listening:
        threading.Thread(target=listening.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{listening.server_port}/v1", requests
        listening.shutdown()
