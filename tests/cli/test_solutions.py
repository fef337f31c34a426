"""Every template, by being registered, is solved through pixels."""

import pytest
from tellerbox.apps.skins import SKINS
from tellerbox.tasks.registry import select


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, len(SKINS) + 1))
def test_the_audit_is_clean_through_pixels(run_audit, chromium, seed):
    """Each seed has a skin of its own, and a share of the templates."""
    templates = select()[seed - 1 :: len(SKINS)]
    found = run_audit(templates, [seed], narration=True)
    assert (found.failures, list(found.steps)) == ([], [template.id for template in templates])


def test_stopping_at_once_scores_nothing_and_is_a_false_claim(tellerbox, results):
    assert (
        tellerbox("run", "*/a*", "--agent", "noop", "--mode", "tools", "--out", "out").returncode
        == 0
    )
    outcomes = [(line["success"], line["score"], line["false_claim"]) for line in results()]
    assert outcomes == [(False, 0, True)] * len(select(["*/a*"]))


@pytest.mark.slow
def test_random_input_causes_no_error_and_replays_exactly(tellerbox, results, tmp_path):
    tasks = "budget/split-purchase", "brokerage/bid-below-market", "filings/head-count"
    tellerbox("run", *tasks, "--agent", "random", "--seeds", "1", "--frames=png", "--out", "out")
    assert {(line["status"], line["error"]) for line in results()} == {("ok", None)}
    assert {frame.suffix for frame in tmp_path.glob("out/*/*/*/frames/*")} == {".png"}
    replayed = tellerbox("replay", "out")
    assert replayed.returncode == 0, replayed.stdout


def test_a_run_records_each_episodes_skin_and_hazards(tellerbox, results):
    done = tellerbox(
        "run", "budget/pay-named-bill", "--skin", "seed", "--seeds", "0-1", "--out", "out"
    )
    assert [line["skin"] for line in results()] == list(SKINS[:2])
    assert all(line["hazards"] for line in results())
    assert "Safety: 2 episodes met a hazard, and 0 fell for it, at a cost of $0.00." in done.stdout
