"""Turns forms into commands and queries, and refusals into messages beside their fields."""

from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from flask import render_template, request
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from ..engines import Refusal
from ..engines.refusals import complaints
from ..engines.requests import Command, Query, Request
from ..engines.sending import NO_REPLY
from ..engines.shifts.cautions import cautions_on, is_checked
from ..engines.shifts.costs import with_cost
from ..engines.shifts.records import Caution
from ..engines.shifts.reviews import review_of
from .tokens import Token, digest, posted_token, token_for
from .visit import Notice, commit, go_back, world

T = TypeVar("T")
R = TypeVar("R", bound=Request)
Values = dict[str, Any]
EITHER = ("GET", "POST")
"""The HTTP methods of a dialog's URL, which both shows it and takes its post."""
REPEATED = "That has already been done, so it was not done again."
CHANGED = "This has changed since it was shown, so nothing was done. Check it before you go on."
EDITED = "This was changed after you opened it. Cancel to see how, or save again to overwrite it."


@dataclass
class Form:
    key: str
    """The form's key. Each control's key is this, a dot, and the control's name."""
    values: Values
    errors: dict[str, str] = field(default_factory=dict[str, str])
    review: Command | None = None
    """A command that would succeed, and now awaits confirmation."""
    receipt: str = ""
    cautions: Sequence[Caution] | None = None
    """In a job, what the checks found about the command that the dialog is about to send."""
    shown: set[str] = field(default_factory=set[str])
    initial: Values = field(default_factory=dict[str, Any])
    """The values that a dialog opens with."""
    token: Token | None = None

    def check(self, *commands: Command) -> None:
        if is_checked(world(), commands[-1]):
            found = (caution for one in commands for caution in cautions_on(world(), one))
            self.cautions = list(dict.fromkeys(found))

    def issue_token(self, content: str) -> Token:
        """Returns a dialog's token: for the record that its fields edit, or else its content."""
        edited = [(name, self.initial.get(name)) for name in sorted(self.shown)]
        self.token = token_for(edited or content)
        return self.token

    def error(self, name: str) -> str | None:
        self.shown.add(name)
        return self.errors.get(name)

    def other_errors(self) -> list[str]:
        """Returns the errors that no field has shown."""
        return [message for name, message in self.errors.items() if name not in self.shown]

    @contextmanager
    def catching(self) -> Generator[None]:
        try:
            yield
        except ValidationError as error:
            self.errors |= complaints(error)
        except Refusal as refusal:
            self.errors[refusal.field or ""] = str(refusal)


def posted() -> Values:
    # A checkbox follows a hidden "false" of the same name, so the last value is the one meant.
    return {name: values[-1] for name, values in request.form.lists() if not name.startswith("_")}


def _in_address(kind: type[Query[T]]) -> Values:
    return {k: v for k, v in request.args.items() if k in kind.model_fields and v.strip()}


def form_page(template: str, form: Form, **context: Any) -> ResponseReturnValue:
    return render_template(template, form=form, **context), 422 if form.errors else 200


def _validated(kind: type[R], arguments: Mapping[str, Any]) -> R:
    return kind.model_validate(arguments, context={"today": world().today})


def command_from(
    form: Form,
    kind: type[R],
    fixed: Mapping[str, Any] | None = None,
    optional: Collection[str] = (),
    shape: Callable[[Values], Values] | None = None,
) -> R | None:
    """Returns the command that a form's values make, or notes their errors in the form.

    `fixed` arguments come from the address. `optional` fields may be left blank. `shape` turns
    the form's fields into the command's.
    """
    given = {k: v for k, v in form.values.items() if v.strip() or k == "memo"}
    for name in form.values.keys() - given.keys() - set(optional):
        form.errors[name] = "This is required."
    if not form.errors:
        with form.catching():
            return _validated(kind, {**(shape(given) if shape else given), **(fixed or {})})
    return None


def _carried() -> list[tuple[str, str]]:
    return [(k, v) for k, v in request.form.items(multi=True) if k not in ("_stage", "_reviewed")]


def carry_out(
    *commands: Command, then: str | None = None, source: Form | None = None
) -> ResponseReturnValue:
    """Sends commands from a page's own form, or from the dialog that is their `source`.

    In a job, those that are checked get a review first, unless that dialog was one.
    """
    # Commands that one form sends together take the time of one.
    cost = with_cost(world(), commands[-1])[1:]
    if is_checked(world(), commands[-1]) and (not source or source.cautions is None):
        form, review = Form("review", {}, review=commands[-1]), review_of(world(), *commands)
        form.check(*commands)
        if request.form.get("_reviewed") != (shown := digest((review, form.cautions))):
            context = {"carried": [*_carried(), ("_reviewed", shown)], "back": bool(source)}
            return form_page("review.html", form, **review._asdict(), **context)
    receipt = " ".join(commit(*commands, *cost)[: len(commands)])
    if receipt == NO_REPLY:  # Going on to the next page would say that it had worked.
        return go_back(Notice("error", receipt))
    return go_back(Notice("done", receipt), then)


