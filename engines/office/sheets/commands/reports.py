"""The command that opens another app's report as a workbook."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any, Literal

from pydantic import Field, ValidationError

from ....brokerage.portfolio import GetPortfolio, ListActivity, ListGains, ListLots
from ....dates import Month
from ....household.register import ListTransactions
from ....household.reports import GetMonthlyTotals, GetSpending
from ....money import Money
from ....refusals import Refusal, complaints
from ....requests import Call, Command, Request
from ....world import World
from ..notation import CURRENCY, DATE, NUMBER, serial
from ..ranges import LAST_ROW
from ..records import Cell, Sheet
from .workbooks import add_scratch, fitted

Report = Literal[
    "list_transactions", "get_spending", "get_monthly_totals", "get_portfolio", "list_lots",
    "list_activity", "list_gains",
]  # fmt: skip
Table = list[Sequence[object]]


def cell_of(value: object) -> Cell:
    """Returns the cell that holds a value. A text stays text, whatever it looks like."""
    match value:
        case Cell():
            return value
        case Money():
            return Cell(int(value) / 100, format=CURRENCY)
        case bool():
            return Cell("Yes" if value else "No")
        case int() | float():
            return Cell(float(value))
        case Decimal():
            return Cell(float(value), format=NUMBER)
        case date():
            return Cell(serial(value), format=DATE)
        case Month():
            return Cell(serial(value.first), format="mmm yyyy")
        case _:
            return Cell(str(value or ""))


def _table(records: Iterable[object], fields: str) -> Table:
    names = fields.split()
    rows = ([getattr(record, name) for name in names] for record in records)
    return [[name.replace("_", " ").capitalize() for name in names], *rows]


def _transactions(world: World, query: ListTransactions) -> Table:
    """Returns every page of a register, with a row for each part of a split."""
    first = world.ask(query.model_copy(update={"page": 1}))
    if first.count >= LAST_ROW:
        raise Refusal(f"A sheet holds {LAST_ROW:,} rows. Narrow the dates first.")
    table: Table = [["Date", "Account", "Payee", "Category", "Memo", "Amount"]]
    accounts, categories = world.ledger.accounts, world.household.categories
    for page in range(1, first.pages + 1):
        for one in world.ask(query.model_copy(update={"page": page})).transactions:
            parts = [part for part in one.parts if query.category in (None, "", part.category)]
            shares = [(categories[part.category].name, part.amount) for part in parts]
            table += (
                [one.date, accounts[one.account].name, one.payee, category, one.memo, amount]
                for category, amount in shares or [("", one.amount)]
            )
    return table


def _report(world: World, query: Request) -> tuple[str, Table]:
    match query:
        case ListTransactions():
            return "Transactions", _transactions(world, query)
        case GetSpending():
            rows = world.ask(query).rows
            return "Spending", _table(rows, "name transactions monthly_average spent")
        case GetMonthlyTotals():
            fields = "month income expenses net assets debts net_worth"
            return "Monthly totals", _table(world.ask(query), fields)
        case GetPortfolio():
            rows = world.ask(query).positions
            return "Positions", _table(rows, "symbol name kind quantity last value basis gain")
        case ListLots():
            fields = "symbol acquired quantity basis wash_sale value gain long_term"
            return "Tax lots", _table(world.ask(query), fields)
        case ListActivity():
            return "Activity", _table(world.ask(query), "date kind symbol quantity price amount")
        case _:
            assert isinstance(query, ListGains)
            fields = "symbol acquired closed quantity proceeds basis disallowed gain long_term"
            return "Realized gains", _table(world.ask(query).sales, fields)


class OpenReport(Command):
    """Copy all the rows that a query gives, from every page, into a new workbook of your own."""

    query: Report
    arguments: dict[str, Any] = Field(default={}, description="The query's own.")

    def apply(self, world: World) -> str:
        try:
            query = Request.from_call(Call(name=self.query, arguments=self.arguments))
        except ValidationError as error:
            faults = " ".join(f"{name}: {text}" for name, text in complaints(error).items())
            raise Refusal(faults, field="arguments") from None
        name, table = _report(world, query)
        cells = {
            (row, column): replace(cell_of(value), bold=True) if row == 1 else cell_of(value)
            for row, values in enumerate(table, 1)
            for column, value in enumerate(values, 1)
        }
        book = add_scratch(world, name, (fitted(Sheet(name, frozen=1).put(cells)),))
        return f"Opened {len(table) - 1:,} rows in {book.name}, whose id is {book.id}."
