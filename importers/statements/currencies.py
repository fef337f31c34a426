"""The currency that signs, codes and headings name."""

import unicodedata
from collections.abc import Mapping
from functools import cache

from babel.numbers import list_currencies

from .statement import refusal

_SIGNS = {
    "£": "GBP", "€": "EUR", "₹": "INR", "₩": "KRW", "₪": "ILS", "₺": "TRY", "₽": "RUB",
    "₱": "PHP", "฿": "THB", "FT": "HUF", "ZŁ": "PLN", "KČ": "CZK", "US$": "USD", "R$": "BRL",
    "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "S$": "SGD", "HK$": "HKD",
}  # fmt: skip
# Several currencies use each of these, so they name none; they can still contradict one.
_SHARED_SIGNS = {
    "$": ("D", "MXN", "ARS", "CLP", "COP", "BRL", "UYU"),
    "¥": ("JPY", "CNY"),
    "KR": ("SEK", "NOK", "DKK", "ISK"),
    "RS": ("INR", "PKR", "LKR", "NPR"),
    "R": ("ZAR",),
}


@cache
def _codes() -> frozenset[str]:
    return frozenset(list_currencies())


def currency_in(word: str) -> str | None:
    """The ISO code for a sign or code, a shared sign as it is, or None for any other word."""
    word = unicodedata.normalize("NFKC", word).upper().rstrip(".")
    return word if word in _SHARED_SIGNS or word in _codes() else _SIGNS.get(word)


def sole_currency(seen: Mapping[str, int]) -> str | None:
    """The one code in `seen` (each currency to its first line). A mixture is refused."""
    if not seen:
        return None
    first = min(seen, key=lambda each: (each in _SHARED_SIGNS, seen[each]))
    for other, line in seen.items():
        if other != first and not first.endswith(_SHARED_SIGNS.get(other, ())):
            raise refusal(
                line,
                other,
                f"is a second currency, beside {first} on line {seen[first]}; "
                "export each currency as a file of its own",
            )
    return first if first in _codes() else None
