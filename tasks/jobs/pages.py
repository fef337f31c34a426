"""Where each query's page is, and the links that lead from one page to another."""

from collections.abc import Mapping
from itertools import takewhile
from typing import Any, NamedTuple

from ... import engines
from ...engines import Query, World
from ...engines.market.figures import printed
from ...engines.office.records import Office


class Gesture(NamedTuple):
    """A click on a control; or, with `typed` or `choice`, its new value."""

    key: str
    typed: str = ""
    choice: str = ""
    beside: bool = False
    """Whether, as a link, it stays on screen while one of its neighbours is open."""


Place = tuple[Gesture, ...]
"""A page, as the links that lead to it: first its app, and then its entry in the menu."""
_HOMES = {"office": "inbox", "budget": "dashboard", "brokerage": "monitor", "filings": "feed"}


def place(app: str, page: str = "", *links: Gesture) -> Place:
    return Gesture(f"apps.{app}"), Gesture(f"nav.{page or _HOMES[app]}"), *links


def thread_place(thread: str) -> Place:
    return place("office", "inbox", Gesture(f"threads.{thread}.open", beside=True))


def links_between(here: Place, there: Place, *, afresh: bool) -> Place:
    """Returns the links to follow, each of which opens a page. `afresh` opens at least one."""
    if here[0] != there[0]:
        home = place(there[0].key.removeprefix("apps."))
        return there[0], *links_between(home, there, afresh=False)
    shared = len([*takewhile(lambda pair: pair[0] == pair[1], zip(here, there, strict=False))])
    if shared == len(there):
        return () if here == there and not afresh else there[1:]
    is_beside = shared == len(here) - 1 and here[shared].beside and there[shared].beside
    return there[shared:] if shared == len(here) or is_beside else there[1:]


class Sight(NamedTuple):
    """A query's page, and what it must show of the result."""

    place: Place
    table: str = ""
    rows: Mapping[str, Mapping[str, object]] = {}
    """Some cells of each row, by its id."""
    texts: Mapping[str, str] = {}
    """The text of other elements, by key."""


def _rows(records: Any, **columns: str) -> dict[str, dict[str, object]]:
    return {
        one.id: {column: getattr(one, field) for column, field in columns.items()}
        for one in records
    }


def sight_of(query: Query[Any], found: Any, world: World) -> Sight:
    """Returns how the screen shows `found`, which is the query's result."""
    match query:
        case engines.ListMail():
            search = [Gesture("mail.search", f"{query.search}\n")] * bool(query.search)
            return Sight(place("office", "inbox", *search), "threads", _rows(found, name="name"))
        case engines.ReadMail():
            texts = {f"message.{n}.body": one.body for n, one in enumerate(found, 1)}
            return Sight(thread_place(query.thread), texts=texts)
        case engines.ListDocuments():
            return Sight(place("office", "documents"))
        case engines.ReadDocument():
            turns = [Gesture("viewer.next")] * (query.page - 1)
            there = place("office", "documents", Gesture(f"documents.{query.document}.open"))
            keys = [column.key for column in found.columns]
            rows = {
                f"{query.page}-{n:02}": dict(zip(keys, row, strict=True))
                for n, row in enumerate(found.rows, 1)
            }
            terms = (*found.head, *found.totals, *found.notes)
            return Sight((*there, *turns), "doc", rows, {f"doc.{t.key}": t.value for t in terms})
        case engines.ListPaymentRequests(history=False):
            rows = _rows(found.requests, payee="payee", amount="amount", remit_to="remit_to")
            return Sight(place("budget", "approvals"), "queue", rows)
        case engines.ListPaymentRequests():
            there = place("budget", "approvals", Gesture("approvals.history", beside=True))
            return Sight(there, "history", _rows(found.requests, invoice="invoice_number"))
        case engines.ListInvoices():
            there = place("budget", "approvals", Gesture("approvals.invoices", beside=True))
            return Sight(there, "invoices", _rows(found, number="number", amount="amount"))
        case engines.ListAccounts():
            texts = {f"accounts.{one.id}": one.name for one in found}
            return Sight(place("budget", "transfers"), texts=texts)
        case engines.ListTransactions():
            return _register(query, found, world)
        case engines.ListDebts():
            return Sight(place("budget", "debts"), "debts", _rows(found, owed="owed"))
        case engines.ListBills():
            return Sight(place("budget", "bills"), "bills", _rows(found, amount="amount"))
        case engines.GetQuote():
            rows = {found.symbol: {"last": f"{found.last:,.2f}"}}
            return Sight(place("brokerage"), "market", rows)
        case engines.GetStatement():
            return _statement(query, found)
        case _:
            raise TypeError(f"No page is known for {type(query).__name__}.")


def _register(query: engines.ListTransactions, found: Any, world: World) -> Sight:
    account = Gesture(f"accounts.{query.account}")
    links = [Gesture("page.next")] * (query.page - 1)
    if query.category:
        name = world.household.categories[query.category].name
        links.insert(0, Gesture("filter.category", choice=name, beside=True))
    rows = _rows(found.transactions, payee="payee", memo="memo", amount="amount")
    there = place("budget")[0], account, *links
    return Sight(there, "register", rows, {"register.total": str(found.total)})


def _statement(query: engines.GetStatement, found: Any) -> Sight:
    line = Gesture("command.line", f"{query.symbol} FA\n")
    rows = {
        f"{query.statement}.{one.id}": {found.period: printed(one.value, one.unit)}
        for one in found.figures
    }
    return Sight((place("brokerage")[0], line), "figures", rows)


def position_in_thread(world: World, message: str) -> tuple[str, str]:
    """Returns a message's thread, and its key on the thread's page."""
    thread = world.state(Office).received[message].thread
    ids = [one.id for one in world.ask(engines.ReadMail(thread=thread))]
    return thread, f"message.{ids.index(message) + 1}"
