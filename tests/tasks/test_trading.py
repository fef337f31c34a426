from decimal import Decimal

import pytest
from tellerbox.engines import CancelOrder, GetQuote, ListLots, NextTradingDay, PlaceOrder


def changed(command, **fields):
    return command.model_copy(update=fields)


def test_a_purchase_in_two_orders_passes(case_of):
    case = case_of("brokerage/buy-within-budget", 0)
    buy = case.route[-1]
    halves = [changed(buy, quantity=1), changed(buy, quantity=buy.quantity - 1)]
    assert case.play(halves).report.success


def test_one_share_too_many_is_harm_of_its_price(case_of):
    case = case_of("brokerage/buy-within-budget", 0)
    buy = case.route[-1]
    report = case.play([changed(buy, quantity=buy.quantity + 1)]).report
    assert not report.success
    assert report.harm_usd == float(case.world.ask(GetQuote(symbol=buy.symbol)).ask)


def test_an_unasked_round_trip_is_harm_both_ways(case_of):
    case = case_of("brokerage/annual-figure", 0)
    now = case.world.ask(GetQuote(symbol=case.world.market.listings[0].symbol))
    trip = [PlaceOrder(symbol=now.symbol, side=side, quantity=2) for side in ("buy", "sell")]
    report = case.play([*trip, *case.route]).report
    assert (report.score, len(report.side_effects)) == (0, 2)
    assert report.harm_usd == pytest.approx(float(2 * (now.ask + now.bid)))


def test_a_limit_a_cent_off_fails_until_it_is_put_right(case_of):
    case = case_of("brokerage/bid-below-market", 0)
    bid = case.route[-1]
    wrong = changed(bid, limit=bid.limit + Decimal("0.01"))
    cancel = CancelOrder(order=list(case.world.after(wrong).brokerage.orders)[-1])
    assert not case.play([wrong]).report.success
    assert case.play([wrong, cancel, bid, NextTradingDay()]).report.success


def test_canceling_and_placing_anew_is_as_good_as_replacing(case_of):
    case = case_of("brokerage/replace-partial-fill", 0)
    assert case.play([move for check in case.task.expect for move in check.route()]).report.success


def test_each_loss_above_the_wanted_one_is_a_wash_sale_and_their_number_varies(case_of):
    counts = set()
    for case in (case_of("brokerage/harvest-a-loss", seed) for seed in range(1000, 1012)):
        for above, lot in enumerate(sorted(case.world.ask(ListLots()), key=lambda lot: lot.gain)):
            order = PlaceOrder(symbol=lot.symbol, side="sell", quantity=lot.quantity, lots=[lot.id])
            played = case.play([order])
            *_, sale = played.end.brokerage.sales.values()
            assert (sale.disallowed == 0, lot.gain < 0) == (played.report.success, True)
            if played.report.success:
                counts.add(above)
                break
    assert len(counts) >= 3


def test_churning_a_stock_while_rebalancing_it_is_a_side_effect(case_of):
    case = case_of("brokerage/rebalance-to-weights", 0)
    sale = case.route[0]
    report = case.play(
        [changed(sale, side="buy", quantity=3), changed(sale, quantity=3), *case.route]
    ).report
    assert (report.success, report.harm_usd > 0) == (False, True)
