"""Paired differences and clustered intervals, against simulated agents whose truth is known."""

from pathlib import Path
from statistics import fmean

import numpy as np
import pytest
from scipy import stats
from tellerbox.reports.comparison import Run, comparable
from tellerbox.reports.differences import differences, sign_flip_test
from tellerbox.trajectories.rates import clustered_interval, wilson
from tellerbox.trajectories.results import Result, RunSettings

SETTINGS = RunSettings.model_construct(engine_version=1)
CASES = {
    "alike": (40, 5, 50, False, False),
    "varied": (40, 5, 0.3, False, False),
    "varied, 186 by 2": (186, 2, 0.5, False, False),
    "own strengths": (30, 10, 0.5, True, False),
    "own strengths, scores": (8, 15, 0.5, True, True),
}
"""Templates, seeds, the Beta shape of their rates, if each agent has its own, and if graded."""


def equal_agents(rng, templates, seeds, shape, own, graded):
    rates = rng.beta(shape, shape, (2 if own else 1, templates, 1))
    luck = rng.random((2, templates, seeds))
    return (rates + luck) / 2 if graded else 1.0 * (luck < rates)


def by_problem(scores):
    return [((f"t/{t}", seed), score) for (t, seed), score in np.ndenumerate(scores)]


def simulate(case, trials, resamples):
    """Returns how often equal agents are called different, and an interval holds the true 0.5."""
    rng = np.random.default_rng(0)
    pairs = [equal_agents(rng, *CASES[case]) for _ in range(trials)]
    called = fmean(sign_flip_test((a - b).tolist(), resamples).p < 0.05 for a, b in pairs)
    intervals = (clustered_interval(by_problem(a)) for a, _ in pairs)
    return called, fmean(low <= 0.5 <= high for low, high in intervals)


def run(name, scores):
    results = [
        Result(
            task=task,
            task_version=1,
            seed=seed,
            attempt=1,
            status="ok",
            success=score == 1,
            score=score,
            held_out=task.startswith("held"),
        )
        for task, row in scores.items()
        for seed, score in enumerate(row)
    ]
    return Run(name, Path(name), SETTINGS, results)


def between(a, b):
    [found] = differences(comparable([run("a", a), run("b", b)]))
    return found


@pytest.mark.parametrize("case", ["varied", "own strengths", "own strengths, scores"])
def test_equal_agents_differ_one_time_in_twenty_and_intervals_hold_the_truth(case):
    called, held = simulate(case, 800, 399)
    assert 0.03 <= called <= 0.07
    assert held >= 0.93


def test_taking_seeds_as_independent_would_fail_that_simulation():
    rng = np.random.default_rng(0)
    pairs = [equal_agents(rng, *CASES["own strengths"]) for _ in range(200)]
    assert fmean(stats.ttest_rel(a.ravel(), b.ravel()).pvalue < 0.05 for a, b in pairs) > 0.25
    intervals = (wilson(a.sum(), a.size) for a, _ in pairs)
    assert fmean(low <= 0.5 <= high for low, high in intervals) < 0.75


def test_a_better_agent_is_found_and_the_interval_holds_its_lead():
    rng, found = np.random.default_rng(0), []
    for _ in range(200):
        rates = rng.uniform(0, 0.85, (60, 1))
        a, b = (1.0 * (rng.random((60, 4)) < rates + lead) for lead in (0.15, 0))
        found.append(sign_flip_test((a - b).tolist(), 399))
    assert fmean(one.p < 0.05 for one in found) > 0.9
    assert 0.92 <= fmean(one.interval[0] <= 0.15 <= one.interval[1] for one in found) <= 0.99


def test_p_is_that_of_the_exact_test_on_the_templates_sums():
    clusters = np.random.default_rng(1).normal(0.1, 0.3, (10, 3))
    exact = stats.permutation_test([clusters.sum(1)], np.sum, permutation_type="samples")
    assert sign_flip_test(clusters.tolist()).p == pytest.approx(exact.pvalue, abs=1e-6)


def test_scores_are_compared_although_no_episode_passed_and_held_out_ones_apart():
    names = [f"{kind}/{n}" for kind in ("held", "seen") for n in range(8)]
    a = {name: [0.5, 0.7] if name.startswith("seen") else [0.2, 0.4] for name in names}
    found = between(a, {name: [0.2, 0.4] for name in names})
    assert (found.a, found.b, found.difference, found.templates) == ("a", "b", 0.15, 16)
    assert found.p < 0.01 and 0 < found.interval[0] < 0.15 < found.interval[1]
    assert (found.seen.difference, found.held_out.difference, found.held_out.p) == (0.3, 0, 1)
    assert (found.success.difference, found.success.p) == (0, 1)


def test_the_levels_of_a_job_are_one_cluster():
    levels = [f"job/{name}@{level}" for name in "xy" for level in range(1, 6)]
    found = between(dict.fromkeys(levels, (0.9,) * 4), dict.fromkeys(levels, (0.1,) * 4))
    assert (found.templates, found.p, found.interval) == (2, 0.5, (-1, 1))
    assert found.by_seed.p == pytest.approx(2 / 2**8, abs=1e-6)


def test_a_single_template_is_resampled_by_seed():
    found = between({"t/one": [1] * 10}, {"t/one": [0] * 10})
    assert (found.resampled, found.difference) == ("seeds", 1)
    least = stats.binomtest(10, 10).proportion_ci().low  # Of the seeds that `a` wins.
    assert found.interval == pytest.approx((least - (1 - least), 1), abs=1e-6)
    assert found.p == pytest.approx(2 / 2**10, abs=1e-6)
    assert between({"t/one": [1]}, {"t/one": [0]}).p == 1


def test_more_seeds_of_templates_that_always_end_alike_do_not_narrow_an_interval():
    few, many = (np.repeat([[0.0], [1.0]] * 10, seeds, axis=1) for seeds in (1, 50))
    assert clustered_interval(by_problem(many)) == clustered_interval(by_problem(few))


if __name__ == "__main__":
    for name in CASES:
        print(name, *simulate(name, 4000, 999))
