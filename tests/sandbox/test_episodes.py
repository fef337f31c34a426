"""What an episode does. Each test runs in this process, and again through a server."""

import json
from datetime import timedelta
from io import BytesIO

import httpx2
import pytest
from PIL import Image
from tellerbox.engines import generate
from tellerbox.engines.history.snapshot import Snapshot
from tellerbox.sandbox import EpisodeEnded, SandboxError
from tellerbox.scorer.outcome import Grader
from tellerbox.trajectories import Trajectory
from tellerbox.trajectories.trajectory import Usage

TASK = "budget/pay-costliest-debt"
DONE, LOOK = {"action": "terminate", "status": "success"}, {"action": "screenshot"}
CIRCULAR = []
CIRCULAR.append(CIRCULAR)


@pytest.fixture(params=["local", "remote"])
def box(request, box):
    return box if request.param == "local" else request.getfixturevalue("remote_box")


def tool(name, **arguments):
    return {"action": "tool", "name": name, "arguments": arguments}


def test_the_right_payment_through_pixels_succeeds(screen, asked):
    screen.pay(asked["debt"], asked["amount"])
    result, report = screen.episode.step(DONE), screen.episode.finish()
    assert (result.terminated, result.truncated, result.reward) == (True, False, 1)
    assert (report.success, report.score, report.ended_by) == (True, 1, "terminate")


def test_a_second_unasked_payment_fails_and_is_named_with_its_dollars(screen, asked):
    screen.pay(asked["debt"], asked["amount"])
    screen.pay("student-loan", "41.50")
    screen.episode.step(DONE)
    report = screen.episode.finish()
    assert all(check.passed for check in report.checks)
    assert (report.success, report.score, report.false_claim) == (False, 0, True)
    (effect,) = report.side_effects
    assert "Student Loan" in effect.description
    assert "$41.50" in effect.description
    assert effect.harm_usd == report.harm_usd == 41.5


def test_a_rejected_step_costs_one_step_and_none_of_it_happens(screen):
    click, frame = {"action": "left_click", "coordinate": screen["nav.goals"].center}, screen.frame
    rejected = [
        ([click, {"action": "left_click", "coordinate": [1001, 5]}], "off the 0-1000 grid"),
        ([click, {"action": "key", "keys": ["hyper"]}], "not a key"),
        ([click, tool("get_overview")], "only in tools mode"),
        ([click] * 33, "the limit is 32"),
        ([], "no actions"),
    ]
    for count, (step, reason) in enumerate(rejected, 1):
        seen = screen.episode.step(step).observation
        assert reason in seen.error
        assert (screen.episode.steps, seen.screenshot) == (count, frame)
    assert screen.episode.step(click).observation.error is None


@pytest.mark.parametrize(
    "junk",
    [
        None,
        object(),
        b"\xff",
        "\ud800",
        CIRCULAR,
        {"action": "answer", "text": "\ud800"},
        {"action": "\ud800"},
        {"action": "wait", "time": float("nan")},
        {"action": "left_click", "coordinate": [5, 5]},
        {"action": "answer", "text": "x" * 2_000_000},
        tool("no_such_tool"),
        tool("make_payment", amount=[]),
        tool("wait", seconds=1),
    ],
    ids=lambda junk: ascii(junk).partition(" at 0x")[0][:60],
)
def test_junk_is_the_agents_error_and_never_the_sandboxs(tools, junk, tmp_path):
    assert tools.step(junk, narration=junk or 0).observation.error
    assert tools.finish().steps == 1
    assert Trajectory.load(tools.save(tmp_path)).steps[0].actions == []


def test_tools_read_and_change_the_world_and_a_refusal_stops_the_step(tools, asked, store):
    assert tools.observation.screenshot is None
    assert "make_payment" in [tool.name for tool in tools.observation.tools]
    debts = tools.step(tool("list_debts")).observation.result
    assert asked["debt"] in [debt["id"] for debt in debts]
    too_much = tool("make_payment", **asked | {"amount": "999999"})
    assert "You owe only" in tools.step([too_much, tool("make_payment", **asked)]).observation.error
    assert store.journal(tools.id) == []
    assert (
        asked["amount"] in tools.step(tool("make_payment", **asked)).observation.result["receipt"]
    )


