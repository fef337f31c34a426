"""How a cell's value is typed, and how it is shown in a number format."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import lru_cache
from math import isfinite

from pydantic import TypeAdapter

from ...dates import MONTH_NAMES, TypedDate, numeric_date
from .functions import tidied
from .records import Cell, Value

CURRENCY, NUMBER, PERCENT, DATE = "$#,##0.00", "#,##0.00", "0.00%", "mm/dd/yyyy"
_EPOCH, _LAST_SERIAL = date(1899, 12, 30), 2_958_465
_DATES = TypeAdapter[date](TypedDate)
_FIGURE = re.compile(
    r"([-+]?\$?|\$-)((?:\d{1,3}(?:,\d{3})+|\d*)(?:\.(\d*))?)(e[-+]?\d+)?(%?)", re.I
)
_MONTH_OF_YEAR = re.compile(r"([a-z]{3,9})[- ](\d{4})", re.I)


def serial(day: date) -> float:
    return float((day - _EPOCH).days)


def date_of(value: Value, format: str) -> date | None:
    """Returns the day that a cell shows, if it shows one."""
    is_day = is_date(format) and isinstance(value, float) and 1 <= value <= _LAST_SERIAL
    return _EPOCH + timedelta(int(value)) if is_day else None


def is_date(format: str) -> bool:
    return "y" in format or "d" in format


@lru_cache(maxsize=100_000)
def shown(value: Value, format: str) -> str:
    """IronCalc's own formatter would show 0.075 as $0.07, and -0.01 as $0.01."""
    if isinstance(value, str):
        return value
    if day := date_of(value, format):
        month = MONTH_NAMES[day.month - 1][:3]
        parts = {"yyyy": day.year, "mmm": month, "mm": f"{day.month:02}", "dd": f"{day.day:02}"}
        return re.sub("y+|m+|d+", lambda part: str(parts[part[0]]), format)
    if not format or is_date(format) or abs(value) >= 1e15:
        return f"{value:.{15 if 1e6 <= abs(value) < 1e15 else 10}g}".upper()
    places, percent = len(re.sub(r"^[^.]*\.?(0*).*", r"\1", format)), "%" * ("%" in format)
    with localcontext(rounding=ROUND_HALF_UP):
        size = f"{Decimal(f'{abs(value):.15g}'):{',' * (',' in format)}.{places}{percent or 'f'}}"
    text = "$" * ("$" in format) + size
    return (
        text if value > 0 or not size.strip("0.%") else f"({text})" if ";" in format else f"-{text}"
    )


def _figure(text: str) -> Cell | None:
    text = text.replace("\N{MINUS SIGN}", "-")
    found = _FIGURE.fullmatch(f"-{text[1:-1]}" if text[0] + text[-1] == "()" else text)
    if not (found and found[2].strip(".") and found[0].isascii()):
        return None
    sign, digits, decimals, exponent, percent = found.groups("")
    size = float(digits.replace(",", "") + (exponent or (percent and "e-2")))
    tail = ".00" * bool(decimals)
    format = f"0{tail}%" if percent else f"$#,##0{tail}" if "$" in sign else ""
    format = format or f"#,##0{tail}" * ("," in digits)
    is_sound = isfinite(size) and not (exponent and percent)
    return Cell(-size if "-" in sign and size else size, format=format) if is_sound else None


@lru_cache(maxsize=100_000)
def parsed(text: str, year: int) -> Cell:
    """Returns what a typed text means, with the format that it implies."""
    if not (bare := text.strip()):
        return Cell()
    if text.startswith("'"):
        return Cell(text[1:])
    if figure := _figure(bare):
        return figure
    if bare.upper() in ("TRUE", "FALSE"):
        return Cell(formula=f"={bare.upper()}")
    if bare[1:] and bare[0] == "=":
        return Cell(formula=tidied(bare))
    if re.match(r"[-+](?:[\d(.$]|[A-Z]\$?\d|[\w.]+[(!])", bare, re.I):
        return Cell(formula=tidied(f"={bare}"))
    month = _MONTH_OF_YEAR.fullmatch(bare)
    with suppress(ValueError):
        typed = f"{month[1]} 1, {month[2]}" if month else bare
        day = _DATES.validate_python(typed, context={"today": date(year, 1, 1)})
        return Cell(serial(day), format="mmm yyyy" if month else DATE)
    return Cell(text)


def entered(text: str, old: Cell, year: int) -> Cell:
    """Returns a cell once a text is typed in it. It keeps a format of the same kind."""
    new = parsed(text, year)
    kinds = [(is_date(format), "%" in format) for format in (old.format, new.format)]
    keeps = old.format and (not new.format or kinds[0] == kinds[1])
    return replace(new, format=old.format if keeps else new.format, bold=old.bold)


@lru_cache(maxsize=100_000)
def content(value: Value, format: str) -> str:
    """Returns the text that would enter a value again, as the formula bar shows it."""
    if isinstance(value, str):
        return value if parsed(value, 2000).value == value else f"'{value}"
    if (day := date_of(value, format)) and not value % 1 and 1900 <= day.year < 2200:
        return numeric_date(day)
    return f"{value * 100:.15g}%" if "%" in format else f"{value:.15g}"
