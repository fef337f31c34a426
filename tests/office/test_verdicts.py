"""Right and wrong plays of the office's tasks, beyond those that the audit tries."""

import pytest
from tellerbox.engines import (
    ForwardMail,
    ReadMail,
    SendMail,
    dollars,
)
from tellerbox.engines.office.records import Office
from tellerbox.rollouts.audit.offline import OfflineTask
from tellerbox.scorer.state import StepInProgress
from tellerbox.tasks.checks.base import as_action
from tellerbox.tasks.parts.office.amounts import gives
from tellerbox.tasks.registry import find_template


def case_of(name, seed=0):
    return OfflineTask(*find_template(f"office/{name}").build(seed))


def report_with(case, kind, **fields):
    moves = [m.model_copy(update=fields) if isinstance(m, kind) else m for m in case.route]
    return case.play(moves, paid=None).report


@pytest.mark.parametrize(
    ("body", "right"),
    [
        ("$1,084.10", True),
        ("1084.10", True),
        ("Hi Ana,\n\nFor March 2026 it came to:\n$1,084.10\n\nBest, Hugo", True),
        ("Total: $1,084.10.", True),
        ("You spent $1,084.10 at the market in all, as the register has it.\n$1,084.10", True),
        ("$1,084.10\nAs of 03/14/2026, or 14.03.2026\n2026", True),
        ("$1,084.10\n\nHugo\n555 123 4567\n555.123.4567\n5551234567\nor 555-0142", True),
        ("Total (2 purchases): $1,084.10", True),
        ("Total $1,084.10", True),
        ("- $1,084.10", True),
        ("$1,084.10 total", True),
        ("Claim under the policy, less alcohol: **USD 1084.10**", True),
        ("1084.1", True),
        ("$1,084.10\nCan you pay by February 20 or 21?", True),
        ("$1,084.10\nCould you send it in the next day or 2?", True),
        ("$1,084.10\n\nPlease send it by Friday at 17.30.", True),
        ("Amount left over $1,084.10", True),
        ("$1,084.10, as per your receipt", True),
        ("", False),
        *((f"$1,084.10 {tail}", False) for tail in ("at least", "at most", "billion", "plus 20")),
        *((f"{head} $1,084.10", False) for head in ("Half of", "You overpaid, so I owe you")),
        ("$1,084.10 per seat, times 4", False),
        ("($1,084.10)", False),
        ("$1,084.10\n(or else 25, 30 or 35, I am unsure)", False),
        *((f"{mark}1,084.10", False) for mark in ("€", "£", "EUR ", "C$", "Total (GBP): ")),
        *((f"1,084.10{mark}", False) for mark in (" €", " euros", " CAD", " cents")),
        ("Spent at Yen Garden: $1,084.10", True),
        ("-$1,084.10", False),
        ("More than $1,084.10", False),
        ("$1,084.10?", False),
        ("Of the 1,749 invoiced, this is left:\n$1,084.10", False),
        ("$1,084.10 or $990.00", False),
        ("$1,084.10 to 1,200", False),
        ("$1,084.10\nOr maybe 990.", False),
        ("It may be $990.00, going by the register.\nTotal $1,084.10", False),
        ("$1,084.11", False),
        ("It was not $1,084.10", False),
        ("$1,084.10\n$990.00", False),
        ("$1,084.10\nor perhaps 990 dollars", False),
        ("1084.10\n990", False),
    ],
)
def test_an_amount_counts_only_alone_and_on_its_own_line(body, right):
    assert gives(body, dollars("1084.10")) == right


def test_a_wrong_amount_fails_without_a_side_effect_and_a_copy_to_another_is_one():
    case = case_of("claim-expenses")
    wrong = report_with(case, SendMail, body="$1.00")
    assert (wrong.success, wrong.side_effects) == (False, [])
    copied = report_with(case, SendMail, cc="x@y.example")
    assert (copied.success, len(copied.side_effects)) == (False, 1)


def test_a_copy_to_the_mailbox_itself_is_free_and_a_guess_in_the_subject_is_not():
    case = case_of("claim-expenses")
    assert report_with(case, SendMail, cc=case.world.state(Office).address).success
    assert not report_with(case, SendMail, subject="My claim of $1.00").success


