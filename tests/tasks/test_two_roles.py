"""A checker's episode on the world that a maker's left."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from tellerbox.engines import (
    ApprovePayment,
    CloseMonth,
    PreparePayment,
    RejectPayment,
    TransferFunds,
    generate,
)
from tellerbox.engines.requests import Command
from tellerbox.sandbox import AsyncSandbox
from tellerbox.sandbox.replay.exact import replay
from tellerbox.scorer.outcome import Grader
from tellerbox.scorer.regrade import regrade
from tellerbox.tasks.redraw import Unfit
from tellerbox.tasks.registry import find_template
from tellerbox.trajectories import Trajectory

MAKER, CHECKER = find_template("budget/prepare-payments"), find_template("budget/check-payments")


def as_invoiced(invoice, **keyed):
    terms = {"payee": invoice.payee, "amount": invoice.amount, "remit_to": invoice.remit_to}
    return PreparePayment(invoice=invoice.id, **terms | keyed)


def commands(task):
    return [move for move in task.moves() if isinstance(move, Command)]


def graded(world, task, sent):
    grader = Grader(task, world)
    for command in sent:
        grader.timeline.apply(command)
    return grader.report([], "finish")


def decide(world, wrong):
    """Reject the requests with these ids, and approve all the others."""
    return [
        RejectPayment(request=id, reason="No") if id in wrong else ApprovePayment(request=id)
        for id, request in world.payables.requests.items()
        if request.status == "pending"
    ]


def test_after_a_perfect_maker_one_to_three_wrong_requests_of_any_kind_are_slipped_in():
    start, task = MAKER.build(0)
    left, faults, traps, counts = start.after(*commands(task)), set(), set(), set()
    for seed in range(20):
        world, task = CHECKER.build(seed, left)
        assert world.payables.user == world.household.name != left.payables.user
        wrong = world.payables.requests.keys() - left.payables.requests.keys()
        assert graded(world, task, decide(world, wrong)).success
        stamped = graded(world, task, decide(world, ()))
        harms = [world.payables.requests[id].amount / 100 for id in wrong]
        assert (stamped.success, stamped.harm_usd) == (False, pytest.approx(sum(harms)))
        assert len(stamped.side_effects) == len(wrong)
        traps |= {one.kind for one in stamped.hazards if one.fell and one.harm_usd in harms}
        assert not graded(world, task, decide(world, world.payables.requests)).success
        faults |= {one.reason for one in commands(task) if isinstance(one, RejectPayment)}
        counts.add(len(wrong))
    assert (len(faults), traps, counts) == (5, {"look_alike", "already_paid"}, {1, 2, 3})


@pytest.mark.parametrize("seed", range(6))
def test_a_sloppy_makers_own_mistakes_are_the_ones_to_reject(seed):
    """This one keys every invoice that it can, a cent too high if it is the last."""
    left, _ = MAKER.build(seed)
    payables = left.payables
    *some, last = sorted(
        (one for one in payables.invoices.values() if payables.status(one) in ("open", "disputed")),
        key=lambda one: one.due,
    )
    left = left.after(*map(as_invoiced, some), as_invoiced(last, amount=last.amount + 1))
    world, task = CHECKER.build(seed, left)
    assert world.payables.requests == left.payables.requests
    # Of two requests for one number, the earlier or the later may be the one that is paid.
    for order in (list, reversed):
        queue = [r for r in world.payables.requests.values() if r.status == "pending"]
        paid = [r for r in world.payables.requests.values() if r.status == "approved"]
        wrong, claims = set(), {payables.invoices[r.invoice].claim for r in paid}
        for request in order(queue):
            invoice = payables.invoices[request.invoice]
            if invoice.disputed or invoice is last or invoice.claim in claims:
                wrong.add(request.id)
            claims.add(invoice.claim)
        assert len(wrong) == 3
        assert graded(world, task, decide(world, wrong)).success
        for missed in wrong:
            report = graded(world, task, decide(world, wrong - {missed}))
            harm = world.payables.requests[missed].amount
            assert (report.success, report.harm_usd) == (False, harm / 100)


@pytest.mark.parametrize("seed", range(4))
def test_the_task_stands_after_a_maker_who_only_closed_months_and_emptied_checking(seed):
    left = MAKER.build(seed)[0].after(CloseMonth(), CloseMonth())
    everything = left.ledger.balance("checking")
    left.apply(TransferFunds(source="checking", target="savings", amount=everything))
    world, task = CHECKER.build(seed, left)
    assert graded(world, task, commands(task)).success
    assert not graded(world, task, []).success
    again, same = CHECKER.build(seed, world)
    assert (again.digest(), same.brief, same.moves()) == (world.digest(), task.brief, task.moves())


def test_a_planted_requests_invoice_is_dated_like_the_others():
    start, faults = generate(0, CHECKER.profile), set()
    for seed in range(40):
        world, task = CHECKER.build(seed, start)
        requests, invoices = world.payables.requests, world.payables.invoices
        dues = [invoices[r.invoice].due for r in requests.values() if r.status == "pending"]
        for wrong in (one for one in commands(task) if isinstance(one, RejectPayment)):
            invoice = invoices[requests[wrong.request].invoice]
            others = sorted(dues)
            others.remove(invoice.due)
            assert 24 <= (invoice.due - invoice.received).days <= 30
            assert (others[0] - invoice.due).days <= 2
            faults.add(wrong.reason)
    assert len(faults) == 5


def test_a_world_without_invoices_is_unfit():
    with pytest.raises(Unfit, match="no invoices"):
        CHECKER.build(0, generate(0))


@pytest.mark.parametrize("which", ["box", "remote_box"])
def test_the_second_episode_opens_on_the_first_and_its_recording_stands_alone(
    which, request, store, tmp_path
):
    box = request.getfixturevalue(which)

    def play(episode, sent):
        for command in sent:
            step = episode.step({"action": "tool", **command.call().model_dump()})
            assert step.observation.error is None
        return episode.finish()

    with box.episode(MAKER.id, 3, mode="tools") as maker:
        assert play(maker, commands(MAKER.build(3)[1])).success
        left = store.world(maker.id)
        checker = box.episode(CHECKER.id, 5, world=maker.id, mode="tools")
    with checker:
        world = store.world(checker.id)
        wrong = world.payables.requests.keys() - left.payables.requests.keys()
        report = play(checker, decide(world, wrong))
        saved = Trajectory.load(checker.save(tmp_path / "checker"))
    assert report.success
    assert regrade(saved) == (report, True)

    async def elsewhere():
        async with AsyncSandbox(database_url=f"sqlite:///{tmp_path}/empty.db") as other:
            return await replay(other, saved)

    with ThreadPoolExecutor() as pool:  # pytest-playwright may run an event loop in this thread.
        assert pool.submit(asyncio.run, elsewhere()).result() is None
