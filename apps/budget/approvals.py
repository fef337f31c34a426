"""Invoices, and the payments for them that one person prepares and another approves."""

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue

from ... import engines
from ...engines.payables.invoices import RequestRow, request_row
from ...engines.refusals import find
from ...engines.requests import Command
from ..forms import EITHER, ask, ask_first, dialog
from ..visit import world

pages = Blueprint("approvals", __name__, url_prefix="/approvals")


def _payment(id: str) -> RequestRow:
    payables = world().payables
    return request_row(payables, find(payables.requests, id, "request"))


@pages.get("")
def queue() -> str:
    listed = world().ask(engines.ListPaymentRequests())
    return render_template("budget/approval_queue.html", payments=listed.requests)


@pages.get("/history")
def history() -> str:
    listed = world().ask(engines.ListPaymentRequests(history=True))
    return render_template("budget/approval_history.html", payments=listed.requests)


@pages.get("/invoices")
def invoices() -> str:
    form, listed = ask(engines.ListInvoices, "filter")
    return render_template("budget/invoices.html", form=form, invoices=listed)


@pages.get("/invoices/<id>")
def invoice(id: str) -> str:
    return render_template(
        "budget/invoice.html", detail=world().ask(engines.GetInvoice(invoice=id))
    )


@pages.route("/invoices/<id>/prepare", methods=EITHER)
def prepare(id: str) -> ResponseReturnValue:
    return dialog(
        engines.PreparePayment,
        "budget/prepare.html",
        "prepare",
        fixed={"invoice": id},
        confirm=True,
        detail=world().ask(engines.GetInvoice(invoice=id)),
    )


def _decide(
    kind: type[Command], key: str, id: str, summarized: Command | None = None
) -> ResponseReturnValue:
    return dialog(
        kind, "budget/decide.html", key, fixed={"request": id}, summarized=summarized,
        then=url_for(".queue"), payment=_payment(id),
    )  # fmt: skip


@pages.route("/requests/<id>/approve", methods=EITHER)
def approve(id: str) -> ResponseReturnValue:
    return _decide(engines.ApprovePayment, "approve", id, engines.ApprovePayment(request=id))


@pages.route("/requests/<id>/reject", methods=EITHER)
def reject(id: str) -> ResponseReturnValue:
    return _decide(engines.RejectPayment, "reject", id)


@pages.route("/requests/<id>/withdraw", methods=EITHER)
def withdraw(id: str) -> ResponseReturnValue:
    text = f"{id} to {_payment(id).payee} will leave the queue unpaid. You can prepare a new one."
    return ask_first(
        engines.WithdrawPayment(request=id), "withdraw", "Withdraw request?", text, "Withdraw"
    )