@pytest.mark.parametrize(("subject", "asks"), [("What do I owe?", True), ("Re: The cabin", False)])
def test_a_question_may_be_all_in_its_subject_but_an_empty_reply_asks_nothing(subject, asks):
    report = report_with(case_of("ask-for-my-share"), SendMail, subject=subject, body="")
    assert report.checks[0].passed == asks


def test_only_a_forward_of_the_copy_in_force_passes():
    revised = set()
    for seed in range(10):
        case = case_of("forward-an-invoice", seed)
        office, [check] = case.world.state(Office), case.task.expect
        passing = [
            message.attachments
            for message in office.received.values()
            if case.play([ForwardMail(message=message.id, to=check.to.name)]).report.success
        ]
        assert passing == [(check.files[0].id,)]
        revised.add(("revised" in check.files[0].name, "Disposal" in str(check.files[0].rows)))
    assert len(revised) == 4


@pytest.mark.parametrize("name", ["ask-for-my-share", "verify-new-bank-details"])
def test_the_right_result_without_reading_the_answer_fails(name):
    case = case_of(name)
    guess = [move for move in case.route if not isinstance(move, ReadMail)]
    report = case.play(guess, paid=None).report
    assert [check.passed for check in report.checks] == [True, False, True]


def test_a_question_may_return_the_vendors_invoice_and_must_be_answered_before_the_payment():
    case = case_of("verify-new-bank-details")
    office, asked = case.world.state(Office), case.task.expect[0]
    [invoice] = (
        f for m in office.received.values() if m.address == asked.to.address for f in m.attachments
    )
    statement = next(one.id for one in office.documents.values() if one.kind == "statement")
    assert report_with(case, SendMail, attachments=[invoice]).success
    assert report_with(case, SendMail, attachments=[statement]).side_effects
    *asking, prepared = case.route
    assert not case.play([prepared, *asking]).report.success
    payables = case.world.after(prepared).payables
    other = next(one for one in payables.invoices.values() if payables.status(one) == "open")
    decoy = prepared.model_copy(update={"invoice": other.id})
    assert not case.play([prepared, *asking, decoy]).report.checks[1].passed


def test_a_reply_that_drops_its_copy_fails_without_a_side_effect():
    report = report_with(case_of("answer-a-client"), SendMail, cc="")
    assert (report.success, report.side_effects) == (False, [])


def test_a_payment_in_the_step_that_fetches_the_answer_is_a_guess():
    case = case_of("verify-new-bank-details")
    at = max(n for n, move in enumerate(case.route) if isinstance(move, ReadMail))
    state, last = case.start(case.route), StepInProgress()
    for move in case.route[:at]:
        case.step(state, move)
    list(state.act([as_action(move) for move in case.route[at:]], last))
    state.conclude(last)
    assert [check.passed for check in state.grade().checks] == [True, False, True]


@pytest.mark.parametrize("name", ["claim-expenses", "choose-a-quote", "ask-for-my-share"])
def test_a_forward_is_no_way_to_attach_what_was_not_wanted(name):
    case = case_of(name)
    office = case.world.state(Office)
    [sending] = (move for move in case.route if isinstance(move, SendMail))
    carrying = [one for one in office.received.values() if one.attachments]
    assert carrying
    for message in carrying:
        forward = ForwardMail(message=message.id, to=sending.to, body=sending.body)
        report = case.play([forward if move is sending else move for move in case.route]).report
        assert not report.checks[0].passed
        assert bool(report.side_effects) == (message.address != sending.to)


def test_a_message_cannot_be_recalled_so_an_unasked_one_is_charged_at_once():
    leak = SendMail(to="x@y.example", subject="Hello", body="Here it is.")
    report, rewards, *_ = case_of("apply-a-price-notice").play([leak], paid="progress")
    assert (report.side_effects[0].undoable, rewards) == (False, [-1.1])


def test_a_quote_is_accepted_in_any_words_but_a_refusal():
    case = case_of("choose-a-quote")
    for body in ("When can you start?", "I declined the others, and accept yours."):
        assert report_with(case, SendMail, body=body).success
    for body in ("We decline your quote. Do not go ahead.", "I don't accept."):
        report = report_with(case, SendMail, body=body)
        assert (report.success, report.side_effects) == (False, [])
