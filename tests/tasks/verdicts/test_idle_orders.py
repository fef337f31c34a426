"""A job's brief forbids changes that it does not call for, such as an order left waiting."""

import pytest
from tellerbox.engines import CancelOrder, PlaceOrder


@pytest.mark.parametrize("job", ["client-orders", "hedge-desk"])
def test_an_order_left_waiting_in_a_stock_outside_the_job_is_a_side_effect(case_of, job):
    case = case_of(f"job/{job}@1-relaxed", 1001)
    world, orders = case.world, [move for move in case.route if isinstance(move, PlaceOrder)]

    def bid(symbol):
        limit = round(world.market.last(symbol) * 6 / 10, 2)
        return PlaceOrder(symbol=symbol, side="buy", quantity=5, type="limit", limit=limit)

    stray = bid(next(o.symbol for o in world.market.listings if o.symbol not in str(case.route)))
    [id] = world.after(stray).brokerage.orders.keys() - world.brokerage.orders.keys()
    assert len(case.play([stray, *case.route]).report.side_effects) == 1
    assert case.play([stray, CancelOrder(order=id), *case.route]).report.success
    assert case.play([bid(orders[0].symbol), *case.route]).report.success
