import itertools

import pytest
from bs4 import BeautifulSoup
from tellerbox.reports.capabilities import cell
from tellerbox.reports.comparison import Run
from tellerbox.reports.run_report import write_page, write_report
from tellerbox.trajectories.rates import wilson
from tellerbox.trajectories.results import Result, Summary, pass_rates

TASK, HOSTILE = "budget/pay-costliest-debt", "</code><blink>{{7*7}}</blink>"


def result(seed, **fields):
    scored = {"status": "ok", "success": False, "score": 0, "steps": 1}
    return Result(**{"task": TASK, "task_version": 1, "attempt": 1} | scored | fields, seed=seed)


@pytest.fixture
def report(settings):
    def write(folder, *results):
        write_report(folder, settings, results)
        return BeautifulSoup((folder / "report.html").read_text(), "html.parser")

    return write


@pytest.mark.parametrize(
    ("successes", "trials", "interval"),
    [(81, 263, (0.2553, 0.3662)), (15, 148, (0.0624, 0.1605)), (0, 20, (0, 0.1611))],
)
def test_the_interval_is_wilsons(successes, trials, interval):
    assert wilson(successes, trials) == pytest.approx(interval, abs=1e-4)


def test_errors_are_counted_beside_the_rate_and_not_in_it(tmp_path, report):
    fault = result(2, status="error", error_kind="sandbox", error="The page hung.")
    page = report(tmp_path, result(0, success=True, score=1), result(1), fault)
    tiles = {tile.dt.text: tile.dd.contents[0] for tile in page.select(".tiles div")}
    assert (tiles["Success"], tiles["Mean score"], tiles["Errors"]) == ("50%", "0.500", "1")
    assert "sandbox error The page hung." in page.text


def test_a_run_with_only_errors_has_no_rate(tmp_path, report):
    page = report(tmp_path, result(0, status="error", error_kind="sandbox", error="Gone."))
    assert page.select_one(".tiles dd").text == "–0 of 0"


def test_what_a_model_wrote_stays_text(box, tmp_path, report):
    with box.episode(TASK, mode="tools", record_to=tmp_path / TASK / "0") as episode:
        episode.step({"action": "tool", "name": HOSTILE})
        episode.step({"action": "answer", "text": HOSTILE}, narration=HOSTILE)
    page = report(tmp_path, result(0, error=HOSTILE))
    assert page.find("blink") is None
    assert HOSTILE in page.text
    assert (tmp_path / page.select_one("a.view")["href"]).is_file()


def test_an_episodes_page_leads_back_to_its_place_in_each_report(box, tmp_path, settings):
    with box.episode(TASK, mode="tools", record_to=tmp_path / "b" / TASK / "0") as episode:
        episode.finish()
    runs = [Run(name, tmp_path / name, settings, [result(0)]) for name in "ab"]
    write_report(tmp_path / "b", settings, [result(0)])
    write_page(runs, tmp_path / "both.html")
    here = tmp_path / "b" / "viewer" / TASK / "0"
    links = BeautifulSoup((here / "index.html").read_text(), "html.parser").select(".bar a")
    assert [link.text for link in links] == ["← Report", "Comparison"]
    for link in links:
        path, _, anchor = link["href"].partition("#")
        entry = BeautifulSoup((here / path).read_text(), "html.parser").find(id=anchor).parent
        assert ((here / path).parent / entry.a["href"]).samefile(here / "index.html")


def test_pass_rates_are_the_mean_over_every_choice_of_k_attempts():
    outcomes = [[True, False, True, False, False], [True] * 5, [False, True]]
    results = [
        result(seed, attempt=attempt, success=passed)
        for seed, tries in enumerate(outcomes)
        for attempt, passed in enumerate(tries, 1)
    ]
    rates = pass_rates(results)
    assert [(rate.k, rate.problems) for rate in rates] == [(1, 3), (2, 3), (3, 2), (4, 2), (5, 2)]
    for rate in rates:
        choices = [list(itertools.combinations(t, rate.k)) for t in outcomes if len(t) >= rate.k]
        for measured, rule in ((rate.pass_at_k, any), (rate.pass_all_k, all)):
            each = [sum(map(rule, some)) / len(some) for some in choices]
            assert measured == pytest.approx(sum(each) / len(each))


def test_more_attempts_at_the_same_seeds_do_not_narrow_an_interval():
    once = [result(seed, success=seed < 3) for seed in range(10)]
    often = [r.model_copy(update={"attempt": n}) for r in once for n in range(1, 9)]
    assert cell(often)[:3] == pytest.approx(cell(once)[:3])


