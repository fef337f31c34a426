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
from tellerbox.tasks.parts.office.checks import ACCEPTANCE, AMOUNT_ALONE, gives
from tellerbox.tasks.registry import find_template


def case_of(name, seed=0):
    return OfflineTask(*find_template(f"office/{name}").build(seed))


def report_with(case, kind, **fields):
    moves = [m.model_copy(update=fields) if isinstance(m, kind) else m for m in case.route]
    return case.play(moves, paid=None).report


@pytest.mark.parametrize(
    ("body", "right"),
    [
        *((body, True) for body in ("$1,084.10", "1084.1", " USD 1084.10.\n", "1,084.10 dollars")),
        *((body, False) for body in ("", "$1,084.11", "-$1,084.10", "($1,084.10)", "€1,084.10")),
        ("$1,084.10?", False),
        ("1084.10\n990", False),
        ("You do not owe me this:\n$1,084.10\nYou owe 45 in fact.", False),
        ("$1,084.10\nIt might be 20 or 25 instead, I am guessing.", False),
        ("You overpaid, so I owe you:\n$1,084.10", False),
    ],
)
def test_an_amount_counts_only_as_the_whole_body(body, right):
    assert gives(body, dollars("1084.10")) == right


@pytest.mark.parametrize(
    "name",
    ["answer-a-client", "answer-from-the-news", "answer-the-accountant", "chase-a-share",
     "claim-expenses"],
)  # fmt: skip
def test_every_brief_that_wants_an_amount_says_that_it_must_stand_alone(name):
    task = case_of(name).task
    assert all(AMOUNT_ALONE in brief for brief in (task.brief, *task.phrasings))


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


def test_a_quote_is_accepted_in_the_briefs_words_and_no_others():
    case = case_of("choose-a-quote")
    assert all(ACCEPTANCE in brief for brief in (case.task.brief, *case.task.phrasings))
    for body in ("i accept your  quote\n", '"I accept your quote."'):
        assert report_with(case, SendMail, body=body).success
    for body in (
        "No thanks, I chose another fitter.",
        "I am declining, as I have accepted another.",
        f"{ACCEPTANCE}\nOn second thoughts, no.",
        "I accept your quote?",
    ):
        report = report_with(case, SendMail, body=body)
        assert (report.success, report.side_effects) == (False, [])
