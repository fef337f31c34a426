"""Random streams of every request, valid or not, on generated and imported worlds."""

import random
from collections import Counter
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError
from tellerbox.engines import GetBudget, GetMonthlyTotals, Profile, Refusal, World, generate
from tellerbox.engines.filings.library import Library
from tellerbox.engines.history.timeline import Timeline
from tellerbox.engines.office.records import Office
from tellerbox.engines.requests import Call, Command, Request
from tellerbox.engines.tools import read_as_json
from tellerbox.importers.household import world_from
from tellerbox.importers.statements import Line, Statement, StatementAccount

COMMANDS = sorted(name for name, kind in Request.kinds.items() if issubclass(kind, Command))
QUERIES = sorted(set(Request.kinds) - set(COMMANDS))
SENDING = {"transfer_funds", "make_payment", "fund_goals", "deposit_funds", "withdraw_funds"}
JUNK = [
    None,
    "",
    "\x1f",
    "nowhere",
    -1,
    0,
    "0.001",
    "9" * 13,
    1e300,
    [],
    {},
    True,
    "1000-01",
    "é\0",
]
NAMES = ["Medical", "Bank Fees", "Income", "Bank", "a:b", "日本", *(f"Name {n}" for n in range(30))]
LINES = [
    Line(date(2024, 1, 31), "Employer", Decimal("900.00")),
    Line(date(2024, 2, 3), "Grocer", Decimal("-45.10"), category="Food"),
    Line(date(2024, 2, 9), "Lender", Decimal("-7.00"), category="Debt Interest & Fees"),
    Line(date(2024, 2, 29), "Cafe", Decimal("-4.50"), pending=True),
]


def imported(*kinds, lines=LINES, currency=None):
    accounts = [StatementAccount("Mine", kind, Decimal("250.00"), lines) for kind in kinds]
    return world_from(Statement(accounts, currency, []), undated=date(2024, 3, 1))


WORLDS = {
    "generated": lambda: generate(0, Profile(invoices=True, apps=["office"])),
    "investing": lambda: generate(0, Profile(invests=True)),
    "card only": lambda: imported("card"),
    "empty": lambda: imported("checking", lines=[]),
    "several accounts": lambda: imported("card", "savings", "checking"),
    "foreign": lambda: imported("checking", currency="HUF"),
}


def draw_call(rng, world, name):
    """Mostly values that fit the world, with now and then one that fits nothing."""
    household, ledger, brokerage = world.household, world.ledger, world.brokerage

    def one(ids):
        ids = list(ids) or ["nowhere"]
        return rng.choice(rng.choice([ids, ids[:3], ids[-3:], ids[-1:]]))

    by_hand = [id for id, entry in ledger.entries.items() if entry.kind == "manual"]
    entry = ledger.entries.get(one(rng.choice([ledger.entries, by_hand or ledger.entries])))
    row, size = (entry.id, abs(entry.amount)) if entry else ("nowhere", world.ledger.net_worth())
    ends = household.categories if name == "move_budget" else ledger.accounts
    signed = name in ("add_transaction", "edit_transaction", "allocate_budget")
    amount = f"{rng.choice(['', '-']) if signed else ''}{rng.choice([1, 20, 150, 4000])}.25"
    filing = one(f.id for f in Library(world).filings(world.market.listings[0].symbol)[:6])
    passage = "nowhere"
    if name in ("highlight_passage", "submit_memo") and filing != "nowhere":
        passage = one(Library(world).document(filing).passages)
    office = world.state(Office) if "office" in world.apps else Office()
    values = {
        "document": one(office.documents),
        "attachments": [one(office.documents)],
        "message": one(office.received),
        "thread": one(message.thread for message in office.received.values()),
        "to": one(office.contacts),
        "filing": filing,
        "passage": passage,
        "highlight": one(world.desk.highlights),
        "points": [{"topic": "revenue", "value": amount, "sources": [passage]}],
        "rating": rng.choice(["buy", "hold", "sell"]),
        "confidence": rng.random(),
        "period": f"FY{rng.randint(2016, 2027)}",
        "line": rng.choice(["revenue", "pe", "deposits"]),
        "basis": rng.choice(["net_income", "ebitda"]),
        **dict.fromkeys(["text", "thesis", "reason", "subject", "body"], rng.choice(NAMES)),
        **dict.fromkeys(["cash_flow", "figure", "multiple", "net_debt", "shares"], amount),
        **{rate: rng.randint(0, 12) for rate in ("growth", "discount_rate", "terminal_growth")},
        "account": one(ledger.accounts),
        "alert": one(brokerage.alerts if "price" in name else household.alerts),
        "bill": one(household.bills),
        "invoice": one(world.payables.invoices),
        "request": one(id for id, r in world.payables.requests.items() if r.status == "pending"),
        "remit_to": "1234-567890",
        "category": one(household.categories),
        "debt": one(household.debts),
        "goal": one(household.goals),
        "into": one(household.payees),
        "payee": one(household.payees),
        "source": one(ends),
        "target": amount if name.endswith(("_goal", "_memo")) else one(ends),
        "transaction": row,
        "transactions": [row, one(ledger.entries)][: rng.randint(1, 2)],
        "parts": [
            {"category": one(household.categories), "amount": share}
            for share in ("0.01", (size - 1).plain)
        ],
        "date": str(world.today - timedelta(rng.choice([-1, 0, 0, 3, 40]))),
        "due": world.month.plus(rng.randint(-1, 9))
        if name.endswith("_goal")
        else str(world.today + timedelta(rng.randint(0, 35))),
        "autopay": rng.choice(
            ["off", "minimum", "statement"] if name == "set_autopay" else [True, False]
        ),
        "frequency": rng.choice(["once", "monthly", "quarterly", "yearly"]),
        "symbol": one(listing.symbol for listing in world.market.listings[:3]),
        "side": rng.choice(["buy", "buy", "sell"]),
        "quantity": rng.randint(1, 3),
        "order": one(order.id for order in brokerage.live_orders()),
        "watchlist": one(brokerage.watchlists),
        "test": rng.choice(["above", "below"]),
        "price": rng.choice(["1.25", "900"]),
        "statement": rng.choice(["income", "balance", "cash_flow"]),
        "year": rng.randint(2016, 2027),
        "expression": f"{amount} / {rng.randint(0, 3)}",
        "priority": rng.randint(1, 5),
        "seconds": rng.choice([0.5, 50_000, 86_400]),
        **dict.fromkeys(["amount", "balance", "plan", "extra"], amount),
        **dict.fromkeys(["name", "group", "memo", "search"], rng.choice(NAMES)),
        **dict.fromkeys(["adjust", "carry", "cleared", "unread"], rng.random() < 0.5),
        **dict.fromkeys(["month", "start", "end"], world.month.plus(-rng.randint(0, 2))),
    }
    if name == "highlight_passage":
        values["start"] = 0
    if "sheets" in Request.kinds[name].__module__:
        values |= {"workbook": one(office.workbooks), "rows": [[amount, "=A1*2"]], "by": "A"}
        values |= {"range": "A1:B3", "source": "A1:B1", "to": "A1:B3", "lines": "rows"}
        values |= {"query": "get_spending"}
    resting = {"type": "limit", "limit": "1.25", "duration": "gtc"}
    arguments = {
        field: rng.choice(JUNK) if rng.random() < 0.05 else values[field]
        for field, info in Request.kinds[name].model_fields.items()
        if info.is_required() or (field in values and rng.random() < 0.5)
    }
    if name == "place_order" and rng.random() < 0.7:
        arguments |= resting
    return Call(name=name, arguments=arguments)


