"""What the audit does not try on the templates that cross apps: order, and other honest ways."""

import pytest
from tellerbox.engines import (
    FundGoals,
    ListGoals,
    Money,
    NextTradingDay,
    PayBill,
    PlaceOrder,
    TransferFunds,
    WithdrawFunds,
)
from tellerbox.engines.requests import Command, Query
from tellerbox.rollouts.audit.offline import OfflineTask
from tellerbox.tasks.registry import find_template, select

MEDICAL = "cross/sell-lots-for-medical-bill"


def bench_of(id, seed=0):
    return OfflineTask(*find_template(id).build(seed))


def only(offline, kind):
    (move,) = [move for move in offline.route if isinstance(move, kind)]
    return move


def instead(offline, old, *new):
    return [step for move in offline.route for step in (new if move is old else [move])]


def failed(offline, moves):
    played = offline.play(moves)
    assert played.refused is None
    return [check.detail for check in played.report.checks if not check.passed]


@pytest.mark.parametrize("id", [template.id for template in select(["cross/*"])])
def test_the_route_reads_all_the_evidence(id):
    offline = bench_of(id)
    reads = [move for move in offline.route if isinstance(move, Query)]
    assert not isinstance(offline.route[-1], Query)
    assert sum(offline.play(reads, paid="score").rewards) == pytest.approx(0.3)


def test_a_bill_paid_before_its_money_has_arrived_fails():
    offline = bench_of(MEDICAL)
    offline.world.ledger.move(
        offline.world.today, Money(900_000), "savings", "checking", cause="time"
    )
    *before, withdrawal, payment = offline.route
    assert isinstance(payment, PayBill)
    assert failed(offline, [*before, payment, withdrawal]) == [
        "It was sent before the money for it had arrived."
    ]


def test_unsettled_proceeds_cannot_meet_the_bill():
    offline = bench_of(MEDICAL)
    played = offline.play([move for move in offline.route if not isinstance(move, NextTradingDay)])
    assert "settle" in played.refused
    assert not played.report.success


def test_lots_may_be_sold_by_a_ticket_each_but_not_in_the_wrong_order():
    offline = bench_of(MEDICAL)
    sale = only(offline, PlaceOrder)
    first, second = (offline.world.brokerage.lots[id] for id in sale.lots)

    def tickets(from_first):
        shares = {second.id: sale.quantity - from_first, first.id: from_first}
        return [sale.model_copy(update={"quantity": n, "lots": [id]}) for id, n in shares.items()]

    assert offline.play(instead(offline, sale, *tickets(first.quantity))).report.success
    (why,) = failed(offline, instead(offline, sale, *tickets(first.quantity - 1)))
    assert why.endswith(f"Not used up: {first.id}.")


def test_goals_may_be_funded_one_by_one_but_only_by_priority():
    offline = bench_of("cross/derisk-and-fund-goals")
    funding, (first, second, *_) = only(offline, FundGoals), offline.world.ask(ListGoals())

    def by_hand(*shares):
        sent = [TransferFunds(source="checking", target=g.id, amount=part) for g, part in shares]
        return offline.play(instead(offline, funding, *sent)).report.success

    assert by_hand((second, funding.amount - first.remaining), (first, first.remaining))
    assert not by_hand((second, funding.amount))


def test_debts_may_be_paid_before_the_cash_is_withdrawn():
    offline = bench_of("cross/idle-cash-to-debts")
    offline.world.ledger.move(
        offline.world.today, Money(900_000), "savings", "checking", cause="time"
    )
    withdrawal, *payments = [move for move in offline.route if isinstance(move, Command)]
    assert isinstance(withdrawal, WithdrawFunds)
    assert offline.play([*reversed(payments), withdrawal]).report.success
