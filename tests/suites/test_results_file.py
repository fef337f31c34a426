"""A suite runs to one results file, which verifies by replay and fails once it is edited."""

import asyncio
import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from tellerbox.rollouts.suites.documents import write
from tellerbox.rollouts.suites.freezing import freeze
from tellerbox.rollouts.suites.results_file import ResultsFile, Totals
from tellerbox.rollouts.suites.verification import verify
from tellerbox.sandbox import AsyncSandbox, SandboxError

FILE, PAYMENT = "suite-results.json", "budget/pay-costliest-debt"
DEFINITION = {
    "tasks": [PAYMENT, "budget/raise-the-*"],
    "seeds": [0, 1],
    "mode": "tools",
    "skin": "seed",
    "viewport": [1280, 800],
    "actions_per_step": 1,
}
AGENTS = """
import os
from tellerbox.agents import ProviderError

class Hasty:
    def act(self, seen):
        if os.environ.get("DOWN") and "rent" in seen.instruction.lower():
            raise ProviderError("It is down.")
        return [{"action": "wait"}] * 32 if seen.error else "nonsense"
"""


def frozen(path, **changes):
    path.write_text(json.dumps(DEFINITION | changes))
    write(path.with_suffix(".lock.json"), freeze(path, lambda *_: None), "episodes")
    return path


@pytest.fixture
def run(tellerbox, tmp_path):
    frozen(tmp_path / "mine.json")
    (tmp_path / "agents.py").write_text(AGENTS)
    return lambda *options, **env: tellerbox("run", "--suite", "mine.json", *options, **env)


@pytest.fixture(scope="module")
def published(spawn, tmp_path_factory):
    """A folder with a suite, and the oracle's run of it."""
    frozen((folder := tmp_path_factory.mktemp("published")) / "mine.json")
    arguments = "run", "--suite", "mine.json", "--out", "out"
    spawn("from tellerbox.cli.main import main; main()", arguments, folder, {}).communicate()
    return folder


@pytest.fixture
def faults_after(published, tmp_path):
    """Edits the file and verifies it. A `forger` works its totals and checksum out again."""

    def faults(edit, *, forger=False, encoding="utf-8"):
        fields = json.loads((published / "out" / FILE).read_text())
        edit(fields)
        if forger:
            forged = ResultsFile.model_validate(fields)
            forged = forged.model_copy(update={"totals": Totals.of(forged.episodes)})
            fields = forged.sealed().as_json()
        (path := tmp_path / FILE).write_text(json.dumps(fields, indent=2), encoding, newline="\r\n")
        verifying = verify(path, str(published / "mine.json"), 2, lambda *_: None)
        with ThreadPoolExecutor(1) as thread:
            found = thread.submit(asyncio.run, verifying).result()
        assert found.verified == (not found.faults) == bool(found.totals)
        return " ".join(found.faults)

    return faults


def test_two_runs_on_screen_give_one_file_which_verifies(tellerbox, tmp_path, chromium):
    frozen(tmp_path / "seen.json", tasks=[PAYMENT], mode="gui", seeds=[1, 3])
    for out, *options in (("a", "--workers", "1"), ("b", "--frames", "png", "--mode", "gui")):
        assert tellerbox("run", "--suite", "seen.json", "--out", out, *options).returncode == 0
    text = (tmp_path / "a" / FILE).read_text()
    assert text == (tmp_path / "b" / FILE).read_text()
    fields = json.loads(text)
    assert [one["skin"] for one in fields["episodes"]] == ["midnight", "broadsheet"]
    assert (fields["agent"]["tree"], fields["totals"]["overall"]["success_rate"]) == (True, 1)
    done = tellerbox("verify", "a", "--suite", "seen.json")
    assert (done.returncode, "all 2 episodes" in done.stdout) == (0, True)
    (tmp_path / "b" / FILE).write_text(text.replace('"oracle"', '"mine"'))
    assert tellerbox("verify", f"b/{FILE}", "--suite", "seen.json").returncode == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_that_was_only_saved_again_verifies(faults_after, encoding):
    assert faults_after(lambda _: None, encoding=encoding) == ""


