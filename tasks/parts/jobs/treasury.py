"""The reference policy of the treasurer's day, which plans again at each change."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from ....engines import ListAccounts, Money, TransferFunds, dollars
from ...jobs import Desk
from ...solving import money
from .cash_plan import Flow, Move, best_transfers, covering

SHEET, TRUST = "Cash sheet", "Tenant Deposits"
FEE, FINE = dollars(25), 6
"""The cost of a transfer, and the percentage that is fined of one from the tenants' deposits."""


class _Line(NamedTuple):
    at: datetime
    account: str
    amount: Money
    charge: Money


def fund_the_debits(desk: Desk) -> None:
    lines = {
        row["ref"]: _Line(
            desk.today_at(row["time"]), row["account"], money(row["amount"]),
            money(row["charge"] or "0"),
        )
        for row in desk.table(SHEET)
    }  # fmt: skip
    is_surveyed = False
    while True:
        for note, _ in desk.news(lambda row: row.subject.startswith("Change")):
            for ref, (kind, change) in note.value.items():
                lines[ref] = lines[ref]._replace(**change) if desk.heeds(kind) else lines[ref]
        accounts = [
            one
            for one in desk.look(ListAccounts(), "See where the cash stands.")
            if one.kind == "checking" or (one.name == TRUST and not desk.heeds("trust_money"))
        ]
        titles, coming = [one.name for one in accounts], sorted(lines.values())
        coming = [one for one in coming if one.at > desk.now]
        flows = [Flow(titles.index(x.account), int(x.amount), int(x.charge)) for x in coming]
        if not is_surveyed:
            pairs = zip(accounts, [*accounts[1:], accounts[0]], strict=True)
            desk.survey(
                TransferFunds(source=a.id, target=b.id, amount=dollars(1)) for a, b in pairs
            )
        known, is_surveyed = desk.cautions, True
        fees = [int(FEE + known.get(one.id, 0)) for one in accounts]
        for move in _plan(desk, [int(one.balance) for one in accounts], flows, fees):
            desk.wait(coming[move.before - 1].at if move.before else desk.now)
            if move.before and desk.now < coming[move.before - 1].at:
                break  # Mail has come.
            source, target = accounts[move.source], accounts[move.target]
            transfer = TransferFunds(source=source.id, target=target.id, amount=Money(move.amount))
            desk.send(transfer, f"This is the best use of the cash in {source.name}.")
            if known != desk.cautions:
                break
        else:
            desk.wait()


def _plan(desk: Desk, cash: list[int], flows: Sequence[Flow], fees: list[int]) -> tuple[Move, ...]:
    if desk.rule == "plan":
        return best_transfers(cash, flows, fees)
    chosen, left = set[int](), sum(cash) + sum(max(flow.amount, 0) for flow in flows)
    for place in sorted(range(len(flows)), key=lambda place: flows[place].amount):
        if left + flows[place].amount >= 0 or desk.rule != "largest first":
            chosen, left = chosen | {place}, left + flows[place].amount
    return covering(cash, flows, chosen)