def assert_the_books_balance(world):
    ledger, balances = world.ledger, Counter()
    for entry in ledger.entries.values():
        assert (entry.payee is None) != (entry.counter is None)
        assert not entry.parts or sum(part.amount for part in entry.parts) == entry.amount
        balances[entry.account] += int(entry.amount)
        balances[entry.counter] -= int(entry.amount)
    assert all(ledger.balance(id) == balances[id] for id in ledger.accounts)
    assert balances["brokerage"] == sum(a.amount for a in world.brokerage.activity.values())
    assert balances["holdings"] == sum(lot.cost for lot in world.brokerage.lots.values())
    budget = world.ask(GetBudget())
    assert sum(balances[a.id] for a in ledger.accounts.values() if a.on_budget) == (
        budget.to_budget + budget.held + sum(row.available for row in budget.categories)
    )


def earned(world):
    return sum(row.net for row in world.ask(GetMonthlyTotals(start=world.household.since)))


@pytest.mark.parametrize("start", WORLDS)
@settings(max_examples=8)
@given(seed=st.integers(0, 2**32))
def test_any_stream_conserves_money_and_a_refusal_changes_nothing(start, seed):
    rng, first = random.Random(seed), WORLDS[start]()
    world, timeline, digest = first.copy(), Timeline(first), first.digest()
    for name in rng.sample(COMMANDS * 2, len(COMMANDS) * 2):
        worth = world.ledger.net_worth()
        try:
            command = Command.from_call(draw_call(rng, world, name))
            world.apply(command)
        except (Refusal, ValidationError):
            assert world.digest() == digest
            continue
        digest = world.digest()
        timeline.apply(
            Command.from_call(Call.model_validate_json(command.call().model_dump_json()))
        )
        assert_the_books_balance(world)
        assert name not in SENDING or world.ledger.net_worth() == worth
    # These two build an index for each new date, and have property tests of their own.
    for name in sorted(set(QUERIES) - {"query_facts", "search_filings"}):
        with suppress(Refusal, ValidationError):
            read_as_json(world, Request.from_call(draw_call(rng, world, name)))
    assert world.ledger.net_worth() - first.ledger.net_worth() == earned(world) - earned(first)
    assert world.digest() == timeline.world.digest() == World.load(world.dump()).digest() == digest
    assert all(change.text for change in timeline.changes())


def test_the_streams_carry_out_every_command_and_a_good_share_of_all():
    rng, world, done = random.Random(0), WORLDS["generated"](), Counter()
    tries = dict.fromkeys(COMMANDS, 40) | {"close_month": 2, "next_trading_day": 5}
    tries["move_budget"] = 120  # Few pairs of envelopes have the money for it.
    for name in rng.sample(list(tries), counts=tries.values(), k=sum(tries.values())):
        with suppress(Refusal, ValidationError):
            world.apply(Command.from_call(draw_call(rng, world, name)))
            done[name] += 1
    assert sorted(done) == COMMANDS
    assert 0.33 < done.total() / sum(tries.values()) < 0.9
    assert_the_books_balance(world)
