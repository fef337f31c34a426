import json

AGENT = """
from pathlib import Path
from tellerbox.agents import Reply

class Counter:
    def act(self, observation):
        print("thinking")
        steps = sum(message["role"] == "assistant" for message in observation.messages)
        latest = observation.messages[-1]["content"][-1]["image_url"]["url"]
        assert Path(latest).read_bytes() == observation.screenshot
        if steps == 1:
            raise KeyError("lost")
        if observation.message:
            return {"action": "type", "text": observation.message}
        return Reply(f"pyautogui.write('{steps}')", "pyautogui")
"""
DOWN = """
from tellerbox.agents import ProviderError

class Down:
    troubles = iter([KeyError("lost")])

    def act(self, observation):
        raise next(self.troubles, ProviderError("503"))
"""
MUSING = """
from tellerbox.agents import Reply

class Musing:
    def act(self, observation):
        return Reply("I see a budgeting app.", "qwen")
"""


def test_a_class_is_given_the_history_and_its_exceptions_count_as_wrong(
    cli, split, examples, lines, tmp_path, monkeypatch
):
    (tmp_path / "counting_agent.py").write_text(AGENT)
    monkeypatch.syspath_prepend(tmp_path)
    out = tmp_path / "out.jsonl"
    done = cli("predict", split, "--agent", "counting_agent:Counter", "--out", out, "--json")
    assert (done.code, done.json["predicted"]) == (0, len(examples))
    found = {line["id"]: line for line in lines(out)}
    for example in examples:
        line, [*said, _] = found[example["id"]], example["messages"][-1]["content"]
        if example["step"] == 1:
            assert "KeyError" in line["error"]
        elif said and example["step"]:
            assert line["actions"] == [{"action": "type", "text": said[0]["text"]}]
        else:
            assert line["output"] == f"pyautogui.write('{example['step']}')"
    scored = cli("evaluate", split, out, "--json").json
    assert scored["agent_errors"] == done.json["agent_errors"] > 0
    assert scored["unparsable"] == done.json["unparsable"] == 0
    again = cli("predict", split, "--agent", "counting_agent:Counter", "--out", out, "--json")
    assert again.json["agent_errors"] == done.json["agent_errors"]
    assert "KeyError in counting_agent.py" in again.json["first_error"]


def test_replies_that_hold_no_action_are_counted(cli, split, examples, tmp_path, monkeypatch):
    (tmp_path / "musing_agent.py").write_text(MUSING)
    monkeypatch.syspath_prepend(tmp_path)
    command = "predict", split, "--agent", "musing_agent:Musing", "--out", tmp_path / "o", "--json"
    for done in (cli(*command), cli(*command)):
        assert (done.code, done.json["unparsable"]) == (0, len(examples))
        assert "<tool_call>" in done.json["first_unparsable"]


def test_it_stops_asking_a_provider_that_is_down(cli, split, examples, tmp_path, monkeypatch):
    (tmp_path / "down_agent.py").write_text(DOWN)
    monkeypatch.syspath_prepend(tmp_path)
    options = "--out", tmp_path / "out.jsonl", "--workers", 1, "--json"
    done = cli("predict", split, "--agent", "down_agent:Down", *options)
    assert (done.code, done.json["first_error"]) == (1, "503")
    assert done.json["provider_errors"] == 20 < len(examples) - 1
    assert done.json["agent_errors"] == 1


def test_it_resumes_after_a_kill_but_not_for_another_agent(cli, split, tmp_path):
    out = tmp_path / "out.jsonl"
    command = "predict", split, "--out", out, "--agent"
    assert cli(*command, "random").code == 0
    whole = out.read_text()
    for kept in (len(whole) // 2, 12):
        out.write_text(whole[:kept])
        assert cli(*command, "random").code == 0
        assert sorted(out.read_text().splitlines()) == sorted(whole.splitlines())
    assert "another agent" in cli(*command, "noop").refusal
    assert "tree" in cli(*command, "oracle").refusal
    out.write_text("my notes")
    assert "other things" in cli(*command, "noop").refusal
    assert out.read_text() == "my notes"


def test_a_model_is_sent_the_conversation_and_a_providers_fault_is_asked_again(
    cli, split, examples, model_server, tmp_path
):
    (url, requests), out = model_server, tmp_path / "out.jsonl"
    command = "predict", split, "--agent", "openai:flaky", "--base-url", url, "--out", out, "--json"
    command += "--screenshots", 2, "--workers", 1
    first = cli(*command)
    assert (first.code, first.json["provider_errors"]) == (1, 1)
    assert (cli(*command).code, len(requests)) == (0, len(examples) + 1)
    sent = requests[3]["messages"]
    assert [m["role"] for m in sent] == ["system", *["user", "assistant"] * 3, "user"]
    assert json.dumps(sent).count("data:image/png;base64,") == 2
    assert json.dumps(examples[0]["ground_truth"][0]["coordinate"]) in sent[2]["content"]
    found = cli("evaluate", split, out, "--json").json
    assert (found["missing"], found["unparsable"], found["accuracy"]) == (0, 0, 0)


def test_no_file_outside_the_split_is_given_to_an_agent(cli, examples, tmp_path):
    examples[0]["messages"][-1]["content"][-1]["image_url"]["url"] = "../private.png"
    (tmp_path / "split").mkdir()
    (tmp_path / "private.png").write_text("private")
    (tmp_path / "split/test.jsonl").write_text(json.dumps(examples[0]))
    done = cli("predict", tmp_path / "split", "--agent", "noop", "--out", tmp_path / "out")
    assert "is outside" in done.refusal
