"""Recordings outlive releases: what a change spares, what it strands, and what is carried over."""

import json
import shutil
from pathlib import Path

import pytest
from tellerbox.engines import versions
from tellerbox.scorer import compatibility
from tellerbox.scorer.compatibility import Incompatible
from tellerbox.scorer.regrade import regrade
from tellerbox.tasks import registry
from tellerbox.trajectories import Trajectory

ROOT = Path(__file__).parents[2]
NEXT = versions.ENGINE_VERSION + 1
COMMANDS = """
import sys
from tellerbox.cli.main import app
for command in sys.argv[1:]:
    app([*command.split(), "--json"], standalone_mode=False)
"""


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


@pytest.mark.slow
def test_new_filings_and_a_new_look_leave_a_budgeting_recording_replayable_and_gradable(
    cli, python, payment, tmp_path
):
    shutil.copytree(payment, tmp_path / "old/budget")
    cli("run", "filings/head-count", "--out", tmp_path / "old/filings")
    release = tmp_path / "next/tellerbox"
    for part in ("apps", "engines"):
        shutil.copytree(ROOT / part, release / part)
    edit(
        release / "engines/filings/generator/annual/business.py",
        'heading="People"',
        'heading="Our people"',
    )
    now = versions.PART_VERSIONS["filings"]
    edit(release / "engines/versions.py", f'"filings": {now}', f'"filings": {NEXT}')
    with (release / "apps/static/design.css").open("a") as styles:
        styles.write("h1 { color: purple !important }")

    commands = (
        "replay old",
        "score old",
        "replay old --retarget --out new",
        "replay new",
        "score new",
    )
    done = python(COMMANDS, *commands, PYTHONPATH=str(release.parent))
    replayed, scored, carried, replayed_copies, scored_copies = map(
        json.loads, done.stdout.splitlines()
    )
    [drift], [stranded] = replayed["drifted"], replayed["diverged"]
    assert (replayed["matched"], drift["path"]) == (1, "old/budget")
    assert "another version of the budget pages" in drift["why"]
    assert "before a change to: filings" in stranded["why"]
    [graded], [left_out] = scored["episodes"], scored["summary"]["left_out"]
    assert (graded["path"], graded["report"]["score"], graded["as_recorded"]) == (
        "old/budget",
        1,
        True,
    )
    assert left_out == {"path": stranded["path"], "why": stranded["why"]}

    whole = {"trajectories": 2, "matched": 2, "diverged": [], "drifted": []}
    assert carried == replayed_copies == whole
    assert [episode["report"]["score"] for episode in scored_copies["episodes"]] == [1, 1]


@pytest.mark.parametrize(
    ("task", "tool", "stranded_by"),
    [
        ("budget/pay-costliest-debt", "list_debts", "household"),
        ("budget/check-payments", "list_debts", "household payables"),
        ("budget/pay-costliest-debt", "list_companies", "household market"),
        ("budget/pay-costliest-debt", "list_filings", "household market filings"),
        ("budget/pay-costliest-debt", "close_month", "household days"),
        ("cross/net-worth-at-market", "list_debts", "household market brokerage"),
    ],
)
def test_a_recording_is_stranded_only_by_the_parts_that_it_used(
    box, tmp_path, monkeypatch, task, tool, stranded_by
):
    with box.episode(task, mode="tools") as episode:
        episode.step({"action": "tool", "name": tool})
        trajectory = Trajectory.load(episode.save(tmp_path))
    monkeypatch.setattr(compatibility, "ENGINE_VERSION", NEXT)
    for part in versions.PART_VERSIONS:
        with monkeypatch.context() as patch:
            patch.setitem(versions.PART_VERSIONS, part, NEXT)
            if part in stranded_by.split():
                with pytest.raises(Incompatible, match=f"before a change to: {part}\\."):
                    regrade(trajectory)
            else:
                assert regrade(trajectory).same_world


def test_a_page_that_was_opened_counts_and_a_later_release_is_refused(payment, edited, monkeypatch):
    strayed = edited(payment, "strayed", lambda t: t["steps"][1].update(url="/filings/search"))
    later = edited(payment, "later", lambda t: t.update(engine_version=NEXT))
    with pytest.raises(Incompatible, match=f"version {NEXT}, and this is version {NEXT - 1}"):
        regrade(Trajectory.load(later))
    monkeypatch.setitem(versions.PART_VERSIONS, "filings", NEXT)
    with pytest.raises(Incompatible, match="before a change to: filings"):
        regrade(Trajectory.load(strayed))