def test_a_fault_of_the_sandbox_is_retried_and_is_never_a_verdict(faults_after, monkeypatch):
    opening, faults = AsyncSandbox._open, [SandboxError("The page hung.")] * 2

    async def flaky(*arguments):
        if faults:
            raise faults.pop()
        return await opening(*arguments)

    monkeypatch.setattr(AsyncSandbox, "_open", flaky)
    assert (faults_after(lambda _: None), faults) == ("", [])
    faults += [SandboxError("The page hung.")] * 20
    with pytest.raises(ValueError, match=r"no verdict.*The page hung"):
        faults_after(lambda _: None)


def first(**changes):
    return lambda fields: fields["episodes"][0].update(changes)


def graded(**changes):
    return lambda fields: fields["episodes"][0]["grade"].update(changes)


def stepped(edit):
    return lambda fields: edit(fields["episodes"][0]["steps"])


def repeated(fields):
    fields["episodes"][0] = fields["episodes"][1]


DONE = {"action": "terminate", "status": "success"}
FORGERIES = [
    (graded(score=0.5), "give score 1.0, and the file says 0.5"),
    (graded(success=False), "give success True"),
    (graded(progress=0.5), "give progress"),
    (graded(false_claim=True), "give false_claim"),
    (graded(side_effects=[5.0]), "give side_effects"),
    (stepped(lambda steps: steps.pop(-2)), "give success False"),
    (stepped(lambda steps: steps.append([DONE])), "has ended before step"),
    (stepped(lambda steps: steps[-1].append(DONE)), "not all of step"),
    (stepped(lambda steps: [steps.insert(0, []) for _ in range(60)]), "has ended before step"),
    (first(world="0" * 16), "another world"),
    (first(seed=5), "episodes are not the 4"),
    (first(held_out=True), "episodes are not the 4"),
    (repeated, "episodes are not the 4"),
    (lambda fields: fields["episodes"].pop(), "Its 3 episodes are not the 4"),
    (lambda fields: fields["setup"].update(mode="gui"), "Its mode is gui"),
    (lambda fields: fields["suite"].update(digest="0" * 12), "not mine"),
]


@pytest.mark.parametrize(("edit", "fault"), FORGERIES, ids=range(len(FORGERIES)))
def test_an_edit_fails_even_with_a_new_checksum(faults_after, edit, fault):
    assert "edited" in faults_after(edit)
    assert fault in faults_after(edit, forger=True)


@pytest.mark.parametrize(
    "edit",
    [
        lambda fields: fields["agent"].update(name="a better one"),
        lambda fields: fields["agent"].update(tree=False),
        lambda fields: fields["setup"].update(tellerbox_version="9"),
        lambda fields: fields["totals"]["overall"].update(mean_score=0.9),
        lambda fields: fields["totals"]["overall"].update(rank="first"),
        lambda fields: fields.update(checksum="0"),
    ],
)
def test_an_edit_of_what_no_replay_shows_fails_too(faults_after, edit):
    assert "edited" in faults_after(edit)


@pytest.mark.parametrize("text", ["", "[]", "{", '{"format": 2}', '{"format": 1, "format": 1}'])
def test_another_file_is_refused_by_name(tmp_path, text):
    (path := tmp_path / FILE).write_text(text)
    with ThreadPoolExecutor(1) as thread, pytest.raises(ValueError, match="not a suite's results"):
        thread.submit(asyncio.run, verify(path, None, 1, print)).result()


