"""The grammar that all text is written in, and how a sentence keeps the facts that it states.

In a pattern, `[a|b]` is a choice of wording and `{name}` is a slot.
"""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import cache
from typing import NamedTuple
from zlib import crc32

from ...dates import MONTH_NAMES
from ...market.figures import rounded


class Said(NamedTuple):
    """A sentence, or a phrase for a slot in one, with the facts that it states."""

    text: str
    facts: tuple[str, ...] = ()


Slot = Said | str | int | date


@cache
def parsed(pattern: str) -> tuple[list[list[str]], frozenset[str]]:
    """Returns a pattern's parts, each as the ways that it may be worded, and its slots."""
    parts = re.split(r"\[(.*?)\]", pattern)
    return [part.split("|") for part in parts], frozenset(re.findall(r"{(\w+)}", pattern))


class Voice:
    """A renderer of patterns. It always words one the same way, so boilerplate lasts for years."""

    def __init__(self, *names: object, **slots: Slot) -> None:
        self._names, self._slots = names, slots
        self._salt = crc32("/".join(map(str, names)).encode())

    def varied(self, *names: object, **slots: Slot) -> "Voice":
        """Returns a voice with more slots, and with its own wording if given more names."""
        return Voice(*self._names, *names, **self._slots | slots)

    def can_fill(self, pattern: str) -> bool:
        return parsed(pattern)[1] <= self._slots.keys()

    def pick(self, ways: Sequence[str]) -> str:
        """Returns one of several patterns or labels, and always the same one."""
        return ways[(_next(crc32(ways[0].encode(), self._salt)) >> 16) % len(ways)]

    def one_of(self, ways: Sequence[str], *facts: str, **slots: Slot) -> Said:
        return self(self.pick(ways), *facts, **slots)

    def __call__(self, pattern: str, *facts: str, **slots: Slot) -> Said:
        filled: dict[str, str] = {}
        for name in parsed(pattern)[1]:
            slot = slots[name] if name in slots else self._slots[name]
            if isinstance(slot, Said):
                facts += slot.facts
            filled[name] = _text(slot)
        text = _worded(pattern, self._salt).format_map(filled)
        return Said(text[0].upper() + text[1:], tuple(sorted(set(facts))) if facts else ())


def _worded(pattern: str, salt: int) -> str:
    """Makes each choice of a pattern, and leaves its slots."""
    if "[" not in pattern:
        return pattern
    draw, chosen = crc32(pattern.encode()) ^ salt, list[str]()
    for ways in parsed(pattern)[0]:
        draw = _next(draw)
        chosen.append(ways[(draw >> 16) % len(ways)])
    return "".join(chosen)


def _next(draw: int) -> int:
    return (draw * 1103515245 + 12345) % 2**32


def _text(slot: Slot) -> str:
    if isinstance(slot, date):
        return f"{MONTH_NAMES[slot.month - 1]} {slot.day}, {slot.year}"
    return slot.text if isinstance(slot, Said) else str(slot)


def millions(dollars: Decimal | int, *facts: str) -> Said:
    """Formats dollars in millions, unsigned: the sentence's words give the sign."""
    return Said(f"${abs(rounded(Decimal(dollars).scaleb(-6), 1)):,} million", facts)


def percent(value: Decimal | float, *facts: str) -> Said:
    return Said(f"{rounded(value, 1)}%", facts)


def listed(words: tuple[str, ...] | list[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))
