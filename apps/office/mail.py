"""The mailbox's pages, its contacts, and the dialogs that send a message."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ...engines import (
    ForwardMail,
    ListContacts,
    ListDocuments,
    ListMail,
    MarkMail,
    ReadDocument,
    ReadMail,
    SendMail,
    find,
)
from ...engines.office.records import Message, Office
from ...engines.office.sending import LONGEST_SUBJECT, MOST_ATTACHMENTS
from ..forms import EITHER, Values, ask, carry_out, dialog
from ..visit import commit, world

pages = Blueprint("mail", __name__)
_SLOTS = [f"attachment{number}" for number in range(1, MOST_ATTACHMENTS + 1)]


def _folder(folder: str) -> str:
    form, threads = ask(ListMail, "mail", folder=folder)
    thread = request.args.get("thread")
    messages = world().ask(ReadMail(thread=thread)) if thread else []
    return render_template(
        "office/mail.html", folder=folder, form=form, threads=threads, thread=thread,
        messages=messages,
    )  # fmt: skip


@pages.get("/")
def inbox() -> str:
    return _folder("inbox")


@pages.get("/sent")
def sent() -> str:
    return _folder("sent")


def _listing(thread: str | None = None) -> str:
    """Returns the address of the list that a form was posted from."""
    view = ".sent" if request.form.get("folder") == "sent" else ".inbox"
    search, unread = (request.form.get(name) or None for name in ("search", "unread"))
    return url_for(view, search=search, unread=unread, thread=thread)


@pages.post("/open")
def open_thread() -> ResponseReturnValue:
    thread, unread = request.form["thread"], world().state(Office).unread(world().now)
    if any(message.id in unread for message in world().ask(ReadMail(thread=thread))):
        commit(MarkMail(thread=thread))
    return redirect(_listing(thread), 303)


@pages.post("/unread")
def mark_unread() -> ResponseReturnValue:
    return carry_out(MarkMail(thread=request.form["thread"], unread=True), then=_listing())


@pages.get("/contacts")
def contacts() -> str:
    return render_template("office/contacts.html", contacts=world().ask(ListContacts()))


def _message(id: str) -> Message:
    return find(world().state(Office).messages(world().now), id, "message")


def _people() -> list[tuple[str, str]]:
    return [(contact.address, contact.name) for contact in world().ask(ListContacts())]


def _attached(values: Values) -> Values:
    rest = {name: value for name, value in values.items() if name not in _SLOTS}
    return {**rest, "attachments": [values[slot] for slot in _SLOTS if slot in values]}


def _compose(title: str, **initial: str) -> ResponseReturnValue:
    return dialog(
        SendMail, "office/compose.html", "compose", initial=initial, shape=_attached,
        optional=["cc", "body", *_SLOTS], title=title, slots=_SLOTS, original=None,
        files=[(one.id, one.name) for one in world().ask(ListDocuments())],
        people=_people(),
    )  # fmt: skip


@pages.route("/compose", methods=EITHER)
def compose() -> ResponseReturnValue:
    to, file = (request.args.get(name, "") for name in ("to", "attach"))
    subject = world().ask(ReadDocument(document=file)).document.name if file else ""
    return _compose("Send a message", to=to, attachment1=file, subject=subject.removesuffix(".pdf"))


@pages.route("/messages/<id>/reply", methods=EITHER)
def reply(id: str) -> ResponseReturnValue:
    old, office = _message(id), world().state(Office)
    to = old.to if id in office.sent else (old.address,)
    others = dict.fromkeys([*old.to, *old.cc] if request.args.get("all") else [])
    cc = [address for address in others if address not in (*to, office.address)]
    return _compose(
        "Reply to all" if cc else f"Reply to {old.name}", to=", ".join(to), cc=", ".join(cc),
        subject=f"Re: {old.topic}"[:LONGEST_SUBJECT],
    )  # fmt: skip


@pages.route("/messages/<id>/forward", methods=EITHER)
def forward(id: str) -> ResponseReturnValue:
    original = next(
        one for one in world().ask(ReadMail(thread=_message(id).thread)) if one.id == id
    )
    return dialog(
        ForwardMail, "office/compose.html", "compose", fixed={"message": id},
        optional=["cc", "body"], title=f"Forward: {original.subject}", original=original,
        people=_people(),
    )  # fmt: skip
