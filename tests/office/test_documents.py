"""Every document ties to the ledger, as read back from what is printed on it."""

from collections import Counter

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
from tellerbox.engines.office.records import Office
from tellerbox.tasks import day, money, number
from tellerbox.tasks.registry import find_template, select

SEEDS = [0, 1, 2, 3, 1001, 1002]


def printed(world, kind):
    found = [one for one in world.state(Office).documents.values() if one.kind == kind]
    return [(one, {t.key: t.value for t in (*one.head, *one.totals)}) for one in found]


@pytest.fixture(scope="module", params=SEEDS)
def world(request):
    """A month has been closed in it, so that the clock has brought documents too."""
    profile = Profile(invests=True, months=4, apps=["office"])
    return generate(request.param, profile).after(CloseMonth())


def test_a_statement_lists_its_months_entries_and_runs_on_from_the_last(world):
    closings, accounts = {}, {one.name: one for one in world.ledger.accounts.values()}
    statements = sorted(printed(world, "statement"), key=lambda pair: pair[0].date)
    assert len(statements) == 12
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


def test_a_pay_slip_comes_to_its_deposit(world):
    slips = printed(world, "pay slip")
    assert len(slips) >= 2
    for paper, terms in slips:
        taken = {name: money(amount) for name, amount in paper.rows}
        assert money(terms["taken"]) == sum(taken.values())
        assert money(terms["gross"]) - sum(taken.values()) == money(terms["net"])
        assert money(terms["net"]) in entries_on(world, terms["date"])
        assert abs(taken["Social Security"] - money(terms["gross"]).times("0.062")) <= 1


def test_a_confirmation_has_its_trades_terms(world):
    confirmations = printed(world, "trade confirmation")
    assert len(confirmations) == 3
    for paper, terms in confirmations:
        trade, [(side, symbol, quantity, price, amount)] = (
            world.brokerage.activity[terms["reference"]],
            paper.rows,
        )
        assert (side, symbol) == ({"buy": "Bought", "sell": "Sold"}[trade.kind], trade.symbol)
        assert (number(quantity), number(price)) == (abs(trade.quantity), trade.price)
        assert (money(amount), day(terms["settles"])) == (abs(trade.amount), trade.settles)


@pytest.mark.parametrize("template", select(["office/*"]), ids=lambda template: template.id)
def test_a_tasks_receipts_invoices_and_orders_add_up_and_are_in_the_books(template):
    for seed in SEEDS[:3]:
        world, _ = template.build(seed)
        receipts = printed(world, "receipt")
        assert receipts
        for paper, terms in receipts:
            assert sum(money(price) for _, price in paper.rows) == money(terms["total"])
            if template.id != "office/match-a-statement":  # Its register lacks a purchase.
                assert -money(terms["total"]) in entries_on(world, terms["date"])
        for kind in ("invoice", "purchase order", "quote"):
            for paper, terms in printed(world, kind):
                amounts = [money(price) * int(count) for _, count, price, _ in paper.rows]
                assert amounts == [money(row[-1]) for row in paper.rows]
                assert sum(amounts) == money(terms["total"])
        copies = {}  # Of an invoice that was revised, one copy is in force.
        for paper, terms in printed(world, "invoice"):
            stated = money(terms["total"]), terms["account"], day(terms["due"])
            copies.setdefault((paper.issuer, terms["number"]), []).append(stated)
        booked = {one.claim: one for one in world.payables.invoices.values()}
        for claim, stated in copies.items():
            one = booked[claim]
            assert stated.count((one.amount, one.remit_to, one.due)) == 1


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
