"""Planted holdings look like the rest, and each view of a position's cost shows it."""

import pytest
from tellerbox.engines import ListTransactions
from tellerbox.engines.brokerage.records import CASH, HOLDINGS
from tellerbox.rollouts.audit.offline import GIVE_UP
from tellerbox.tasks import Declined

CAP = "brokerage/add-under-a-cap"


@pytest.mark.parametrize(
    "id", ["cross/stops-under-red-flags", "cross/derisk-and-fund-goals", "brokerage/harvest-a-loss"]
)
def test_planted_holdings_were_bought_and_are_watched_like_the_rest(case_of, id):
    world = case_of(id, 0).world
    account, activity = world.brokerage, world.brokerage.activity.values()
    assert len(account.symbols()) > 7
    assert account.watchlists["core"].symbols == tuple(account.symbols())
    assert not set(account.watchlists["ideas"].symbols) & set(account.symbols())
    old = [one for one in activity if one.kind == "buy" and (world.today - one.date).days > 30]
    assert {sum(one.symbol == symbol for one in old) for symbol in account.symbols()} <= {2, 3}
    assert all(one.quantity % 5 == 0 for one in old)
    assert sum(one.kind == "deposit" for one in activity) == 1
    assert world.ledger.balance(CASH) == sum(one.amount for one in activity)
    assert world.ledger.balance(HOLDINGS) == sum(lot.cost for lot in account.lots.values())


def test_the_bids_to_choose_among_are_all_planted(case_of):
    orders = case_of("brokerage/cancel-distant-bids", 0).world.brokerage.orders.values()
    statuses = sorted(one.status for one in orders if one.side == "buy" and one.limit)
    assert statuses == ["canceled"] * 2 + ["working"] * 7


@pytest.fixture
def over_the_cap(case_of):
    """A seed on which to decline, and its stock."""
    seed = next(n for n in range(10) if isinstance(case_of(CAP, n).task.expect[0], Declined))
    return seed, case_of(CAP, seed).task.expect[0].reasons[0].removeprefix("position:")


@pytest.mark.parametrize("account", [HOLDINGS, CASH])
def test_a_register_shows_the_cost_of_the_stocks_that_it_lists(case_of, over_the_cap, account):
    seed, symbol = over_the_cap
    case = case_of(CAP, seed)
    other = next(one for one in case.world.brokerage.symbols() if symbol not in one)
    for stock, right in ((symbol, True), (other, False)):
        look = ListTransactions(account=account, search=f" {stock}")
        assert case.play([look, GIVE_UP]).report.success == right


@pytest.mark.parametrize("opened", [True, False])
def test_the_tickets_lots_show_the_cost_once_their_list_is_open(box, over_the_cap, opened):
    seed, symbol = over_the_cap
    with box.episode(CAP, seed=seed, tree=True) as episode:

        def click(node):
            episode.step({"action": "left_click", "coordinate": list(node.center)})

        click(episode.observation.tree.find("lists.core"))
        nodes = episode.observation.tree.walk()
        click(next(node for node in nodes if (node.role, node.name) == ("link", symbol)))
        for key in ["stock.sell", *["ticket.lots"] * opened]:
            click(episode.observation.tree.find(key))
        episode.step({"action": "terminate", "status": "failure"})
        assert episode.finish().success == opened
