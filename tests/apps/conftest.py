from contextlib import closing
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from lxml import etree
from tellerbox.apps.factory import create_app
from tellerbox.apps.hosting import AppServer
from tellerbox.engines import (
    AddTransaction,
    GetOptionChain,
    HighlightPassage,
    ListFilings,
    ListMail,
    OpenReport,
    PlaceOrder,
    Profile,
    SubmitMemo,
    dollars,
    generate,
)
from tellerbox.engines.filings.library import Library
from tellerbox.engines.history.snapshot import Snapshot
from tellerbox.tasks.registry import find_template


@pytest.fixture(scope="session")
def flask_app(store):
    app = create_app(store)
    app.testing = True  # An exception fails the test with its own traceback, and not as a 500.
    return app


@pytest.fixture(scope="session")
def apps(store):
    with closing(AppServer(store)) as server:
        yield server


@pytest.fixture
def visit(flask_app, store):
    """Stores a world, and returns a client that has opened it, and the world's id."""

    def open_world(world):
        id, client = store.create(Snapshot.of(world), scratch=True), flask_app.test_client()
        client.get(f"/open/{id}")
        return client, id

    return open_world


def busy_world():
    """It has something to show on every page."""
    world = generate(7, Profile(invests=True, apps=["office"]))
    world.payables = find_template("budget/check-payments").build(7)[0].payables
    stock = max(world.brokerage.symbols(), key=world.brokerage.position)
    call = world.ask(GetOptionChain(symbol=stock)).contracts[0]
    filing = world.ask(ListFilings(form="10-K", end="2026-01-01")).filings[0]
    point = {"topic": "revenue", "value": "$1,250.5 million", "sources": ["H1"]}
    memo = {"rating": "buy", "target": 1, "confidence": 1, "thesis": "It grows.", "points": [point]}
    return filing, world.after(
        AddTransaction(
            account="checking", payee="Zed", category="coffee", date=world.today, amount=dollars(-5)
        ),
        PlaceOrder(symbol=call.symbol, side="sell", quantity=1),
        HighlightPassage(passage=next(iter(Library(world).document(filing.id).passages))),
        SubmitMemo(symbol=filing.symbol, **memo),
        OpenReport(query="get_spending"),
    )


@pytest.fixture(scope="session")
def tour(flask_app, store):
    """A stored world, and an address in it for every page and dialog of the built-in apps."""
    filing, world = busy_world()
    id, client = store.create(Snapshot.of(world), scratch=True), flask_app.test_client()
    client.get(f"/open/{id}")
    entered = next(e for e in world.ledger.touching("checking") if e.kind == "manual")
    routes, pages = flask_app.url_map.bind("localhost"), {}
    waiting = [
        "/budget/", "/brokerage/", "/filings/", "/office/",
        f"/filings/read/{filing.id}?find=revenue",
        "/filings/search?text=revenue",
        "/filings/worksheet?cash_flow=900&growth=5&years=5&discount_rate=9&terminal_growth=2"
        "&net_debt=10&shares=100",
        "/budget/accounts/checking?reconcile=5",
        "/budget/accounts/checking/reconcile/finish?balance=5&adjust=true",
    ]  # fmt: skip
    request = next(r for r in world.payables.requests.values() if r.status == "pending")
    thread = next(row for row in world.ask(ListMail()) if row.has_attachments)
    waiting += [
        f"/office/?thread={thread.id}",
        f"/budget/transactions/{entered.id}/edit",
        f"/budget/approvals/invoices/{request.invoice}/prepare",
        f"/budget/approvals/requests/{request.id}/withdraw",
    ]
    for url in waiting:
        endpoint, values = routes.match(urlsplit(url).path)
        shape = endpoint, values.get("tab") or tuple(values), "reconcile=" in url, "/?thread" in url
        if shape not in pages:
            pages[shape], response = url, client.get(url, follow_redirects=True)
            assert response.status_code == 200, url
            for tag in etree.HTML(response.text).iter("a", "button"):
                waiting += filter(None, [tag.get("href"), tag.get("data-dialog")])
    # Each app's first page leads, so that its dialogs open over it.
    by_app = sorted(pages.values(), key=lambda url: url.split("/")[1])
    return SimpleNamespace(world=id, pages=by_app, endpoints={shape[0] for shape in pages})