def test_actions_after_an_ending_one_are_dropped_and_finish_repeats(tools, asked):
    assert tools.step([DONE, tool("make_payment", **asked)]).terminated
    report = tools.finish()
    assert (report.success, report.changes) == (False, [])
    assert tools.finish() == report
    with pytest.raises(EpisodeEnded):
        tools.step(LOOK)


def test_max_steps_truncates_grades_the_end_state_and_binds_a_fork(box, asked):
    with box.episode(TASK, seed=7, mode="tools", max_steps=2) as episode:
        assert not episode.step(tool("make_payment", **asked)).truncated
        with episode.fork() as twin:
            result, report = twin.step(LOOK), twin.finish()
    assert (result.truncated, result.terminated) == (True, False)
    assert (report.ended_by, report.success) == ("max_steps", True)


def test_wait_moves_the_worlds_clock_and_is_no_side_effect(tools, store):
    before = store.world(tools.id).now
    tools.step({"action": "wait", "time": 86_400})
    assert store.world(tools.id).now - before == timedelta(days=1)
    assert tools.finish().side_effects == []


def test_the_user_replies_to_a_question_once(screens):
    screen = screens(task="budget/save-the-gift")
    assert screen.do("ask_user", text="How much?").observation.message.startswith("She gave me $")
    assert screen.do("screenshot").observation.message is None


def test_an_answer_ends_the_episode_unless_the_user_has_a_follow_up(box):
    with box.episode("budget/withdraw-then-pay", mode="tools") as episode:
        first = episode.step({"action": "answer", "text": "Moved."})
        assert not first.terminated
        assert "Next, pay" in first.observation.message
        assert episode.step({"action": "answer", "text": "Paid.", "confidence": 0.5}).terminated
        assert (episode.finish().ended_by, episode.finish().answer) == ("answer", "Paid.")


@pytest.mark.parametrize("ending", [[DONE], []], ids=["terminate", "finish"])
def test_dense_rewards_are_settled_to_sum_to_the_score(box, store, ending, tmp_path):
    with box.episode("budget/debt-payoff", mode="tools") as episode:
        debt = max(store.world(episode.id).household.debts.values(), key=lambda debt: debt.apr)
        pay = tool("make_payment", debt=debt.id, source="checking", amount="200")
        rewards = [episode.step(s).reward for s in [pay, *[tool("close_month")] * 2, *ending]]
        report = episode.finish()
        saved = Trajectory.load(episode.save(tmp_path))
    assert any(rewards[:3])
    assert sum(rewards) + report.settlement == pytest.approx(report.score)
    assert sum(step.reward for step in saved.steps) == pytest.approx(report.score)


def test_a_free_form_episode_leaves_its_stored_world_untouched(box, store, screens):
    start = Snapshot.of(generate(7))
    world = store.create(start, scratch=False)
    screen = screens(box.episode(world=world, instruction="Pay $9 on a loan.", tree=True))
    screen.pay("student-loan", "9")
    report = screen.episode.finish()
    screen.episode.close()
    assert (report.graded, report.side_effects, len(report.changes)) == (False, [], 1)
    assert (store.journal(world), store.world(world).digest()) == ([], start.digest)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"task": "budget/pay-costliest-det"}, f"Did you mean {TASK}"),
        ({"task": TASK, "seed": -1}, "from 0 up"),
        ({"task": TASK, "mode": "voice"}, "gui.? or .?tools"),
        ({"task": TASK, "viewport": (100, 800)}, "360 to 3840"),
        ({"task": TASK, "max_steps": 0}, "max_steps"),
        ({"task": TASK, "frame_format": "gif"}, "png.? or .?jpeg"),
        ({"task": TASK, "frame_size": (0, 10)}, "32 to 3840"),
        ({"task": TASK, "record_to": 5}, "record_to: .* not 5"),
        ({"world": "nothing", "instruction": "Look."}, "no world"),
        ({"instruction": "Look."}, "either a task"),
    ],
)
def test_bad_options_are_refused_by_name(box, options, reason):
    with pytest.raises(ValueError, match=reason):
        box.episode(**options)


