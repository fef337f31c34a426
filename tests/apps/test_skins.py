from datetime import date

import pytest
from bs4 import BeautifulSoup
from lxml import etree
from tellerbox.apps.skins import BY_NAME, HELD_OUT, SKINS, skin_for
from tellerbox.engines import AddCategory, generate
from tellerbox.tasks.solving.cells import DATE, day

MARCH_4 = {
    "standard": "03/04/2026", "midnight": "2026-03-04",
    "classic": "04-MAR-2026", "broadsheet": "04 Mar 2026",
}  # fmt: skip


def page_of(client, url):
    return BeautifulSoup(client.get(url, follow_redirects=True).text, "lxml")


def test_any_ten_test_seeds_wear_every_skin_and_no_training_seed_the_held_out_one():
    for first in range(990):
        assert {skin_for("seed", seed) for seed in range(first, first + 10)} == set(SKINS)
    assert {skin_for("seed", seed) for seed in range(1000, 3000)} == set(SKINS) - {HELD_OUT}


def test_the_held_out_skin_is_refused_on_a_training_seed(box):
    assert skin_for(HELD_OUT, 999) == skin_for(HELD_OUT, None) == HELD_OUT
    with pytest.raises(ValueError, match="kept out of training, and 1000 is a training seed"):
        box.episode("budget/pay-costliest-debt", seed=1000, skin=HELD_OUT)


@pytest.mark.parametrize("skin", SKINS)
def test_a_date_field_takes_what_its_skin_shows(visit, store, skin):
    assert BY_NAME[skin].tabular(date(2026, 3, 4)) == MARCH_4[skin]
    assert day(f"Filed {MARCH_4[skin]} 08:30") == date(2026, 3, 4)
    client, id = visit(generate(7))
    client.get(f"/open/{id}?skin={skin}")
    fields = {"account": "checking", "payee": "Zed", "direction": "out", "amount": "5"}
    fields |= {"category": "coffee", "date": MARCH_4[skin]}
    assert client.post("/budget/transactions/new", data=fields).status_code == 303
    assert store.journal(id)[0].date == date(2026, 3, 4)
    query = {"search": "Zed", "start": MARCH_4[skin], "end": MARCH_4[skin]}
    assert (
        f"<td>{MARCH_4[skin]}</td>" in client.get("/budget/transactions", query_string=query).text
    )


def test_the_tour_takes_in_every_page_and_dialog(flask_app, tour):
    shown = {r.endpoint for r in flask_app.url_map.iter_rules() if "GET" in r.methods}
    pages = {endpoint for endpoint in shown if "." in endpoint and not endpoint.endswith(".static")}
    unseen = pages - tour.endpoints
    assert unseen == {"brokerage.command_line.go", "office.sheets.cells"}  # A redirect, and JSON.


def substance(page):
    """All that a solution or a grader goes by."""
    names = "data-key", "data-fact", "data-column", "name"
    marks = {name: sorted(page.xpath(f"//@{name}", smart_strings=False)) for name in names}
    marks["data-key"] = [key for key in marks["data-key"] if key != "sidebar"]
    for button in page.xpath("//td//button[@aria-label]"):
        button.clear(keep_tail=True)
    texts = ["".join(tag.itertext()) for tag in page.iter("td", "option", "dd")]
    return marks, [DATE.sub(lambda found: str(day(found[0])), text) for text in texts]


def test_keys_facts_cells_and_options_are_the_same_in_every_skin(flask_app, tour):
    clients = [flask_app.test_client() for _ in SKINS]
    for skin, client in zip(SKINS, clients, strict=True):
        client.get(f"/open/{tour.world}?skin={skin}")
    for url in tour.pages:
        replies = (client.get(url, follow_redirects=True) for client in clients)
        standard, *others = (etree.HTML(reply.text) for reply in replies)
        expected = substance(standard)
        assert expected[0]["data-key"], url
        for skin, page in zip(SKINS[1:], others, strict=True):
            assert substance(page) == expected, (skin, url)


@pytest.mark.parametrize("skin", SKINS[1:])
def test_a_skin_renames_its_own_words_and_never_the_users(visit, skin):
    client, id = visit(generate(7).after(AddCategory(name="Add category", group="Reports")))
    client.get(f"/open/{id}?skin={skin}")
    page, labels = page_of(client, "/budget/envelopes"), BY_NAME[skin].labels
    assert page.select_one('[data-key="budget.add"]').text == labels["Add category"]
    assert page.select_one('[data-key="nav.reports"]').text == labels["Reports"]
    assert {"Add category", "Reports"} <= {cell.text for cell in page.select("td")}
    for app in ("brokerage", "filings"):
        first = page_of(client, f"/{app}/")
        assert first.h1.text == labels["Monitor" if app == "brokerage" else "Announcements"]
        assert first.h1.text in first.select_one("[aria-current=page]").text


def test_only_a_demo_visitor_is_offered_the_skins(flask_app, visit):
    demo = flask_app.test_client()
    link = page_of(demo, "/").select_one('[data-key="skins.classic"]')["href"]
    assert page_of(demo, link).html["data-skin"] == "classic"
    assert len(page_of(demo, "/filings/").select(".skins a")) == len(SKINS)
    client, id = visit(generate(7))
    assert not page_of(client, "/").select(".skins")
    assert client.get(f"/open/{id}?skin=plaid").status_code == 404
