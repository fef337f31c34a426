"""The reader of the amount that a message gives."""

import re
from decimal import Decimal

from ....engines import Money
from ....engines.dates import MONTH_NAMES
from ...answers.declared import FOREIGN

LONGEST_LABEL = 10
"""The words that may stand beside an amount that is on a line of its own."""
_FIGURE = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?"
_AMOUNT = re.compile(
    rf"(?P<minus>(?<!\w)[-\u2212])?(?:(?:us)?\$ ?|usd ?)(?P<inner>-)?(?P<marked>{_FIGURE})"
    rf"|(?<![\w.,/-])(?P<sign>[-\u2212])?(?P<bare>{_FIGURE}(?= ?(?:dollars|usd)\b)"
    r"|\d{1,3}(?:,\d{3})+(?![.,]?\d)|[\d,]+\.\d\d(?![.,/-]?\d| ?%| ?[ap]\.?m\b))"
)
"""A figure with its currency, commas or cents. A dotted date or phone number has more parts."""
_LONE = re.compile(r"[-*\u2022 ]*(?!20\d\d\b)((?:\d{1,3},\d{3}|\d{1,6})(?:\.\d)?)[*. ]*")
"""A line that is only a number, and is neither a year nor as long as a phone number."""
_GUESS = re.compile(
    rf"\b(?:or|perhaps|maybe|possibly) ({_FIGURE})(?=[.?!)]*$)"
    rf"|\.\d\d(?:[-/\u2013]| to )({_FIGURE})(?=[.?!)]*$)"
)
"""A second guess, or the end of a range, that has no currency."""
_ELSE = re.compile(rf"^\W*(?:(?:or|else|perhaps|maybe|possibly),? )+({_FIGURE})(?![-/:.]?\d| \d)")
"""A line that opens with a second guess."""
_WHEN = re.compile(
    rf"(?:\b(?:{'|'.join(name[:3].lower() for name in MONTH_NAMES)})[a-z]*\.? \d\d?"
    r"|\b(?:hour|day|week|month)) or \d\d?\b(?![.,]\d)"
    r"|(?:\b(?:day|today|tomorrow|[a-z]+day),? (?:at|by|before)|\b(?:before|until)) "
    r"(?:[01]?\d|2[0-3])\.[0-5]\d\b"
)
"""A choice of days, or a time of day, which would look like a guess or an amount."""
_DOUBT = re.compile(
    r"\b(?:not|never|n?or|wrong|incorrect|perhaps|maybe|possibly|thousand|[bm]illion)\b|n['\u2019]t\b"
    r"|\b(?:than|least|most|(?<!left )over|under|above|below|up to|minus|negative) \0"
    r"|\b(?:half|third|quarter|twice|double|times|plus)(?: of)? \0|\b(?:overpaid|i owe)\b"
    r"|\0[km%]|\0[^\w]*\?|^\(\0\)\W*$|\0 ?[-+*/x\u00d7] ?\d"
    r"|\0.*\b(?:at (?:least|most)|plus|minus|times|each|apiece|per (?!the|your|our|my))"
    rf"|(?:{FOREIGN})\W*\0|\0\W*(?:in )?(?:{FOREIGN}|cents\b)|\b(?:[acr]|au|ca|hk|mx|nz|sg?)\0"
)
"""Words that deny or bound the amount, or change its currency. It stands as a null character."""


def _figure(text: str) -> Decimal:
    return Decimal(text.replace(",", ""))


def _amounts(line: str) -> list[Decimal]:
    found = [
        _figure(one["marked"] or one["bare"])
        * (-1 if any(one.group("minus", "inner", "sign")) else 1)
        for one in _AMOUNT.finditer(line)
    ]
    return found + [_figure("".join(guess)) for guess in _GUESS.findall(line) + _ELSE.findall(line)]


def _stands_alone(line: str) -> bool:
    label, count = _AMOUNT.subn("\0", line)
    words = re.findall(r"\w+", label)
    return count > 0 and len(words) <= LONGEST_LABEL and not _DOUBT.search(label)


def gives(text: str, amount: Money) -> bool:
    """Whether a text has an amount on a line of its own, a label aside, and no different one."""
    lines = [_WHEN.sub("then", " ".join(line.lower().split())) for line in text.splitlines()]
    lines = [f"${lone[1]}" if (lone := _LONE.fullmatch(line)) else line for line in lines]
    found = {figure for line in lines for figure in _amounts(line)}
    return found == {Decimal(amount.plain)} and any(map(_stands_alone, lines))
