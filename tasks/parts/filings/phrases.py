"""A solution's reading of a sentence that may be worded in many ways."""

import re
from functools import cache

from ....engines.filings.text.grammar import parsed
from ....engines.filings.text.wordings import Ways
from ...solving import Operator

_FIGURES = ("staff", "share", "gain", "tax", "limit", "ratio", "amount", "change")
_SLOTS = {
    **{name: rf"\$?(?P<{name}>\d[\d,]*(?:\.\d+)?)(?:%| million)?" for name in _FIGURES},
    "new": r"(?P<new>\w+ \w+ LLP)",
    "old": r"\w+ \w+ LLP",
}
_ANY = r"(?:[^.]|\.\d)+?"
"""Any other slot, which never runs past the end of its sentence."""


@cache
def _expression(pattern: str) -> re.Pattern[str]:
    def way(text: str) -> str:
        pieces = enumerate(re.split(r"{(\w+)}", text))
        return "".join(_SLOTS.get(x, _ANY) if n % 2 else re.escape(x) for n, x in pieces)

    parts = (f"(?:{'|'.join(map(way, ways))})" for ways in parsed(pattern)[0])
    return re.compile(rf"(?:^|(?<=\. )){''.join(parts)}(?!\d)", re.IGNORECASE)


def found(text: str, ways: Ways) -> re.Match[str] | None:
    """Returns the sentence of a text that is worded in one of these ways, with its figures."""
    return next(filter(None, (_expression(pattern).search(text) for pattern in ways)), None)


async def says(ui: Operator, key: str, ways: Ways) -> re.Match[str] | None:
    """Reads a paragraph, and quotes the sentence that is worded in one of these ways, if any is."""
    if sentence := found(ui.text(key) or await ui.read(key), ways):
        await ui.read(key, sentence[0])
    return sentence


async def read(ui: Operator, key: str, ways: Ways) -> re.Match[str]:
    """As `says`, for a paragraph that must have such a sentence."""
    if not (sentence := await says(ui, key, ways)):
        raise LookupError(f"{key} says nothing like: {ways[0]}")
    return sentence
