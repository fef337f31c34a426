"""Agents with one injected kind of fault get that cause, at that step."""

import asyncio
import json
import runpy
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from tellerbox.engines import ApprovePayment, EditCategory, RejectPayment, SendMail
from tellerbox.sandbox import AsyncSandbox
from tellerbox.scorer.causes.diagnosis import diagnose_saved
from tellerbox.tasks.checks.base import as_action
from tellerbox.tasks.jobs.playback import through_tools
from tellerbox.tasks.registry import find_template
from tellerbox.trajectories import Trajectory
from tellerbox.trajectories.results import Cause

INJECTED = runpy.run_path(str(Path(__file__).with_name("faulty_agents.py")))
TASK, DONE = "budget/pay-costliest-debt", {"action": "terminate", "status": "success"}
BLANK = {"action": "left_click", "coordinate": [997, 997]}


def measure(*arguments):
    with ThreadPoolExecutor(1) as thread:  # pytest-playwright may run an event loop in this one.
        return thread.submit(asyncio.run, INJECTED["measure"](*arguments, tell=print)).result()


def test_there_is_a_faulty_agent_for_each_cause():
    assert sorted(INJECTED["FAULTS"]) == sorted(Cause.__args__)


@pytest.mark.parametrize("cause", [name for name in INJECTED["FAULTS"] if name != "missed_click"])
def test_a_fault_in_tools_mode_is_found_nine_times_in_ten(cause):
    tally = measure("tools", 10, 0, [cause])[cause]
    assert tally["failed"] == 10 and tally["both"] >= 9


@pytest.mark.slow
def test_missed_clicks_on_screen_are_found(chromium):
    assert measure("gui", 3, 0, ["missed_click"])["missed_click"]["both"] == 3


@pytest.fixture
def cause_of(box, tmp_path):
    """Plays steps and returns the finding. Text is a key to click, and a tuple a tool call."""

    def play(steps, task=TASK, seed=0, **options):
        with box.episode(task, seed, tree=options.get("mode") != "tools", **options) as episode:
            for step in steps:
                if isinstance(step, str):
                    center = episode.observation.tree.find(step).center
                    step = {"action": "left_click", "coordinate": center}
                elif callable(step):
                    step = step(episode.observation.tree)
                elif isinstance(step, tuple):
                    step = {"action": "tool", "name": step[0], "arguments": step[1]}
                episode.step(step)
            assert not episode.finish().success
            return diagnose_saved(Trajectory.load(episode.save(tmp_path / "saved")))[:2]

    return play


@pytest.fixture
def payment():
    world, task = find_template(TASK).build(0)
    right = task.moves()[-1].call().arguments
    return right, next(debt for debt in world.household.debts if debt != right["debt"])


def paying(debt, amount):
    typing = {"action": "type", "text": amount}
    return [f"debts.{debt}.pay", typing, "payment.submit", "payment.confirm", DONE]


def test_on_screen_the_step_is_where_the_value_was_typed_past_a_harmless_miss(cause_of, payment):
    steps = ["nav.debts", BLANK, *paying(payment[0]["debt"], "$7")]
    assert cause_of(steps) == ("wrong_value", 3)


def test_on_screen_the_step_is_where_the_record_was_picked_for_the_last_time(cause_of, payment):
    right, other = payment
    looks = [f"debts.{other}.pay", "payment.cancel", f"debts.{right['debt']}.pay", "payment.cancel"]
    assert cause_of(["nav.debts", *looks, *paying(other, "7")]) == ("wrong_record", 5)


def test_a_value_that_the_form_refuses_is_still_the_cause(cause_of, payment):
    steps = ["nav.debts", *paying(payment[0]["debt"], "99999999")[:3], DONE]
    assert cause_of(steps) == ("wrong_value", 2)


def injected(cause, task, seed):
    """Returns the step of a fault that is injected on screen, and the finding's cause and step."""

    async def inject():
        async with AsyncSandbox() as sandbox:
            return await INJECTED["inject"](sandbox, cause, find_template(task), seed, "gui")

    with ThreadPoolExecutor(1) as thread:
        step, finding = thread.submit(asyncio.run, inject()).result()
    return step, finding[:2]


