"""Work moves a job's clock, by the same rule on screen and through tools."""

from datetime import timedelta
from decimal import Decimal

import pytest
from tellerbox import engines
from tellerbox.actions.vocabulary import Wait
from tellerbox.engines.office.filing import file
from tellerbox.engines.office.records import Document, Office
from tellerbox.scorer.regrade import regrade
from tellerbox.tasks.jobs import Note, Scene
from tellerbox.trajectories import Trajectory

DESK = "payables-desk@3"


def minutes(case, moves):
    return (case.play(moves).end.now - case.world.now) / timedelta(minutes=1)


def approvals(case):
    sent = [move for move in case.route if isinstance(move, engines.ApprovePayment)]
    return [move for move in sent if move.request in case.world.payables.requests]


def test_a_query_takes_a_minute_and_a_command_three(job):
    case = job(DESK)
    assert minutes(case, [engines.ListInvoices()] * 2) == 2
    assert minutes(case, approvals(case)[:2]) == 6


def test_a_refusal_a_mark_and_a_sheet_are_free(job):
    case = job(DESK)
    free = [engines.ApprovePayment(request="none"), engines.CreateWorkbook(name="Scratch")]
    assert minutes(case, free) == 0
    mailed = job("purchasing-desk@1")
    thread = mailed.world.ask(engines.ListMail())[0].id
    assert minutes(mailed, [engines.MarkMail(thread=thread)]) == 0


def test_a_relaxed_job_is_the_same_with_a_clock_that_only_waiting_moves(job):
    strict, relaxed = job(DESK), job(f"{DESK}-relaxed")
    assert (relaxed.world.payables, relaxed.world.apps) == (
        strict.world.payables,
        strict.world.apps,
    )
    assert minutes(relaxed, [engines.ListInvoices(), *approvals(strict)[:1]]) == 0
    assert relaxed.play(relaxed.route).report.success


def test_the_episode_ends_with_its_shift_and_a_batch_cannot_outrun_it(box, job):
    case = job(DESK)
    left = (case.world.shift.ends - case.world.now).total_seconds()
    calls = [{"action": "tool", **move.call().model_dump()} for move in approvals(case)[:2]]
    with box.episode(f"job/{DESK}", 0, mode="tools") as episode:
        message = episode.step({"action": "wait", "time": left - 60}).observation.message
        assert f"{case.world.shift.ends - timedelta(minutes=1):%H:%M}. Unread" in message
        last = episode.step(calls)
        report = episode.finish()
    assert (last.terminated, last.truncated, report.ended_by) == (True, False, "clock")
    assert (last.observation.error, len(report.changes)) == ("The time for this work is over.", 1)


def test_what_arrives_is_hidden_until_its_time_and_is_nobodys_side_effect(job):
    case = job(DESK)
    first = case.world.shift.arrivals[0]
    early = (first.at - case.world.now).total_seconds() - 1
    assert (
        first.request.id not in case.play([Wait(action="wait", time=early)]).end.payables.requests
    )
    played = case.play([Wait(action="wait", time=early + 1)])
    assert first.request.id in played.end.payables.requests
    assert (played.report.changes, played.report.side_effects) == ([], [])


def test_a_reply_moves_no_thread_among_those_of_one_minute(job):
    world = job("client-orders@2").world
    before = world.ask(engines.ListMail())
    assert before[-1].at == before[-2].at
    reply = engines.SendMail(to=before[-1].name, subject=before[-1].subject, body="Noted.")
    after = world.after(engines.Wait(seconds=0.5), reply).ask(engines.ListMail())
    assert [row.id for row in after] == [row.id for row in before]


def test_an_attachment_is_not_on_file_before_its_mail(job):
    world = job(DESK).world.copy()
    scene = Scene(world, engines.Rng("late"), 1, without=None)
    late = file(world, Document("", "invoice", "Late.pdf", "Someone", world.today))
    scene.mail(scene.colleague("Vendor"), "Late", "Here.", Note("late"), scene.at(10), [late])
    assert world.ask(engines.ListDocuments(search="late.pdf")) == []
    with pytest.raises(engines.Refusal):
        world.ask(engines.ReadDocument(document=late.id))
    assert late.id in world.state(Office).on_file(scene.at(10))