def test_another_apps_new_pages_excuse_no_pixel(cli, payment, edited, tmp_path):
    for app, verdict in (("filings", "diverged"), ("budget", "drifted")):
        folder = edited(payment, app, lambda t, app=app: t["page_versions"].update({app: "old"}))
        shutil.copyfile(folder / "frames/0000.png", folder / "frames/0001.png")
        found = cli("replay", folder, "--out", tmp_path / "images", "--json").json
        assert [difference["step"] for difference in found[verdict]] == [0]


TEMPLATE = """
from tellerbox.engines import dollars
from tellerbox.tasks import Difficulty, Task, Transferred, template

@template(Difficulty.EASY, skills=(), app="mine", version={version})
def save(world, rng):
    saved = Transferred("savings", dollars({amount}), source="checking")
    return Task(brief={brief!r}, expect=[saved])
"""


@pytest.mark.parametrize(
    ("agent", "brief", "amount", "why"),
    [
        ("oracle", "Save $50.", 50, None),
        ("oracle", "Please put $50 into savings.", 50, None),
        ("oracle", "Save $60.", 60, "Its task now asks something else: 'Save $60.'"),
        ("oracle", "Save twice $50.", 100, "The copy fails its task. $50.00 went from"),
        ("noop", "Save $50.", 50, None),
        ("noop", "Please put $50 into savings.", 50, "Its task now asks something else"),
    ],
)
def test_retargeting_carries_a_recording_to_a_new_template_that_means_the_same(
    cli, tmp_path, monkeypatch, agent, brief, amount, why
):
    monkeypatch.setattr(registry, "_templates", {})
    own = "--tasks-file", (file := tmp_path / "mine.py")
    file.write_text(TEMPLATE.format(version=1, brief="Save $50.", amount=50))
    cli("run", *own, "--agent", agent, "--mode", "tools", "--out", old := tmp_path / "old")
    file.write_text(TEMPLATE.format(version=2, brief=brief, amount=amount))
    assert "version 1 of mine/save, and this is version 2" in cli("score", old, *own).out

    done = cli("replay", old, *own, "--retarget", "--out", new := tmp_path / "new", "--json")
    if why:
        assert done.json["diverged"][0]["why"].startswith(why)
        assert (done.code, new.exists()) == (1, False)
    else:
        copy = Trajectory.load(new / "mine/save/0")
        assert (copy.task_version, copy.instruction, copy.derived) == (2, brief, True)
        assert regrade(copy).report.success == (agent == "oracle")
        reworded = [f"'Save $50.' is now {brief!r}"] * (brief != "Save $50.")
        assert [found["why"] for found in done.json["drifted"]] == reworded


def test_retargeting_turns_no_failure_into_a_pass_and_finishes_no_recording(
    cli, box, tmp_path, monkeypatch
):
    monkeypatch.setattr(registry, "_templates", {})
    own = "--tasks-file", (file := tmp_path / "mine.py")
    file.write_text(TEMPLATE.format(version=1, brief="Save some.", amount=60))
    registry.load_templates(file)
    arguments = {"source": "checking", "target": "savings", "amount": "50"}
    with box.episode("mine/save", mode="tools") as episode:
        episode.step({"action": "tool", "name": "transfer_funds", "arguments": arguments})
        unfinished = episode.save(tmp_path / "unfinished")
        assert not episode.finish().success
        failed = episode.save(tmp_path / "failed")
    file.write_text(TEMPLATE.format(version=2, brief="Save some.", amount=50))
    [refused] = cli("replay", failed, *own, "--retarget", "--out", tmp_path, "--json").json[
        "diverged"
    ]
    assert refused["why"] == "The copy passes its task, which the original failed."
    assert cli("replay", unfinished, *own, "--retarget", "--out", tmp_path).code == 0
    assert Trajectory.load(tmp_path / "mine/save/0").report is None


def test_a_control_with_another_key_diverges_and_is_retargeted_by_its_name(
    cli, payment, edited, tmp_path
):
    old = edited(payment, "old", lambda t: t["steps"][0]["targets"][0].update(key="nav.loans"))
    [found] = cli("replay", old, "--out", tmp_path / "images", "--json").json["diverged"]
    assert "(nav.debts); it was recorded on link 'Debts' (nav.loans)" in found["why"]
    assert cli("replay", old, "--retarget", "--out", tmp_path / "new").code == 0
