import json
import shutil

import pytest
from bs4 import BeautifulSoup
from PIL import Image
from playwright.sync_api import expect
from tellerbox.reports.viewer import Shown, link, render, write_pages, write_run_pages
from tellerbox.trajectories import Trajectory, TrajectoryError
from tellerbox.trajectories.report import CheckpointResult, Dollars

TASK = "budget/pay-costliest-debt"
MARKUP = "<img src=x onerror=alert(1)></script>"


@pytest.fixture(scope="module")
def run(box, tmp_path_factory):
    """A demonstration, a rollout that strays from it at step 1, and a run of tools."""
    run = tmp_path_factory.mktemp("a run #1")
    for name, keys in {"demo": ["debts", "goals"], "rollout": ["debts", "bills", "goals"]}.items():
        with box.episode(TASK, seed=7, tree=True, source="scripted") as episode:
            for key in keys:
                point = episode.observation.tree.find(f"nav.{key}").center
                episode.step({"action": "left_click", "coordinate": point}, narration=MARKUP)
            episode.step({"action": "terminate", "status": "success"})
            episode.save(run / name)
    with box.episode(TASK, seed=7, mode="tools") as episode:
        episode.step({"action": "tool", "name": "close_month"})
        episode.step({"action": "left_click"})
        episode.finish()
        episode.save(run / "tools")
    return run


@pytest.fixture
def page(page):
    """Fails its test on any error, missing file or request that leaves the disk."""
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("requestfailed", lambda r: r.failure == "net::ERR_ABORTED" or faults.append(r.url))
    page.on("request", lambda r: r.url.startswith("file:") or faults.append(r.url))
    yield page
    assert faults == []


def ring_on_grid(page):
    image = page.locator("main img:visible")
    expect(image).not_to_have_js_property("naturalWidth", 0)
    frame, ring = image.bounding_box(), page.locator("main .spot:visible").bounding_box()
    return [
        (ring[at] + ring[side] / 2 - frame[at]) / frame[side] * 1000
        for at, side in (("x", "width"), ("y", "height"))
    ]


def test_a_moved_run_opens_from_disk_and_steps_by_keyboard(run, page, tmp_path):
    moved = shutil.copytree(run, tmp_path / "first")
    write_run_pages(moved, ["rollout", "deleted"])
    moved = moved.rename(tmp_path / "second")
    page.goto(f"{moved.as_uri()}/{link('rollout')}")
    steps, notes = Trajectory.load(run / "rollout").steps, page.locator(".notes:visible")
    expect(notes.locator("blockquote")).to_have_text(MARKUP)
    page.keyboard.press("ArrowRight")
    expect(notes).to_contain_text("Click link “Bills")
    assert ring_on_grid(page) == pytest.approx(steps[1].actions[0].coordinate, abs=2)
    page.reload()
    expect(notes.locator("h2")).to_have_text("Step 1")
    page.keyboard.press("End")
    expect(notes.locator("h2")).to_have_text("The end")
    expect(page.locator(".grade")).to_contain_text("false claim")
    expect(page.get_by_label("failed")).to_have_count(1)


def test_a_rollout_opens_at_its_first_divergence_and_is_aligned_after_it(run, page, tellerbox):
    done = tellerbox("view", run / "rollout", "--against", run / "demo", "--out", "pages")
    page.goto(done.stdout.strip())
    sides = page.locator("main article:visible")
    expect(page.locator(".split:visible")).to_have_count(1)
    expect(sides).to_contain_text(["Step 1", "The demonstration has no such step"])
    expect(sides.last).to_contain_text("It goes on with: Click link “Goals”")
    page.keyboard.press("ArrowRight")
    expect(sides.locator("h2")).to_have_text(["Rollout · Step 2", "Demonstration · Step 1"])
    expect(page.locator(".split:visible")).to_have_count(0)
    page.keyboard.press("d")
    expect(page.locator(".split:visible")).to_have_count(1)


def test_a_list_leads_to_tool_calls_with_their_changes_and_errors(run, page, tmp_path):
    page.goto(write_pages(run, [run / "demo", run / "tools"], [], tmp_path).as_uri())
    page.get_by_role("link", name="tools").click()
    expect(page.locator("main .card:visible")).to_contain_text("Call close_month")
    expect(page.locator(".notes:visible .changed")).to_have_text("Close month")
    expect(page.locator(".grade li.bad")).to_contain_text("Closed")
    page.locator(".strip a").nth(1).click()
    expect(page.locator(".notes:visible")).to_contain_text("no screen for left_click")


