"""The check of a spreadsheet model, which changes its inputs and works it out again."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from itertools import chain, groupby, product
from typing import Literal

from ....engines import Money, Month, Rng, World
from ....engines.history.tables import Change
from ....engines.money import ZERO
from ....engines.office.records import Office
from ....engines.office.sheets.calculation import Calculation, Result, calculated
from ....engines.office.sheets.commands.history import Edit
from ....engines.office.sheets.notation import date_of, serial, shown
from ....engines.office.sheets.ranges import LAST_COLUMN, Place, Range, name_of
from ....engines.office.sheets.records import BLANK, Cell, Sheet, Sheets, Value, Workbook
from ....engines.office.sheets.references import REFERENCE
from ...checks import Check, Move, Outcome, Verdict

Spot = tuple[int, Place]
"""A sheet's index, and a place on it."""
Inputs = Mapping[Spot, Value]
_RATE_SLACK = 0.000_005
_EXTRA = 0, 0
"""The place under which a row that does not belong is a fault."""


def edits_to(book: Workbook, solved: Sheets, outcome: Outcome) -> list[Change]:
    """Returns the changes to a workbook that keep its name, and all that `solved` keeps of it.

    A value must stay in the row of its label, so a list that is sorted in one column is not kept.
    """
    kept = _labelled(book.sheets) & _labelled(solved)
    labels, formulas = {label for label, _ in kept}, min(map(_formulas, (book.sheets, solved)))

    def is_whole(sheets: Sheets) -> bool:
        rows = _values(sheets, outcome.start.today)  # A formula may stand for a label.
        held = Counter(pair for row in rows for pair in product(row & labels, row))
        return kept <= held and _formulas(sheets) >= formulas

    own = (c for c in outcome.changes if (c.table, c.id) == ("office.workbooks", book.id))
    return [c for c in own if c.after and c.after.name == book.name and is_whole(c.after.sheets)]


def _labelled(sheets: Sheets) -> Counter[tuple[Value, Value]]:
    """Counts the typed values, each with the first of its row."""
    rows = (row for sheet in sheets for row in sheet.rows)
    typed = ([_plain(c.value) for c in row if c.is_filled and not c.formula] for row in rows)
    return Counter((row[0], value) for row in typed for value in {*row})


def _formulas(sheets: Sheets) -> int:
    filed = (sheet for sheet in sheets if not sheet.is_scratch)
    return sum(bool(cell.formula) for sheet in filed for _, cell in sheet.cells())


def _values(sheets: Sheets, today: date) -> Iterator[set[Value]]:
    """Yields what the cells of each row of the filed sheets come to."""
    worked = calculated(sheets, today)
    for index in (index for index, sheet in enumerate(sheets) if not sheet.is_scratch):
        for _, row in groupby(worked.results(index), lambda cell: cell[0][0]):
            yield {_plain(result.value) for _, result in row}


def _plain(value: Value) -> Value:
    return " ".join(value.casefold().split()) if isinstance(value, str) else value


def _tables(sheet: Sheet) -> Iterator[tuple[int, int]]:
    """Yields each row of a table, after the row of its bold headings. A blank row ends a table."""
    head = 0
    for number, row in enumerate(sheet.rows, 1):
        if row[1:] and all(cell.bold for cell in row):
            head = number
        elif not row:
            head = 0
        elif head:
            yield head, number


def _matched(model: Sheet, given: Mapping[Place, Value]) -> Iterator[tuple[Place, Place | None]]:
    """Yields each filled cell of a model's tables, with the one under its label and heading."""
    where: dict[Value, list[Place]] = {}
    for place, value in given.items():
        where.setdefault(_plain(value), []).append(place)
    for head, row in _tables(model):
        # A note may repeat a heading, so the table is where most of its headings are.
        headings = [where.get(_plain(cell.value), []) for cell in model.rows[head - 1]]
        beside = Counter(row for places in headings for row in {row for row, _ in places})
        top, left = max(headings[0], key=lambda place: beside[place[0]], default=(0, 0))
        labelled = where.get(_plain(model.cell((row, 1)).value), [])
        line = next((r for r, c in labelled if c == left and r > top), None)
        for column in (n for n, cell in enumerate(model.rows[row - 1], 1) if cell.is_filled):
            across = next((c for r, c in headings[column - 1] if r == top), None)
            yield (row, column), (line, across) if line and across else None


