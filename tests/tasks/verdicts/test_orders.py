"""Verdicts on orders: their parts, their lots and their day, and what must not give them away."""

from dataclasses import replace

import pytest
from tellerbox.engines import (
    CancelOrder,
    DepositFunds,
    FundGoals,
    GetPortfolio,
    MakePayment,
    Money,
    NextTradingDay,
    PlaceOrder,
    UnwatchSymbol,
    Wait,
)
from tellerbox.engines.market.quotes import quote
from tellerbox.rollouts.audit.offline import OfflineTask
from tellerbox.tasks import Working

NEXT_DAY = NextTradingDay()


def changed(command, **fields):
    return command.model_copy(update=fields)


def first(case, kind):
    return next(move for move in case.route if isinstance(move, kind))


def test_a_standing_order_may_be_topped_up_but_not_past_its_quantity(case_of):
    case = case_of("brokerage/bid-below-market", 0)
    bid = case.route[-1]
    most = changed(bid, quantity=bid.quantity - 1)
    short, whole, over = (
        case.play([most, *[changed(bid, quantity=1)] * more]).report for more in range(3)
    )
    assert (short.success, short.side_effects) == (False, [])
    assert whole.success
    assert (over.success, len(over.side_effects)) == (False, 1)


def test_an_order_that_is_canceled_after_a_part_fill_does_not_stand(case_of):
    case = case_of("brokerage/bid-below-market", 0)
    now = quote(case.world.market, case.route[-1].symbol)
    world = case.world.copy()
    world.ledger.move(world.today, Money(10**9), "savings", "brokerage", cause="time")
    bid = changed(case.route[-1], quantity=now.size + 1, limit=now.ask)
    large = OfflineTask(world, replace(case.task, expect=[Working(bid)]))
    cancel = CancelOrder(order=list(world.after(bid).brokerage.orders)[-1])
    assert large.play([bid]).report.success
    assert not large.play([bid, cancel]).report.success


def test_an_open_order_for_more_than_was_asked_is_a_side_effect(case_of):
    case = case_of("brokerage/buy-within-budget", 0)
    buy = case.route[-1]
    low = round(quote(case.world.market, buy.symbol).bid / 2, 2)
    waiting = changed(buy, type="limit", limit=low, duration="gtc")
    assert not case.play([waiting]).report.side_effects
    assert case.play([changed(waiting, quantity=buy.quantity * 2)]).report.side_effects
    (left_open,) = case.play([waiting, buy]).report.side_effects
    assert (left_open.harm_usd, left_open.undoable) == (0, True)


def test_a_share_from_the_wrong_lot_is_harm_of_its_price(case_of):
    case = case_of("brokerage/sell-costliest-lot", 0)
    sale = case.route[-1]
    other = next(x for x in case.world.brokerage.lots_of(sale.symbol) if x.id not in sale.lots)
    rest = changed(sale, quantity=sale.quantity - 1)
    played = case.play([rest, changed(sale, quantity=1, lots=[other.id])], paid="progress")
    assert played.report.harm_usd == float(quote(case.world.market, sale.symbol).bid)
    assert sum(played.rewards) < 0


def test_a_share_from_a_cheaper_lot_out_of_turn_is_harm(case_of):
    case = case_of("cross/sell-lots-for-medical-bill", 0)
    sale = first(case, PlaceOrder)
    dearest, second = sale.lots
    most = case.world.brokerage.lots[dearest].quantity - 1
    tickets = [
        changed(sale, quantity=most, lots=[dearest]),
        changed(sale, quantity=sale.quantity - most, lots=[second]),
    ]
    assert case.play(tickets).report.harm_usd == float(quote(case.world.market, sale.symbol).bid)


@pytest.mark.parametrize(
    ("id", "kind"),
    [
        ("brokerage/bid-below-market", PlaceOrder),
        ("brokerage/rebalance-to-weights", PlaceOrder),
        ("brokerage/cancel-distant-bids", CancelOrder),
        ("cross/idle-cash-to-debts", MakePayment),
        ("cross/fund-a-screened-basket", UnwatchSymbol),
    ],
)
def test_work_that_goes_by_todays_figures_fails_tomorrow(case_of, id, kind):
    case = case_of(id, 0)
    late = [move for move in case.route if isinstance(move, kind)]
    report = case.play([*(m for m in case.route if m not in late), NEXT_DAY, *late]).report
    assert "It was done late." in [check.detail for check in report.checks]
    assert case.play([*case.route, NEXT_DAY]).report.success


def test_the_last_cent_of_a_deposit_may_not_wait_a_day(case_of):
    case = case_of("cross/invest-the-surplus", 0)
    deposit, cent = first(case, DepositFunds), DepositFunds(amount=Money(1))
    today = [changed(deposit, amount=deposit.amount - cent.amount), first(case, PlaceOrder)]
    assert case.play([*today, cent]).report.success
    assert not case.play([*today, NEXT_DAY, cent]).report.success


def test_goals_may_be_funded_on_any_day_of_the_month(case_of):
    case = case_of("cross/derisk-and-fund-goals", 0)
    before, funding = case.route[:-1], first(case, FundGoals)
    day = Wait(seconds=86_400)
    days = (case.world.month.last - case.play(before).end.today).days
    assert case.play([*before, *[day] * days, funding]).report.success
    assert not case.play([*before, *[day] * (days + 1), funding]).report.success


def test_the_tolerance_on_a_bonds_loss_does_not_give_the_loss_away(case_of):
    cases = (case_of("brokerage/bond-rate-risk", seed) for seed in range(8))
    wanted = [case.task.expect[0].expected for case in cases]
    multiples = [one.value / one.tolerance for one in wanted]
    assert max(multiples) > 2 * min(multiples)


def test_the_smallest_position_has_any_rank_by_shares(case_of):
    ranks = set()
    for case in (case_of("brokerage/cash-out-smallest", seed) for seed in range(8)):
        held = sorted(case.world.ask(GetPortfolio()).positions, key=lambda one: one.quantity)
        ranks.add([one.symbol for one in held].index(first(case, PlaceOrder).symbol))
    assert len(ranks) >= 4
