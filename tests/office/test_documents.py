"""Every document ties to the ledger, as read back from what is printed on it."""

from collections import Counter
from dataclasses import replace
from typing import get_args

import pytest
from tellerbox.engines import (
    CloseMonth,
    FindInDocument,
    ListDocuments,
    Month,
    Profile,
    ReadDocument,
    dollars,
    generate,
)
from tellerbox.engines.office.ledger_documents import receipt, statement
from tellerbox.engines.office.records import DocumentKind, Office
from tellerbox.engines.office.scans import scan_of
from tellerbox.tasks import day, money, number
from tellerbox.tasks.registry import find_template, select

SEEDS = [0, 1, 2, 3, 1001, 1002]


def printed(world, kind):
    """Each document of a kind with its terms. Of a scan, both are as its transcript has them."""
    found = [one for one in world.state(Office).documents.values() if one.kind == kind]
    return [
        transcribed(one)
        if one.scanned
        else (one, {t.key: t.value for t in (*one.head, *one.totals)})
        for one in found
    ]


def transcribed(paper):
    blocks = [block for top in scan_of(paper, 1).blocks for block in top.walk() if block.key]
    rows = tuple(tuple(cell.text for cell in b.children) for b in blocks if b.role == "row")
    return replace(paper, rows=rows), {b.key.removeprefix("doc."): b.text for b in blocks}


@pytest.fixture(scope="module", params=SEEDS)
def world(request):
    """A month has been closed in it, so that the clock has brought documents too."""
    profile = Profile(invests=True, months=4, apps=["office"])
    return generate(request.param, profile).after(CloseMonth())


def statements_tie(world):
    """Each lists its month's entries, and runs on from the last."""
    closings, accounts = {}, {one.name: one for one in world.ledger.accounts.values()}
    statements = sorted(printed(world, "statement"), key=lambda pair: pair[0].date)
    for paper, terms in statements:
        account = accounts[terms["account"].partition(" \N{MIDDLE DOT} ")[0]]
        sign, balance = -1 if account.is_debt else 1, money(terms["opening"])
        assert closings.get(account.id, balance) == balance
        lines = []
        for on, _, out, into, running in paper.rows:
            lines.append((day(on), money(into) if into else -money(out)))
            balance += lines[-1][1] * sign
            assert money(running) == balance
        entries = [e for e in world.ledger.touching(account.id) if e.date <= paper.date]
        cleared = [e for e in entries if e.status_in(account.id) != "uncleared"]
        own = [e for e in cleared if Month.of(e.date) == Month.of(paper.date)]
        assert Counter(lines) == Counter((e.date, e.into(account.id)) for e in own)
        assert money(terms["closing"]) == balance == sign * sum(e.into(account.id) for e in cleared)
        moved = money(terms["into"]) - money(terms["out"])
        assert money(terms["opening"]) + moved * sign == balance
        closings[account.id] = balance


def entries_on(world, on):
    return [entry.amount for entry in world.ledger.entries.values() if entry.date == day(on)]


def pay_slips_tie(world):
    for paper, terms in printed(world, "pay slip"):
        taken = {name: money(amount) for name, amount in paper.rows}
        assert money(terms["taken"]) == sum(taken.values())
        assert money(terms["gross"]) - sum(taken.values()) == money(terms["net"])
        assert money(terms["net"]) in entries_on(world, terms["date"])
        assert abs(taken["Social Security"] - money(terms["gross"]).times("0.062")) <= 1


def confirmations_tie(world):
    for paper, terms in printed(world, "trade confirmation"):
        trade, [(side, symbol, quantity, price, amount)] = (
            world.brokerage.activity[terms["reference"]],
            paper.rows,
        )
        assert (side, symbol) == ({"buy": "Bought", "sell": "Sold"}[trade.kind], trade.symbol)
        assert (number(quantity), number(price)) == (abs(trade.quantity), trade.price)
        assert (money(amount), day(terms["settles"])) == (abs(trade.amount), trade.settles)