def _strays(held: Mapping[Place, Value], found: Collection[Place]) -> Iterator[int]:
    """Yields the rows that lie among those `found` of a list, with anything in its columns."""
    lines, columns = {row for row, _ in found}, {column for _, column in found}
    for (row, column), value in held.items():
        if value and column in columns and row not in lines and min(lines) < row < max(lines):
            yield row


def references(cell: Cell) -> list[str]:
    """Returns the cells and ranges that a cell's formula reads."""
    return [found["cells"] for found in REFERENCE.finditer(cell.formula) if found["cells"]]


def kind_of(one: Result) -> Literal["blank", "figure", "formula", "text"]:
    """A formula that reads no cell, such as `=500`, is as good as typed."""
    if references(one.cell):
        return "formula"
    return "figure" if isinstance(one.value, float) else "text" if one.value else "blank"


def _made_up(
    model: Sheet, found: Mapping[Place, Place], kinds: Mapping[Place, str]
) -> Iterator[int]:
    """Yields the rows of a sheet that are none of the model's, and look like its tables' records.

    Such a row has a typed figure. It agrees with a list's first in the kinds of three cells, or
    lies among the rows of a table that is wider than a label and a value.
    """
    lines, tables = {row for row, _ in found.values()}, [*_tables(model)]
    others = sorted({row for row, _ in kinds} - lines)
    for head in dict(tables):
        record = [at[1] for place, at in found.items() if place[0] == head + 1]
        own = {row for top, row in tables if top == head}
        held = [at[0] for place, at in found.items() if place[0] in own]
        first = [model.cell(place) for place in found if place[0] == head + 1]
        wanted = [
            "formula" if cell.formula else "text" if isinstance(cell.value, str) else "figure"
            for cell in first
        ]
        is_list = len(wanted) - wanted.count("formula") > 1
        for row in others if record[2:] else ():
            given = [kinds.get((row, column)) for column in record]
            alike = [kind for kind, other in zip(wanted, given, strict=True) if kind == other]
            is_among = min(held) < row < max(held) and "figure" in given
            if is_among or (is_list and len(alike) > 2 and "figure" in alike):
                yield row


def _gaps(model: Sheet, found: Mapping[Place, Place]) -> Iterator[tuple[Place, Place]]:
    """Yields each cell that a model's tables leave empty, with where it now is."""
    for head, row in _tables(model):
        for column in range(2, len(model.rows[head - 1]) + 1):
            label, first = found.get((row, 1)), found.get((head + 1, column))
            if label and first and not model.cell((row, column)).is_filled:
                yield (row, column), (label[0], first[1])


def _varied(cells: Sequence[Cell], rng: Rng, turn: int) -> list[Value]:
    """Texts change places, and dates move by a month or a year, often to a first or last day.

    Numbers are scaled. They stay in order if they were, and else each takes every place in turn.
    """
    if days := [day for cell in cells if (day := date_of(cell.value, cell.format))]:
        months = (Month.of(day).plus(rng.choice((-1, 0, 1) * 3 + (-12,))) for day in days)
        return [serial(rng.choice((m.first, m.last, m.first.replace(day=15)))) for m in months]
    numbers = [cell.value for cell in cells if isinstance(cell.value, float)]
    if len(numbers) < len(cells):
        return rng.shuffled([cell.value for cell in cells])
    factors = (rng.choice((rng.integer(70, 95), rng.integer(105, 140))) for _ in numbers)
    digits = 4 if "%" in cells[0].format else 0 if all(n.is_integer() for n in numbers) else 2
    scaled = [round(n * factor / 100, digits) for n, factor in zip(numbers, factors, strict=True)]
    at = turn % len(scaled)
    return [*(sorted(scaled) if numbers == sorted(numbers) else scaled[at:] + scaled[:at])]


