import pytest
from bs4 import BeautifulSoup
from tellerbox.reports import write_report
from tellerbox.reports.run_report import wilson
from tellerbox.trajectories.results import Result, RunSettings

TASK, HOSTILE = "budget/pay-costliest-debt", "</code><blink>{{7*7}}</blink>"
SETTINGS = RunSettings(
    agent="mine:Agent",
    mode="tools",
    skin="standard",
    viewport=(1280, 800),
    max_steps=None,
    tellerbox_version="0.1.0",
    engine_version=1,
)


def result(seed, **fields):
    scored = {"status": "ok", "success": False, "score": 0, "steps": 1}
    return Result(task=TASK, task_version=1, seed=seed, attempt=1, **scored | fields)


def report(folder, *results):
    write_report(folder, SETTINGS, results)
    return BeautifulSoup((folder / "report.html").read_text(), "html.parser")


@pytest.mark.parametrize(
    ("successes", "trials", "interval"),
    [(81, 263, (0.2553, 0.3662)), (15, 148, (0.0624, 0.1605)), (0, 20, (0, 0.1611))],
)
def test_the_interval_is_wilsons(successes, trials, interval):
    assert wilson(successes, trials) == pytest.approx(interval, abs=1e-4)


def test_errors_are_counted_beside_the_rate_and_not_in_it(tmp_path):
    fault = result(2, status="error", error_kind="sandbox", error="The page hung.")
    page = report(tmp_path, result(0, success=True, score=1), result(1), fault)
    tiles = {tile.dt.text: tile.dd.contents[0] for tile in page.select(".tiles div")}
    assert (tiles["Success"], tiles["Mean score"], tiles["Errors"]) == ("50%", "0.500", "1")
    assert "sandbox error The page hung." in page.text


def test_a_run_with_only_errors_has_no_rate(tmp_path):
    page = report(tmp_path, result(0, status="error", error_kind="sandbox", error="Gone."))
    assert page.select_one(".tiles dd").text == "–0 of 0"


def test_what_a_model_wrote_stays_text(box, tmp_path):
    with box.episode(TASK, mode="tools", record_to=tmp_path / TASK / "0") as episode:
        episode.step({"action": "tool", "name": HOSTILE})
        episode.step({"action": "answer", "text": HOSTILE}, narration=HOSTILE)
    page = report(tmp_path, result(0, error=HOSTILE))
    assert page.find("blink") is None
    assert page.text.count(HOSTILE) == 4