def receipts_tie(world):
    for paper, terms in printed(world, "receipt"):
        assert sum(money(price) for _, price in paper.rows) == money(terms["total"])
        assert -money(terms["total"]) in entries_on(world, terms["date"])


def priced(world, kind):
    """Yields the documents of a kind with quantities and prices, once each is seen to add up."""
    for paper, terms in printed(world, kind):
        amounts = [money(price) * int(count) for _, count, price, _ in paper.rows]
        assert amounts == [money(row[-1]) for row in paper.rows]
        assert sum(amounts) == money(terms["total"])
        yield paper, terms


def booked(world):
    return {one.claim: one for one in world.payables.invoices.values()}


def entries_with(world, name):
    payees = [id for id, payee in world.household.payees.items() if payee.name == name]
    return [entry for entry in world.ledger.entries.values() if entry.payee in payees]


def invoices_tie(world):
    """Of a vendor's that was revised, one copy is in force. Our own are paid in full or in part."""
    copies = {}
    for paper, terms in priced(world, "invoice"):
        if paper.issuer == world.household.name:
            paid = [e for e in entries_with(world, terms["customer"]) if e.date > paper.date]
            named = [e.amount for e in paid if terms["number"] in e.memo]
            assert named == [money(terms["total"])] or 0 < sum(e.amount for e in paid) < money(
                terms["total"]
            )
        else:
            stated = money(terms["total"]), terms["account"], day(terms["due"])
            copies.setdefault((paper.issuer, terms["number"]), []).append(stated)
    for claim, stated in copies.items():
        one = booked(world)[claim]
        assert stated.count((one.amount, one.remit_to, one.due)) == 1


def reminders_tie(world):
    for paper, terms in printed(world, "reminder"):
        for serial, work, due, amount in paper.rows:
            one = booked(world)[paper.issuer, serial]
            assert (work, day(due), money(amount)) == (one.work, one.due, one.amount)
        assert sum(money(row[-1]) for row in paper.rows) == money(terms["total"])


def time_sheets_tie(world):
    """The invoice bills all the hours on site."""
    for paper, terms in printed(world, "time sheet"):
        [copy] = (
            one for one, its in printed(world, "invoice") if its["number"] == terms["invoice"]
        )
        assert sum(int(row[2][:2]) - int(row[1][:2]) for row in paper.rows) == int(copy.rows[0][1])


def orders_tie(world):
    """An order has the items and quantities that the vendor has invoiced."""
    invoiced = [(one.issuer, [row[:2] for row in one.rows]) for one, _ in printed(world, "invoice")]
    for paper, terms in priced(world, "purchase order"):
        assert (terms["vendor"], [row[:2] for row in paper.rows]) in invoiced


def deliveries_tie(world):
    orders = {terms["number"]: paper for paper, terms in printed(world, "purchase order")}
    for paper, terms in printed(world, "delivery note"):
        received, ordered = dict(paper.rows), dict(row[:2] for row in orders[terms["order"]].rows)
        assert received.keys() == ordered.keys()
        assert all(0 < int(received[item]) <= int(ordered[item]) for item in ordered)


def credit_notes_tie(world):
    """One may name an invoice that is not in the books, with two digits of the number swapped."""
    for paper, terms in printed(world, "credit note"):
        alike = [i for (payee, serial), i in booked(world).items() if payee == paper.issuer
                 and sorted(serial) == sorted(terms["invoice"])]  # fmt: skip
        assert 0 < money(paper.rows[0][1]) == money(terms["total"]) < alike[0].amount


def quotes_tie(world):
    """One for work that has been invoiced came before the invoice."""
    for paper, _ in priced(world, "quote"):
        work = paper.issuer, paper.rows[0][0]
        dates = [one.received for one in booked(world).values() if (one.payee, one.work) == work]
        assert paper.date <= max(dates, default=world.today)


def utility_bills_tie(world):
    household = world.household
    bills = {household.payees[one.payee].name: one.amount for one in household.bills.values()}
    for paper, terms in priced(world, "utility bill"):
        assert number(terms["estimate"]) - number(terms["previous"]) == int(paper.rows[0][1])
        assert money(terms["total"]) == bills[paper.issuer]


