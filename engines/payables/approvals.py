"""Commands that prepare, withdraw, approve and reject a payment."""

import re
from dataclasses import replace
from datetime import date
from typing import Annotated

from pydantic import AfterValidator, Field

from ..household.records import UNCATEGORIZED
from ..household.transfers import require_funds
from ..money import PositiveMoney
from ..refusals import Refusal, find
from ..requests import Command, Memo, Name, required
from ..rng import Rng, unused
from ..sending import Sending
from ..world import World
from .records import PaymentRequest, RequestStatus


def _account_number(text: str) -> str:
    digits = re.sub(r"[\s-]", "", text)
    if not re.fullmatch(r"[0-9]{6,12}", digits):
        raise ValueError("Enter an account number of 6 to 12 digits.")
    return digits


def file_request(world: World, draft: PaymentRequest) -> PaymentRequest:
    """Queues a request under a random id, so that no id tells which was added last."""
    requests, rng = world.payables.requests, Rng(world.seed, "request", draft.invoice)
    id = unused(lambda: f"PR-{rng.integer(10_000, 99_999)}", requests)
    requests[id] = replace(draft, id=id)
    return requests[id]


def close_request(
    world: World,
    request: PaymentRequest,
    status: RequestStatus,
    by: str,
    on: date,
    reason: str = "",
) -> None:
    """Takes a request out of the queue, and pays it if it is approved."""
    closed = replace(request, status=status, decided_by=by, decided_on=on, reason=reason)
    if status == "approved":
        household, invoice = world.household, world.payables.invoices[request.invoice]
        category = invoice.category if invoice.category in household.categories else UNCATEGORIZED
        entry = world.ledger.post(
            on,
            household.checking,
            -request.amount,
            payee=household.payee_named(request.payee).id,
            category=category,
            kind="bill",
            cause="command",
            memo=f"Invoice {invoice.number}, {request.id}",
        )
        closed = replace(closed, entry=entry.id)
    world.payables.requests[request.id] = closed


def _pending(world: World, id: str) -> PaymentRequest:
    request = find(world.payables.requests, id, "request")
    if request.status != "pending":
        raise Refusal(f"{request.id} was already {request.status}.")
    return request


def _to_decide(world: World, id: str) -> PaymentRequest:
    request, payables = _pending(world, id), world.payables
    if request.prepared_by == payables.user:
        raise Refusal(f"You prepared {request.id}, so you cannot approve or reject it.")
    if not payables.may_decide(request):
        raise Refusal(f"Only {payables.approver} can approve or reject a payment.")
    return request


class PreparePayment(Command):
    """Request the payment of an invoice. No money moves until someone else approves it."""

    invoice: str = Field(description="The invoice's id, which is not its number.")
    payee: Name
    amount: PositiveMoney
    remit_to: Annotated[str, AfterValidator(_account_number)] = Field(
        description="The number of the account that the money goes to."
    )
    memo: Memo = ""

    def apply(self, world: World) -> str:
        payables = world.payables
        invoice = find(payables.invoices, self.invoice, "invoice")
        for earlier in payables.requests_for(invoice):
            if earlier.status in ("pending", "approved"):
                raise Refusal(f"{earlier.id} for this invoice is already {earlier.status}.")
        payee = invoice.payee if self.payee.casefold() == invoice.payee.casefold() else self.payee
        terms = invoice.id, payee, self.amount, self.remit_to
        draft = PaymentRequest("", *terms, payables.user, world.today, self.memo)
        made = file_request(world, draft)
        return f"Sent {made.id} for approval: {world.show(self.amount)} to {payee}."


class WithdrawPayment(Command):
    """Take back a payment request of your own that still awaits approval."""

    request: str

    def apply(self, world: World) -> str:
        request = _pending(world, self.request)
        if request.prepared_by != world.payables.user:
            raise Refusal(f"Only {request.prepared_by} can withdraw {request.id}.")
        close_request(world, request, "withdrawn", world.payables.user, world.today)
        return f"Withdrew {request.id}."


class ApprovePayment(Sending):
    """Approve someone else's payment request, which pays it from checking. It cannot be undone."""

    request: str

    def send(self, world: World) -> str:
        request = _to_decide(world, self.request)
        require_funds(world, world.ledger.accounts[world.household.checking], request.amount)
        close_request(world, request, "approved", world.payables.user, world.today)
        return f"Approved {request.id}, and paid {world.show(request.amount)} to {request.payee}."


class RejectPayment(Command):
    """Reject someone else's payment request. It cannot be undone, but a new one can be prepared."""

    request: str
    reason: Annotated[Memo, AfterValidator(required)]

    def apply(self, world: World) -> str:
        request = _to_decide(world, self.request)
        close_request(world, request, "rejected", world.payables.user, world.today, self.reason)
        return f"Rejected {request.id}."