@pytest.mark.parametrize(
    "command",
    [
        engines.AddTransaction(account="checking", date="2026-01-01", payee="X", amount="9000"),
        engines.EditTransaction(transaction="t1", memo="D123"),
        engines.ReconcileAccount(account="checking", balance="99999", adjust=True),
    ],
)
def test_money_cannot_be_conjured_up(job, command):
    assert job("treasury-day@2").play([command]).refused == "Your role does not allow this."


def test_no_order_can_outlast_its_day(job):
    case = job("hedge-desk@1")
    order = next(move for move in case.route if isinstance(move, engines.PlaceOrder))
    lasting = order.model_copy(update={"type": "limit", "limit": Decimal(1), "duration": "gtc"})
    assert case.play([lasting]).refused == "Your role allows only day orders."


class Screen:
    def __init__(self, episode):
        self.episode = episode

    def find(self, key):
        return self.episode.observation.tree.find(key)

    @property
    def time(self):
        """The clock, unless a dialog covers it."""
        return (clock := self.find("today")) and clock.name[-5:]

    def click(self, key, action="left_click"):
        self.episode.step(step := {"action": action, "coordinate": self.find(key).center})
        return step


def test_on_screen_a_page_takes_a_minute_and_a_form_three(box, job, tmp_path):
    case = job("payables-desk@2")
    opener = f"queue.{approvals(case)[0].request}.approve"
    with box.episode("job/payables-desk@2", 0, tree=True) as episode:
        screen, times, steps = Screen(episode), [], []
        for key in ("apps.budget", "nav.approvals", opener, "approve.cancel", opener):
            steps.append(screen.click(key))
            times.append(screen.time)
        steps.append(screen.click("approve.submit", "double_click"))
        assert [*times, screen.time] == ["09:01", "09:02", None, "09:02", None, "09:05"]
        episode.step(
            {"action": "scroll", "coordinate": [500, 600], "direction": "down", "amount": 99}
        )
        with episode.fork() as twin:
            assert Screen(twin).time == screen.time == "09:05"
        report = episode.finish()
        saved = Trajectory.load(episode.save(tmp_path / "played"))
    assert regrade(saved) == (report, True)
    with box.episode("job/payables-desk@2", 0, tree=True) as batched:
        batched.step(steps)
        assert (Screen(batched).time, batched.finish().dollars) == ("09:05", report.dollars)


def test_a_redirect_costs_one_page(box):
    with box.episode("job/hedge-desk@1", 0, tree=True) as episode:
        screen = Screen(episode)
        screen.click("apps.brokerage")
        screen.click("command.line")
        episode.step({"action": "type", "text": "PORT\n"})
        assert (episode.observation.url, screen.time) == ("/brokerage/positions", "09:08")


def test_a_wait_brings_the_balances_and_the_inbox_up_to_date_even_within_a_batch(box, job):
    with box.episode("job/treasury-day@3", 0, tree=True) as episode:
        screen = Screen(episode)
        screen.click("apps.budget")
        episode.step({"action": "wait", "time": 7200})
        world = job("treasury-day@3").world.after(engines.Wait(seconds=7260))
        accounts = [one for one in world.ask(engines.ListAccounts()) if one.balance]
        assert world.ledger.entries != job("treasury-day@3").world.ledger.entries
        assert all(str(one.balance) in screen.find(f"accounts.{one.id}").name for one in accounts)
    with box.episode("job/client-orders@3", 0, tree=True) as episode:
        newest = job("client-orders@3").world.after(engines.Wait(seconds=14_400))
        [thread, *_] = newest.ask(engines.ListMail())
        episode.step({"action": "wait", "time": 10_800})
        first_row = next(row for row in Screen(episode).find("threads").children if row.key)
        assert thread.id not in first_row.key
        click = {"action": "left_click", "coordinate": first_row.center}
        episode.step([{"action": "wait", "time": 3600}, click])
        assert thread.id in episode.observation.url