def agreements_tie(world):
    """Nothing was paid to the firm as a deposit before it was signed."""
    for paper, terms in printed(world, "agreement"):
        deposits = [e.date for e in entries_with(world, paper.issuer) if e.memo == "Deposit"]
        assert len(deposits) == ("deposit" in terms)
        assert all(day(terms["date"]) < on for on in deposits)


TIES = {
    "statement": statements_tie, "pay slip": pay_slips_tie, "trade confirmation": confirmations_tie,
    "receipt": receipts_tie, "invoice": invoices_tie, "reminder": reminders_tie,
    "time sheet": time_sheets_tie, "purchase order": orders_tie, "delivery note": deliveries_tie,
    "credit note": credit_notes_tie, "quote": quotes_tie, "utility bill": utility_bills_tie,
    "agreement": agreements_tie,
}  # fmt: skip
UNTIED = {
    "office/match-a-statement": "statement",
    "office/dispute-a-confirmation": "trade confirmation",
}
"""The templates whose work is to find where a document and the books disagree."""


def test_a_generated_offices_documents_tie_to_the_books(world):
    kinds = Counter(one.kind for one in world.state(Office).documents.values())
    assert (kinds["statement"], kinds["trade confirmation"], kinds["receipt"]) == (12, 3, 2)
    assert kinds["pay slip"] >= 2
    for kind in kinds:
        TIES[kind](world)


@pytest.mark.parametrize("seed", [0, 1, 1001])
def test_every_kind_of_document_in_the_tasks_ties_to_the_books(case_of, seed):
    met = set()
    for template in select(["office/*"]):
        world = case_of(template.id, seed).world
        met |= (kinds := {one.kind for one in world.state(Office).documents.values()})
        if untied := UNTIED.get(template.id):
            with pytest.raises(AssertionError):
                TIES[untied](world)
        # The purchase that the register lacks may have a receipt.
        for kind in kinds - {"policy", untied, untied == "statement" and "receipt"}:
            TIES[kind](world)
    assert met == {*get_args(DocumentKind)}


def test_a_receipt_that_does_not_add_up_is_not_printed(world):
    purchase = next(e for e in world.ledger.entries.values() if e.kind == "bank" and e.amount < 0)
    with pytest.raises(ValueError, match="do not add up"):
        receipt(world, purchase, [("Tea", -purchase.amount + 1)])


def test_a_statement_leaves_out_what_the_bank_has_not_cleared():
    world = generate(0, Profile(months=4))
    checking, month = world.ledger.accounts["checking"], world.month.plus(-1)
    before, payee = statement(world, checking, month), next(iter(world.household.payees))
    world.ledger.post(
        month.first, "checking", dollars(-5), payee=payee, category="coffee", status="uncleared"
    )
    assert statement(world, checking, month) == before


def test_the_pages_hold_each_row_once_and_find_looks_in_them_all():
    world, _ = find_template("office/match-a-statement").build(1)
    longest = max(world.ask(ListDocuments()), key=lambda row: row.pages)
    numbers = range(1, longest.pages + 1)
    pages = [world.ask(ReadDocument(document=longest.id, page=number)) for number in numbers]
    assert longest.pages > 1
    rows = tuple(row for page in pages for row in page.rows)
    assert rows == world.state(Office).documents[longest.id].rows
    assert [bool(page.head) for page in pages] == [True] + [False] * (len(pages) - 1)
    [match] = world.ask(FindInDocument(document=longest.id, text="cLoSiNg"))
    assert (match.page, match.text) == (longest.pages, "Closing balance")


def test_find_takes_a_figure_without_its_commas_and_looks_in_the_headings(world):
    paper, terms = next(pair for pair in printed(world, "pay slip") if "," in pair[1]["gross"])

    def found(text):
        return [match.text for match in world.ask(FindInDocument(document=paper.id, text=text))]

    gross = terms["gross"]
    assert found(money(gross).plain) == found(gross.replace(",", "")) == found(gross) == [gross]
    assert found("deduction") == ["Deduction", "Total deductions"]
