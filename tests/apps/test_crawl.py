"""Follows every kind of link, opens every dialog, and posts every form empty and with junk."""

from collections import Counter, deque
from datetime import date
from decimal import Decimal
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from bs4 import BeautifulSoup
from tellerbox.engines import (
    AddBill,
    AddCategory,
    AddGoal,
    AddTransaction,
    EditPayee,
    dollars,
    generate,
)
from tellerbox.importers.household import world_from
from tellerbox.importers.statements import Line, Statement, StatementAccount

HOSTILE = """"'><blink x=1>{{7*7}}</blink>"""
JUNK = ("", HOSTILE, "-1", "9" * 40, "NaN", "\0\N{PILE OF POO}", "1000-01", "2999-12")


def imported(kind, lines, currency="USD", balance=None):
    account = StatementAccount(f"Bank {HOSTILE}", kind, balance, lines)
    return world_from(Statement([account], currency, []), undated=date(2026, 3, 4))


LINES = [
    Line(date(2026, 1, 31), HOSTILE, Decimal("-12.50"), HOSTILE, HOSTILE),
    Line(date(2026, 2, 2), "Bäckerei 東京", Decimal("-4.00"), pending=True),
    Line(date(2026, 2, 3), "Refund", Decimal("16.50")),
]


def generated():
    world = generate(7)
    today, named = world.today, {"payee": HOSTILE, "category": "coffee", "account": "checking"}
    return world.after(
        AddCategory(name=HOSTILE, group=f"G{HOSTILE}"),
        AddGoal(name=f"A{HOSTILE}", target=dollars(100), due=world.month.plus(3)),
        AddTransaction(**named, date=today, amount=dollars(-5), memo=HOSTILE),
        AddBill(**named, amount=dollars(5), due=world.month.last),
        EditPayee(payee=next(iter(world.household.payees)), name=f"A{HOSTILE}"),
    )


WORLDS = {
    "generated": generated,
    "card only": lambda: imported("card", LINES, balance=Decimal("-300.00")),
    "no transactions": lambda: imported("checking", []),
    "foreign currency": lambda: imported("savings", LINES, "CHF", Decimal("1234.50")),
}


class Crawler:
    """Visits `depth` addresses of each shape: an endpoint and the names of its arguments."""

    def __init__(self, client, depth):
        self._client, self._depth = client, depth
        self._routes = client.application.url_map.bind("localhost")
        self._shapes, self._known, self._waiting = Counter(), set(), deque()
        self.forms, self.endpoints, self.hostile_pages = [], set(), 0

    def _is_new(self, method, url, names=None):
        address = urlsplit(url)
        endpoint, values = self._routes.match(address.path, method)
        arguments = frozenset(dict(parse_qsl(address.query)))
        shape = method, endpoint, values.get("tab") or tuple(values), arguments, names
        if (method, url, names) in self._known or self._shapes[shape] >= self._depth:
            return False
        self._known.add((method, url, names))
        self._shapes[shape] += 1
        self.endpoints.add(endpoint)
        return True

    def _read(self, text):
        page = BeautifulSoup(text, "html.parser")
        self.hostile_pages += HOSTILE in page.get_text()
        for tag in page.find_all(True):
            for name in ("href", "data-dialog", "data-open"):
                url = tag.get(name, "") if tag.name != "link" else ""
                # Filters and sorting combine without end, and each is met on its own first.
                if url and url.count("=") <= 3 and self._is_new("GET", url):
                    self._waiting.append(url)
            if url := tag.get("data-reorder"):
                self._add_form("POST", url, ("position",))
            if url := tag.get("formaction"):
                self._add_form("POST", url, ("id", "account"))
            if tag.name == "form" and tag.get("action"):
                names = {field["name"] for field in tag.find_all(attrs={"name": True})}
                names |= {"id"} if tag.get("id") == "bulk" else set()
                self._add_form(
                    tag.get("method", "get").upper(), tag["action"], tuple(sorted(names))
                )

    def _add_form(self, method, url, names):
        if self._is_new(method, url, names):
            self.forms.append((method, url, names))

    def send(self, method, url, fields=None):
        if method == "GET" and fields:
            url, fields = f"{urlsplit(url).path}?{urlencode(fields)}", None
        response = self._client.open(url, method=method, data=fields)
        assert response.status_code < 500, (url, fields)
        assert "<blink" not in response.text, (url, fields)
        return response

    def browse(self, start):
        self._is_new("GET", start)
        self._waiting.append(start)
        while self._waiting:
            url = self._waiting.popleft()
            response = self.send("GET", url)
            assert response.status_code == 200, url
            self._read(response.text)


@pytest.mark.parametrize("depth", [1, pytest.param(6, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", WORLDS)
def test_no_link_is_dead_no_input_fails_and_hostile_text_stays_text(visit, store, name, depth):
    client, id = visit(WORLDS[name]())
    crawler = Crawler(client, depth)
    crawler.browse("/budget/")
    assert crawler.hostile_pages >= 10
    assert store.journal(id) == []
    if name == "generated":
        rules = client.application.url_map.iter_rules()
        unreached = {r.endpoint for r in rules if r.endpoint.startswith("budget.")}
        # Finishing is offered only once a bank balance has been posted.
        assert unreached - crawler.endpoints <= {"budget.register.finish"}

    for method, url, names in crawler.forms:
        crawler.send(method, url)
        for junk in JUNK:
            crawler.send(method, url, dict.fromkeys(names, junk))
    assert crawler.send("GET", "/budget/").status_code == 200
