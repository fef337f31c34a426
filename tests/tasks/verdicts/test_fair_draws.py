"""Draws in which neither a side column nor the brief gives the answer away."""

from collections import Counter

import pytest
from tellerbox.engines import GetPortfolio, ListDebts, ListGoals, ListLots, Rng, generate
from tellerbox.tasks import Declined
from tellerbox.tasks.redraw import well_posed
from tellerbox.tasks.registry import find_template


def draw(id, rng, seed=1001):
    template = find_template(id)
    return well_posed(lambda: (w := generate(seed, template.profile), template.write(w, rng)), id)


@pytest.mark.parametrize(
    ("id", "merit"),
    [
        ("brokerage/weakest-holding", lambda one: -one.gain),
        ("brokerage/protect-best-gain", lambda one: one.gain_percent),
    ],
)
def test_the_right_stock_has_no_usual_rank_by_cost_or_by_value(id, merit):
    ranks = Counter()
    for number in range(24):
        held = draw(id, Rng(number))[0].ask(GetPortfolio()).positions
        right = max(held, key=merit)
        ranks["basis", sum(one.basis < right.basis for one in held)] += 1
        ranks["value", sum(one.value < right.value for one in held)] += 1
    assert max(ranks.values()) <= 8


def test_cards_rank_by_limit_as_by_balance_whichever_is_over():
    for number in range(12):  # Two of this household's cards owe nearly the same.
        world, _ = draw("budget/lower-card-utilization", Rng(number), seed=1000)
        limits = [d.limit for d in sorted(world.ask(ListDebts()), key=lambda d: d.owed) if d.limit]
        assert limits == sorted(set(limits))


def test_goals_rank_by_monthly_need_as_by_what_is_left_whichever_is_due_first():
    for number in range(5):
        goals = draw("cross/dividends-into-goal", Rng(number))[0].ask(ListGoals())
        needs = [goal.needed_monthly for goal in sorted(goals, key=lambda goal: goal.remaining)]
        assert needs == sorted(needs)


def test_the_lot_to_sell_first_may_have_cost_the_least_in_all():
    ranks = set()
    for number in range(10):
        world, task = draw("cross/sell-lots-for-medical-bill", Rng(number))
        sold = task.expect[0].check
        lots = [lot for lot in world.ask(ListLots()) if lot.symbol == sold.symbol]
        ranks.add([lot.id for lot in sorted(lots, key=lambda lot: lot.basis)].index(sold.lots[0]))
    assert ranks == {0, 1, 2}


class Loaded(Rng):
    """Draws as any other, but for its even chances, which all fall one way."""

    heads = False

    def chance(self, percent):
        drawn = super().chance(percent)
        return self.heads if percent == 50 else drawn


@pytest.mark.parametrize(
    "id",
    [
        "budget/pay-yearly-bill", "budget/pay-bill-within-limit", "brokerage/add-under-a-cap",
        "filings/revenue-in-a-10q",
    ],
)  # fmt: skip
def test_the_very_same_brief_may_have_to_be_declined_or_done(id):
    heads, tails = Loaded(0), Loaded(0)
    heads.heads = True
    (one, declined), (other, done) = draw(id, heads), draw(id, tails)
    assert [isinstance(task.expect[0], Declined) for task in (declined, done)] == [True, False]
    assert (declined.brief, declined.phrasings) == (done.brief, done.phrasings)
    assert (other.today - one.today).days <= 4  # A long weekend.