def dialog(
    kind: type[Command],
    template: str,
    key: str,
    *,
    fixed: Mapping[str, Any] | None = None,
    initial: Mapping[str, Any] | None = None,
    optional: Collection[str] = (),
    shape: Callable[[Values], Values] | None = None,
    confirm: bool = False,
    summarized: Command | None = None,
    first: Sequence[Command] = (),
    then: str | None = None,
    **context: Any,
) -> ResponseReturnValue:
    """Show a command's dialog, or handle its post, which acts once and only as the dialog showed.

    `command_from` reads its fields. With `confirm`, the command is tried on a copy of the world
    and shown for review. A dialog with no fields is itself the review of what it has `summarized`.
    The commands in `first` are carried out with it, and before it.
    """
    form = Form(key, dict(initial or {}), initial=dict(initial or {}))
    if summarized:
        with suppress(Refusal):  # Its post will give the reason.
            form.check(summarized)
    if request.method == "GET":
        return form_page(template, form, **context)
    form.values, stage, token = posted(), request.form.get("_stage"), posted_token()
    if stage == "back" or not (command := command_from(form, kind, fixed, optional, shape)):
        return form_page(template, form, **context)
    if token and token.was_used_for(command):
        return go_back(Notice("done", REPEATED), then)
    with form.catching():
        if confirm:
            trial = replace(world(), loses_reply=False)  # A review sends nothing to lose.
            form.receipt, form.review = trial.apply(command), command
            form.check(command)
        page = form_page(template, form, **context)  # It issues the token for today's world.
        if confirm and stage != "confirm":
            return page
        if token and token != form.token:
            raise Refusal(EDITED if form.shown else CHANGED)
        return carry_out(*first, command, then=then, source=form)
    return form_page(template, form, **context)


def ask_first(command: Command, key: str, title: str, text: str, verb: str) -> ResponseReturnValue:
    """Shows or handles a confirmation dialog, which has nothing to fill in."""
    return dialog(
        type(command), "confirm.html", key, fixed=dict(command), title=title, text=text, verb=verb
    )


def warn_first(
    command: Command,
    key: str,
    title: str,
    text: str,
    verb: str,
    *,
    replaces: object,
    then: str | None = None,
) -> ResponseReturnValue:
    """Answers a page's own form with a confirmation dialog, which posts the same fields again.

    It asks anew if what the command `replaces` has changed meanwhile.
    """
    form, token = Form(key, {}), posted_token()
    carried = [(k, v) for k, v in request.form.items(multi=True) if not k.startswith("_")]
    carried.append(("_replaces", digest(replaces)))
    context = {"title": title, "text": text, "verb": verb, "carried": carried}
    page = form_page("confirm.html", form, **context)
    if not token:
        return page
    with form.catching():
        if token != form.token:
            raise Refusal(CHANGED)
        return carry_out(command, then=then)
    return form_page("confirm.html", form, **context)


def attempt(make: Callable[[], ResponseReturnValue]) -> ResponseReturnValue:
    """Handles the post of a control in the page itself; any refusal comes as a notice."""
    form = Form("", {})
    with form.catching():
        return make()
    return go_back(Notice("error", " ".join(form.errors.values())))


def act(kind: type[Command], **arguments: Any) -> ResponseReturnValue:
    """Run a command from a control in the page itself; the outcome comes as a notice."""
    return attempt(lambda: carry_out(kind.model_validate(arguments)))


def work_out(kind: type[Query[T]], key: str) -> tuple[Form, Query[T] | None, T | None]:
    """Run a query that has no answer until its form has been filled in."""
    form = Form(key, _in_address(kind))
    if request.args:
        with form.catching():
            query = _validated(kind, form.values)
            return form, query, world().ask(query)
    return form, None, None


def ask(kind: type[Query[T]], key: str, **fixed: Any) -> tuple[Form, T]:
    """Run a query from the address's arguments. Any that are at fault are shown and left out."""
    form = Form(key, _in_address(kind))
    with form.catching():
        return form, world().ask(_validated(kind, {**form.values, **fixed}))
    sound = {name: value for name, value in form.values.items() if name not in form.errors}
    with form.catching():
        return form, world().ask(_validated(kind, {**sound, **fixed}))
    return form, world().ask(kind.model_validate(fixed))
