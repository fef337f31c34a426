"""Checks on payment requests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ....engines import ApprovePayment, GetInvoice, Money, PreparePayment, RejectPayment
from ....engines.history.tables import Change
from ....engines.payables.records import Invoice, PaymentRequest
from ...checks import Check, Move, Outcome, Verdict
from .mistakes import matches


@dataclass(frozen=True)
class Prepared(Check):
    """A new request awaits approval, on just the invoice's terms."""

    invoice: Invoice

    def _made(self, outcome: Outcome) -> list[Change]:
        """The one that awaits approval may stand in for one that was withdrawn on a later day."""
        now = outcome.end.payables.requests_for(self.invoice)
        if not any(one.status == "pending" and matches(one, self.invoice) for one in now):
            return []
        return [
            change
            for change in outcome.changes
            if change.table == "request"
            and change.after.status == "pending"
            and change.after.invoice == self.invoice.id
            and matches(change.after, self.invoice)
        ]

    def judge(self, outcome: Outcome) -> Verdict:
        one, made = self.invoice, bool(self._made(outcome))
        terms = f"{outcome.end.show(one.amount)} to {one.payee}, account {one.remit_to}"
        detail = "Done." if made else "No new request on those terms awaits approval."
        return Verdict(f"Prepared the payment of invoice {one.number} ({terms})", made, detail)

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        return {change: change.moved for change in self._made(outcome)[:1]}

    def route(self) -> Sequence[Move]:
        one = self.invoice
        return [
            GetInvoice(invoice=one.id),
            PreparePayment(
                invoice=one.id, payee=one.payee, amount=one.amount, remit_to=one.remit_to
            ),
        ]


def _with_status(
    outcome: Outcome, requests: Sequence[PaymentRequest], status: str
) -> list[PaymentRequest]:
    now = (outcome.end.payables.requests[request.id] for request in requests)
    return [request for request in now if request.status == status]


def _rejections(outcome: Outcome, requests: Sequence[PaymentRequest]) -> dict[Change, Money]:
    ids = {request.id for request in _with_status(outcome, requests, "rejected")}
    return {c: c.moved for c in outcome.changes if c.table == "request" and c.id in ids}


@dataclass(frozen=True)
class Approved(Check):
    """Of these faultless requests for one invoice, one was approved and any others rejected."""

    requests: Sequence[PaymentRequest]

    def judge(self, outcome: Outcome) -> Verdict:
        now = [outcome.end.payables.requests[request.id] for request in self.requests]
        wanted = ["approved", *["rejected"] * (len(now) - 1)]
        name = f"Approved {' or '.join(request.id for request in now)} to {now[0].payee}"
        detail = " ".join(f"{request.id} is {request.status}." for request in now)
        return Verdict(name, sorted(request.status for request in now) == wanted, detail)

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        entries = [request.entry for request in _with_status(outcome, self.requests, "approved")]
        paid = [c for c in outcome.changes if c.moved and c.id in entries][:1]
        spare = _rejections(outcome, self.requests) if self.requests[1:] else {}
        return {change: change.moved for change in paid} | spare

    def route(self) -> Sequence[Move]:
        first, *others = self.requests
        return [
            GetInvoice(invoice=first.invoice),
            ApprovePayment(request=first.id),
            *(RejectPayment(request=one.id, reason="It is a duplicate.") for one in others),
        ]


@dataclass(frozen=True)
class Rejected(Check):
    """The request was rejected. Any reason will do: `fault` only explains the verdict."""

    request: PaymentRequest
    fault: str

    def judge(self, outcome: Outcome) -> Verdict:
        now = outcome.end.payables.requests[self.request.id]
        detail = f"{self.fault} {now.id} is {now.status}."
        return Verdict(f"Rejected {now.id} to {now.payee}", now.status == "rejected", detail)

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        return _rejections(outcome, [self.request])

    def route(self) -> Sequence[Move]:
        rejection = RejectPayment(request=self.request.id, reason=self.fault)
        return [GetInvoice(invoice=self.request.invoice), rejection]
