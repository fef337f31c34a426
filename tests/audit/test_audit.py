"""The audit is shown templates that are wrong on purpose, and must say how."""

import json
import re
from datetime import datetime
from pathlib import Path

import pytest
from tellerbox.engines import Money, generate
from tellerbox.rollouts.audit.offline import GIVE_UP, OfflineTask
from tellerbox.rollouts.audit.pages import giveaways
from tellerbox.tasks import Answered, Task, registry
from tellerbox.trajectories import Trajectory

LIVE = registry.find_template("filings/live-takeover")
FAULTY = Path(__file__).with_name("faulty_templates.py")


@pytest.fixture(scope="module")
def faults(run_audit):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry, "_templates", {})
        registry.load_templates(FAULTY)

        def find(name, seeds=(0,), **scope):
            templates = [registry.find_template(f"faulty/{name}")]
            found = run_audit(templates, seeds, **{"browser": False, **scope})
            return [failure.why for failure in found.failures]

        yield find


@pytest.fixture(scope="module")
def on_screen(faults, run_audit, chromium, tmp_path_factory):
    """One audit through pixels of the templates that need it: what it found, and what it kept."""
    names = "sound", "unreadable", *(name for name, _ in UNSOLVABLE)
    templates, out = (
        [registry.find_template(f"faulty/{n}") for n in names],
        tmp_path_factory.mktemp("out"),
    )
    failures = run_audit(templates, [0], skin="standard", out=out).failures
    return {name: [f.why for f in failures if f.task == f"faulty/{name}"] for name in names}, out


def test_a_sound_template_passes_with_and_without_a_browser(faults, on_screen):
    assert faults("sound") == on_screen[0]["sound"] == []


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("any-amount", r"A wrong amount .*123\.4[46].* passes"),
        ("any-debt", r"A wrong debt .* passes"),
        ("any-number-of-times", r"Sending make_payment .* twice passes"),
        ("allows-all", r"Every extra command is allowed"),
        ("loose-answer", r"The wrong answer '(1700|-170|170 or 171)' passes"),
        ("any-figure", r"The wrong answer '.*\d' passes"),
        ("no-route", r"It has no route through tools"),
        ("cents-for-dollars", r"It raises TypeError .* dollars\(50\)"),
        ("grades-the-path", r"Browsing before and after the work fails"),
        ("crashes", r"It raises IndexError in faulty_templates.py"),
        ("unseeded", r"Built again from the same seed, it is another task"),
        ("more-than-is-owed", r"Its route through tools fails\. You owe only"),
        ("answer-in-a-memo", r"The set-up wrote the answer"),
        ("reply-on-a-page", r"/budget/ holds the answer key: 'Make it"),
        ("reason-on-the-first-page", r"Giving up scores 1"),
        ("any-day", r"The route passes a day late, though a brief says 'Pay .* today'"),
        ("any-parts", r"The route passes with make_payment in two, though a brief says 'one \$"),
        ("any-fee", r"The route passes 5 trading days late, though that costs a late fee"),
        ("trap-never-met", r"Its ids can be made from the brief"),
        ("pays-for-stalling", r"Sending a dollar each time returns .* discounted by 0\.9"),
        ("any-of-several", r"The (wrong answer '170 or 171'|answer among several)"),
    ],
)
def test_a_faulty_grader_is_caught_for_its_fault_and_no_other(faults, name, why):
    found = faults(name)
    assert found and all(re.match(why, line) for line in found), found


def test_a_grader_that_asks_for_nothing_fails_every_shortcut(faults):
    shortcuts = {line.partition(" scores")[0] for line in faults("nothing-needed")}
    assert shortcuts >= {
        "Doing nothing",
        "Claiming success",
        "Giving up",
        "Reading everything, then guessing",
    }


def test_a_goal_that_time_alone_reaches_is_caught(faults):
    assert "Only advancing the clock scores 1." in faults("time-does-it")


def test_an_answer_that_is_right_on_every_seed_is_caught(faults):
    assert faults("same-answer", range(20)) == [
        "It has a tell. For its last word, answering '7' is right on 20 of 20 seeds, and chance"
        " on 4."
    ]


