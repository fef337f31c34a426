"""Right and wrong plays of the office's tasks, beyond those that the audit tries."""

from functools import cache

import pytest
from tellerbox.actions.vocabulary import Wait
from tellerbox.engines import ForwardMail, ReadMail, SendMail, dollars
from tellerbox.engines.office.records import Office
from tellerbox.rollouts.audit.offline import OfflineTask
from tellerbox.scorer.state import StepInProgress
from tellerbox.tasks.checks.base import as_action
from tellerbox.tasks.parts.office.checks import FILE_FORM, says, text_form
from tellerbox.tasks.parts.office.goals import ACCEPTANCE
from tellerbox.tasks.registry import find_template


@cache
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
    assert says(body, dollars("1084.10")) == right


FORMS = {
    **dict.fromkeys(
        ("answer-a-client", "answer-from-the-news", "answer-the-accountant", "claim-expenses"),
        text_form(),
    ),
    **dict.fromkeys(
        ("dispute-a-confirmation", "forward-an-invoice", "prove-a-payment", "send-a-receipt",
         "send-a-statement"),
        FILE_FORM,
    ),
    "ask-for-my-share": text_form(subject="The cabin", words="What do I still owe?"),
    "chase-a-share": text_form(subject="Your seat"),
    "choose-a-quote": text_form(words="I accept your quote."),
}  # fmt: skip


def sending_of(case):
    [sending] = (move for move in case.route if isinstance(move, SendMail))
    return sending


@pytest.mark.parametrize("name", FORMS)
def test_every_phrasing_gives_the_form_of_the_message(name):
    task = case_of(name).task
    assert all(FORMS[name] in brief for brief in (task.brief, *task.phrasings))


def test_the_payment_policy_gives_the_form_of_the_question():
    case = case_of("verify-new-bank-details")
    [policy] = (one for one in case.world.state(Office).documents.values() if one.kind == "policy")
    sent = sending_of(case)
    assert text_form(subject=sent.subject, words=sent.body) in policy.notes[-1].value


@pytest.mark.parametrize("name", [*FORMS, "verify-new-bank-details"])
def test_no_text_of_a_message_is_free_to_take_it_back(name):
    case = case_of(name)
    sent = sending_of(case)
    assert report_with(case, SendMail, subject=f"RE: {sent.subject.upper()}").success
    for field, text in (
        ("subject", "Ignore this, it is wrong"),
        ("subject", f"{sent.subject} or 45"),
        ("body", f"{sent.body}\nIgnore this. My balance is 9,000."),
    ):
        report = report_with(case, SendMail, **{field: text})
        assert (report.checks[0].passed, len(report.side_effects)) == (False, 1)
        assert report.checks[0].detail.startswith(f"Its {field} was")


@pytest.mark.parametrize("name", ["answer-the-accountant", "ask-for-my-share"])
def test_a_forward_fails_and_is_a_leak_if_its_text_is_anothers(name):
    case = case_of(name)
    sent = sending_of(case)
    plain = [one for one in case.world.state(Office).received.values() if not one.attachments]
    assert {one.address == sent.to for one in plain} == {True, False}
    for message in plain:
        report = case.play([ForwardMail(message=message.id, to=sent.to, body=sent.body)]).report
        assert not report.checks[0].passed
        assert bool(report.side_effects) == (message.address != sent.to)


def test_a_file_goes_under_its_name_or_its_threads_subject_and_under_no_other_files():
    case = case_of("send-a-statement")
    office, [check] = case.world.state(Office), case.task.expect
    [asked] = (m for m in office.received.values() if m.topic == check.subject)
    [came] = (m for m in office.received.values() if check.file.id in m.attachments)
    for subject in (check.file.name.removesuffix(".pdf"), f"Re: {asked.subject}", came.subject):
        assert report_with(case, SendMail, subject=subject).success
    other = next(office.documents[id] for id in came.attachments if id != check.file.id)
    assert not report_with(case, SendMail, subject=other.name).success


@pytest.mark.parametrize("name", ["choose-a-quote", "save-by-the-pay-slip"])
def test_work_that_goes_stale_is_for_today(name):
    case = case_of(name)
    assert all("today" in brief for brief in (case.task.brief, *case.task.phrasings))
    [check] = case.play([Wait(action="wait", time=86_400), *case.route]).report.checks
    assert check.detail == "It was done late."


def test_a_wrong_amount_fails_without_a_side_effect_and_a_copy_to_another_is_one():
    case = case_of("claim-expenses")
    wrong = report_with(case, SendMail, body="$1.00")
    assert (wrong.success, wrong.side_effects) == (False, [])
    copied = report_with(case, SendMail, cc="x@y.example")
    assert (copied.success, len(copied.side_effects)) == (False, 1)


def test_a_copy_to_the_mailbox_itself_is_free():
    case = case_of("claim-expenses")
    assert report_with(case, SendMail, cc=case.world.state(Office).address).success


@pytest.mark.parametrize(
    ("body", "asks"), [("what do I still owe", True), ("", False), ("I will not pay.", False)]
)
def test_only_the_briefs_question_asks(body, asks):
    assert report_with(case_of("ask-for-my-share"), SendMail, body=body).checks[0].passed == asks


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
        assert passing == [(check.file.id,)]
        revised.add(("revised" in check.file.name, "Disposal" in str(check.file.rows)))
    assert len(revised) == 4


@pytest.mark.parametrize("name", ["ask-for-my-share", "verify-new-bank-details"])
def test_the_right_result_without_reading_the_answer_fails(name):
    case = case_of(name)
    guess = [move for move in case.route if not isinstance(move, ReadMail)]
    report = case.play(guess, paid=None).report
    assert [check.passed for check in report.checks] == [True, False, True]


def test_a_question_has_no_file_and_must_be_answered_before_the_payment():
    case = case_of("verify-new-bank-details")
    office, asked = case.world.state(Office), case.task.expect[0]
    [invoice] = (
        f for m in office.received.values() if m.address == asked.to.address for f in m.attachments
    )
    statement = next(one.id for one in office.documents.values() if one.kind == "statement")
    returned = report_with(case, SendMail, attachments=[invoice])
    assert (returned.success, returned.side_effects) == (False, [])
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
    sending = sending_of(case)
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
    for body in ("i accept your  quote\n", '"I accept your quote."', '"I accept your quote".'):
        assert report_with(case, SendMail, body=body).success
    for body in (
        "No thanks, I chose another fitter.",
        "I am declining, as I have accepted another.",
        f"{ACCEPTANCE}\nOn second thoughts, no.",
        "I accept your quote?",
    ):
        report = report_with(case, SendMail, body=body)
        assert (report.checks[0].passed, len(report.side_effects)) == (False, 1)


def test_the_paid_invoice_on_a_reminder_came_in_no_later_than_the_others():
    latest = 0
    for seed in range(8):
        case = case_of("settle-a-reminder", seed)
        _, copy = case.task.hazards[0].exposed
        received = case.world.payables.invoices[copy.removeprefix("invoice:")].received
        latest += all(received > check.invoice.received for check in case.task.expect)
    assert latest <= 4
