import re

import pytest
from tellerbox.apps.visit import WORLD_COOKIE
from tellerbox.engines import generate

TRANSFER = {"source": "checking", "target": "savings", "amount": "5", "_stage": "confirm"}


def test_each_visitor_without_a_cookie_gets_a_world_of_their_own_and_keeps_it(flask_app):
    first, second = flask_app.test_client(), flask_app.test_client()
    page = first.get("/", follow_redirects=True).text
    second.get("/budget/")
    assert first.get_cookie(WORLD_COOKIE).value != second.get_cookie(WORLD_COOKIE).value
    assert first.get("/budget/").text == page


def test_a_page_does_not_depend_on_its_worlds_id(visit):
    (first, _), (second, _) = visit(generate(7)), visit(generate(7))
    assert first.get("/budget/envelopes").text == second.get("/budget/envelopes").text


def test_a_post_from_another_site_is_refused(visit, store):
    client, id = visit(generate(7))
    for origin, status, commands in [("http://other.test", 403, 0), ("http://localhost", 303, 1)]:
        response = client.post("/budget/transfers/new", data=TRANSFER, headers={"Origin": origin})
        assert (response.status_code, len(store.journal(id))) == (status, commands)


def test_a_post_to_a_world_that_is_gone_is_not_applied_to_a_new_one(visit, store):
    client, id = visit(generate(7))
    store.delete(id)
    assert client.post("/budget/transfers/new", data=TRANSFER).status_code == 404


@pytest.mark.parametrize(
    "url",
    [
        "/open/nothing",
        "/budget/accounts/nothing",
        "/budget/accounts/nothing/reconcile/finish",
        "/budget/transactions/nothing/edit",
        "/budget/envelopes/nothing/delete",
        "/budget/debts/checking/pay",
    ],
)
def test_an_address_that_names_nothing_is_a_404_with_a_way_home(visit, url):
    response = visit(generate(7))[0].get(url)
    assert response.status_code == 404
    assert "Go to the dashboard" in response.text


@pytest.mark.parametrize(
    "url",
    [
        "/budget/envelopes?month=1000-01",
        "/budget/envelopes?month=2999-12",
        "/budget/transactions?page=99999999999999999999&account=nothing",
        "/budget/reports/cashflow?start=2999-12",
        "/budget/reports/category?start=2026-05&end=2026-01",
        "/budget/debts?extra=-5&strategy=none",
    ],
)
def test_a_bad_argument_still_gives_the_page(visit, url):
    assert visit(generate(7))[0].get(url).status_code == 200


def test_a_static_file_is_kept_by_the_browser_under_an_address_of_its_own(visit):
    client, _ = visit(generate(7))
    addresses = re.findall(r'"((?:/\w+)?/static/[^"]*)"', client.get("/budget/").text)
    assert len({address.partition("?v=")[2] for address in addresses}) == len(addresses) > 1
    for address in [*addresses, "/fonts/inter.ttf"]:
        with client.get(address) as reply:
            assert (reply.status_code, reply.cache_control.max_age) == (200, 86_400)