def test_each_weak_cell_leads_to_its_failing_episodes(tmp_path, report):
    easy = {"difficulty": "easy", "skills": ["form"], "success": True}
    results = [result(seed, **easy, dimensions={"tool_use": 1}) for seed in range(60)]
    # These passed, and come after the episodes that a task lists anyway.
    results += [
        result(seed, **easy | {"skills": ["search"]}, dimensions={"retrieval": 0.25})
        for seed in (60, 61)
    ]
    results.append(result(0, task="filings/memo", difficulty="hard", skills=["search"]))
    page = report(tmp_path, *results)

    cells = {row.td.text: row.select(".cell") for row in page.select(".map tr") if row.td}
    assert list(cells) == ["all tasks", "budget", "filings", "easy", "hard", "form", "search"]
    assert [(c.b or c).text for c in cells["search"]] == ["67%", "25%", "–", "–", "–", "–"]
    assert not any(c.a for c in cells["form"])

    def failing(of):
        links = page.find(id=of.a["href"][1:]).select("a")
        assert all(page.find(id=link["href"][1:]) for link in links)
        return [link.text for link in links]

    assert failing(cells["hard"][0]) == ["filings/memo, seed 0"]
    assert failing(cells["search"][1]) == [f"{TASK}, seed 60", f"{TASK}, seed 61"]


def test_confidence_is_plotted_against_success(tmp_path, report):
    stated = [(0.9, True, 0.01), (1.0, False, 1.0), (0.2, False, 0.04)]
    results = [result(n, confidence=c, success=s, brier=b) for n, (c, s, b) in enumerate(stated)]
    page = report(tmp_path, *results, result(3))
    assert page.select_one(".brier").text == "0.350"
    assert [point.text for point in page.select("svg circle")] == [
        "20% sure, 0% right, n=1",
        "95% sure, 50% right, n=2",
    ]


def test_runs_are_compared_on_the_episodes_scored_in_all(tmp_path, settings):
    fault = {"status": "error", "success": None}
    newer = {"task": "filings/memo", "success": True}
    first = [result(0, success=True), result(1, success=True), result(2), result(0, **newer)]
    second = [result(0), result(1, **fault), result(2), result(0, **newer, task_version=2)]
    runs = [Run(n, tmp_path / n, settings, r) for n, r in (("tools", first), ("gui", second))]
    write_page(runs, tmp_path / "both.html")
    page = BeautifulSoup((tmp_path / "both.html").read_text(), "html.parser")
    assert [b.text for b in page.select(".summary .cell b")] == ["50%", "0%"]
    assert "different versions of them: filings/memo" in page.text
    assert [a.text for a in page.select(".differing td a")] == ["pass", "fail"]
    assert all(page.find(id=a["href"][1:]) for a in page.select("a[href^='#']"))

    with pytest.raises(ValueError, match="No episode was scored in all"):
        write_page([runs[0], Run("late", tmp_path, settings, [result(9)])], tmp_path / "no.html")
    elsewhere = settings.model_copy(update={"world_digest": "abc"})
    with pytest.raises(ValueError, match="different worlds"):
        write_page([runs[0], Run("own", tmp_path, elsewhere, first)], tmp_path / "no.html")


@pytest.mark.parametrize("task", ["../outside", "/outside", "a\\..\\..\\b"])
def test_a_result_cannot_name_a_folder_outside_its_run(task):
    with pytest.raises(ValueError, match="within the run"):
        result(0, task=task)


def test_success_is_given_by_skin_with_the_gap_between_best_and_worst(tmp_path, report):
    passes = {"dark": 9, "legacy": 4, "standard": 8}
    results = [
        result(10 * place + n, skin=skin, success=n < passed)
        for place, (skin, passed) in enumerate(passes.items())
        for n in range(10)
    ]
    results.append(result(99, skin="dark", status="error", success=None))
    summary = Summary.of(results)
    assert {skin: of.successes for skin, of in summary.by_skin.items()} == passes
    assert (summary.by_skin["dark"].interval, summary.skin_gap) == ((0.5958, 0.9821), 0.5)
    page = report(tmp_path, *results)
    assert page.select_one(".gap").text == "50 points"
    assert [b.text for b in page.select(".skins b")] == ["90%", "40%", "80%"]
    assert Summary.of(results[:10]).skin_gap is None