def _worked(
    sheets: Sheets, inputs: Inputs, today: date, aside: Collection[Spot] = ()
) -> Calculation:
    """Works sheets out on other inputs, with a copy of each cell in `aside` past their edge."""
    changed = [
        replace(sheet, filter=None).put(
            {at: Cell(v) for (n, at), v in inputs.items() if n == index}
        )
        for index, sheet in enumerate(sheets)
    ]
    for index, (row, column) in sorted(aside):
        rows = [*changed[index].rows]
        gap = (BLANK,) * (LAST_COLUMN + column - 1 - len(rows[row - 1]))
        rows[row - 1] += (*gap, sheets[index].cell((row, column)))
        changed[index] = replace(changed[index], rows=tuple(rows))
    return Calculation(tuple(changed), today)


def _agrees(right: Result, given: Result, slack: float) -> bool:
    if isinstance(right.value, str) or isinstance(given.value, str):
        return _plain(right.value) == _plain(given.value)
    return abs(right.value - given.value) <= slack + 1e-9


class Modelled(Check):
    """A workbook's tables come to what they do after `edits`, and go on doing so as inputs change.

    A cell is found by its row's label and its column's heading, so any formula and layout will do.
    `inputs` are ranges such as `B4` or `Data!C2:C90`. Results may be off by `slack`, and figures
    that are typed in by half a cent, or by `rounding`. A made-up record in a list is a side
    effect. A `closed` list is one whose rows are the work: there, any other row only fails.
    """

    def __init__(
        self,
        world: World,
        rng: Rng,
        book: Workbook,
        edits: Sequence[Edit],
        inputs: Sequence[str],
        *,
        slack: float = 0.0101,
        rounding: float = 0.005,
        trials: int = 3,
        closed: bool = False,
    ) -> None:
        self._book, self._edits, self._today = book, edits, world.today
        self._slack, self._rounding, self._closed = slack, rounding, closed
        self.solved = world.after(*edits).state(Office).workbooks[book.id].sheets
        tried = [dict[Spot, Value]() for _ in range(trials + 1)]
        for name, _, address in (one.rpartition("!") for one in inputs):
            spots = [(book.index(name), place) for place in Range.of(address).places()]
            cells = [self.solved[index].cell(place) for index, place in spots]
            for number, trial in enumerate(tried):
                values = _varied(cells, rng, number) if number else [cell.value for cell in cells]
                trial.update(zip(spots, values, strict=True))
        self._trials: Sequence[Inputs] = tried

    @cached_property
    def _right(self) -> list[Calculation]:
        return [_worked(self.solved, trial, self._today) for trial in self._trials]

    def _locate(self, sheets: Sheets) -> tuple[dict[Spot, Spot], dict[Spot, str]]:
        """Returns where the model's cells are, and the faults of what is missing or extra."""
        filed = [index for index, sheet in enumerate(sheets) if not sheet.is_scratch]
        found: dict[Spot, Spot] = {}
        faults: dict[Spot, str] = {}
        left = calculated(sheets, self._today)
        for index, model in enumerate(self.solved):
            twin = filed[index] if len(filed) == len(self.solved) else None
            held = {} if twin is None else {at: one.value for at, one in left.results(twin)}
            for place, match in _matched(model, held):
                if twin is not None and match:
                    found[index, place] = twin, match
                else:
                    label = shown(model.cell((place[0], 1)).value, "")
                    faults[index, place] = (
                        f"The row for {label}, or a heading above it, is missing."
                    )
            own = {place: at for (sheet, place), (_, at) in found.items() if sheet == index}
            if twin is None or not own:
                continue
            strays = _strays(held, own.values()) if self._closed else ()
            kinds = {at: kind_of(one) for at, one in left.results(twin)}
            if stray := next(chain(strays, _made_up(model, own, kinds)), None):
                faults[index, _EXTRA] = f"Row {stray} of {sheets[twin].name} does not belong."
            for place, at in _gaps(model, own):
                if kinds.get(at) == "figure":
                    where = f"{sheets[twin].name}!{name_of(at)}"
                    faults[index, place] = f"{where} has a typed figure, where none belongs."
        return found, faults

    def _faults(self, sheets: Sheets) -> dict[Spot, str]:
        """Returns what is wrong with each of the model's cells that is."""
        (found, faults), left = self._locate(sheets), calculated(sheets, self._today)
        moved = [{found[s]: v for s, v in trial.items() if s in found} for trial in self._trials]
        for number, inputs in enumerate([{}, *moved]):
            right = self._right[max(number - 1, 0)]
            given = _worked(sheets, inputs, self._today) if number else left
            for spot, twin in found.items():
                if bool((cell := self.solved[spot[0]].cell(spot[1])).formula) != bool(number):
                    continue
                wanted, got = right.at(*spot), given.at(*twin)
                slack = self._slack if number else self._rounding
                if not _agrees(wanted, got, _RATE_SLACK if "%" in cell.format else slack):
                    when = "With other inputs, " * (number > 1)
                    where = f"{sheets[twin[0]].name}!{name_of(twin[1])}"
                    told, due = (shown(one.value, cell.format) or "empty" for one in (got, wanted))
                    faults.setdefault(spot, f"{when}{where} is {told}, and not {due}.")
        return faults

    def _causes(self, sheets: Sheets, faults: Collection[Spot]) -> set[Spot]:
        """Returns the faults, but for formulas that are right once all the other cells are."""
        (found, _), left = self._locate(sheets), calculated(sheets, self._today)
        cells = {spot: left.at(*found[spot]) for spot in faults if spot in found}
        sound = {
            spot
            for spot, one in cells.items()
            if one.cell.formula and self.solved[spot[0]].cell(spot[1]).formula
            if one.value != "#CIRC!"
        }
        for right in self._right if sound else ():
            values = {twin: right.at(*spot).value for spot, twin in found.items()}
            given = _worked(sheets, values, self._today, aside={found[spot] for spot in sound})
            for spot in [*sound]:
                index, (row, column) = found[spot]
                got = given.at(index, (row, column + LAST_COLUMN))
                if not _agrees(right.at(*spot), got, self._slack):
                    sound.remove(spot)
        return {*faults} - sound

    @cached_property
    def _work(self) -> int:
        return len(self._causes(self._book.sheets, self._faults(self._book.sheets)))

    def judge(self, outcome: Outcome) -> Verdict:
        name = f"{self._book.name} is right, and stays right when its inputs change"
        if not (book := outcome.end.state(Office).workbooks.get(self._book.id)):
            return Verdict(name, False, "It was deleted.")
        if not (faults := self._faults(book.sheets)):
            return Verdict(name, True, "Done.")
        done = max(1 - len(self._causes(book.sheets, faults)) / max(self._work, 1), 0)
        return Verdict(name, False, next(iter(faults.values())), done=done)

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        def adds_a_record(change: Change) -> bool:
            return any(place == _EXTRA for _, place in self._locate(change.after.sheets)[1])

        edits = edits_to(self._book, self.solved, outcome)
        return {change: ZERO for change in edits if self._closed or not adds_a_record(change)}

    def _enters_a_fault(self, change: Change) -> bool:
        """Whether an edit wrote a wrong cell or row, as against leaving one blank or as it was."""
        old, new = change.before.sheets, change.after.sheets
        (was_at, strays), (is_at, _) = self._locate(old), self._locate(new)

        def is_entered(spot: Spot) -> bool:
            if spot not in is_at:
                return spot[1] == _EXTRA and spot not in strays
            cell = new[is_at[spot][0]].cell(is_at[spot][1])
            was = old[was_at[spot][0]].cell(was_at[spot][1]) if spot in was_at else BLANK
            if was.formula and cell.formula and was_at != is_at:
                return False  # A formula is rewritten when the cells that it names move.
            return cell.is_filled and (cell.formula or cell.value) != (was.formula or was.value)

        return any(map(is_entered, self._causes(new, self._faults(new))))

    def misdone(self, outcome: Outcome) -> Collection[Change]:
        stood = edits_to(self._book, self.solved, replace(outcome, changes=outcome.overnight))
        return [change for change in stood if self._enters_a_fault(change)]

    def route(self) -> Sequence[Move]:
        return self._edits
