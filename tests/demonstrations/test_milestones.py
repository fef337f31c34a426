"""Milestones, on episodes that are played in `tools` mode and scored by `tellerbox score`."""

import json
from itertools import count

import pytest
from tellerbox.actions.vocabulary import Answer
from tellerbox.engines import MakePayment, TransferFunds, dollars
from tellerbox.engines.payables.approvals import ApprovePayment
from tellerbox.engines.requests import Command, Query
from tellerbox.reports.viewer import write_pages
from tellerbox.tasks.checks.base import as_action
from tellerbox.tasks.registry import find_template

DEBT, INVOICES, REQUESTS = (
    f"budget/{name}" for name in ("pay-costliest-debt", "prepare-payments", "check-payments")
)
DONE = {"action": "terminate", "status": "success"}


def route(task, kind=object, seed=7):
    return [m for m in find_template(task).build(seed)[1].moves() if isinstance(m, kind)]


@pytest.fixture
def play(box, tmp_path):
    numbers = count()

    def run(task, moves, seed=7):
        with box.episode(task, seed=seed, mode="tools") as episode:
            for move in moves:
                result = episode.step(as_action(move))
            if not (moves and result.terminated):
                episode.step(DONE)
            return episode.save(tmp_path / str(next(numbers)))

    return run


@pytest.fixture
def against(cli):
    def score(folder, demonstration):
        [episode] = cli("score", folder, "--against", demonstration, "--json").json["episodes"]
        return episode

    return score


def test_two_right_routes_agree_and_a_wrong_payment_does_not(play, against):
    [whole] = route(DEBT, MakePayment)
    part, rest = (
        whole.model_copy(update={"amount": a}) for a in (dollars(9), whole.amount - dollars(9))
    )
    once, twice = play(DEBT, [whole]), play(DEBT, [part, rest])
    ours, theirs = against(twice, once), against(once, twice)
    assert (ours["milestones"], theirs["milestones"]) == (1, 1)
    assert ours["path_similarity"] == 0.4
    assert (ours["action_ratio"], theirs["action_ratio"]) == (3 / 2, 2 / 3)
    [paid] = ours["each_milestone"]
    assert (paid["kind"], paid["step"], paid["demonstration_step"]) == ("command", 1, 0)
    short = against(play(DEBT, [rest]), once)
    assert (short["milestones"], short["each_milestone"][0]["step"]) == (0, None)
    # The first payment reached the milestone, and the second undid it.
    assert against(play(DEBT, [whole, part]), once)["each_milestone"][0]["step"] is None


def test_the_order_is_scored_apart_from_what_was_reached(play, against):
    looks, work = route(INVOICES, Query), route(INVOICES, Command)
    shown = play(INVOICES, [*looks, *work])
    same = against(play(INVOICES, [*looks[::-1], *work]), shown)
    backwards = against(play(INVOICES, [*work[::-1], *looks]), shown)
    blind = against(play(INVOICES, work), shown)
    assert [(e["milestones"], e["facts_seen"]) for e in (same, backwards, blind)] == [
        (1, 1), (1, 1), (1, 0),
    ]  # fmt: skip
    assert (same["milestone_order"], backwards["milestone_order"]) == (1, 0)


def test_one_wrong_payment_among_many_right_ones_is_far_from_a_right_route(play, against):
    looks, (*right, last) = route(INVOICES, Query), route(INVOICES, Command)
    shown = play(INVOICES, route(INVOICES))
    wrong = last.model_copy(update={"amount": last.amount - dollars(1)})
    share = len(right) / (len(right) + 1)
    found = against(play(INVOICES, [*looks, *right, wrong]), shown)
    assert found["milestones"] == pytest.approx((0.3 + 0.5 * share) / 2, abs=1e-4)
    stray = TransferFunds(source="checking", target="savings", amount=dollars(1))
    assert against(play(INVOICES, [*route(INVOICES), stray]), shown)["milestones"] == 0.4


def test_lazy_policies_score_low_and_do_not_count_as_efficient(cli, play, against):
    shown = play(REQUESTS, route(REQUESTS))
    looks = route(REQUESTS, Query)
    everything = [ApprovePayment(request=move.request) for move in route(REQUESTS, Command)]
    idle, tour, careless = (play(REQUESTS, moves) for moves in ([], looks, looks + everything))
    assert against(idle, shown)["milestones"] == 0
    assert 0 < against(tour, shown)["milestones"] <= 0.3
    assert against(careless, shown)["milestones"] < 0.4
    summary = cli("score", idle, tour, shown, "--against", shown, "--json").json["summary"]
    assert (summary["with_milestones"], summary["action_ratio"]) == (3, 1)


def test_a_wrong_answer_keeps_only_its_facts(play, against):
    task = "cross/net-worth-at-market"
    shown = play(task, route(task))
    found = against(play(task, [*route(task, Query), Answer(action="answer", text="1")]), shown)
    assert found["milestones"] == 0.3
    assert [m["kind"] for m in found["each_milestone"] if m["step"] is None] == ["reply"]


def test_another_seed_or_a_forged_pass_gives_no_milestones(cli, play, against):
    own = play(DEBT, route(DEBT))
    other, forged = play(DEBT, route(DEBT, seed=8), seed=8), play(DEBT, [])
    fields = json.loads((index := forged / "trajectory.json").read_text())
    index.write_text(json.dumps({**fields, "report": {**fields["report"], "success": True}}))
    for shown in (other, forged):
        found = against(own, shown)
        assert (found["demonstration"], found["milestones"]) == (str(shown), None)
    assert "1 have no milestones" in cli("score", own, "--against", other).out


def test_the_viewer_lists_them(play, tmp_path):
    shown, own = play(INVOICES, route(INVOICES)), play(INVOICES, route(INVOICES, Command)[:1])
    page = write_pages(own, [own], [shown], tmp_path / "pages").read_text()
    missed = len(route(INVOICES, Command)) - 1
    assert "Milestones 0." in page and page.count("Never; the demonstration") == missed