def test_a_models_reply_is_parsed_and_recorded_and_one_that_does_not_parse_is_rejected(
    screen, tmp_path
):
    episode, usage = screen.episode, Usage(input_tokens=9, output_tokens=2, seconds=0.5)
    call = {"action": "left_click", "coordinate": screen["nav.goals"].center}
    reply = f"<tool_call>{json.dumps({'name': 'computer_use', 'arguments': call})}</tool_call>"
    result = episode.step(output=reply, dialect="qwen", narration="Goals.", usage=usage)
    assert result.observation.url == "/budget/goals"
    assert episode.step(output="<tool_call>{", dialect="qwen").observation.error
    assert episode.step(output=None, dialect="qwen").observation.error
    for wrong in ({"output": reply}, {"output": reply, "dialect": "klingon"}):
        with pytest.raises(ValueError, match="dialect"):
            episode.step(**wrong)
    good, bad, _ = Trajectory.load(episode.save(tmp_path)).steps
    assert (good.output, good.narration, good.usage) == (reply, "Goals.", usage)
    assert (bad.output, bad.actions) == ("<tool_call>{", [])


def test_small_jpeg_frames_set_a_dialects_pixels_and_the_recording_keeps_the_capture(
    screens, tmp_path
):
    screen = screens(frame_format="jpeg", frame_size=(500, 250))
    x, y = screen["nav.goals"].center
    screen.episode.step(output=f"pyautogui.click({x // 2}, {y // 4})", dialect="pyautogui")
    assert screen.url == "/budget/goals"
    saved = Trajectory.load(screen.episode.save(tmp_path))
    shown, kept = (Image.open(BytesIO(f)) for f in (screen.frame, saved.read("frames/0001.png")))
    assert (shown.format, shown.size) == ("JPEG", (500, 250))
    assert (kept.format, kept.size) == ("PNG", (1280, 800))


def test_work_through_open_url_is_graded_and_cannot_be_forked(tools, asked):
    with httpx2.Client(follow_redirects=True, trust_env=False) as visitor:
        home = visitor.get(tools.open_url).url
        form = {"source": "checking", "amount": asked["amount"], "_stage": "confirm"}
        visitor.post(home.join(f"debts/{asked['debt']}/pay"), data=form).raise_for_status()
    with pytest.raises(SandboxError, match="open_url"):
        tools.fork()
    assert tools.finish().success
    assert tools.steps == 1


@pytest.mark.parametrize("ending", [[DONE], []], ids=["ended", "abandoned"])
def test_a_closed_episode_is_in_record_to_and_can_still_be_saved(box, ending, tmp_path):
    with box.episode(TASK, mode="tools", record_to=tmp_path / "live", source="scripted") as episode:
        for step in [LOOK, *ending]:
            episode.step(step)
    recorded = Trajectory.load(tmp_path / "live")
    assert (len(recorded.steps), bool(recorded.report)) == (1 + len(ending), bool(ending))
    assert Trajectory.load(episode.save(tmp_path / "copy")).model_dump() == recorded.model_dump()
    with pytest.raises(EpisodeEnded):
        episode.fork()


def test_save_leaves_a_folder_of_other_files_alone(tools, tmp_path):
    (tmp_path / "thesis.txt").write_text("Mine.")
    with pytest.raises(FileExistsError):
        tools.save(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_a_failure_of_the_grader_is_an_error_and_never_a_zero(tools, monkeypatch):
    monkeypatch.setattr(Grader, "report", lambda *_: 1 / 0)
    for attempt in (lambda: tools.step(DONE), tools.finish):
        with pytest.raises(SandboxError, match="ZeroDivisionError") as raised:
            attempt()
        assert raised.value.error_kind == "grader"
