"""Follows every kind of link, opens every dialog, and posts every form empty and with junk."""

from collections import Counter, deque
from datetime import date
from decimal import Decimal
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from bs4 import BeautifulSoup
from lxml import etree, html
from tellerbox.apps.brokerage.command_line import STOCK_PAGES
from tellerbox.engines import (
    AddBill,
    AddCategory,
    AddGoal,
    AddTransaction,
    AddWatchlist,
    CreateWorkbook,
    EditPayee,
    GetOptionChain,
    HighlightPassage,
    ListFilings,
    ListTreasuries,
    PlaceOrder,
    Profile,
    SendMail,
    SubmitMemo,
    dollars,
    generate,
)
from tellerbox.engines.filings.library import Library
from tellerbox.engines.filings.records import Filer, Reported
from tellerbox.importers.companyfacts import world_of
from tellerbox.importers.household import world_from
from tellerbox.importers.statements import Line, Statement, StatementAccount
from tellerbox.tasks.registry import find_template

HOSTILE = """"'><blink x=1>{{7*7}}</blink>"""
JUNK = ("", HOSTILE, "-1", "9" * 40, "NaN", "\0\N{PILE OF POO}", "1000-01", "2999-12")
LEADING = etree.XPath(
    "//*[@href | @data-dialog | @data-open | @data-reorder | @formaction | @action]"
)
"""The elements that lead to a request."""
EXTREMES = ("1e999999", "1e-999999", "Infinity", "0", "0001-01-01", "9999-12-31")


def imported(kind, lines, currency="USD", balance=None, undated=date(2026, 3, 4)):
    account = StatementAccount(f"Bank {HOSTILE}", kind, balance, lines)
    return world_from(Statement([account], currency, []), undated=undated)


LINES = [
    Line(date(2026, 1, 31), HOSTILE, Decimal("-12.50"), HOSTILE, HOSTILE),
    Line(date(2026, 2, 2), "Bäckerei 東京", Decimal("-4.00"), pending=True),
    Line(date(2026, 2, 3), "Refund", Decimal("16.50")),
]


def generated():
    world = generate(7)
    world.payables = find_template("budget/check-payments").build(7)[0].payables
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


def investing():
    """It holds stocks, a Treasury and a written call."""
    world = generate(7, Profile(invests=True))
    stock = max(world.brokerage.symbols(), key=world.brokerage.position)
    call = world.ask(GetOptionChain(symbol=stock)).contracts[0]
    return world.after(
        AddWatchlist(name=HOSTILE),
        PlaceOrder(symbol=call.symbol, side="sell", quantity=1),
        PlaceOrder(symbol=world.ask(ListTreasuries()).bonds[0].symbol, side="buy", quantity=1),
    )


TERMINAL_WORLDS = {
    "investing": investing,
    "no brokerage account": lambda: generate(7),
    "before the market": lambda: imported("checking", [], undated=date(2013, 6, 4)),
    "after the market": lambda: imported("card", [], "CHF", undated=date(2041, 6, 4)),
}
EDGE_DAYS = [date(2016, 1, 4), date(2017, 11, 5), date(2030, 12, 31)]
"""The first session, a Sunday when only some have reported a year, and the last session."""


def depths(quick, slow):
    return [
        pytest.param(quick, marks=pytest.mark.quick),
        pytest.param(slow, marks=pytest.mark.slow),
    ]


