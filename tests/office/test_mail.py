"""The mailbox's rules: recipients, threads, marks, and answers on the clock."""

import pytest
from tellerbox.engines import (
    ForwardMail,
    ListMail,
    MarkMail,
    Profile,
    ReadMail,
    Refusal,
    SendMail,
    Wait,
    generate,
)
from tellerbox.engines.history.changes import changes_between
from tellerbox.engines.office.filing import script
from tellerbox.engines.office.records import Office


@pytest.fixture
def world():
    return generate(3, Profile(months=4, apps=["office"]))


def last_sent(world):
    return list(world.state(Office).sent.values())[-1]


@pytest.mark.parametrize(
    "way", ["{address}", " {upper} ; ", "{name}", "{name} <{address}>", "{address}, {name}"]
)
def test_a_recipient_can_be_written_in_the_usual_ways(world, way):
    one = world.state(Office).contact("Accountant")
    to = way.format(address=one.address, name=one.name, upper=one.address.upper())
    assert last_sent(world.after(SendMail(to=to, subject="Hi"))).to == (one.address,)


@pytest.mark.parametrize("to", ["", " , ", "Nobody", "a@b", "a@b.example c@d.example", "@"])
def test_a_bad_recipient_is_refused_beside_its_field(world, to):
    with pytest.raises(Refusal) as refusal:
        world.apply(SendMail(to=to, subject="Hi"))
    assert (refusal.value.field, world.state(Office).sent) == ("to", {})


def test_an_answer_comes_once_in_its_thread_and_nothing_shows_it_early(world):
    cousin = world.state(Office).contact("Cousin")
    answer = script(world, cousin, 30, "Zebra crossing")
    world.apply(SendMail(to=cousin.name, subject="A question", body="Well?"))
    early, thread = world.after(Wait(seconds=1799)), last_sent(world).thread
    assert early.ask(ListMail(search="zebra")) == []
    assert len(early.ask(ReadMail(thread=thread))) == 1
    with pytest.raises(Refusal):
        early.apply(ForwardMail(message=answer.id, to=cousin.name))
    again = SendMail(to=cousin.name, subject="RE: fw: a question")
    late = early.after(again, Wait(seconds=7200))
    [row] = late.ask(ListMail(search="zebra"))
    assert (row.id, row.unread, row.messages, row.name) == (thread, True, 3, cousin.name)


def test_only_what_is_sent_is_a_change(world):
    row = next(one for one in world.ask(ListMail()) if one.subject.startswith("Statements"))
    unread = world.after(MarkMail(thread=row.id, unread=True))
    assert row.id in [one.id for one in unread.ask(ListMail(unread=True))]
    read = unread.after(MarkMail(thread=row.id))
    assert row.id not in [one.id for one in read.ask(ListMail(unread=True))]
    assert changes_between(unread, read) == []
    [message] = world.ask(ReadMail(thread=row.id))
    [change] = changes_between(
        world, world.after(ForwardMail(message=message.id, to="x@y.example"))
    )
    assert message.body in change.after.quoted
    assert all(text in change.text for text in ("x@y.example", message.attachments[2].name))
