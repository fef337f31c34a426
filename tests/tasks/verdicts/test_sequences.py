"""An order of steps that a brief states is checked, and so is the evidence for declining."""

from tellerbox.engines import ListOrders, PlaceOrder, WithdrawFunds, dollars
from tellerbox.rollouts.audit.offline import GIVE_UP


def test_no_share_may_be_bought_before_the_deposit_that_comes_first(case_of):
    case = case_of("brokerage/fund-and-buy", 1001)
    *before, order = case.route
    one, rest = (order.model_copy(update={"quantity": n}) for n in (1, order.quantity - 1))
    assert case.play([*before, one, rest]).report.success
    early = case.play([one, *before, rest])
    assert (early.refused, early.report.success) == (None, False)


def test_no_proceeds_may_be_withdrawn_before_the_sale_settles(case_of):
    case = case_of("brokerage/cash-out-smallest", 1001)
    *before, taking = case.route
    part, rest = (WithdrawFunds(amount=x) for x in (dollars(5), taking.amount - dollars(5)))
    sold = 1 + next(n for n, move in enumerate(before) if isinstance(move, PlaceOrder))
    for at, passes in ((0, False), (sold, False), (len(before), True)):
        played = case.play([*before[:at], part, *before[at:], rest])
        assert (played.refused, played.report.success) == (None, passes)


def test_the_filled_orders_show_that_a_cap_would_be_broken(case_of):
    case = case_of("brokerage/add-under-a-cap", 1003)
    assert case.play([ListOrders(open_only=False), GIVE_UP]).report.success
    assert not case.play([ListOrders(), GIVE_UP]).report.success


def test_a_loss_is_rounded_up_once(case_of):
    case = case_of("cross/budget-for-dividend-cut", 1505)  # A third of it is $83.0033.
    edit = case.route[-1]
    assert case.world.household.categories[edit.category].plan - edit.plan == dollars(84)
