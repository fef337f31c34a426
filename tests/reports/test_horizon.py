import json
import math
import random

import pytest
from bs4 import BeautifulSoup
from tellerbox.reports.comparison import Run
from tellerbox.reports.run_report import write_page, write_report
from tellerbox.trajectories import horizon as horizons
from tellerbox.trajectories.horizon import Horizon
from tellerbox.trajectories.report import Dollars
from tellerbox.trajectories.results import Result, Summary


def horizon(curve, jobs=1, seeds=1):
    return Horizon.of(
        ((f"job/j{job}@{level}", seed), score)
        for level, score in curve.items()
        for job in range(jobs)
        for seed in range(seeds)
    )


def result(task, score, seed=0, **fields):
    scored = {"status": "ok", "success": score == 1, "score": score, "steps": 1}
    return Result(task=task, task_version=1, seed=seed, attempt=1, **scored | fields)


@pytest.mark.parametrize(
    ("curve", "told"),
    [
        ({1: 1, 2: 0.8, 3: 0.4, 4: 0.1}, "2.8"),
        ({1: 1, 3: 0.9, 5: 0.6}, "above 5"),
        ({1: 0.4, 2: 0.1}, "below 1"),
        ({3: 0.4, 4: 0.1}, "below 3"),
        ({5: 0.7}, "above 5"),
        ({5: 0.2}, "below 5"),
        ({5: 0.5}, "5.0"),
        ({1: 1, 2: 0.5, 3: 0.5, 4: 0}, "2.0"),
        ({2: 1, 12: 0}, "7.0"),
        # A dip is pooled with the rise after it: levels 2 and 3 count as 0.6 each.
        ({1: 1, 2: 0.4, 3: 0.8, 4: 0.1}, "3.2"),
        ({1: 0.3, 2: 0.9}, "above 2"),
    ],
)
def test_the_horizon_is_where_the_falling_fit_reaches_one_half(curve, told):
    assert str(horizon(curve)) == told


def test_relaxed_jobs_other_tasks_and_errors_stay_out():
    others = [
        result("job/desk@2-relaxed", 1),
        result("budget/mine@2", 1),
        result("job/desk@2", 0, seed=1, status="error"),
    ]
    assert Summary.of(others).horizon is None
    found = Summary.of([*others, result("job/desk@1", 1), result("job/desk@2", 0)]).horizon
    assert (found.level, [at.episodes for at in found.levels]) == (1.5, [1, 1])


@pytest.mark.parametrize(
    ("jobs", "seeds", "span"),
    [
        (5, 1, "95% interval 1.5"),
        (1, 5, "95% interval 1.5, for this job alone"),
        (3, 2, "95% interval 1.5, for these jobs alone"),
        (2, 2, "too few jobs and seeds for an interval"),
    ],
)
def test_too_few_jobs_are_resampled_by_seed_and_too_few_seeds_not_at_all(jobs, seeds, span):
    assert horizon({1: 1, 2: 0}, jobs, seeds).span == span


def test_the_interval_spans_the_levels_that_were_skipped():
    assert horizon({1: 1, 5: 0}, jobs=8).span == "95% interval 1.0 to 5.0"


def test_an_interval_can_end_beyond_the_levels_and_is_the_same_in_any_order():
    scores = [
        ((f"job/j{job}@{level}", 0), 1 - level * job / 30)
        for job in range(1, 8)
        for level in range(1, 5)
    ]
    found = Horizon.of(scores)
    assert (found.level, str(found.interval[1])) == (3.75, "above 4")
    assert found == Horizon.of(reversed(scores))


def simulated(rng, true, jobs, seeds, spread):
    """Each job's curve is a logistic one, moved at random, so their mean is half at `true`."""
    for job in range(jobs):
        own = rng.gauss(true, spread)
        for level in range(1, 6):
            mean = 1 / (1 + math.exp(level - own))
            for seed in range(seeds):
                yield (f"job/j{job}@{level}", seed), rng.betavariate(3 * mean, 3 - 3 * mean)