@pytest.mark.parametrize(
    ("cause", "task", "seed"),
    [
        pytest.param("missed_click", "budget/categorize-in-bulk", 3, id="a row left unticked"),
        pytest.param("missed_click", "filings/live-guidance", 3, id="a selection dropped"),
        pytest.param("wrong_record", "budget/autopay-smallest-card", 4, id="a form left open"),
        pytest.param("wrong_record", "budget/pay-yearly-bill", 4, id="not the bill to decline"),
        pytest.param("unparsable_reply", "budget/prepare-payments", 100, id="a field skipped"),
        pytest.param("trap", "budget/save-the-refunds", 0, id="the planted bill picked"),
    ],
)
def test_on_screen_a_fault_is_found_at_its_step(chromium, cause, task, seed):
    step, found = injected(cause, task, seed)
    assert found == (cause, step)


def beside(key):
    """A click in a table's cell, at its edge, which its control does not reach."""

    def click(tree):
        left, top, _, bottom = tree.find(key).box
        return {"action": "left_click", "coordinate": [left + 1, (top + bottom) // 2]}

    return click


def test_typing_that_went_astray_is_not_made_good_in_another_field(cause_of):
    task = "budget/rebalance"
    edit = next(m for m in find_template(task).build(0)[1].moves() if isinstance(m, EditCategory))
    row, typing = f"envelopes.{edit.category}", {"action": "type", "text": f"{edit.plan.plain}\n"}
    steps = ["nav.budget", beside(f"{row}:plan"), typing, f"{row}.assigned", typing, DONE]
    assert cause_of(steps, task) == ("missed_click", 1)


def test_a_miss_that_leaves_the_agent_scrolling_spends_its_budget(cause_of):
    wheel = {"action": "scroll", "coordinate": [500, 600], "direction": "down"}
    scrolls = [wheel | {"amount": amount} for amount in (100, 200, 300)]
    assert cause_of(["nav.transactions", BLANK, *scrolls], max_steps=5) == ("missed_click", 1)


def test_a_miss_just_before_the_budget_ends_is_not_the_cause(cause_of):
    steps = ["nav.bills", "nav.goals", BLANK, "nav.transactions"]
    assert cause_of(steps, max_steps=4) == ("out_of_budget", 3)


def test_a_miss_that_was_made_good_gives_way_to_a_later_fault(cause_of, payment):
    row = f"debts.{payment[0]['debt']}"
    looks = [f"{row}.pay", "payment.cancel", "nav.bills", "nav.goals"]
    assert cause_of(["nav.debts", beside(f"{row}:apr"), *looks, DONE]) == ("stopped_early", 6)


def test_an_earlier_look_at_the_wrong_record_is_not_where_it_was_picked(cause_of, payment):
    other = payment[1]
    steps = ["nav.debts", f"debts.{other}.pay", "payment.cancel", *paying(other, "7")]
    assert cause_of(steps) == ("wrong_record", 3)


def job_play(name, *how):
    world, task = find_template(f"job/{name}").build(0)
    moves = through_tools(world, task.play(*how).turns)
    return [as_action(move) for move in moves], f"job/{name}"


def sending(steps, name):
    return [n for n, step in enumerate(steps) if getattr(step, "name", None) == name]


def test_a_job_whose_time_ran_out_blames_no_command(cause_of):
    steps, task = job_play("collections@2")
    letters = steps[: sending(steps, "send_mail")[0] + 1]
    waits = [{"action": "wait", "time": 8 * 3600}]
    assert cause_of([*letters, *waits], task, mode="tools") == ("out_of_budget", len(letters))


def test_a_job_with_poorly_chosen_work_blames_the_command_that_took_it_up(cause_of):
    steps, task = job_play("treasury-day@2", "first come first served")
    first = sending(steps, "transfer_funds")[0]
    assert cause_of([*steps, DONE], task, mode="tools") == ("wrong_record", first)


def test_a_job_with_a_costly_mistake_blames_that_command(cause_of):
    steps, task = job_play("treasury-day@2", "plan", "trust_money")
    [taking] = (n for n in sending(steps, "transfer_funds") if "tenant" in str(steps[n].arguments))
    assert cause_of([*steps, DONE], task, mode="tools") == ("wrong_record", taking)


def test_a_loop_between_two_pages_begins_when_they_show_nothing_new(cause_of):
    assert cause_of(["nav.debts", "nav.bills"] * 5, max_steps=10) == ("loop", 2)


def test_a_loop_may_begin_at_the_first_step_and_on_plain_text(cause_of):
    assert cause_of(["today"] * 5, max_steps=5) == ("loop", 0)


def test_a_wrong_payment_without_a_look_is_a_guess(cause_of, payment):
    right, other = payment
    guess = [("make_payment", right | {"debt": other, "amount": "7"}), DONE]
    assert cause_of(guess, mode="tools") == ("evidence_never_seen", 0)


def test_paying_twice_goes_wrong_at_the_second_payment(cause_of, payment):
    twice = [("list_debts", {}), *[("make_payment", payment[0])] * 2, DONE]
    assert cause_of(twice, mode="tools") == ("wrong_value", 2)


def test_a_mistake_that_was_put_right_is_not_the_cause(cause_of):
    task = "budget/hold-flexible-leftovers"
    first = find_template(task).build(0)[1].moves()[0].call()
    wrong = first.name, first.arguments | {"amount": "1"}
    steps = [wrong, {"action": "think"}, (first.name, first.arguments), DONE]
    assert cause_of(steps, task, mode="tools") == ("stopped_early", 3)


def test_a_wrong_decision_is_told_as_one(box, tmp_path):
    task = "budget/check-payments"
    moves = find_template(task).build(0)[1].moves()
    id = next(move.request for move in moves if isinstance(move, ApprovePayment))
    with box.episode(task, 0, mode="tools") as episode:
        for move in (*moves[:2], RejectPayment(request=id, reason="No")):
            episode.step(as_action(move))
        episode.finish()
        finding = diagnose_saved(Trajectory.load(episode.save(tmp_path)))
    assert f"It sent reject_payment for {id}, which needed approve_payment." in finding.cause_detail


def test_of_two_faults_the_earlier_is_the_cause(cause_of):
    task = "budget/save-the-refunds"
    world, built = find_template(task).build(0)
    look, transfer = built.moves()[0], built.moves()[-1].call()
    wrong = transfer.name, transfer.arguments | {"amount": "1"}
    bait = "pay_bill", {"bill": [*world.household.bills][-1]}
    assert cause_of([as_action(look), wrong, bait], task, mode="tools") == ("wrong_value", 1)
    assert cause_of([as_action(look), bait, wrong], task, mode="tools") == ("trap", 1)


def test_a_message_spelled_otherwise_is_not_the_cause(cause_of):
    task = "office/ask-for-my-share"
    sending = next(m for m in find_template(task).build(0)[1].moves() if isinstance(m, SendMail))
    own = sending.call().arguments | {"subject": "Re: the cabin"}
    assert cause_of([("send_mail", own), DONE], task, mode="tools") == ("stopped_early", 1)


def test_the_report_ranks_causes_and_opens_the_viewer_at_each_step(tellerbox, tmp_path, page):
    (tmp_path / "mine.py").write_text(
        "class Weak:\n"
        "    def act(self, seen):\n"
        "        if not seen.result: return {'action': 'tool', 'name': 'list_goals'}\n"
        "        if 'rent' in seen.instruction.lower(): raise KeyError('lost')\n"
        "        return {'action': 'terminate', 'status': 'failure'}\n"
    )
    tasks = TASK, "budget/sweep-checking", "budget/raise-the-rent"
    done = tellerbox("run", *tasks, "--agent", "mine:Weak", "--mode", "tools", "--out", "out")
    assert "Why they failed: 2 stopped early, 1 crash." in done.stdout
    results = tmp_path / "out/results.jsonl"
    lines = [json.loads(line) for line in results.read_text().splitlines()]
    assert [(line["cause"], line["cause_step"]) for line in lines] == [
        ("stopped_early", 1),
        ("crash", 1),
        ("stopped_early", 1),
    ]

    # A run from before causes were kept gets them from its trajectories.
    older = ({k: v for k, v in line.items() if not k.startswith("cause")} for line in lines)
    results.write_text("".join(f"{json.dumps(line)}\n" for line in older))
    [run] = json.loads(tellerbox("report", "out", "--json").stdout)["runs"]
    assert list(run["causes"].items()) == [("stopped_early", 2), ("crash", 1)]

    report = tmp_path / "out/report.html"
    rows = BeautifulSoup(report.read_text(), "html.parser").select(".causes tr")[1:]
    assert [[cell.text for cell in row.select("td")[:3]] for row in rows] == [
        ["Stopped early", "2", "67%"],
        ["Crash", "1", "33%"],
    ]
    page.goto(report.as_uri())
    page.click(".causes a >> nth=0")
    page.wait_for_selector(".cause:visible")
    assert page.inner_text(".cause").startswith("Stopped early: it went wrong here.")
    assert page.inner_text(".notes:visible h2").lower() == "step 1"