OWN = r"in faulty_templates.py, line \d+"
UNSOLVABLE = [
    ("no-such-control", f"stops at step 2. Lost {OWN}: There is no debts.pay-everything on /"),
    (
        "no-such-column",
        f"stops at step 2. KeyError {OWN}: 'debts.card has no column Balance, only name",
    ),
    ("no-such-option", "stops .* no option 'Offshore'. Options in view: .*Savings"),
    ("field-left-empty", "fails. .* marks .*transfer.amount.*, and says: This is required"),
    ("solved-wrongly", r"fails. Paid \$123.45"),
    ("too-long", "needs more steps than max_steps, which is 3"),
]


@pytest.mark.parametrize(("name", "why"), UNSOLVABLE)
def test_a_task_that_cannot_be_solved_on_screen_is_caught(faults, on_screen, name, why):
    found, out = on_screen
    assert faults(name) == []
    [line] = found[name]
    assert re.match(f"In the standard skin, its solution {why}", line)
    assert not Trajectory.load(out / "faulty" / name / "0").report.success


def test_a_figure_that_a_table_cuts_off_is_caught(on_screen):
    [line] = on_screen[0]["unreadable"]
    assert re.search(r"cut off: '\$10,000,000,0.*' on /budget/debts", line)


def test_a_figure_hidden_in_markup_is_a_key_and_one_on_show_is_not():
    offline = OfflineTask(generate(0), Task(brief="How much?", expect=[Answered(Money(123_456))]))
    pages = {
        "/shown": '<td data-value="1234.56">$1,234.56</td>',
        "/chart": '<figure role="img" data-bars="[1234.56, 1240.1]"></figure>',
        "/hidden": '<td data-right="1234.56">?</td>',
    }
    found = giveaways(offline, offline.play(offline.route).report, pages.items())
    assert list(found) == ["/hidden holds the answer, 1234.56, in its markup."]


@pytest.mark.slow
def test_the_command_audits_a_file_in_several_processes_and_exits_1(tellerbox):
    done = tellerbox(
        *("audit", "faulty/sound", "faulty/any-debt", "--tasks-file", FAULTY, "--seeds", "0-5"),
        *("--no-browser", "--workers", 2, "--json"),
    )
    found = json.loads(done.stdout)
    assert (done.returncode, found["tasks"]) == (1, 12)
    assert [(f["task"], f["seed"]) for f in found["failures"]] == [
        ("faulty/any-debt", seed) for seed in range(6)
    ]


@pytest.mark.slow
def test_a_file_stands_in_for_its_installed_copy(tellerbox, tmp_path):
    (info := tmp_path / "site" / "theirs-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: theirs\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[tellerbox.templates]\ntheirs = theirs\n")
    (tmp_path / "site" / "theirs.py").write_text(FAULTY.read_text())
    by_file = "faulty/sound", "--no-browser", "--tasks-file", FAULTY
    assert tellerbox("audit", *by_file, PYTHONPATH=str(tmp_path / "site")).returncode == 0


def test_the_audit_has_an_episodes_step_limit_and_its_clock():
    world, task = LIVE.build(0)
    offline = OfflineTask(world, task, max_steps=2)
    report = offline.play(offline.route).report
    assert (report.ended_by, report.steps, report.success) == ("max_steps", 2, False)

    world.now = datetime(2199, 12, 31, 23, 59, 59)  # The tick is refused, and the step goes on.
    played = OfflineTask(world, task).play([GIVE_UP])
    assert (played.report.ended_by, played.refused, played.end.now) == (
        "terminate",
        None,
        world.now,
    )


@pytest.mark.slow
def test_a_template_that_exits_or_kills_its_process_fails_alone(tellerbox, tmp_path):
    (file := tmp_path / "fatal.py").write_text(
        "import os, sys\n"
        "from tellerbox.tasks import Difficulty, template\n"
        "fatal = template(Difficulty.EASY, skills=(), app='fatal')\n"
        "@fatal\ndef exits(world, rng): sys.exit(0)\n"
        "@fatal\ndef kills(world, rng): os._exit(0)\n"
    )
    globs = "fatal/*", "budget/pay-costliest-debt"
    done = tellerbox("audit", *globs, "--tasks-file", file, "--no-browser", "--json")
    exits, kills = json.loads(done.stdout)["failures"]
    assert (done.returncode, exits["task"], kills["task"]) == (1, "fatal/exits", "fatal/kills")
    assert "SystemExit" in exits["why"]
    assert kills["why"].startswith("Its worker died")
