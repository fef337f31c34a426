"""Readers of the one value that a text declares. They never see the key, and never read prose."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple, cast

from dateutil.parser import parse
from text_to_num import alpha2digit  # pyright: ignore

from ...engines import Month
from .labels import is_label

_DASHES = str.maketrans("\u2010\u2012\u2013\u2212\u2018\u2019\u201c\u201d", "----''\"\"")
_MARKUP = re.compile(r"\\(?:text\w*|math\w*|[()\[\],;!])|\\(?=[$%& ]|ti)|[_`\"#{}]|\B\*|\*\B|^> ")
_MARKER = re.compile(
    r"(?im)\\boxed\b|<answer>|(?:^|(?<=[.!] ))[*_#>{\" -]{0,9}"
    r"(?:(?:so|thus|therefore|the|my|final)[, ]+){0,3}answer[*_\" ]{0,9}(?::|is\b:?|$)"
)
_LABELLED = re.compile(r"(?s)([^:=\n]{1,70}[:=]\s*)?(.+?)( \([^()]{1,70}\))?")
_FIGURE = re.compile(
    r"(?:(?:about|approx\w*\.?|around|roughly|exactly|~|\u2248) ?)?(?!\+-)"
    r"(?P<lead>(?:[+(] ?|-|minus |negative )*(?:(?:us ?)?\$ ?|usd ?)?[-+(]?)"
    r"(?P<digits>\d{1,3}(?:[, ]\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)(?P<unit>\D{0,40})"
)
_SCALES = {"thousand": 3, "k": 3, "million": 6, "m": 6, "mm": 6, "mn": 6, "billion": 9, "b": 9,
    "bn": 9, "bln": 9, "mln": 6, "trillion": 12, "t": 12, "basis point": -2, "bp": -2}  # fmt: skip
_SCALE = re.compile(rf"(?:\b(?=[a-z]{{2}})|^|[($]|usd |\bin )({'|'.join(_SCALES)})s?(?![\w'&-])")
_UNITS = {
    "money": r"\$|\b(?:dollars?|usd)\b",
    "percent": r"%|\b(?:per ?cent(?:age)?|basis point|pct|pp|bps?)\b",
    "periods": r"\d (?:week|month|quarter|year)s\b",
    "plain": r"(?:\d|ion) ?(?:x|\u00d7|(?:time|day|share|employee)s?|people|staff)(?!\w)",
}
_BETWEEN_NAMES = re.compile(
    r"(?m)^\d+[.)]|\b(?:and|both|the|inc|co|corp|corporation|ltd|m[rs]|segment|llp|c[a-z]o)\b|'s\b"
    r"|\b(?:ticker|symbol|accession(?: no| number)?)\b|[\s,;.:()\[\]'$+|\u2022\u2014-]"
)


class Figure(NamedTuple):
    value: Decimal
    unit: str
    scaled: bool


def read_figure(text: str, question: str | None = "") -> Figure | None:
    for bare, label in _readings(text, question):
        bare = re.sub(r" ?(?:to (?:one|1(?:\.0+)?)|:1)$", "x", bare.lower())
        bare = bare if re.search(r"\d", bare) else cast(str, alpha2digit(bare, "en", threshold=0))
        if not (found := _FIGURE.fullmatch(bare)) or bare.count("(") != bare.count(")"):
            continue
        lead, digits, words = found.groups()
        scales = _SCALE.findall(words.strip()) or _SCALE.findall(f" {label.lower()}")
        units = [unit for unit, pattern in _UNITS.items() if re.search(pattern, f"{bare} {scales}")]
        if is_label(words, question) and not scales[1:] and units[:2] != ["money", "percent"]:
            sign = "-" * bool(re.search(r"[-(]|minus|negative", lead) and "+" not in lead)
            value = Decimal(f"{sign}{re.sub('[, ]', '', digits)}e{sum(_SCALES[s] for s in scales)}")
            return Figure(value, next(iter(units), ""), bool(scales))
    return None


def read_month(text: str, question: str | None = "") -> Month | None:
    for bare, _ in _readings(re.sub(r"(?i)\bin ", "", text), question):
        with suppress(ValueError, ArithmeticError):
            # A year or a month that the text lacks is the default's, and then there are two.
            [month] = {Month.of(parse(bare, default=datetime(n, n, 1))) for n in (4, 8)}
            return None if re.search(r"-\d+/|/\d+-", bare) else month  # 04-05/2025 is a range.
    return None


def read_names(text: str, ways: Mapping[str, str], question: str | None = "") -> set[str] | None:
    """Returns the names that a text lists. A lone name outside `ways` stands for itself."""
    known = {_name(way): name for way, name in ways.items()}
    longest_first = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    pattern = re.compile(rf"(?<!\w)(?:{longest_first or '(?!)'})(?!\w)")
    # A name in the label would be a second guess, so the question lends none.
    for bare, _ in _readings(text, question and pattern.sub("", _name(question))):
        found = {known[way] for way in pattern.findall(_name(bare))}
        if found and not _BETWEEN_NAMES.sub("", pattern.sub(" ", _name(bare))):
            return found
        is_strange = not any(word[:5] in longest_first for word in _name(bare).split())
        if is_strange and re.fullmatch(r"[A-Z\d][\w.'-]*(?:,? (?:[A-Z][\w.'-]*|&|and)){0,5}", bare):
            return {_name(bare)}
    return None


def _readings(text: str, question: str | None) -> Iterator[tuple[str, str]]:
    """Yields the marked final answer, or else the text: whole, and then apart from its label."""
    text = re.sub(r"(?<!\\)\$+((?:\\.|[^$\n\\])+)(?:(?<![ (])\$+(?!\w)| \$+$)", r"\1", text)  # TeX
    before, *marked = map(_plain, _MARKER.split(text.replace("</answer>", "")))
    # A second marker is a second guess, unless it only wraps the first one's value.
    answer, *guesses = [part for part in marked if part.strip("$")] or [before]
    if not guesses and (found := _LABELLED.fullmatch(answer)):
        label, bare, bracket = found.groups("")
        ways = (answer, ""), (bare + bracket, label), (bare, label + bracket)
        yield from (way for way in ways if not way[1] or is_label(way[1], question))


def _plain(text: str) -> str:
    """Returns a text without its markup, blank lines and closing full stop."""
    text = unicodedata.normalize("NFKC", text).replace("\n- ", "\n").translate(_DASHES)
    lines = (_MARKUP.sub("", line.strip().rstrip(".!")).split() for line in text.splitlines())
    return "\n".join(" ".join(line).rstrip(".!") for line in lines if line).strip("' ")


def _name(text: str) -> str:
    return text.translate(_DASHES).casefold().replace("&", "and").rstrip(".")