class Crawler:
    """Visits `depth` addresses of each shape: an endpoint and the names of its arguments.

    It keeps to the app in which it starts.
    """

    def __init__(self, client, depth):
        self._client, self._depth, self._app = client, depth, None
        self._routes = client.application.url_map.bind("localhost")
        self._shapes, self._known, self._waiting = Counter(), set(), deque()
        self.forms, self.endpoints, self.hostile_pages = [], set(), 0

    def _is_new(self, method, url, names=None):
        address = urlsplit(url)
        endpoint, values = self._routes.match(address.path, method)
        if not address.path.startswith(self._app):
            return False
        arguments = frozenset(dict(parse_qsl(address.query)))
        variant = values.get("tab") or values.get("way") or tuple(values)
        shape = method, endpoint, variant, arguments, names
        if (method, url, names) in self._known or self._shapes[shape] >= self._depth:
            return False
        self._known.add((method, url, names))
        self._shapes[shape] += 1
        self.endpoints.add(endpoint)
        return True

    def _read(self, text):
        page = html.fromstring(text)
        self.hostile_pages += HOSTILE in page.text_content()
        for tag in LEADING(page):
            for name in ("href", "data-dialog", "data-open"):
                url = tag.get(name, "") if tag.tag != "link" else ""
                # Filters and sorting combine without end, and each is met on its own first.
                if url and url.count("=") <= 3 and self._is_new("GET", url):
                    self._waiting.append(url)
            if url := tag.get("data-reorder"):
                self._add_form("POST", url, ("position",))
            if url := tag.get("formaction"):
                self._add_form("POST", url, ("id", "account"))
            if tag.tag == "form" and tag.get("action"):
                names = set(map(str, tag.xpath(".//@name")))
                names |= {"id"} if tag.get("id") == "bulk" else set()
                self._add_form(
                    tag.get("method", "get").upper(), tag.get("action"), tuple(sorted(names))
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
        self._app = f"/{start.split('/')[1]}/"
        self._is_new("GET", start)
        self._waiting.append(start)
        while self._waiting:
            url = self._waiting.popleft()
            response = self.send("GET", url)
            if response.status_code == 302:
                response = self.send("GET", response.location)
            assert response.status_code == 200, url
            self._read(response.text)

    def unreached(self, blueprint):
        rules = self._client.application.url_map.iter_rules()
        served = {rule.endpoint for rule in rules if rule.endpoint.startswith(blueprint)}
        return served - self.endpoints - {f"{blueprint}static"}

    def send_junk(self):
        for method, url, names in self.forms:
            self.send(method, url)
            for junk in JUNK:
                self.send(method, url, dict.fromkeys(names, junk))


@pytest.mark.parametrize("depth", depths(1, 6))
@pytest.mark.parametrize("name", WORLDS)
def test_no_link_is_dead_no_input_fails_and_hostile_text_stays_text(visit, store, name, depth):
    client, id = visit(WORLDS[name]())
    crawler = Crawler(client, depth)
    crawler.browse("/budget/")
    assert crawler.hostile_pages >= 10
    assert store.journal(id) == []
    if name == "generated":
        # Finishing is offered only once a bank balance has been posted.
        # Withdrawing is offered only to the maker, and this visitor is the checker.
        unreached = crawler.unreached("budget.")
        assert unreached <= {"budget.register.finish", "budget.approvals.withdraw"}

    crawler.send_junk()
    assert crawler.send("GET", "/budget/").status_code == 200


@pytest.mark.parametrize("depth", depths(1, 4))
@pytest.mark.parametrize("name", TERMINAL_WORLDS)
def test_no_terminal_link_is_dead_and_no_input_fails(visit, store, name, depth):
    client, id = visit(TERMINAL_WORLDS[name]())
    crawler = Crawler(client, depth)
    crawler.browse("/brokerage/")
    assert store.journal(id) == []
    if name == "investing":
        assert crawler.hostile_pages
        assert crawler.unreached("brokerage.") == set()

    crawler.send_junk()
    assert crawler.send("GET", "/brokerage/").status_code == 200


@pytest.mark.slow
@pytest.mark.parametrize("day", EDGE_DAYS, ids=str)
def test_the_terminal_works_at_the_edges_of_the_markets_years(visit, day):
    crawler = Crawler(visit(imported("checking", [], undated=day))[0], 2)
    crawler.browse("/brokerage/")
    crawler.send_junk()
    assert crawler.send("GET", "/brokerage/").status_code == 200


def analyzing():
    """It has a highlight, and a memo that cites it."""
    world = generate(7, Profile(invests=True))
    filing = world.ask(ListFilings(form="10-K")).filings[0]
    point = {"topic": "revenue", "value": HOSTILE, "sources": ["H1"]}
    return world.after(
        HighlightPassage(passage=next(iter(Library(world).document(filing.id).passages))),
        SubmitMemo(
            symbol=filing.symbol,
            rating="buy",
            target=1,
            confidence=1,
            thesis=HOSTILE,
            points=[point],
        ),
    )


def of_filers():
    facts = [
        Reported(
            f"FY{year}",
            date(year, 12, 31),
            line,
            Decimal(5),
            HOSTILE,
            "10-K",
            HOSTILE,
            date(2026, 2, 2),
        )
        for year, line in ((2024, "revenue"), (2025, "net_income"), (2025, "total_assets"))
    ]
    return world_of(
        [Filer("ONE", HOSTILE, 1, tuple(facts)), Filer("TWO", "Two", 2, tuple(facts[:1]))]
    )


@pytest.mark.parametrize("depth", depths(2, 8))
@pytest.mark.parametrize("make", [analyzing, of_filers, TERMINAL_WORLDS["before the market"]])
def test_no_viewer_link_is_dead_and_no_input_fails(visit, store, make, depth):
    client, id = visit(make())
    crawler = Crawler(client, depth)
    crawler.browse("/filings/")
    if make is analyzing:
        report = store.world(id).ask(ListFilings(form="10-K", end="2026-01-01")).filings[0]
        crawler.browse(f"/filings/read/{report.id}")
        crawler.browse(f"/filings/companies/{report.symbol}/facts")
        assert crawler.hostile_pages
        assert crawler.unreached("filings.") == set()
    assert store.journal(id) == []
    crawler.send_junk()


def test_no_office_link_is_dead_and_no_input_fails(visit, store):
    world = generate(7, Profile(invests=True, months=2, apps=["office"])).after(
        CreateWorkbook(name=HOSTILE, rows=[[HOSTILE]]),
        SendMail(to="a@b.example", subject=HOSTILE, body=HOSTILE),
    )
    client, id = visit(world)
    crawler = Crawler(client, 2)
    crawler.browse("/office/")
    assert crawler.hostile_pages >= 3
    assert store.journal(id) == []
    crawler.forms += [
        ("POST", "/office/sheets/new", ("name", "rows")),
        ("POST", "/office/sheets/reports/list_transactions?start=x", ()),
    ]
    crawler.send_junk()
    other = '{"name": "close_month"}'
    for call in (*JUNK, other, '{"name": "set_cells", "arguments": {"workbook": "w1"}}'):
        assert client.post("/office/sheets/w1/cells", data={"call": call}).status_code < 500
    assert store.world(id).month == world.month


def test_the_terminal_shows_imported_companies_and_what_they_lack(visit):
    crawler = Crawler(visit(of_filers())[0], 3)
    assert crawler.send("GET", "/brokerage/go", {"line": "two"}).location.endswith(
        "/TWO/financials"
    )
    page = BeautifulSoup(
        crawler.send("GET", "/brokerage/stocks/ONE/financials").text, "html.parser"
    )
    cells = page.select('[data-key="figures.income.revenue"] td')
    assert [cell.text for cell in cells] == ["Revenue", "n/a", "0.0"]
    for start in ("/brokerage/stocks/ONE/financials", "/brokerage/screener"):
        crawler.browse(start)


@pytest.mark.parametrize("page", ["", "/peers", "/options", "/financials", "/dividends"])
def test_an_unknown_company_is_a_404(visit, page):
    assert visit(generate(7))[0].get(f"/brokerage/stocks/ZZZZZ{page}").status_code == 404


def test_every_page_of_a_bank_opens(visit):
    world = investing()
    bank = next(one.symbol for one in world.market.listings if one.is_bank)
    crawler = Crawler(visit(world)[0], 1)
    for code in STOCK_PAGES:
        page = crawler.send("GET", "/brokerage/go", {"line": f"{bank} {code}"}).location
        assert crawler.send("GET", page).status_code == 200, page


ORDER = {"symbol": "{stock}", "side": "buy", "quantity": "1", "type": "limit", "limit": "1"}
SOUND_FORMS = [
    ("POST", "orders/new", ORDER),
    ("POST", "orders/new", {**ORDER, "type": "stop_limit", "stop": "9999"}),
    ("POST", "orders/{order}/replace", {"quantity": "1", "limit": "1"}),
    ("POST", "alerts/new", {"symbol": "{stock}", "test": "below", "price": "1"}),
    ("POST", "funding/withdraw", {"amount": "1"}),
    ("POST", "watchlists/core/symbols", {"symbol": "{stock}", "position": "1"}),
    ("GET", "screener", {"metric1": "revenue", "value1": "1", "year": "2024", "sort": "revenue"}),
    ("GET", "stocks/{stock}", {"start": "2025-01-02", "end": "2025-02-03"}),
    ("GET", "stocks/{stock}/options", {"expiry": "", "right": "put"}),
    ("GET", "stocks/{stock}/peers", {"year": "2024"}),
    ("GET", "gains", {"year": "2025"}),
    ("GET", "calculator", {"expression": "1", "tape": "2"}),
]


@pytest.mark.parametrize(("method", "path", "sound"), SOUND_FORMS)
def test_one_bad_field_in_a_sound_terminal_form_does_not_fail(visit, method, path, sound):
    world = investing()
    order = world.brokerage.live_orders()[0]
    crawler, names = Crawler(visit(world)[0], 1), {"stock": order.symbol, "order": order.id}
    url = f"/brokerage/{path.format(**names)}"
    fields = {name: value.format(**names) for name, value in sound.items()}
    assert crawler.send(method, url, fields).status_code < 400
    for name in fields:
        for junk in (HOSTILE, "-1", "9" * 40, "NaN", *EXTREMES):
            assert crawler.send(method, url, {**fields, name: junk}).status_code != 404