@pytest.mark.parametrize(
    "option",
    [
        "budget/*",
        "--seeds 0",
        "--mode tools",
        "--skin standard",
        "--viewport 1920x1080",
        "--attempts 2",
        "--max-steps 500",
        "--mix easy=1",
        "--world mine",
        "--tasks-file mine.py",
    ],
)
def test_an_option_that_changes_what_it_measures_exits_2(tellerbox, tmp_path, option):
    done = tellerbox("run", "--suite", "core-1", *option.split())
    assert (done.returncode, "would change what core-1 measures" in done.stderr) == (2, True)
    assert not (tmp_path / "runs").exists()


def test_a_partial_run_has_no_file_and_resumes_to_that_of_a_whole_one(run, tellerbox, tmp_path):
    agent = "--agent", "agents:Hasty"
    assert run(*agent, "--out", "whole").returncode == 0
    whole, path = (tmp_path / "whole" / FILE).read_text(), tmp_path / "out" / FILE
    [episode, *_] = json.loads(whole)["episodes"]
    assert [len(step) for step in episode["steps"]] == [0, 32, 0, 8]
    assert tellerbox("verify", "whole", "--suite", "mine.json").returncode == 0

    cut = run(*agent, "--out", "out", DOWN="1")
    assert (cut.returncode, path.exists(), "Only 2 of the 4" in cut.stderr) == (1, False, True)
    assert "so this is not its score" in tellerbox("report", "out").stdout
    loose = tellerbox("run", PAYMENT, *agent, "--mode", "tools", "--skin", "seed", "--out", "out")
    assert (loose.returncode, "with suite mine" in loose.stderr) == (2, True)

    shutil.rmtree(tmp_path / "out" / PAYMENT / "0")
    assert "Running 1 again" in run(*agent, "--out", "out").stderr
    assert path.read_text() == whole
    shutil.rmtree(tmp_path / "out" / "budget")
    assert "again" not in run(*agent, "--out", "out", DOWN="1").stderr
    assert path.read_text() == whole


def test_published_files_are_compared_with_no_run_folder(run, tellerbox, published, tmp_path):
    run("--agent", "noop", "--out", "noop")
    shutil.copy(published / "out" / FILE, tmp_path / "theirs.json")
    compared = json.loads(tellerbox("report", "theirs.json", f"noop/{FILE}", "--json").stdout)
    [found] = compared["differences"]
    assert (found["a"], found["difference"], found["held_out"]["difference"]) == (
        "theirs.json",
        1,
        1,
    )
    text = (tmp_path / "theirs.json").read_text()
    (tmp_path / "theirs.json").write_text(text.replace('"score":1.0', '"score":0.9', 1))
    assert tellerbox("report", "theirs.json", "noop").returncode == 2


def test_a_suite_is_frozen_once_and_runs_only_as_it_was_frozen(tellerbox, tmp_path):
    (path := tmp_path / "new.json").write_text(json.dumps(DEFINITION | {"seeds_each": 1}))
    assert "tellerbox freeze new.json" in tellerbox("run", "--suite", "new.json").stderr
    assert "has 2 episodes" in tellerbox("freeze", "new.json").stdout
    lock = json.loads((locked := tmp_path / "new.lock.json").read_text())
    assert [episode["seed"] for episode in lock["episodes"]] == [0, 1]

    lock["episodes"][0]["given"] = "0" * 12
    locked.write_text(json.dumps(lock))
    again = tellerbox("freeze", "new.json")
    assert (again.returncode, json.loads(locked.read_text())) == (1, lock)
    assert f"Changed: {PAYMENT}, seed 0: its start or brief." in again.stdout
    done = tellerbox("run", "--suite", "new.json")
    assert (done.returncode, "not the task that the suite froze" in done.stderr) == (2, True)

    path.write_text(json.dumps(DEFINITION))
    assert "has changed since it was frozen" in tellerbox("run", "--suite", "new.json").stderr
    assert (
        "is a built-in suite" in tellerbox("freeze", path.rename(tmp_path / "core-1.json")).stderr
    )