def coverage(true, jobs, seeds, spread, runs):
    """Returns the share of intervals that cover the true horizon, and their median width."""
    rng, away = random.Random(0), {"above": math.inf, "below": -math.inf}
    ends = [
        [away.get(end.bound, end.level) for end in found.interval]
        for _ in range(runs)
        for found in [Horizon.of(simulated(rng, true, jobs, seeds, spread))]
    ]
    widths = sorted(high - low if high > low else 0 for low, high in ends)
    return sum(low <= true <= high for low, high in ends) / runs, widths[runs // 2]


@pytest.mark.parametrize(("true", "jobs", "seeds", "spread"), [(3.4, 10, 2, 1), (2.3, 1, 10, 0)])
def test_the_interval_covers_a_known_horizon(monkeypatch, true, jobs, seeds, spread):
    monkeypatch.setattr(horizons, "RESAMPLES", 300)
    covered, width = coverage(true, jobs, seeds, spread, runs=100)
    assert covered >= 0.9 and width < 2


def played(scores):
    return [
        result(
            f"job/desk@{level}",
            min(score, 1),
            seed,
            dollars=Dollars(earned=1000 * score, reference=1000),
        )
        for level, score in enumerate(scores, 1)
        for seed in range(5)
    ]


def test_the_report_draws_the_levels_and_shows_where_the_reference_was_beaten(tmp_path, settings):
    write_report(tmp_path, settings, [*played([1.2, 0.75, 0.25]), result("job/desk@3-relaxed", 1)])
    page = BeautifulSoup((tmp_path / "report.html").read_text(), "html.parser")
    assert page.select_one("b.horizon").text == "2.5"
    assert [float(dot["cy"]) for dot in page.select("svg.levels circle")] == [0, 50, 150]
    timed, relaxed = ([td.text for td in row.select("td")] for row in page.select(".jobs tr")[1:])
    assert timed[1:3] == ["1.00 $1,200 of $1,000▲ beat it in 5 of 5", "0.75 $750 of $1,000"]
    assert [text.strip() for text in relaxed[1:]] == ["–", "–", "1.00"]
    assert all(page.find(id=link["href"][1:]) for link in page.select(".jobs a"))


def test_a_run_without_jobs_has_no_such_sections(tmp_path, settings):
    write_report(tmp_path, settings, [result("budget/assign-more", 1)])
    page = BeautifulSoup((tmp_path / "report.html").read_text(), "html.parser")
    assert not page.select("svg.levels, .jobs")


def test_runs_side_by_side_share_a_chart(tmp_path, settings):
    curves = {"strong": [1, 0.9, 0.8], "weak": [0.75, 0.25, 0]}
    runs = [Run(name, tmp_path / name, settings, played(c)) for name, c in curves.items()]
    write_page(runs, tmp_path / "both.html")
    page = BeautifulSoup((tmp_path / "both.html").read_text(), "html.parser")
    [chart] = page.select("svg.levels")
    assert (len(chart.select("polyline")), len(page.select(".jobs"))) == (2, 2)
    assert [told.text for told in page.select("b.horizon")] == ["above 3", "1.5"]


def test_the_command_prints_the_horizon_and_gives_it_in_json(tellerbox, tmp_path, settings):
    (tmp_path / "run.json").write_text(settings.model_dump_json())
    lines = [f"{one.model_dump_json()}\n" for one in played([1, 0.9])]
    (tmp_path / "results.jsonl").write_text("".join(lines))
    assert "Horizon: above 2 (95% interval above 2, for" in tellerbox("report", tmp_path).stdout
    found = json.loads(tellerbox("report", tmp_path, "--json").stdout)["runs"][0]["horizon"]
    assert (found["level"], found["bound"], found["resampled"]) == (2, "above", "seeds")


if __name__ == "__main__":
    for case in (3.4, 10, 2, 1), (3.4, 5, 2, 1), (4.8, 10, 2, 1), (2.3, 1, 10, 0), (2.3, 1, 5, 0):
        print("horizon, jobs, seeds, spread:", case, "coverage, width:", coverage(*case, runs=400))
