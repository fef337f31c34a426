import json

import pytest


@pytest.fixture
def results(tmp_path):
    def read(folder="out"):
        lines = (tmp_path / folder / "results.jsonl").read_text().splitlines()
        return [json.loads(line) for line in lines]

    return read


@pytest.fixture
def refused(tellerbox):
    """Runs a command that must exit 2 with one line on stderr, and returns that line."""

    def run(*arguments, **environment):
        done = tellerbox(*arguments, **environment)
        assert (done.returncode, done.stdout) == (2, ""), done.stderr
        (line,) = done.stderr.splitlines()
        return line

    return run
