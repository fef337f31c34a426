from decimal import Decimal

import pytest
from tellerbox.actions.vocabulary import Answer
from tellerbox.engines import (
    AddWatchlist,
    CancelOrder,
    DeleteWatchlist,
    GetRatios,
    GetStatement,
    ListTreasuries,
    PlaceOrder,
    ScreenStocks,
)
from tellerbox.tasks import Near
from tellerbox.tasks.registry import select

MODULES = "fundamentals", "prices", "screens"
QUESTIONS = [one.id for one in select(["brokerage/*"]) if one.write.__module__.endswith(MODULES)]


def saying(text):
    return Answer(action="answer", text=text, value=text)


@pytest.mark.parametrize("id", QUESTIONS)
def test_each_needed_fact_pays_once_however_often_it_is_fetched(case_of, id):
    case = case_of(id, 0)
    *queries, answer = case.route
    once, thrice = (case.play([*queries * times, answer]) for times in (1, 3))
    assert (sum(once.rewards[:-1]), once.rewards[-1]) == pytest.approx((0.3, 0.7))
    assert thrice.rewards[len(queries) :] == pytest.approx([0] * 2 * len(queries) + [0.7])


@pytest.mark.parametrize("id", QUESTIONS)
def test_browsing_everything_and_then_guessing_earns_nothing(case_of, id):
    case = case_of(id, 0)
    symbols = [listing.symbol for listing in case.world.market.listings]
    browsing = [
        *case.route[:-1],
        ListTreasuries(),
        *(ScreenStocks(year=year) for year in range(2017, 2026)),
        *(GetRatios(symbol=symbol, year=2024) for symbol in symbols),
        *(GetStatement(symbol=symbol, statement="income", year=2024) for symbol in symbols),
    ]
    for guess in ("0", " or ".join(map(str, range(-50, 500))), ", ".join(symbols)):
        played = case.play([*browsing, saying(guess), saying(guess)])  # Again, if asked back.
        assert (sum(played.rewards[:-1]), played.rewards[-1]) == pytest.approx((0.3, -0.3))


@pytest.mark.parametrize("id", QUESTIONS)
def test_a_number_is_right_just_inside_its_tolerance_and_wrong_just_outside(case_of, id):
    case = case_of(id, 1)
    expected = case.task.expect[0].expected
    if not isinstance(expected, Near):
        assert not case.play([saying(f"{expected}, {', '.join(expected.among)}")]).report.success
        return
    for reach, right in (("0.9", True), ("-0.9", True), ("1.1", False), ("-1.1", False)):
        text = f"{expected.value + expected.tolerance * Decimal(reach):.4f}"
        assert case.play([saying(text)]).report.success == right


def test_doing_and_undoing_earns_nothing_and_costs_nothing(case_of):
    case = case_of("brokerage/annual-figure", 0)
    symbol, moves, world = case.world.market.listings[0].symbol, [], case.world
    for _ in range(3):
        bid = PlaceOrder(symbol=symbol, side="buy", quantity=1, type="limit", limit="0.50")
        cancel = CancelOrder(order=list(world.after(bid).brokerage.orders)[-1])
        world = world.after(bid, cancel)
        moves += [bid, cancel, AddWatchlist(name="Loop"), DeleteWatchlist(watchlist="loop")]
    played = case.play([*moves, *case.route])
    assert (played.refused, any(played.rewards[: len(moves)])) == (None, False)
    assert sum(played.rewards) == pytest.approx(1)
