"""Money as whole cents."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from numbers import Number
from operator import attrgetter
from typing import Annotated, Any

from pydantic import AfterValidator
from pydantic_core import core_schema

_WRITTEN = re.compile(r"([-+]?)[$£€]?(-?)\s*(\d{1,3}(?:,\d{3})+|\d*)(?:\.(\d{0,2})0*)?", re.ASCII)
_MOST_DIGITS = 15
_plain = lru_cache(maxsize=20_000, typed=True)(attrgetter("plain"))
"""Each digest writes out a whole world, and nearly all its amounts are those of the last one."""


class Money(int):
    """A signed number of cents. It prints as `$1,234.50`, and is `"1234.50"` in JSON."""

    __slots__ = ()

    @classmethod
    def parse(cls, value: object) -> Money:
        """Read dollars as a person or a model writes them: `1234.5`, `$1,234.50` or `(12.00)`."""
        if isinstance(value, Money):
            return value
        text = str(value).strip().replace("\N{MINUS SIGN}", "-")
        if text.startswith("(") and text.endswith(")"):
            text = f"-{text[1:-1]}"
        match = _WRITTEN.fullmatch(text)
        if not match or not (match[3] or match[4]) or (match[1] and match[2]):
            raise ValueError("Enter an amount such as 1,250.00, with at most two decimals.")
        whole = match[3].replace(",", "")
        if len(whole) > _MOST_DIGITS:
            raise ValueError("That amount is too large.")
        cents = int(whole or 0) * 100 + int((match[4] or "").ljust(2, "0"))
        return cls(-cents if "-" in (match[1], match[2]) else cents)

    def __add__(self, other: int) -> Money:
        try:
            return Money(int.__add__(self, other))
        except TypeError:
            return _left_to(other)

    def __sub__(self, other: int) -> Money:
        try:
            return Money(int.__sub__(self, other))
        except TypeError:
            return _left_to(other)

    def __mul__(self, count: int) -> Money:
        try:
            return Money(int.__mul__(self, count))
        except TypeError:
            return _left_to(count)

    def __neg__(self) -> Money:
        return Money(int.__neg__(self))

    def __abs__(self) -> Money:
        return Money(int.__abs__(self))

    def times(self, rate: Decimal | str | int, *, over: int = 1) -> Money:
        """Multiply by `rate / over`, and round half up to the cent."""
        exact = Decimal(int(self)) * Decimal(rate) / over
        return Money(exact.to_integral_value(ROUND_HALF_UP))

    def up_to(self, dollars: int) -> Money:
        """Round up to a multiple of `dollars`."""
        return -(-self).down_to(dollars)

    def down_to(self, dollars: int) -> Money:
        """Round down to a multiple of `dollars`."""
        return self - self % (dollars * 100)

    @property
    def plain(self) -> str:
        """The amount with no symbol or grouping: `-1234.50`."""
        whole, cents = divmod(abs(int(self)), 100)
        return f"{'-' if self < 0 else ''}{whole}.{cents:02}"

    def shown(self, symbol: str) -> str:
        whole, cents = divmod(abs(int(self)), 100)
        return f"{'-' if self < 0 else ''}{symbol}{whole:,}.{cents:02}"

    def __str__(self) -> str:
        return self.shown("$")

    def __repr__(self) -> str:
        return f"<Money {self.plain}>"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    @classmethod
    def __get_pydantic_core_schema__(cls, _source: Any, _handler: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(
            cls.parse,
            json_schema_input_schema=core_schema.union_schema(
                [core_schema.str_schema(), core_schema.float_schema()]
            ),
            serialization=core_schema.plain_serializer_function_ser_schema(
                _plain, return_schema=core_schema.str_schema(), when_used="json"
            ),
        )


def _left_to(operand: object) -> Any:
    """Leaves a sum to its other operand, unless that is a number, which would see only cents."""
    if isinstance(operand, Number):
        raise TypeError(f"Money works with whole numbers, not {operand!r}. Use `times`.")
    return NotImplemented


ZERO = Money(0)


def dollars(amount: int | str | Decimal) -> Money:
    return Money.parse(amount)


def total(amounts: Iterable[Money]) -> Money:
    return Money(sum(map(int, amounts)))


def _positive(amount: Money) -> Money:
    if amount <= 0:
        raise ValueError("Enter an amount greater than zero.")
    return amount


def _not_negative(amount: Money) -> Money:
    if amount < 0:
        raise ValueError("The amount cannot be negative.")
    return amount


PositiveMoney = Annotated[Money, AfterValidator(_positive)]
UnsignedMoney = Annotated[Money, AfterValidator(_not_negative)]


def without_grouping(text: str) -> str:
    """Drops the commas between thousands. Any other stays, so `12,50` is refused and not 1250."""
    return re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text)


def bare_figure(given: object) -> object:
    """Unformats a figure copied from a statement, such as `1,250.5`, `(340)`, `9%` or `12x`."""
    if not isinstance(given, str):
        return given
    text = without_grouping(given).replace("$", "").replace("\N{MINUS SIGN}", "-")
    text = text.strip().rstrip("%xX\N{MULTIPLICATION SIGN}").strip()
    return f"-{text[1:-1].rstrip('%')}" if text.startswith("(") and text.endswith(")") else text
