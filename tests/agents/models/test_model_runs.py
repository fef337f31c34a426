import itertools
import json

import pytest
from tellerbox.agents.models import load_model

ANSWER = {"content": "I give up."}


def down(status):
    return status, {"error": {"message": "Not now."}}


@pytest.fixture
def run(tellerbox, provider, tmp_path):
    def run_model(seeds, *more, model="m", url=provider.url):
        done = tellerbox(
            "run", "budget/pay-costliest-debt", "--agent", f"openai:{model}", "--base-url", url,
            "--mode", "tools", "--workers", 1, "--seeds", seeds, "--out", "out", *more,
        )  # fmt: skip
        return done, list(
            map(json.loads, (tmp_path / "out/results.jsonl").read_text().splitlines())
        )

    return run_model


@pytest.mark.slow
def test_a_rerun_picks_up_what_a_rate_limit_stopped(run, provider, tmp_path):
    provider.will_say([ANSWER, *[down(429)] * 3, ANSWER])
    options = "--extra-body", '{"temperature": 0.5}'
    done, results = run("0-1", *options)
    assert (done.returncode, [line["error_kind"] for line in results]) == (1, [None, "provider"])

    done, results = run("0-1", *options, url=f"{provider.url}/moved/v1")
    assert (done.returncode, [line["input_tokens"] for line in results]) == (0, [100, 100])
    assert [request["temperature"] for request in provider.requests] == [0.5] * 5
    settings = json.loads((tmp_path / "out/run.json").read_text())
    assert (settings["model"], settings["dialect"]) == ("m", "qwen:tools")
    assert settings["base_url"] == f"{provider.url}/moved/v1" and settings["prompt_hash"]
    assert "Input tokens" in (tmp_path / "out/report.html").read_text()


def test_an_unknown_model_stops_the_run_at_once_and_can_be_corrected(run, provider, tmp_path):
    provider.will_say([down(404), ANSWER])
    done, results = run("0-999", model="mistyped")
    assert (done.returncode, len(provider.requests), len(results)) == (2, 1, 1)
    assert "Check the key, the model's name" in done.stderr.splitlines()[0]

    done, results = run("5")
    assert (done.returncode, [line["seed"] for line in results]) == (0, [5])
    assert not any(provider.key in path.read_text() for path in (tmp_path / "out").glob("*.*"))


@pytest.mark.slow
def test_a_long_outage_stops_the_run(run, provider):
    provider.will_say(itertools.repeat(down(503)))
    done, results = run("0-999")
    assert (done.returncode, len(results)) == (1, 20)
    assert "980 episodes were not started" in done.stderr


def test_a_password_in_the_address_is_not_recorded(provider):
    model = load_model(
        "openai:m", base_url=provider.url.replace("//", "//me:secret@") + "/v1?key=k"
    )
    assert model.address == f"{provider.url}/v1"
