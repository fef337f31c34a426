import json
from pathlib import Path

from bs4 import BeautifulSoup
from filelock import FileLock
from tellerbox.engines import generate
from tellerbox.engines.history.snapshot import Snapshot

TASK = "budget/pay-costliest-debt"
RUN = "run", TASK, "--mode", "tools", "--out", "out"


def test_the_bare_demo_succeeds_and_says_where_its_report_is(tellerbox):
    done = tellerbox("run")
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("5 of 5 episodes succeeded.")
    report = Path(done.stdout.partition("Report: ")[2].strip())
    links = BeautifulSoup(report.read_text(), "html.parser").select("a.view")
    assert len(links) == 5
    assert all((report.parent / link["href"]).is_file() for link in links)
    assert {frame.suffix for frame in report.parent.glob("*/*/*/frames/*")} == {".webp"}


def test_a_run_resumes_with_what_is_missing_in_error_or_cut_short(tellerbox, results, tmp_path):
    tellerbox(*RUN, "--seeds", "0-2")
    kept, faulty, cut = results()
    faulty |= {"status": "error", "success": None}
    lines = [json.dumps(kept), json.dumps(faulty), json.dumps(cut)[:40]]
    (tmp_path / "out/results.jsonl").write_text("\n".join(lines))
    untouched = tmp_path / "out" / TASK / "0/trajectory.json"
    untouched.write_text(marked := untouched.read_text() + "\n\n")

    done = tellerbox(*RUN, "--seeds", "0-2", "--attempts", 2, "--json")
    assert (done.returncode, json.loads(done.stdout)["successes"]) == (0, 6)
    assert [(line["seed"], line["attempt"]) for line in results()] == [
        (seed, attempt) for seed in range(3) for attempt in (1, 2)
    ]
    assert untouched.read_text() == marked
    assert (tmp_path / "out" / TASK / "2.2/trajectory.json").is_file()


def test_other_settings_or_a_second_writer_are_refused(tellerbox, refused, results, tmp_path):
    tellerbox(*RUN)
    before = results()
    assert "agent oracle, not noop" in refused(*RUN, "--agent", "noop", "--seeds", 1)
    with FileLock(tmp_path / "out/.lock"):
        assert "Another run is writing" in refused(*RUN, "--seeds", 1)
    assert results() == before


def test_a_folder_of_other_files_is_left_alone(refused, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/report.html").write_text("mine")
    assert "Choose another --out" in refused(*RUN)
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["mine"]


ANY_WORLD = """
from tellerbox.tasks import Difficulty, Skill, Task, template
from tellerbox.tasks.redraw import Unfit


@template(Difficulty.EASY, skills={Skill.COMPARE}, any_world=True)
def say_the_year(world, rng):
    return Task(brief=f"It is {world.today}.", expect=[])


@template(Difficulty.EASY, skills={Skill.COMPARE}, any_world=True)
def picky(world, rng):
    raise Unfit("It has no yacht.")


@template(Difficulty.EASY, skills={Skill.COMPARE})
def seeded_only(world, rng):
    return Task(brief="Nothing.", expect=[])
"""


def test_a_stored_world_runs_the_templates_that_fit_it(
    tellerbox, refused, results, store, tmp_path
):
    (tmp_path / "mine.py").write_text(ANY_WORLD)
    world = store.create(Snapshot.of(generate(5)), scratch=False)
    own = "run", "--tasks-file", "mine.py", "--agent", "noop", "--mode", "tools", "--out", "out"
    assert "nowhere" in refused(*own, "--world", "nowhere")
    assert "None of these tasks" in refused(*own, TASK, "--world", world)

    done = tellerbox(*own, "--world", world, "--seeds", "0-1")
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Skipped budget/picky on this world: It has no yacht.") == 1
    assert [line["task"] for line in results()] == ["budget/say-the-year"] * 2
    assert json.loads((tmp_path / "out/run.json").read_text())["world"] == world
    trajectory = json.loads((tmp_path / "out/budget/say-the-year/1/trajectory.json").read_text())
    assert trajectory["stored_world"] == world
