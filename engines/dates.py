"""Months, and dates as people type them. Names are English whatever the host's locale."""

from __future__ import annotations

import calendar
import re
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from typing import Annotated, Any

from pydantic import BeforeValidator, ValidationInfo
from pydantic_core import core_schema

MONTH_NAMES = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
ONE_DAY = timedelta(days=1)


class Month(str):
    """A calendar month, written `2026-03`. Months sort as their text does."""

    __slots__ = ()

    @staticmethod
    def of(day: date) -> Month:
        return _month(day.year * 12 + day.month - 1)

    @property
    def ordinal(self) -> int:
        return int(self[:4]) * 12 + int(self[5:]) - 1

    def plus(self, months: int) -> Month:
        return _month(self.ordinal + months)

    def through(self, last: Month) -> list[Month]:
        return [_month(ordinal) for ordinal in range(self.ordinal, last.ordinal + 1)]

    def day(self, number: int) -> date:
        """That day of the month, or its last day if the month is shorter."""
        year, month = int(self[:4]), int(self[5:])
        return date(year, month, min(number, _days_in(year, month)))

    @property
    def first(self) -> date:
        return self.day(1)

    @property
    def last(self) -> date:
        return self.day(31)

    @property
    def name(self) -> str:
        return f"{MONTH_NAMES[int(self[5:]) - 1]} {self[:4]}"

    @property
    def short(self) -> str:
        return f"{self.name[:3]} {self[:4]}"

    @classmethod
    def parse(cls, text: str) -> Month:
        if not re.fullmatch(r"[12]\d{3}-(0[1-9]|1[0-2])", text, re.ASCII):
            raise ValueError("Write a month as 2026-03.")
        return cls(text)

    @classmethod
    def __get_pydantic_core_schema__(cls, _source: Any, _handler: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_after_validator_function(cls.parse, core_schema.str_schema())


@cache
def _days_in(year: int, month: int) -> int:
    return calendar.monthrange(year, month)[1]


@cache
def _month(ordinal: int) -> Month:
    return Month(f"{ordinal // 12:04}-{ordinal % 12 + 1:02}")


def written(day: date) -> str:
    """Formats a date as `Mar 5, 2026`."""
    return f"{MONTH_NAMES[day.month - 1][:3]} {day.day}, {day.year}"


def numeric_date(day: date) -> str:
    """Formats a date as `03/05/2026`, as the apps write and take it."""
    return f"{day.month:02}/{day.day:02}/{day.year}"


def business_day(day: date) -> date:
    """Move a weekend to the Monday after, or to the Friday before if Monday is next month."""
    if day.weekday() < 5:
        return day
    monday = day + ONE_DAY * (7 - day.weekday())
    return monday if monday.month == day.month else monday - ONE_DAY * 3


_SPELLINGS = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"(?P<y>\d{4})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)",
        r"(?P<m>\d\d?)[-/](?P<d>\d\d?)(?:[-/](?P<y>\d{4}|\d\d))?",
        r"(?P<m>[a-z]{3,})\.?[-/ ]?(?P<d>\d\d?)(?:st|nd|rd|th)?(?:(?:, ?|[-/ ])(?P<y>\d{4}|\d\d))?",
        r"(?P<d>\d\d?)(?:st|nd|rd|th)?[-/ ]?(?P<m>[a-z]{3,})\.?(?:,?[-/ ]?(?P<y>\d{4}|\d\d))?",
    )
]


def _typed_date(value: object, info: ValidationInfo) -> date:
    """Parses a date. One with no year is in that of the context's `today`, if there is one."""
    if isinstance(value, date):
        return value
    text = " ".join(str(value).lower().split())
    this_year = str(info.context["today"].year) if info.context else "0"
    for match in filter(None, (spelling.fullmatch(text) for spelling in _SPELLINGS)):
        named = [n for n, name in enumerate(MONTH_NAMES, 1) if name.lower().startswith(match["m"])]
        digits = match["y"] or this_year
        year = int(digits) + (2000 if len(digits) == 2 else 0)
        with suppress(ValueError):
            day = date(year, named[0] if named else int(match["m"]), int(match["d"]))
            if 1900 <= year < 2200:
                return day
    raise ValueError("Enter a date as MM/DD/YYYY or YYYY-MM-DD.")


TypedDate = Annotated[date, BeforeValidator(_typed_date)]