def test_marks_fit_frames_of_any_size_from_other_software(run, page, tmp_path):
    folder = shutil.copytree(run / "demo", tmp_path / "imported")
    fields = json.loads((folder / "trajectory.json").read_text())
    fields |= {"engine_version": None, "task": None, "report": None, "final_screenshot": None}
    fields["steps"][0] |= {"world": None, "narrated_later": True}
    (folder / "trajectory.json").write_text(json.dumps(fields))
    (folder / "start.json.gz").unlink()
    Image.new("RGB", (900, 2400), "white").save(folder / fields["steps"][0]["screenshot"])
    page.goto(write_pages(folder, [folder], [], tmp_path / "pages").as_uri())
    clicked = fields["steps"][0]["actions"][0]["coordinate"]
    assert ring_on_grid(page) == pytest.approx(clicked, abs=3)
    expect(page.locator("main img:visible")).to_be_in_viewport(ratio=1)
    expect(page.locator(".notes:visible")).to_contain_text("added later")


def test_dimensions_are_shown_where_the_task_calls_for_them(run, page, tmp_path):
    folder = shutil.copytree(run / "demo", tmp_path / "copy")
    fields = json.loads((folder / "trajectory.json").read_text())
    fields["report"]["dimensions"] = {"tool_use": 0.25, "retrieval": 0.0}
    (folder / "trajectory.json").write_text(json.dumps(fields))
    page.goto(write_pages(folder, [folder], [], tmp_path / "pages").as_uri())
    expect(page.locator(".dimensions")).to_have_text("Retrieval0.00Tool use0.25")


def test_demonstrations_of_other_tasks_are_refused(run, tmp_path):
    other = shutil.copytree(run / "demo", tmp_path / "other")
    Trajectory.load(other).model_copy(update={"task": "budget/other"}).write(other)
    with pytest.raises(TrajectoryError, match="None of the demonstrations"):
        write_pages(run, [run / "rollout", run / "tools"], [other], tmp_path / "pages")


def test_side_by_side_each_is_named_for_the_agent_of_its_run(run, tmp_path):
    for name, agent in (("rollout", MARKUP), ("demo", "oracle")):
        shutil.copytree(run / name, tmp_path / name / TASK / "7")
        settings = {"agent": agent, "mode": "gui", "skin": "standard", "viewport": [1280, 800]}
        settings |= {"max_steps": None, "tellerbox_version": "0", "engine_version": 2}
        (tmp_path / name / "run.json").write_text(json.dumps(settings))
    own, other = (tmp_path / name / TASK / "7" for name in ("rollout", "demo"))
    page = BeautifulSoup(write_pages(own, [own], [other], tmp_path).read_text(), "html.parser")
    names = [who.text for who in page.select("[data-row='0'] h2 .agent")]
    assert names == [f"by {MARKUP}", "by oracle"]


def variant(source, folder, *, passed, **fields):
    own = Trajectory.load(shutil.copytree(source, folder))
    report = own.report.model_copy(update={"success": passed})
    own.model_copy(update={"report": report, **fields}).write(folder)
    return folder


def test_the_demonstration_is_a_success_on_the_same_seed_or_the_page_says_so(run, tmp_path):
    own = run / "rollout"
    failed = variant(own, tmp_path / "a", passed=False, operator="Failed")
    older = variant(own, tmp_path / "b", passed=True, operator="Older", task_version=0)
    elsewhere = variant(own, tmp_path / "c", passed=True, operator="Elsewhere", seed=8)
    same = variant(run / "demo", tmp_path / "d", passed=True, operator="Same")

    def aside(*shown, **options):
        index = write_pages(own, [own], shown, tmp_path / "pages", **options)
        return BeautifulSoup(index.read_text(), "html.parser").aside

    best = aside(failed, older, elsewhere, same)
    assert ("by Same" in best.text, best.select(".notice")) == (True, [])
    second = aside(failed, older, elsewhere).text
    assert "by Elsewhere" in second
    assert "another seed (8, not 7)" in second
    assert "The actions match, yet the rollout failed" in second
    assert "The demonstration did not succeed" in aside(failed).text
    with pytest.raises(TrajectoryError, match="None of the demonstrations is a successful one"):
        aside(failed, searched=True)


def test_a_jobs_dollars_and_its_checkpoints_are_shown_with_the_shortfalls_open(run):
    trajectory = Trajectory.load(run / "tools")
    points = [
        CheckpointResult(name=MARKUP, earned=-40, reference=60, detail="Paid twice."),
        CheckpointResult(name="Invoice 2", earned=1500, reference=1000, detail="Early."),
    ]
    job = {"dollars": Dollars(earned=1460, reference=1060), "checkpoints": points}
    graded = trajectory.model_copy(update={"report": trajectory.report.model_copy(update=job)})
    page = BeautifulSoup(render(Shown(graded, "."), None, assets=".", links=[]), "html.parser")
    assert page.select_one(".dollars .badge").text == "beat it by $400.00"
    [short], [met] = page.select(".grade > .checkpoints li"), page.select("details .checkpoints li")
    assert MARKUP in short.text and "$40.00 against $60.00" in short.text
    assert "(+$500.00)" in met.text
