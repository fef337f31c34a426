"""The script, its logs and the queue, with no browser."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest
from tellerbox.actions.grid import Viewport
from tellerbox.server.studio.events import (
    Acted,
    Attached,
    GradeSeen,
    Joined,
    Narrated,
    Performed,
    Undone,
)
from tellerbox.server.studio.live.input import InputEffect, Keyed, Rested, Wheeled, Wrote
from tellerbox.server.studio.operators.visitors import Visitor
from tellerbox.server.studio.script import Refused, Script
from tellerbox.server.studio.task_queue import TaskQueue
from tellerbox.tasks.registry import select

TASKS = ["budget/pay-costliest-debt", "budget/withdraw-then-pay"]
TAB, ANSWER = Keyed(key="tab"), Acted(action={"action": "answer", "text": "Done."})
HOVER, SCROLL = Rested(x=5, y=5), Wheeled(x=5, y=5, dy=90)
ADA, BOB = Attached(operator="Ada"), Attached(operator="Bob")


def queue_at(folder):
    return TaskQueue(folder, select(TASKS), range(1000, 1003), Viewport())


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    return queue_at(tmp_path_factory.mktemp("demos")).begin("Robot", TASKS[1], 1000).spec()


def after(spec, *events):
    script = Script(spec)
    for event in events:
        script.check(event)
        script.apply(event, InputEffect(opened="A tip"))
    return script


def job(draft):
    return draft and (draft.assignment.task, draft.assignment.seed)


def test_the_source_is_human_only_if_no_program_ever_took_part(spec):
    person, program = Attached(automated=False), Attached(automated=True)
    assert after(spec, person, person).source == "human"
    for events in ([], [Attached()], [person, program], [program, TAB, Undone(), person]):
        assert after(spec, *events).source == "scripted"


def test_narration_is_marked_unless_it_came_before_its_step(spec):
    said = [Narrated(text="First."), TAB, TAB, Narrated(step=1, text="Second.")]
    assert [g.narration for g in after(spec, *said).groups()] == [
        ("First.", False),
        ("Second.", True),
    ]
    assert after(spec, *said, Narrated(step=0, text="First!")).groups()[0].narration.later
    middle = after(spec, Narrated(text="One."), TAB, Narrated(text="Two."), TAB, Joined(step=1))
    assert [group.narration for group in middle.groups()] == [("One. Two.", True)]


def test_narration_outlives_typing_that_was_erased(spec):
    script = after(spec, Narrated(text="On."), Wrote(text="x"), Keyed(key="backspace"), TAB)
    assert [group.narration for group in script.groups()] == [("On.", False)]


def test_a_follow_up_keeps_the_task_open_and_its_steps_apart(spec):
    script = after(spec, ANSWER, TAB)
    assert (script.ended, script.groups()[0].reply) == (False, spec.task.follow_ups[0])
    with pytest.raises(Refused, match="The user replies"):
        after(spec, ANSWER, TAB, Joined(step=1))
    with pytest.raises(Refused, match="has ended"):
        after(spec, ANSWER, ANSWER, TAB)
    assert not after(spec, ANSWER, ANSWER, Undone(), TAB).ended


def test_a_group_keeps_within_a_steps_limits_and_is_undone_whole(spec):
    grouped = [TAB, Keyed(key="esc")] * 16 + [TAB] + [Joined(step=step) for step in range(2, 33)]
    assert [len(group.actions) for group in after(spec, *grouped).groups()] == [1, 32]
    assert len(after(spec, *grouped, Undone()).groups()) == 1
    with pytest.raises(Refused, match="the limit is 32"):
        after(spec, *grouped, Joined(step=1))


def test_an_undone_steps_narration_waits_for_the_next(spec):
    (group,) = after(spec, Narrated(text="To the field."), TAB, Undone(), TAB).groups()
    assert group.narration == ("To the field.", False)
    both = after(spec, Narrated(text="One."), TAB, Narrated(text="Two."), Undone())
    assert both.pending.text == "One. Two."


def test_undo_keeps_narration_that_was_written_later_and_keeps_it_marked(spec):
    edited = [Narrated(text="One."), TAB, Narrated(step=0, text="One, mended."), Undone()]
    grouped = [Narrated(text="One."), TAB, Narrated(text="Two."), TAB, Joined(step=1), Undone()]
    for events, said in [
        ([*edited, TAB], ("One, mended.", True)),
        ([*edited, Narrated(text=""), Narrated(text="Afresh."), TAB], ("Afresh.", False)),
        ([*edited, Narrated(step=0, text="One, mended. So."), TAB], ("One, mended. So.", True)),
        ([TAB, Undone(), Narrated(step=0, text="Late."), TAB], ("Late.", True)),
        ([*grouped, TAB], ("One. Two.", True)),
    ]:
        assert [group.narration for group in after(spec, *events).groups()] == [said]


def test_in_a_ticking_world_only_the_last_step_can_be_grouped(spec):
    start = replace(spec.start, world=replace(spec.start.world, tick=60))
    with pytest.raises(Refused, match="the clock moves"):
        after(replace(spec, start=start), TAB, TAB, TAB, Joined(step=1))


def test_events_received_but_never_performed_and_a_torn_line_lose_nothing(spec, tmp_path):
    draft = queue_at(tmp_path).begin("Robot", TASKS[1], 1000)
    draft.log(Performed(upto=draft.receive(Wrote(text="4")), event=Wrote(text="4")))
    draft.receive(Wrote(text="2"))
    for name in ("events.jsonl", "performed.jsonl"):
        with (draft.folder / name).open("ab") as log:
            log.write(b'{"time": 17')
    for digit, text in (("7", "42"), ("9", "427")):
        again = queue_at(tmp_path).draft(draft.id)
        assert [group.actions[0].text for group in again.restore(spec).groups()] == [text]
        again.receive(Wrote(text=digit))


def test_operators_who_ask_at_once_get_a_job_each_until_there_is_none(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        jobs = list(pool.map(lambda name: job(queue_at(tmp_path).next(name)), "abcdefgh"))
    every = [(task, seed) for task in TASKS for seed in (1000, 1001, 1002)]
    assert sorted(filter(None, jobs)) == every
    assert [job(queue_at(tmp_path).next(name)) for name in "abcdefgh"] == jobs


def test_the_queue_resumes_from_the_folder_and_a_discarded_job_goes_to_another(tmp_path):
    (saved := tmp_path / TASKS[0] / "1000").mkdir(parents=True)
    (saved / "trajectory.json").touch()
    queue = queue_at(tmp_path)
    assert queue.progress() == (1, 6)
    first = queue.next("a")
    queue.discard(first)
    assert job(first) == (TASKS[1], 1000)
    assert [job(queue.next("a")), job(queue.next("b"))] == [(TASKS[0], 1001), job(first)]
    assert queue.free_folder(queue.begin("c", TASKS[0], 1000).assignment).name == "1000.2"


@pytest.mark.parametrize(
    ("writing", "between", "taken_by"),
    [(False, HOVER, 1), (True, HOVER, 1), (True, SCROLL, 1), (False, SCROLL, 0)],
)
def test_narration_passes_over_a_hover_and_a_scroll_made_while_writing(
    spec, writing, between, taken_by
):
    groups = after(spec, Narrated(text="On.", writing=writing), between, TAB).groups()
    assert [at for at, group in enumerate(groups) if group.narration] == [taken_by]


@pytest.mark.parametrize(
    ("events", "credited"),
    [
        ([ADA, TAB, BOB, TAB, ADA, TAB], ["Ada", "Bob"]),
        ([ADA, BOB, TAB], ["Bob"]),
        ([ADA, TAB, BOB, HOVER], ["Ada"]),
        ([ADA, TAB, BOB, TAB, Undone()], ["Ada"]),
        ([ADA, TAB, BOB, Narrated(step=0, text="Why.")], ["Ada", "Bob"]),
        ([ADA, Narrated(text="Why."), BOB, TAB], ["Bob", "Ada"]),
        ([ADA, Narrated(text="Why."), TAB, BOB, Undone(), TAB], ["Bob", "Ada"]),
        ([ADA, TAB, BOB, Narrated(text="Why."), ADA, TAB], ["Ada", "Bob"]),
        ([ADA, TAB, BOB, Narrated(text="Why.")], ["Ada"]),
        ([ADA, ANSWER, ANSWER, BOB, Narrated(text="Why.")], ["Ada", "Bob"]),
        ([ADA, Narrated(text="Why."), BOB, Narrated(text="Why."), ADA, TAB], ["Ada"]),
        ([ADA, Narrated(text="Why."), BOB, Narrated(text=""), Narrated(text="So."), TAB], ["Bob"]),
    ],
)
def test_credit_goes_to_those_whose_work_stands(spec, events, credited):
    assert after(spec, *events).operators == credited


def test_only_steps_taken_after_seeing_the_grade_count_against_a_recording(spec):
    assert after(spec, ADA, GradeSeen(), TAB, BOB, TAB).grade_seen
    assert after(spec, ADA, ANSWER, ANSWER, GradeSeen(), Undone(), ANSWER).grade_seen
    assert not after(spec, ADA, ANSWER, ANSWER, GradeSeen()).grade_seen
    assert not after(spec, ADA, TAB, BOB, GradeSeen(), HOVER, ADA, TAB).grade_seen
    assert not after(spec, ADA, TAB, BOB, GradeSeen(), ANSWER, ADA, Undone()).grade_seen
    assert after(spec, ADA, TAB, BOB, GradeSeen(), ANSWER, ADA, Undone(), ANSWER).grade_seen


@pytest.mark.parametrize("step", [None, 0])
def test_words_from_one_who_saw_the_grade_count_against_the_steps_after_them(spec, step):
    told = [BOB, TAB, ADA, GradeSeen(), Narrated(step=step, text="It is 446.21."), BOB]
    assert not after(spec, *told).grade_seen
    assert after(spec, *told, Narrated(step=step, text=""), TAB).grade_seen


def test_a_restarted_server_knows_who_took_each_step_and_which_events_it_has(spec, tmp_path):
    draft, key = queue_at(tmp_path).begin("Ada", TASKS[1], 1000), Keyed(key="tab", id="p-1")
    for event in (Attached(), TAB, BOB, GradeSeen(), key):
        draft.receive(event)
    script = (again := queue_at(tmp_path).draft(draft.id)).restore(spec)
    assert (script.operators, script.grade_seen) == (["Ada", "Bob"], True)
    assert [again.has(event) for event in (key, Keyed(key="tab", id="p-2"), TAB)] == [1, 0, 0]


def test_the_next_task_reopens_only_what_the_queue_gave_and_nobody_took_over(tmp_path):
    queue = queue_at(tmp_path)
    picked, given = queue.begin("Ada", TASKS[0], 1000), queue.next("Ada")
    assert job(given) == (TASKS[1], 1000) != job(picked)
    given.receive(ADA)
    assert queue.next("Ada").id == given.id
    elsewhere = TaskQueue(tmp_path, select(TASKS), [2000], Viewport())
    assert job(elsewhere.next("Ada")) == (TASKS[0], 2000)
    given.receive(BOB)
    assert given.id not in (queue.next("Ada").id, queue.next("Bob").id)


def test_the_queue_passes_over_grades_seen_under_that_name_or_in_that_browser(tmp_path):
    def shown(task, success, by):
        return SimpleNamespace(
            task=task, seed=1000, operator=by, report=SimpleNamespace(success=success)
        )

    own_pass, colleagues = shown(TASKS[1], True, "Bob and Ada"), shown(TASKS[0], True, "Adam")
    queue_at(tmp_path).grades.note(Visitor("Ada", "laptop"), [own_pass, colleagues])
    for visitor, task in ((("ADA", "phone"), 1), (("Eve", "laptop"), 1), (("Bob", "phone"), 0)):
        draft = queue_at(tmp_path).next(*visitor)
        assert job(draft) == (TASKS[task], 1000)
        draft.delete()
