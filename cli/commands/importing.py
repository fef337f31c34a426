"""`tellerbox import statement` and `import companyfacts`."""

from contextlib import closing
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal

import typer

from ...engines import World
from ...engines.history.snapshot import Snapshot
from ...importers.companyfacts import read_companyfacts, world_of
from ...importers.companyfacts.concepts import CONCEPTS
from ...importers.household import world_from
from ...importers.statements import Options, read_statement
from ...store.store import Store
from ..terminal import AsJson, print_json

Column = Annotated[str | None, typer.Option(help="A heading, or a column's number from 1.")]


def statement(
    file: Annotated[Path, typer.Argument(help="A bank's CSV, OFX or QFX export.")],
    dates: Annotated[
        Literal["day-first", "month-first", "year-first"] | None,
        typer.Option(help="What 02/03/24 means."),
    ] = None,
    charges: Annotated[
        Literal["positive", "negative"] | None, typer.Option(help="How money out is written.")
    ] = None,
    decimal: Annotated[
        Literal["point", "comma"] | None, typer.Option(help="The decimal mark.")
    ] = None,
    date_column: Column = None,
    payee_column: Column = None,
    amount_column: Column = None,
    debit_column: Column = None,
    credit_column: Column = None,
    encoding: Annotated[str | None, typer.Option(help="A codec, such as cp1250.")] = None,
    separator: Annotated[
        str | None, typer.Option(help="What splits a CSV's cells: one sign, or 'tab'.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    options = Options(
        dates=dates,
        charges=charges,
        decimal=decimal,
        date_column=date_column,
        payee_column=payee_column,
        amount_column=amount_column,
        debit_column=debit_column,
        credit_column=credit_column,
        encoding=encoding,
        separator=separator,
    )
    read = read_statement(file, options)
    id = _keep(world_from(read, undated=date.today()))
    for note in read.notes:
        typer.echo(f"Note: {note}", err=True)
    lines = [line for account in read.accounts for line in account.lines]
    if as_json:
        listed = [{"date": t.date, "payee": t.payee, "amount": t.amount} for t in lines]
        print_json({"world": id, "transactions": listed})
    else:
        balances = [
            f"{account.name} has a cleared balance of {account.closing_balance:,.2f}."
            for account in read.accounts
            if account.closing_balance is not None
        ]
        total = sum(line.amount for line in lines)
        _say(f"{len(lines)} transactions, summing to {total:,.2f},", id, *balances)


def companyfacts(
    files: Annotated[list[Path], typer.Argument(help="The SEC's companyfacts JSON files.")],
    as_json: AsJson = False,
) -> None:
    notes: dict[Path, list[str]] = {file: [] for file in files}
    world = world_of([read_companyfacts(file, notes[file]) for file in files])
    id = _keep(world)
    for file, said in notes.items():
        for note in said:
            typer.echo(f"Note: {file}: {note}", err=True)
    years = {symbol: world.coverage().years(symbol) for symbol in world.filers}
    if as_json:
        companies = [
            {"name": filer.name, "symbol": symbol, "cik": filer.cik, "years": [
                {"fiscal_year": int(year.id[2:]), "period_end": year.end}
                | {line: _number(year.figures.get(line)) for line in CONCEPTS}
                for year in years[symbol]
            ]}
            for symbol, filer in world.filers.items()
        ]  # fmt: skip
        print_json({"world": id, "companies": companies})
    else:
        _say(", ".join(f"{s} ({y[0].id} to {y[-1].id})" for s, y in years.items()), id)


def _number(value: Decimal | None) -> float | None:
    return None if value is None else int(value) if value == int(value) else float(value)


def _keep(world: World) -> str:
    with closing(Store()) as store:
        return store.create(Snapshot.of(world), scratch=False)


def _say(what: str, id: str, *details: str) -> None:
    typer.echo("\n".join([f"Imported {what} into the world {id}.", *details]))
    typer.echo(f"Run `tellerbox serve`, then open http://127.0.0.1:8000/open/{id}")
