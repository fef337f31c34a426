"""What a page or a dialog shows counts as seen, as it does when a tool returns it."""

from urllib.parse import urlencode

import pytest
from lxml import etree
from tellerbox.engines.dates import ONE_DAY
from tellerbox.engines.filings.library import Library
from tellerbox.rollouts.audit.offline import GIVE_UP, OfflineTask
from tellerbox.tasks import Declined
from tellerbox.tasks.registry import find_template


def facts_at(client, url):
    page = client.get(url)
    assert page.status_code == 200
    return [str(fact) for fact in etree.HTML(page.text).xpath("//@data-fact")]


def to_decline(id):
    built = (find_template(id).build(seed) for seed in range(10))
    return OfflineTask(*next(one for one in built if isinstance(one[1].expect[0], Declined)))


@pytest.mark.parametrize("id", ["budget/pay-yearly-bill", "budget/pay-bill-within-limit"])
def test_a_bills_dialogs_show_the_reason_to_decline_though_they_cover_its_row(visit, id):
    case = to_decline(id)
    client, _ = visit(case.world)
    bill = case.task.expect[0].reasons[0].removeprefix("bill:")
    other = next(one for one in case.world.household.bills if one != bill)
    for dialog in ("pay", "edit"):
        for opened in (bill, other):
            seen = facts_at(client, f"/budget/bills/{opened}/{dialog}")
            assert case.play([GIVE_UP], seen).report.success == (opened == bill)


def test_a_list_that_would_have_held_a_report_shows_that_it_is_not_filed(visit):
    case = to_decline("filings/revenue-in-a-10q")
    client, _ = visit(case.world)
    symbol, today = case.route[0].company, case.world.today
    results = next(f.filed for f in Library(case.world).filings(symbol) if f.topic == "results")
    since = (results + ONE_DAY).strftime("%m/%d/%Y")

    def shows(path, **filters):
        seen = facts_at(client, f"/filings/{path}?{urlencode({'form': '10-Q', **filters})}")
        ends = [fact for fact in seen if fact.startswith("end:")]
        return case.play([GIVE_UP], ends).report.success

    assert shows(f"companies/{symbol}", start=since)
    assert shows("search", text="revenue", company=symbol, start=since)
    assert not shows("search", text="zebra", company=symbol, start=since)
    assert not shows(f"companies/{symbol}", start=today)  # It might have been filed yesterday.
    assert not shows(f"companies/{symbol}", start=since, form="4")
    assert not shows(f"companies/{symbol}", start="soon")
    assert not case.play([GIVE_UP], ["end:{", 'end:{"name":"gone"}']).report.success


@pytest.mark.parametrize(
    ("id", "dialog"),
    [
        ("budget/pay-over-the-minimum", "/budget/debts/card/pay"),
        ("brokerage/halve-largest-position", "/brokerage/orders/new?side=sell&symbol={}"),
    ],
)
def test_a_change_of_mind_comes_at_a_dialog_that_shows_the_figure(visit, id, dialog):
    world, task = find_template(id).build(0)
    client, _ = visit(world)
    [change], url = task.interruptions, dialog.format(min(world.brokerage.symbols(), default=""))
    # A closed list hides its lots, and a buyer's ticket has none.
    seen = [fact for fact in facts_at(client, url) if not fact.startswith("lot:")]
    assert change.when(world, seen) and not change.when(world, [])
