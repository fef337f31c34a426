"""The series that a run of cells is continued with when it is filled."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import linear_regression

from ....dates import MONTH_NAMES, Month
from ..notation import date_of, serial
from ..records import Cell, Value

_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_CYCLES = [
    [name[:length] for name in names]
    for names in (MONTH_NAMES, _DAYS, ("Q1", "Q2", "Q3", "Q4"))
    for length in (3, None)
]
Series = Callable[[int], Value]
"""The value at a position, counted from the run's first cell."""


def _line(numbers: Sequence[float]) -> Callable[[int], float]:
    slope, start = (
        linear_regression(range(len(numbers)), numbers) if numbers[1:] else (1, numbers[0])
    )
    return lambda at: float(f"{round(start + slope * at, 12):.14g}")


def _monthly(cells: Sequence[Cell]) -> Series | None:
    days = [day for cell in cells if (day := date_of(cell.value, cell.format))]
    if len(days) < len(cells) or not (days[1:] or "d" not in cells[0].format):
        return None
    first, at_end = Month.of(days[0]), all(day == Month.of(day).last for day in days)
    months = [Month.of(day).ordinal - first.ordinal for day in days]
    if not (at_end or len({day.day for day in days}) == 1) or (days[1:] and not any(months)):
        return None
    line = _line(months)

    def on(at: int) -> float:
        month = first.plus(round(line(at)))
        return serial(month.last if at_end else month.day(days[0].day))

    return on


def _of_texts(texts: Sequence[str]) -> Series | None:
    titles = [text.title() for text in texts]
    if cycle := next((names for names in _CYCLES if {*titles} <= {*names}), None):
        first = cycle.index(titles[0])
        step = cycle.index(titles[1]) - first if titles[1:] else 1
        names = [name.upper() for name in cycle] if texts[0].isupper() else cycle
        return lambda at: names[(first + step * at) % len(names)]
    found = [one for text in texts if (one := re.fullmatch(r"(.*?)([0-9]{1,9})", text))]
    if len(found) < len(texts) or len({one[1] for one in found}) > 1:
        return None
    line, (stem, digits) = _line([int(one[2]) for one in found]), found[0].groups()
    return lambda at: f"{stem}{abs(round(line(at))):0{len(digits) if digits[0] == '0' else 1}}"


def continued(cells: Sequence[Cell]) -> Callable[[int], Cell] | None:
    """Returns the cell at each position of the series that a run begins, if it begins one."""
    numbers = [cell.value for cell in cells if isinstance(cell.value, float)]
    texts = [cell.value for cell in cells if cell.value and isinstance(cell.value, str)]
    series: Series | None = None
    if len(texts) == len(cells):
        series = _of_texts(texts)
    elif len(numbers) == len(cells) and (numbers[1:] or date_of(numbers[0], cells[0].format)):
        series = _monthly(cells) or _line(numbers)
    return series and (lambda at: replace(cells[at % len(cells)], value=series(at)))
